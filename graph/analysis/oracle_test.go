package analysis

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	library "github.com/dominikbraun/graph"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

// oracle spells out every hop of a graph as a plain edge in an independent library.
// Its keys are node positions plus one, since the library mishandles the key zero.
func oracle(t *testing.T, d graph.Data, f Filter, ends ...graph.NodeID) library.Graph[int, int] {
	t.Helper()
	hops, dispatches := library.New(library.IntHash, library.Directed()), library.New(library.IntHash, library.Directed())
	check := func(err error) {
		if err != nil && !errors.Is(err, library.ErrEdgeAlreadyExists) {
			t.Fatal(err)
		}
	}
	for i := range d.Nodes {
		check(errors.Join(hops.AddVertex(i+1), dispatches.AddVertex(i+1)))
	}
	for _, e := range d.Edges {
		if e.Kind == graph.Dispatches && e.Confidence <= f.MinConfidence {
			check(dispatches.AddEdge(int(e.From)+1, int(e.To)+1))
		}
	}
	usable := func(n graph.NodeID) bool {
		return !f.SkipTests || !d.Nodes[n].Is(graph.Test) || slices.Contains(ends, n)
	}
	for _, e := range d.Edges {
		if e.Kind != graph.Calls && e.Kind != graph.References || e.Confidence > f.MinConfidence || !usable(e.From) {
			continue
		}
		check(library.BFS(dispatches, int(e.To)+1, func(to int) (stop bool) {
			if usable(graph.NodeID(to - 1)) {
				check(hops.AddEdge(int(e.From)+1, to))
			}
			return !e.Dynamic
		}))
	}
	return hops
}

func eachRandomGraph(t *testing.T, test func(t *testing.T, g *graph.Graph, f Filter, a, b graph.NodeID)) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		size := 2 + r.IntN(7)
		g := graph.New(graphtest.RandomData(r, size, r.IntN(3*size)))
		a := r.IntN(size)
		b := (a + 1 + r.IntN(size-1)) % size
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			test(t, g, Filter{MinConfidence: graph.Confidence(r.IntN(3)), SkipTests: r.IntN(3) == 0}, graph.NodeID(a), graph.NodeID(b))
		})
	}
}

func TestReachAgreesWithOracle(t *testing.T) {
	eachRandomGraph(t, func(t *testing.T, g *graph.Graph, f Filter, n, _ graph.NodeID) {
		// distance returns the hops between n and other, or zero if there is no route.
		distance := func(o library.Graph[int, int], d graph.Direction, other graph.NodeID) int {
			from, to := int(n)+1, int(other)+1
			if d == graph.Backward {
				from, to = to, from
			}
			path, err := library.ShortestPath(o, from, to)
			if err != nil {
				return 0
			}
			return len(path) - 1
		}
		o := oracle(t, g.Data(), f, n)
		for _, d := range []graph.Direction{graph.Forward, graph.Backward} {
			want, got := make([]int, g.IDLimit()), make([]int, g.IDLimit())
			for other := range want {
				want[other] = distance(o, d, graph.NodeID(other))
			}
			found, _ := Reach(g, n, d, f, 0)
			for _, r := range found {
				got[r.Node] = r.Distance
				surer := Filter{MinConfidence: r.Confidence - 1, SkipTests: f.SkipTests}
				if r.Confidence > graph.Certain && distance(oracle(t, g.Data(), surer, n), d, r.Node) == r.Distance {
					t.Errorf("node %d has a surer route of the same length", r.Node)
				}
				graphtest.Equal(t, "distance at its confidence", distance(oracle(t, g.Data(), Filter{MinConfidence: r.Confidence, SkipTests: f.SkipTests}, n), d, r.Node), r.Distance)
			}
			graphtest.Equal(t, "distances", fmt.Sprint(got), fmt.Sprint(want))

			near, deeper := Reach(g, n, d, f, 1)
			graphtest.Equal(t, "deeper", deeper, slices.Max(want) > 1)
			direct := slices.DeleteFunc(Neighbors(g, n, d, f), func(x Neighbor) bool { return x.Node == n })
			graphtest.Equal(t, "neighbours", len(direct), len(near))
			for _, x := range direct {
				graphtest.Equal(t, "distance of a neighbour", want[x.Node], 1)
			}
		}
	})
}

func TestPathsAgreeWithOracle(t *testing.T) {
	eachRandomGraph(t, func(t *testing.T, g *graph.Graph, f Filter, src, dst graph.NodeID) {
		const maxDepth = 4
		all, err := library.AllPathsBetween(oracle(t, g.Data(), f, src, dst), int(src)+1, int(dst)+1)
		if err != nil {
			t.Fatal(err)
		}
		want := slices.DeleteFunc(slices.Clone(all), func(p []int) bool { return len(p)-1 > maxDepth })
		paths := findPaths(g, []graph.NodeID{src}, []graph.NodeID{dst}, f, maxDepth)
		var got [][]int
		for _, p := range paths.Found {
			keys := []int{int(p.Start) + 1}
			for _, h := range p.Hops {
				keys = append(keys, int(h.Callee)+1)
			}
			got = append(got, keys)
		}
		if !slices.IsSortedFunc(got, func(a, b []int) int { return len(a) - len(b) }) {
			t.Errorf("not shortest first: %v", got)
		}
		if len(all) > len(want) && !paths.Deeper {
			t.Error("longer paths were left out without a word")
		}
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
		graphtest.Equal(t, "paths", fmt.Sprint(got), fmt.Sprint(want))
	})
}
