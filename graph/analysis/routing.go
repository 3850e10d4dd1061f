package analysis

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// routing keeps a backward search from going through a route's middleware to a test that calls the
// handler itself. No router comes between those two, so the middleware does not run.
type routing struct {
	// routed says of each handler that was reached whether that was only from such middleware.
	routed   map[graph.NodeID]bool
	withheld map[graph.NodeID][]Hop // by such a handler
}

func newRouting(starts []graph.NodeID) *routing {
	r := &routing{map[graph.NodeID]bool{}, map[graph.NodeID][]Hop{}}
	for _, n := range starts {
		r.routed[n] = false
	}
	return r
}

// admit visits a hop, unless it is withheld, and then those that it releases.
func (r *routing) admit(g *graph.Graph, h Hop, visit func(Hop)) {
	e := h.Site
	if r.routed[h.Callee] && e.Kind == graph.Calls && e.Via == graph.Written && !h.Dispatched() && g.Node(e.From).Is(graph.Test) {
		r.withheld[h.Callee] = append(r.withheld[h.Callee], h)
		return
	}
	visit(h)
	if _, reached := r.routed[e.From]; isRouted(g, e) {
		r.routed[e.From] = r.routed[e.From] || !reached
	} else if g.EntrypointsAt(e.From) != nil {
		for _, released := range r.withheld[e.From] {
			visit(released)
		}
		r.routed[e.From], r.withheld[e.From] = false, nil
	}
}

// isRouted reports whether e leads to middleware that a router runs. A decorator, whose edge is at
// the whole declaration, runs for any call; so may what no route lists, such as the hook of a view.
func isRouted(g *graph.Graph, e *graph.Edge) bool {
	return e.Via == graph.ViaMiddleware && e.Site != g.Node(e.From).Span && slices.ContainsFunc(g.EntrypointsAt(e.From), func(route graph.Entrypoint) bool {
		_, listed := slices.BinarySearch(route.Middleware, g.Node(e.To).ID)
		return listed
	})
}

// Routed returns the walk, which goes backward from some nodes, as one that leaves out the tests that
// would have to pass a route's middleware, yet call its handler themselves.
func (w Walk) Routed(starts []graph.NodeID) Walk {
	w.s.routing = newRouting(starts)
	return w
}
