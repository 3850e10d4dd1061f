package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// thin leaves out arrows where there are too many to follow. The first to go are those of
// folded boxes, then those that a longer route implies; the focus keeps its own.
func (f *folding) thin(bundles []bundle) []bundle {
	boxes := f.view.Nodes
	// Spacers and the caption take the rest of maxEdges.
	comfortable, most := max(24, len(boxes)*3/2), min(maxEdges-len(boxes)-1, max(40, len(boxes)*5/2))
	foldedEnds := func(b bundle) int { return boxes[b.From].Role.foldedness() + boxes[b.To].Role.foldedness() }
	atFocus := func(b bundle) bool { return boxes[b.From].Focus || boxes[b.To].Focus }
	slices.SortStableFunc(bundles, func(a, b bundle) int { // the most needed first
		return cmp.Or(first(atFocus(a), atFocus(b)), foldedEnds(a)-foldedEnds(b), cmp.Compare(a.Confidence, b.Confidence), b.links-a.links, a.From+a.To-b.From-b.To)
	})

	t := newThinner(len(boxes), bundles)
	t.folded = func(box int) bool { return boxes[box].Folded > 0 }
	// What enters a folded box need not lead to what leaves it, so a cycle through one may be none.
	minor := t.drop(0, func(b bundle) bool { return foldedEnds(b) > 0 && t.leads(b.To, b.From, graph.Uncertain, true) })
	if overview := f.Focus == nil && f.Type != DataFlow && f.Folder == nil; overview { // there a folded box needs only to be placed
		minor += t.drop(0, func(b bundle) bool { return foldedEnds(b) > 0 && t.degree(b.From) > 1 && t.degree(b.To) > 1 })
	}
	const few = 3 // a folded box that all use would draw an arrow from each
	minor += t.drop(0, func(b bundle) bool { return t.folded(b.To) && t.in[b.To] > few && t.degree(b.From) > 1 && !atFocus(b) })
	minor += t.drop(comfortable, func(b bundle) bool { return foldedEnds(b) > 0 && !atFocus(b) && t.spare(b) })
	implied := t.drop(comfortable, func(b bundle) bool { return !atFocus(b) && t.leads(b.From, b.To, b.Confidence, false) })
	minor += t.drop(most, func(b bundle) bool { return !atFocus(b) && t.spare(b) })
	minor += t.drop(most, func(bundle) bool { return true })
	if implied > 0 {
		f.view.Notes = append(f.view.Notes, fmt.Sprintf("Left out: %s that longer routes imply.", count(implied, "arrow")))
	}
	if minor > 0 {
		f.view.Notes = append(f.view.Notes, fmt.Sprintf("Left out: %s.", count(minor, "minor arrow")))
	}
	bundles = slices.DeleteFunc(bundles, func(b bundle) bool { return t.arrows[b.From][b.To] == absent })
	slices.SortFunc(bundles, func(a, b bundle) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return bundles
}

func (r Role) foldedness() int {
	if r == Folded {
		return 1
	}
	return 0
}

// absent is less sure than any arrow.
const absent = graph.Uncertain + 1

// thinner tracks which arrows are left.
type thinner struct {
	bundles []bundle
	arrows  [][]graph.Confidence // by source and target
	in, out []int
	left    int
	folded  func(box int) bool
}

func newThinner(boxes int, bundles []bundle) *thinner {
	t := &thinner{bundles: bundles, in: make([]int, boxes), out: make([]int, boxes), left: len(bundles)}
	for range boxes {
		t.arrows = append(t.arrows, slices.Repeat([]graph.Confidence{absent}, boxes))
	}
	for _, b := range bundles {
		t.arrows[b.From][b.To] = b.Confidence
		t.out[b.From]++
		t.in[b.To]++
	}
	return t
}

// drop removes arrows that pass a test, from the last, until few enough are left.
func (t *thinner) drop(target int, needless func(bundle) bool) (dropped int) {
	for _, b := range slices.Backward(t.bundles) {
		if t.left > target && t.arrows[b.From][b.To] != absent && needless(b) {
			t.arrows[b.From][b.To] = absent
			t.out[b.From]--
			t.in[b.To]--
			t.left--
			dropped++
		}
	}
	return dropped
}

func (t *thinner) degree(box int) int { return t.in[box] + t.out[box] }

// spare reports whether, without an arrow, its source still leads somewhere and its target is still reached.
func (t *thinner) spare(b bundle) bool { return t.out[b.From] > 1 && t.in[b.To] > 1 }

// leads reports whether a route that is at least so sure joins two boxes. Unless any will do,
// it is one that implies an arrow between them: not that arrow, and through no folded box.
func (t *thinner) leads(from, to int, least graph.Confidence, anyWillDo bool) bool {
	seen := make([]bool, len(t.arrows))
	seen[from] = true
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for next, confidence := range t.arrows[queue[0]] {
			if seen[next] || confidence > least || !anyWillDo && queue[0] == from && next == to {
				continue
			}
			if next == to {
				return true
			}
			if seen[next] = true; anyWillDo || !t.folded(next) {
				queue = append(queue, next)
			}
		}
	}
	return false
}
