package cpp

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// postfix lowers an operand with its calls, subscripts and members.
func (l *lowerer) postfix(c *cursor) ir.ExprID {
	start := c.at
	x, callee := l.primary(c)
	for c.at > start {
		switch t := c.token(); t.Text {
		case "(":
			x, callee = l.call(c, x, callee), name{}
		case "[":
			if c.Is(c.at+1, "[") {
				return x
			}
			x, callee = l.Index(x, l.expressions(c.group())), name{}
		case ".", "->":
			if c.at == start+1 && c.Is(start, "this") {
				x = l.Self()
			} else if t.Text == "->" {
				x = l.Await(x)
			}
			c.at++
			x, callee = l.member(c, x)
		case "++", "--":
			c.at++
		default:
			return x
		}
	}
	return x
}

// member lowers what follows a dot or an arrow.
func (l *lowerer) member(c *cursor, object ir.ExprID) (ir.ExprID, name) {
	if c.accept("*") { // a pointer to a member
		n := nameAt(c.Tokens, c.at, true)
		c.at += len(n.Tokens)
		return l.name(n), n
	}
	c.accept("template")
	n := nameAt(c.Tokens, c.at, true)
	switch c.at += len(n.Tokens); {
	case !n.exists() || n.Is(n.last, "~") || n.text() == lex.PastedName:
		return 0, name{}
	case n.isQualified(): // this->Base::f()
		return l.name(n), n
	}
	return l.applied(l.Member(object, n.text()), n.arguments()), n
}

// call lowers the arguments at the cursor. The callee's name is empty if it has none.
func (l *lowerer) call(c *cursor, callee ir.ExprID, n name) ir.ExprID {
	at, kind := c.token(), ir.CallSite
	if n.exists() {
		at = n.At(n.last)
	} else if callee == 0 || l.Exprs[callee].Kind == ir.Declared {
		kind = ir.ImpliedSite
	}
	var made ir.ExprID // what the library's function constructs from the arguments
	switch at.Text {
	case "make_unique", "make_shared":
		if e := l.Exprs[callee]; e.Kind == ir.Apply {
			made = l.Lists[e.Items()+1]
		}
	case "emplace_back", "emplace_front":
		if e := l.Exprs[callee]; e.Kind == ir.Member {
			made = l.TypeOf(l.Elem(e.X()))
		}
	}
	args := l.arguments(c.group())
	span := lex.SpanOf(at, c.previous())
	if made != 0 && (len(args) != 1 || at.Text[0] == 'm') { // one argument may be a finished element
		l.Site(ir.ImpliedSite, l.New(made, args...), span)
	}
	return l.Site(kind, l.Call(callee, args...), span)
}

// primary lowers the start of an operand, and returns the name that it ends in.
func (l *lowerer) primary(c *cursor) (ir.ExprID, name) {
	switch t := c.token(); {
	case t.Kind == lex.Constant:
		c.at++
		return l.constant(t.Text), name{}
	case t.Kind == lex.StringLiteral:
		return l.text(c), name{}
	case t.Kind == lex.TypeWord:
		if c.at++; c.token().IsOneOf("({") {
			l.expressions(c.group())
		}
		return l.Literal(withWord("", t.Text)), name{}
	case t.Text == "this":
		c.at++
		return l.Cast(0, l.pointerTo(l.TypeOf(l.Self()))), name{}
	case t.Text == "[":
		return l.lambda(c, ir.Decl{Flags: ir.Anonymous}), name{}
	case t.Text == "{" && isBlock(c.Inside(c.at)):
		l.statement(c)
		return 0, name{}
	case t.Text == "{":
		return l.construct(0, t, c, false), name{}
	case t.Text == "(":
		inner := c.group()
		return l.parenthesised(inner)
	case t.Text == "typename":
		c.at++
	}
	return l.namedOperand(c)
}

func (l *lowerer) parenthesised(inner lex.Tokens) (ir.ExprID, name) {
	start := 0
	if inner.Is(0, "*") {
		start = 1
	}
	if n := nameAt(inner, start, true); n.exists() && start+len(n.Tokens) == len(inner) {
		return l.assignment(&cursor{Tokens: inner}), n
	}
	return l.expressions(inner), name{}
}

