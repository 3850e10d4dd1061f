package cpp

import (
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
			x = l.step(x, t.Text)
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
	return l.applied(l.Place(l.Member(object, n.text()), n.At(n.last).Text), n.arguments()), n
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
		x := l.Constant(c.Tokens, c.at)
		c.at = c.ConstantEnd(c.at)
		return x, name{}
	case t.Kind == lex.StringLiteral:
		return l.text(c, 0), name{}
	case t.Kind == lex.TypeWord:
		var x ir.ExprID
		if c.at++; c.token().IsOneOf("({") {
			x = l.expressions(c.group())
		}
		return l.Cast(x, l.Builtin(withWord("", t.Text))), name{}
	case t.Text == "this":
		c.at++
		return l.Cast(0, l.pointerTo(l.TypeOf(l.Self()))), name{}
	case t.Text == "[":
		return l.lambda(c, ir.Decl{Flags: ir.Anonymous}), name{}
	case t.Text == "{" && isBlock(c.Inside(c.at)):
		l.Perhaps(func() { l.block(c) }) // a macro's argument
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
	if inner.Is(0, "{") && inner.Skip(0) == len(inner) && isBlock(inner.Inside(0)) { // a statement expression
		return l.block(&cursor{Tokens: inner}), name{}
	}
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
		x := l.expressions(c.group()) // a cast, in effect
		if text == "move" {
			l.qualify(x, ir.Movable)
		}
		return x, name{}
	case c.token().IsOneOf("({") && n.scalar() != "":
		return l.Cast(l.expressions(c.group()), l.Builtin(n.scalar())), name{}
	case c.sees("{") && !isBlock(c.Inside(c.at)) && (!n.isMacro() || c.token().Line == n.At(0).Line):
		return l.construct(l.name(n), n.At(n.last), c, true), name{}
	case c.token().Kind == lex.StringLiteral: // a macro that is joined to a string
		return l.text(c, l.name(n)), name{}
	case len(n.Tokens) == 1 && l.Locals[text]:
		return l.name(n), n
	}
	x := l.name(n)
	l.named = mention{x, x, n.At(n.last)}
	return x, n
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
	} else if inner.IsHugeTable() {
		return 0
	}
	return l.Site(kind, l.New(typ, l.arguments(inner)...), lex.SpanOf(at, c.previous()))
}

// elements lowers the initialiser of an array.
func (l *lowerer) elements(ts lex.Tokens, typ ir.ExprID, dimensions int) ir.ExprID {
	if ts.IsHugeTable() || !l.descend(ts.At(0)) {
		return 0
	}
	defer l.ascend()
	height := l.Height()
	for c := (&cursor{Tokens: ts}); !c.done(); c.at++ {
		if c.sees("[") && c.Is(c.Skip(c.at), "=") { // [index] = value
			l.unevaluated(c.group())
			c.at++
		}
		if c.sees("{") && dimensions > 1 {
			l.Push(l.elements(c.group(), typ, dimensions-1))
		} else if c.sees("{") {
			l.Push(l.construct(typ, c.token(), c, false))
		}
		if rest := c.until(","); len(rest) > 0 {
			l.Push(l.expressions(rest))
		}
	}
	return l.Container(pointerType, l.Pop(height)...)
}

// text lowers a string, with the strings, macros and suffixes that are joined to it, after
// the macro whose value is first unless that is unknown.
func (l *lowerer) text(c *cursor, first ir.ExprID) ir.ExprID {
	start := c.at
	for c.token().Kind == lex.StringLiteral || c.token().Kind == lex.Identifier && (c.token().Line == c.previous().Line || c.Kind(c.at+1) == lex.StringLiteral) {
		c.at++
	}
	ts := c.since(start)
	if last := len(ts) - 1; ts[last].IsWord() && ts[last].Start == ts[last-1].End() && !isMacro(ts[last].Text) { // a user-defined literal
		var typ ir.ExprID
		switch ts[last].Text {
		case "s":
			typ = l.Builtin(stringType)
		case "sv":
			typ = l.Builtin(viewType)
		default:
			return l.Call(0, l.Adjacent(first, ts[:last]))
		}
		return l.Cast(l.Adjacent(first, ts[:last]), typ)
	}
	return l.Adjacent(first, ts)
}
