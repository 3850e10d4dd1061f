package parse

import (
	"context"
	"io/fs"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
)

// Summarise returns the data flow of r's code, from the entrypoints of g. That is r's graph, perhaps with what the
// configuration adds. A result that was restored is linked first, as for Uses. Earlier may be nil, and changes only how long it takes.
func (r *Result) Summarise(ctx context.Context, fsys fs.FS, cache Cache, g *graph.Graph, settings dataflow.Settings, earlier *dataflow.Analysis) (*dataflow.Analysis, error) {
	l, err := r.linked(ctx, fsys, cache)
	if err != nil {
		return nil, err
	}
	return abandonable(ctx, "following data", func() (*dataflow.Analysis, error) { return dataflow.Analyze(ctx, l.resolved, g, settings, earlier) })
}
