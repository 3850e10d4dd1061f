package diff

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// shipped follows what can run outside tests. It does not skip test files altogether,
// or moving code into one would hide it from a review.
var shipped = analysis.Filter{MinConfidence: graph.Inferred, SkipDoubles: true}

// SinkRoute is an entrypoint's node, and a dangerous call that it reaches.
type SinkRoute struct {
	Entry graph.NodeID
	Sink  graph.Sink
}

// Exposure is how the reach of entrypoints changed. Lost nodes and sinks are of Before.
type Exposure struct {
	// What outside input newly reaches, or no longer does, by id.
	NewNodes, LostNodes []graph.NodeID
	NewSinks, LostSinks []graph.Sink
	// NewRoutes holds each pair that was not connected before, even if another entrypoint
	// reached that sink already. Those from outside come first; the rest start at trusted
	// entrypoints, and lead to sinks that no route among the first does. None leads to a graph.DataSink.
	NewRoutes   []SinkRoute
	FromOutside int
}

// Exposure compares what entrypoints reach, following each through moves and renames.
func (c *Comparison) Exposure() Exposure {
	if len(c.Before.Entrypoints())+len(c.After.Entrypoints()) == 0 {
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
	bit := func(i int, _ graph.NodeID) uint64 { return 1 << i }
	for batch := range slices.Chunk(c.handlers(), 64) {
		after.mark(generic.Map(batch, func(h Change[graph.NodeID]) graph.NodeID { return h.After }), bit)
		before.mark(generic.Map(batch, func(h Change[graph.NodeID]) graph.NodeID { return h.Before }), bit)
		for i, s := range c.After.Sinks() {
			if s.Class == graph.DataSink {
				continue
			}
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
func (c *Comparison) handlers() []Change[graph.NodeID] {
	pairs, added, removed := c.matchEntrypoints()
	given := map[graph.NodeID][]graph.Entrypoint{} // the routes that a node gave up, which as many others may replace
	for _, e := range removed {
		given[c.fate[e.Node]] = append(given[c.fate[e.Node]], e)
	}
	for _, e := range added {
		was := graph.Entrypoint{Node: absent}
		if old := given[e.Node]; len(old) > 0 {
			was, given[e.Node] = old[0], old[1:]
		}
		pairs = append(pairs, Change[graph.Entrypoint]{was, e})
	}
	var handlers []Change[graph.NodeID]
	for _, p := range pairs {
		was, now := p.Before, p.After
		if now.Trust.Taints() != c.After.Taints(now.Node) {
			continue // the node's less trusted entrypoints stand for it
		}
		// With neither its route nor its name left, it may as well be another.
		if was.Node != absent && (now.Trust.Taints() && !was.Trust.Taints() ||
			!sameAddress(was, now) && c.Before.Node(was.Node).Name != c.After.Node(now.Node).Name && !c.After.Node(now.Node).Is(graph.Synthetic)) {
			was.Node = absent
		}
		handlers = append(handlers, Change[graph.NodeID]{was.Node, now.Node})
	}
	slices.SortFunc(handlers, func(a, b Change[graph.NodeID]) int {
		return cmp.Or(cmp.Compare(a.After, b.After), cmp.Compare(a.Before, b.Before))
	})
	return slices.Compact(handlers)
}

// traceSinks returns, for each sink of g, the nodes of another graph that make the same call.
// A dangerous call is known by its function and its callee; where a function makes more of the
// same call than its counterpart, none of them is known. A call may also have changed functions,
// if one gave it up: when a helper is extracted or inlined, or moves away from a name that stays.
func traceSinks(g, other *graph.Graph, there, back []graph.NodeID) [][]graph.NodeID {
	type call struct {
		node          graph.NodeID
		class, callee string
	}
	own, spare := map[call]int{}, map[call]int{} // spare is the calls of other that their own nodes lack in g
	for _, s := range g.Sinks() {
		own[call{s.Node, s.Class, s.Callee}]++
		spare[call{there[s.Node], s.Class, s.Callee}]--
	}
	byCode := map[uint64][]graph.NodeID{}
	for _, s := range other.Sinks() {
		spare[call{s.Node, s.Class, s.Callee}]++
		if hash := other.Node(s.Node).BodyHash; hash != 0 && len(byCode[hash]) < maxNamesakes {
			byCode[hash] = append(byCode[hash], s.Node)
		}
	}
	donors := func(n graph.NodeID) (found []graph.NodeID) {
		if there[n] == absent {
			for e := range g.In(n) {
				if e.Kind == graph.Calls && e.Confidence != graph.Uncertain && there[e.From] != absent {
					found = append(found, there[e.From])
				}
			}
			return append(found, byCode[g.Node(n).BodyHash]...)
		}
		for e := range other.Out(there[n]) {
			if e.Kind == graph.Calls && e.Confidence != graph.Uncertain && back[e.To] == absent {
				found = append(found, e.To)
			}
		}
		return found
	}
	traced := map[call][]graph.NodeID{}
	return generic.Map(g.Sinks(), func(s graph.Sink) []graph.NodeID {
		key := call{s.Node, s.Class, s.Callee}
		if nodes, done := traced[key]; done {
			return nodes
		}
		var nodes []graph.NodeID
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
			nodes = []graph.NodeID{there[s.Node]}
		}
		traced[key] = nodes
		return nodes
	})
}

func (x *Exposure) rankRoutes(g *graph.Graph) {
	exposed := map[graph.Sink]bool{}
	for _, r := range x.NewRoutes {
		if g.Taints(r.Entry) {
			exposed[r.Sink] = true
			x.FromOutside++
		}
	}
	x.NewRoutes = slices.DeleteFunc(x.NewRoutes, func(r SinkRoute) bool { return exposed[r.Sink] && !g.Taints(r.Entry) })
	slices.SortFunc(x.NewRoutes, func(a, b SinkRoute) int {
		return cmp.Or(generic.OneIf(g.Taints(b.Entry))-generic.OneIf(g.Taints(a.Entry)),
			slices.Index(graph.SinkClasses, a.Sink.Class)-slices.Index(graph.SinkClasses, b.Sink.Class),
			g.CompareIDs(a.Entry, b.Entry), compareSinks(g, a.Sink, b.Sink))
	})
}

func compareSinks(g *graph.Graph, a, b graph.Sink) int {
	return cmp.Or(g.CompareIDs(a.Node, b.Node), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col), cmp.Compare(a.Class, b.Class))
}

// RouteFinder returns a function that gives the shortest path of a route of the graph.
// Routes of one entrypoint that are asked for in a row share one search.
func RouteFinder(g *graph.Graph) func(SinkRoute) analysis.Path {
	entry, arrivals := absent, map[graph.NodeID]analysis.Hop{}
	return func(r SinkRoute) analysis.Path {
		if r.Entry != entry {
			entry = r.Entry
			clear(arrivals)
			for _, reached := range analysis.Closure(g, []graph.NodeID{entry}, graph.Forward, shipped) {
				arrivals[reached.Node] = reached.Hop
			}
		}
		path := analysis.Path{Start: entry}
		for n := r.Sink.Node; n != entry; n = arrivals[n].Site.From {
			path.Hops = append(path.Hops, arrivals[n])
		}
		slices.Reverse(path.Hops)
		return path
	}
}

// reach holds marks that were spread from some nodes of a graph, which may be absent.
type reach struct {
	g     *graph.Graph
	marks *analysis.Marks
}

func newReach(g *graph.Graph) *reach { return &reach{g, analysis.NewMarks(g, shipped)} }

func (r *reach) mark(starts []graph.NodeID, markOf func(i int, n graph.NodeID) uint64) {
	marks := map[graph.NodeID]uint64{}
	for i, n := range starts {
		if n != absent {
			marks[n] |= markOf(i, n)
		}
	}
	r.marks.Spread(maps.All(marks))
}

func (r *reach) taintMark(_ int, n graph.NodeID) uint64 { return uint64(generic.OneIf(r.g.Taints(n))) }

func (r *reach) at(n graph.NodeID) uint64 {
	if n == absent {
		return 0
	}
	return r.marks.At(n)
}

func (r *reach) atAny(nodes []graph.NodeID) (marks uint64) {
	for _, n := range nodes {
		marks |= r.at(n)
	}
	return marks
}

// onlyHere returns the marked nodes and sinks whose counterparts are missing or unmarked.
func (r *reach) onlyHere(other *reach, counterpart []graph.NodeID, traced [][]graph.NodeID) (nodes []graph.NodeID, sinks []graph.Sink) {
	nodes = r.g.Where(func(n graph.NodeID) bool { return r.at(n) != 0 && other.at(counterpart[n]) == 0 })
	for i, s := range r.g.Sinks() {
		if r.at(s.Node) != 0 && other.atAny(traced[i]) == 0 {
			sinks = append(sinks, s)
		}
	}
	slices.SortFunc(nodes, r.g.CompareIDs)
	slices.SortFunc(sinks, func(a, b graph.Sink) int { return compareSinks(r.g, a, b) })
	return nodes, sinks
}
