package join

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// site names the edges of one kind that leave one place. Those without a span share their node's.
type site struct {
	from graph.NodeID
	span graph.Span
	kind graph.EdgeKind
}

func siteOf(e *graph.Edge) site { return site{e.From, e.Site, e.Kind} }

// arrow is one target of a site.
type arrow struct {
	site
	to graph.NodeID
}

// gains is what joint links know that the repositories alone do not, in merged positions.
//
// A joint link is not taken whole. A framework that is open is no longer a library to it,
// so it would lose the routes, the sinks and the nodes of inline handlers.
type gains struct {
	*Merged
	edges    []graph.Edge
	pending  map[arrow]bool // true for those of edges that no repository has already
	replaced map[site]bool  // their proxies and guesses give way
	dynamic  map[arrow]bool // calls of methods that another repository overrides
	touched  []bool         // by node, whether any of these maps has a site of it
}

func newGains(m *Merged) *gains {
	return &gains{Merged: m, pending: map[arrow]bool{}, replaced: map[site]bool{}, dynamic: map[arrow]bool{}, touched: make([]bool, len(m.Nodes))}
}

// replaces reports whether an edge of a repository, whose From is merged, gives way.
func (g *gains) replaces(e *graph.Edge, to *graph.Node) bool {
	return g.touches(e) && (to.Kind == graph.Proxy || e.Confidence == graph.Uncertain) && g.replaced[siteOf(e)]
}

func (g *gains) touches(e *graph.Edge) bool { return int(e.From) < len(g.touched) && g.touched[e.From] }

// adjust takes note of a merged edge of a repository, and makes it dynamic if it now is.
func (g *gains) adjust(e *graph.Edge) {
	if a := (arrow{siteOf(e), e.To}); g.touches(e) {
		delete(g.pending, a)
		e.Dynamic = e.Dynamic || g.dynamic[a]
	}
}

// remaining returns the edges that no repository had.
func (g *gains) remaining() []graph.Edge {
	return slices.DeleteFunc(g.edges, func(e graph.Edge) bool {
		a := arrow{siteOf(&e), e.To}
		defer delete(g.pending, a)
		return !g.pending[a]
	})
}

// opening is a site that a repository alone could not follow to the end.
type opening struct {
	provided bool           // it names something that another repository has
	bound    []graph.NodeID // the targets that it has all the same
}

// take reads one joint link.
func (g *gains) take(f *family) {
	t := newTranslation(g.Merged, f)
	open := g.openings(f, t.involved)
	overridden := map[graph.NodeID]bool{}
	var found []*graph.Edge // of the joint link, at open sites or crossing
	for i := range f.data.Edges {
		joint := &f.data.Edges[i]
		e, crosses, ok := t.edge(joint)
		if !ok {
			continue
		}
		at := siteOf(&e)
		o, isOpen := open[at]
		isNews := e.To != absent && e.Confidence != graph.Uncertain && isOpen && !slices.Contains(o.bound, e.To)
		if isOpen && (o.provided || isNews) {
			g.replaced[at] = true
		}
		if isOpen || crosses && e.Confidence != graph.Uncertain {
			found = append(found, joint)
		}
		if crosses && e.Kind == graph.Dispatches {
			overridden[joint.From] = true
		}
	}
	for _, joint := range found {
		e, crosses, _ := t.edge(joint)
		if !g.replaced[siteOf(&e)] && (!crosses || e.Confidence == graph.Uncertain) {
			continue
		}
		if e.To == absent {
			e.To = g.proxy(f.data.Nodes[joint.To])
		}
		g.edges, g.pending[arrow{siteOf(&e), e.To}], g.touched[e.From] = append(g.edges, e), true, true
	}
	for i := range f.data.Edges {
		if joint := &f.data.Edges[i]; joint.Dynamic && overridden[joint.To] {
			if e, _, ok := t.edge(joint); ok {
				g.dynamic[arrow{siteOf(&e), e.To}], g.touched[e.From] = true, true
			}
		}
	}
}

// openings returns the sites of some repositories that have an edge to a proxy.
func (g *gains) openings(f *family, involved []int) map[site]opening {
	open := map[site]opening{}
	for _, i := range involved {
		r, positions := g.repositories[i], g.positions[i]
		provided := make([]bool, len(r.Data.Nodes))
		for at, n := range r.Data.Nodes {
			provided[at] = n.Kind == graph.Proxy && f.provides(r.Name, n)
		}
		for _, e := range r.Data.Edges {
			if r.Data.Nodes[e.To].Kind == graph.Proxy && r.Data.Nodes[e.From].Kind != graph.Proxy {
				at := site{positions[e.From], e.Site, e.Kind}
				open[at] = opening{provided: open[at].provided || provided[e.To]}
			}
		}
		for _, e := range r.Data.Edges {
			at := site{positions[e.From], e.Site, e.Kind}
			if o, isOpen := open[at]; isOpen && r.Data.Nodes[e.To].Kind != graph.Proxy && e.Confidence != graph.Uncertain {
				o.bound = append(o.bound, positions[e.To])
				open[at] = o
			}
		}
	}
	return open
}
