package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A term is an expression read under some assumptions: that a parameter has the
// argument of one call, or that a loop is at one row of its table. Values lose such
// pairings, so that `add("/a", a); add("/b", b)` gives two paths and two handlers;
// observations keep them by following terms before they evaluate.
type term struct {
	file    *file
	id      ir.ExprID
	assumed *assumption
}

// assumption says that an expression, an Argument or an Elem, is a term.
type assumption struct {
	subject site
	is      term
	outer   *assumption
}

func (t term) expr() ir.Expr          { return t.file.Exprs[t.id] }
func (t term) part(id ir.ExprID) term { return term{t.file, id, t.assumed} }

// entriesOf returns the binds of the variable that a Name means, if its file has them.
func (f *file) entriesOf(name ir.Expr) []entry {
	for scope := ir.ScopeID(name.B); ; scope = f.Scopes[scope].Parent {
		if entries := inScope(f.group(ir.Str(name.A)), scope); len(entries) > 0 || scope == 0 {
			return entries
		}
	}
}

// only returns the value of the one bind that a name has, if it has one only.
func (f *file) only(name ir.Expr) ir.ExprID {
	if entries := f.entriesOf(name); len(entries) == 1 && f.binds[entries[0].bind].Kind != ir.Define && f.binds[entries[0].bind].Kind != ir.Assign {
		return f.binds[entries[0].bind].Value
	}
	return 0
}

const maxSteps = 12

// followed returns what a term is by its definition: the value of a name with one bind,
// what is assumed of it, or the field or item of a literal that it selects.
func (e *evaluator) followed(t term, steps int) term {
	t.id = t.file.Plain(t.id)
	next := term{}
	switch x := t.expr(); {
	case steps == maxSteps:
	case x.Kind == ir.Name:
		next = t.part(t.file.only(x))
	case x.Kind == ir.Argument || x.Kind == ir.Elem:
		for a := t.assumed; a != nil && next.id == 0; a = a.outer {
			if a.subject.file == t.file && t.file.Exprs[a.subject.expr] == x {
				next = a.is
			}
		}
	case x.Kind == ir.Member && t.assumed != nil:
		next = e.fieldOf(e.followed(t.part(x.X()), steps+1), t.file.Str(ir.Str(x.B)))
	case x.Kind == ir.Part && t.assumed != nil:
		if whole := e.followed(t.part(x.X()), steps+1); whole.expr().Kind == ir.Tuple || whole.expr().Kind == ir.Literal {
			if items := whole.file.List(whole.expr().Items()); x.B >= 0 && int(x.B) < len(items) {
				next = whole.part(items[x.B])
			}
		}
	}
	if next.id == 0 {
		return t
	}
	return e.followed(next, steps+1)
}

// fieldOf returns the expression that a literal gives a field.
func (e *evaluator) fieldOf(t term, name string) term {
	switch x := t.expr(); x.Kind {
	case ir.Declared:
		if d := &t.file.Decls[x.A]; d.Kind == ir.Object {
			for _, en := range t.file.bound(d.Body, name) {
				return t.part(t.file.binds[en.bind].Value)
			}
		}
	case ir.New, ir.Call:
		for _, made := range e.callees(call{t.file, t.id}).filter(func(v *value) bool { return v.kind == class }) {
			for arg, field := range e.fieldArguments(made, call{t.file, t.id}) {
				if field == name {
					return t.part(t.file.unnamed(arg))
				}
			}
		}
	}
	return term{}
}

func (f *file) unnamed(arg ir.ExprID) ir.ExprID {
	if x := f.Exprs[arg]; x.Kind == ir.Pair {
		return x.Y()
	}
	return arg
}

// variables appends the Arguments and Elems that an expression is built from.
func (f *file) variables(found []ir.ExprID, id ir.ExprID, depth int) []ir.ExprID {
	switch x := f.Exprs[f.Plain(id)]; {
	case depth > maxSteps:
	case x.Kind == ir.Argument || x.Kind == ir.Elem:
		return append(found, f.Plain(id))
	case x.Kind == ir.Name:
		return f.variables(found, f.only(x), depth+1)
	case x.Kind == ir.Member || x.Kind == ir.Part || x.Kind == ir.Cast || x.Kind == ir.Spread || x.Kind == ir.Unary:
		return f.variables(found, x.X(), depth+1)
	case x.Kind == ir.Binary || x.Kind == ir.Pair:
		return f.variables(f.variables(found, x.X(), depth+1), x.Y(), depth+1)
	case x.Kind == ir.Call || x.Kind == ir.Union || x.Kind == ir.Text:
		for _, item := range f.List(x.Items()) {
			found = f.variables(found, item, depth+2)
		}
	}
	return found
}

