package analysis

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// callSite identifies a call, however many edges it has.
type callSite struct {
	from graph.NodeID
	span graph.Span
}

func siteOf(e *graph.Edge) callSite { return callSite{e.From, e.Site} }

// isHandoff reports whether e is an inferred call by which code that several routes share,
// such as a wrapper or a middleware, runs whichever handler it was given:
//
//	func guard(next Handler) Handler { return func(r *Request) { next(r) } }
//
// Each route reaches that code, so following a handoff onward would join every route to every
// other's handler. It is listed among direct callers and callees, and no search goes through it.
func (s *stepper) isHandoff(e *graph.Edge) bool {
	if e.Kind != graph.Calls || e.Via != graph.Written || !s.infersHandler(e) && !s.isMiddleware(e.From) {
		return false
	}
	if _, counted := s.handlers[siteOf(e)]; !counted {
		for other := range s.g.Out(e.From) {
			if other.Kind == graph.Calls {
				s.handlers[siteOf(other)] += generic.OneIf(s.infersHandler(other))
			}
		}
	}
	return s.handlers[siteOf(e)] > 1
}

// isMiddleware reports whether a node runs around some handler. A decorator may also wrap what is none.
func (s *stepper) isMiddleware(n graph.NodeID) bool {
	if s.middleware == nil {
		s.middleware = map[graph.NodeID]bool{}
		for i, entry := range s.g.Entrypoints() {
			if entry.Middleware == nil || i > 0 && s.g.Entrypoints()[i-1].Node == entry.Node {
				continue
			}
			for e := range s.g.Out(entry.Node) {
				if e.Via == graph.ViaMiddleware {
					s.middleware[e.To] = true
				}
			}
		}
	}
	return s.middleware[n]
}

func (s *stepper) infersHandler(e *graph.Edge) bool {
	return e.Kind == graph.Calls && e.Confidence == graph.Inferred && e.Via == graph.Written &&
		slices.ContainsFunc(s.g.EntrypointsAt(e.To), func(entry graph.Entrypoint) bool { return entry.Method != "" })
}
