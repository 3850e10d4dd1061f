package python

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// comparison lowers a chain of comparisons: `a < b < c` is `a < b and b < c`.
func (l *lowerer) comparison(n syntax.Node) (whole ir.ExprID) {
	x := l.Node(n.Child(0))
	for operator := range n.Fields("operators") {
		operand := operator.Next()
		for operand.Exists() && !operand.IsChild() {
			operand = operand.Next()
		}
		y := l.Node(operand)
		whole, x = l.joinTests(ir.And, whole, l.compare(x, operator.Kind(), y, operand)), y
	}
	return whole
}

// compare applies one comparison, whose second operand is written. `type(x) is C` tells the type of x.
func (l *lowerer) compare(x ir.ExprID, operator string, y ir.ExprID, written syntax.Node) ir.ExprID {
	var found ir.Finding
	if class := l.Exprs[x]; class.Kind == ir.Meta && l.Exprs[class.X()].Kind == ir.TypeOf && l.isTypeName(written) {
		found = ir.Finding{Kind: ir.Narrowed, Subject: l.Exprs[class.X()].X(), By: y}
	}
	switch operator {
	case "is", "==":
		return l.Proves(l.Binary(ir.Equal, x, y), found, ir.Finding{})
	case "is not", "!=":
		return l.Proves(l.Binary(ir.NotEqual, x, y), ir.Finding{}, found)
	case "not in":
		return l.Unary(ir.Not, l.Binary(ir.In, x, y))
	}
	return l.Binary(ir.BinaryOp(operator), x, y)
}

// joinTests joins two tests, either of which may be missing, without a decision point.
func (l *lowerer) joinTests(op ir.Op, x, y ir.ExprID) ir.ExprID {
	if x == 0 || y == 0 {
		return max(x, y)
	}
	return l.Binary(op, x, y)
}

// noteTest says what the call n, if it is a condition, proves of its first argument.
func (l *lowerer) noteTest(n syntax.Node, call ir.ExprID, args []ir.ExprID) {
	switch n.Parent().Kind() {
	case "if_statement", "elif_clause", "while_statement", "if_clause", "assert_statement",
		"conditional_expression", "not_operator", "boolean_operator", "parenthesized_expression":
	default:
		return
	}
	subject := args[0]
	if first := n.Field("arguments").Child(0); first.Kind() == "named_expression" {
		subject = l.name(first.Field("name").Text())
	}
	switch name := n.Field("function").Text(); {
	case name == "isinstance" && len(args) == 2:
		l.ProvesType(call, subject, l.classes(args[1]))
	case name == "issubclass" && len(args) == 2:
		l.ProvesType(call, subject, l.Meta(l.classes(args[1])))
	case name != "hasattr" && name != "callable" && name != "len" && name != "any" && name != "all":
		l.Proves(call, ir.Finding{Kind: ir.Guarded, Subject: subject, By: call}, ir.Finding{})
	}
}

// classes turns a class, or a tuple of classes, into a type.
func (l *lowerer) classes(x ir.ExprID) ir.ExprID {
	if e := l.Exprs[x]; e.Kind == ir.Tuple {
		return l.Union(l.list(e.Items())...)
	}
	return x
}
