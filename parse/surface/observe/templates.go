package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// requestsOfEngine observes what a template asks its engine for. The only argument is the name. It reports whether there is any.
func (o *observer) requestsOfEngine() (found bool) {
	for _, m := range o.file.Marks {
		if m.Kind.AsksEngine() {
			at := place{index.Def{File: o.file, ID: m.Decl}, m.Span}
			d := o.newDraft(Marked, "", at)
			if d.Mark = m.Kind; o.file.KeyText(m.Named) != "" {
				d.Args = []Arg{{Things: []Thing{{Kind: TextThing, Parts: parts{o.file.KeyText(m.Named)}}}}}
			} else {
				d.Args = []Arg{o.describeArg(d, plainTerm(o.file, m.Named), 0)}
				o.admitCut(at)
			}
			o.found.drafts, found = append(o.found.drafts, *d), true
		}
	}
	return found
}

// setItems observes the items that are put in those of a library's mappings that are named like wanted variables.
//
//	env.filters["money"] = money
func (o *observer) setItems() {
	f, wanted := o.file, o.watcher.Variables(o.language)
	for _, s := range f.Stores {
		target := f.Exprs[s.Target]
		if target.Kind != ir.Index || !slices.Contains(wanted, f.LastName(target.X())) {
			continue
		}
		for _, t := range o.TypeOf(index.Expr{File: f, ID: target.X()}).Items {
			if at := (place{index.Def{File: f}, f.SpanOf(s.Extent)}); t.Kind == resolve.OutsideType {
				d := o.newDraft(Call, t.Name+"."+string(framework.SetItem), at)
				d.Args = []Arg{o.describeArg(d, plainTerm(f, target.Y()), 0), o.describeArg(d, plainTerm(f, s.Value), 0)}
				o.found.drafts = append(o.found.drafts, *d)
				o.admitCut(at)
				break
			}
		}
	}
}
