package graph

import (
	"hash/maphash"
	"math/bits"
	"sync"
)

// index finds nodes by a key. It is a chained hash table in two flat slices, which
// is several times quicker to build than a map and holds no pointers.
type index struct {
	nodes []*Node
	key   func(*Node) string // empty for a node that is left out
	seed  maphash.Seed
	first []NodeID // by bucket; like next, it holds a node's position plus one
	next  []NodeID // by node
}

func lazyIndex(nodes []*Node, key func(*Node) string) func() *index {
	return sync.OnceValue(func() *index {
		x := &index{
			nodes: nodes, key: key, seed: maphash.MakeSeed(),
			first: make([]NodeID, 1<<bits.Len(uint(len(nodes)))),
			next:  make([]NodeID, len(nodes)),
		}
		for n := len(nodes) - 1; n >= 0; n-- {
			if k := key(nodes[n]); k != "" {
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

// get returns the nodes with a key, in order.
func (x *index) get(key string) []NodeID {
	var found []NodeID
	for n := *x.bucket(key); n != 0; n = x.next[n-1] {
		if x.key(x.nodes[n-1]) == key {
			found = append(found, n-1)
		}
	}
	return found
}
