package analysis

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// CutValueCalls returns, in listing order, the cut calls whose callee may be a function value.
// Such a call may run any function that is passed or stored, whatever its name:
//
//	var table = map[int]func(){1: f1, /* ... */ 400: f400}
//	func dispatch(i int) { table[i]() } // it has no edge to f400
func CutValueCalls(g *graph.Graph, f Filter) []*graph.Edge {
	var sites []*graph.Edge
	methods := methodNames{}
	for _, e := range g.CutCalls() {
		// These two bounds cut the search for a declaration, and not for a value.
		if e.Reason == graph.TooManyDeclarations || e.Reason == graph.TooManyRelatedTypes || f.skips(g, e) {
			continue
		}
		if !methods.calledBy(g, g.Node(e.To)) {
			sites = append(sites, e)
		}
	}
	return sortSites(g, sites)
}

// methodNames remembers whether some method has each name.
type methodNames map[string]bool

// calledBy reports whether a proxy stands for calls such as x.save(), where save is a method.
// A bare save() that was cut is of a variable, even if some function has that name too.
func (m methodNames) calledBy(g *graph.Graph, proxy *graph.Node) bool {
	if strings.TrimPrefix(proxy.ID, graph.UnresolvedPrefix) == proxy.Name {
		return false
	}
	isMethod, known := m[proxy.Name]
	if !known {
		isMethod = slices.ContainsFunc(g.Named(proxy.Name), func(n graph.NodeID) bool { return g.Node(n).Kind == graph.Method })
		m[proxy.Name] = isMethod
	}
	return isMethod
}

func (f Filter) skips(g *graph.Graph, e *graph.Edge) bool {
	return f.SkipTests && g.Node(e.From).Is(graph.Test)
}

// passes reports whether a hop passes or stores its callee. A property that is read is not
// passed, nor is a constructor that is inherited, which has no site.
func passes(g *graph.Graph, h Hop) bool {
	return h.Site.Kind == graph.References && h.Site.Site != (graph.Span{}) && !g.Node(h.Callee).Is(graph.Getter)
}

// CutCallsTo returns, in listing order, the cut calls that may run one of some nodes: by its
// name or, if one is passed or stored, as a value.
func CutCallsTo(g *graph.Graph, nodes []graph.NodeID, f Filter) []*graph.Edge {
	if len(g.CutCalls()) == 0 {
		return nil
	}
	walk := NewWalk(g, graph.Backward, Filter{MinConfidence: graph.Uncertain, SkipTests: f.SkipTests})
	names, passed := map[string]bool{}, false
	for _, n := range nodes {
		if isCalledByName(g.Node(n)) {
			names[CalledName(g, n)] = true
		}
		if !passed {
			walk.Hops(n, func(h Hop) { passed = passed || passes(g, h) })
		}
	}
	byName := func(e *graph.Edge) bool { return names[g.Node(e.To).Name] }
	sites := slices.DeleteFunc(slices.Clone(g.CutCalls()), func(e *graph.Edge) bool { return !byName(e) || f.skips(g, e) })
	if passed {
		sites = append(sites, slices.DeleteFunc(CutValueCalls(g, f), byName)...)
	}
	return sortSites(g, sites)
}

func isCalledByName(n *graph.Node) bool { return n.Kind != graph.Module && !n.IsUnresolved() }

// CutCallsAbove is CutCallsTo for some nodes and all that leads to them.
func CutCallsAbove(g *graph.Graph, nodes []graph.NodeID, f Filter) []*graph.Edge {
	if len(g.CutCalls()) == 0 {
		return nil
	}
	return CutCallsTo(g, Upstream(g, nodes, f), f)
}

// CutCallsBetween returns the cut calls that may hide a path from some nodes to others.
func CutCallsBetween(g *graph.Graph, sources, targets []graph.NodeID, f Filter) []*graph.Edge {
	sites := CutCallsAbove(g, targets, f)
	if len(sites) == 0 {
		return nil
	}
	return Within(sites, Downstream(g, sources, f))
}

// Within returns those of some sites that lie in one of the nodes.
func Within(sites []*graph.Edge, nodes []graph.NodeID) []*graph.Edge {
	holds := make(map[graph.NodeID]bool, len(nodes))
	for _, n := range nodes {
		holds[n] = true
	}
	return slices.DeleteFunc(slices.Clone(sites), func(e *graph.Edge) bool { return !holds[e.From] })
}
