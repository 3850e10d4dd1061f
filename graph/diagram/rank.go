package diagram

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

func degrees(links []link) map[graph.NodeID]int {
	linked := map[graph.NodeID]int{}
	for _, l := range links {
		linked[l.from]++
		linked[l.to]++
	}
	return linked
}

// byConnection orders nodes so that the first few make a picture that hangs together.
// Each pick is the best linked node, and ties to earlier picks count the most.
func (s *scene) byConnection(nodes []graph.NodeID, links []link) []graph.NodeID {
	adjacent := map[graph.NodeID][]graph.NodeID{}
	in, out := map[graph.NodeID]int{}, map[graph.NodeID]int{}
	for _, l := range links {
		adjacent[l.from], adjacent[l.to] = append(adjacent[l.from], l.to), append(adjacent[l.to], l.from)
		out[l.from]++
		in[l.to]++
	}
	score := make([]int, s.IDLimit())
	for _, n := range nodes {
		if score[n] = in[n] + out[n]; s.Type == CallGraph { // a helper that all call, and that calls nothing, explains little
			score[n] = min(in[n], 3*out[n]+1) + out[n]
		}
		if s.marked(n) {
			score[n] += score[n] + 4
		}
	}
	better := func(a, b graph.NodeID) int {
		return cmp.Or(first(s.central(a), s.central(b)), score[b]-score[a], s.Order(a, b))
	}
	slices.SortFunc(nodes, better)
	bonus, tied := make([]int, s.IDLimit()), set{}
	for _, n := range nodes {
		bonus[n] = 2*score[n] + 1
	}
	for i := range min(len(nodes), s.MaxNodes) {
		best := i
		for j := i + 1; j < len(nodes); j++ {
			if better(nodes[j], nodes[best]) < 0 {
				best = j
			}
		}
		nodes[i], nodes[best] = nodes[best], nodes[i]
		for _, next := range adjacent[nodes[i]] {
			if !tied[next] {
				tied[next], score[next] = true, score[next]+bonus[next]
			}
		}
	}
	return nodes
}

// within returns the nodes at most Depth links from the foci, nearest first. It goes
// along links and against them, but does not turn round on the way.
func (s *scene) within(links []link) []graph.NodeID {
	nodes := s.where(func(n graph.NodeID) bool { return s.foci[n] })
	seen, linked := setOf(nodes), degrees(links)
	ahead, behind := setOf(nodes), setOf(nodes)
	for range s.Depth {
		known, nextAhead, nextBehind := len(nodes), set{}, set{}
		visit := func(n graph.NodeID, frontier set) {
			if !seen[n] {
				seen[n], frontier[n], nodes = true, true, append(nodes, n)
			}
		}
		for _, l := range links {
			if ahead[l.from] {
				visit(l.to, nextAhead)
			}
			if behind[l.to] {
				visit(l.from, nextBehind)
			}
		}
		if ahead, behind = nextAhead, nextBehind; len(nodes) == known {
			break
		}
		slices.SortFunc(nodes[known:], func(a, b graph.NodeID) int {
			return cmp.Or(first(s.central(a), s.central(b)), linked[b]-linked[a], s.Order(a, b))
		})
	}
	return nodes
}
