package graph

import (
	"io"
	"math/rand/v2"
	"testing"
)

// BenchmarkLarge times a graph the size of the Go standard library's.
func BenchmarkLarge(b *testing.B) {
	data := randomData(rand.New(rand.NewPCG(1, 1)), 250_000, 1_300_000)
	g := New(data)
	callers := func(b *testing.B, g *Graph) {
		n, err := g.Find("T.f1234")
		if err != nil {
			b.Fatal(err)
		}
		g.Namesakes("T.f1234", n)
		g.Neighbors(n, Backward, usual)
		g.Gaps([]NodeID{n}, Backward, usual)
	}
	run := func(name string, work func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work(b)
			}
		})
	}
	callers(b, g)
	run("New", func(*testing.B) { New(data) })
	run("NewThenCallers", func(b *testing.B) { callers(b, New(data)) })
	run("WarmCallers", func(b *testing.B) { callers(b, g) })
	run("Typo", func(*testing.B) { g.Near("T.g1234") })
	run("Ancestors", func(*testing.B) { g.Reach(1234, Backward, usual, 0) })
	run("WriteJSON", func(b *testing.B) {
		if err := g.WriteJSON(io.Discard, Header{}); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkPreanalysis(b *testing.B) {
	g := New(randomSurface(rand.New(rand.NewPCG(1, 1)), 200_000, 1_000_000))
	for b.Loop() {
		g.preanalyse()
	}
}
