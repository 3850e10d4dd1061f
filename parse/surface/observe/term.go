package observe

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// term is an expression under some assumptions.
type term struct {
	index.Expr
	assumed *assumption
}

// assumption says that an expression, an Argument or an Elem, is a term.
type assumption struct {
	subject index.Expr
	is      term
	outer   *assumption
}

func (t term) expr() ir.Expr          { return t.File.Exprs[t.ID] }
func (t term) part(id ir.ExprID) term { return term{index.Expr{File: t.File, ID: id}, t.assumed} }
func (t term) arguments() []ir.ExprID { return t.File.List(t.expr().Items()) }

func plainTerm(f *index.File, id ir.ExprID) term { return term{Expr: index.Expr{File: f, ID: id}} }

// entriesOf returns the binds of a name. The keys of an object literal are not among them: in `{ path }`, it is the variable.
func entriesOf(f *index.File, name ir.Expr) []index.Entry {
	for {
		entries := f.EntriesOf(name)
		if len(entries) == 0 || f.Scopes[entries[0].Home].Kind != ir.MemberScope || f.Decls[f.Scopes[entries[0].Home].Decl].Kind != ir.Object {
			return entries
		}
		name.B = int32(f.Scopes[entries[0].Home].Parent)
	}
}

// only returns the value of the one bind that a name has, if it has one only.
func only(f *index.File, name ir.Expr) ir.ExprID {
	if entries := entriesOf(f, name); len(entries) == 1 {
		if b := &f.AllBinds[entries[0].Bind]; b.Kind != ir.Define && b.Kind != ir.Assign {
			return b.Value
		}
	}
	return 0
}

// maxSteps bounds how far a term is followed. Past it the resolver is asked for the term's
// value, which has all that the assumptions would have chosen among.
const maxSteps = 12

// followed returns what a term is by its definition: the value of a name with one bind, what
// is assumed of it, or the field or item of a literal that it selects.
func (o *observer) followed(t term, steps int) term {
	t.ID = t.File.Plain(t.ID)
	next := term{}
	switch x := t.expr(); {
	case steps == maxSteps:
	case x.Kind == ir.Name:
		next = t.part(only(t.File, x))
	case x.Kind == ir.Unary && (x.Op == ir.AddressOf || x.Op == ir.Dereference):
		next = t.part(x.X())
	case x.Kind == ir.Argument || x.Kind == ir.Elem:
		for a := t.assumed; a != nil && next.ID == 0; a = a.outer {
			if a.subject.File == t.File && t.File.Exprs[a.subject.ID] == x {
				next = a.is
			}
		}
	case x.Kind == ir.Member && t.assumed != nil:
		next = o.fieldOf(o.followed(t.part(x.X()), steps+1), t.File.Str(ir.Str(x.B)))
	case x.Kind == ir.Union && t.assumed != nil && len(t.arguments()) == 2 && t.File.LastName(t.arguments()[1]) == "bind": // handler.bind(this)
		next = t.part(t.arguments()[0])
	case x.Kind == ir.Part && t.assumed != nil:
		if whole := o.followed(t.part(x.X()), steps+1); whole.expr().Kind == ir.Tuple || whole.expr().Kind == ir.Literal {
			if items := whole.arguments(); x.B >= 0 && int(x.B) < len(items) {
				next = whole.part(items[x.B])
			}
		}
	}
	if next.ID == 0 {
		return t
	}
	return o.followed(next, steps+1)
}

// fieldOf returns the expression that a literal gives a field: `Route{Path: "/a"}`, `{path: "/a"}`.
func (o *observer) fieldOf(t term, name string) term {
	switch x := t.expr(); x.Kind {
	case ir.Declared:
		if d := &t.File.Decls[x.A]; d.Kind == ir.Object {
			for _, en := range t.File.Bound(d.Body, name) {
				return t.part(t.File.AllBinds[en.Bind].Value)
			}
		}
	case ir.New, ir.Call:
		for _, made := range o.Callees(t.Expr).Items {
			for _, arg := range made.Arguments {
				if arg.Field == name {
					return t.part(t.File.Unnamed(arg.Expr))
				}
			}
		}
	}
	return term{}
}

