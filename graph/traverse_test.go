package graph

import (
	"fmt"
	"strings"
	"testing"
)

func neighbors(g *Graph, n NodeID, d Direction, f Filter) string {
	var nodes []NodeID
	for _, found := range g.Neighbors(n, d, f) {
		nodes = append(nodes, found.Node)
	}
	return idsOf(g, nodes)
}

func TestDispatchFollowsOnlyDynamicCalls(t *testing.T) {
	var s sketch
	s.edge("tests:t", Calls, "a:Sub.m")
	s.edge("a:virtual", Calls, "a:Base.m").Dynamic = true
	s.edge("a:Sub.m", Calls, "a:Base.m") // super.m()
	s.edge("a:Base.m", Dispatches, "a:Sub.m")
	s.edge("a:Base.m", Dispatches, "a:Sibling.m")
	s.edge("a:direct", Calls, "a:Sibling.m")
	g := New(s.Data)
	equal(t, "callers of an override", neighbors(g, s.node("a:Sub.m"), Backward, usual), "a:virtual, tests:t")
	equal(t, "without tests", neighbors(g, s.node("a:Sub.m"), Backward, Filter{SkipTests: true}), "a:virtual")
	equal(t, "dynamic callees", neighbors(g, s.node("a:virtual"), Forward, usual), "a:Base.m, a:Sub.m, a:Sibling.m")
	equal(t, "static callees", neighbors(g, s.node("a:Sub.m"), Forward, usual), "a:Base.m")
	equal(t, "an override is no callee", neighbors(g, s.node("a:Base.m"), Forward, usual), "")
}

func TestClassStandsForItsConstructors(t *testing.T) {
	var s sketch
	s.at("a:C").Kind, s.at("a:Heir").Kind = Class, Class
	s.at("a:C.__init__").Flags = Constructor
	s.edge("a:C", Contains, "a:C.__init__")
	s.edge("a:C", Contains, "a:C.method")
	s.edge("a:Heir", Inherits, "a:C")
	s.calls("a:top", "a:maker", "a:C.__init__", "a:helper")
	s.calls("a:decoy", "a:C.method", "a:other")
	s.guess("a:vague", "x.C")
	g, class := New(s.Data), s.node("a:C")
	equal(t, "callers", neighbors(g, class, Backward, usual), "a:maker")
	equal(t, "callees", neighbors(g, class, Forward, usual), "a:helper")
	ancestors, _ := g.Reach(class, Backward, usual, 0)
	equal(t, "ancestors", len(ancestors), 2)
	equal(t, "paths to it", len(g.Paths(s.node("a:top"), class, usual, 5).Found), 1)
	equal(t, "paths from it", len(g.Paths(class, s.node("a:helper"), usual, 5).Found), 1)
	equal(t, "gaps", g.Gaps(g.WithConstructors(class), Backward, usual), Gaps{Unresolved: 1})
	equal(t, "heirs", idsOf(g, g.Heirs(s.node("a:C.__init__"))), "a:Heir")
}

func TestGuesses(t *testing.T) {
	var s sketch
	s.calls("a:main", "a:run")
	s.guess("a:run", "db.save", "a:A.save", "a:B.save")
	s.guess("tests:t", "x.save")
	s.guess("a:run", "db.load", "a:A.load")
	s.edge("a:run", Calls, UnresolvedPrefix+"func").Reason = AnonymousFunction
	s.edge("a:run", Calls, "a:callback").Confidence = Inferred
	g, save, run := New(s.Data), s.node("a:A.save"), s.node("a:run")

	equal(t, "by default", neighbors(g, save, Backward, usual), "")
	equal(t, "on request", neighbors(g, save, Backward, Filter{MinConfidence: Uncertain}), "a:run")
	equal(t, "missing callers", g.Gaps([]NodeID{save}, Backward, usual), Gaps{Unresolved: 2, LessSure: 1})
	equal(t, "outside tests", g.Gaps([]NodeID{save}, Backward, Filter{MinConfidence: Uncertain, SkipTests: true}), Gaps{Unresolved: 1})
	equal(t, "missing callees", g.Gaps([]NodeID{run}, Forward, usual), Gaps{Unresolved: 3, LessSure: 2, Inferred: 1})
	equal(t, "all sites", len(g.Unresolved()), 4)
	equal(t, "sites inside", len(g.UnresolvedIn(run)), 3)
	equal(t, "sites by text", len(g.UnresolvedNamed("db.save")), 1)
	equal(t, "candidates", idsOf(g, g.Candidates(g.UnresolvedNamed("save")[0])), "a:A.save, a:B.save")

	paths := g.Paths(s.node("a:main"), save, usual, 5)
	if !paths.Relaxed || len(paths.Found) != 1 || paths.Found[0].Confidence() != Uncertain {
		t.Errorf("the fall back to guesses gave %+v", paths)
	}
}

func TestLongSurePathIsNotTradedForAGuess(t *testing.T) {
	var s sketch
	s.calls("a:a", "a:b", "a:c", "a:d")
	s.guess("a:a", "x.d", "a:d")
	paths := New(s.Data).Paths(s.node("a:a"), s.node("a:d"), usual, 2)
	if paths.Relaxed || len(paths.Found) > 0 || paths.Shortest != 3 || !paths.Deeper {
		t.Errorf("got %+v; want no path, and word of one with 3 hops", paths)
	}
}

func TestPathsAreBounded(t *testing.T) {
	clique := func(s *sketch) {
		for i := range 30 {
			for j := range 30 {
				s.calls(fmt.Sprint("a:n", i), fmt.Sprint("a:n", j))
			}
		}
	}
	var many, trap sketch
	clique(&many)
	paths := New(many.Data).Paths(many.node("a:n0"), many.node("a:n1"), usual, 20)
	if !paths.Cut || len(paths.Found) != MaxPaths || len(paths.Found[0].Hops) != 1 {
		t.Errorf("in a clique: %d paths, cut %v", len(paths.Found), paths.Cut)
	}
	// Every way out of this clique leads back through n0, so the search finds nothing more.
	clique(&trap)
	trap.calls("a:n0", "a:exit")
	paths = New(trap.Data).Paths(trap.node("a:n0"), trap.node("a:exit"), usual, 20)
	if !paths.Cut || len(paths.Found) != 1 {
		t.Errorf("in a trap: %d paths, cut %v", len(paths.Found), paths.Cut)
	}
}

func TestSummary(t *testing.T) {
	var s sketch
	s.edge("a", Imports, ExternalPrefix+"os")
	s.edge("b", Imports, ExternalPrefix+"os")
	s.edge("b", Imports, "a")
	s.calls("a:f", ExternalPrefix+"json.dumps")
	s.at("a:T").Kind = Struct
	s.at("a:f").Complexity, s.at("a:g").Complexity, s.at("a:h").Complexity = 10, 12, 9
	for range 9 {
		s.Skipped = append(s.Skipped, Omission{Path: "x", Reason: "minified"})
	}
	s.Skipped = append(s.Skipped, Omission{Path: "y", Reason: "too large"})
	g := New(s.Data)
	got := g.Summary()
	equal(t, "counts", [...]int{got.TotalNodes, got.Functions, got.Classes, got.Proxies, got.CallEdges, got.SourceFileCounts["python"]}, [...]int{8, 3, 1, 2, 1, 2})
	equal(t, "dependencies", strings.Join(got.Dependencies, " "), "os")
	equal(t, "the rare reason is shown", got.SkippedFiles.First[1].Path, "y")
	equal(t, "hotspots", idsOf(g, g.Hotspots(HotspotThreshold)), "a:g, a:f")
}
