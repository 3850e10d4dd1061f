package observe

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// decorator observes what one decorator of a declaration is.
func (o *observer) decorator(s index.Def, id ir.ExprID, callees []resolve.Callee) {
	d := o.newDraft(Decorator, "", place{s, s.Decl().Span})
	var ours []Thing
	for _, callee := range callees {
		if callee.Constructs && callee.Kind == resolve.FunctionType {
			callee.Def = callee.Def.Parent()
		}
		if callee.Library != "" {
			d.Name = callee.Library
		} else if callee.Def.File != nil && callee.Def.Decl().IsNode() {
			ours = append(ours, declaredThing(d, callee.Def))
		}
	}
	if d.Args = []Arg{{Things: ours}}; ours == nil && d.Name == "" {
		d.Name = o.file.LastName(id)
	}
	if ours != nil || !o.watcher.DecoratorsWrap(o.language) || index.LastSegment(d.Name) != d.Name { // and not a builtin
		o.found.drafts = append(o.found.drafts, *d)
	}
}

// held observes each value of a wanted variable of the module or of a class: `MIDDLEWARE = […]`.
func (o *observer) held() {
	f := o.file
	for _, name := range o.watcher.Variables(o.language) {
		if !f.Declares(name) {
			continue
		}
		for _, en := range f.Entries {
			if b := &f.AllBinds[en.Bind]; b.Value != 0 && b.Kind != ir.Link && b.Kind != ir.Define && !f.IsLocal(en.Home) && f.Str(b.Name) == name {
				d := o.newDraft(Held, name, place{index.Def{File: f, ID: f.Scopes[en.Home].Decl}, f.SpanOf(b.Extent)})
				d.Args = []Arg{{Things: o.describeJoined(d, plainTerm(f, b.Value), 0)}}
				o.found.drafts = append(o.found.drafts, *d)
			}
		}
	}
	o.cut, o.steps, o.described = 0, 0, 0
}

// describeJoined also describes both sides of a sum of lists.
func (o *observer) describeJoined(d *draft, t term, depth int) []Thing {
	if x := t.File.Exprs[t.File.Plain(t.ID)]; x.Kind == ir.Binary && x.Op == ir.Add && depth < maxSteps {
		return append(o.describeJoined(d, t.part(x.X()), depth+1), o.describeJoined(d, t.part(x.Y()), depth+1)...)
	}
	return o.describeTerm(d, t, 0)
}

// variableAt returns the name of the alias, or of the module's variable, that is defined at a place.
//
//	User = Annotated[str, Depends(current_user)]
func (o *observer) variableAt(at place) string {
	if at.in.Decl().Kind == ir.Alias {
		return at.in.Name()
	}
	if f := o.file; o.variables == nil {
		o.variables = map[uint32]string{}
		for i := range f.Binds {
			if b := &f.Binds[i]; f.Scopes[b.Scope].Decl == 0 && b.Extent != (ir.Extent{}) {
				span := f.SpanOf(b.Extent)
				for line := span.Line; line <= span.EndLine && o.variables[line] == ""; line++ {
					o.variables[line] = f.Str(b.Name)
				}
			}
		}
	}
	return o.variables[at.span.Line]
}

// isDecoratorLine reports whether a line of the file lies between the start of a decorated declaration and its name.
func (o *observer) isDecoratorLine(line uint32) bool {
	if f := o.file; o.decoratorLines == nil {
		o.decoratorLines = map[uint32]bool{}
		for i := range f.Decls {
			named, _ := f.LineCol(f.Decls[i].Pos)
			for l := f.Decls[i].Span.Line; l < named && f.Decls[i].Decorators != 0; l++ {
				o.decoratorLines[l] = true
			}
		}
	}
	return o.decoratorLines[line]
}
