package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) switchStatement(n syntax.Node) {
	subject := l.expr(n.Field("value"))
	l.Enter(ir.BlockScope) // later sections see the variables of earlier ones
	for section := range n.Field("body").Children() {
		if section.Kind() != "switch_section" {
			l.statement(section)
			continue
		}
		for part := range section.Children() {
			if part.Previous().Kind() == "case" {
				l.Branch(lower.Span(part), "case "+part.Text())
				l.pattern(part, subject)
			} else {
				l.statement(part)
			}
		}
	}
	l.Leave()
}

func (l *lowerer) switchValue(n syntax.Node) ir.ExprID {
	subject := l.expr(n.Child(0))
	var values []ir.ExprID
	for arm := range n.Children() {
		if arm.Kind() != "switch_expression_arm" {
			continue
		}
		if pattern := arm.Child(0); pattern.Kind() != "discard" || arm.Has("when_clause") {
			l.Branch(lower.Span(arm), pattern.Text())
		}
		l.Enter(ir.BlockScope)
		l.pattern(arm.Child(0), subject)
		l.statements(arm.Find("when_clause"))
		values = append(values, l.expr(arm.Last()))
		l.Leave()
	}
	return l.Union(values...)
}

// pattern declares the variables that matching subject binds.
func (l *lowerer) pattern(n syntax.Node, subject ir.ExprID) {
	switch n.Kind() {
	case "declaration_pattern", "declaration_expression":
		if variable := n.Field("name"); variable.Exists() {
			l.declare(name(variable), l.typ(n.Field("type")), subject)
		} else {
			l.deconstruct(n.Last(), subject)
		}
	case "var_pattern":
		l.deconstruct(n.Last(), subject)
	case "recursive_pattern":
		if typ := l.typ(n.Field("type")); typ != 0 {
			subject = l.Cast(subject, typ)
		}
		l.positions(n.Find("positional_pattern_clause"), subject)
		for part := range n.Find("property_pattern_clause").Children() {
			member := subject
			for field := range strings.SplitSeq(part.Child(0).Text(), ".") {
				member = l.Site(ir.ReferenceSite, l.Member(member, field), lower.Span(part.Child(0)))
			}
			l.pattern(part.Last(), member)
		}
		if variable := n.Field("name"); variable.Exists() {
			l.declare(name(variable), 0, subject)
		}
	case "invocation_expression": // how the grammar reads `Point(var x, _)`
		l.positions(n.Field("arguments"), l.Cast(subject, l.typ(n.Field("function"))))
	case "tuple_expression":
		l.positions(n, subject)
	case "list_pattern":
		for item := range n.Children() {
			l.pattern(item, l.Elem(subject))
		}
	case "and_pattern", "or_pattern", "negated_pattern", "parenthesized_pattern", "constant_pattern":
		for part := range n.Children() {
			l.pattern(part, subject)
		}
	case "binary_expression", "conditional_expression": // the grammar lets a constant run on, as in `x is null || f()`
		l.expr(n)
	}
}

// positions matches the parts of subject against the children of n.
func (l *lowerer) positions(n syntax.Node, subject ir.ExprID) {
	position := 0
	for item := range n.Children() {
		l.pattern(item.Last(), l.Part(subject, position))
		position++
	}
}

// deconstruct declares the names in `var (a, b)`, or assigns to the items of `(a, var b)`.
func (l *lowerer) deconstruct(n syntax.Node, value ir.ExprID) {
	switch n.Kind() {
	case "identifier":
		l.declare(name(n), 0, value)
	case "declaration_expression":
		l.pattern(n, value)
	case "argument":
		l.assign(n.Last(), value)
	case "tuple_pattern", "tuple_expression", "parenthesized_variable_designation":
		position := 0
		for item := range n.Children() {
			l.deconstruct(item, l.Part(value, position))
			position++
		}
	}
}

// query lowers a query expression as the loops that it stands for.
func (l *lowerer) query(n syntax.Node) ir.ExprID {
	var selected ir.ExprID
	l.Enter(ir.BlockScope)
	for clause := range n.Children() {
		switch clause.Kind() {
		case "from_clause", "join_clause":
			in := clause.Find("in")
			var typ ir.ExprID
			if clause.Child(0) != in.Previous() {
				typ = l.typ(clause.Child(0))
			}
			element := l.Elem(l.expr(in.Next()))
			l.declare(name(in.Previous()), typ, element)
			l.expr(clause.Find("on").Next())
			l.expr(clause.Find("equals").Next())
			if into := clause.Find("join_into_clause"); into.Exists() {
				l.declare(name(into.Last()), l.Apply(l.Builtin("IEnumerable"), l.TypeOf(element)), 0)
			}
		case "let_clause":
			l.declare(name(clause.Child(0)), 0, l.expr(clause.Last()))
		case "select_clause":
			selected = l.expr(clause.Last())
		case "group_clause":
			element := l.TypeOf(l.expr(clause.Child(0)))
			selected = l.Cast(0, l.Apply(l.Builtin("IGrouping"), l.TypeOf(l.expr(clause.Last())), element))
		case "identifier": // after `into`
			l.declare(name(clause), 0, selected)
		default:
			l.statements(clause)
		}
	}
	l.Leave()
	return l.Cast(0, l.Apply(l.Builtin("IEnumerable"), l.TypeOf(selected)))
}
