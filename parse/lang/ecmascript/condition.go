package ecmascript

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// findings is what each outcome of a condition tells.
type findings struct{ ifTrue, ifFalse []ir.Finding }

func (f findings) negated() findings { return findings{f.ifFalse, f.ifTrue} }

// typeTest is what testing subject for a type tells.
func typeTest(subject, typ ir.ExprID) findings {
	return findings{
		ifTrue:  []ir.Finding{{Kind: ir.Narrowed, Subject: subject, By: typ}},
		ifFalse: []ir.Finding{{Kind: ir.Excluded, Subject: subject, By: typ}},
	}
}

// condition lowers an expression whose truth is tested.
func (l *lowerer) condition(n syntax.Node) (ir.ExprID, findings) {
	if !l.descend(n) {
		return 0, findings{}
	}
	defer func() { l.depth-- }()
	switch n.Kind() {
	case "parenthesized_expression":
		if n != l.detached.callee {
			return l.condition(n.Child(0))
		}
	case "unary_expression":
		if n.Field("operator").Kind() == "!" {
			_, found := l.condition(n.Field("argument"))
			return l.Literal(booleanType), found.negated()
		}
	case "binary_expression":
		return l.binary(n)
	case "call_expression":
		call := l.expr(n)
		return call, findings{ifTrue: l.guard(call)}
	}
	return l.expr(n), findings{}
}

// guard returns what a call would tell of its first argument, were it a type guard.
func (l *lowerer) guard(call ir.ExprID) []ir.Finding {
	e := l.Exprs[call]
	if e.Kind != ir.Call || e.Items() == 0 {
		return nil
	}
	return []ir.Finding{{Kind: ir.Guarded, Subject: l.Builder.File.List(e.Items())[0], By: call}}
}

func isAssertion(callee syntax.Node) bool {
	return callee.Kind() == "identifier" && strings.HasPrefix(callee.Text(), "assert")
}

// assertion lowers a call that may be declared `asserts x is T`.
func (l *lowerer) assertion(n syntax.Node) { l.Assume(l.guard(l.expr(n))...) }

func (l *lowerer) binary(n syntax.Node) (ir.ExprID, findings) {
	left, right := n.Field("left"), n.Field("right")
	switch operator := n.Field("operator").Kind(); operator {
	case "&&", "||", "??":
		return l.shortCircuit(n, operator)
	case "instanceof":
		subject := l.expr(left)
		return l.Literal(booleanType), typeTest(subject, l.expr(right))
	case "===", "==":
		return l.Literal(booleanType), l.equality(left, right)
	case "!==", "!=":
		return l.Literal(booleanType), l.equality(left, right).negated()
	case "+":
		x := l.expr(left)
		return l.Operator(x, l.expr(right)), findings{}
	}
	l.expr(left)
	l.expr(right)
	return l.Literal(numberType), findings{}
}

var typeofTypes = map[string]string{"string": stringType, "number": numberType, "boolean": booleanType}

func (l *lowerer) equality(left, right syntax.Node) findings {
	if left.Kind() == "unary_expression" && left.Field("operator").Kind() == "typeof" && right.Kind() == "string" {
		if typ := typeofTypes[unquote(right)]; typ != "" {
			return typeTest(l.expr(left.Field("argument")), l.Builtin(typ))
		}
	}
	l.expr(left)
	l.expr(right)
	return findings{}
}

// maxFindings keeps a long chain of tests linear.
const maxFindings = 16

func (l *lowerer) shortCircuit(n syntax.Node, operator string) (ir.ExprID, findings) {
	left, right := n.Field("left"), n.Field("right")
	x, first := l.condition(left)
	l.Branch(lower.Span(n), n.Text())
	l.Enter(ir.BlockScope)
	defer l.Leave()
	switch operator {
	case "&&":
		l.Assume(first.ifTrue...)
		y, second := l.condition(right)
		return y, findings{ifTrue: both(first.ifTrue, second.ifTrue)}
	case "||":
		l.Assume(first.ifFalse...)
		y, second := l.condition(right)
		l.reference(right, y)
		return l.Union(x, y), findings{ifTrue: l.either(first.ifTrue, second.ifTrue), ifFalse: both(first.ifFalse, second.ifFalse)}
	}
	return l.Union(x, l.value(right)), findings{}
}

func both(first, second []ir.Finding) []ir.Finding {
	if len(first) >= maxFindings {
		return first
	}
	return slices.Concat(first, second)
}

// either joins `x instanceof A || x instanceof B`.
func (l *lowerer) either(first, second []ir.Finding) []ir.Finding {
	if len(first) != 1 || len(second) != 1 || first[0].Kind != ir.Narrowed || second[0].Kind != ir.Narrowed {
		return nil
	}
	x, y := l.Exprs[l.Plain(first[0].Subject)], l.Exprs[l.Plain(second[0].Subject)]
	if x.Kind != ir.Name || y.Kind != ir.Name || x.A != y.A {
		return nil
	}
	return []ir.Finding{{Kind: ir.Narrowed, Subject: first[0].Subject, By: l.Union(first[0].By, second[0].By)}}
}

func (l *lowerer) ternary(n syntax.Node) ir.ExprID {
	condition := n.Field("condition")
	l.Branch(lower.Span(condition), condition.Text())
	_, found := l.condition(condition)
	then := l.valueIf(n.Field("consequence"), found.ifTrue)
	return l.Union(then, l.valueIf(n.Field("alternative"), found.ifFalse))
}

// valueIf lowers a value that is computed only when the findings hold.
func (l *lowerer) valueIf(n syntax.Node, findings []ir.Finding) ir.ExprID {
	l.Enter(ir.BlockScope)
	defer l.Leave()
	l.Assume(findings...)
	return l.value(n)
}
