package analysis

import (
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Subgraph is a named set of nodes: one that pre-analysis or an import made.
type Subgraph struct {
	Name      string
	Nodes     []graph.NodeID // in the graph's order; shared, so not to be changed
	sortedIDs func() []string
}

// NewSubgraph takes over nodes, which may hold repeats.
func NewSubgraph(g *graph.Graph, name string, nodes []graph.NodeID) Subgraph {
	slices.SortFunc(nodes, g.Order)
	nodes = slices.Compact(nodes)
	return Subgraph{name, nodes, sync.OnceValue(func() []string {
		ids := generic.Map(nodes, func(n graph.NodeID) string { return g.Node(n).ID })
		slices.Sort(ids)
		return ids
	})}
}

// SortedIDs returns the ids of the nodes. They are shared, so not to be changed.
func (s Subgraph) SortedIDs() []string { return s.sortedIDs() }
