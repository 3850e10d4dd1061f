package graph

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Graph is Data with the indexes that questions need. It never changes, and is safe
// for concurrent use. What its methods return is shared, so not to be changed.
type Graph struct {
	data    Data
	out, in adjacency

	// These are built on first use, so that an edit pays only for what is asked next.
	byName, byFile, byCalledName func() *index
	summary                      func() Summary
	surface                      func() *surfaceIndex
	cutCalls                     func() []*Edge
}

// New indexes data, which must not be changed afterwards.
func New(data Data) *Graph {
	g := &Graph{data: data}
	var building sync.WaitGroup
	building.Go(func() { g.out = newAdjacency(&g.data, Forward) })
	g.in = newAdjacency(&g.data, Backward)
	building.Wait()

	g.byName = lazyIndex(data.Nodes, func(n *Node) string { return LastSegment(n.ID) })
	g.byFile = lazyIndex(data.Nodes, func(n *Node) string { return n.File })
	g.byCalledName = lazyIndex(data.Nodes, func(n *Node) string {
		if n.IsUnresolved() {
			return n.Name
		}
		return ""
	})
	g.summary = sync.OnceValue(g.summarize)
	g.surface = sync.OnceValue(g.indexSurface)
	g.cutCalls = sync.OnceValue(g.findCutCalls)
	return g
}

// Data returns the whole graph as a plain value, with each node at the position of its NodeID.
// It is for making another graph. To read this one, use the other methods.
func (g *Graph) Data() Data { return g.data }

// Node returns a node of the graph.
func (g *Graph) Node(n NodeID) *Node { return g.data.Nodes[n] }

// Nodes yields every node, in the graph's order.
func (g *Graph) Nodes() iter.Seq2[NodeID, *Node] {
	return func(yield func(NodeID, *Node) bool) {
		for n, node := range g.data.Nodes {
			if !yield(NodeID(n), node) {
				return
			}
		}
	}
}

// NodeCount returns how many nodes there are.
func (g *Graph) NodeCount() int { return len(g.data.Nodes) }

// IDLimit returns the end of the dense range of NodeIDs, for work on the whole graph that keeps a slice by node.
func (g *Graph) IDLimit() int { return len(g.data.Nodes) }

// Order compares two nodes by the graph's order.
func (g *Graph) Order(a, b NodeID) int { return cmp.Compare(a, b) }

// Edges yields every edge, in the graph's order. An edge has one address, however it is found.
func (g *Graph) Edges() iter.Seq[*Edge] {
	return func(yield func(*Edge) bool) {
		for i := range g.data.Edges {
			if !yield(&g.data.Edges[i]) {
				return
			}
		}
	}
}

// EdgeCount returns how many edges there are.
func (g *Graph) EdgeCount() int { return len(g.data.Edges) }

// Declared yields the edges that links.toml added, in the graph's order, with their descriptions.
func (g *Graph) Declared() iter.Seq2[*Edge, string] {
	return func(yield func(*Edge, string) bool) {
		for _, i := range slices.Sorted(maps.Keys(g.data.Declared)) {
			if !yield(&g.data.Edges[i], g.data.Declared[i]) {
				return
			}
		}
	}
}

// CutCalls returns, in the graph's order, the edge to the proxy of each call that a bound cut short.
func (g *Graph) CutCalls() []*Edge { return g.cutCalls() }

func (g *Graph) findCutCalls() []*Edge {
	var found []*Edge
	for e := range g.Edges() {
		if e.Kind == Calls && e.Reason.IsBound() && g.Node(e.To).IsUnresolved() {
			found = append(found, e)
		}
	}
	return found
}

// Raises returns the types that a node's own code raises.
func (g *Graph) Raises(n NodeID) []Type { return g.data.Raises[n] }

// Files returns the files that the graph was built from, sorted by path.
func (g *Graph) Files() []SourceFile { return g.data.Files }

// Skipped returns the files and folders that the scan did not read.
func (g *Graph) Skipped() []Omission { return g.data.Skipped }

// Diagnostics returns the places in the files where something may be missing.
func (g *Graph) Diagnostics() []Omission { return g.data.Diagnostics }

// Configuration returns what the repository's own configuration did to the graph.
func (g *Graph) Configuration() Configuration { return g.data.Configuration }

// CompareIDs compares two nodes by their ids.
func (g *Graph) CompareIDs(a, b NodeID) int {
	return cmp.Compare(g.data.Nodes[a].ID, g.data.Nodes[b].ID)
}

// Where returns the nodes, other than proxies, that pass a test.
func (g *Graph) Where(keep func(NodeID) bool) []NodeID {
	var found []NodeID
	for n, node := range g.data.Nodes {
		if node.Kind != Proxy && keep(NodeID(n)) {
			found = append(found, NodeID(n))
		}
	}
	return found
}

// SortTestsLast moves test code to the end of a list, and otherwise keeps its order.
func (g *Graph) SortTestsLast(nodes []NodeID) {
	slices.SortStableFunc(nodes, func(a, b NodeID) int {
		return generic.OneIf(g.data.Nodes[a].Is(Test)) - generic.OneIf(g.data.Nodes[b].Is(Test))
	})
}
