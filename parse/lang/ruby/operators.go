package ruby

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) unary(n syntax.Node) ir.ExprID {
	operand := n.Field("operand")
	if n.Has("defined?") { // its operand is not run
		if operand.Kind() == "parenthesized_statements" {
			operand = operand.Child(0)
		}
		if isConstantPath(operand) || strings.HasSuffix(operand.Kind(), "_variable") {
			return l.Binary(ir.Matches, l.Node(operand), 0)
		}
		return 0
	}
	if operand.Kind() == "string" && !n.Has("!") { // `+"a"` and `-"a"` only thaw and freeze it
		return l.Node(operand)
	}
	return l.Unary(ir.UnaryOp(n.Field("operator").Kind()), l.Node(operand))
}

func (l *lowerer) binary(n syntax.Node) ir.ExprID {
	left, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	x := l.Node(left)
	switch operator.Kind() {
	case "===":
		return l.caseEquality(x, l.Node(right), isConstantPath(left))
	case "!~":
		return l.Unary(ir.Not, l.Binary(ir.Matches, x, l.Node(right)))
	case "<=>":
		return l.Cast(l.Binary(ir.OtherOp, x, l.Node(right)), l.Builtin("Integer"))
	case "<<":
		return l.appended(left, x, l.Node(right))
	}
	return l.operate(operator.Kind(), x, operator, right)
}

// operate applies an operator. Of some, the result is that of the first operand's method.
func (l *lowerer) operate(sign string, x ir.ExprID, operator, right syntax.Node) ir.ExprID {
	value := l.Operate(ir.BinaryOp(sign), x, operator, right)
	switch sign {
	case "-", "&", "*", "/", "%":
		return l.Cast(value, l.TypeOf(l.Call(l.Member(x, sign), l.Exprs[value].Y())))
	}
	return value
}

// appended lowers `x << y`, which changes x: a variable that was given text has more, and
// anything else has another item.
func (l *lowerer) appended(left syntax.Node, x, y ir.ExprID) ir.ExprID {
	for left.Field("operator").Kind() == "<<" {
		left = left.Field("left")
	}
	if left.Kind() == "identifier" && l.textIn(left.Text()) != 0 {
		value := l.Joined(x, y)
		l.assignLocal(left.Text(), value).Op = ir.Add
		return value
	}
	l.Store(l.Index(x, 0), 0, y)
	return l.Binary(ir.ShiftLeft, x, y)
}

// textIn returns the string that a variable was last given, not long ago, before any were
// appended. It is zero if there is none.
func (l *lowerer) textIn(variable string) (text ir.ExprID) {
	const recent = 64
	if _, ok := l.locals[variable]; !ok {
		return 0
	}
	name := l.Str(variable)
	for _, bind := range slices.Backward(l.Binds[max(0, len(l.Binds)-recent):]) {
		if bind.Name != name {
			continue
		}
		if kind := l.Exprs[bind.Value].Kind; kind == ir.String || kind == ir.Text {
			text = bind.Value
		}
		if bind.Op != ir.Add {
			break
		}
	}
	return text
}

// operatorAssignment lowers `a += b` and its kin. `a ||= b` is `a || (a = b)`.
func (l *lowerer) operatorAssignment(n syntax.Node) ir.ExprID {
	left, operator, right := n.Field("left"), n.Field("operator"), n.Field("right")
	var old, receiver ir.ExprID
	switch _, known := l.locals[left.Text()]; {
	case left.Kind() == "call":
		method := left.Field("method")
		receiver = l.Node(left.Field("receiver"))
		old = l.Site(ir.CallSite, l.Call(l.Member(receiver, method.Text())), lower.Span(method))
	case left.Kind() == "element_reference":
		old = l.element(left)
	case known || left.Kind() != "identifier":
		old = l.Node(left)
	}
	update := func(op ir.Op, value ir.ExprID) ir.ExprID {
		switch kind := l.Exprs[l.Plain(old)].Kind; {
		case left.Kind() == "call":
			l.setter(left, receiver, value)
		case kind == ir.Member || kind == ir.Index:
			l.Assign(old, op, value)
		default:
			last := len(l.Binds)
			if l.Receive(left, value); last < len(l.Binds) {
				l.Binds[last].Op = op
			}
		}
		return value
	}
	sign := strings.TrimSuffix(operator.Kind(), "=")
	op := ir.BinaryOp(sign)
	if op.IsShortCircuit() {
		return l.ShortCircuit(op, old, l.Through(operator.Text(), right.Text()), func() ir.ExprID { return update(ir.NoOp, l.Node(right)) })
	}
	return update(op, l.operate(sign, old, operator, right))
}
