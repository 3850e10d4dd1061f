package graph

import (
	"cmp"
	"slices"
)

// Neighbor is a direct caller or callee.
type Neighbor struct {
	Node NodeID
	Hops []Hop // one for each site, the most telling first
}

// Neighbors returns the distinct callees or callers of n, with those of its
// constructors. The surest come first, calls before references; proxies, then tests, are last.
func (g *Graph) Neighbors(n NodeID, d Direction, f Filter) []Neighbor {
	var hops []Hop
	s := g.stepper(d, f)
	s.oneHop = true
	for _, start := range g.WithConstructors(n) {
		s.hops(start, Certain, func(h Hop) { hops = append(hops, h) })
	}
	slices.SortFunc(hops, func(a, b Hop) int {
		return cmp.Or(cmp.Compare(a.End(d), b.End(d)), compareSites(a.Site, b.Site), compareHops(a, b))
	})
	hops = slices.CompactFunc(hops, func(a, b Hop) bool { return a.End(d) == b.End(d) && compareSites(a.Site, b.Site) == 0 })

	var found []Neighbor
	for len(hops) > 0 {
		end, count := hops[0].End(d), 1
		for count < len(hops) && hops[count].End(d) == end {
			count++
		}
		slices.SortFunc(hops[:count], compareHops)
		found, hops = append(found, Neighbor{end, hops[:count:count]}), hops[count:]
	}
	slices.SortStableFunc(found, func(a, b Neighbor) int {
		if classes := listingClass(g.Nodes[a.Node]) - listingClass(g.Nodes[b.Node]); classes != 0 {
			return classes
		}
		return compareHops(a.Hops[0], b.Hops[0])
	})
	return found
}

// listingClass orders nodes by their interest to a reader.
func listingClass(n *Node) int {
	switch {
	case n.Is(Test):
		return 3
	case n.IsUnresolved():
		return 2
	case n.Kind == Proxy:
		return 1
	}
	return 0
}

// Reached is a transitive caller or callee, with the surest of its shortest routes.
type Reached struct {
	Node       NodeID
	Distance   int
	Confidence Confidence // of the route's least sure hop
	Hop        Hop        // the step of the route that arrives at Node
}

// Reach returns what n and its constructors lead to, without themselves: nearest first,
// but tests last. A maxDepth of zero is no limit; deeper says that the limit hid more.
func (g *Graph) Reach(n NodeID, d Direction, f Filter, maxDepth int) (found []Reached, deeper bool) {
	found, deeper = g.stepper(d, f).search(g.WithConstructors(n), maxDepth)
	slices.SortFunc(found, func(a, b Reached) int {
		na, nb := g.Nodes[a.Node], g.Nodes[b.Node]
		return cmp.Or(order(na.Is(Test))-order(nb.Is(Test)), a.Distance-b.Distance,
			listingClass(na)-listingClass(nb), cmp.Compare(a.Node, b.Node))
	})
	return found, deeper
}

// search goes breadth first from the starts.
func (s *stepper) search(starts []NodeID, maxDepth int) (found []Reached, deeper bool) {
	s.spent = map[NodeID]Confidence{}
	position := make([]int32, len(s.g.Nodes)) // in found, plus one
	for _, n := range starts {
		found = append(found, Reached{Node: n})
		position[n] = int32(len(found))
	}
	for i := 0; i < len(found) && !deeper; i++ {
		from := found[i]
		s.hops(from.Node, from.Confidence, func(h Hop) {
			next := Reached{h.End(s.dir), from.Distance + 1, max(from.Confidence, h.Confidence), h}
			switch at := position[next.Node]; {
			case at != 0:
				if old := &found[at-1]; old.Distance == next.Distance &&
					cmp.Or(cmp.Compare(next.Confidence, old.Confidence), compareHops(h, old.Hop)) < 0 {
					*old = next
				}
			case maxDepth > 0 && next.Distance > maxDepth:
				deeper = true
			default:
				found = append(found, next)
				position[next.Node] = int32(len(found))
			}
		})
	}
	return found[len(starts):], deeper
}

// Upstream returns some nodes, and then all that leads to them.
func (g *Graph) Upstream(nodes []NodeID, f Filter) []NodeID {
	reached, _ := g.stepper(Backward, f).search(nodes, 0)
	return slices.Concat(nodes, convert(reached, func(r Reached) NodeID { return r.Node }))
}
