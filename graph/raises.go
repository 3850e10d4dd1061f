package graph

import (
	"cmp"
	"maps"
	"slices"
)

// Is reports whether a raised type is the named one or a subtype of it. The name may be
// bare or qualified.
func (t Type) Is(name string) bool {
	name = dotted.Replace(name)
	matches := func(qualified string) bool { return endsWith(dotted.Replace(qualified), name) }
	return matches(t.Module+"."+t.Name) || slices.ContainsFunc(t.Supertypes, matches)
}

// Raisers returns the nodes whose own code raises the named type or a subtype, tests last.
func (g *Graph) Raisers(name string) []NodeID {
	var found []NodeID
	for n, types := range g.Raises {
		if slices.ContainsFunc(types, func(t Type) bool { return t.Is(name) }) {
			found = append(found, n)
		}
	}
	slices.Sort(found)
	g.sortTestsLast(found)
	return found
}

// RaisedTypes returns the names of all raised types, the most often raised first.
func (g *Graph) RaisedTypes() []string {
	counts := map[string]int{}
	for _, types := range g.Raises {
		for _, t := range types {
			counts[t.Name]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
}
