package graph

import (
	"cmp"
	"math/bits"
	"slices"
)

// shipped follows what can run outside tests. It does not skip test files altogether,
// or moving code into one would hide it from a review.
var shipped = Filter{MinConfidence: Inferred, SkipDoubles: true}

// SinkRoute is an entrypoint's node, and a dangerous call that it reaches.
type SinkRoute struct {
	Entry NodeID
	Sink  Sink
}

// Exposure is how the reach of entrypoints changed. Lost nodes and sinks are of Before.
type Exposure struct {
	// What outside input newly reaches, or no longer does, by id.
	NewNodes, LostNodes []NodeID
	NewSinks, LostSinks []Sink
	// NewRoutes holds each pair that was not connected before, even if another entrypoint
	// reached that sink already. Those from outside come first; the rest start at trusted
	// entrypoints, and lead to sinks that no route among the first does.
	NewRoutes   []SinkRoute
	FromOutside int
}

// Exposure compares what entrypoints reach. A dangerous call is known by its function
// and its callee; where a function makes more of the same call than it did, all count as new.
func (c *Comparison) Exposure() Exposure {
	if len(c.Before.Entrypoints)+len(c.After.Entrypoints) == 0 {
		return Exposure{}
	}
	before, after := newReach(c.Before), newReach(c.After)
	entries := c.After.EntryNodes()
	before.mark(c.Before.EntryNodes(), before.taintMark)
	after.mark(entries, after.taintMark)
	var x Exposure
	x.NewNodes, x.NewSinks = after.onlyHere(before, c.earlier)
	x.LostNodes, x.LostSinks = before.onlyHere(after, c.later)

	// Each pass follows 64 entrypoints at once.
	known := convert(c.After.Sinks, func(s Sink) bool { return c.After.sinkIsIn(c.Before, s, c.earlier[s.Node]) })
	for batch := range slices.Chunk(entries, 64) {
		after.mark(batch, func(i int, _ NodeID) uint64 { return 1 << i })
		before.mark(convert(batch, func(n NodeID) NodeID { return c.earlier[n] }), func(i int, was NodeID) uint64 {
			if c.Before.EntrypointsAt(was) == nil || c.After.taints(batch[i]) && !c.Before.taints(was) {
				return 0
			}
			return 1 << i
		})
		for i, s := range c.After.Sinks {
			fresh := after.at(s.Node)
			if known[i] {
				fresh &^= before.at(c.earlier[s.Node])
			}
			for ; fresh != 0; fresh &= fresh - 1 {
				x.NewRoutes = append(x.NewRoutes, SinkRoute{batch[bits.TrailingZeros64(fresh)], s})
			}
		}
	}
	x.rankRoutes(c.After)
	return x
}

func (x *Exposure) rankRoutes(g *Graph) {
	exposed := map[Sink]bool{}
	for _, r := range x.NewRoutes {
		if g.taints(r.Entry) {
			exposed[r.Sink] = true
			x.FromOutside++
		}
	}
	x.NewRoutes = slices.DeleteFunc(x.NewRoutes, func(r SinkRoute) bool { return exposed[r.Sink] && !g.taints(r.Entry) })
	slices.SortFunc(x.NewRoutes, func(a, b SinkRoute) int {
		return cmp.Or(order(g.taints(b.Entry))-order(g.taints(a.Entry)),
			slices.Index(SinkClasses, a.Sink.Class)-slices.Index(SinkClasses, b.Sink.Class),
			g.compareIDs(a.Entry, b.Entry), g.compareSinks(a.Sink, b.Sink))
	})
}

func (g *Graph) compareSinks(a, b Sink) int {
	return cmp.Or(g.compareIDs(a.Node, b.Node), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col), cmp.Compare(a.Class, b.Class))
}

// sinkIsIn reports whether a node of another graph makes the call of s at least as often as its own does.
func (g *Graph) sinkIsIn(other *Graph, s Sink, counterpart NodeID) bool {
	alike := func(t Sink) bool { return t.Class == s.Class && t.Callee == s.Callee }
	return len(positions(other.SinksIn(counterpart), alike)) >= len(positions(g.SinksIn(s.Node), alike))
}

// RouteFinder returns a function that gives the shortest path of a route of the graph.
// Routes of one entrypoint that are asked for in a row share one search.
func (g *Graph) RouteFinder() func(SinkRoute) Path {
	entry, arrivals := absent, map[NodeID]Hop{}
	return func(r SinkRoute) Path {
		if r.Entry != entry {
			entry = r.Entry
			clear(arrivals)
			found, _ := g.stepper(Forward, shipped).search([]NodeID{entry}, 0)
			for _, reached := range found {
				arrivals[reached.Node] = reached.Hop
			}
		}
		path := Path{Start: entry}
		for n := r.Sink.Node; n != entry; n = arrivals[n].Site.From {
			path.Hops = append(path.Hops, arrivals[n])
		}
		slices.Reverse(path.Hops)
		return path
	}
}

// reach holds marks that were spread from some nodes of a graph.
type reach struct {
	g     *Graph
	flow  *flow
	marks []uint64
}

func newReach(g *Graph) *reach {
	fl := g.newFlow(shipped)
	return &reach{g, fl, make([]uint64, fl.next.len())}
}

func (r *reach) mark(starts []NodeID, markOf func(i int, n NodeID) uint64) {
	clear(r.marks)
	for i, n := range starts {
		if n != absent {
			r.marks[r.flow.component[n]] |= markOf(i, n)
		}
	}
	r.flow.spread(r.marks)
}

func (r *reach) taintMark(_ int, n NodeID) uint64 { return uint64(order(r.g.taints(n))) }

func (r *reach) at(n NodeID) uint64 {
	if n == absent {
		return 0
	}
	return r.marks[r.flow.component[n]]
}

// onlyHere returns the marked nodes and sinks whose counterparts are missing or unmarked.
func (r *reach) onlyHere(other *reach, counterpart []NodeID) ([]NodeID, []Sink) {
	nodes := r.g.where(func(n NodeID) bool { return r.at(n) != 0 && other.at(counterpart[n]) == 0 })
	sinks := slices.DeleteFunc(slices.Clone(r.g.Sinks), func(s Sink) bool {
		return r.at(s.Node) == 0 || other.at(counterpart[s.Node]) != 0 && r.g.sinkIsIn(other.g, s, counterpart[s.Node])
	})
	slices.SortFunc(nodes, r.g.compareIDs)
	slices.SortFunc(sinks, r.g.compareSinks)
	return nodes, sinks
}
