package analysis

import (
	"fmt"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func neighbors(g *graph.Graph, n graph.NodeID, d graph.Direction, f Filter) string {
	var nodes []graph.NodeID
	for _, found := range Neighbors(g, n, d, f) {
		nodes = append(nodes, found.Node)
	}
	return graphtest.IDs(g, nodes)
}

func TestDispatchFollowsOnlyDynamicCalls(t *testing.T) {
	var s graphtest.Sketch
	s.Edge("tests:t", graph.Calls, "a:Sub.m")
	s.Edge("a:virtual", graph.Calls, "a:Base.m").Dynamic = true
	s.Edge("a:Sub.m", graph.Calls, "a:Base.m") // super.m()
	s.Edge("a:Base.m", graph.Dispatches, "a:Sub.m")
	s.Edge("a:Base.m", graph.Dispatches, "a:Sibling.m")
	s.Edge("a:direct", graph.Calls, "a:Sibling.m")
	g := graph.New(s.Data)
	graphtest.Equal(t, "callers of an override", neighbors(g, s.Node("a:Sub.m"), graph.Backward, Usual), "a:virtual, tests:t")
	graphtest.Equal(t, "without tests", neighbors(g, s.Node("a:Sub.m"), graph.Backward, Filter{SkipTests: true}), "a:virtual")
	graphtest.Equal(t, "dynamic callees", neighbors(g, s.Node("a:virtual"), graph.Forward, Usual), "a:Base.m, a:Sub.m, a:Sibling.m")
	graphtest.Equal(t, "static callees", neighbors(g, s.Node("a:Sub.m"), graph.Forward, Usual), "a:Base.m")
	graphtest.Equal(t, "an override is no callee", neighbors(g, s.Node("a:Base.m"), graph.Forward, Usual), "")
}

func TestClassStandsForItsConstructors(t *testing.T) {
	var s graphtest.Sketch
	s.At("a:C").Kind, s.At("a:Heir").Kind = graph.Class, graph.Class
	s.At("a:C.__init__").Flags = graph.Constructor
	s.Edge("a:C", graph.Contains, "a:C.__init__")
	s.Edge("a:C", graph.Contains, "a:C.method")
	s.Edge("a:Heir", graph.Inherits, "a:C")
	s.Calls("a:top", "a:maker", "a:C.__init__", "a:helper")
	s.Calls("a:decoy", "a:C.method", "a:other")
	s.Guess("a:vague", "x.C")
	g, class := graph.New(s.Data), s.Node("a:C")
	graphtest.Equal(t, "callers", neighbors(g, class, graph.Backward, Usual), "a:maker")
	graphtest.Equal(t, "callees", neighbors(g, class, graph.Forward, Usual), "a:helper")
	ancestors, _ := Reach(g, class, graph.Backward, Usual, 0)
	graphtest.Equal(t, "ancestors", len(ancestors), 2)
	graphtest.Equal(t, "paths to it", len(PathsBetween(g, s.Node("a:top"), class, Usual, 5).Found), 1)
	graphtest.Equal(t, "paths from it", len(PathsBetween(g, class, s.Node("a:helper"), Usual, 5).Found), 1)
	graphtest.Equal(t, "gaps", GapsOf(g, WithConstructors(g, class), graph.Backward, Usual), Gaps{Unresolved: 1})
	graphtest.Equal(t, "heirs", graphtest.IDs(g, Heirs(g, s.Node("a:C.__init__"))), "a:Heir")
}

func TestGuesses(t *testing.T) {
	var s graphtest.Sketch
	s.Calls("a:main", "a:run")
	s.Guess("a:run", "db.save", "a:A.save", "a:B.save")
	s.Guess("tests:t", "x.save")
	s.Guess("a:run", "db.load", "a:A.load")
	s.Edge("a:run", graph.Calls, graph.UnresolvedPrefix+"func").Reason = graph.AnonymousFunction
	s.Edge("a:run", graph.Calls, "a:callback").Confidence = graph.Inferred
	g, save, run := graph.New(s.Data), s.Node("a:A.save"), s.Node("a:run")

	graphtest.Equal(t, "by default", neighbors(g, save, graph.Backward, Usual), "")
	graphtest.Equal(t, "on request", neighbors(g, save, graph.Backward, Filter{MinConfidence: graph.Uncertain}), "a:run")
	graphtest.Equal(t, "missing callers", GapsOf(g, []graph.NodeID{save}, graph.Backward, Usual), Gaps{Unresolved: 2, LessSure: 1})
	graphtest.Equal(t, "outside tests", GapsOf(g, []graph.NodeID{save}, graph.Backward, Filter{MinConfidence: graph.Uncertain, SkipTests: true}), Gaps{Unresolved: 1})
	graphtest.Equal(t, "missing callees", GapsOf(g, []graph.NodeID{run}, graph.Forward, Usual), Gaps{Unresolved: 3, LessSure: 2, Inferred: 1})
	graphtest.Equal(t, "all sites", len(Unresolved(g)), 4)
	graphtest.Equal(t, "sites inside", len(UnresolvedIn(g, run)), 3)
	graphtest.Equal(t, "sites by text", len(UnresolvedNamed(g, "db.save")), 1)
	graphtest.Equal(t, "candidates", graphtest.IDs(g, Candidates(g, UnresolvedNamed(g, "save")[0])), "a:A.save, a:B.save")

	paths := PathsBetween(g, s.Node("a:main"), save, Usual, 5)
	if !paths.Relaxed || len(paths.Found) != 1 || paths.Found[0].Confidence() != graph.Uncertain {
		t.Errorf("the fall back to guesses gave %+v", paths)
	}
}

func TestLongSurePathIsNotTradedForAGuess(t *testing.T) {
	var s graphtest.Sketch
	s.Calls("a:a", "a:b", "a:c", "a:d")
	s.Guess("a:a", "x.d", "a:d")
	paths := PathsBetween(graph.New(s.Data), s.Node("a:a"), s.Node("a:d"), Usual, 2)
	if paths.Relaxed || len(paths.Found) > 0 || paths.Shortest != 3 || !paths.Deeper {
		t.Errorf("got %+v; want no path, and word of one with 3 hops", paths)
	}
}

func TestPathsAreBounded(t *testing.T) {
	clique := func(s *graphtest.Sketch) {
		for i := range 30 {
			for j := range 30 {
				s.Calls(fmt.Sprint("a:n", i), fmt.Sprint("a:n", j))
			}
		}
	}
	var many, trap graphtest.Sketch
	clique(&many)
	paths := PathsBetween(graph.New(many.Data), many.Node("a:n0"), many.Node("a:n1"), Usual, 20)
	if !paths.Cut || len(paths.Found) != MaxPaths || len(paths.Found[0].Hops) != 1 {
		t.Errorf("in a clique: %d paths, cut %v", len(paths.Found), paths.Cut)
	}
	// Every way out of this clique leads back through n0, so the search finds nothing more.
	clique(&trap)
	trap.Calls("a:n0", "a:exit")
	paths = PathsBetween(graph.New(trap.Data), trap.Node("a:n0"), trap.Node("a:exit"), Usual, 20)
	if !paths.Cut || len(paths.Found) != 1 {
		t.Errorf("in a trap: %d paths, cut %v", len(paths.Found), paths.Cut)
	}
}
