package join

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// proxies keeps one node for each proxy that is in use. One whose calls all found their targets is gone.
type proxies struct {
	numbers map[string]graph.NodeID
	order   []graph.NodeID // by id
	uses    []int32        // by node, of any kind

	added, unused []graph.NodeID // since the last sweep
}

// proxy returns the number of a proxy, which it adds if there is none of that id.
func (m *merger) proxy(node *graph.Node) graph.NodeID {
	n, known := m.proxies.numbers[node.ID]
	if !known {
		n = m.add(node, nil)
		m.proxies.numbers[node.ID], m.proxies.added = n, append(m.proxies.added, n)
	}
	return n
}

// use counts one use of a node more, or with -1 one less.
func (m *merger) use(n graph.NodeID, by int32) {
	if m.proxies.uses[n] += by; m.proxies.uses[n] == 0 && m.homes[n] == nil {
		m.proxies.unused = append(m.proxies.unused, n)
	}
}

// useShard is use for the ends of the edges of a shard, which may be nil.
func (m *merger) useShard(s *graph.Shard, by int32) {
	if s == nil {
		return
	}
	for i := range s.Edges {
		m.use(s.Edges[i].From, by)
		m.use(s.Edges[i].To, by)
	}
	for n := range s.Raises {
		m.use(n, by)
	}
}

// sweepProxies drops the proxies that nothing uses, and puts the new ones in order.
func (m *merger) sweepProxies() {
	p, dropped := &m.proxies, false
	for _, n := range slices.Concat(p.unused, p.added) {
		if p.uses[n] == 0 && m.nodes[n] != nil {
			delete(p.numbers, m.nodes[n].ID)
			m.nodes[n], dropped = nil, true
		}
	}
	if isGone := func(n graph.NodeID) bool { return m.nodes[n] == nil }; dropped {
		p.order, p.added = slices.DeleteFunc(p.order, isGone), slices.DeleteFunc(p.added, isGone)
	}
	if len(p.added) > 0 {
		byID := func(a, b graph.NodeID) int { return strings.Compare(m.nodes[a].ID, m.nodes[b].ID) }
		slices.SortFunc(p.added, byID)
		order, rest := make([]graph.NodeID, 0, len(p.order)+len(p.added)), p.order
		for _, n := range p.added {
			at, _ := slices.BinarySearchFunc(rest, n, byID)
			order, rest = append(append(order, rest[:at]...), n), rest[at:]
		}
		p.order = append(order, rest...)
	}
	p.added, p.unused = nil, nil
}
