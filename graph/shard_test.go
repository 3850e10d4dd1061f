package graph

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// edited returns parts in which a shard is replaced, moved, added or dropped, and perhaps a node.
func edited(r *rand.Rand, p Parts) Parts {
	p.Nodes, p.Order, p.Shards = slices.Clone(p.Nodes), slices.Clone(p.Order), slices.Clone(p.Shards)
	if len(p.Order) < 40 || r.IntN(3) == 0 {
		n := NodeID(len(p.Nodes))
		p.Nodes = append(p.Nodes, &Node{ID: fmt.Sprintf("m%d:f%d", n, r.IntN(9)), File: fmt.Sprint(r.IntN(9))})
		p.Order = slices.Insert(p.Order, r.IntN(len(p.Order)+1), n)
	} else if at := r.IntN(len(p.Order)); r.IntN(4) == 0 {
		n := p.Order[at]
		p.Nodes[n], p.Order = nil, slices.Delete(p.Order, at, at+1)
		p.Shards = slices.DeleteFunc(p.Shards, func(s *Shard) bool {
			return slices.ContainsFunc(s.Edges, func(e Edge) bool { return e.From == n || e.To == n })
		})
	}
	made := &Shard{}
	for range r.IntN(4) {
		made.Edges = append(made.Edges, Edge{From: p.Order[r.IntN(len(p.Order))], To: p.Order[r.IntN(len(p.Order))], Site: Span{Line: r.Uint32()}})
	}
	if at := r.IntN(len(p.Shards) + 1); at < len(p.Shards) && r.IntN(3) == 0 {
		if r.IntN(2) == 0 {
			made = p.Shards[at]
		}
		p.Shards = slices.Delete(p.Shards, at, at+1)
	}
	p.Shards = slices.Insert(p.Shards, r.IntN(len(p.Shards)+1), made)
	return p
}

// answers spells what a graph says of each node, without its numbers.
func answers(g *Graph) (said []string) {
	for n, node := range g.Nodes() {
		said = append(said, node.ID, g.ListIDs(g.Named(node.ID), 99), g.ListIDs(g.InFile(node.File), 99))
		for _, d := range []Direction{Forward, Backward} {
			for e := range g.At(n, d) {
				said = append(said, fmt.Sprint(d, g.Node(e.From).ID, g.Node(e.To).ID, e.Site))
			}
		}
	}
	return said
}

func TestSharedIndexesAnswerAsFreshOnes(t *testing.T) {
	r, shared := rand.New(rand.NewPCG(1, 2)), 0
	g := Assemble(Parts{Order: []NodeID{}}, nil)
	for step := range 400 {
		before, said := g, answers(g)
		g = Assemble(edited(r, g.Parts()), g)
		if got, want := answers(g), answers(New(g.Data())); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d:\n got %q\nwant %q", step, got, want)
		}
		if !reflect.DeepEqual(answers(before), said) {
			t.Fatalf("step %d changed the graph before it", step)
		}
		if g.tiers.base == before.tiers.base {
			shared++
		}
	}
	if shared < 200 || shared == 400 {
		t.Errorf("%d of 400 graphs shared their base; want most, but not all", shared)
	}
}
