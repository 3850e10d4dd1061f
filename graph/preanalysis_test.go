package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomSurface returns a random graph with a few proxies, entrypoints and sinks.
func randomSurface(r *rand.Rand, nodes, edges int) Data {
	d := randomData(r, nodes, edges)
	for n, node := range d.Nodes {
		switch r.IntN(10) {
		case 0:
			node.Kind = Proxy
		case 1, 2:
			d.Entrypoints = append(d.Entrypoints, Entrypoint{Node: NodeID(n), Trust: Trust(r.IntN(3))})
		case 3, 4:
			d.Sinks = append(d.Sinks, Sink{Node: NodeID(n), Class: "exec", Callee: "system"})
		}
	}
	return d
}

// reachable returns n and what a traversal from it finds.
func reachable(g *Graph, n NodeID, f Filter) []NodeID {
	found, _ := g.Reach(n, Forward, f, 0)
	return append(convert(found, func(r Reached) NodeID { return r.Node }), n)
}

// TestPreanalysisAgreesWithTraversals checks the linear passes against a traversal from every node.
func TestPreanalysisAgreesWithTraversals(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		size := 5 + r.IntN(60)
		g := New(randomSurface(r, size, size*(1+r.IntN(4))))
		trust, widest := make([]TrustSet, size), 0
		for _, e := range g.Entrypoints {
			for _, n := range reachable(g, e.Node, usual) {
				if g.Nodes[n].Kind != Proxy {
					trust[n] |= 1 << e.Trust
				}
			}
		}
		p := g.Preanalysis()
		for name, holds := range map[string]func(NodeID) bool{
			ReachableSubgraph: func(n NodeID) bool { return trust[n] != 0 },
			TaintedSubgraph:   func(n NodeID) bool { return trust[n]&(1<<UntrustedExternal|1<<SemiTrustedExternal) != 0 },
			HighBlastSubgraph: func(n NodeID) bool {
				radius := len(g.closure(n, Forward))
				widest = max(widest, radius)
				return radius >= 10
			},
			CyclesSubgraph: func(n NodeID) bool {
				return slices.ContainsFunc(g.Neighbors(n, Forward, usual), func(next Neighbor) bool { return slices.Contains(reachable(g, next.Node, usual), n) })
			},
			BoundarySubgraph: func(n NodeID) bool { return p.transitions(n) != nil },
		} {
			s, _ := g.Subgraph(name)
			equal(t, fmt.Sprint(name, " of seed ", seed), idsOf(g, s.Nodes), idsOf(g, g.where(holds)))
		}
		equal(t, fmt.Sprint("trust of seed ", seed), slices.Equal(p.trust, trust), true)
		blast := p.Report().BlastRadius
		equal(t, fmt.Sprint("widest radius of seed ", seed), fmt.Sprint(blast.MaxRadius, blast.AtLeast), fmt.Sprint(widest, false))
	}
}

func TestWidestRadiusAmongManyRoots(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	d := randomData(r, 900, 0)
	for from := range NodeID(899) { // 600 roots over a tangle without cycles
		for range 3 {
			low := max(from+1, 600)
			d.Edges = append(d.Edges, Edge{From: from, To: low + NodeID(r.IntN(900-int(low)))})
		}
	}
	g, widest := New(d), 0
	for n := range NodeID(900) {
		widest = max(widest, len(g.closure(n, Forward)))
	}
	if blast := g.Preanalysis().Report().BlastRadius; blast.MaxRadius > widest || blast.MaxRadius < widest && !blast.AtLeast {
		t.Errorf("got %+v; the widest is %d", blast, widest)
	}
}

func TestLongChainNeedsNoDeepStack(t *testing.T) {
	const length = 200_000
	d := Data{Nodes: slices.Repeat([]*Node{{ID: "a:f"}}, length), Entrypoints: []Entrypoint{{}}}
	for n := range NodeID(length - 1) {
		d.Edges = append(d.Edges, Edge{From: n, To: n + 1})
	}
	r := New(d).Preanalysis().Report()
	equal(t, "radius, wide and tainted", fmt.Sprint(r.BlastRadius.MaxRadius, r.BlastRadius.HighBlastCount, r.TaintPropagation.TaintedNodes),
		fmt.Sprint(length-1, length-10, length))
}

