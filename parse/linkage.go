package parse

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/surface"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// linkage is what linking leaves for the next scan. It is immutable.
type linkage struct {
	resolved *link.State
	observed *link.Answers[observe.Found]
}

// relink returns the graph of a program whose files are sources, with its entrypoints and
// sinks. It reuses what still holds of previous, which may be nil.
func relink(ctx context.Context, program link.Program, sources []graph.SourceFile, diagnostics []graph.Omission, previous *linkage) (_ *graph.Graph, l *linkage, err error) {
	previous, l = cmp.Or(previous, &linkage{}), &linkage{}
	program.Libraries, program.Qualifiers = surface.Watcher{}, all.Qualifiers
	if l.resolved, err = link.Resolve(ctx, program, previous.resolved); err != nil {
		return nil, nil, err
	}
	if l.observed, err = link.Ask(ctx, l.resolved, surface.Observe, previous.observed); err != nil {
		return nil, nil, err
	}
	if l.resolved, err = l.resolved.Assemble(ctx, observe.Labels(l.observed.ByFile)); err != nil {
		return nil, nil, err
	}
	data, rank := l.resolved.Graph().Data(), map[graph.NodeID]graph.NodeID{}
	for n := range l.resolved.Graph().Nodes() {
		rank[n] = graph.NodeID(len(rank))
	}
	nodeOf := func(d index.Def) graph.NodeID { return rank[l.resolved.Node(d)] }
	data.Edges = slices.Clip(data.Edges)
	data.Files, data.Diagnostics = sources, append(diagnostics, data.Diagnostics...)
	for _, found := range l.observed.ByFile {
		data.Diagnostics = append(data.Diagnostics, found.Cuts...)
	}
	surface.Detect(&data, observe.List(l.observed.ByFile, nodeOf), program.Manifests)
	return graph.New(data), l, nil
}
