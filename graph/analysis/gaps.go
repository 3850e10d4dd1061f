package analysis

import "github.com/trailmark-mcp/trailmark/graph"

// Gaps counts the call sites that a traversal may have missed.
type Gaps struct {
	// Unresolved sites could not be bound. Going forward they lie in the nodes that were
	// visited; going backward they call the name of one, or are ByValue.
	Unresolved int `json:"unresolved_call_sites"`
	// ByValue sites, counted going backward, are cut calls of function values. They call no
	// visited name, but may run a visited function, since one is passed or stored.
	ByValue int `json:"cut_value_call_sites,omitempty"`
	// LessSure sites have an edge that the filter's confidence hid. They may be Unresolved too.
	LessSure int `json:"less_sure_call_sites"`
	// Inferred sites, counted going forward, reach the values known to flow there. Others
	// may: a function literal, or something from outside the repository.
	Inferred int `json:"inferred_call_sites,omitempty"`
}

// GapsOf says what a traversal that went on from these nodes may be missing.
func GapsOf(g *graph.Graph, visited []graph.NodeID, d graph.Direction, f Filter) Gaps {
	lessSure, inferred, unresolved := siteSet{}, siteSet{}, siteSet{}
	all := NewWalk(g, d, Filter{MinConfidence: graph.Uncertain, SkipTests: f.SkipTests})
	names := map[string]bool{}
	for _, n := range visited {
		all.Hops(n, func(h Hop) {
			if h.Confidence > f.MinConfidence && !g.Node(h.Callee).IsUnresolved() {
				lessSure.add(h.Site)
			}
		})
		if d == graph.Backward {
			if isCalledByName(g.Node(n)) {
				names[CalledName(g, n)] = true
			}
			continue
		}
		for e := range g.Out(n) {
			if isUnresolved(g, e) {
				unresolved.add(e)
			} else if e.Kind == graph.Calls && e.Confidence == graph.Inferred {
				inferred.add(e)
			}
		}
	}
	for name := range names {
		for _, e := range UnresolvedNamed(g, name) {
			// What calls a function literal does not call a named function.
			if e.Reason != graph.AnonymousFunction && !f.skips(g, e) {
				unresolved.add(e)
			}
		}
	}
	byName := len(unresolved)
	if d == graph.Backward {
		for _, e := range CutCallsTo(g, visited, f) {
			unresolved.add(e)
		}
	}
	return Gaps{Unresolved: len(unresolved), ByValue: len(unresolved) - byName, LessSure: len(lessSure), Inferred: len(inferred)}
}

// siteSet counts each site once, however many edges it has.
type siteSet map[callSite]bool

func (s siteSet) add(e *graph.Edge) { s[siteOf(e)] = true }
