package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// runOn is an expression that the grammar lets the last constant of a pattern run on into,
// as it reads `x is null || f()` as `x is (null || f())`.
type runOn struct {
	whole, constant syntax.Node
	test            ir.ExprID // the `is`, which belongs in the constant's place
}

func runOnOf(pattern syntax.Node) runOn {
	for strings.HasSuffix(pattern.Kind(), "_pattern") && pattern.Last().End() == pattern.End() {
		pattern = pattern.Last()
	}
	for found := (runOn{whole: pattern, constant: pattern}); ; found.constant = found.constant.Child(0) {
		switch found.constant.Field("operator").Kind() {
		case "&&", "||", "??", "==", "!=", "&", "|", "^":
		default:
			if found.constant.Kind() != "conditional_expression" {
				return found
			}
		}
	}
}

func (l *lowerer) isPattern(n syntax.Node) ir.ExprID {
	subject, found := l.Node(n.Field("expression")), runOnOf(n.Field("pattern"))
	if found.whole == found.constant {
		return l.Match(n.Field("pattern"), subject)
	}
	l.runOn = runOn{whole: found.whole}
	found.test = l.Match(n.Field("pattern"), subject)
	l.runOn = found
	return l.Node(found.whole)
}

// Match implements lower.Host. The test of a pattern that every value fits is zero.
func (l *lowerer) Match(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	switch n = l.constant(n); n.Kind() {
	case "", "discard":
	case "declaration_pattern", "declaration_expression", "type_pattern":
		test = l.hasType(subject, n.Field("type"))
		l.Receive(n, subject)
	case "var_pattern":
		l.Receive(n.Last(), subject)
	case "recursive_pattern":
		return l.recursivePattern(n, subject)
	case "invocation_expression": // how the grammar reads `Point(var x, _)`
		if n.Field("function").Text() == "nameof" {
			return l.Binary(ir.Equal, subject, l.Node(n))
		}
		typ := l.typ(n.Field("function"))
		return l.Both(l.Binary(ir.IsA, subject, typ), l.positions(n.Field("arguments"), l.Cast(subject, typ)))
	case "tuple_expression":
		return l.positions(n, subject)
	case "list_pattern":
		item := func(n syntax.Node) ir.ExprID { return l.Match(n, l.Elem(subject)) }
		return l.Binary(ir.Matches, subject, l.Tuple(l.Each(lower.Every, n, item)...))
	case "and_pattern":
		return l.Both(l.Match(n.Child(0), subject), l.Match(n.Last(), subject))
	case "or_pattern":
		return l.Binary(ir.Or, l.Match(n.Child(0), subject), l.Match(n.Last(), subject))
	case "negated_pattern":
		return l.Unary(ir.Not, l.Match(n.Last(), subject))
	case "parenthesized_pattern", "constant_pattern":
		return l.Match(n.Last(), subject)
	case "relational_pattern":
		return l.Binary(ir.BinaryOp(n.Last().Previous().Text()), subject, l.Node(l.constant(n.Last())))
	case "identifier", "generic_name", "member_access_expression": // a constant or a type
		if n.Text() != "_" {
			return l.Binary(ir.Matches, subject, l.typ(n))
		}
	default:
		return l.Binary(ir.Equal, subject, l.Node(n))
	}
	return test
}

// constant returns n without what it runs on into.
func (l *lowerer) constant(n syntax.Node) syntax.Node {
	if n == l.runOn.whole {
		return runOnOf(n).constant
	}
	return n
}

func (l *lowerer) hasType(subject ir.ExprID, written syntax.Node) ir.ExprID {
	if typ := l.typ(written); typ != 0 {
		return l.Binary(ir.IsA, subject, typ)
	}
	return 0
}

func (l *lowerer) recursivePattern(n syntax.Node, subject ir.ExprID) ir.ExprID {
	test := l.hasType(subject, n.Field("type"))
	if test != 0 {
		subject = l.Cast(subject, l.Exprs[test].Y())
	} else {
		test = l.Binary(ir.NotEqual, subject, l.Scalar("null", "null"))
	}
	test = l.Both(test, l.positions(n.Find("positional_pattern_clause"), subject))
	for part := range n.Find("property_pattern_clause").Children() {
		member := subject
		for field := range strings.SplitSeq(part.Child(0).Text(), ".") {
			member = l.Site(ir.ReferenceSite, l.Member(member, field), lower.Span(part.Child(0)))
		}
		test = l.Both(test, l.Match(part.Last(), member))
	}
	if variable := n.Field("name"); variable.Exists() {
		l.declare(name(variable), 0, subject)
	}
	return test
}

// positions matches the parts of subject against the children of n.
func (l *lowerer) positions(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	for position, item := range lower.Numbered(n) {
		test = l.Both(test, l.Match(item.Last(), l.Part(subject, position)))
	}
	return test
}

// query lowers a query expression as the loops that it stands for.
func (l *lowerer) query(n syntax.Node) ir.ExprID {
	var selected ir.ExprID
	l.Block()
	for clause := range n.Children() {
		switch clause.Kind() {
		case "from_clause", "join_clause":
			in := clause.Find("in")
			var typ ir.ExprID
			if clause.Child(0) != in.Previous() {
				typ = l.typ(clause.Child(0))
			}
			element := l.Elem(l.Node(after(clause, "in")))
			l.declare(name(in.Previous()), typ, element)
			l.Statement(after(clause, "on"))
			l.Statement(after(clause, "equals"))
			if into := clause.Find("join_into_clause"); into.Exists() {
				l.declare(name(into.Last()), l.Apply(l.Builtin("IEnumerable"), l.TypeOf(element)), 0)
			}
		case "let_clause":
			l.declare(name(clause.Child(0)), 0, l.Node(clause.Last()))
		case "select_clause":
			selected = l.Node(clause.Last())
		case "group_clause":
			element := l.TypeOf(l.Node(clause.Child(0)))
			selected = l.Cast(0, l.Apply(l.Builtin("IGrouping"), l.TypeOf(l.Node(clause.Last())), element))
		case "identifier": // after `into`
			l.declare(name(clause), 0, selected)
		default:
			l.Statements(clause)
		}
	}
	l.Leave()
	return l.Cast(0, l.Apply(l.Builtin("IEnumerable"), l.TypeOf(selected)))
}
