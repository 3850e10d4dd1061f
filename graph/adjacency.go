package graph

import "iter"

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

// Out yields the edges that leave n, in the graph's order.
func (g *Graph) Out(n NodeID) iter.Seq[*Edge] { return g.At(n, Forward) }

// In yields the edges that arrive at n, in the graph's order.
func (g *Graph) In(n NodeID) iter.Seq[*Edge] { return g.At(n, Backward) }

// At yields the edges that can be followed from n in a direction: those of Out, or those of In.
func (g *Graph) At(n NodeID, d Direction) iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		rows := &g.out
		if d == Backward {
			rows = &g.in
		}
		for _, i := range rows.edges[rows.start[n]:rows.start[n+1]] {
			if !yield(&g.data.Edges[i]) {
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

// Owner returns the node that contains n, or n if there is none.
func (g *Graph) Owner(n NodeID) NodeID {
	for e := range g.In(n) {
		if e.Kind == Contains {
			return e.From
		}
	}
	return n
}
