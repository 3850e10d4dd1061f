package rust

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Receive implements lower.Host. The target of `=` is an expression, which may take a value apart.
func (l *lowerer) Receive(target syntax.Node, value ir.ExprID) {
	switch kind := target.Kind(); {
	case target.FieldName() == "pattern":
		l.pattern(target, value)
	case target.Text() == "_", target.Text() == "..":
		l.Eval(value)
	case kind == "tuple_expression", kind == "array_expression", kind == "call_expression":
		l.positions(cmp.Or(target.Field("arguments"), target), func(position int) ir.ExprID { return l.Part(value, position) }, l.Receive)
	case kind == "struct_expression":
		l.typ(target.Field("name"))
		for field := range target.Field("body").Children() {
			l.Receive(field.Last(), l.Member(value, identifier(field.Child(0))))
		}
	default:
		l.Assign(l.Node(target), ir.NoOp, value)
	}
}

// capture is a name in a pattern, and what it is given.
type capture struct {
	name  string
	value ir.ExprID
	again bool // it follows a `|`, so the name is declared already
}

// pattern declares the variables that matching subject binds, and returns the test that it makes, if any.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	defer l.declareCaptures(len(l.captures))
	return l.test(n, subject)
}

// declareCaptures binds and removes those from a position on.
func (l *lowerer) declareCaptures(from int) {
	for _, c := range l.captures[from:] {
		if c.again {
			l.Bind(ir.Assign, c.name, 0, c.value).Op = ir.Into
		} else {
			l.Bind(ir.Declare, c.name, 0, c.value)
		}
	}
	l.captures = l.captures[:from]
}

// test returns the test that a pattern makes, if any, and adds its captures. A capitalised
// name is taken for a constant or a variant.
func (l *lowerer) test(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	part := func(n syntax.Node, x ir.ExprID) { test = l.Both(test, l.test(n, x)) }
	switch n.Kind() {
	case "", "_", "mutable_specifier", "remaining_field_pattern":
	case "identifier", "shorthand_field_identifier":
		if lower.IsCapitalised(identifier(n)) && n.Kind() == "identifier" {
			return l.Binary(ir.Equal, subject, l.Name(identifier(n)))
		}
		l.captures = append(l.captures, capture{name: identifier(n), value: subject})
	case "mut_pattern", "ref_pattern", "reference_pattern", "captured_pattern":
		for child := range n.Children() {
			part(child, subject)
		}
	case "or_pattern":
		if test = l.test(n.Child(0), subject); n.Child(1).Exists() {
			from := len(l.captures)
			test = l.Binary(ir.Or, test, l.test(n.Child(1), subject))
			for i := from; i < len(l.captures); i++ {
				l.captures[i].again = true
			}
		}
	case "range_pattern":
		return l.Binary(ir.In, subject, l.Literal(rangeType(n), l.values(n)...))
	case "slice_pattern":
		for child := range n.Children() {
			if child.Has("remaining_field_pattern") {
				part(child, subject)
			} else {
				part(child, l.Elem(subject))
			}
		}
	case "tuple_pattern":
		if !n.Has(",") {
			return l.test(n.Child(0), subject)
		}
		l.positions(n, func(position int) ir.ExprID { return l.Part(subject, position) }, part)
	case "tuple_struct_pattern", "struct_pattern":
		variant := l.pathExpr(n.Field("type"))
		if test = l.Binary(ir.IsA, subject, variant); n.Kind() == "tuple_struct_pattern" {
			l.positions(n, func(position int) ir.ExprID { return l.Payload(subject, variant, l.Integer(int32(position))) }, part)
		}
		for field := range n.Children() {
			if name := field.Field("name"); field.Kind() == "field_pattern" {
				part(cmp.Or(field.Field("pattern"), name), l.Place(l.Payload(subject, variant, l.String(identifier(name))), name.Text()))
			}
		}
	default:
		return l.Binary(ir.Equal, subject, l.Node(n))
	}
	return test
}

// positions gives each pattern between brackets the value at its place. After `..` that is unknown.
func (l *lowerer) positions(n syntax.Node, at func(position int) ir.ExprID, give func(syntax.Node, ir.ExprID)) {
	position, known := 0, true
	for child := range n.All() {
		switch {
		case child.Kind() == ",":
			position++
		case child.Text() == "..":
			known = false
		case !child.IsChild() || child.FieldName() == "type" || child.Text() == "_":
		case known:
			give(child, at(position))
		default:
			give(child, 0)
		}
	}
}

func (l *lowerer) let(n syntax.Node) {
	pattern, initial := n.Field("pattern"), n.Field("value")
	named := pattern.Kind() == "identifier"
	var value, typ ir.ExprID
	if named && initial.Kind() == "closure_expression" {
		value = l.closure(initial, n)
	} else {
		value = l.Value(initial)
	}
	if written := n.Field("type"); written.Exists() {
		typ = l.collected(written, value)
	}
	switch {
	case named && !n.Has("else"):
		l.Bind(ir.Declare, identifier(pattern), typ, value)
		return
	case pattern.Kind() == "_":
		l.Eval(value)
	case typ != 0:
		value = l.Cast(value, typ)
	}
	defer l.declareCaptures(len(l.captures)) // last, since an `else` does not see them
	if test, otherwise := l.test(pattern, value), n.Field("alternative"); otherwise.Exists() {
		l.Provided(l.Unary(ir.Not, test), pattern.Text())
		l.Statement(otherwise)
		l.End()
	}
}

// collected lowers the type written for value. If value is a call of collect and the
// type is like `Vec<_>`, the hole is what the iterator gives.
func (l *lowerer) collected(typ syntax.Node, value ir.ExprID) ir.ExprID {
	call := l.Exprs[value]
	if call.Kind != ir.Call {
		return l.typ(typ)
	}
	return l.collectedBy(typ, call.X())
}

func (l *lowerer) collectedBy(typ syntax.Node, callee ir.ExprID) ir.ExprID {
	method, arguments := l.Exprs[callee], typ.Field("type_arguments")
	if method.Kind == ir.Member && arguments.Text() == "<_>" && ir.Str(method.B) == l.Str("collect") {
		l.hole = l.TypeOf(l.Elem(method.X()))
		defer func() { l.hole = 0 }()
	}
	return l.typ(typ)
}