// variables appends the Arguments and Elems that an expression is built from.
func variables(f *index.File, found []ir.ExprID, id ir.ExprID, depth int) []ir.ExprID {
	if depth > maxSteps {
		return found
	}
	switch x := f.Exprs[f.Plain(id)]; x.Kind {
	case ir.Argument, ir.Elem:
		return append(found, f.Plain(id))
	case ir.Name:
		for _, en := range entriesOf(f, x)[:min(len(entriesOf(f, x)), 4)] {
			if b := &f.AllBinds[en.Bind]; b.Kind != ir.Define && b.At <= id {
				found = variables(f, found, b.Value, depth+len(entriesOf(f, x)))
			}
		}
	case ir.Member, ir.Part, ir.Cast, ir.Spread, ir.Unary:
		return variables(f, found, x.X(), depth+1)
	case ir.Binary, ir.Pair:
		return variables(f, variables(f, found, x.X(), depth+1), x.Y(), depth+1)
	case ir.Call, ir.Union, ir.Text:
		for _, item := range f.List(x.Items()) {
			found = variables(f, found, item, depth+2)
		}
	}
	return found
}

// rows returns an assumption for each row of the table that a call's arguments are read from.
// It is empty if they are not.
//
//	for path, view in [("/a", a), ("/b", b)]: app.add_url_rule(path, view_func=view)
//	table.forEach(row => app.get(row.path, row.handler))
func (o *observer) rows(call term) []*assumption {
	f := call.File
	for _, variable := range variables(f, nil, call.ID, 0) {
		x := f.Exprs[variable]
		table := x.X()
		if x.Kind == ir.Argument {
			if rows := o.cases(index.Def{File: f, ID: ir.DeclID(x.A)}, int(x.B)); rows != nil {
				return rows
			}
			p := f.Places[f.Literals[ir.DeclID(x.A)]]
			if p.Kind == index.InExpr && f.Exprs[p.Row].Kind == ir.Pair { // a block, or another named argument
				p = f.Places[ir.ExprID(p.Row)]
			}
			if x.B != 0 || p.Kind != index.InExpr || f.Exprs[p.Row].Kind != ir.Call || f.Exprs[f.Exprs[p.Row].X()].Kind != ir.Member {
				continue
			}
			table = f.Exprs[f.Exprs[p.Row].X()].X()
		}
		var rows []*assumption
		for _, row := range o.itemsOf(plainTerm(f, table)) {
			rows = append(rows, &assumption{subject: index.Expr{File: f, ID: variable}, is: row})
		}
		if len(rows) > 0 {
			return rows
		}
	}
	return nil
}

// maxItems bounds the items of one literal that are read.
const maxItems = 5000

func (o *observer) bounded(items []ir.ExprID) []ir.ExprID {
	if len(items) > maxItems {
		o.cut |= value.TooManyItems
	}
	return items[:min(len(items), maxItems)]
}

// itemsOf returns the items of a literal container, or of one that a function returns.
func (o *observer) itemsOf(t term) (items []term) {
	if t = o.followed(t, 0); t.expr().Kind == ir.Call {
		for _, fn := range o.Callees(t.Expr).Items {
			if fn.Kind != resolve.FunctionType || fn.Def.Decl().Is(ir.Anonymous) {
				continue
			}
			if result, ok := soleResult(fn.Def); ok {
				t = o.followed(result, 0)
			}
		}
	}
	if kind := t.expr().Kind; kind != ir.Literal && kind != ir.Tuple && kind != ir.New {
		made := o.TypeOf(t.Expr).Items
		if len(made) != 1 || !isLiteral(made[0]) {
			return nil
		}
		t = term{Expr: made[0].Origin}
	}
	for _, item := range o.bounded(t.arguments()) {
		if t.expr().Kind == ir.New { // `map[string]route{"a": {…}}`: a loop gets the value
			item = t.File.Unnamed(item)
		}
		if item != 0 {
			items = append(items, t.part(item))
		}
	}
	return items
}

func isLiteral(t resolve.Type) bool {
	return t.Origin.File != nil && t.Origin.File.Exprs[t.Origin.ID].Kind == ir.Literal
}

// soleResult returns the one expression that a function returns, beside any `return nil`.
func soleResult(fn index.Def) (result term, ok bool) {
	for _, r := range fn.File.ReturnsOf(fn.ID) {
		if fn.File.Exprs[r.Value].Kind == ir.Scalar {
			continue
		} else if ok {
			return term{}, false
		}
		result, ok = plainTerm(fn.File, r.Value), true
	}
	return result, ok
}
