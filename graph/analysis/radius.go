package analysis

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// BlastThreshold is the least number of transitive callees that counts as a high blast radius.
const BlastThreshold = 10

// wide reports for each component whether its nodes have a high blast radius. It lists
// what a component reaches only until the threshold is met, which keeps it linear.
func (fl *flow) wide() []bool {
	wide := make([]bool, fl.next.len())
	var reached rows
	for c := range fl.next.len() {
		start, total := len(reached.items), fl.weight[c]
		if total > 0 {
			reached.items = append(reached.items, c)
		}
		for _, to := range fl.next.of(c) {
			if wide[c] = wide[to] || total > BlastThreshold; wide[c] {
				break
			}
			for _, other := range reached.of(to) {
				if !slices.Contains(reached.items[start:], other) {
					reached.items, total = append(reached.items, other), total+fl.weight[other]
				}
			}
		}
		if wide[c] = wide[c] || total > BlastThreshold; wide[c] { // total counts the node itself
			reached.items = reached.items[:start]
		}
		reached.finish()
	}
	return wide
}

// radiusRounds bounds the passes of maxRadius.
const radiusRounds = 8

// maxRadius returns the most transitive callees that any node has. No linear method is
// exact on every graph, so each round measures the 64 components with the highest upper
// bounds, and uses the widest to lower the bounds of the rest. If some could still be
// wider after the last round, the result is a lower bound.
func (fl *flow) maxRadius() (radius int, exact bool) {
	candidates, marks := fl.outermost(), make([]uint64, fl.next.len())
	bound, beyond := slices.Repeat([]float64{math.Inf(1)}, len(marks)), make([]float64, len(marks))
	var known uint64 // the mark of a measured set,
	size, best := 0, 0
	for round := 0; ; round++ {
		// Nothing reaches more than that set, and what lies beyond it counted once for each route.
		for c := range fl.next.len() {
			if beyond[c] = 0; marks[c]&known == 0 {
				beyond[c] = float64(fl.weight[c])
				for _, to := range fl.next.of(c) {
					beyond[c] += beyond[to]
				}
			}
			bound[c] = min(bound[c], float64(size)+beyond[c])
		}
		candidates = slices.DeleteFunc(candidates, func(c int32) bool { return bound[c] <= float64(best) })
		if len(candidates) == 0 || round == radiusRounds {
			return max(best-1, 0), len(candidates) == 0
		}
		slices.SortFunc(candidates, func(a, b int32) int { return cmp.Or(cmp.Compare(bound[b], bound[a]), cmp.Compare(a, b)) })
		batch := candidates[:min(len(candidates), 64)]
		sizes := fl.measure(batch, marks)
		size = slices.Max(sizes)
		known, best, candidates = 1<<slices.Index(sizes, size), max(best, size), candidates[len(batch):]
	}
}

// outermost returns the components that no other node leads to. The widest is among them.
func (fl *flow) outermost() []int32 {
	var found []int32
	covered := make([]bool, fl.next.len())
	for c := fl.next.len() - 1; c >= 0; c-- {
		if !covered[c] && fl.weight[c] == 0 {
			continue
		}
		if !covered[c] {
			found = append(found, c)
		}
		for _, to := range fl.next.of(c) {
			covered[to] = true
		}
	}
	return found
}

// measure counts the nodes that each of up to 64 components holds or reaches, and marks them with its bit.
func (fl *flow) measure(batch []int32, marks []uint64) []int {
	clear(marks)
	for i, c := range batch {
		marks[c] = 1 << i
	}
	fl.spread(marks)
	weights := map[uint64]int{}
	for c, mark := range marks {
		if mark != 0 {
			weights[mark] += int(fl.weight[c])
		}
	}
	sizes := make([]int, len(batch))
	for mark, weight := range weights {
		for ; mark != 0; mark &= mark - 1 {
			sizes[bits.TrailingZeros64(mark)] += weight
		}
	}
	return sizes
}
