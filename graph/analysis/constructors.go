package analysis

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// CalledName returns the name that a call of n spells: for a constructor, that of its type.
func CalledName(g *graph.Graph, n graph.NodeID) string {
	if g.Node(n).Is(graph.Constructor) {
		n = g.Owner(n)
	}
	return graph.LastSegment(g.Node(n).ID)
}

// Heirs returns the types that inherit the constructor n, or those of the type n, and declare
// none. Constructing one runs that constructor, but the call's edge goes to the type.
func Heirs(g *graph.Graph, n graph.NodeID) []graph.NodeID {
	if g.Node(n).Is(graph.Constructor) {
		n = g.Owner(n)
	}
	if len(WithConstructors(g, n)) == 1 {
		return nil
	}
	types := []graph.NodeID{n}
	for i := 0; i < len(types); i++ {
		for e := range g.In(types[i]) {
			if e.Kind == graph.Inherits && len(WithConstructors(g, e.From)) == 1 && !slices.Contains(types, e.From) {
				types = append(types, e.From)
			}
		}
	}
	g.SortTestsLast(types[1:])
	return types[1:]
}

// WithConstructors returns n and, if it is a type, its constructors: a question about
// calls to or from a class is a question about them too.
func WithConstructors(g *graph.Graph, n graph.NodeID) []graph.NodeID {
	nodes := []graph.NodeID{n}
	if g.Node(n).Kind.IsType() {
		for e := range g.Out(n) {
			if e.Kind == graph.Contains && g.Node(e.To).Is(graph.Constructor) {
				nodes = append(nodes, e.To)
			}
		}
	}
	return nodes
}
