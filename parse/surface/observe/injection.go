package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// Injection says which variables the container of a language fills. Its fields are those of framework.Container.
type Injection struct {
	Managed, Constructs, Methods, Fills, Unless, Tokens, Qualifiers, Many, Holders []string
	// Records are the members by which an object literal is known to be for the container.
	Records []string
}

// QualifierPlace holds the name that an Injected variable asks for.
const QualifierPlace = "@qualifier"

func firstAmong(f *index.File, annotations []ir.ExprID, names []string) ir.ExprID {
	for _, id := range annotations {
		if slices.Contains(names, index.LastSegment(f.LastName(id))) {
			return id
		}
	}
	return 0
}

// injections observes each parameter and field that a container fills, and each object literal that it reads.
func (o *observer) injections() {
	f, rules := o.file, o.watcher.Injection(o.language)
	if rules == nil {
		return
	}
	annotated, tokened := o.ledgerOf(f).annotations, map[variable]draft{}
	for id := range f.Decls {
		switch s := (index.Def{File: f, ID: ir.DeclID(id)}); s.Decl().Kind {
		case ir.Object:
			o.record(s, rules)
		case ir.Class:
			isManaged := firstAmong(f, f.List(s.Decl().Decorators), rules.Managed) != 0
			for _, en := range index.InScope(f.Members, s.Decl().Body) {
				b := &f.AllBinds[en.Bind]
				if annotations := annotated[variable{s.ID, f.Str(b.Name)}]; f.Exprs[b.Value].Kind != ir.Argument && firstAmong(f, annotations, rules.Fills) != 0 ||
					isManaged && firstAmong(f, annotations, rules.Constructs) != 0 {
					o.injected(rules, s, en.Bind, b.Type, annotations, tokened)
				}
			}
		case ir.Function:
			if !isFilled(s, rules) {
				continue
			}
			for _, p := range f.ParamsOf(s.ID) {
				if entries := index.InScope(f.Named(p.Name), s.Decl().Body); len(entries) > 0 {
					o.injected(rules, s, entries[0].Bind, p.Type, annotated[variable{s.ID, f.Str(p.Name)}], tokened)
				}
			}
		}
	}
	o.callsOnInjected(tokened)
	o.cut, o.steps, o.described = 0, 0, 0
}

func isFilled(fn index.Def, rules *Injection) bool {
	f, d := fn.File, fn.Decl()
	switch {
	case d.Params.Start == d.Params.End || d.Is(ir.Abstract|ir.Stub):
		return false
	case firstAmong(f, f.List(d.Decorators), rules.Fills) != 0:
		return true
	case rules.Managed == nil:
		return !fn.IsTest() && (d.Is(ir.Constructor) || slices.Contains(rules.Methods, fn.Name()))
	}
	return d.Is(ir.Constructor) && firstAmong(f, f.List(fn.Parent().Decl().Decorators), rules.Managed) != 0 &&
		!slices.ContainsFunc(fn.Parent().DeclaredIn(f.Constructors), func(other ir.DeclID) bool { return firstAmong(f, f.List(f.Decls[other].Decorators), rules.Fills) != 0 })
}

