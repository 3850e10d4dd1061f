package graph

import "slices"

// Gaps counts the call sites that a traversal may have missed.
type Gaps struct {
	// Unresolved sites could not be bound. Going forward they lie in the nodes that were
	// visited; going backward they call the name of one.
	Unresolved int `json:"unresolved_call_sites"`
	// LessSure sites have an edge that the filter's confidence hid. They may be Unresolved too.
	LessSure int `json:"less_sure_call_sites"`
}

// Gaps says what a traversal that went on from these nodes may be missing.
func (g *Graph) Gaps(visited []NodeID, d Direction, f Filter) Gaps {
	type site struct {
		from      NodeID
		line, col uint32
	}
	lessSure := map[site]bool{}
	all := g.stepper(d, Filter{MinConfidence: Uncertain, SkipTests: f.SkipTests})
	all.spent = map[NodeID]Confidence{}
	names := map[string]bool{}
	var gaps Gaps
	count := func(e *Edge) {
		if g.isMiss(e) && (d == Forward || !f.SkipTests || !g.Nodes[e.From].Is(Test)) {
			gaps.Unresolved++
		}
	}
	for _, n := range visited {
		all.hops(n, Certain, func(h Hop) {
			if h.Confidence > f.MinConfidence && !g.Nodes[h.Callee].IsUnresolved() {
				lessSure[site{h.Site.From, h.Site.Site.Line, h.Site.Site.Col}] = true
			}
		})
		if d == Forward {
			for e := range g.Out(n) {
				count(e)
			}
		} else if node := g.Nodes[n]; node.Kind != Module && !node.IsUnresolved() {
			names[g.CalledName(n)] = true
		}
	}
	for name := range names {
		for _, e := range g.UnresolvedNamed(name) {
			count(e)
		}
	}
	gaps.LessSure = len(lessSure)
	return gaps
}

// CalledName returns the name that a call of n spells: for a constructor, that of its type.
func (g *Graph) CalledName(n NodeID) string {
	if g.Nodes[n].Is(Constructor) {
		n = g.owner(n)
	}
	return lastSegment(g.Nodes[n].ID)
}

// owner returns the node that contains n, or n if there is none.
func (g *Graph) owner(n NodeID) NodeID {
	for e := range g.In(n) {
		if e.Kind == Contains {
			return e.From
		}
	}
	return n
}

// Heirs returns the types that inherit the constructor n, or those of the type n, and declare
// none. Constructing one runs that constructor, but the call's edge goes to the type.
func (g *Graph) Heirs(n NodeID) []NodeID {
	if g.Nodes[n].Is(Constructor) {
		n = g.owner(n)
	}
	if len(g.WithConstructors(n)) == 1 {
		return nil
	}
	types := []NodeID{n}
	for i := 0; i < len(types); i++ {
		for e := range g.In(types[i]) {
			if e.Kind == Inherits && len(g.WithConstructors(e.From)) == 1 && !slices.Contains(types, e.From) {
				types = append(types, e.From)
			}
		}
	}
	g.sortTestsLast(types[1:])
	return types[1:]
}

// isMiss reports whether e is an unbound call that may hide an edge. That of a function
// literal hides none, since the literal's calls belong to the node around it.
func (g *Graph) isMiss(e *Edge) bool { return g.isUnresolved(e) && e.Reason != AnonymousFunction }

func (g *Graph) isUnresolved(e *Edge) bool { return e.Kind == Calls && g.Nodes[e.To].IsUnresolved() }
