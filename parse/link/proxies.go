package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// proxy names a node for what has no definition here.
type proxy struct {
	name     string
	external bool
}

// compareProxies gives the order of their ids.
func compareProxies(x, y proxy) int {
	return cmp.Or(index.OneIf(y.external)-index.OneIf(x.external), strings.Compare(x.name, y.name))
}

func (p proxy) node() graph.Node {
	n := graph.Node{ID: graph.UnresolvedPrefix + p.name, Kind: graph.Proxy}
	if p.external {
		n.ID = graph.ExternalPrefix + p.name
	}
	name := n.ID[len(n.ID)-len(p.name):] // not p.name, which would keep a file's facts
	n.Name = cmp.Or(index.LastSegment(name), name)
	return n
}

func proxyOf(n *graph.Node) proxy {
	name, external := strings.CutPrefix(n.ID, graph.ExternalPrefix)
	if !external {
		name = strings.TrimPrefix(n.ID, graph.UnresolvedPrefix)
	}
	return proxy{name, external}
}

// proxies are those of a graph. One is there for as long as some file has an edge to it.
type proxies struct {
	numbers *layered.Map[proxy, graph.NodeID]
	users   []int32        // by NodeID, how many files do
	sorted  []graph.NodeID // by id
}

// numberProxies adds the proxies that some drafts are the first to name, and drops those that only
// the edges which are replaced did.
func (a *assembler) numberProxies(drafts []draft, replaced []*fileEdges) {
	p := &a.proxies
	p.numbers, p.sorted = a.earlier.proxies.numbers.Fork(), a.earlier.proxies.sorted
	var come []proxy
	for i := range drafts {
		for _, wanted := range drafts[i].named {
			if _, known := p.numbers.Lookup(wanted); !known {
				p.numbers.Set(wanted, 0)
				come = append(come, wanted)
			}
		}
	}
	slices.SortFunc(come, compareProxies)
	nodes, added := make([]graph.Node, len(come)), make([]graph.NodeID, len(come))
	for i, wanted := range come {
		nodes[i] = wanted.node()
		added[i] = a.add(&nodes[i])
		p.numbers.Set(proxyOf(&nodes[i]), added[i])
	}
	index.Each(len(drafts), a.workers, func(_, i int) { drafts[i].numberProxies(p.numbers) })

	p.users = make([]int32, len(a.nodes))
	copy(p.users, a.earlier.proxies.users)
	for i := range drafts {
		for _, n := range drafts[i].proxies {
			p.users[n]++
		}
	}
	dropped := false
	for _, old := range replaced {
		for _, n := range old.proxies {
			if p.users[n]--; p.users[n] == 0 {
				p.numbers.Delete(proxyOf(a.nodes[n]))
				a.nodes[n], dropped = nil, true
			}
		}
	}
	if dropped || len(added) > 0 {
		p.sorted, a.reordered = a.mergeProxies(p.sorted, added), true
	}
}

// mergeProxies returns two sorted lists as one, without the nodes that have left the graph.
func (a *assembler) mergeProxies(old, added []graph.NodeID) []graph.NodeID {
	old = slices.DeleteFunc(slices.Clone(old), func(n graph.NodeID) bool { return a.nodes[n] == nil })
	merged := make([]graph.NodeID, 0, len(old)+len(added))
	for _, n := range added {
		at, _ := slices.BinarySearchFunc(old, a.nodes[n].ID, func(other graph.NodeID, id string) int { return strings.Compare(a.nodes[other].ID, id) })
		merged, old = append(append(merged, old[:at]...), n), old[at:]
	}
	return append(merged, old...)
}
