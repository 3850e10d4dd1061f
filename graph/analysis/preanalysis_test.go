package analysis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

// Reachable returns n and what a traversal from it finds.
func reachable(g *graph.Graph, n graph.NodeID, f Filter) []graph.NodeID {
	found, _ := Reach(g, n, graph.Forward, f, 0)
	return append(generic.Map(found, func(r Reached) graph.NodeID { return r.Node }), n)
}

func radiusOf(g *graph.Graph, n graph.NodeID) int {
	return len(slices.DeleteFunc(Closure(g, []graph.NodeID{n}, graph.Forward, Usual), func(r Reached) bool { return g.Node(r.Node).Kind == graph.Proxy }))
}

// TestPreanalysisAgreesWithTraversals checks the linear passes against a traversal from every node.
func TestPreanalysisAgreesWithTraversals(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		size := 5 + r.IntN(60)
		g := graph.New(graphtest.RandomSurface(r, size, size*(1+r.IntN(4))))
		trust, widest := make([]TrustSet, size), 0
		for _, e := range g.Entrypoints() {
			for _, n := range reachable(g, e.Node, Usual) {
				if g.Node(n).Kind != graph.Proxy {
					trust[n] |= 1 << e.Trust
				}
			}
		}
		p := Preanalyse(g)
		for name, holds := range map[string]func(graph.NodeID) bool{
			ReachableSubgraph: func(n graph.NodeID) bool { return trust[n] != 0 },
			TaintedSubgraph: func(n graph.NodeID) bool {
				return trust[n]&(1<<graph.UntrustedExternal|1<<graph.SemiTrustedExternal) != 0
			},
			HighBlastSubgraph: func(n graph.NodeID) bool {
				radius := radiusOf(g, n)
				widest = max(widest, radius)
				return radius >= 10
			},
			CyclesSubgraph: func(n graph.NodeID) bool {
				return slices.ContainsFunc(Neighbors(g, n, graph.Forward, Usual), func(next Neighbor) bool { return slices.Contains(reachable(g, next.Node, Usual), n) })
			},
			BoundarySubgraph: func(n graph.NodeID) bool { return p.Transitions(n) != nil },
		} {
			s := p.Subgraph(name)
			graphtest.Equal(t, fmt.Sprint(name, " of seed ", seed), graphtest.IDs(g, s.Nodes), graphtest.IDs(g, g.Where(holds)))
		}
		graphtest.Equal(t, fmt.Sprint("trust of seed ", seed), slices.Equal(p.trust, trust), true)
		blast := p.Report().BlastRadius
		graphtest.Equal(t, fmt.Sprint("widest radius of seed ", seed), fmt.Sprint(blast.MaxRadius, blast.AtLeast), fmt.Sprint(widest, false))
	}
}

func TestWidestRadiusAmongManyRoots(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	d := graphtest.RandomData(r, 900, 0)
	for from := range graph.NodeID(899) { // 600 roots over a tangle without cycles
		for range 3 {
			low := max(from+1, 600)
			d.Edges = append(d.Edges, graph.Edge{From: from, To: low + graph.NodeID(r.IntN(900-int(low)))})
		}
	}
	g, widest := graph.New(d), 0
	for n := range graph.NodeID(900) {
		widest = max(widest, radiusOf(g, n))
	}
	if blast := Preanalyse(g).Report().BlastRadius; blast.MaxRadius > widest || blast.MaxRadius < widest && !blast.AtLeast {
		t.Errorf("got %+v; the widest is %d", blast, widest)
	}
}

func TestLongChainNeedsNoDeepStack(t *testing.T) {
	const length = 200_000
	d := graph.Data{Nodes: slices.Repeat([]*graph.Node{{ID: "a:f"}}, length), Entrypoints: []graph.Entrypoint{{}}}
	for n := range graph.NodeID(length - 1) {
		d.Edges = append(d.Edges, graph.Edge{From: n, To: n + 1})
	}
	r := Preanalyse(graph.New(d)).Report()
	graphtest.Equal(t, "radius, wide and tainted", fmt.Sprint(r.BlastRadius.MaxRadius, r.BlastRadius.HighBlastCount, r.TaintPropagation.TaintedNodes),
		fmt.Sprint(length-1, length-10, length))
}