func (l *lowerer) namedOperand(c *cursor) (ir.ExprID, name) {
	n := nameAt(c.Tokens, c.at, true)
	if len(n.Tokens) > 1 && n.Is(1, "<") && l.Locals[n.At(0).Text] { // a variable has no template arguments
		n = name{n.Tokens[:1], 0, 1}
	}
	if c.at += len(n.Tokens); !n.exists() {
		return 0, n
	}
	switch text := n.At(n.last).Text; {
	case c.sees("(") && (text == "static_cast" || text == "dynamic_cast" || text == "reinterpret_cast" || text == "const_cast" || text == "qobject_cast"):
		typ := l.typeID(n.arguments())
		return l.cast(l.expressions(c.group()), typ), name{}
	case c.sees("(") && n.Is(0, "std") && (text == "move" || text == "forward" || text == "ref" || text == "cref") && isOneArgument(c.Inside(c.at)):
		return l.expressions(c.group()), name{} // a cast, in effect
	case c.token().IsOneOf("({") && n.scalar() != "":
		l.expressions(c.group())
		return l.Literal(n.scalar()), name{}
	case c.sees("{") && !isBlock(c.Inside(c.at)) && (!n.isMacro() || c.token().Line == n.At(0).Line):
		return l.construct(l.name(n), n.At(n.last), c, true), name{}
	case c.token().Kind == lex.StringLiteral: // a macro that is joined to a string
		l.text(c)
		return l.SomeString(), name{}
	case len(n.Tokens) == 1 && l.Locals[text]:
		return l.name(n), n
	}
	l.named = mention{l.name(n), n.At(n.last)}
	return l.named.expr, n
}

func isOneArgument(ts lex.Tokens) bool {
	c := cursor{Tokens: ts}
	c.until(",")
	return len(ts) > 0 && c.done()
}

// isBlock reports whether braces hold statements, not values.
func isBlock(inner lex.Tokens) bool {
	c := cursor{Tokens: inner}
	c.until(";")
	switch inner.At(0).Text {
	case "if", "for", "while", "switch", "try":
		return true
	}
	return !c.done()
}

// construct lowers the braces at the cursor as a value of a type, or of the one expected.
func (l *lowerer) construct(typ ir.ExprID, at *lex.Token, c *cursor, written bool) ir.ExprID {
	inner, kind := c.group(), ir.ImpliedSite
	if written {
		kind = ir.CallSite
	} else if len(inner) > maxTemplateArguments && !hasName(inner) {
		return 0
	}
	return l.Site(kind, l.New(typ, l.arguments(inner)...), lex.SpanOf(at, c.previous()))
}

func hasName(ts lex.Tokens) bool {
	return slices.ContainsFunc(ts, func(t lex.Token) bool { return t.Kind == lex.Identifier })
}

// elements lowers the initialiser of an array. A table of constants can be huge, and tells nothing.
func (l *lowerer) elements(ts lex.Tokens, typ ir.ExprID, dimensions int) {
	if !hasName(ts) || !l.descend(ts.At(0)) {
		return
	}
	defer l.ascend()
	for c := (&cursor{Tokens: ts}); !c.done(); c.at++ {
		if c.sees("{") && dimensions > 1 {
			l.elements(c.group(), typ, dimensions-1)
		} else if c.sees("{") {
			l.construct(typ, c.token(), c, false)
		}
		l.expressions(c.until(","))
	}
}

func (l *lowerer) constant(text string) ir.ExprID {
	lower := strings.ToLower(text)
	isHex := strings.HasPrefix(lower, "0x")
	switch {
	case text == "true" || text == "false":
		return l.Literal("bool")
	case text == "nullptr" || text == "NULL":
		return l.Literal(nullType)
	case strings.HasSuffix(text, "'"):
		return l.Literal("char")
	case !isHex && strings.HasSuffix(lower, "f"):
		return l.Literal("float")
	case !isHex && strings.ContainsAny(lower, ".e"):
		return l.Literal("double")
	case strings.ContainsAny(lower, "_shm"): // a user-defined literal
		return 0
	case strings.Contains(lower, "u") && strings.Contains(lower, "l"):
		return l.Literal("size_t")
	case strings.Contains(lower, "u"):
		return l.Literal("unsigned")
	case strings.Contains(lower, "l"):
		return l.Literal("long")
	}
	return l.Integer(0)
}

// text lowers a string, with the strings, macros and suffixes that are joined to it.
func (l *lowerer) text(c *cursor) ir.ExprID {
	first, start := c.token(), c.at
	for c.token().Kind == lex.StringLiteral || c.token().Kind == lex.Identifier && (c.token().Line == c.previous().Line || c.Kind(c.at+1) == lex.StringLiteral) {
		c.at++
	}
	switch {
	case c.at == start+2 && c.previous().Start == first.End() && c.previous().IsWord(): // a user-defined literal
		return 0
	case c.at > start+1 || len(first.Text) < 2 || first.Text[0] != '"':
		return l.SomeString()
	}
	return l.String(first.Text[1 : len(first.Text)-1])
}
