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

// Exposure compares what entrypoints reach, following each through moves and renames.
func (c *Comparison) Exposure() Exposure {
	if len(c.Before.Entrypoints)+len(c.After.Entrypoints) == 0 {
		return Exposure{}
	}
	before, after := newReach(c.Before), newReach(c.After)
	before.mark(c.Before.EntryNodes(), before.taintMark)
	after.mark(c.After.EntryNodes(), after.taintMark)
	sources, heirs := traceSinks(c.After, c.Before, c.origin, c.fate), traceSinks(c.Before, c.After, c.fate, c.origin)
	var x Exposure
	x.NewNodes, x.NewSinks = after.onlyHere(before, c.origin, sources)
	x.LostNodes, x.LostSinks = before.onlyHere(after, c.fate, heirs)

	// Each pass follows 64 entrypoints at once.
	seen := map[SinkRoute]bool{}
	bit := func(i int, _ NodeID) uint64 { return 1 << i }
	for batch := range slices.Chunk(c.handlers(), 64) {
		after.mark(convert(batch, func(h Change[NodeID]) NodeID { return h.After }), bit)
		before.mark(convert(batch, func(h Change[NodeID]) NodeID { return h.Before }), bit)
		for i, s := range c.After.Sinks {
			for fresh := after.at(s.Node) &^ before.atAny(sources[i]); fresh != 0; fresh &= fresh - 1 {
				if route := (SinkRoute{batch[bits.TrailingZeros64(fresh)].After, s}); !seen[route] {
					seen[route], x.NewRoutes = true, append(x.NewRoutes, route)
				}
			}
		}
	}
	x.rankRoutes(c.After)
	return x
}

// handlers returns the node of each entrypoint, with the one at which the same input arrived before, if any.
func (c *Comparison) handlers() []Change[NodeID] {
	pairs, added, removed := c.matchEntrypoints()
	given := map[NodeID][]Entrypoint{} // the routes that a node gave up, which as many others may replace
	for _, e := range removed {
		given[c.fate[e.Node]] = append(given[c.fate[e.Node]], e)
	}
	for _, e := range added {
		was := Entrypoint{Node: absent}
		if old := given[e.Node]; len(old) > 0 {
			was, given[e.Node] = old[0], old[1:]
		}
		pairs = append(pairs, Change[Entrypoint]{was, e})
	}
	var handlers []Change[NodeID]
	for _, p := range pairs {
		was, now := p.Before, p.After
		if now.Trust.Taints() != c.After.taints(now.Node) {
			continue // the node's less trusted entrypoints stand for it
		}
		// With neither its route nor its name left, it may as well be another.
		if was.Node != absent && (now.Trust.Taints() && !was.Trust.Taints() ||
			!was.sameAddress(now) && c.Before.Nodes[was.Node].Name != c.After.Nodes[now.Node].Name && !c.After.Nodes[now.Node].Is(Synthetic)) {
			was.Node = absent
		}
		handlers = append(handlers, Change[NodeID]{was.Node, now.Node})
	}
	slices.SortFunc(handlers, func(a, b Change[NodeID]) int {
		return cmp.Or(cmp.Compare(a.After, b.After), cmp.Compare(a.Before, b.Before))
	})
	return slices.Compact(handlers)
}

// traceSinks returns, for each sink of g, the nodes of another graph that make the same call.
// A dangerous call is known by its function and its callee; where a function makes more of the
// same call than its counterpart, none of them is known. A call may also have changed functions,
// if one gave it up: when a helper is extracted or inlined, or moves away from a name that stays.
func traceSinks(g, other *Graph, there, back []NodeID) [][]NodeID {
	type call struct {
		node          NodeID
		class, callee string
	}
	own, spare := map[call]int{}, map[call]int{} // spare is the calls of other that their own nodes lack in g
	for _, s := range g.Sinks {
		own[call{s.Node, s.Class, s.Callee}]++
		spare[call{there[s.Node], s.Class, s.Callee}]--
	}
	byCode := map[uint64][]NodeID{}
	for _, s := range other.Sinks {
		spare[call{s.Node, s.Class, s.Callee}]++
		if hash := other.Nodes[s.Node].BodyHash; hash != 0 && len(byCode[hash]) < maxNamesakes {
			byCode[hash] = append(byCode[hash], s.Node)
		}
	}
	donors := func(n NodeID) (found []NodeID) {
		if there[n] == absent {
			for e := range g.In(n) {
				if e.Kind == Calls && e.Confidence != Uncertain && there[e.From] != absent {
					found = append(found, there[e.From])
				}
			}
			return append(found, byCode[g.Nodes[n].BodyHash]...)
		}
		for e := range other.Out(there[n]) {
			if e.Kind == Calls && e.Confidence != Uncertain && back[e.To] == absent {
				found = append(found, e.To)
			}
		}
		return found
	}
	traced := map[call][]NodeID{}
	return convert(g.Sinks, func(s Sink) []NodeID {
		key := call{s.Node, s.Class, s.Callee}
		if nodes, done := traced[key]; done {
			return nodes
		}
		var nodes []NodeID
		lacking := own[key]
		if there[s.Node] != absent {
			lacking = -spare[call{there[s.Node], s.Class, s.Callee}]
		}
		if lacking > 0 {
			supplied := 0
			for _, donor := range donors(s.Node) {
				if from := (call{donor, s.Class, s.Callee}); spare[from] > 0 && !slices.Contains(nodes, donor) {
					taken := min(spare[from], lacking)
					spare[from], supplied, nodes = spare[from]-taken, supplied+taken, append(nodes, donor)
				}
			}
			if supplied < lacking {
				nodes = nil
			}
		} else {
			nodes = []NodeID{there[s.Node]}
		}
		traced[key] = nodes
		return nodes
	})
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

func (r *reach) atAny(nodes []NodeID) (marks uint64) {
	for _, n := range nodes {
		marks |= r.at(n)
	}
	return marks
}

// onlyHere returns the marked nodes and sinks whose counterparts are missing or unmarked.
func (r *reach) onlyHere(other *reach, counterpart []NodeID, traced [][]NodeID) (nodes []NodeID, sinks []Sink) {
	nodes = r.g.where(func(n NodeID) bool { return r.at(n) != 0 && other.at(counterpart[n]) == 0 })
	for i, s := range r.g.Sinks {
		if r.at(s.Node) != 0 && other.atAny(traced[i]) == 0 {
			sinks = append(sinks, s)
		}
	}
	slices.SortFunc(nodes, r.g.compareIDs)
	slices.SortFunc(sinks, r.g.compareSinks)
	return nodes, sinks
}
