package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var typeofTypes = map[string]string{"string": stringType, "number": numberType, "boolean": booleanType}

// binary lowers an operator, and says what it proves of its first operand.
func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	x := l.Lower(n)
	switch e := l.Exprs[x]; e.Op {
	case ir.IsA:
		return l.ProvesType(x, e.X(), e.Y())
	case ir.Equal, ir.NotEqual:
		left, right := n.Field("left"), n.Field("right")
		subject, by := l.tagTest(e.X(), e.Y())
		if typ := typeofTypes[unquote(right)]; typ != "" && right.Kind() == "string" && left.Field("operator").Kind() == "typeof" {
			subject, by = l.Exprs[l.Exprs[e.X()].X()].X(), l.Builtin(typ) // see unary
		}
		same, other := ir.Finding{Kind: ir.Narrowed, Subject: subject, By: by}, ir.Finding{Kind: ir.Excluded, Subject: subject, By: by}
		if e.Op == ir.NotEqual {
			same, other = other, same
		}
		return l.Proves(x, same, other)
	}
	return l.numeric(x)
}

// tagTest returns the parts of the Finding for `subject.kind === tag`, if the tag is a string or is named like a constant.
func (l *lowerer) tagTest(compared, tag ir.ExprID) (subject, by ir.ExprID) {
	member, x := l.Exprs[l.Plain(compared)], l.Exprs[tag]
	if x.Kind == ir.Member { // Kind.Add
		x = l.Exprs[x.X()]
	}
	if member.Kind != ir.Member || l.untyped || x.Kind != ir.String && (x.Kind != ir.Name || !isCapitalised(l.Spelling(ir.Str(x.A)))) {
		return 0, 0
	}
	return member.X(), l.Pair(l.String(l.Spelling(ir.Str(member.B))), tag)
}

func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// numeric gives its type to arithmetic. Only `+` can make anything but a number.
func (l *lowerer) numeric(x ir.ExprID) ir.ExprID {
	if op := l.Exprs[x].Op; op.IsArithmetic() && op != ir.Add {
		return l.Cast(x, l.Builtin(numberType))
	}
	return x
}

func (l *lowerer) unary(n syntax.Node) ir.ExprID {
	operator, x := n.Field("operator").Kind(), l.Node(n.Field("argument"))
	switch operator {
	case "void":
		l.Eval(x)
		return l.Scalar(nullType, "undefined")
	case "typeof":
		return l.Cast(l.Unary(ir.OtherOp, x), l.Builtin(stringType))
	case "delete":
		if l.Exprs[l.Plain(x)].Kind == ir.Member {
			l.Assign(x, ir.OtherOp, 0)
		}
		return l.Cast(l.Unary(ir.OtherOp, x), l.Builtin(booleanType))
	}
	return l.numeric(l.Unary(ir.UnaryOp(operator), x))
}

// augmentedAssignment lowers `x += y` and its kin. `x ||= y` assigns only if it gets to y.
func (l *lowerer) augmentedAssignment(n syntax.Node) ir.ExprID {
	target, op := l.Node(bare(n.Field("left"))), ir.BinaryOp(strings.TrimSuffix(n.Field("operator").Text(), "="))
	assign := func(value ir.ExprID) ir.ExprID {
		l.Assign(target, op, value)
		return value
	}
	if op.IsShortCircuit() {
		return l.ShortCircuit(op, target, n.Text(), func() ir.ExprID { return assign(l.Value(n.Field("right"))) })
	}
	return assign(l.numeric(l.Binary(op, target, l.Node(n.Field("right")))))
}

// isTested reports whether n stands where a condition, or a part of one, may.
func isTested(n syntax.Node) bool {
	switch n.Parent().Kind() {
	case "parenthesized_expression", "unary_expression", "binary_expression", "ternary_expression":
		return true
	}
	return n.Parent().FieldName() == "condition"
}
