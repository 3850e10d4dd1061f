package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Neighbor is a direct caller or callee.
type Neighbor struct {
	Node graph.NodeID
	Hops []Hop // one for each site, the most telling first
}

// Neighbors returns the distinct callees or callers of n, with those of its
// constructors. The surest come first, calls before references; proxies, then tests, are last.
func Neighbors(g *graph.Graph, n graph.NodeID, d graph.Direction, f Filter) []Neighbor {
	var hops []Hop
	s := newStepper(g, d, f)
	s.oneHop = true
	for _, start := range WithConstructors(g, n) {
		s.hops(start, graph.Certain, func(h Hop) { hops = append(hops, h) })
	}
	slices.SortFunc(hops, func(a, b Hop) int {
		return cmp.Or(g.Order(a.End(d), b.End(d)), compareSites(g, a.Site, b.Site), compareHops(g, a, b))
	})
	hops = slices.CompactFunc(hops, func(a, b Hop) bool { return a.End(d) == b.End(d) && compareSites(g, a.Site, b.Site) == 0 })

	var found []Neighbor
	for len(hops) > 0 {
		end, count := hops[0].End(d), 1
		for count < len(hops) && hops[count].End(d) == end {
			count++
		}
		slices.SortFunc(hops[:count], func(a, b Hop) int { return compareHops(g, a, b) })
		found, hops = append(found, Neighbor{end, hops[:count:count]}), hops[count:]
	}
	slices.SortStableFunc(found, func(a, b Neighbor) int {
		if classes := listingClass(g.Node(a.Node)) - listingClass(g.Node(b.Node)); classes != 0 {
			return classes
		}
		return compareHops(g, a.Hops[0], b.Hops[0])
	})
	return found
}

// listingClass orders nodes by their interest to a reader.
func listingClass(n *graph.Node) int {
	switch {
	case n.Is(graph.Test):
		return 3
	case n.IsUnresolved():
		return 2
	case n.Kind == graph.Proxy:
		return 1
	}
	return 0
}

// Reached is a transitive caller or callee, with the surest of its shortest routes.
type Reached struct {
	Node       graph.NodeID
	Distance   int
	Confidence graph.Confidence // of the route's least sure hop
	Hop        Hop              // the step of the route that arrives at Node
}

// Reach returns what n and its constructors lead to, without themselves: nearest first,
// but tests last. A maxDepth of zero is no limit; deeper says that the limit hid more.
// Requesters lead to a handler only by a request or a call, and not by code that registers it.
func Reach(g *graph.Graph, n graph.NodeID, d graph.Direction, f Filter, maxDepth int) (found []Reached, deeper bool) {
	if starts := WithConstructors(g, n); d == graph.Backward && !f.SkipTests {
		found, deeper = searchTests(g, starts, f, maxDepth)
		found = byRequests(g, found, starts, f, maxDepth)
	} else {
		found, deeper = newStepper(g, d, f).search(starts, maxDepth)
	}
	slices.SortFunc(found, func(a, b Reached) int {
		na, nb := g.Node(a.Node), g.Node(b.Node)
		return cmp.Or(generic.OneIf(na.Is(graph.Test))-generic.OneIf(nb.Is(graph.Test)), a.Distance-b.Distance,
			listingClass(na)-listingClass(nb), g.Order(a.Node, b.Node))
	})
	return found, deeper
}

// positions holds slices of zeros, so that a search costs what it reaches and not the size of the graph.
var positions = sync.Pool{New: func() any { return new([]int32) }}

// search goes breadth first from the starts.
func (s *stepper) search(starts []graph.NodeID, maxDepth int) (found []Reached, deeper bool) {
	s.spent = map[graph.NodeID]graph.Confidence{}
	scratch := positions.Get().(*[]int32)
	if len(*scratch) < s.g.IDLimit() {
		*scratch = make([]int32, s.g.IDLimit())
	}
	position := *scratch // in found, plus one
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
					cmp.Or(cmp.Compare(next.Confidence, old.Confidence), compareHops(s.g, h, old.Hop)) < 0 {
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
	for _, r := range found {
		position[r.Node] = 0
	}
	positions.Put(scratch)
	return found[len(starts):], deeper
}

// Closure returns all that some nodes lead to, without themselves, nearest first.
func Closure(g *graph.Graph, nodes []graph.NodeID, d graph.Direction, f Filter) []Reached {
	reached, _ := newStepper(g, d, f).search(nodes, 0)
	return reached
}

// Upstream returns some nodes, and then all that leads to them.
func Upstream(g *graph.Graph, nodes []graph.NodeID, f Filter) []graph.NodeID {
	return withClosure(g, nodes, graph.Backward, f)
}

// Downstream returns some nodes, and then all that they lead to.
func Downstream(g *graph.Graph, nodes []graph.NodeID, f Filter) []graph.NodeID {
	return withClosure(g, nodes, graph.Forward, f)
}

func withClosure(g *graph.Graph, nodes []graph.NodeID, d graph.Direction, f Filter) []graph.NodeID {
	return slices.Concat(nodes, generic.Map(Closure(g, nodes, d, f), func(r Reached) graph.NodeID { return r.Node }))
}
