package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestDiffPairsRepeatsByTheirCode(t *testing.T) {
	for _, c := range []struct{ then, now, want string }{
		{"a b c", "c a b", "+ - ~"},
		{"a b", "x a b", "+a:f - ~"},
		{"a b", "b", "+ -a:f ~"},
		{"a b", "b x", "+ - ~a:f#2"},
	} {
		before, after := graphtest.Repeated(c.then), graphtest.Repeated(c.now)
		d := Compare(before, after).Nodes()
		modified := generic.Map(d.Modified, func(m Modified) graph.NodeID { return m.Node })
		graphtest.Equal(t, c.then+" to "+c.now, fmt.Sprintf("+%s -%s ~%s", graphtest.IDs(after, d.Added), graphtest.IDs(before, d.Removed), graphtest.IDs(after, modified)), c.want)
	}
}

func TestNewRoutesAgreeWithTraversals(t *testing.T) {
	for seed := range uint64(15) {
		r := rand.New(rand.NewPCG(seed, 3))
		later := graphtest.RandomSurface(r, 400, 900) // with more entrypoints than one pass takes
		earlier := later
		earlier.Edges = slices.DeleteFunc(slices.Clone(later.Edges), func(graph.Edge) bool { return r.IntN(10) == 0 })
		earlier.Entrypoints, earlier.Sinks = later.Entrypoints[1:], later.Sinks[1:]
		routes := func(g *graph.Graph) (all []string) {
			for _, n := range slices.DeleteFunc(slices.Clone(g.EntryNodes()), func(n graph.NodeID) bool { return !g.Taints(n) }) {
				reached, _ := analysis.Reach(g, n, graph.Forward, shipped, 0)
				for _, end := range append(reached, analysis.Reached{Node: n}) {
					if g.SinksIn(end.Node) != nil {
						all = append(all, fmt.Sprint(n, end.Node))
					}
				}
			}
			slices.Sort(all)
			return all
		}
		before, after := graph.New(earlier), graph.New(later)
		old, x := routes(before), Compare(before, after).Exposure()
		want := slices.DeleteFunc(routes(after), func(route string) bool { return slices.Contains(old, route) })
		pathOf := RouteFinder(after)
		got := generic.Map(x.NewRoutes[:x.FromOutside], func(r SinkRoute) string { return fmt.Sprint(r.Entry, pathOf(r).End()) })
		slices.Sort(got)
		graphtest.Equal(t, fmt.Sprint("seed ", seed), fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestNewRoutesLeaveOutMocksButNotTestFiles(t *testing.T) {
	build := func(change func(*graphtest.Sketch)) *graph.Graph {
		var s graphtest.Sketch
		s.Edge("a:route", graph.Calls, "a:Store.get").Dynamic = true
		s.Entrypoints = []graph.Entrypoint{{Node: s.Node("a:route")}}
		s.Sinks = []graph.Sink{{Node: s.Node("test_a:run"), Class: "exec"}}
		change(&s)
		return graph.New(s.Data)
	}
	before := build(func(*graphtest.Sketch) {})
	graphtest.Equal(t, "a mock", Compare(before, build(func(s *graphtest.Sketch) { s.Edge("a:Store.get", graph.Dispatches, "test_a:run") })).Exposure().FromOutside, 0)
	graphtest.Equal(t, "a direct call", Compare(before, build(func(s *graphtest.Sketch) { s.Calls("a:route", "test_a:run") })).Exposure().FromOutside, 1)
}

func TestImpactFollowsRemovedFunctions(t *testing.T) {
	var then, now graphtest.Sketch
	for _, s := range []*graphtest.Sketch{&then, &now} {
		s.Calls("a:route", "a:caller")
		s.Calls("test_a:test_it", "a:caller")
		s.Calls("a:other", "a:unchanged")
		s.Entrypoints = []graph.Entrypoint{{Node: s.Node("a:route")}, {Node: s.Node("a:other")}}
	}
	then.Calls("a:caller", "a:gone")
	now.Guess("a:caller", "gone")
	g := graph.New(now.Data)
	c := Compare(graph.New(then.Data), g)
	im := c.Impact(c.Definitions(), Beyond{Graph: g})
	spell := func(all []Affected) string {
		return fmt.Sprint(generic.Map(all, func(a Affected) string { return fmt.Sprint(g.Node(a.Node).ID, " ", a.Distance, " ", a.Cause) }))
	}
	graphtest.Equal(t, "impact", spell(im.Callers)+spell(im.Entries)+spell(im.Tests), "[a:caller 1 a:gone][a:route 2 a:gone][test_a:test_it 2 a:gone]")
}
