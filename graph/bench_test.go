package graph_test

import (
	"io"
	"math/rand/v2"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// BenchmarkLarge times a graph the size of the Go standard library's.
func BenchmarkLarge(b *testing.B) {
	data := graphtest.RandomData(rand.New(rand.NewPCG(1, 1)), 250_000, 1_300_000)
	g := graph.New(data)
	callers := func(b *testing.B, g *graph.Graph) {
		n, err := g.Find("T.f1234")
		if err != nil {
			b.Fatal(err)
		}
		g.Namesakes("T.f1234", n)
		analysis.Neighbors(g, n, graph.Backward, analysis.Usual)
		analysis.GapsOf(g, []graph.NodeID{n}, graph.Backward, analysis.Usual)
	}
	run := func(name string, work func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work(b)
			}
		})
	}
	callers(b, g)
	run("New", func(*testing.B) { graph.New(data) })
	run("NewThenCallers", func(b *testing.B) { callers(b, graph.New(data)) })
	run("WarmCallers", func(b *testing.B) { callers(b, g) })
	run("Typo", func(*testing.B) { g.Near("T.g1234") })
	run("Ancestors", func(*testing.B) { analysis.Reach(g, 1234, graph.Backward, analysis.Usual, 0) })
	run("WriteJSON", func(b *testing.B) {
		if err := graphjson.Write(io.Discard, notes.NewOverlay(g, nil), graphjson.Header{}); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkPreanalysis(b *testing.B) {
	g := graph.New(graphtest.RandomSurface(rand.New(rand.NewPCG(1, 1)), 200_000, 1_000_000))
	for b.Loop() {
		analysis.Preanalyse(g)
	}
}
