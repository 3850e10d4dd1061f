package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Raisers returns the nodes whose own code raises the named type or a subtype, tests last.
func Raisers(g *graph.Graph, name string) []graph.NodeID {
	var found []graph.NodeID
	for n := range g.Nodes() {
		if slices.ContainsFunc(g.Raises(n), func(t graph.Type) bool { return t.Is(name) }) {
			found = append(found, n)
		}
	}
	g.SortTestsLast(found)
	return found
}

// RaisedTypes returns the names of all raised types, the most often raised first.
func RaisedTypes(g *graph.Graph) []string {
	counts := map[string]int{}
	for n := range g.Nodes() {
		for _, t := range g.Raises(n) {
			counts[t.Name]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
}
