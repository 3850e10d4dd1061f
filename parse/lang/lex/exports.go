package lex

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func saysExported(ts Tokens) bool {
	for i := range ts {
		if ts[i].Text == "dllexport" || (ts[i].Text == "visibility" || ts[i].Text == "__visibility__") && ts.Is(i+2, `"default"`) {
			return true
		}
	}
	return false
}

// exportMacro declares a macro that stands for the attribute of an export.
func (f *File) exportMacro(name string) {
	span := f.SpanOf(f.ExtentOf(name))
	f.Mark(ir.ForeignExport, f.Open(ir.Decl{Kind: ir.Function, Name: f.Str(name), Pos: f.PosOf(name), Span: span, Flags: ir.Anonymous | ir.Macro | ir.Internal}), span)
	f.Leave()
}

// MarkExported marks the function of a name as offered to other programs. If only a macro
// comes before its type, it is so where a header defines that as the attribute.
func (f *File) MarkExported(specifiers Tokens, name string, at *Token, externC bool) {
	m := ir.Mark{Kind: ir.ForeignExport, Decl: f.Current(), Span: SpanOf(at, at)}
	if !externC && !saysExported(specifiers) {
		i := slices.IndexFunc(specifiers, func(t Token) bool { return t.Kind == Identifier && Macroness(t.Text) > 0 })
		if i < 0 {
			return
		}
		m.Through = f.Name(specifiers[i].Text)
	}
	m.Named = f.Place(f.Name(name), "") // the declaration is no use of the name
	f.Marks = append(f.Marks, m)
}
