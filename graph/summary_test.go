package graph_test

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestSummary(t *testing.T) {
	var s graphtest.Sketch
	s.Edge("a", graph.Imports, graph.ExternalPrefix+"os")
	s.Edge("b", graph.Imports, graph.ExternalPrefix+"os")
	s.Edge("b", graph.Imports, "a")
	s.Calls("a:f", graph.ExternalPrefix+"json.dumps")
	s.At("a:T").Kind = graph.Struct
	s.At("a:f").Complexity, s.At("a:g").Complexity, s.At("a:h").Complexity = 10, 12, 9
	for range 9 {
		s.Skipped = append(s.Skipped, graph.Omission{Path: "x", Reason: "minified"})
	}
	s.Skipped = append(s.Skipped, graph.Omission{Path: "y", Reason: "too large"})
	g := graph.New(s.Data)
	got := g.Summary()
	graphtest.Equal(t, "counts", [...]int{got.TotalNodes, got.Functions, got.Classes, got.Proxies, got.CallEdges, got.SourceFileCounts["python"]}, [...]int{8, 3, 1, 2, 1, 2})
	graphtest.Equal(t, "dependencies", strings.Join(got.Dependencies, " "), "os")
	graphtest.Equal(t, "the rare reason is shown", got.SkippedFiles.First[1].Path, "y")
	graphtest.Equal(t, "hotspots", graphtest.IDs(g, analysis.Hotspots(g, analysis.HotspotThreshold)), "a:g, a:f")
}
