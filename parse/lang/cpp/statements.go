package cpp

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// statements lowers those that follow a token, and returns the value of the last.
func (l *lowerer) statements(opener *lex.Token, ts lex.Tokens) ir.ExprID {
	run := l.StartRun(opener)
	return l.all(&run, ts)
}

// all lowers the whole of a run.
func (l *lowerer) all(run *lex.Run, ts lex.Tokens) (last ir.ExprID) {
	for c := (&cursor{Tokens: ts}); !c.done(); {
		last = l.labelled(run, c)
	}
	run.End()
	return last
}

// block lowers the braces at the cursor, and returns the value of their last statement.
func (l *lowerer) block(c *cursor) ir.ExprID {
	l.Block()
	defer l.Leave()
	opener := c.token()
	return l.statements(opener, c.group())
}

// statement lowers one statement, and always moves on.
func (l *lowerer) statement(c *cursor) {
	run := l.StartRun(c.token())
	l.labelled(&run, c)
	run.End()
}

// labelled lowers the next statement of a run, with the labels before it.
func (l *lowerer) labelled(run *lex.Run, c *cursor) ir.ExprID {
	if !l.descend(c.token()) {
		c.at = len(c.Tokens)
		return 0
	}
	defer l.ascend()
	defer l.Resume(l.Within(""))
	for {
		if c.sees("static_assert") {
			l.unevaluated(c.Inside(c.at + 1))
		}
		c.at = attributeEnd(c.Tokens, c.at)
		switch t := c.token(); {
		case t.Text == "case" || t.Text == "default" && c.Is(c.at+1, ":"):
			l.caseLabel(run, c)
		case t.IsWord() && c.Is(c.at+1, ":"):
			run.Reach(c.Tokens, c.at)
			l.Label(t.Text)
			c.at += 2
		case c.done():
			return 0
		default:
			run.Reach(c.Tokens, c.at)
			l.Within(l.TextOf(c.ahead()))
			return l.unlabelled(run, c)
		}
	}
}

func (l *lowerer) caseLabel(run *lex.Run, c *cursor) {
	label := c.until(":;")
	c.accept(":")
	l.Within(l.TextOf(label))
	run.Case(label, func() (low, high ir.ExprID) {
		bounds := &cursor{Tokens: label[1:]}
		if low = l.assignment(bounds); bounds.accept("...") {
			high = l.assignment(bounds)
		}
		return low, high
	})
}

func (l *lowerer) unlabelled(run *lex.Run, c *cursor) ir.ExprID {
	t := c.token()
	switch c.at++; t.Text {
	case ";", "Q_EMIT":
	case "emit":
		if c.token().Kind != lex.Identifier { // not Qt's keyword
			c.at--
			return l.simple(run, c)
		}
	case "{":
		c.at--
		l.block(c)
	case "if":
		l.conditional(c)
	case "else": // of an `if` that a macro holds
		l.Perhaps(func() { l.statement(c) })
	case "for":
		l.forLoop(c)
	case "while":
		l.Loop()
		l.decide(c)
		l.statement(c)
		l.End()
	case "do":
		l.doLoop(c)
	case "switch":
		l.switchOn(t, c)
	case "try":
		l.Try()
		l.statement(c)
		l.handlers(c)
	case "catch": // of a `try` that a macro holds
		c.at--
		l.Try()
		l.handlers(c)
	case "return", "co_return", "break", "continue", "goto":
		l.jump(t.Text, c)
	case "using", "namespace":
		c.at--
		l.item(c)
	default:
		c.at--
		return l.simple(run, c)
	}
	return 0
}

func (l *lowerer) jump(keyword string, c *cursor) {
	switch keyword {
	case "break":
		l.Break(ir.Aim{}, 0)
	case "continue":
		l.Continue(ir.Aim{})
	case "goto":
		if c.sees("*") {
			l.Eval(l.assignment(c))
			l.ComputedGoto()
		} else if c.token().Kind == lex.Identifier {
			l.Goto(c.take(c.at + 1)[0].Text)
		}
	default:
		x := l.value(c)
		for c.accept(",") {
			l.Eval(x)
			x = l.value(c)
		}
		l.Return(x)
	}
	c.accept(";")
}

// simple lowers a declaration or an expression. A macro may end one without a semicolon.
func (l *lowerer) simple(run *lex.Run, c *cursor) (x ir.ExprID) {
	start := c.at
	if startsDeclaration(c.Tokens, start) {
		l.declaration(c, start, nil)
	} else {
		x = l.commas(c)
		if l.Eval(x); l.halts(c.since(start)) {
			l.Halt()
		}
	}
	switch macro := c.since(start); {
	case c.at == start:
		c.at++
	case c.accept(";"):
	case lex.Governs(macro, c.token()) && len(macro) == macro.Skip(1) && !startsDeclaration(c.Tokens, c.at) && l.depth < maxDepth/2:
		run.Govern(macro, c.sees("{"), func() { l.statement(c) })
	default:
		l.Decision(l.LoopHead(macro))
	}
	return x
}

// halts reports whether a statement calls a function of the standard library that never
// returns. In a method, a bare name may be a member's.
func (l *lowerer) halts(ts lex.Tokens) bool {
	name := 0
	if ts.Is(0, "::") {
		name = 1
	} else if ts.Is(0, "std") {
		name = 2
	}
	if !ts.IsApplied(name) || ts.Skip(name+1) != len(ts) {
		return false
	}
	text := ts[name].Text
	return lex.Halts(text) && (name > 0 || !l.inMethod && !l.Locals[text]) || name == 2 && (text == "terminate" || text == "unreachable")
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
