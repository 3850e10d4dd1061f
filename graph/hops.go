package graph

import (
	"cmp"
	"slices"
)

// Filter says which edges and nodes a traversal may use.
type Filter struct {
	MinConfidence Confidence // the least sure edge to follow
	SkipTests     bool       // neither list test code nor pass through it
	SkipDoubles   bool       // enter test code only by a certain, direct call, which leaves out mocks
}

// A Hop is one step of a traversal: a call or a reference, and then, if that is
// dynamic, any dispatch from its declared target.
type Hop struct {
	Site       *Edge      // the call or reference; its From is the caller
	Callee     NodeID     // Site.To, or a method that Site.To dispatches to
	Confidence Confidence // of the least sure edge used
}

// Dispatched reports whether the hop goes on from its declared target to an override.
func (h Hop) Dispatched() bool { return h.Callee != h.Site.To }

// End returns the node at which the hop arrives when it is taken in a direction.
func (h Hop) End(d Direction) NodeID {
	if d == Forward {
		return h.Callee
	}
	return h.Site.From
}

// compareHops puts first the hop that best shows a link: the surest, then a call
// before a reference, then a direct one, then the earliest.
func compareHops(a, b Hop) int {
	return cmp.Or(
		cmp.Compare(a.Confidence, b.Confidence), cmp.Compare(a.Site.Kind, b.Site.Kind),
		order(a.Dispatched())-order(b.Dispatched()), compareSites(a.Site, b.Site),
	)
}

func compareSites(a, b *Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
}

// WithConstructors returns n and, if it is a type, its constructors: a question about
// calls to or from a class is a question about them too.
func (g *Graph) WithConstructors(n NodeID) []NodeID {
	nodes := []NodeID{n}
	if g.Nodes[n].Kind.IsType() {
		for e := range g.Out(n) {
			if e.Kind == Contains && g.Nodes[e.To].Is(Constructor) {
				nodes = append(nodes, e.To)
			}
		}
	}
	return nodes
}

// stepper lists the hops from a node. It serves one query, on one goroutine.
type stepper struct {
	g *Graph
	Filter
	dir    Direction
	oneHop bool                  // it may take a handoff
	ends   []NodeID              // named by the question, so used even if they are tests
	linked map[NodeID][]dispatch // the results of dispatches
	// spent, if not nil, keeps a search linear: it holds the confidence at which the calls
	// through each method were listed, and they are listed again only if that improves.
	spent map[NodeID]Confidence
}

type dispatch struct {
	node       NodeID
	confidence Confidence
}

func (g *Graph) stepper(d Direction, f Filter, ends ...NodeID) *stepper {
	return &stepper{g: g, Filter: f, dir: d, ends: ends, linked: map[NodeID][]dispatch{}}
}

// hops visits each hop from n, which was itself reached with confidence soFar.
func (s *stepper) hops(n NodeID, soFar Confidence, visit func(Hop)) {
	offer := func(h Hop) {
		if s.SkipDoubles && s.g.entersDouble(h) {
			return
		}
		if end := h.End(s.dir); !s.SkipTests || !s.g.Nodes[end].Is(Test) || slices.Contains(s.ends, end) {
			visit(h)
		}
	}
	if s.dir == Forward {
		s.forward(n, soFar, offer)
	} else {
		s.backward(n, soFar, offer)
	}
}

func (g *Graph) entersDouble(h Hop) bool {
	return g.Nodes[h.Callee].Is(Test) && (h.Dispatched() || h.Confidence != Certain)
}

func (s *stepper) forward(n NodeID, soFar Confidence, visit func(Hop)) {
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

func (s *stepper) backward(n NodeID, soFar Confidence, visit func(Hop)) {
	for e := range s.g.In(n) {
		if s.follows(e) {
			visit(Hop{e, n, e.Confidence})
		}
	}
	if s.SkipDoubles && s.g.Nodes[n].Is(Test) {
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

func (s *stepper) follows(e *Edge) bool {
	return (e.Kind == Calls || e.Kind == References) && e.Confidence <= s.MinConfidence &&
		(e.Confidence != Inferred || s.oneHop || !s.g.handoffs()[e])
}

func (s *stepper) spend(method NodeID, c Confidence) bool {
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
func (s *stepper) dispatches(n NodeID) []dispatch {
	found, known := s.linked[n]
	if known {
		return found
	}
	var seen map[NodeID]bool
	extend := func(from NodeID, level Confidence) {
		edges := s.g.out
		if s.dir == Backward {
			edges = s.g.in
		}
		for _, i := range edges.of(from) {
			e := &s.g.Edges[i]
			next := e.From + e.To - from // the other end
			if e.Kind != Dispatches || e.Confidence > level || next == n || seen[next] {
				continue
			}
			if seen == nil {
				seen = map[NodeID]bool{}
			}
			seen[next] = true
			found = append(found, dispatch{next, level})
		}
	}
	for level := Certain; level <= s.MinConfidence; level++ {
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
