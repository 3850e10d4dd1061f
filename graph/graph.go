package graph

import (
	"iter"
	"sync"
)

// Graph is Data with the indexes that questions need. It never changes, and is safe
// for concurrent use.
type Graph struct {
	Data
	out, in adjacency

	// These are built on first use, so that an edit pays only for what is asked next.
	byName, byFile, byCalledName func() *index
	summary                      func() Summary
	surface                      func() *surfaceIndex
	handoffs                     func() map[*Edge]bool
	preanalysis                  func() *Preanalysis
	notes                        func() *placement
}

// New indexes data, which must not be changed afterwards.
func New(data Data) *Graph {
	g := &Graph{Data: data}
	var building sync.WaitGroup
	building.Go(func() { g.out = newAdjacency(&g.Data, Forward) })
	g.in = newAdjacency(&g.Data, Backward)
	building.Wait()

	g.byName = lazyIndex(data.Nodes, func(n *Node) string { return lastSegment(n.ID) })
	g.byFile = lazyIndex(data.Nodes, func(n *Node) string { return n.File })
	g.byCalledName = lazyIndex(data.Nodes, func(n *Node) string {
		if n.IsUnresolved() {
			return n.Name
		}
		return ""
	})
	g.summary = sync.OnceValue(g.summarize)
	g.surface = sync.OnceValue(g.indexSurface)
	g.handoffs = sync.OnceValue(g.findHandoffs)
	g.preanalysis = sync.OnceValue(g.preanalyse)
	g.notes = sync.OnceValue(func() *placement { return g.place(nil) })
	return g
}

// Direction is the way in which edges are followed.
type Direction uint8

// The directions.
const (
	Forward  Direction = iota // from caller to callee
	Backward                  // from callee to caller
)

// origin returns the end of e from which d follows it.
func (d Direction) origin(e *Edge) NodeID {
	if d == Forward {
		return e.From
	}
	return e.To
}

// Out yields the edges that leave n, in the order of Data.Edges.
func (g *Graph) Out(n NodeID) iter.Seq[*Edge] { return g.edgesAt(g.out.of(n)) }

// In yields the edges that arrive at n, in the order of Data.Edges.
func (g *Graph) In(n NodeID) iter.Seq[*Edge] { return g.edgesAt(g.in.of(n)) }

func (g *Graph) edgesAt(positions []int32) iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for _, i := range positions {
			if !yield(&g.Edges[i]) {
				return
			}
		}
	}
}

// adjacency groups the positions of edges by one of their ends, as compressed sparse rows.
type adjacency struct {
	start []int32 // node n has edges[start[n]:start[n+1]]
	edges []int32
}

func newAdjacency(data *Data, d Direction) adjacency {
	// Counts go two places up, so that filling the rows leaves their starts in place.
	start := make([]int32, len(data.Nodes)+2)
	for i := range data.Edges {
		start[d.origin(&data.Edges[i])+2]++
	}
	for n := 2; n < len(start); n++ {
		start[n] += start[n-1]
	}
	edges := make([]int32, len(data.Edges))
	for i := range data.Edges {
		next := &start[d.origin(&data.Edges[i])+1]
		edges[*next] = int32(i)
		*next++
	}
	return adjacency{start, edges}
}

func (a adjacency) of(n NodeID) []int32 { return a.edges[a.start[n]:a.start[n+1]] }
