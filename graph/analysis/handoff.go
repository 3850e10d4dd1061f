package analysis

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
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
	if !s.infersHandler(e) {
		return false
	}
	if s.handlers[siteOf(e)] == 0 {
		for other := range s.g.Out(e.From) {
			if s.infersHandler(other) {
				s.handlers[siteOf(other)]++
			}
		}
	}
	return s.handlers[siteOf(e)] > 1
}

func (s *stepper) infersHandler(e *graph.Edge) bool {
	return e.Kind == graph.Calls && e.Confidence == graph.Inferred && e.Via == graph.Written &&
		slices.ContainsFunc(s.g.EntrypointsAt(e.To), func(entry graph.Entrypoint) bool { return entry.Method != "" })
}