// rows returns an assumption for each row of the table that a call's arguments are
// read from, by a loop or by a callback. It is empty if they are not.
func (e *evaluator) rows(c call) []*assumption {
	f := c.file
	for _, variable := range f.variables(nil, c.id, 0) {
		x := f.Exprs[variable]
		table := x.X()
		if x.Kind == ir.Argument { // table.forEach(row => …)
			p := f.places[f.declared[ir.DeclID(x.A)]]
			if x.B != 0 || p.kind != inExpr || f.Exprs[p.index].Kind != ir.Call || f.Exprs[f.Exprs[p.index].X()].Kind != ir.Member {
				continue
			}
			table = f.Exprs[f.Exprs[p.index].X()].X()
		}
		var rows []*assumption
		for _, row := range e.itemsOf(term{file: f, id: table}) {
			rows = append(rows, &assumption{subject: site{f, variable}, is: row})
		}
		if len(rows) > 0 {
			return rows
		}
	}
	return nil
}

// itemsOf returns the items of a literal container.
func (e *evaluator) itemsOf(t term) []term {
	t = e.followed(t, 0)
	if x := t.expr(); x.Kind == ir.Call { // a function that returns the table
		for _, fn := range e.callees(call{t.file, t.id}).filter(isNamedFunction) {
			if returns := fn.file.ReturnsOf(fn.id); len(returns) == 1 {
				t = e.followed(term{file: fn.file, id: returns[0].Value}, 0)
			}
		}
	}
	if kind := t.expr().Kind; kind != ir.Literal && kind != ir.Tuple && kind != ir.New {
		made := e.concrete(e.eval(t.file, t.id))
		if len(made) != 1 || made[0].origin.file == nil || made[0].origin.file.Exprs[made[0].origin.expr].Kind != ir.Literal {
			return nil
		}
		t = term{file: made[0].origin.file, id: made[0].origin.expr}
	}
	var items []term
	for _, item := range t.file.List(t.expr().Items()) {
		if len(items) < maxItems && item != 0 {
			items = append(items, t.part(item))
		}
	}
	return items
}

const maxForwarding = 3

// observeForwarded observes, for one call that passes a path, the uses of libraries
// to which its callee hands its parameters on.
func (e *evaluator) observeForwarded(t term, from ir.DeclID, span ir.Span, depth int) {
	c := call{t.file, t.id}
	if depth == maxForwarding || !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return e.isPath(t.part(c.file.unnamed(arg))) }) {
		return
	}
	for _, fn := range e.callees(c) {
		if fn.kind != function || fn.file.prelude || fn.is(constructs) {
			continue
		}
		f := fn.file
		var assumed *assumption
		for arg, i := range fn.matched(c) {
			at := slices.Index(f.Exprs, ir.Expr{Kind: ir.Argument, A: int32(fn.id), B: int32(i)})
			if at > 0 { // of several for one parameter, the last is the handler
				assumed = &assumption{site{f, ir.ExprID(at)}, t.part(c.file.unnamed(arg)), assumed}
			}
		}
		for _, s := range f.Sites {
			inner := term{f, s.Expr, assumed}
			if s.Kind == ir.CallSite && f.encloses(fn.decl().Body, s.Scope) && slices.ContainsFunc(f.variables(nil, s.Expr, 0), func(id ir.ExprID) bool {
				return f.Exprs[id].Kind == ir.Argument && ir.DeclID(f.Exprs[id].A) == fn.id
			}) {
				e.observe(e.callees(call{f, s.Expr}), inner, from, span, false)
				e.observeForwarded(inner, from, span, depth+1)
			}
		}
	}
}

// isPath reports whether a term is text that looks like a route or a URL.
func (e *evaluator) isPath(t term) bool {
	if t.assumed != nil {
		t = e.followed(t, 0)
	}
	switch x := t.expr(); x.Kind {
	case ir.String:
		text := t.file.keyText(t.id)
		return text != "" && text[0] == '/'
	case ir.Binary:
		return e.isPath(t.part(x.X())) || e.isPath(t.part(x.Y()))
	case ir.Text:
		return slices.ContainsFunc(t.file.List(x.Items()), func(part ir.ExprID) bool { return e.isPath(t.part(part)) })
	}
	return false
}
