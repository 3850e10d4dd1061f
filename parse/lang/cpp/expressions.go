package cpp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// mention is a name in an expression.
type mention struct {
	expr  ir.ExprID
	token *lex.Token
}

// expressions lowers whatever expressions there are among tokens, and returns the last.
func (l *lowerer) expressions(ts lex.Tokens) ir.ExprID {
	if values := l.arguments(ts); len(values) > 0 {
		return values[len(values)-1]
	}
	return 0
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
		x := l.value(c)
		if c.accept("...") {
			x = l.Spread(x)
		}
		for !c.done() && !c.sees(",") {
			start := c.at
			if x = 0; c.sees(";") || c.token().Kind == lex.ControlWord {
				l.statement(c)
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
	if x != 0 && x == l.named.expr {
		l.listed = append(l.listed, l.Site(ir.ReferenceSite, x, lex.SpanOf(l.named.token, l.named.token)))
		l.named = mention{}
	}
	return x
}

// assignment lowers an expression without commas. If there is none it does not move.
func (l *lowerer) assignment(c *cursor) ir.ExprID {
	if !l.descend(c.token()) {
		c.until(";")
		return 0
	}
	defer l.ascend()
	start := c.at
	x := l.binary(c)
	switch t := c.token(); {
	case c.at == start:
	case t.Text == "?":
		c.at++
		l.branch(c.since(start))
		if !c.sees(":") {
			x = l.value(c)
		}
		if c.accept(":") {
			x = l.Union(x, l.value(c))
		}
	case t.Text == "=":
		c.at++
		value := l.value(c)
		if e := l.Exprs[x]; e.Kind == ir.Name && value != 0 {
			l.Bind(ir.Assign, l.Spelling(ir.Str(e.A)), 0, value)
		} else if value != 0 {
			l.Store(x, 0, value)
		}
	case t.Kind == lex.Punctuation && strings.HasSuffix(t.Text, "="):
		c.at++
		l.value(c)
	}
	return x
}

// binary lowers operands and the operators between them. Only the type of the whole
// matters, so precedence does not.
func (l *lowerer) binary(c *cursor) ir.ExprID {
	start := c.at
	x, isTest := l.unary(c), false
	for c.at > start && c.token().Kind == lex.Punctuation {
		at, operator := c.at, c.token().Text
		switch operator {
		case ">":
			if c.Is(at+1, ">") {
				c.at++
			} else {
				isTest = true
			}
		case "&&", "||", "and", "or", "==", "!=", "<", "<=", ">=":
			isTest = true
		case "+", "-", "*", "/", "%", "<<", "&", "|", "^":
		default:
			return l.resultOf(x, isTest)
		}
		c.at++
		right := l.unary(c)
		switch operator {
		case "&&", "||", "and", "or":
			l.branch(c.since(at))
		}
		switch left := l.Exprs[x].Kind; {
		case left == ir.String || left == ir.Integer:
			x = right
		case l.Exprs[right].Kind == ir.Literal && operator != "<<":
			x = l.Operator(x, right)
		}
		l.named = mention{}
	}
	return l.resultOf(x, isTest)
}

func (l *lowerer) resultOf(x ir.ExprID, isTest bool) ir.ExprID {
	if isTest {
		return l.Literal("bool")
	}
	return x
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
		if x == 0 || x == l.named.expr && !isFieldName(l.named.token.Text) {
			return x // it may be a function
		}
		return l.Cast(0, l.pointerTo(l.TypeOf(x)))
	case "!", "not":
		l.unary(c)
		return l.Literal("bool")
	case "-", "+", "~", "++", "--":
		return l.unary(c)
	case "sizeof", "alignof", "noexcept", "typeid", "requires":
		if c.accept("..."); c.sees("(") {
			c.group()
		}
		if t.Text == "requires" || t.Text == "typeid" {
			return 0
		}
		return l.Literal("size_t")
	case "throw":
		start := c.at - 1
		thrown := l.assignment(c)
		if c.Is(start+1, "new") {
			thrown = l.Await(thrown)
		}
		l.Site(ir.RaiseSite, thrown, spanOf(c.since(start)))
		return 0
	case "delete", "co_yield":
		if c.sees("[") && t.Text == "delete" {
			c.group()
		}
		l.unary(c)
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

// cast keeps a function's name as it is, so that it is still passed on.
func (l *lowerer) cast(x, typ ir.ExprID) ir.ExprID {
	if x != 0 && x == l.named.expr {
		l.Site(ir.ReferenceSite, x, lex.SpanOf(l.named.token, l.named.token))
	}
	if typ == 0 {
		return 0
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
	if pointers == 1 && s.scalar == "" && s.typ.exists() {
		l.Site(ir.CallSite, l.New(l.name(s.typ), l.arguments(inner)...), lex.SpanOf(s.typ.At(s.typ.last), c.previous()))
	} else {
		l.expressions(inner)
	}
	return l.Cast(0, l.baseType(&s, pointers))
}