func TestUnreferenced(t *testing.T) {
	var s graphtest.Sketch
	s.Calls("a:dead", "a:called")
	s.Calls("a:recursive", "a:recursive")
	s.Edge("a:dead", graph.References, "a:passed")
	s.Edge("a:Base.m", graph.Dispatches, "a:Sub.m")
	s.Guess("a:dead", "x.guessed", "a:guessed")
	s.At("a:public").Flags = graph.Exported
	s.Node("test_a:test_x")
	s.Entrypoints = []graph.Entrypoint{{Node: s.Node("a:route")}}
	g := graph.New(s.Data)
	found := Preanalyse(g).Subgraph(UnreferencedSubgraph)
	graphtest.Equal(t, "unreferenced", graphtest.IDs(g, found.Nodes), "a:dead, a:recursive")
}

func TestConnectJoinsEveryPairByItsShortestPath(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		g := graph.New(graphtest.RandomSurface(r, 25, 30+r.IntN(50)))
		sources, targets, depth := g.EntryNodes(), generic.Map(g.Sinks(), func(s graph.Sink) graph.NodeID { return s.Node }), 1+r.IntN(6)
		want, starts := map[[2]graph.NodeID]int{}, map[graph.NodeID]bool{}
		for _, src := range sources {
			found, _ := Reach(g, src, graph.Forward, Usual, depth)
			for _, end := range append(found, Reached{Node: src}) {
				if slices.Contains(targets, end.Node) {
					want[[2]graph.NodeID{src, end.Node}], starts[src] = end.Distance, true
				}
			}
		}
		c := connect(g, sources, targets, Usual, depth)
		got, listed := map[[2]graph.NodeID]int{}, map[string]bool{}
		for i, p := range c.Found {
			nodes := []graph.NodeID{p.Start}
			for _, h := range p.Hops {
				if h.Site.From != nodes[len(nodes)-1] || slices.Contains(nodes, h.Callee) {
					t.Fatalf("seed %d: path %d is broken, or not simple", seed, i)
				}
				nodes = append(nodes, h.Callee)
			}
			if listed[fmt.Sprint(nodes)] || len(p.Hops) > depth {
				t.Fatalf("seed %d: path %d is repeated, or too long", seed, i)
			}
			if listed[fmt.Sprint(nodes)] = true; i < c.Pairs {
				got[[2]graph.NodeID{p.Start, p.End()}] = len(p.Hops)
			}
			if len(starts) > 0 && !starts[p.Start] {
				t.Fatalf("seed %d: a source has a second path before another has one", seed)
			}
			delete(starts, p.Start)
		}
		graphtest.Equal(t, fmt.Sprint("pairs of seed ", seed), fmt.Sprint(got, c.Pairs), fmt.Sprint(want, len(want)))
	}
}

func TestConnectIsBoundedOnADenseGraph(t *testing.T) {
	d := graphtest.RandomData(rand.New(rand.NewPCG(1, 1)), 200, 0)
	var all []graph.NodeID
	for from := range graph.NodeID(200) {
		all = append(all, from)
		for to := range graph.NodeID(200) {
			d.Edges = append(d.Edges, graph.Edge{From: from, To: to})
		}
	}
	g := graph.New(d)
	if c := Connect(g, all[:3], all[199:], Usual, 20); len(c.Found) != MaxPaths || !c.Cut || c.PairsCut || c.Pairs != 3 {
		t.Errorf("to one node: %d paths, %d pairs, cut %v and %v", len(c.Found), c.Pairs, c.Cut, c.PairsCut)
	}
	if c := Connect(g, all[:100], all[100:], Usual, 20); len(c.Found) != maxPairs || !c.Cut || !c.PairsCut {
		t.Errorf("between halves: %d paths, cut %v and %v", len(c.Found), c.Cut, c.PairsCut)
	}
}
