package diff

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// absent stands for the counterpart of a node that has none.
const absent graph.NodeID = -1

// Comparison is two graphs, and which node of one is which of the other.
type Comparison struct {
	Before, After *graph.Graph
	// These go by file and name.
	later   []graph.NodeID // by node of Before
	earlier []graph.NodeID // by node of After
	// These also follow moves and renames.
	fate   []graph.NodeID // by node of Before
	origin []graph.NodeID // by node of After
}

// Compare pairs the nodes of two graphs by id. Definitions that share a name in a file are
// paired by their code first, so that reordering them, or adding one, changes no other. Among
// the rest it finds what was moved or renamed.
func Compare(before, after *graph.Graph) *Comparison {
	c := &Comparison{Before: before, After: after}
	c.later, c.earlier = slices.Repeat([]graph.NodeID{absent}, before.IDLimit()), slices.Repeat([]graph.NodeID{absent}, after.IDLimit())
	type name struct{ file, member string }
	groups := make(map[name][2][]graph.NodeID, after.NodeCount())
	for side, g := range []*graph.Graph{before, after} {
		for n, node := range g.Nodes() {
			key := name{node.File, node.ID}
			if node.File != "" {
				key.member = graph.Member(node.ID)
			}
			group := groups[key]
			group[side] = append(group[side], n)
			groups[key] = group
		}
	}
	for _, group := range groups {
		then, now := group[0], group[1]
		if len(then) == 1 && len(now) == 1 {
			c.later[then[0]], c.earlier[now[0]] = now[0], then[0]
		} else if len(then) > 0 && len(now) > 0 {
			pair(c, then, now, func(n *graph.Node) uint64 { return n.BodyHash })
			pair(c, then, now, func(n *graph.Node) string { return n.Kind.String() + n.PlainSignature() })
			pair(c, then, now, func(n *graph.Node) string { return n.ID })
		}
	}
	c.findMoves()
	c.carryDeclarations()
	return c
}

// pair joins, in order, the unpaired nodes that have equal keys.
func pair[K comparable](c *Comparison, then, now []graph.NodeID, key func(*graph.Node) K) {
	waiting := map[K][]graph.NodeID{}
	for _, n := range then {
		if c.later[n] == absent {
			k := key(c.Before.Node(n))
			waiting[k] = append(waiting[k], n)
		}
	}
	for _, n := range now {
		if c.earlier[n] != absent {
			continue
		}
		if k := key(c.After.Node(n)); len(waiting[k]) > 0 {
			c.later[waiting[k][0]], c.earlier[n], waiting[k] = n, waiting[k][0], waiting[k][1:]
		}
	}
}
