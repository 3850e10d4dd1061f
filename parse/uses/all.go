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
// that has the node of a function: `const Card = memo(() => …)`, `#define RESET do { flush(); } while (0)`.
func (p *Program) IsData(n *graph.Node) bool {
	if n.Kind.IsSymbol() || n.Kind.IsType() || n.Is(graph.Getter) {
		return true
	}
	s, ok := p.symbolOf(n)
	isBareMacro := ok && s.Def.Decl().Is(ir.Macro) && s.Def.File.Rules.TextualInclusion && len(s.Def.File.ParamsOf(s.Def.ID)) == 0
	return isBareMacro || ok && s.Def.Decl().Wrapper != 0 && !isLocal(s.Owner())
}

// Declaration returns where the name of a symbol, a function or a type is written.
func (p *Program) Declaration(n *graph.Node) graph.Place {
	if s, ok := p.symbolOf(n); ok {
		return declarationOf(s)
	}
	return graph.Place{File: n.File, Line: n.Span.Line, Col: n.Span.Col}
}

// Definitions returns the lines of its file that define a symbol, a function or a type. There are
// several if it has one for each build.
func (p *Program) Definitions(n *graph.Node) []uint32 {
	lines := []uint32{p.Declaration(n).Line}
	s, _ := p.symbolOf(n)
	if first, ok := s.Bind(); ok && s.Def.File.Rules.SimultaneousDeclarations {
		f := s.Def.File
		for _, en := range f.EntriesAround(first) {
			if b := &f.AllBinds[en.Bind]; en.Bind > first && (b.Kind == ir.Declare || b.Kind == ir.Link && b.Flags&ir.Macro != 0) {
				lines = append(lines, placeOf(f, b.Pos).Line)
			}
		}
	}
	return slices.Compact(lines)
}

func declarationOf(s index.Symbol) graph.Place { return placeOf(s.Def.File, positionOf(s)) }
