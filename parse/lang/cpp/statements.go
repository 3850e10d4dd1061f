package cpp

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

func (l *lowerer) statements(ts lex.Tokens) {
	for c := (&cursor{Tokens: ts}); !c.done(); {
		l.statement(c)
	}
}

// statement lowers one statement, and always moves on.
func (l *lowerer) statement(c *cursor) {
	t, start := c.token(), c.at
	if !l.descend(t) {
		c.at = len(c.Tokens)
		return
	}
	defer l.ascend()
	switch c.at++; t.Text {
	case ";", "", "try", "emit", "Q_EMIT":
		if t.Text == "emit" && c.token().Kind != lex.Identifier { // not Qt's keyword
			c.at--
			l.simple(c)
		}
	case "{":
		c.at--
		l.Enter(ir.BlockScope)
		l.statements(c.group())
		l.Leave()
	case "if":
		l.conditional(c)
	case "for", "while", "switch":
		l.Enter(ir.LoopScope)
		c.accept("co_await")
		l.header(c, t.Text != "switch")
		l.statement(c)
		l.Leave()
	case "do":
		l.Enter(ir.LoopScope)
		l.statement(c)
		l.Leave()
	case "catch":
		l.handler(c)
	case "case":
		c.until(":;")
		l.branch(c.since(start))
		c.accept(":")
	case "return", "co_return":
		if !c.sees(";") {
			l.Return(l.value(c))
		}
		c.accept(";")
	case "break", "continue", "goto", "static_assert":
		c.until(";")
		c.accept(";")
	case "using", "namespace":
		c.at--
		l.item(c)
	default:
		if t.IsWord() && c.accept(":") { // a label
			return
		}
		if c.at = attributeEnd(c.Tokens, start); c.at == start {
			l.simple(c)
		} else {
			l.statement(c)
		}
	}
}

// simple lowers a declaration or an expression. A macro may end one without a semicolon.
func (l *lowerer) simple(c *cursor) {
	start := c.at
	if startsDeclaration(c.Tokens, start) {
		l.declaration(c, start, nil)
	} else {
		for l.assignment(c); c.accept(","); {
			l.assignment(c)
		}
	}
	if c.at == start {
		c.at++
	} else if !c.accept(";") && c.IsApplied(start) && lex.IsLoopName(c.At(start).Text) {
		l.branch(c.since(start))
	}
}

// startsDeclaration reports whether the statement at i declares something.
func startsDeclaration(ts lex.Tokens, i int) bool {
	if t := ts.At(i); t.IsSpecifier() && t.Kind != lex.Identifier {
		return t.Kind != lex.TypeWord || !ts.At(i+1).IsOneOf("({") || isNestedDeclarator(ts, i+1)
	}
	n := nameAt(ts, i, false)
	if !n.exists() {
		return false
	}
	i += len(n.Tokens)
	if ts.At(i).IsSpecifier() {
		return !n.isMacro() || ts[i].Line == ts[i-1].Line
	}
	after := i
	for ts.At(after).IsOneOf("*&") || ts.Is(after, "&&") || ts.Is(after, "const") {
		after++
	}
	switch next := ts.At(after + 1); {
	case after == i:
		return isNestedDeclarator(ts, i) && ts.Is(i+1, "*") && ts.Is(ts.Skip(ts.Skip(i)), "=")
	case ts.Kind(after) != lex.Identifier:
		return false
	case next.IsOneOf("={:"):
		return true
	case ts.Is(i, "&&") || !next.IsOneOf(";,[("):
		return false
	}
	// `a * b(c)` is a product unless it is a whole statement.
	end := after + 1
	for ts.At(end).IsOneOf("[(") {
		end = ts.Skip(end)
	}
	return ts.At(end).IsOneOf(";,=")
}

// header lowers the parentheses of an if, a loop or a switch.
func (l *lowerer) header(c *cursor, decides bool) {
	start := c.at
	var inner lex.Tokens
	if c.token().Kind == lex.Identifier && c.Is(c.at+1, "(") { // if UNLIKELY(x)
		inner = c.take(c.Skip(c.at + 1))
	} else if c.sees("(") {
		inner = c.group()
	}
	if decides && len(inner) > 0 {
		l.branch(inner)
	} else if decides {
		l.branch(c.since(start - 1))
	}
	l.statements(inner)
}

// conditional lowers an if, and each else-if after it, without nesting.
func (l *lowerer) conditional(c *cursor) {
	l.Enter(ir.BlockScope)
	defer l.Leave()
	for {
		if t := c.token(); t.Kind == lex.QualifierWord || t.Kind == lex.Identifier && !c.Is(c.at+1, "(") {
			c.at++ // constexpr
		}
		l.header(c, true)
		if l.statement(c); !c.accept("else") {
			return
		}
		if !c.accept("if") {
			l.statement(c)
			return
		}
	}
}

func (l *lowerer) handler(c *cursor) {
	start := c.at - 1
	caught := &cursor{Tokens: c.group()}
	l.branch(c.since(start))
	l.Enter(ir.BlockScope)
	s := l.specifiers(caught, nil, true)
	if d := readDeclarator(caught); d.name.exists() {
		l.Locals[d.name.text()] = true
		l.Bind(ir.Declare, d.name.text(), l.typeOf(&s, &d), 0)
	}
	l.statement(c)
	l.Leave()
}

// branch records a decision point.
func (l *lowerer) branch(condition lex.Tokens) {
	if len(condition) > 0 {
		l.Branch(spanOf(condition), l.TextOf(condition))
	}
}
