package graph

import (
	"cmp"
	"slices"
)

// Affected is a node of After that is, or leads to, changed code.
type Affected struct {
	Node     NodeID
	Distance int    // in hops; zero if it changed itself
	Cause    string // the id of the nearest changed node, which may have been removed
}

// Impact is what a change touches. Its lists go nearest first.
type Impact struct {
	NodeDiff            // without proxies
	Callers  []Affected // direct ones that are unchanged, and no tests
	Entries  []Affected
	Tests    []Affected
	Upstream int // unchanged nodes that lead to a change, however far, tests apart
	Gaps     Gaps
}

// Impact returns the changed definitions, and what leads to them. What called a
// removed one counts too, though its call now goes elsewhere or nowhere.
func (c *Comparison) Impact() Impact {
	g, im := c.After, Impact{NodeDiff: c.Nodes()}
	im.Added = slices.DeleteFunc(im.Added, func(n NodeID) bool { return g.Nodes[n].Kind == Proxy })
	im.Removed = slices.DeleteFunc(im.Removed, func(n NodeID) bool { return c.Before.Nodes[n].Kind == Proxy })

	var queue []Affected
	seen := make([]bool, len(g.Nodes))
	visit := func(a Affected) {
		if a.Node != absent && !seen[a.Node] {
			seen[a.Node], queue = true, append(queue, a)
		}
	}
	changed := slices.Concat(convert(im.Modified, func(m Modified) NodeID { return m.Node }), im.Added)
	for _, n := range changed {
		visit(Affected{n, 0, g.Nodes[n].ID})
	}
	then, now := c.Before.stepper(Backward, usual), g.stepper(Backward, usual)
	then.spent, now.spent = map[NodeID]Confidence{}, map[NodeID]Confidence{}
	for _, n := range im.Removed {
		then.hops(n, Certain, func(h Hop) { visit(Affected{c.later[h.Site.From], 1, c.Before.Nodes[n].ID}) })
	}
	for i := 0; i < len(queue); i++ {
		a := queue[i]
		now.hops(a.Node, Certain, func(h Hop) { visit(Affected{h.Site.From, a.Distance + 1, a.Cause}) })
	}

	slices.SortFunc(queue, func(a, b Affected) int { return cmp.Or(a.Distance-b.Distance, g.compareIDs(a.Node, b.Node)) })
	for _, a := range queue {
		if g.EntrypointsAt(a.Node) != nil {
			im.Entries = append(im.Entries, a)
		}
		switch {
		case g.Nodes[a.Node].Is(Test):
			im.Tests = append(im.Tests, a)
			continue
		case a.Distance == 1:
			im.Callers = append(im.Callers, a)
		}
		im.Upstream += order(a.Distance > 0)
	}
	im.Gaps = g.Gaps(changed, Backward, usual)
	return im
}
