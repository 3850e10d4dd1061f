package graph

import (
	"hash/maphash"
	"math/bits"
	"strings"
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

// plainID returns an id without the ordinal and the parameter list that tell
// repeated and overloaded definitions apart.
func plainID(id string) string {
	end := len(id)
	for end > 0 && '0' <= id[end-1] && id[end-1] <= '9' {
		end--
	}
	if end > 1 && end < len(id) && id[end-1] == '#' {
		id = id[:end-1]
	}
	if !strings.HasSuffix(id, ")") {
		return id
	}
	depth := 0
	for i := len(id) - 1; i > 0; i-- {
		switch id[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return id[:i]
			}
		}
	}
	return id
}

// lastSegment returns the part that an id shares with each of its suffixes.
func lastSegment(id string) string {
	id = plainID(id)
	for i := len(id) - 2; i >= 0; i-- {
		if isSeparator(id[i]) {
			return id[i+1:]
		}
	}
	return id
}

func isSeparator(c byte) bool { return c == '.' || c == ':' || c == '/' }
