package cpp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// mention is a name in an expression.
type mention struct {
	expr  ir.ExprID
	value ir.ExprID // the name, or its address
	token *lex.Token
}

// expressions lowers whatever expressions there are among tokens, and returns the last.
func (l *lowerer) expressions(ts lex.Tokens) ir.ExprID {
	var last ir.ExprID
	for _, x := range l.arguments(ts) {
		l.Eval(last)
		last = x
	}
	return last
}

// commas lowers an expression whose value is not passed on, with any commas in it.
func (l *lowerer) commas(c *cursor) ir.ExprID {
	x := l.assignment(c)
	for c.accept(",") {
		l.Eval(x)
		x = l.assignment(c)
	}
	return x
}

// arguments lowers a list. A macro's may hold types and statements, whose values are
// unknown. The result is valid until the next push.
func (l *lowerer) arguments(ts lex.Tokens) []ir.ExprID {
	height := l.Height()
	for c := (&cursor{Tokens: ts}); !c.done(); c.at++ {
		var field string
		if c.sees(".") && c.At(c.at+2).IsOneOf("={") {
			field = c.At(c.at + 1).Text
			c.at += 2
			c.accept("=")
		}
		var x ir.ExprID
		if c.sees("throw") { // only a macro says whether it runs
			l.Perhaps(func() { l.value(c) })
		} else if x = l.value(c); c.accept("...") {
			x = l.Spread(x)
		}
		for !c.done() && !c.sees(",") {
			start := c.at
			if x = 0; c.accept(";") {
				continue
			} else if c.token().Kind == lex.ControlWord {
				l.Perhaps(func() { l.statement(c) })
			} else if l.value(c); c.at == start {
				c.at++
			}
		}
		if field != "" {
			x = l.Named(field, x)
		}
		l.Push(x)
	}
	return l.Pop(height)
}

// value lowers an expression that is passed, stored or returned.
func (l *lowerer) value(c *cursor) ir.ExprID {
	x := l.assignment(c)
	if x != 0 && x == l.named.value {
		l.listed = append(l.listed, l.refer())
		l.named = mention{}
	}
	return x
}

// refer records that the latest name is used as a value, and returns it.
func (l *lowerer) refer() ir.ExprID {
	return l.Site(ir.ReferenceSite, l.named.expr, lex.SpanOf(l.named.token, l.named.token))
}

// assignment lowers an expression without commas. If there is none it does not move.
func (l *lowerer) assignment(c *cursor) ir.ExprID {
	if !l.descend(c.token()) {
		c.until(";")
		return 0
	}
	defer l.ascend()
	start := c.at
	x := l.typedAs(l.binary(c, 1))
	switch t := c.token(); {
	case c.at == start:
	case t.Text == "?":
		return l.choice(c, x, c.since(start))
	case t.Text == "=":
		c.at++
		value := l.value(c)
		if l.assign(x, ir.NoOp, value); l.Exprs[x].Kind == ir.Call { // a macro may declare the variable
			return value
		}
	case t.Kind == lex.Punctuation && strings.HasSuffix(t.Text, "="):
		c.at++
		op := ir.BinaryOp(strings.TrimSuffix(t.Text, "="))
		l.assign(x, op, l.Binary(op, x, l.value(c)))
	}
	return x
}

// choice lowers `? a : b`, given the condition.
func (l *lowerer) choice(c *cursor, cond ir.ExprID, written lex.Tokens) ir.ExprID {
	l.If(0)
	l.BareArm()
	l.When(cond, l.TextOf(written))
	if c.at++; c.sees(":") {
		l.Give(cond)
	} else {
		l.Give(l.value(c))
	}
	if c.accept(":") {
		l.BareArm()
		l.Give(l.value(c))
	}
	return l.End()
}

// assign gives a value to a target. A local array or pointer holds the functions that are
// stored in it; one with no written type is left alone, as it would take the value's.
func (l *lowerer) assign(target ir.ExprID, op ir.Op, value ir.ExprID) {
	l.Assign(target, op, value)
	holder := target
	for kind := l.Exprs[holder].Kind; kind == ir.Index || kind == ir.Await; kind = l.Exprs[holder].Kind {
		holder = l.Exprs[holder].X()
	}
	if e := l.Exprs[holder]; holder != target && op == ir.NoOp && e.Kind == ir.Name && l.typed[ir.Str(e.A)] {
		l.Assign(holder, ir.Into, value)
	}
}

// step lowers the `++` or the `--` of a target, and returns that.
func (l *lowerer) step(target ir.ExprID, operator string) ir.ExprID {
	if op := ir.BinaryOp(operator[1:]); target != 0 {
		l.assign(target, op, l.Binary(op, target, l.Integer(1)))
	}
	return target
}