// injected observes one variable. Its only argument is its token, or else its type. One that has a token is added to tokened.
func (o *observer) injected(rules *Injection, holder index.Def, bind int32, typ ir.ExprID, annotations []ir.ExprID, tokened map[variable]draft) {
	f := o.file
	if firstAmong(f, annotations, rules.Unless) != 0 {
		return
	}
	name, span := f.Str(f.AllBinds[bind].Name), holder.Parent().Decl().Span
	if at := f.AllBinds[bind].Pos; at != 0 {
		line, col := f.LineCol(at)
		span = ir.Span{Line: line, Col: col, EndLine: line, EndCol: col + uint32(len(name))}
	}
	d := o.newDraft(Injected, "", place{holder, span})
	d.Context.Surroundings = []Arg{textArg(VariablePlace, name)}
	for x := f.Exprs[typ]; x.Kind == ir.Apply && len(f.List(x.Items())) > 0; x = f.Exprs[typ] {
		if generic := f.LastName(typ); slices.Contains(rules.Many, generic) {
			d.Context.Surroundings = append(d.Context.Surroundings, Arg{Name: ManyPlace})
		} else if !slices.Contains(rules.Holders, generic) {
			break
		}
		typ = f.List(x.Items())[len(f.List(x.Items()))-1]
	}
	d.Context.Surroundings = append(d.Context.Surroundings, o.genericOf(f, typ)...)
	if qualifier, ok := o.firstArgument(d, firstAmong(f, annotations, rules.Qualifiers)); ok {
		qualifier.Name = QualifierPlace
		d.Context.Surroundings = append(d.Context.Surroundings, qualifier)
	}
	token, hasToken := o.firstArgument(d, firstAmong(f, annotations, rules.Tokens))
	if !hasToken {
		token.Things = o.describeType(d, index.Expr{File: f, ID: typ}, InstanceThing)
	}
	if rules.Managed == nil { // there are many, and few of a library's types are provided by us
		token.Things = slices.DeleteFunc(token.Things, func(t Thing) bool { return t.Kind == OutsideThing })
	}
	if d.Args = []Arg{{Things: token.Things}}; len(token.Things) > 0 {
		if o.found.drafts = append(o.found.drafts, *d); hasToken {
			_, class := f.Enclosing(holder.Decl().Body)
			tokened[variable{class, name}] = *d
		}
	}
}

func (o *observer) firstArgument(d *draft, annotation ir.ExprID) (_ Arg, ok bool) {
	if t := plainTerm(o.file, annotation); (t.expr().Kind == ir.Call || t.expr().Kind == ir.New) && len(t.arguments()) > 0 {
		return o.describeArg(d, t.part(t.arguments()[0]), 0), true
	}
	return Arg{}, false
}

// callsOnInjected observes again, for each call on a field whose type need not tell what it holds, with the name that is called.
//
//	constructor(@Inject("MAILER") private mailer) {}
//	notify() { this.mailer.send() }
func (o *observer) callsOnInjected(fields map[variable]draft) {
	f := o.file
	for i := 0; i < len(f.Sites) && len(fields) > 0; i++ {
		s := &f.Sites[i]
		if s.Kind != ir.CallSite || f.Exprs[s.Expr].Kind != ir.Call {
			continue
		}
		held := f.Plain(receiverOf(plainTerm(f, s.Expr)).ID)
		if x := f.Exprs[held]; x.Kind == ir.Member && f.Exprs[f.Plain(x.X())].Kind == ir.Self {
			_, class := f.Enclosing(s.Scope)
			if call, ok := fields[variable{class, f.LastName(held)}]; ok {
				call.defs = slices.Clone(call.defs)
				call.Name, call.Span, call.Node = f.LastName(s.Expr), s.Span, call.node(index.Def{File: f, ID: f.Scopes[s.Scope].Decl})
				o.found.drafts = append(o.found.drafts, call)
			}
		}
	}
}

func (o *observer) record(object index.Def, rules *Injection) {
	for _, member := range rules.Records {
		if len(o.file.Bound(object.Decl().Body, member)) > 0 && !object.IsTest() {
			d := o.newDraft(Record, member, place{object, object.Decl().Span})
			d.Args = o.describeRecord(d, object, 0).Items
			o.describeMade(d, d.Args)
			o.found.drafts = append(o.found.drafts, *d)
		}
	}
}

// stubbed observes a call on a stub, by the external name of its method or by the name of generated code of ours.
func (o *observer) stubbed(callees []resolve.Callee, t term, at place) {
	if o.file.Generated {
		return
	}
	var names []string
	for _, callee := range callees {
		names = append(names, callee.Library)
	}
	for _, name := range append(o.Generated(t.Expr), names...) {
		if isStub, registers := o.watcher.UsesService(o.language, name); name != "" && (isStub || registers) {
			d := o.newDraft(Stubbed, name, at)
			for i := 0; !isStub && i < len(t.arguments()); i++ {
				d.Args = append(d.Args, o.describeArg(d, t.part(t.arguments()[i]), 0))
			}
			o.found.drafts = append(o.found.drafts, *d)
			return
		}
	}
}
