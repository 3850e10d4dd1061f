package graph

import (
	"iter"
	"sync"
)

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
		t := &g.tiers
		old, recent := t.base.row(n, d), t.recent.row(n, d)
		for len(old)+len(recent) > 0 {
			var e *Edge
			switch {
			case len(old) > 0 && t.ofBase[old[0].shard] == gone:
				old = old[1:]
				continue
			case len(recent) == 0 || len(old) > 0 && t.ofBase[old[0].shard] < t.ofRecent[recent[0].shard]:
				e, old = t.base.edge(old[0]), old[1:]
			default:
				e, recent = t.recent.edge(recent[0]), recent[1:]
			}
			if !yield(e) {
				return
			}
		}
	}
}

// edgeRef is where an edge is in a tier.
type edgeRef struct{ shard, at int32 }

func (t *tier) edge(r edgeRef) *Edge { return &t.shards[r.shard].Edges[r.at] }

// adjacency groups edges by one of their ends, as compressed sparse rows.
type adjacency struct {
	start []int32 // node n has edges[start[n]:start[n+1]]
	edges []edgeRef
}

func (t *tier) row(n NodeID, d Direction) []edgeRef {
	if t.edges == 0 || int(n) >= t.limit {
		return nil
	}
	rows := &t.adjacency()[d]
	return rows.edges[rows.start[n]:rows.start[n+1]]
}

func (t *tier) indexEdges() *[2]adjacency {
	var both [2]adjacency
	var building sync.WaitGroup
	building.Go(func() { both[Forward] = t.rowsBy(Forward) })
	both[Backward] = t.rowsBy(Backward)
	building.Wait()
	return &both
}

func (t *tier) rowsBy(d Direction) adjacency {
	// Counts go two places up, so that filling the rows leaves their starts in place.
	start := make([]int32, t.limit+2)
	for _, s := range t.shards {
		for i := range s.Edges {
			start[d.origin(&s.Edges[i])+2]++
		}
	}
	for n := 2; n < len(start); n++ {
		start[n] += start[n-1]
	}
	edges := make([]edgeRef, t.edges)
	for shard, s := range t.shards {
		for i := range s.Edges {
			next := &start[d.origin(&s.Edges[i])+1]
			edges[*next] = edgeRef{int32(shard), int32(i)}
			*next++
		}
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
