package solidity

import "github.com/trailmark-mcp/trailmark/parse/ir"

func (l *lowerer) statements() { l.repeat(l.statement) }

func (l *lowerer) block() {
	l.Block()
	l.enclosed(l.statements)
	l.Leave()
}

func (l *lowerer) statement() {
	if !l.more() || !l.descend() {
		return
	}
	defer l.ascend()
	defer l.Resume(l.Within(l.text(l.at, l.endOfItem())))
	first := l.at
	switch w := l.peek(0); {
	case l.take(";"):
	case w == "{":
		l.block()
	case w == "unchecked" && l.peek(1) == "{":
		l.at++
		l.block()
	case w == "if":
		l.ifStatement()
	case l.take("for"):
		l.forStatement(first)
	case l.take("while"):
		l.Loop()
		l.test()
		l.statement()
		l.End()
	case l.take("do"):
		l.Loop()
		l.statement()
		l.Next()
		l.take("while")
		l.test()
		l.End()
		l.finish()
	case w == "try" && l.peek(1) != "=":
		l.tryStatement()
	case w == "assembly":
		l.assemblyBlock()
	default:
		if l.simple(); l.at > first {
			l.finish()
		}
	}
}

// simple lowers a statement that a semicolon ends.
func (l *lowerer) simple() {
	first := l.at
	switch w := l.peek(0); {
	case l.take("break"):
		l.Break(ir.Aim{}, 0)
	case l.take("continue"):
		l.Continue(ir.Aim{})
	case l.take("throw"):
		l.Raise(0, l.span(first, first))
	case l.take("return"):
		if n := l.expression(); n.form == missing {
			l.Return(l.namedResults())
		} else {
			l.Return(l.value(n))
		}
	case w == "_" && l.body.isModifier && (l.peek(1) == ";" || l.peek(1) == ""):
		l.at++
		l.Yield(0)
	case w == "emit" && l.isWord(1):
		l.at++
		l.Eval(l.signalled(l.expression()))
	case w == "revert" && l.isWord(1):
		l.at++
		l.raise(l.expression(), first)
	default:
		l.declarationOrExpression()
	}
}

// signalled lowers an event or an error with its arguments, which is no call.
func (l *lowerer) signalled(n *node) ir.ExprID {
	if n.form != callForm {
		return l.value(n)
	}
	return l.Call(l.typ(n.x), l.values(n.items)...)
}

// raise reverts with an error.
func (l *lowerer) raise(n *node, first int) {
	x := l.signalled(n)
	if l.Eval(x); l.Exprs[x].Kind == ir.Call {
		x = l.Exprs[x].X()
	}
	l.Raise(x, l.span(first, n.last))
}

func (l *lowerer) declarationOrExpression() {
	var declared []variable
	isTuple := l.is("(") || l.is("var") && l.peek(1) == "("
	switch inner := l.at + 1; {
	case isTuple && l.is("var"):
		untyped := l.typeName()
		l.each(func() { declared = append(declared, variable{typ: untyped, name: l.word()}) })
	case isTuple:
		for l.token(inner).text == "," {
			inner++
		}
		if l.declaresAt(inner) {
			declared = l.variables()
		}
	case l.declaresAt(l.at):
		declared = []variable{l.variable()}
	}
	if declared == nil {
		l.Eval(l.value(l.expression()))
		return
	}
	var value ir.ExprID
	if l.take("=") {
		value = l.value(l.expression())
	}
	l.declare(declared, value)
}

// declare binds local variables to a value, or to its parts.
func (l *lowerer) declare(variables []variable, whole ir.ExprID) {
	for i, v := range variables {
		typ, value, kind, flags := l.typ(v.typ), whole, ir.Declare, v.pointer()
		if v.name == "" {
			continue
		}
		if len(variables) > 1 && whole != 0 {
			value = l.Part(whole, i)
		}
		if l.old {
			kind = ir.Hoist
		}
		if l.mayBeOld && v.location == "" && (v.typ.form != nameForm || l.Exprs[typ].Kind != ir.Builtin || l.tokens[v.typ.at].text == "bytes") {
			flags = ir.Referring // an array or a struct was in storage unless it said otherwise
		}
		l.Bind(kind, v.name, typ, value).Flags = flags
	}
}

// test reads a condition in parentheses.
func (l *lowerer) test() {
	if !l.is("(") {
		l.When(0, "")
		return
	}
	l.enclosed(l.condition)
}

func (l *lowerer) condition() {
	n := l.expression()
	l.When(l.value(n), l.text(n.first, n.last))
}

func (l *lowerer) ifStatement() {
	l.If(0)
	for more := true; more; more = l.take("else") {
		if l.Arm(); !l.take("if") {
			l.statement()
			break
		}
		l.test()
		l.statement()
	}
	l.End()
}

func (l *lowerer) forStatement(first int) {
	if !l.is("(") {
		return
	}
	var next *node
	l.Block()
	l.enclosed(func() {
		l.declarationOrExpression()
		l.take(";")
		if l.Loop(); l.is(";") {
			l.Decision(l.text(first, l.end))
		} else {
			l.condition()
		}
		l.take(";")
		next = l.expression()
	})
	if next != nil {
		l.statement()
		l.Next()
		l.Eval(l.value(next))
		l.End()
	}
	l.Leave()
}

func (l *lowerer) tryStatement() {
	l.at++
	l.Try()
	result := l.value(l.expression())
	if l.take("returns") {
		l.declare(l.variables(), result)
	} else {
		l.Eval(result)
	}
	l.statement()
	for first := l.at; l.take("catch"); first = l.at {
		l.Arm()
		l.word()
		caught := l.variables()
		l.When(0, l.text(first, l.at-1))
		l.declare(caught, 0)
		l.statement()
	}
	l.End()
}
