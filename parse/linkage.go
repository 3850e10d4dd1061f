package parse

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/contracts"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/hooks"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/surface"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// linkage is what linking leaves for the next scan. It is immutable.
type linkage struct {
	contracts *contracts.Detection
	resolved  *link.State
	observed  *link.Answers[observe.Found]
	detected  *surface.Detection
}

// relink returns the graph of a program whose files are sources, with its entrypoints and
// sinks. It reuses what still holds of previous, which may be nil.
func relink(ctx context.Context, program link.Program, sources []graph.SourceFile, diagnostics []graph.Omission, previous *linkage) (g *graph.Graph, l *linkage, err error) {
	previous, l = cmp.Or(previous, &linkage{}), &linkage{}
	program.Libraries, program.Qualifiers, program.Hooks = surface.Watcher{}, all.Qualifiers, hooks.FlagsIn
	if l.resolved, err = link.Resolve(ctx, program, previous.resolved); err != nil {
		return nil, nil, err
	}
	if l.observed, err = link.Ask(ctx, l.resolved, surface.Observe, previous.observed); err != nil {
		return nil, nil, err
	}
	implied := func(file int) []resolve.Implied { return l.observed.ByFile[file].Implied }
	if l.resolved, err = l.resolved.Assemble(ctx, observe.Labels(l.observed.ByFile), implied); err != nil {
		return nil, nil, err
	}
	x := l.resolved.Graph().Extend()
	x.Files, x.Diagnostics = sources, slices.Concat(diagnostics, x.Diagnostics)
	for i := range l.observed.ByFile {
		x.Diagnostics = append(x.Diagnostics, l.observed.ByFile[i].Cuts...)
	}
	code := surface.Code{Graph: x.Graph(), ByFile: l.resolved.NodesByFile(), Proxies: l.resolved.Proxies(), Manifests: program.Manifests}
	if g, l.detected, err = surface.Detect(ctx, code, observe.List(l.observed.ByFile, l.resolved.Node), previous.detected); err != nil {
		return nil, nil, err
	}
	if g, l.contracts, err = contracts.Detect(ctx, l.resolved, g, program.Manifests, previous.contracts); err != nil {
		return nil, nil, err
	}
	return g, l, nil
}
