package uses

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Program answers for the declarations of a linked program. It is safe for concurrent use. It
// remembers the symbols that it has made, so one should serve a question and then be dropped.
type Program struct {
	state   *link.State
	symbols sync.Map // of *index.File to *fileSymbols
}

// New returns the Program of an assembled state.
func New(state *link.State) *Program { return &Program{state: state} }

func (p *Program) file(path string) *index.File {
	files := p.state.Files()
	if i, ok := slices.BinarySearchFunc(files, path, func(f *index.File, path string) int { return strings.Compare(f.Path, path) }); ok {
		return files[i]
	}
	return nil
}

// filesWhere returns the files that pass a test, in order.
func (p *Program) filesWhere(keep func(*index.File) bool) (found []*index.File) {
	files := p.state.Files()
	kept := make([]bool, len(files))
	index.EachRun(len(files), p.state.Workers(), func(i int) { kept[i] = keep(files[i]) })
	for i, f := range files {
		if kept[i] {
			found = append(found, f)
		}
	}
	return found
}

// DeclaredIn returns the symbols of a file, in the order that they are written.
func (p *Program) DeclaredIn(path string) []*graph.Node {
	if f := p.file(path); f != nil {
		return p.symbolsOf(f).nodes
	}
	return nil
}

// Named returns the symbols that have the word of some name, file by file.
func (p *Program) Named(names ...string) (found []*graph.Node) {
	w := wordsOf(names...)
	files := p.filesWhere(func(f *index.File) bool {
		return slices.ContainsFunc(w.in(f), func(name ir.Str) bool {
			return slices.ContainsFunc(f.Named(name), func(en index.Entry) bool { return f.HoldsSymbols(en.Home) })
		})
	})
	for i, symbols := range p.symbolsOfEach(files) {
		for _, n := range symbols.nodes {
			if w.has(files[i], n.Name) {
				found = append(found, n)
			}
		}
	}
	return found
}

// Declared yields symbols, file by file. It passes over a file unless its module's id, or its names
// and strings put end to end, pass a test.
func (p *Program) Declared(likely func(text string) bool) iter.Seq[*graph.Node] {
	return func(yield func(*graph.Node) bool) {
		for files := range slices.Chunk(p.filesWhere(func(f *index.File) bool { return likely(f.Module) || likely(f.Text) }), batch) {
			for _, symbols := range p.symbolsOfEach(files) {
				for _, n := range symbols.nodes {
					if !yield(n) {
						return
					}
				}
			}
		}
	}
}

func (p *Program) symbolsOfEach(files []*index.File) []*fileSymbols {
	symbols := make([]*fileSymbols, len(files))
	index.Each(len(files), p.state.Workers(), func(_, i int) { symbols[i] = p.symbolsOf(files[i]) })
	return symbols
}

// Declares returns the node or the symbol of a file whose id ends in some graph.Within, or nil.
func (p *Program) Declares(path, within string) *graph.Node {
	f := p.file(path)
	if f == nil {
		return nil
	}
	id := f.Module
	if within != "" {
		id += ":" + within
	}
	if found := p.state.Graph().WithID(id); len(found) > 0 {
		return p.state.Graph().Node(found[0])
	}
	own := p.symbolsOf(f)
	return own.bySymbol[own.byID[id]]
}

// nodeOf returns the node of a symbol or of a declaration, or nil if it has no id, as with a local.
func (p *Program) nodeOf(s index.Symbol) *graph.Node {
	if _, isBind := s.Bind(); !isBind && s.Def.Decl().IsNode() {
		return p.state.Graph().Node(p.state.Node(s.Def))
	}
	if _, ok := kindOf(s); ok {
		return p.symbolsOf(p.file(s.Def.File.Path)).bySymbol[s]
	}
	return nil
}

// symbolOf returns what a node of this program, or one of the same id, stands for.
func (p *Program) symbolOf(n *graph.Node) (index.Symbol, bool) {
	f := p.file(n.File)
	if f == nil {
		return index.Symbol{}, false
	}
	if n.Kind == graph.Module {
		return index.Symbol{Def: index.Def{File: f}}, true
	} else if n.Kind.IsSymbol() {
		s, ok := p.symbolsOf(f).byID[n.ID]
		return s, ok
	}
	for s := range f.SymbolsNamed(func(name string) bool { return name == n.Name }) {
		if own := p.nodeOf(s); own != nil && own.ID == n.ID {
			return s, true
		}
	}
	return index.Symbol{}, false
}
