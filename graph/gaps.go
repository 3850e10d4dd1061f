package graph

import "slices"

// Gaps counts the call sites that a traversal may have missed.
type Gaps struct {
	// Unresolved sites could not be bound. Going forward they lie in the nodes that were
	// visited; going backward they call the name of one.
	Unresolved int `json:"unresolved_call_sites"`
	// LessSure sites have an edge that the filter's confidence hid. They may be Unresolved too.
	LessSure int `json:"less_sure_call_sites"`
	// Inferred sites, counted going forward, reach the values known to flow there. Others
	// may: a function literal, or something from outside the repository.
	Inferred int `json:"inferred_call_sites,omitempty"`
}

// Gaps says what a traversal that went on from these nodes may be missing.
func (g *Graph) Gaps(visited []NodeID, d Direction, f Filter) Gaps {
	lessSure, inferred, unresolved := siteSet{}, siteSet{}, siteSet{}
	all := g.stepper(d, Filter{MinConfidence: Uncertain, SkipTests: f.SkipTests})
	all.spent = map[NodeID]Confidence{}
	names := map[string]bool{}
	for _, n := range visited {
		all.hops(n, Certain, func(h Hop) {
			if h.Confidence > f.MinConfidence && !g.Nodes[h.Callee].IsUnresolved() {
				lessSure.add(h.Site)
			}
		})
		if d == Backward {
			if node := g.Nodes[n]; node.Kind != Module && !node.IsUnresolved() {
				names[g.CalledName(n)] = true
			}
			continue
		}
		for e := range g.Out(n) {
			if g.isUnresolved(e) {
				unresolved.add(e)
			} else if e.Kind == Calls && e.Confidence == Inferred {
				inferred.add(e)
			}
		}
	}
	for name := range names {
		for _, e := range g.UnresolvedNamed(name) {
			// What calls a function literal does not call a named function.
			if e.Reason != AnonymousFunction && (!f.SkipTests || !g.Nodes[e.From].Is(Test)) {
				unresolved.add(e)
			}
		}
	}
	return Gaps{len(unresolved), len(lessSure), len(inferred)}
}

// siteSet counts each site once, however many edges it has.
type siteSet map[siteKey]bool

type siteKey struct {
	from NodeID
	span Span
}

func (s siteSet) add(e *Edge) { s[siteKey{e.From, e.Site}] = true }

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

func (g *Graph) isUnresolved(e *Edge) bool { return e.Kind == Calls && g.Nodes[e.To].IsUnresolved() }
