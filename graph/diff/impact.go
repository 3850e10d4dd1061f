package diff

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Affected is a node of After that is, or leads to, changed code.
type Affected struct {
	Node     graph.NodeID
	Distance int    // in hops; zero if it changed itself
	Cause    string // the id of the nearest changed node, which may have been removed
}

// Impact is what a change touches. Its lists go nearest first.
type Impact struct {
	Nodes               // without proxies
	Callers  []Affected // direct ones that are unchanged, and no tests
	Entries  []Affected
	Tests    []Affected
	Upstream int           // unchanged nodes that lead to a change, however far, tests apart
	Gaps     analysis.Gaps // of the changed nodes themselves
}

// Definitions returns Nodes without the proxies.
func (c *Comparison) Definitions() Nodes {
	d := c.Nodes()
	d.Added = slices.DeleteFunc(d.Added, func(n graph.NodeID) bool { return c.After.Node(n).Kind == graph.Proxy })
	d.Removed = slices.DeleteFunc(d.Removed, func(n graph.NodeID) bool { return c.Before.Node(n).Kind == graph.Proxy })
	return d
}

// Beyond is what a change touches by other ways than calls.
type Beyond struct {
	// Graph is After, or an extension of it with symbols and references to them.
	Graph   *graph.Graph
	Changed []graph.NodeID // its symbols that were modified or added
	Inert   []graph.NodeID // the modified types whose change leads nowhere, since only their constants differ
	Users   []Affected     // its nodes that leaned on something which is gone or has changed
}

// Impact returns what leads to the changed Definitions, in the graph of beyond. What called a
// removed one counts too, though its call now goes elsewhere or nowhere.
func (c *Comparison) Impact(definitions Nodes, beyond Beyond) Impact {
	g, im := beyond.Graph, Impact{Nodes: definitions}

	var queue []Affected
	seen := make([]bool, g.IDLimit())
	visit := func(a Affected) {
		if a.Node != absent && !seen[a.Node] {
			seen[a.Node], queue = true, append(queue, a)
		}
	}
	changed := slices.Concat(generic.Map(im.Modified, func(m Modified) graph.NodeID { return m.Node }), im.Added)
	for _, n := range slices.Concat(beyond.Changed, changed) {
		visit(Affected{n, 0, g.Node(n).ID})
	}
	then, now := analysis.NewWalk(c.Before, graph.Backward, analysis.Usual), analysis.NewWalk(g, graph.Backward, analysis.Usual)
	for _, n := range im.Removed {
		then.Hops(n, func(h analysis.Hop) { visit(Affected{c.later[h.Site.From], 1, c.Before.Node(n).ID}) })
	}
	for _, a := range beyond.Users {
		visit(a)
	}
	inert := map[graph.NodeID]bool{}
	for _, n := range beyond.Inert {
		inert[n] = true
	}
	for i := 0; i < len(queue); i++ {
		if a := queue[i]; !inert[a.Node] {
			now.Hops(a.Node, func(h analysis.Hop) { visit(Affected{h.Site.From, a.Distance + 1, a.Cause}) })
		}
	}

	slices.SortFunc(queue, func(a, b Affected) int { return cmp.Or(a.Distance-b.Distance, g.CompareIDs(a.Node, b.Node)) })
	for _, a := range queue {
		if g.EntrypointsAt(a.Node) != nil {
			im.Entries = append(im.Entries, a)
		}
		switch {
		case g.Node(a.Node).Is(graph.Test):
			im.Tests = append(im.Tests, a)
			continue
		case a.Distance == 1:
			im.Callers = append(im.Callers, a)
		}
		im.Upstream += generic.OneIf(a.Distance > 0)
	}
	im.Gaps = analysis.GapsOf(c.After, changed, graph.Backward, analysis.Usual)
	return im
}
