package join

import (
	"context"
	"maps"
	"slices"
	"strings"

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
	to    graph.NodeID // absent for a proxy
	proxy string       // its id
}

// amendments is what a joint link changes in the edges that a file has alone, in joined positions.
type amendments struct {
	replaced map[site]bool  // their proxies and guesses give way
	dynamic  map[arrow]bool // calls of methods that another repository overrides
}

// replaces reports whether an edge of the file, whose From is joined, gives way.
func (a *amendments) replaces(e *graph.Edge, to *graph.Node) bool {
	return (to.Kind == graph.Proxy || e.Confidence == graph.Uncertain) && a.replaced[siteOf(e)]
}

// gains is what a joint link knows of a file that its repository alone does not.
//
// A joint link is not taken whole. A framework that is open is no longer a library to it,
// so it would lose the routes, the sinks and the nodes of inline handlers.
type gains struct {
	amendments
	edges []gainedEdge
}

type gainedEdge struct {
	graph.Edge
	proxy *graph.Node // where it leads, if To is absent
}

func (e *gainedEdge) arrow() arrow {
	if e.To == absent {
		return arrow{siteOf(&e.Edge), absent, e.proxy.ID}
	}
	return arrow{site: siteOf(&e.Edge), to: e.To}
}

// regain works out the gains of the stale files.
func (m *merger) regain(ctx context.Context) error {
	found := make([]gains, len(m.stale))
	if err := each(ctx, len(found), func(i int) {
		f := m.stale[i]
		for _, t := range f.member.links {
			if joint := t.nodesIn(f); joint != nil && f.nodes > 0 { // a file is in one family
				m.done.translated.Add(1)
				found[i] = m.gainsOf(f, t, joint)
			}
		}
	}); err != nil {
		return err
	}
	for i, f := range m.stale {
		m.setGains(f, found[i])
	}
	m.stale = nil
	return nil
}

func (m *merger) setGains(f *file, g gains) {
	f.stale, f.ties = false, nil
	if !maps.Equal(f.replaced, g.replaced) || !maps.Equal(f.dynamic, g.dynamic) {
		f.amendments, f.amended, f.member.reworked = g.amendments, true, true
	}
	edges := make([]graph.Edge, len(g.edges))
	for i, e := range g.edges {
		if e.To == absent {
			e.To = m.proxy(e.proxy)
		} else if r := m.homes[e.To].member; r != f.member {
			f.ties = append(f.ties, r.Name)
		}
		edges[i] = e.Edge
	}
	f.ties = slices.Clone(slices.Compact(slices.Sorted(slices.Values(f.ties))))
	if f.gained == nil && len(edges) == 0 || f.gained != nil && slices.Equal(f.gained.Edges, edges) {
		return
	}
	m.useShard(f.gained, -1)
	if f.gained, f.member.reworked = nil, true; len(edges) > 0 {
		f.gained = &graph.Shard{Edges: edges}
	}
	m.useShard(f.gained, 1)
}

// opening is a site that a repository alone could not follow to the end.
type opening struct {
	provided bool           // it names something that another repository has
	bound    []graph.NodeID // the targets that it has all the same
}

// gainsOf reads the edges that leave the nodes that a link has in a file. It changes nothing.
func (m *merger) gainsOf(f *file, t *translation, joint []graph.NodeID) gains {
	r := f.member
	own := r.Graph.InFile(f.path)
	var inline []graph.NodeID
	for _, n := range own {
		if r.Graph.Node(n).Is(graph.Synthetic) {
			inline = append(inline, r.positions[n])
		}
	}
	g, open := gains{amendments: amendments{map[site]bool{}, map[arrow]bool{}}}, r.openings(own, t.surveys[t.places[r.Name]])
	var doubtful []bool // for each of g.edges, whether it is taken only at a site that is replaced
	for _, n := range joint {
		for edge := range t.graph.Out(n) {
			e, crosses, ok := m.edge(t, edge, inline)
			if !ok {
				continue
			}
			at := siteOf(&e)
			o, isOpen := open[at]
			isNews := e.To != absent && e.Confidence != graph.Uncertain && isOpen && !slices.Contains(o.bound, e.To)
			if o.provided || isNews {
				g.replaced[at] = true
			}
			if sure := crosses && e.Confidence != graph.Uncertain; sure || isOpen {
				g.edges, doubtful = append(g.edges, gainedEdge{e, t.graph.Node(edge.To)}), append(doubtful, !sure)
			}
			if edge.Dynamic && t.overridden[edge.To] {
				g.dynamic[arrow{site: at, to: e.To}] = true
			}
		}
	}
	var taken []gainedEdge
	for i, e := range g.edges {
		if !doubtful[i] || g.replaced[siteOf(&e.Edge)] {
			taken = append(taken, e)
		}
	}
	g.edges = r.unknownAmong(taken, own, &g.amendments)
	return g
}

// openings returns the sites, in some of a member's own nodes, that have an edge to a proxy.
func (r *member) openings(own []graph.NodeID, s *survey) map[site]opening {
	open := map[site]opening{}
	for _, n := range own {
		for e := range r.Graph.Out(n) {
			if to := r.Graph.Node(e.To); to.Kind == graph.Proxy {
				at := site{r.positions[n], e.Site, e.Kind}
				name, external := strings.CutPrefix(to.ID, graph.ExternalPrefix)
				open[at] = opening{provided: open[at].provided || external && s.provides(name)}
			}
		}
		for e := range r.Graph.Out(n) {
			if e.Confidence != graph.Uncertain && r.Graph.Node(e.To).Kind != graph.Proxy {
				at := site{r.positions[n], e.Site, e.Kind}
				if o, isOpen := open[at]; isOpen {
					o.bound = append(o.bound, r.positions[e.To])
					open[at] = o
				}
			}
		}
	}
	return open
}

// unknownAmong returns, each once, the edges that some of a member's own nodes do not keep as they are.
func (r *member) unknownAmong(edges []gainedEdge, own []graph.NodeID, a *amendments) []gainedEdge {
	if len(edges) == 0 {
		return nil
	}
	pending := make(map[arrow]bool, len(edges))
	for i := range edges {
		pending[edges[i].arrow()] = true
	}
	for _, n := range own {
		for edge := range r.Graph.Out(n) {
			e := gainedEdge{*edge, r.Graph.Node(edge.To)}
			if e.From, e.To = r.positions[n], r.positions[e.To]; e.proxy.Kind == graph.Proxy {
				e.To = absent
			}
			if !r.isMatchedAgain(edge) && (r.declared[edge] || !a.replaces(&e.Edge, e.proxy)) {
				delete(pending, e.arrow())
			}
		}
	}
	return slices.DeleteFunc(edges, func(e gainedEdge) bool {
		defer delete(pending, e.arrow())
		return !pending[e.arrow()]
	})
}
