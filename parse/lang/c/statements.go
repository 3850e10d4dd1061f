package c

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	left, right     = lower.Field("left"), lower.Field("right")
	then, otherwise = lower.Field("consequence"), lower.Field("alternative")
	operand         = lower.By(operandOf)
)

var forms = lower.Forms{
	"else_clause":              lower.Inner(operand),
	"parenthesized_expression": lower.Inner(operand),
	"function_definition":      lower.Inner(body), // within a macro, or the head of a block that a macro opens
	"if_statement":             lower.If{Cond: condition, Then: then, Else: otherwise},
	"conditional_expression":   lower.If{Cond: condition, Then: then, Else: otherwise, Valued: true, Elvis: true},
	"while_statement":          lower.Loop{Cond: condition, Body: body},
	"do_statement":             lower.Loop{Cond: condition, Body: body, TestsLast: true},
	"for_statement":            lower.Loop{Init: lower.Field("initializer"), Cond: condition, Post: lower.Field("update"), Body: body},
	"return_statement":         lower.Return{Value: operand},
	"break_statement":          lower.Break{},
	"continue_statement":       lower.Continue{},
	"goto_statement":           lower.Goto{Label: lower.Field("label")},
	"binary_expression":        lower.Binary{Left: left, Right: right},
	"unary_expression":         lower.Unary{Operand: lower.Field("argument")},
	"pointer_expression":       lower.Unary{Operand: lower.Field("argument")},
	"true":                     lower.Scalar(""),
	"false":                    lower.Scalar(""),
	"null":                     lower.Scalar(""),
}

// operandOf returns the first named child that parsed.
func operandOf(n syntax.Node) syntax.Node {
	for child := range n.Children() {
		if child.Kind() != syntax.ErrorKind {
			return child
		}
	}
	return syntax.Node{}
}

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "declaration":
		l.declaration(n)
	case "type_definition":
		l.typedef(n)
	case "struct_specifier", "union_specifier", "enum_specifier":
		l.specifier(n, "")
	case "compound_statement":
		l.Block()
		l.block(n)
		l.Leave()
	case "switch_statement":
		subject := l.Node(n.Field("condition"))
		l.Block()
		run := l.StartSwitch(l.first(n), subject)
		l.spread(&run, n.Field("body"))
		run.End()
		l.Leave()
	case "case_statement", "labeled_statement":
		run := l.StartRun(l.first(n))
		l.listed(&run, n)
		run.End()
	case "expression_statement":
		return l.expressionStatement(n)
	case syntax.ErrorKind:
		for child := range n.Children() {
			l.Perhaps(func() { l.Statement(child) })
		}
	default:
		return l.expr(n)
	}
	return 0
}

// Receive implements lower.Host. No form of C has a target.
func (*lowerer) Receive(syntax.Node, ir.ExprID) {}

// Match implements lower.Host. A case is a label, which lex.Run lowers.
func (*lowerer) Match(syntax.Node, ir.ExprID) ir.ExprID { return 0 }

// body lowers the parse of a function's body, in the function's own scope, and returns its last value.
func (l *lowerer) body(root syntax.Node) ir.ExprID {
	if only := root.Child(0); only == root.Last() && only.Kind() == "compound_statement" {
		root = only
	}
	return l.block(root)
}

// block lowers the statements of n, and returns the value of the last.
func (l *lowerer) block(n syntax.Node) (last ir.ExprID) {
	run := l.StartRun(l.first(n))
	for child := range n.Children() {
		last = l.listed(&run, child)
	}
	run.End()
	return last
}

// spread lowers the body of a switch, with or without braces.
func (l *lowerer) spread(run *lex.Run, n syntax.Node) {
	if n.Kind() != "compound_statement" {
		l.listed(run, n)
		return
	}
	for child := range n.Children() {
		l.listed(run, child)
	}
}

// listed lowers one statement of a run. Those that the grammar puts under a label are the run's too.
func (l *lowerer) listed(run *lex.Run, n syntax.Node) (x ir.ExprID) {
	defer l.Resume(l.Within(n.Text()))
	start := l.indexAt(n.Start())
	switch n.Kind() {
	case "case_statement":
		l.caseLabel(run, n, start)
	case "labeled_statement":
		run.Reach(l.tokens, start)
		l.Label(n.Field("label").Text())
	default:
		run.Reach(l.tokens, start)
		if macro := l.macroBefore(start); lex.Governs(macro, l.tokens.At(start)) && n.Kind() != "declaration" {
			run.Govern(macro, n.Kind() == "compound_statement", func() { l.Eval(l.Node(n)) })
		} else if l.tokens.Is(start-1, "else") { // of an `if` that a macro holds
			l.Perhaps(func() { l.Eval(l.Node(n)) })
		} else {
			l.Decision(l.LoopHead(macro)) // a loop that another macro ends
			x = l.Node(n)
			l.Eval(x)
		}
		return x
	}
	for child := range n.Children() {
		if child.FieldName() == "" {
			x = l.listed(run, child)
		}
	}
	return x
}

func (l *lowerer) caseLabel(run *lex.Run, n syntax.Node, start int) {
	if start < 0 {
		return
	}
	colon := max(l.indexAt(n.Find(":").Start()), start+1)
	run.Case(l.tokens[start:colon], func() (low, high ir.ExprID) {
		if low = l.Node(n.Field("value")); l.tokens.Is(colon-2, "...") && l.tokens.Kind(colon-1) == lex.Constant {
			high = l.Constant(l.tokens, colon-1)
		} else if l.tokens.Is(colon-2, "...") {
			high = l.Name(l.tokens[colon-1].Text)
		}
		return low, high
	})
}

// macroBefore returns the macro that ends, with no semicolon, just before a token.
func (l *lowerer) macroBefore(i int) lex.Tokens {
	last := l.tokens.At(i - 1)
	if last.Marks&lex.Terminated == 0 {
		return nil
	}
	if last.Reach < 0 {
		return l.tokens[max(i-2+int(last.Reach), 0):i]
	}
	return l.tokens[i-1 : i]
}

func (l *lowerer) expressionStatement(n syntax.Node) ir.ExprID {
	l.Statement(n.Find(syntax.ErrorKind))
	only := operandOf(n)
	x := l.Node(only)
	if only.Kind() == "identifier" && x != 0 && !l.Locals[only.Text()] && lex.Macroness(only.Text()) > 0 { // it may be a statement
		l.Site(ir.ImpliedSite, l.Call(x), l.spanOf(only))
	}
	switch callee := only.Field("function").Text(); {
	case lex.Halts(callee) && !l.Locals[callee]:
		l.Eval(x)
		l.Halt()
	case l.tokens.Is(l.indexAt(n.Start())-1, "goto"):
		l.Eval(x)
		l.ComputedGoto()
	default:
		return x
	}
	return 0
}
