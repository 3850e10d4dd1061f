package graph

import (
	"cmp"
	"slices"
)

// HotspotThreshold is the complexity from which a function is a hotspot by default.
const HotspotThreshold = 10

// Hotspots returns the functions and methods of at least that complexity, highest first.
func (g *Graph) Hotspots(threshold int) []NodeID {
	var found []NodeID
	for i, n := range g.Nodes {
		if n.Kind.IsCallable() && int(n.Complexity) >= threshold {
			found = append(found, NodeID(i))
		}
	}
	slices.SortStableFunc(found, func(a, b NodeID) int {
		return cmp.Compare(g.Nodes[b].Complexity, g.Nodes[a].Complexity)
	})
	return found
}
