package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (s sym) detail() graph.Detail {
	f, d := s.file, s.decl()
	detail := graph.Detail{Docstring: f.Str(d.Doc)}
	for _, id := range s.declaredIn(f.typeParams) {
		if s.id != 0 {
			detail.TypeParameters = append(detail.TypeParameters, sym{f, id}.name())
		}
	}
	if d.Kind != ir.Function {
		return detail
	}
	detail.ReturnType = f.writtenType(d.Type, d.TypeText)
	params, branches := f.ParamsOf(s.id), s.branches()
	detail.Parameters = slices.Grow(detail.Parameters, len(params))
	for _, p := range params {
		detail.Parameters = append(detail.Parameters, graph.Parameter{
			Name: f.parameterName(p), Type: f.writtenType(p.Type, p.TypeText), Default: f.Str(p.DefaultText),
		})
	}
	detail.Branches = slices.Grow(detail.Branches, len(branches))
	for _, b := range branches {
		detail.Branches = append(detail.Branches, graph.Branch{Span: graph.Span(b.Span), Condition: f.Str(b.Condition)})
	}
	return detail
}

// parameterName marks a parameter that gathers arguments, unless its type does.
func (f *file) parameterName(p ir.Param) string {
	switch name := f.Str(p.Name); {
	case p.Flags&ir.KeywordRest != 0:
		return "**" + name
	case p.Flags&ir.Variadic == 0 || strings.Contains(f.Str(p.TypeText), "..."):
		return name
	case f.rules.Mapping != "" && !f.rules.IndexedMembers:
		return "*" + name
	default:
		return "..." + name
	}
}

// writtenType describes a type. One that is more than a qualified name with type
// arguments, such as a pointer or a union, is named by its text.
func (f *file) writtenType(id ir.ExprID, written ir.Str) *graph.Type {
	text := f.Str(written)
	if t, ok := f.plainType(id); ok && (text == "" || isPlain(text, t)) {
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

func (f *file) plainType(id ir.ExprID) (t graph.Type, ok bool) {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name:
		return graph.Type{Name: f.LastName(id)}, true
	case ir.Member, ir.Path:
		return graph.Type{Name: f.LastName(id), Module: f.spell(x.X())}, true
	case ir.Apply:
		t, ok = f.plainType(x.X())
		for _, item := range f.List(x.Items()) {
			arg, plain := f.plainType(item)
			t.GenericArgs, ok = append(t.GenericArgs, arg), ok && plain
		}
	}
	return t, ok
}

// spell returns a short text for an expression, such as `self.items[].save`.
func (f *file) spell(id ir.ExprID) string { return f.spellPart(id, 5) }

func (f *file) spellPart(id ir.ExprID, room int) string {
	x := f.Exprs[f.Plain(id)]
	switch {
	case x.Kind == ir.Name || x.Kind == ir.Builtin:
		return f.Str(ir.Str(x.A))
	case x.Kind == ir.Self || x.Kind == ir.SelfType:
		return "self"
	case x.Kind == ir.Super:
		return "super"
	case room == 0:
		return "…"
	}
	switch x.Kind {
	case ir.Member:
		return f.spellPart(x.X(), room-1) + "." + f.Str(ir.Str(x.B))
	case ir.Path:
		return f.spellPart(x.X(), room-1) + f.rules.Separator + f.Str(ir.Str(x.B))
	case ir.Call, ir.New:
		return f.spellPart(x.X(), room-1) + "()"
	case ir.Index:
		return f.spellPart(x.X(), room-1) + "[]"
	case ir.Apply, ir.Await, ir.Cast:
		return f.spellPart(x.X(), room-1)
	}
	return "…"
}

// lastSegment returns what follows the last separator of a qualified name.
func lastSegment(name string) string { return name[strings.LastIndexAny(name, "./:\\")+1:] }
