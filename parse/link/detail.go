package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

func detail(s index.Def) graph.Detail {
	f, d := s.File, s.Decl()
	detail := graph.Detail{Docstring: f.Str(d.Doc)}
	for _, id := range s.DeclaredIn(f.TypeParams) {
		if s.ID != 0 {
			detail.TypeParameters = append(detail.TypeParameters, index.Def{File: f, ID: id}.Name())
		}
	}
	if d.Kind == ir.State {
		detail.ReturnType = writtenType(f, 0, d.TypeText)
	}
	if d.Kind != ir.Function {
		return detail
	}
	detail.ReturnType = writtenType(f, d.Type, d.TypeText)
	params, branches := f.ParamsOf(s.ID), branches(s)
	detail.Parameters = slices.Grow(detail.Parameters, len(params))
	for _, p := range params {
		detail.Parameters = append(detail.Parameters, graph.Parameter{
			Name: parameterName(f, p), Type: writtenType(f, p.Type, p.TypeText), Default: f.Str(p.DefaultText),
		})
	}
	detail.Branches = slices.Grow(detail.Branches, len(branches))
	for _, b := range branches {
		detail.Branches = append(detail.Branches, graph.Branch{Span: graph.Span(b.Span), Condition: f.Str(b.Condition)})
	}
	return detail
}

// parameterName marks a parameter that gathers arguments, unless its type does.
func parameterName(f *index.File, p ir.Param) string {
	switch name := f.Str(p.Name); {
	case p.Flags&ir.KeywordRest != 0:
		return "**" + name
	case p.Flags&ir.Variadic == 0 || strings.Contains(f.Str(p.TypeText), "..."):
		return name
	default:
		return cmp.Or(f.Rules.RestSign, "...") + name
	}
}

// writtenType describes a type. One that is more than a qualified name with type
// arguments, such as a pointer or a union, is named by its text.
func writtenType(f *index.File, id ir.ExprID, written ir.Str) *graph.Type {
	text := f.Str(written)
	if t, ok := plainType(f, id); ok && (text == "" || isPlain(text, t)) {
		return &t
	}
	if text == "" {
		return nil
	}
	return &graph.Type{Name: text}
}

// isPlain reports whether text has no more in it than t.
func isPlain(text string, t graph.Type) bool {
	next := func(word string) bool {
		var found bool
		text, found = strings.CutPrefix(strings.TrimLeft(text, ".:<>[], "), word)
		return found
	}
	var match func(graph.Type) bool
	match = func(t graph.Type) bool {
		return (text == "" || text[0] != '[' || t.Name == "") && next(t.Module) && next(t.Name) &&
			!slices.ContainsFunc(t.GenericArgs, func(arg graph.Type) bool {
				text = strings.TrimPrefix(text, "[")
				return !match(arg)
			})
	}
	return match(t) && (text == "" || len(t.GenericArgs) > 0 && strings.Trim(text, "]>") == "")
}

func plainType(f *index.File, id ir.ExprID) (t graph.Type, ok bool) {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name:
		return graph.Type{Name: f.LastName(id)}, true
	case ir.Member, ir.Path:
		return graph.Type{Name: f.LastName(id), Module: f.Spell(x.X())}, true
	case ir.Apply:
		t, ok = plainType(f, x.X())
		for _, item := range f.List(x.Items()) {
			arg, plain := plainType(f, item)
			t.GenericArgs, ok = append(t.GenericArgs, arg), ok && plain
		}
	}
	return t, ok
}
