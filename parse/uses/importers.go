package uses

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// importsOf returns the uses of a module: the imports that bring in its file, or a name of it.
func (p *Program) importsOf(module *graph.Node) (found []graph.Use) {
	f, g := p.file(module.File), p.state.Graph()
	if f == nil {
		return nil
	}
	add := func(importer *graph.Node, at graph.Span) {
		place := graph.Place{File: importer.File, Line: at.Line, Col: at.Col}
		found = append(found, graph.Use{Place: place, Target: module, Holder: importer, Role: graph.ImportRole})
	}
	isShared := slices.ContainsFunc(p.state.Files(), func(other *index.File) bool {
		return other != f && other.Unit == f.Unit && other.Language.Family == f.Language.Family
	})
	if !isShared || f.Rules.TextualInclusion {
		for e := range g.In(p.state.NodesOf(f)[0]) {
			if e.Kind == graph.Imports {
				add(g.Node(e.From), e.Site)
			}
		}
		return found
	}
	// The graph has the imports of a package lead to just one of its files.
	for _, importer := range p.filesWhere(func(other *index.File) bool { return imports(other, f) }) {
		taken := takenBy(importer)
		for i, t := range importer.Targets {
			if t.Member != "" {
				taken[i] = []string{t.Member}
			}
			if t.Unit == f.Unit && (taken[i] == nil || slices.ContainsFunc(taken[i], f.Shares)) {
				add(g.Node(p.state.NodesOf(importer)[0]), graph.Span(importer.Imports[i].Span))
			}
		}
	}
	return found
}

func imports(importer, f *index.File) bool {
	return importer.Language.Family == f.Language.Family && slices.ContainsFunc(importer.Targets, func(t ir.Target) bool { return t.Unit == f.Unit })
}

// takenBy returns the names that each import of a file takes: none if it takes the whole module.
func takenBy(f *index.File) [][]string {
	taken := make([][]string, len(f.Imports))
	for _, x := range f.Exprs {
		if (x.Kind == ir.Member || x.Kind == ir.Path) && f.Exprs[x.X()].Kind == ir.Imported {
			i := f.Exprs[x.X()].A
			taken[i] = append(taken[i], f.Str(ir.Str(x.B)))
		}
	}
	return taken
}
