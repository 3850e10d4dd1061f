package diagram

import (
	"cmp"
	"slices"

	dgraph "github.com/dominikbraun/graph"
)

// arrow joins two of some numbered things.
type arrow struct{ from, to int }

// directed returns the graph of some arrows among n things. Its vertices count from one,
// since the library loses the component of a vertex whose hash is zero.
func directed(n int, arrows []arrow) dgraph.Graph[int, int] {
	g := dgraph.New(dgraph.IntHash, dgraph.Directed())
	for i := range n {
		must(0, g.AddVertex(i+1))
	}
	for _, a := range arrows {
		must(0, g.AddEdge(a.from+1, a.to+1))
	}
	return g
}

// must is for the library's errors, which arise only from a repeated arrow or a wrong kind of graph.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// knots gives the things that lie on a common cycle one number: that of the first of them.
func knots(n int, arrows []arrow) []int {
	knot := make([]int, n)
	for _, component := range must(dgraph.StronglyConnectedComponents(directed(n, arrows))) {
		least := slices.Min(component) - 1
		for _, vertex := range component {
			knot[vertex-1] = least
		}
	}
	return knot
}

func sortedArrows(weights map[arrow]int) []arrow {
	arrows := make([]arrow, 0, len(weights))
	for a := range weights {
		arrows = append(arrows, a)
	}
	slices.SortFunc(arrows, func(a, b arrow) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return arrows
}

// upward returns light arrows without which the rest have no cycle. Within each knot, it takes
// next the thing that the others lean on least for what it leans on them.
func upward(n int, weights map[arrow]int) (against []arrow) {
	arrows := sortedArrows(weights)
	knot := knots(n, arrows)
	arrows = slices.DeleteFunc(arrows, func(a arrow) bool { return knot[a.from] != knot[a.to] })
	for len(arrows) > 0 {
		in, out := make([]int, n), make([]int, n)
		for _, a := range arrows {
			out[a.from] += weights[a]
			in[a.to] += weights[a]
		}
		best := arrows[0].from
		for _, a := range arrows {
			if out[a.from]*in[best] > out[best]*in[a.from] {
				best = a.from
			}
		}
		last := slices.IndexFunc(arrows, func(a arrow) bool { return out[a.to] == 0 })
		if last >= 0 {
			best = arrows[last].to
		}
		arrows = slices.DeleteFunc(arrows, func(a arrow) bool {
			if a.to == best && last < 0 {
				against = append(against, a)
			}
			return a.from == best || a.to == best
		})
	}
	return against
}

// layering is what the arrows of a graph without cycles say of its things.
type layering struct {
	layer []int    // each is below all that point to it
	above [][]bool // for each, the things that lead to it
}

// layersOf works down the library's topological order. Its transitive reduction is of no use here: it
// takes a diamond for a cycle, and a route among folded boxes may be none among what they hold.
func layersOf(n int, arrows []arrow) layering {
	g, l := directed(n, arrows), layering{make([]int, n), make([][]bool, n)}
	before := must(g.PredecessorMap())
	for _, vertex := range must(dgraph.TopologicalSort(g)) {
		i := vertex - 1
		l.above[i] = make([]bool, n)
		for from := range before[vertex] {
			l.layer[i], l.above[i][from-1] = max(l.layer[i], l.layer[from-1]+1), true
			for j, is := range l.above[from-1] {
				l.above[i][j] = l.above[i][j] || is
			}
		}
	}
	return l
}
