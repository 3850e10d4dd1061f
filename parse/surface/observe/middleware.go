package observe

import (
	"strings"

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
		if method, isCalled := strings.CutSuffix(name, "()"); isCalled && f.Declares(method) {
			o.returned(method, name)
		}
		if !f.Declares(name) {
			continue
		}
		for _, en := range f.Entries {
			if b := &f.AllBinds[en.Bind]; b.Value != 0 && b.Kind != ir.Link && b.Kind != ir.Define && !f.IsLocal(en.Home) && f.Str(b.Name) == name {
				d := o.newDraft(Held, name, place{index.Def{File: f, ID: f.Scopes[en.Home].Decl}, f.SpanOf(b.Extent)})
				end := o.deepen(d)
				d.Args = []Arg{{Things: o.describeJoined(d, plainTerm(f, b.Value), 0)}}
				end()
				root, _ := chainOf(f, b.Value)
				o.describeNames(d, root, 0)
				o.found.drafts = append(o.found.drafts, *d)
			}
		}
	}
	o.cut, o.steps, o.described = 0, 0, 0
}

// returned observes what each method of a name returns, as if a variable of its class held that.
func (o *observer) returned(method, variable string) {
	for id := range o.file.Decls {
		s := index.Def{File: o.file, ID: ir.DeclID(id)}
		if s.Decl().Kind != ir.Function || s.Name() != method {
			continue
		}
		if result, ok := soleResult(s); ok {
			d := o.newDraft(Held, variable, place{s.Parent(), s.Decl().Span})
			d.Args = []Arg{{Things: o.describeJoined(d, result, 0)}}
			o.found.drafts = append(o.found.drafts, *d)
		}
	}
}

// fields observes the names in the declared types of the fields of each class that may be a model:
// one in whose body a library is used, or, where decorators wrap, one with a base.
func (o *observer) fields() {
	f := o.file
	models := map[ir.DeclID]bool{}
	for i := range o.found.drafts {
		if d := &o.found.drafts[i]; d.Kind == Call && d.Decorated == nil && d.defs[d.Node].File == f && d.defs[d.Node].Decl().Kind == ir.Class {
			models[d.defs[d.Node].ID] = true
		}
	}
	anyHeir := o.watcher.DecoratorsWrap(o.language)
	for id := range f.Decls {
		class := index.Def{File: f, ID: ir.DeclID(id)}
		if decl := class.Decl(); decl.Kind != ir.Class || !decl.IsNode() || !models[class.ID] && (!anyHeir || decl.Bases == 0) {
			continue
		}
		d := o.newDraft(Fields, "", place{class, class.Decl().Span})
		for _, en := range index.InScope(f.Members, class.Decl().Body) {
			o.describeNames(d, f.AllBinds[en.Bind].Type, 0)
		}
		if d.Args != nil {
			o.found.drafts = append(o.found.drafts, *d)
		}
	}
}

// describeNames adds an argument for each name of ours in a type: `list[Line] | None`.
func (o *observer) describeNames(d *draft, id ir.ExprID, depth int) {
	f := o.file
	if id == 0 || depth > maxDepth {
		return
	}
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name, ir.Member, ir.Path:
		for _, s := range o.Denotes(index.Expr{File: f, ID: id}).Items {
			arg := Arg{Name: f.LastName(id)}
			if _, isVariable := s.Bind(); !isVariable && s.Def.Decl().Kind == ir.Class && s.Def.Decl().IsNode() {
				arg.Things = []Thing{declaredThing(d, s.Def)}
			}
			if !s.Def.File.Prelude {
				d.Args = append(d.Args, arg)
			}
		}
	case ir.Apply, ir.Union, ir.Tuple:
		if x.Kind == ir.Apply {
			o.describeNames(d, x.X(), depth+1)
		}
		for _, item := range f.List(x.Items()) {
			o.describeNames(d, item, depth+1)
		}
	}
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
