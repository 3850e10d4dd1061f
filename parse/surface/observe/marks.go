package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// marks observes the roles that the language gives to the file's code.
func (o *observer) marks() {
	for _, m := range o.file.Marks {
		s := index.Def{File: o.file, ID: m.Decl}
		if m.Kind.IsOfSupply() || s.IsTest() || s.Decl().Is(ir.Macro) || m.Through != 0 && !o.lends(m.Through, m.Kind) {
			continue
		}
		d := o.newDraft(Marked, "", place{s, m.Span})
		if d.Mark = m.Kind; m.Named != 0 {
			named := o.describeArg(d, term{Expr: index.Expr{File: o.file, ID: m.Named}}, 0)
			named.Things = slices.DeleteFunc(named.Things, func(t Thing) bool { // a prototype that nothing defines
				return t.Kind != FunctionThing || !d.defs[t.Node].Decl().IsNode()
			})
			d.Args = []Arg{named}
			o.admitCut(place{s, m.Span})
		}
		o.found.drafts = append(o.found.drafts, *d)
	}
}

// lends reports whether a name may mean a macro that has a mark, which is then for its uses.
func (o *observer) lends(name ir.ExprID, kind ir.MarkKind) bool {
	return slices.ContainsFunc(o.TypeOf(index.Expr{File: o.file, ID: name}).Items, func(t resolve.Type) bool {
		return t.Kind == resolve.FunctionType && slices.ContainsFunc(t.Def.File.Marks, func(m ir.Mark) bool { return m.Decl == t.Def.ID && m.Kind == kind })
	})
}
