package graph

import (
	"cmp"
	"slices"
)

// Unresolved returns an edge for each call that could not be bound, in listing order.
func (g *Graph) Unresolved() []*Edge {
	var sites []*Edge
	for i, n := range g.Nodes {
		if n.IsUnresolved() {
			sites = g.appendUnresolved(sites, g.in.of(NodeID(i)))
		}
	}
	return g.sortSites(sites)
}

// UnresolvedNamed returns the unbound calls of a name, such as save, or of a callee as
// the source spells it, such as db.save.
func (g *Graph) UnresolvedNamed(name string) []*Edge {
	proxies := g.byCalledName().get(name)
	if len(proxies) == 0 {
		proxies = g.endingLike(name, func(n *Node) bool { return n.IsUnresolved() && endsWith(n.ID, name) })
	}
	var sites []*Edge
	for _, proxy := range proxies {
		sites = g.appendUnresolved(sites, g.in.of(proxy))
	}
	return g.sortSites(sites)
}

// UnresolvedIn returns the unbound calls in n and in all that it contains.
func (g *Graph) UnresolvedIn(n NodeID) []*Edge {
	var sites []*Edge
	members, seen := []NodeID{n}, map[NodeID]bool{n: true}
	add := func(member NodeID) {
		if !seen[member] {
			seen[member], members = true, append(members, member)
		}
	}
	if g.Nodes[n].Kind == Module { // a method may be contained by a type in another file
		for _, member := range g.byFile().get(g.Nodes[n].File) {
			add(member)
		}
	}
	for i := 0; i < len(members); i++ {
		sites = g.appendUnresolved(sites, g.out.of(members[i]))
		for e := range g.Out(members[i]) {
			if e.Kind == Contains && g.Nodes[n].Kind != Module {
				add(e.To)
			}
		}
	}
	return g.sortSites(sites)
}

// Candidates returns the guesses for an unbound call.
func (g *Graph) Candidates(site *Edge) []NodeID {
	var found []NodeID
	for e := range g.Out(site.From) {
		if e.Kind == Calls && e.Confidence == Uncertain && e.Site == site.Site && !g.isUnresolved(e) {
			found = append(found, e.To)
		}
	}
	return found
}

func (g *Graph) appendUnresolved(sites []*Edge, positions []int32) []*Edge {
	for e := range g.edgesAt(positions) {
		if g.isUnresolved(e) {
			sites = append(sites, e)
		}
	}
	return sites
}

// sortSites puts sites in source order, but calls of function literals, then tests, last.
func (g *Graph) sortSites(sites []*Edge) []*Edge {
	class := func(e *Edge) int { return 2*order(g.Nodes[e.From].Is(Test)) + order(e.Reason == AnonymousFunction) }
	slices.SortStableFunc(sites, func(a, b *Edge) int { return cmp.Or(class(a)-class(b), compareSites(a, b)) })
	return sites
}
