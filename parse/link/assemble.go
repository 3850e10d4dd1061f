package link

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// assembly is the graph of a State, with what the next one needs to redo only the shards that an
// edit touches. It is immutable.
type assembly struct {
	graph *graph.Graph
	// These are by file.
	numberings []*numbering
	edges      []*fileEdges

	byPath   *layered.Map[uint64, *numbering] // by File.Hash
	modules  map[index.UnitKey]graph.NodeID   // the one that stands for each unit
	realms   Realms
	guesser  guesser
	dispatch dispatch
	proxies  proxies
}

// assembler makes one assembly from an earlier one.
type assembler struct {
	*assembly
	ctx       context.Context
	index     *index.Index
	timelines []*timeline
	workers   int
	hooks     Hooks
	implied   func(file int) []resolve.Implied
	earlier   *assembly
	changes   index.Positions // of the files among those of earlier

	nodes      []*graph.Node // by NodeID
	renumbered []int         // the files whose numbering is new
	reordered  bool          // a node has come, gone or moved
	stale      index.Hashes  // see fileEdges.leans
}

func (a *assembler) was(file int) int32 { return a.changes.Was[file] }

// Assemble returns s with its graph, which has nodes, edges, raises, resolution and diagnostics.
// Each function literal among labels gets a synthetic node of that name. Implied, if set, gives
// the further calls of each of the Files.
//
// If s was resolved from an assembled State, the two graphs share the nodes and shards that are
// the same, and a node mostly keeps its number.
func (s *State) Assemble(ctx context.Context, labels Labels, implied func(file int) []resolve.Implied) (*State, error) {
	a := &assembler{
		assembly: &assembly{realms: s.realms}, ctx: ctx, index: s.index, timelines: s.timelines, workers: s.workers,
		hooks: s.hooks, implied: implied, earlier: s.earlier, changes: s.changes.Positions,
	}
	// Numbers are never dealt twice, so once half are unused they are all dealt afresh.
	if a.earlier == nil || a.earlier.graph.IDLimit() > 2*a.earlier.graph.NodeCount() {
		a.earlier, a.changes = &assembly{}, index.Positions{Was: slices.Repeat([]int32{-1}, len(s.timelines))}
	} else {
		old := a.earlier.graph.Parts().Nodes
		a.nodes = append(make([]*graph.Node, 0, len(old)+len(old)/64+64), old...)
	}
	a.number(labels)
	retired := a.stale.Len() > 0
	a.mainModules()
	var names, methods []uint32
	steps := []func(){func() { names = a.listNamesakes() }, func() { methods = a.relateTypes(retired) }}
	index.Each(len(steps), a.workers, func(_, i int) { steps[i]() })
	for _, lean := range slices.Concat(names, methods) {
		a.stale.Add(lean)
	}
	if a.writeEdges(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	parts := a.parts()
	parts.Diagnostics = slices.Concat(parts.Diagnostics, s.unsettled(), manifestFaults(s.index))
	a.graph = graph.Assemble(parts, a.earlier.graph)

	assembled := *s
	assembled.assembly, assembled.earlier = a.assembly, nil
	return &assembled, nil
}

func (a *assembler) parts() graph.Parts {
	parts := graph.Parts{Nodes: a.nodes, Order: a.listOrder(), Shards: make([]*graph.Shard, 0, len(a.edges)+len(a.dispatch.shards)+8)}
	total := &parts.Resolution
	for _, f := range a.edges {
		parts.Shards = append(parts.Shards, f.shard)
		total.CallSites, total.Resolved = total.CallSites+f.count.CallSites, total.Resolved+f.count.Resolved
		total.External, total.Unresolved = total.External+f.count.External, total.Unresolved+f.count.Unresolved
		for _, out := range f.pass.outputs() {
			parts.Diagnostics = append(parts.Diagnostics, out.Diagnostics...)
		}
	}
	parts.Shards = append(parts.Shards, a.dispatch.shards...)
	for _, n := range a.numberings {
		if n.synthetic != nil {
			parts.Shards = append(parts.Shards, n.synthetic)
		}
	}
	return parts
}

// Graph returns the graph of an assembled State.
func (s *State) Graph() *graph.Graph { return s.assembly.graph }

// Node returns the node of a declaration in the Graph, or else the node around it.
func (s *State) Node(d index.Def) graph.NodeID { return s.assembly.node(d) }

// NodesOf returns the nodes of one of the Files: its module first, and any synthetic ones last.
func (s *State) NodesOf(f *index.File) []graph.NodeID { return s.assembly.byPath.Get(f.Hash).numbers }

// NodesByFile returns the nodes of each file, in the order of the paths, each module first.
func (s *State) NodesByFile() [][]graph.NodeID {
	nodes := make([][]graph.NodeID, len(s.assembly.numberings))
	for i, n := range s.assembly.numberings {
		nodes[i] = n.numbers
	}
	return nodes
}

// Proxies returns those of the Graph, sorted by id.
func (s *State) Proxies() []graph.NodeID { return s.assembly.proxies.sorted }