func TestGeneratedAnnotations(t *testing.T) {
	var s sketch
	s.calls("a:route", "a:shared", "a:deep", ExternalPrefix+"os.system")
	s.calls("a:main", "a:shared")
	s.at("a:deep").Complexity, s.at("a:shared").Complexity = 9, 2
	s.Entrypoints = []Entrypoint{{Node: s.node("a:route")}, {Node: s.node("a:main"), Trust: TrustedInternal}}
	g := New(s.Data)
	for id, want := range map[string]string{
		"a:route": "2 downstream, 0 upstream; critical: a:deep, a:shared | trust transition across call: untrusted_external -> trusted_internal+untrusted_external | tainted via: a:route",
		"a:main":  "2 downstream, 0 upstream; critical: a:deep, a:shared | trust transition across call: trusted_internal -> trusted_internal+untrusted_external",
		"a:deep":  "0 downstream, 3 upstream | tainted via: a:route",
	} {
		equal(t, id, strings.Join(convert(g.Preanalysis().Annotations(s.node(id)), func(a Annotation) string { return a.Description }), " | "), want)
	}
}

func TestUnreferenced(t *testing.T) {
	var s sketch
	s.calls("a:dead", "a:called")
	s.calls("a:recursive", "a:recursive")
	s.edge("a:dead", References, "a:passed")
	s.edge("a:Base.m", Dispatches, "a:Sub.m")
	s.guess("a:dead", "x.guessed", "a:guessed")
	s.at("a:public").Flags = Exported
	s.node("test_a:test_x")
	s.Entrypoints = []Entrypoint{{Node: s.node("a:route")}}
	g := New(s.Data)
	found, _ := g.Subgraph(UnreferencedSubgraph)
	equal(t, "unreferenced", idsOf(g, found.Nodes), "a:dead, a:recursive")
	if _, err := g.Subgraph("taint"); err == nil || !strings.Contains(err.Error(), "tainted") {
		t.Errorf("a wrong name gives %v", err)
	}
}

func TestConnectJoinsEveryPairByItsShortestPath(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		g := New(randomSurface(r, 25, 30+r.IntN(50)))
		sources, targets, depth := g.EntryNodes(), convert(g.Sinks, func(s Sink) NodeID { return s.Node }), 1+r.IntN(6)
		want, starts := map[[2]NodeID]int{}, map[NodeID]bool{}
		for _, src := range sources {
			found, _ := g.Reach(src, Forward, usual, depth)
			for _, end := range append(found, Reached{Node: src}) {
				if slices.Contains(targets, end.Node) {
					want[[2]NodeID{src, end.Node}], starts[src] = end.Distance, true
				}
			}
		}
		c := g.connect(sources, targets, usual, depth)
		got, listed := map[[2]NodeID]int{}, map[string]bool{}
		for i, p := range c.Found {
			nodes := []NodeID{p.Start}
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
				got[[2]NodeID{p.Start, p.End()}] = len(p.Hops)
			}
			if len(starts) > 0 && !starts[p.Start] {
				t.Fatalf("seed %d: a source has a second path before another has one", seed)
			}
			delete(starts, p.Start)
		}
		equal(t, fmt.Sprint("pairs of seed ", seed), fmt.Sprint(got, c.Pairs), fmt.Sprint(want, len(want)))
	}
}

func TestConnectIsBoundedOnADenseGraph(t *testing.T) {
	d := randomData(rand.New(rand.NewPCG(1, 1)), 200, 0)
	var all []NodeID
	for from := range NodeID(200) {
		all = append(all, from)
		for to := range NodeID(200) {
			d.Edges = append(d.Edges, Edge{From: from, To: to})
		}
	}
	g := New(d)
	if c := g.Connect(all[:3], all[199:], usual, 20); len(c.Found) != MaxPaths || !c.Cut || c.PairsCut || c.Pairs != 3 {
		t.Errorf("to one node: %d paths, %d pairs, cut %v and %v", len(c.Found), c.Pairs, c.Cut, c.PairsCut)
	}
	if c := g.Connect(all[:100], all[100:], usual, 20); len(c.Found) != maxPairs || !c.Cut || !c.PairsCut {
		t.Errorf("between halves: %d paths, cut %v and %v", len(c.Found), c.Cut, c.PairsCut)
	}
}
