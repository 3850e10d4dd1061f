package rust

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// pattern declares the variables that matching subject binds. A capitalised name is
// taken for a constant or a variant.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) {
	switch n.Kind() {
	case "identifier":
		if name := identifier(n); !isCapitalised(name) {
			l.Bind(ir.Declare, name, 0, subject)
		}
	case "mut_pattern", "ref_pattern", "reference_pattern", "captured_pattern":
		for child := range n.Children() {
			l.pattern(child, subject)
		}
	case "or_pattern": // every alternative binds the same names to the same types
		l.pattern(n.Child(0), subject)
	case "slice_pattern":
		for child := range n.Children() {
			if child.Has("remaining_field_pattern") {
				l.pattern(child, subject)
			} else {
				l.pattern(child, l.Elem(subject))
			}
		}
	case "tuple_pattern":
		if !n.Has(",") {
			l.pattern(n.Child(0), subject)
			return
		}
		l.positions(n, func(position int) ir.ExprID { return l.Part(subject, position) })
	case "tuple_struct_pattern":
		variant := l.pathExpr(n.Field("type"))
		l.positions(n, func(position int) ir.ExprID { return l.Payload(subject, variant, l.Integer(int32(position))) })
	case "struct_pattern":
		l.structPattern(n, subject)
	}
}

// positions lowers the patterns between parentheses. After `..` their place is unknown.
func (l *lowerer) positions(n syntax.Node, at func(position int) ir.ExprID) {
	position, known := 0, true
	for child := range n.All() {
		switch {
		case child.Kind() == ",":
			position++
		case child.Kind() == "remaining_field_pattern":
			known = false
		case !child.IsNamed() || child.FieldName() == "type":
		case known:
			l.pattern(child, at(position))
		default:
			l.pattern(child, 0)
		}
	}
}

func (l *lowerer) structPattern(n syntax.Node, subject ir.ExprID) {
	variant := l.pathExpr(n.Field("type"))
	for field := range n.Children() {
		if field.Kind() != "field_pattern" {
			continue
		}
		name := identifier(field.Field("name"))
		value := l.Payload(subject, variant, l.String(name))
		if pattern := field.Field("pattern"); pattern.Exists() {
			l.pattern(pattern, value)
		} else {
			l.Bind(ir.Declare, name, 0, value)
		}
	}
}

func (l *lowerer) let(n syntax.Node) {
	pattern, initial := n.Field("pattern"), n.Field("value")
	named := pattern.Kind() == "identifier"
	var value ir.ExprID
	written := n.Field("type")
	switch {
	case named && initial.Kind() == "closure_expression":
		value = l.closure(initial, n)
	case written.Exists() && isDefault(initial):
		value = l.defaultOf(l.typ(written), initial)
	default:
		value = l.value(initial)
	}
	var typ ir.ExprID
	if written.Exists() {
		typ = l.collected(written, value)
	}
	if otherwise := n.Field("alternative"); otherwise.Exists() {
		l.branch(n, pattern)
		l.expr(otherwise)
	}
	switch {
	case named:
		l.Bind(ir.Declare, identifier(pattern), typ, value)
	case typ != 0:
		l.pattern(pattern, l.Cast(value, typ))
	default:
		l.pattern(pattern, value)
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
