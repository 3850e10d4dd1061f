package analysis

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Unresolved returns an edge for each call that could not be bound, in listing order.
func Unresolved(g *graph.Graph) []*graph.Edge {
	var sites []*graph.Edge
	for i, n := range g.Nodes() {
		if n.IsUnresolved() {
			sites = appendUnresolved(g, sites, g.In(i))
		}
	}
	return sortSites(g, sites)
}

// UnresolvedNamed returns the unbound calls of a name, such as save, or of a callee as
// the source spells it, such as db.save.
func UnresolvedNamed(g *graph.Graph, name string) []*graph.Edge {
	var sites []*graph.Edge
	for _, proxy := range g.UnresolvedProxies(name) {
		sites = appendUnresolved(g, sites, g.In(proxy))
	}
	return sortSites(g, sites)
}

// UnresolvedIn returns the unbound calls in n and in all that it contains.
func UnresolvedIn(g *graph.Graph, n graph.NodeID) []*graph.Edge {
	var sites []*graph.Edge
	members, seen := []graph.NodeID{n}, map[graph.NodeID]bool{n: true}
	add := func(member graph.NodeID) {
		if !seen[member] {
			seen[member], members = true, append(members, member)
		}
	}
	if g.Node(n).Kind == graph.Module { // a method may be contained by a type in another file
		for _, member := range g.InFile(g.Node(n).File) {
			add(member)
		}
	}
	for i := 0; i < len(members); i++ {
		sites = appendUnresolved(g, sites, g.Out(members[i]))
		for e := range g.Out(members[i]) {
			if e.Kind == graph.Contains && g.Node(n).Kind != graph.Module {
				add(e.To)
			}
		}
	}
	return sortSites(g, sites)
}

// Candidates returns the guesses for an unbound call.
func Candidates(g *graph.Graph, site *graph.Edge) []graph.NodeID {
	var found []graph.NodeID
	for e := range g.Out(site.From) {
		if e.Kind == graph.Calls && e.Confidence == graph.Uncertain && e.Site == site.Site && !isUnresolved(g, e) {
			found = append(found, e.To)
		}
	}
	return found
}

func appendUnresolved(g *graph.Graph, sites []*graph.Edge, edges iter.Seq[*graph.Edge]) []*graph.Edge {
	for e := range edges {
		if isUnresolved(g, e) {
			sites = append(sites, e)
		}
	}
	return sites
}

// sortSites puts sites in source order, but calls of function literals, then tests, last.
func sortSites(g *graph.Graph, sites []*graph.Edge) []*graph.Edge {
	class := func(e *graph.Edge) int {
		return 2*generic.OneIf(g.Node(e.From).Is(graph.Test)) + generic.OneIf(e.Reason == graph.AnonymousFunction)
	}
	slices.SortStableFunc(sites, func(a, b *graph.Edge) int { return cmp.Or(class(a)-class(b), compareSites(g, a, b)) })
	return sites
}

func isUnresolved(g *graph.Graph, e *graph.Edge) bool {
	return e.Kind == graph.Calls && g.Node(e.To).IsUnresolved()
}
