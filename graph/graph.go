package graph

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Graph is nodes and edges, with the indexes that questions need. It never changes, and is safe
// for concurrent use. What its methods return is shared, so not to be changed.
type Graph struct {
	parts     Parts
	edgeCount int
	tiers     tiers

	// These are built on first use, so that an edit pays only for what is asked next.
	ranks    func() []NodeID // by node, its position in the order
	raises   func() map[NodeID][]Type
	summary  func() Summary
	surface  func() *surfaceIndex
	cutCalls func() []*Edge
}

// Assemble makes a graph of parts, which must not be changed afterwards.
//
// Earlier may be nil. If not, the two share their indexes, so the cost is that of the shards and
// nodes that it lacks. Each of its numbers must then be unused in parts, or stand for a node of the
// same id and file, and one that it does not use must stay so.
func Assemble(parts Parts, earlier *Graph) *Graph {
	g := &Graph{parts: parts}
	for _, s := range parts.Shards {
		g.edgeCount += len(s.Edges)
	}
	var base *tier
	if earlier != nil {
		base = earlier.tiers.base
	}
	g.tiers = tiersFor(&g.parts, g.edgeCount, base)
	g.ranks, g.raises = sync.OnceValue(g.rankNodes), sync.OnceValue(g.gatherRaises)
	g.summary, g.surface, g.cutCalls = sync.OnceValue(g.summarize), sync.OnceValue(g.indexSurface), sync.OnceValue(g.findCutCalls)
	return g
}

// Node returns a node of the graph, or nil for a number below IDLimit that it does not use.
func (g *Graph) Node(n NodeID) *Node { return g.parts.Nodes[n] }

// Nodes yields every node, in the graph's order.
func (g *Graph) Nodes() iter.Seq2[NodeID, *Node] {
	return func(yield func(NodeID, *Node) bool) {
		for i := range g.NodeCount() {
			n := NodeID(i)
			if g.parts.Order != nil {
				n = g.parts.Order[i]
			}
			if !yield(n, g.parts.Nodes[n]) {
				return
			}
		}
	}
}

// NodeCount returns how many nodes there are.
func (g *Graph) NodeCount() int {
	if g.parts.Order != nil {
		return len(g.parts.Order)
	}
	return len(g.parts.Nodes)
}

// IDLimit returns the end of the range of NodeIDs, for work on the whole graph that keeps a slice by node.
func (g *Graph) IDLimit() int { return len(g.parts.Nodes) }

// Edges yields every edge, in the graph's order. An edge has one address, however it is found.
func (g *Graph) Edges() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for _, s := range g.parts.Shards {
			for i := range s.Edges {
				if !yield(&s.Edges[i]) {
					return
				}
			}
		}
	}
}

// EdgeCount returns how many edges there are.
func (g *Graph) EdgeCount() int { return g.edgeCount }

// Declared yields the edges that links.toml added, in the graph's order, with their descriptions.
func (g *Graph) Declared() iter.Seq2[*Edge, string] {
	return func(yield func(*Edge, string) bool) {
		for _, s := range g.parts.Shards {
			if len(s.Declared) == 0 {
				continue
			}
			for _, i := range slices.Sorted(maps.Keys(s.Declared)) {
				if !yield(&s.Edges[i], s.Declared[i]) {
					return
				}
			}
		}
	}
}

// CutCalls returns, in the graph's order, the edge to the proxy of each call that a bound cut short.
func (g *Graph) CutCalls() []*Edge { return g.cutCalls() }

// Raises returns the types that a node's own code raises.
func (g *Graph) Raises(n NodeID) []Type { return g.raises()[n] }

// Files returns the files that the graph was built from, sorted by path.
func (g *Graph) Files() []SourceFile { return g.parts.Files }

// Requests returns the calls of HTTP clients, in the graph's order.
func (g *Graph) Requests() []Request { return g.parts.Requests }

// Skipped returns the files and folders that the scan did not read.
func (g *Graph) Skipped() []Omission { return g.parts.Skipped }

// Diagnostics returns the places in the files where something may be missing.
func (g *Graph) Diagnostics() []Omission { return g.parts.Diagnostics }

// Configuration returns what the repository's own configuration did to the graph.
func (g *Graph) Configuration() Configuration { return g.parts.Configuration }

// CompareIDs compares two nodes by their ids.
func (g *Graph) CompareIDs(a, b NodeID) int {
	return cmp.Compare(g.Node(a).ID, g.Node(b).ID)
}

// Where returns the nodes, other than proxies, that pass a test.
func (g *Graph) Where(keep func(NodeID) bool) []NodeID {
	var found []NodeID
	for n, node := range g.Nodes() {
		if node.Kind != Proxy && keep(n) {
			found = append(found, n)
		}
	}
	return found
}

// SortTestsLast moves test code to the end of a list, and otherwise keeps its order.
func (g *Graph) SortTestsLast(nodes []NodeID) {
	slices.SortStableFunc(nodes, func(a, b NodeID) int {
		return generic.OneIf(g.Node(a).Is(Test)) - generic.OneIf(g.Node(b).Is(Test))
	})
}
