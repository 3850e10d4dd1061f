package cpp

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// operand is an expression, and the one whose type it has.
type operand struct{ x, like ir.ExprID }

// typedAs returns an operand with its type. An operator may be the program's own, so its
// result is taken to be like its first operand, unless a constant says more.
func (l *lowerer) typedAs(o operand) ir.ExprID {
	if o.like == o.x {
		return o.x
	}
	return l.Cast(o.x, l.TypeOf(o.like))
}

// operatorAt returns the binary operator at the cursor, how tightly it binds, and how many
// tokens spell it. If there is none, it binds by zero.
func operatorAt(c *cursor) (op ir.Op, binds, size int) {
	t := c.token()
	if t.Kind != lex.Punctuation {
		return ir.NoOp, 0, 0
	}
	switch t.Text {
	case "||", "or":
		binds = 1
	case "&&", "and":
		binds = 2
	case "|":
		binds = 3
	case "^":
		binds = 4
	case "&":
		binds = 5
	case "==", "!=":
		binds = 6
	case "<", "<=", ">", ">=":
		if binds = 7; t.Text == "<=" && c.Is(c.at+1, ">") {
			return ir.OtherOp, 8, 2
		} else if t.Text == ">" && c.Is(c.at+1, ">") {
			return ir.ShiftRight, 9, 2
		}
	case "<<":
		binds = 9
	case "+", "-":
		binds = 10
	case "*", "/", "%":
		binds = 11
	default:
		return ir.NoOp, 0, 0
	}
	return ir.BinaryOp(t.Text), binds, 1
}

// binary lowers operands, and the operators between them that bind at least so tightly.
func (l *lowerer) binary(c *cursor, loosest int) operand {
	start := c.at
	x := l.unary(c)
	left := operand{x, x}
	for c.at > start {
		op, binds, size := operatorAt(c)
		if binds < loosest {
			break
		}
		at := c.at
		if c.at += size; op.IsShortCircuit() {
			x = l.ShortCircuit(op, left.x, "", func() ir.ExprID {
				right := l.binary(c, binds+1)
				l.Decision(l.TextOf(c.since(at)))
				return right.x
			})
			left = operand{x, x}
		} else {
			left = l.operate(op, left, l.binary(c, binds+1))
		}
	}
	return left
}

func (l *lowerer) operate(op ir.Op, left, right operand) operand {
	isText := l.isText(left.like)
	isShift := op == ir.ShiftLeft || op == ir.ShiftRight
	if op.IsTest() || !isShift && !isText && l.isTypedConstant(right.like) {
		x := l.Binary(op, l.typedAs(left), l.typedAs(right))
		return operand{x, x}
	}
	x := l.Binary(op, left.x, right.x)
	switch {
	case op == ir.OtherOp: // <=> gives what compares like a number
		return operand{x, l.Integer(0)}
	case !isShift && (isText || l.Exprs[left.like].Kind == ir.Integer):
		return operand{x, right.like}
	}
	return operand{x, left.like}
}

func (l *lowerer) isText(x ir.ExprID) bool {
	return l.Exprs[x].Kind == ir.String || l.Exprs[x].Kind == ir.Text
}

// isTypedConstant reports whether x is `1.0`, `1u`, `sizeof(T)`, `double(n)` or the like, which may widen a sum.
func (l *lowerer) isTypedConstant(x ir.ExprID) bool {
	e := l.Exprs[x]
	return e.Kind == ir.Scalar || e.Kind == ir.Cast && l.Exprs[e.Y()].Kind == ir.Builtin
}
