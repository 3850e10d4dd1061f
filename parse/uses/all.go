package uses

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// batch is how many files have their uses in memory at once.
const batch = 512

// All gives the uses in each file, of every declaration that has an id, in order. It costs about
// as much as linking. It stops at the first error of visit, and returns that.
func (p *Program) All(ctx context.Context, visit func([]graph.Use) error) error {
	for files := range slices.Chunk(p.state.Files(), batch) {
		found := make([][]graph.Use, len(files))
		if err := p.state.Visit(ctx, files, func(i int, r resolve.Resolver) {
			found[i] = p.placer(files[i]).uses(read(r, files[i], func(name ir.Str) bool { return name != 0 }, true), p.nodeOf)
		}); err != nil {
			return err
		}
		for _, uses := range found {
			if err := visit(uses); err != nil {
				return err
			}
		}
	}
	return nil
}

// IsData reports whether a declaration is a symbol, a type or a property, or is a constant or a field
// that has the node of the function that it wraps: `const Card = memo(() => …)`.
func (p *Program) IsData(n *graph.Node) bool {
	if n.Kind.IsSymbol() || n.Kind.IsType() || n.Is(graph.Getter) {
		return true
	}
	s, ok := p.symbolOf(n)
	return ok && s.Def.Decl().Wrapper != 0 && !isLocal(s.Owner())
}

// Declaration returns where the name of a symbol, a function or a type is written.
func (p *Program) Declaration(n *graph.Node) graph.Place {
	if s, ok := p.symbolOf(n); ok {
		return declarationOf(s)
	}
	return graph.Place{File: n.File, Line: n.Span.Line, Col: n.Span.Col}
}

func declarationOf(s index.Symbol) graph.Place { return placeOf(s.Def.File, positionOf(s)) }
