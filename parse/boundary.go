package parse

import (
	"context"
	"io/fs"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/boundary"
)

// Boundary returns what the repository with a name gives to others and takes from them. The graph and a
// result that was restored are as for Summarise.
func (r *Result) Boundary(ctx context.Context, fsys fs.FS, cache Cache, g *graph.Graph, repository string) (*graph.Boundary, error) {
	l, err := r.linked(ctx, fsys, cache)
	if err != nil {
		return nil, err
	}
	return abandonable(ctx, "listing what crosses", func() (*graph.Boundary, error) { return boundary.Of(ctx, l.resolved, g, repository) })
}
