package uses

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// strayImports returns where a module that the layout did not find is first imported, by its last name.
// A map that we do not read may lead it to a file of that name.
func (w *web) strayImports() map[string]graph.Place {
	found := map[string]graph.Place{}
	for _, f := range slices.Backward(w.state.Files()) {
		for i, im := range f.Imports {
			if f.Rules.DefaultExport != "" && !f.Test && f.Targets[i].Unit == "" {
				found[stemOf(f.Str(im.Path))] = graph.Place{File: f.Path, Line: im.Span.Line}
			}
		}
	}
	return found
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// doubtByPlace says how a declaration may be reached for the file that it is in.
func (w *web) doubtByPlace(at int32, strays map[string]graph.Place) string {
	t := &w.things[at]
	f := t.symbol.Def.File
	stem := stemOf(f.Path)
	if stem == f.Rules.ModuleFile {
		stem = path.Base(path.Dir(f.Path))
	}
	if from, ok := strays[stem]; ok && f.Rules.DefaultExport != "" && len(f.Bound(f.Exports, t.Name)) > 0 && !w.isMember(at) {
		return fmt.Sprintf("%s:%d may import its file", from.File, from.Line)
	} else if f.Rules.ReopenedTypes && w.isPatch(at) {
		return "it may patch a library's class"
	}
	return ""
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
			outermost = at
		}
	}
	if outermost < 0 {
		return false
	}
	name, _, _ := strings.Cut(graph.Member(w.things[outermost].ID), ".")
	return !strings.Contains(caseless(w.things[outermost].File), caseless(name))
}

// isViewVariable reports whether a symbol is a variable of a template that others include, and so may see.
func isViewVariable(s index.Symbol) bool {
	_, isBind := s.Bind()
	return isBind && s.Def.ID == 0 && slices.ContainsFunc(s.Def.File.Hints, func(h ir.HintRow) bool { return h.Kind == ir.IsLoadedByName })
}
