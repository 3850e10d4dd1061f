package diff

import (
	"cmp"
	"slices"
	"strings"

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

	requesters analysis.Requesters
	// onward and requested hold the hop by which a node leads towards the change; the second for Requesters.
	onward, requested map[graph.NodeID]analysis.Hop
}

// PathFrom returns the hops from an affected node to the change, or to a user of what is gone.
func (im *Impact) PathFrom(n graph.NodeID) (path []analysis.Hop) {
	hops := im.onward
	if im.requesters.Has(n) {
		hops = im.requested
	}
	for h, ok := hops[n]; ok && len(path) < len(hops); h, ok = hops[h.Callee] {
		path = append(path, h)
	}
	return path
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

	changed := slices.Concat(generic.Map(im.Modified, func(m Modified) graph.NodeID { return m.Node }), im.Added)
	queue, onward := c.spread(changed, im.Removed, beyond, analysis.Usual)
	im.requesters, im.onward = analysis.NewRequesters(g), onward
	if isRequester := func(a Affected) bool { return im.requesters.Has(a.Node) }; slices.ContainsFunc(queue, isRequester) {
		running := analysis.Usual
		running.SkipRegistrations = true
		var run []Affected
		run, im.requested = c.spread(changed, im.Removed, beyond, running)
		queue = append(slices.DeleteFunc(queue, isRequester), slices.DeleteFunc(run, func(a Affected) bool { return !isRequester(a) })...)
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

// spread returns the changed nodes and what leads to them, with the hop by which each does.
func (c *Comparison) spread(changed, removed []graph.NodeID, beyond Beyond, f analysis.Filter) (queue []Affected, onward map[graph.NodeID]analysis.Hop) {
	g, onward := beyond.Graph, map[graph.NodeID]analysis.Hop{}
	seen := make([]bool, g.IDLimit())
	visit := func(a Affected) {
		if a.Node != absent && !seen[a.Node] {
			seen[a.Node], queue = true, append(queue, a)
		}
	}
	for _, n := range slices.Concat(beyond.Changed, changed) {
		visit(Affected{n, 0, g.Node(n).ID})
	}
	then, now := analysis.NewWalk(c.Before, graph.Backward, f), analysis.NewWalk(g, graph.Backward, f)
	for _, n := range removed {
		then.Hops(n, func(h analysis.Hop) { visit(Affected{c.later[h.Site.From], 1, c.Before.Node(n).ID}) })
	}
	for _, a := range beyond.Users {
		visit(a)
	}
	for _, n := range rerouted(g, c.Before) {
		now.Hops(n, func(h analysis.Hop) {
			if from := h.Site.From; h.Site.Via == graph.ViaHTTP && !seen[from] && g.Node(from).Is(graph.Test) {
				onward[from] = h
				visit(Affected{from, 1, g.Node(n).ID})
			}
		})
	}
	for _, n := range rerouted(c.Before, g) {
		then.Hops(n, func(h analysis.Hop) {
			if h.Site.Via == graph.ViaHTTP && c.Before.Node(h.Site.From).Is(graph.Test) {
				visit(Affected{c.later[h.Site.From], 1, c.Before.Node(n).ID})
			}
		})
	}
	now = now.Routed(generic.Map(queue, func(a Affected) graph.NodeID { return a.Node }))
	inert := map[graph.NodeID]bool{}
	for _, n := range beyond.Inert {
		inert[n] = true
	}
	for i := 0; i < len(queue); i++ {
		if a := queue[i]; !inert[a.Node] {
			now.Hops(a.Node, func(h analysis.Hop) {
				if !seen[h.Site.From] {
					onward[h.Site.From] = h
				}
				visit(Affected{h.Site.From, a.Distance + 1, a.Cause})
			})
		}
	}
	return queue, onward
}

// rerouted returns the handlers that have a route which they lack in another graph, or have with other
// middleware. The requests of tests then fare differently, though no code that they reach has changed.
func rerouted(g, other *graph.Graph) (handlers []graph.NodeID) {
	key := func(g *graph.Graph, e graph.Entrypoint) [4]string {
		return [4]string{g.Node(e.Node).ID, e.Method, e.Path, strings.Join(e.Middleware, " ")}
	}
	known := map[[4]string]bool{}
	for _, e := range other.Entrypoints() {
		known[key(other, e)] = true
	}
	for _, e := range g.Entrypoints() {
		if e.Method != "" && !known[key(g, e)] {
			handlers = append(handlers, e.Node)
		}
	}
	return slices.Compact(handlers)
}
