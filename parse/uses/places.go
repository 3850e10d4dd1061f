package uses

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// strays is what the imports that lead out of the repository say of its own files.
type strays struct {
	// named has where such a module is first imported, by its last name. A map that we do not read may lead it to a file of that name.
	named map[string]graph.Place
	// foreign has, for the first name of a namespace, how many more such imports than files it has.
	foreign map[string]int
}

func (w *web) strayImports() strays {
	found := strays{map[string]graph.Place{}, map[string]int{}}
	for _, f := range slices.Backward(w.state.Files()) {
		if f.Test {
			continue
		}
		found.foreign[vendorOf(f.Str(f.Package))]--
		for i, im := range f.Imports {
			if f.Rules.DefaultExport != "" && f.Targets[i].Unit == "" {
				found.named[stemOf(f.Str(im.Path))] = graph.Place{File: f.Path, Line: im.Span.Line}
			} else if f.Rules.UnitsSpanPrograms && !f.Rules.FixedMembers && f.Targets[i].External != "" {
				found.foreign[vendorOf(f.Targets[i].External)]++
			}
		}
	}
	return found
}

func vendorOf(namespace string) string {
	vendor, _, _ := strings.Cut(namespace, `\`)
	return vendor
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// doubtByPlace says how a declaration may be reached by a guess, or for the file that it is in.
func (w *web) doubtByPlace(at int32, outside strays) string {
	t := &w.things[at]
	if t.guessedAt.File != "" {
		return fmt.Sprintf("a call at %s:%d may mean it", t.guessedAt.File, t.guessedAt.Line)
	}
	f := t.symbol.Def.File
	stem := stemOf(f.Path)
	if stem == f.Rules.ModuleFile {
		stem = path.Base(path.Dir(f.Path))
	}
	if from, ok := outside.named[stem]; ok && f.Rules.DefaultExport != "" && len(f.Bound(f.Exports, t.Name)) > 0 && !w.isMember(at) {
		return fmt.Sprintf("%s:%d may import its file", from.File, from.Line)
	} else if f.Rules.ReopenedTypes && w.isPatch(at) || w.isAttachedOutside(at) || f.Package != 0 && outside.foreign[vendorOf(f.Str(f.Package))] >= 0 {
		return "it may patch a library's class"
	}
	return ""
}

// isAttachedOutside reports whether a method is assigned to a type that is not known to be the repository's.
//
//	maps.Map.prototype.label = function () {}
func (w *web) isAttachedOutside(at int32) bool {
	t := &w.things[at]
	return t.Kind == graph.Method && !t.symbol.Def.File.Rules.FixedMembers && t.symbol.Def.IsAttached() && t.owner >= 0 && w.things[t.owner].Kind == graph.Module
}

// isPatch reports whether a thing is, or lies in, a type with no base whose outermost name its file is not named for.
//
//	module Net; class HTTP; def connect; end; end; end  # in lib/proxy.rb
func (w *web) isPatch(at int32) bool {
	outermost, depth := int32(-1), 0
	for ; at >= 0 && w.things[at].Kind != graph.Module && depth < maxNesting; at, depth = w.things[at].owner, depth+1 {
		if t := &w.things[at]; t.Kind.IsType() || t.Kind == graph.Namespace {
			if outermost < 0 && t.symbol.Def.File != nil && t.symbol.Def.Decl().Bases != 0 {
				return false
			}
			// Its own name counts if it is the thing itself, or is written with its path: `class ::Net::HTTP`.
			if outermost = at; depth == 0 && t.Kind == graph.Class || t.symbol.Def.File != nil && t.symbol.Def.Decl().Owner != 0 {
				if !isNamedFor(t.File, t.Name) {
					return true
				}
			}
		}
	}
	if outermost < 0 {
		return false
	}
	name, _, _ := strings.Cut(graph.Member(w.things[outermost].ID), ".")
	return !isNamedFor(w.things[outermost].File, name)
}

func isNamedFor(file, name string) bool {
	return strings.Contains("/"+caseless(strings.TrimSuffix(file, path.Ext(file)))+"/", "/"+caseless(name)+"/")
}

// plainHandovers returns where a library is given a class or a module that has no base, or one of its values. What the
// library calls on it is not declared anywhere.
//
//	Liquid::Template.register_filter(Filters)
func (p *Program) plainHandovers(r resolve.Resolver, f *index.File) (found []handover) {
	if f.Test || f.Rules.FixedMembers || !f.Rules.SeparateMethodNames {
		return nil
	}
	for _, s := range f.Sites {
		x := f.Exprs[s.Expr]
		if x.Kind != ir.Call && x.Kind != ir.New || strings.HasSuffix(f.LastName(s.Expr), "?") {
			continue
		}
		for _, arg := range f.List(x.Items()) {
			if arg = f.Unnamed(arg); !startsWithCapital(strings.TrimLeft(f.LastName(arg), `\`)) {
				continue
			}
			for _, t := range r.TypeOf(index.Expr{File: f, ID: arg}).Items {
				isPlain := (t.Kind == resolve.ClassType || t.Kind == resolve.InstanceType) && t.Def.Decl().IsNode() && !t.Def.File.Prelude && t.Def.Decl().Bases == 0
				if isPlain && !slices.ContainsFunc(r.Callees(index.Expr{File: f, ID: s.Expr}).Items, func(c resolve.Callee) bool { return c.Library == "" }) {
					found = append(found, handover{graph.Place{File: f.Path, Line: s.Span.Line}, p.nodeOf(index.Symbol{Def: t.Def})})
				}
			}
		}
	}
	return found
}

func startsWithCapital(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// isViewVariable reports whether a symbol is a variable of a template that others include, and so may see.
func isViewVariable(s index.Symbol) bool {
	_, isBind := s.Bind()
	return isBind && s.Def.ID == 0 && slices.ContainsFunc(s.Def.File.Hints, func(h ir.HintRow) bool { return h.Kind == ir.IsLoadedByName })
}
