package swift

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// The grammar groups operators at random: it reads `a == b && c` as `a == (b && c)`, and
// `a + b.f()` as `(a + b).f()`. So an operation is laid out as a row of terms, and grouped again.

// term is an operand, or an operator's token.
type term struct {
	syntax.Node
	isOperator bool
}

// The precedences of operators, the loosest first.
const (
	ternary = iota + 1
	custom
	disjunction
	conjunction
	comparison
	coalescing
	casting
	ranging
	addition
	multiplication
	shift
)

func precedenceOf(operator syntax.Node) int {
	switch operator.Text() {
	case "?":
		return ternary
	case "||":
		return disjunction
	case "&&":
		return conjunction
	case "==", "!=", "===", "!==", "<", "<=", ">", ">=", "~=":
		return comparison
	case "??":
		return coalescing
	case "is", "as", "as?", "as!":
		return casting
	case "...", "..<":
		return ranging
	case "+", "-", "|", "^", "&+", "&-":
		return addition
	case "*", "/", "%", "&", "&*":
		return multiplication
	case "<<", ">>", "&<<", "&>>":
		return shift
	}
	return custom
}

func isOperation(n syntax.Node) bool {
	switch n.Kind() {
	case "additive_expression", "multiplicative_expression", "comparison_expression", "equality_expression", "conjunction_expression",
		"disjunction_expression", "nil_coalescing_expression", "ternary_expression", "range_expression", "open_start_range_expression",
		"bitwise_operation", "infix_expression", "as_expression", "check_expression":
		return true
	}
	return n.Kind() == "prefix_expression" && !n.Has(".")
}

// headOf returns what a chain of members, calls and subscripts starts with.
func headOf(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "navigation_expression", "call_expression", "postfix_expression", "open_end_range_expression":
			n = n.Child(0)
		case "try_expression", "await_expression":
			n = n.Last()
		default:
			return n
		}
	}
}

// ownHead returns the part of n that a member or a call after it applies to.
func ownHead(n syntax.Node) syntax.Node {
	for isOperation(n) || n.Kind() == "try_expression" || n.Kind() == "await_expression" {
		n = n.Last()
	}
	return n
}

// layOut appends the terms of n.
func (l *lowerer) layOut(n syntax.Node) {
	if head := headOf(n); !isOperation(head) {
		l.terms = append(l.terms, term{Node: n})
		return
	} else if n.Kind() == "try_expression" || n.Kind() == "await_expression" {
		l.layOut(n.Last())
		return
	} else if head != n { // the chain stands for the last operand, which starts it
		l.layOut(head)
		l.terms[len(l.terms)-1] = term{Node: n}
		return
	}
	for child := range n.All() {
		switch kind := child.Kind(); {
		case kind == syntax.ErrorKind:
			l.Statement(child)
		case child.FieldName() == "if_true":
			l.terms = append(l.terms, term{Node: child})
		case kind == "custom_operator", kind == "as_operator", kind == "bang", !child.IsNamed() && kind != "nil":
			l.terms = append(l.terms, term{child, true})
		case child.IsChild() || kind == "nil":
			l.layOut(child)
		}
	}
}

// operation lowers an expression that has operators outside all brackets.
func (l *lowerer) operation(n syntax.Node) ir.ExprID {
	start := len(l.terms)
	l.layOut(n)
	r := row{l, l.terms[start:]}
	x := r.group(ternary)
	for len(r.rest) > 0 { // broken source
		x = r.group(ternary)
	}
	l.terms = l.terms[:start]
	return x
}

// row is the terms of an operation that are yet to be lowered.
type row struct {
	*lowerer
	rest []term
}

func (r *row) take() (next term) {
	if len(r.rest) > 0 {
		next, r.rest = r.rest[0], r.rest[1:]
	}
	return next
}

// text returns the source of the terms up to the first operator that is looser than a precedence.
func (r *row) text(precedence int) (text string) {
	for i, t := range r.rest {
		if t.isOperator && i > 0 && !r.rest[i-1].isOperator && precedenceOf(t.Node) < precedence {
			break
		}
		text = r.Through(text, t.Text())
	}
	return text
}

// operand lowers one, with the operators before it.
func (r *row) operand() ir.ExprID {
	switch next := r.take(); {
	case !next.isOperator:
		return r.expecting(next.Node, r.primary)
	case precedenceOf(next.Node) == ranging:
		return r.Literal("Range", r.operand())
	default:
		return r.Unary(ir.UnaryOp(next.Text()), r.operand())
	}
}

// group lowers terms as far as their operators have some precedence.
func (r *row) group(loosest int) ir.ExprID {
	from := r.rest
	x := r.operand()
	for len(r.rest) > 0 && r.rest[0].isOperator && r.rest[0].Text() != ":" && precedenceOf(r.rest[0].Node) >= loosest {
		token := r.take()
		precedence, op := precedenceOf(token.Node), ir.BinaryOp(token.Text())
		second := func() ir.ExprID {
			implied := len(r.rest) > 0 && strings.HasPrefix(r.rest[0].Text(), ".")
			y := r.group(precedence + 1)
			if implied && (precedence == comparison || precedence == coalescing) { // state == .idle
				r.Cast(y, r.TypeOf(x))
			}
			return y
		}
		switch {
		case precedence == ternary:
			r.If(0)
			r.BareArm()
			r.When(x, (&row{r.lowerer, from}).text(custom))
			r.Give(r.Value(r.take().Node))
			r.take()
			r.BareArm()
			r.Give(r.group(ternary))
			x = r.End()
		case token.Text() == "is":
			x = r.Binary(ir.IsA, x, r.typ(r.take().Node))
		case precedence == casting:
			x = r.Cast(x, r.typ(r.take().Node))
		case precedence == ranging:
			x = r.Literal("Range", x, second())
		case op.IsShortCircuit():
			x = r.ShortCircuit(op, x, r.Through(token.Text(), r.text(precedence+1)), second)
		case token.Text() == "~=":
			x = r.Binary(ir.Matches, second(), x)
		case precedence == custom: // only its declaration says what it gives
			r.Eval(r.Binary(op, x, second()))
			x = 0
		case r.Exprs[x].Kind == ir.Scalar && op < ir.ShiftLeft: // 2 * unit
			y := second()
			x = r.Cast(r.Binary(op, x, y), r.TypeOf(y))
		default:
			x = r.Binary(op, x, second())
		}
	}
	return x
}