func (l *lowerer) unary(c *cursor) ir.ExprID {
	t := c.token()
	if t.Kind == lex.Identifier {
		return l.postfix(c)
	}
	if !l.descend(t) {
		c.until(";")
		return 0
	}
	defer l.ascend()
	switch c.at++; t.Text {
	case "*", "co_await":
		return l.Await(l.unary(c))
	case "&":
		x := l.unary(c)
		address := l.Unary(ir.AddressOf, x)
		if x == 0 {
			return 0
		} else if x == l.named.value && !isFieldName(l.named.token.Text) { // it may be a function
			l.named.value = address
			return address
		}
		return l.Cast(address, l.pointerTo(l.TypeOf(x)))
	case "!", "not", "-", "+", "~":
		return l.Unary(ir.UnaryOp(t.Text), l.unary(c))
	case "++", "--":
		return l.step(l.unary(c), t.Text)
	case "&&": // the address of a label
		if c.TakesLabel(c.at - 1) {
			c.at++
			return 0
		}
	case "sizeof", "alignof", "noexcept", "typeid", "requires":
		return l.query(t.Text, c)
	case "throw":
		start := c.at - 1
		thrown := l.assignment(c)
		if c.Is(start+1, "new") {
			thrown = l.Await(thrown)
		}
		l.Raise(thrown, spanOf(c.since(start)))
		return 0
	case "co_yield":
		l.Yield(l.value(c))
		return 0
	case "delete":
		if c.sees("[") {
			c.group()
		}
		l.Eval(l.Unary(ir.OtherOp, l.unary(c)))
		return 0
	case "new":
		return l.allocation(c)
	case "::":
		if c.sees("new") || c.sees("delete") {
			return l.unary(c)
		}
	case "(":
		if c.at--; l.isCast(c) {
			typ := l.typeID(c.group())
			return l.cast(l.unary(c), typ)
		}
		return l.postfix(c)
	}
	c.at--
	return l.postfix(c)
}

// query lowers what follows an operator that asks about its operand, and does not run it.
func (l *lowerer) query(operator string, c *cursor) ir.ExprID {
	switch c.accept("..."); {
	case operator == "requires":
		if c.sees("(") {
			c.group()
		}
		return 0
	case !c.sees("("):
		l.Unevaluated(func() ir.ExprID { return l.unary(c) })
	case l.isCast(c):
		l.typeID(c.group())
	default:
		l.unevaluated(c.group())
	}
	switch operator {
	case "typeid":
		return 0
	case "noexcept":
		return l.Scalar("bool", operator)
	}
	return l.Scalar("size_t", operator)
}

// cast keeps a function's name as it is, so that it is still passed on. An unknown type is mostly `void *`.
func (l *lowerer) cast(x, typ ir.ExprID) ir.ExprID {
	if x != 0 && x == l.named.value {
		l.refer()
	}
	if typ == 0 {
		typ = l.pointerTo(0)
	}
	return l.Cast(x, typ)
}

// isCast reports whether the parentheses at the cursor hold a type, before an operand.
func (l *lowerer) isCast(c *cursor) bool {
	inner, after := c.Inside(c.at), c.Skip(c.at)
	if first := inner.At(0); first.IsSpecifier() && first.Kind != lex.Identifier {
		return !inner.At(1).IsOneOf("({") || isNestedDeclarator(inner, 1)
	}
	n := nameAt(inner, 0, false)
	if !n.exists() || len(n.Tokens) == 1 && l.Locals[n.text()] {
		return false
	}
	if last := &inner[len(inner)-1]; len(n.Tokens) < len(inner) {
		return last.IsOneOf("*&") || last.Text == "const"
	}
	next := c.At(after)
	if next.Text == "(" { // (std::max)(a, b) is a call
		return isOneArgument(c.Inside(after))
	}
	return next.Kind == lex.Identifier || next.Kind == lex.Constant || next.Kind == lex.StringLiteral || next.Text == "this" || n.scalar() != ""
}

// allocation lowers what follows `new`.
func (l *lowerer) allocation(c *cursor) ir.ExprID {
	if c.sees("(") {
		l.expressions(c.group())
	}
	s := l.specifiers(c, nil, true)
	pointers := 1
	for c.accept("*") {
		pointers++
	}
	for c.sees("[") {
		l.expressions(c.group())
	}
	var inner lex.Tokens
	if c.token().IsOneOf("({") {
		inner = c.group()
	}
	var made ir.ExprID
	if pointers == 1 && s.scalar == "" && s.typ.exists() {
		made = l.Site(ir.CallSite, l.New(l.name(s.typ), l.arguments(inner)...), lex.SpanOf(s.typ.At(s.typ.last), c.previous()))
	} else {
		made = l.expressions(inner)
	}
	return l.Cast(made, l.baseType(&s, pointers))
}
