package cpp

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// header passes the parentheses of an if, a loop or a switch, and returns what they hold.
func header(c *cursor) lex.Tokens {
	switch {
	case c.IsApplied(c.at): // if UNLIKELY(x)
		return c.take(c.Skip(c.at + 1))
	case c.sees("("):
		return c.group()
	}
	return nil
}

// initialise lowers what comes before the last semicolon of a header, and returns the rest.
func (l *lowerer) initialise(header lex.Tokens) lex.Tokens {
	c, end := &cursor{Tokens: header}, 0
	for c.until(";"); c.accept(";"); c.until(";") {
		end = c.at
	}
	l.statements(header.At(0), header[:end])
	return header[end:]
}

// condition lowers an expression, or a declaration whose variable is then the value.
func (l *lowerer) condition(ts lex.Tokens) (x ir.ExprID) {
	c := &cursor{Tokens: ts}
	if binds := len(l.Binds); !startsDeclaration(ts, 0) {
		x = l.commas(c)
	} else if l.declaration(c, 0, nil); len(l.Binds) > binds {
		x = l.Name(l.Spelling(l.Binds[len(l.Binds)-1].Name))
	}
	l.statements(c.token(), ts[min(c.at, len(ts)):])
	return x
}

// decide lowers the header at the cursor, which follows its keyword, as a test.
func (l *lowerer) decide(c *cursor) {
	keyword := c.previous()
	ts := l.initialise(header(c))
	l.When(l.condition(ts), cmp.Or(l.TextOf(ts), keyword.Text))
}

// conditional lowers an if, and each else-if after it, without nesting.
func (l *lowerer) conditional(c *cursor) {
	l.Block() // the arms after a condition see what it declares
	l.If(0)
	for {
		if c.sees("!") && c.Is(c.at+1, "consteval") {
			c.at++
		}
		if t := c.token(); t.Kind == lex.QualifierWord || t.Kind == lex.Identifier && !c.Is(c.at+1, "(") {
			c.at++ // constexpr
		}
		l.BareArm()
		l.decide(c)
		if l.scoped(c); !c.accept("else") {
			break
		}
		if !c.accept("if") {
			l.BareArm()
			l.scoped(c)
			break
		}
	}
	l.End()
	l.Leave()
}

// scoped lowers the statement of an arm, whose names end with it.
func (l *lowerer) scoped(c *cursor) {
	if !c.sees("{") {
		l.ArmScope()
	}
	l.statement(c)
}

func (l *lowerer) doLoop(c *cursor) {
	l.Loop()
	l.statement(c)
	if l.Next(); c.accept("while") {
		l.decide(c)
		c.accept(";")
	} else { // a macro holds the condition
		l.When(0, "")
	}
	l.End()
}

func (l *lowerer) forLoop(c *cursor) {
	start := c.at - 1
	c.accept("co_await")
	parts := &cursor{Tokens: header(c)}
	l.Block()
	defer l.Leave()
	if parts.until(";"); parts.accept(";") {
		l.statements(parts.At(0), parts.since(0))
	} else {
		parts.at = 0
	}
	test := parts.until(";")
	if !parts.accept(";") {
		l.rangeLoop(c, test, cmp.Or(l.TextOf(test), l.TextOf(c.since(start))))
		return
	}
	if l.Loop(); len(test) > 0 {
		l.When(l.condition(test), l.TextOf(test))
	} else {
		l.Decision(l.TextOf(c.since(start)))
	}
	l.statement(c)
	l.Next()
	l.statements(parts.token(), parts.Tokens[parts.at:])
	l.End()
}

// rangeLoop lowers `for (T x : items)`, or a loop whose header is a macro.
func (l *lowerer) rangeLoop(c *cursor, header lex.Tokens, written string) {
	parts := &cursor{Tokens: header}
	var each ir.ExprID
	if parts.until(":"); parts.accept(":") {
		each = l.Elem(l.expressions(header[parts.at:]))
	}
	l.Loop()
	l.When(0, written)
	l.each = each
	l.statements(header.At(0), parts.since(0))
	l.each = 0
	l.statement(c)
	l.End()
}

func (l *lowerer) switchOn(keyword *lex.Token, c *cursor) {
	l.Block()
	defer l.Leave()
	run := l.StartSwitch(keyword, l.condition(l.initialise(header(c))))
	if c.sees("{") {
		l.all(&run, c.group())
	} else {
		l.labelled(&run, c)
		run.End()
	}
}

// handlers lowers the catch clauses at the cursor, and ends the open Try.
func (l *lowerer) handlers(c *cursor) {
	for start := c.at; c.accept("catch"); start = c.at {
		caught := &cursor{Tokens: c.group()}
		written := l.TextOf(c.since(start))
		l.Within(written)
		l.Arm()
		l.When(0, written)
		s := l.specifiers(caught, nil, true)
		d := readDeclarator(caught)
		if typ := l.typeOf(&s, &d); d.name.exists() {
			l.declareLocal(d.name.text(), typ, 0)
		}
		l.statement(c)
	}
	l.End()
}
