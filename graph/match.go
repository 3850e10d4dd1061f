package graph

import "slices"

// absent stands for the counterpart of a node that has none.
const absent NodeID = -1

// Comparison is two graphs, and which node of one is which of the other.
type Comparison struct {
	Before, After *Graph
	// These go by file and name.
	later   []NodeID // by node of Before
	earlier []NodeID // by node of After
	// These also follow moves and renames.
	fate   []NodeID // by node of Before
	origin []NodeID // by node of After
}

// Compare pairs the nodes of two graphs by id. Definitions that share a name in a file are
// paired by their code first, so that reordering them, or adding one, changes no other. Among
// the rest it finds what was moved or renamed.
func Compare(before, after *Graph) *Comparison {
	c := &Comparison{Before: before, After: after}
	c.later, c.earlier = slices.Repeat([]NodeID{absent}, len(before.Nodes)), slices.Repeat([]NodeID{absent}, len(after.Nodes))
	type name struct{ file, member string }
	groups := make(map[name][2][]NodeID, len(after.Nodes))
	for side, g := range []*Graph{before, after} {
		for n, node := range g.Nodes {
			key := name{node.File, node.ID}
			if node.File != "" {
				key.member = plainMember(node.ID)
			}
			group := groups[key]
			group[side] = append(group[side], NodeID(n))
			groups[key] = group
		}
	}
	for _, group := range groups {
		then, now := group[0], group[1]
		if len(then) == 1 && len(now) == 1 {
			c.later[then[0]], c.earlier[now[0]] = now[0], then[0]
		} else if len(then) > 0 && len(now) > 0 {
			c.pair(then, now, func(g *Graph, n NodeID) Digest { return Digest(g.Nodes[n].BodyHash) })
			c.pair(then, now, func(g *Graph, n NodeID) Digest { return g.fingerprint(n).Signature })
			c.pair(then, now, func(g *Graph, n NodeID) Digest { return digestOf(g.Nodes[n].ID) })
		}
	}
	c.findMoves()
	c.carryDeclarations()
	return c
}

// pair joins, in order, the unpaired nodes that have equal keys.
func (c *Comparison) pair(then, now []NodeID, key func(*Graph, NodeID) Digest) {
	waiting := map[Digest][]NodeID{}
	for _, n := range then {
		if c.later[n] == absent {
			k := key(c.Before, n)
			waiting[k] = append(waiting[k], n)
		}
	}
	for _, n := range now {
		if c.earlier[n] != absent {
			continue
		}
		if k := key(c.After, n); len(waiting[k]) > 0 {
			c.later[waiting[k][0]], c.earlier[n], waiting[k] = n, waiting[k][0], waiting[k][1:]
		}
	}
}
