package uses

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// spellings has the names by which code may use some targets, other than their own and those that imports give.
type spellings struct {
	anywhere *words
	// Of two languages that share their types, one may have properties where the other has methods.
	methods, properties *words
}

func (p *Program) spellingsOf(targets map[index.Symbol]*graph.Node) spellings {
	sp, files := spellings{wordsOf(), wordsOf(), wordsOf()}, map[*index.File]bool{}
	addMethod := func(f *index.File, name string) {
		if !f.Rules.AccessorNames && f.Rules.SeparateMethodNames {
			sp.properties.add(index.PropertyNames(name)...)
		}
	}
	for symbol, n := range targets {
		switch f := symbol.Def.File; {
		case n.Kind.IsType():
			sp.anywhere.add(p.state.Aliases(symbol.Def)...)
		case n.Kind.IsCallable() && !symbol.Def.Decl().Is(ir.Getter|ir.Setter):
			addMethod(f, n.Name)
		case f.Rules.AccessorNames && n.Name != "":
			sp.methods.add(index.AccessorNames(n.Name))
		}
		if f := symbol.Def.File; n.Name == f.Rules.DefaultExport && n.Name != "" { // it may be imported automatically, under its file's name
			sp.anywhere.add(ir.Camel(ir.Stem(f.Path)))
		}
		files[symbol.Def.File] = true
	}
	for f := range files {
		for i := range f.Binds {
			b := &f.Binds[i]
			if b.Kind != ir.Define {
				continue
			}
			declared, name := index.Def{File: f, ID: ir.DeclID(f.Exprs[b.Value].A)}, f.Str(b.Name)
			if field, ok := declared.Accessed(); ok && targets[field] != nil {
				sp.anywhere.add(name)
				addMethod(f, name)
			} else if b.Name != declared.Decl().Name && targets[index.Symbol{Def: declared}] != nil { // `active`, for scopeActive
				sp.anywhere.add(name)
			}
		}
	}
	return sp
}

// in returns the words that a file may spell a target with.
func (sp spellings) in(f *index.File) [2]*words {
	if f.Rules.AccessorNames {
		return [2]*words{sp.anywhere, sp.properties}
	}
	return [2]*words{sp.anywhere, sp.methods}
}

func (sp spellings) has(f *index.File, name string) bool {
	all := sp.in(f)
	return all[0].has(f, name) || all[1].has(f, name)
}

// namesIn returns the strings of a file that have one of those words.
func (sp spellings) namesIn(f *index.File) []ir.Str {
	all := sp.in(f)
	return append(all[0].in(f), all[1].in(f)...)
}

// addWholes makes a target of the whole type that a target is only a part of. Uses are bound to that.
func (s *search) addWholes(ctx context.Context, targets []*graph.Node) error {
	var parts []index.Symbol
	var files []*index.File
	for _, n := range targets {
		if !n.Kind.IsType() {
			continue
		} else if symbol, ok := s.symbolOf(n); ok && symbol.Def.IsPart() {
			parts, files = append(parts, symbol), append(files, symbol.Def.File)
		}
	}
	wholes := make([][]index.Symbol, len(parts))
	err := s.state.Visit(ctx, files, func(i int, r resolve.Resolver) { wholes[i] = r.StandsFor(parts[i]).Items })
	for i, part := range parts {
		for _, whole := range wholes[i] {
			if s.targets[whole] == nil {
				s.targets[whole] = s.targets[part]
			}
		}
	}
	return err
}

// addMadeNames adds to the spellings the names that macros give the targets.
func (s *search) addMadeNames(ctx context.Context) error {
	var made []index.Def
	var files []*index.File
	for symbol, n := range s.targets {
		if fn := symbol.Def; n.Kind.IsCallable() && fn.File.Rules.TextualInclusion && fn.Decl().Wrapper != 0 {
			made, files = append(made, fn), append(files, fn.File)
		}
	}
	names := make([][]string, len(made))
	err := s.state.Visit(ctx, files, func(i int, r resolve.Resolver) { names[i] = r.MadeNames(made[i]) })
	s.spellings.anywhere.add(slices.Concat(names...)...)
	return err
}

// FieldOf returns the field for which a tool generates a method, or nil.
func (p *Program) FieldOf(method *graph.Node) *graph.Node {
	if s, ok := p.symbolOf(method); ok && method.Kind.IsCallable() {
		if field, ok := s.Def.Accessed(); ok {
			return p.nodeOf(field)
		}
	}
	return nil
}

// sets reports whether an occurrence runs a method that is generated to set its field.
func (o *occurrence) sets(f *index.File) bool {
	return slices.ContainsFunc(o.Items, func(s index.Symbol) bool {
		if _, isBind := s.Bind(); !isBind && s.Def.Decl().Field != 0 {
			return len(s.Def.File.ParamsOf(s.Def.ID)) > 0
		} else if !s.Def.File.Rules.AccessorNames || f.Rules.AccessorNames || s.Name() == "" {
			return false
		}
		_, setter := index.AccessorNames(s.Name())
		return f.Str(o.name) == setter
	})
}
