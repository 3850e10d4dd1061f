package graph

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
)

// index finds nodes by a key. It is a chained hash table in two flat slices, which
// is several times quicker to build than a map and holds no pointers.
type index struct {
	nodes []*Node
	from  NodeID             // the number of the first of nodes
	key   func(*Node) string // empty for a node that is left out
	seed  maphash.Seed
	first []NodeID // by bucket; like next, it holds a node's position plus one
	next  []NodeID // by node
}

// lazyIndex indexes the nodes from a number on.
func lazyIndex(all []*Node, from int, key func(*Node) string) func() *index {
	return sync.OnceValue(func() *index {
		nodes := all[from:]
		x := &index{
			nodes: nodes, from: NodeID(from), key: key, seed: maphash.MakeSeed(),
			first: make([]NodeID, 1<<bits.Len(uint(len(nodes)))),
			next:  make([]NodeID, len(nodes)),
		}
		for n, node := range slices.Backward(nodes) {
			if node == nil {
				continue
			}
			if k := key(node); k != "" {
				head := x.bucket(k)
				x.next[n], *head = *head, NodeID(n+1)
			}
		}
		return x
	})
}

func (x *index) bucket(key string) *NodeID {
	return &x.first[maphash.String(x.seed, key)&uint64(len(x.first)-1)]
}

// appendNodes appends the nodes with a key, by number.
func (x *index) appendNodes(found []NodeID, key string) []NodeID {
	for n := *x.bucket(key); n != 0; n = x.next[n-1] {
		if x.key(x.nodes[n-1]) == key {
			found = append(found, x.from+n-1)
		}
	}
	return found
}

// lookUp returns the nodes that one index of each tier has under a key, in the graph's order.
func (g *Graph) lookUp(key string, base, recent *index) []NodeID {
	found := recent.appendNodes(base.appendNodes(nil, key), key)
	if g.parts.Order != nil {
		found = slices.DeleteFunc(found, func(n NodeID) bool { return g.Node(n) == nil })
		slices.SortFunc(found, g.Order)
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

// InFile returns the nodes of a file, its module first.
func (g *Graph) InFile(file string) []NodeID {
	return g.lookUp(file, g.tiers.base.byFile(), g.tiers.recent.byFile())
}

// Named returns the nodes whose id has the same last segment as name, in the graph's order.
func (g *Graph) Named(name string) []NodeID {
	return g.lookUp(LastSegment(name), g.tiers.base.byName(), g.tiers.recent.byName())
}

// calledAs returns the unresolved proxies of the calls of a name.
func (g *Graph) calledAs(name string) []NodeID {
	return g.lookUp(name, g.tiers.base.byCalledName(), g.tiers.recent.byCalledName())
}
