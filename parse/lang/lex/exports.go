package lex

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// exportMark is the name that is applied to each function which a library offers to
// other programs. Being a keyword, it is never bound.
const exportMark = "extern"

func saysExported(ts Tokens) bool {
	for i := range ts {
		if ts[i].Text == "dllexport" || (ts[i].Text == "visibility" || ts[i].Text == "__visibility__") && ts.Is(i+2, `"default"`) {
			return true
		}
	}
	return false
}

// MarkExported applies the export mark to a function, or else the macros before its
// type, since a header may define one of them as the mark.
func (f *File) MarkExported(specifiers Tokens, name string, at *Token, externC bool) {
	apply := func(mark string) {
		f.Site(ir.ImpliedSite, f.Call(f.Name(mark), f.Name(name)), SpanOf(at, at))
	}
	if externC || saysExported(specifiers) {
		apply(exportMark)
	} else if i := slices.IndexFunc(specifiers, func(t Token) bool { return t.Kind == Identifier && Macroness(t.Text) > 0 }); i >= 0 {
		apply(specifiers[i].Text)
	}
}
