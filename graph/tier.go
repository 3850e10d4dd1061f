package graph

import "sync"

// tier indexes some shards and a range of nodes, each index on first use. A graph has two: a
// base, which it shares with the graphs around it, and one for what it has that the base lacks.
type tier struct {
	shards []*Shard
	limit  int // of the numbers of its nodes
	edges  int

	slots                        func() map[*Shard]int32 // where each is in shards
	adjacency                    func() *[2]adjacency    // by Direction
	byName, byFile, byCalledName func() *index
}

// newTier indexes the nodes from a number on. The edges may be at any of the nodes.
func newTier(shards []*Shard, nodes []*Node, from int) *tier {
	t := &tier{shards: shards, limit: len(nodes)}
	for _, s := range shards {
		t.edges += len(s.Edges)
	}
	t.slots = sync.OnceValue(func() map[*Shard]int32 {
		slots := make(map[*Shard]int32, len(shards))
		for i, s := range shards {
			slots[s] = int32(i)
		}
		return slots
	})
	t.adjacency = sync.OnceValue(t.indexEdges)
	t.byName = lazyIndex(nodes, from, func(n *Node) string { return LastSegment(n.ID) })
	t.byFile = lazyIndex(nodes, from, func(n *Node) string { return n.File })
	t.byCalledName = lazyIndex(nodes, from, func(n *Node) string {
		if n.IsUnresolved() {
			return n.Name
		}
		return ""
	})
	return t
}

// driftShare says when a base is outworn: once one in that many of a graph's edges or nodes is not in it.
const driftShare = 8

// gone is the position of a shard of the base that a graph lacks.
const gone = -1

// tiers is where a graph finds its edges and its nodes.
type tiers struct {
	base, recent *tier
	// These give the position, among the graph's shards, of each shard of a tier.
	ofBase, ofRecent []int32
}

// tiersFor divides the parts of a graph between a base, if that is still of use, and a new tier.
func tiersFor(p *Parts, edges int, base *tier) tiers {
	if base != nil && len(p.Nodes) >= base.limit && len(p.Nodes)-base.limit <= base.limit/driftShare {
		t := over(p, base)
		if lost := base.edges - (edges - t.recent.edges); max(t.recent.edges, lost) <= edges/driftShare {
			return t
		}
	}
	return over(p, newTier(p.Shards, p.Nodes, 0))
}

func over(p *Parts, base *tier) tiers {
	t := tiers{base: base, ofBase: make([]int32, 0, len(base.shards))}
	var recent []*Shard
	for at, s := range p.Shards {
		next := int32(len(t.ofBase))
		slot, known := next, int(next) < len(base.shards) && base.shards[next] == s
		if !known {
			slot, known = base.slots()[s]
		}
		if !known || slot < next { // the rows of the base hold only for shards that keep their order
			recent, t.ofRecent = append(recent, s), append(t.ofRecent, int32(at))
			continue
		}
		for range slot - next {
			t.ofBase = append(t.ofBase, gone)
		}
		t.ofBase = append(t.ofBase, int32(at))
	}
	for len(t.ofBase) < len(base.shards) {
		t.ofBase = append(t.ofBase, gone)
	}
	t.recent = newTier(recent, p.Nodes, base.limit)
	return t
}
