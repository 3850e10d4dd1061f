package parse

import (
	"cmp"
	"context"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/link"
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
	data, nodeOf := l.resolved.Graph(observe.Labels(l.observed.ByFile))
	data.Files, data.Diagnostics = sources, append(diagnostics, data.Diagnostics...)
	for _, found := range l.observed.ByFile {
		data.Diagnostics = append(data.Diagnostics, found.Cuts...)
	}
	surface.Detect(&data, observe.List(l.observed.ByFile, nodeOf), program.Manifests)
	return graph.New(data), l, nil
}
