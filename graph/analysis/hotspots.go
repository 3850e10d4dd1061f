package analysis

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// HotspotThreshold is the complexity from which a function is a hotspot by default.
const HotspotThreshold = 10

// Hotspots returns the functions and methods of at least that complexity, highest first.
func Hotspots(g *graph.Graph, threshold int) []graph.NodeID {
	var found []graph.NodeID
	for i, n := range g.Nodes() {
		if n.Kind.IsCallable() && int(n.Complexity) >= threshold {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b graph.NodeID) int {
		return cmp.Compare(g.Node(b).Complexity, g.Node(a).Complexity)
	})
	return found
}
