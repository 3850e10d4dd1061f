package analysis

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Filter says which edges and nodes a traversal may use.
type Filter struct {
	MinConfidence graph.Confidence // the least sure edge to follow
	SkipTests     bool             // neither list test code nor pass through it
	SkipDoubles   bool             // enter test code only by a certain, direct call, which leaves out mocks
	// SkipRegistrations leaves out the references by which handlers are handed to their routers.
	SkipRegistrations bool
}

// Usual is the filter of a question that sets none.
var Usual = Filter{MinConfidence: graph.Inferred}

// A Hop is one step of a traversal: a call or a reference, and then, if that is
// dynamic, any dispatch from its declared target.
type Hop struct {
	Site       *graph.Edge      // the call or reference; its From is the caller
	Callee     graph.NodeID     // Site.To, or a method that Site.To dispatches to
	Confidence graph.Confidence // of the least sure edge used
}

// Dispatched reports whether the hop goes on from its declared target to an override.
func (h Hop) Dispatched() bool { return h.Callee != h.Site.To }

// End returns the node at which the hop arrives when it is taken in a direction.
func (h Hop) End(d graph.Direction) graph.NodeID {
	if d == graph.Forward {
		return h.Callee
	}
	return h.Site.From
}

// compareHops puts first the hop that best shows a link: the surest, then a call
// before a reference, then a direct one, then the earliest.
func compareHops(g *graph.Graph, a, b Hop) int {
	return cmp.Or(
		cmp.Compare(a.Confidence, b.Confidence), cmp.Compare(a.Site.Kind, b.Site.Kind),
		generic.OneIf(a.Dispatched())-generic.OneIf(b.Dispatched()), compareSites(g, a.Site, b.Site),
	)
}

func compareSites(g *graph.Graph, a, b *graph.Edge) int {
	return cmp.Or(g.Order(a.From, b.From), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
}

// stepper lists the hops from a node. It serves one query, on one goroutine.
type stepper struct {
	g *graph.Graph
	Filter
	dir    graph.Direction
	oneHop bool                        // it may take a handoff
	ends   []graph.NodeID              // named by the question, so used even if they are tests
	linked map[graph.NodeID][]dispatch // the results of dispatches
	// handlers counts the handlers of routes that a site is inferred to call, for the callers seen so far.
	handlers   map[callSite]int
	middleware map[graph.NodeID]bool // found when first needed
	routing    *routing              // nil unless tests are sought
	// spent, if not nil, keeps a search linear: it holds the confidence at which the calls
	// through each method were listed, and they are listed again only if that improves.
	spent map[graph.NodeID]graph.Confidence
}

type dispatch struct {
	node       graph.NodeID
	confidence graph.Confidence
}

func newStepper(g *graph.Graph, d graph.Direction, f Filter, ends ...graph.NodeID) *stepper {
	return &stepper{g: g, Filter: f, dir: d, ends: ends, linked: map[graph.NodeID][]dispatch{}, handlers: map[callSite]int{}}
}

// Walk lets a caller steer a search of its own. It serves one search, on one goroutine.
type Walk struct{ s *stepper }

// NewWalk starts a walk.
func NewWalk(g *graph.Graph, d graph.Direction, f Filter) Walk {
	s := newStepper(g, d, f)
	s.spent = map[graph.NodeID]graph.Confidence{}
	return Walk{s}
}

// Hops visits the hops from n. Those that go through one method's dispatch are visited for the
// first node that has them and not again, so that a whole search stays linear.
func (w Walk) Hops(n graph.NodeID, visit func(Hop)) { w.s.hops(n, graph.Certain, visit) }

// hops visits each hop from n, which was itself reached with confidence soFar.
func (s *stepper) hops(n graph.NodeID, soFar graph.Confidence, visit func(Hop)) {
	offer := func(h Hop) {
		if s.SkipDoubles && entersDouble(s.g, h) {
			return
		}
		if end := h.End(s.dir); !s.SkipTests || !s.g.Node(end).Is(graph.Test) || slices.Contains(s.ends, end) {
			visit(h)
		}
	}
	if s.dir == graph.Forward {
		s.forward(n, soFar, offer)
	} else if s.routing != nil {
		s.backward(n, soFar, func(h Hop) { s.routing.admit(s.g, h, offer) })
	} else {
		s.backward(n, soFar, offer)
	}
}

func entersDouble(g *graph.Graph, h Hop) bool {
	return g.Node(h.Callee).Is(graph.Test) && (h.Dispatched() || h.Confidence != graph.Certain)
}

func (s *stepper) forward(n graph.NodeID, soFar graph.Confidence, visit func(Hop)) {
	for e := range s.g.Out(n) {
		if !s.follows(e) {
			continue
		}
		visit(Hop{e, e.To, e.Confidence})
		if e.Dynamic && s.spend(e.To, max(soFar, e.Confidence)) {
			for _, d := range s.dispatches(e.To) {
				visit(Hop{e, d.node, max(e.Confidence, d.confidence)})
			}
		}
	}
}

func (s *stepper) backward(n graph.NodeID, soFar graph.Confidence, visit func(Hop)) {
	for e := range s.g.In(n) {
		if s.follows(e) {
			visit(Hop{e, n, e.Confidence})
		}
	}
	if s.SkipDoubles && s.g.Node(n).Is(graph.Test) {
		return // or it would spend the calls that other overrides need
	}
	for _, d := range s.dispatches(n) {
		if !s.spend(d.node, max(soFar, d.confidence)) {
			continue
		}
		for e := range s.g.In(d.node) {
			if e.Dynamic && s.follows(e) {
				visit(Hop{e, n, max(e.Confidence, d.confidence)})
			}
		}
	}
}

func (s *stepper) follows(e *graph.Edge) bool {
	return (e.Kind == graph.Calls || e.Kind == graph.References) && e.Confidence <= s.MinConfidence &&
		(e.Confidence != graph.Inferred || s.oneHop || !s.isHandoff(e)) && (!s.SkipRegistrations || !isRegistration(s.g, e))
}

func (s *stepper) spend(method graph.NodeID, c graph.Confidence) bool {
	if s.spent == nil {
		return true
	}
	if before, ok := s.spent[method]; ok && before <= c {
		return false
	}
	s.spent[method] = c
	return true
}

// dispatches returns the other methods that chains of Dispatches edges lead to from n,
// each by its surest chain. Chains arise where an implementation is itself abstract.
func (s *stepper) dispatches(n graph.NodeID) []dispatch {
	found, known := s.linked[n]
	if known {
		return found
	}
	var seen map[graph.NodeID]bool
	extend := func(from graph.NodeID, level graph.Confidence) {
		for e := range s.g.At(from, s.dir) {
			next := e.From + e.To - from // the other end
			if e.Kind != graph.Dispatches || e.Confidence > level || next == n || seen[next] {
				continue
			}
			if seen == nil {
				seen = map[graph.NodeID]bool{}
			}
			seen[next] = true
			found = append(found, dispatch{next, level})
		}
	}
	for level := graph.Certain; level <= s.MinConfidence; level++ {
		extend(n, level)
		for i := 0; i < len(found); i++ {
			extend(found[i].node, level)
		}
	}
	if found != nil {
		s.linked[n] = found
	}
	return found
}
