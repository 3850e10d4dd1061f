package rust

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// loop is a loop that is being lowered, with the values that it breaks with.
type loop struct {
	label  string
	values []ir.ExprID
}

func (l *lowerer) branch(n, condition syntax.Node) { l.Branch(l.span(n), condition.Text()) }

func (l *lowerer) block(n syntax.Node) ir.ExprID {
	l.Enter(ir.BlockScope)
	value := l.statements(n)
	l.Leave()
	return value
}

func (l *lowerer) ifValue(n syntax.Node) ir.ExprID {
	mark := len(l.stack)
	for ; n.Kind() == "if_expression"; n = n.Field("alternative").Child(0) {
		l.branch(n, n.Field("condition"))
		l.Enter(ir.BlockScope)
		l.condition(n.Field("condition"))
		l.pushKnown(l.statements(n.Field("consequence")))
		l.Leave()
	}
	l.pushKnown(l.expr(n))
	return l.popUnion(mark)
}

// condition lowers a test, binding its patterns in the current scope.
func (l *lowerer) condition(n syntax.Node) {
	switch n.Kind() {
	case "let_condition":
		l.pattern(n.Field("pattern"), l.expr(n.Field("value")))
	case "let_chain":
		for part := range n.Children() {
			if part != n.Child(0) {
				l.branch(part, part)
			}
			l.condition(part)
		}
	default:
		l.expr(n)
	}
}

func (l *lowerer) matchValue(n syntax.Node) ir.ExprID {
	subject, mark := l.expr(n.Field("value")), len(l.stack)
	for arm := range n.Field("body").Children() {
		if arm.Kind() != "match_arm" {
			l.expr(arm)
			continue
		}
		pattern := arm.Field("pattern")
		if !isCatchAll(pattern) {
			l.branch(arm, pattern)
		}
		l.Enter(ir.BlockScope)
		if first := pattern.Child(0); first.FieldName() != "condition" {
			l.pattern(first, subject)
		}
		l.condition(pattern.Field("condition"))
		l.pushKnown(l.value(arm.Field("value")))
		l.Leave()
	}
	return l.popUnion(mark)
}

// isCatchAll reports whether the pattern of an arm is `_` or a variable, with no guard.
func isCatchAll(pattern syntax.Node) bool {
	text := pattern.Text()
	return text == "_" || pattern.Child(0).Kind() == "identifier" && pattern.Child(0).Text() == text && !isCapitalised(text)
}

// loopValue lowers `for`, `while` and `loop`.
func (l *lowerer) loopValue(n syntax.Node) ir.ExprID {
	over, condition := n.Field("value"), n.Field("condition")
	iterated := l.expr(over)
	l.loops = append(l.loops, loop{label: n.Find("label").Text()})
	l.Enter(ir.LoopScope)
	switch {
	case over.Exists():
		l.branch(n, over)
		l.pattern(n.Field("pattern"), l.Elem(iterated))
	case condition.Exists():
		l.branch(n, condition)
		l.condition(condition)
	default:
		l.Branch(l.span(n), "loop")
	}
	l.statements(n.Field("body"))
	l.Leave()
	values := l.loops[len(l.loops)-1].values
	l.loops = l.loops[:len(l.loops)-1]
	if len(values) == 0 {
		return 0
	}
	return l.Union(values...)
}

func (l *lowerer) breakWith(n syntax.Node) {
	operand, label := n.Last(), n.Find("label").Text()
	if operand.Kind() == "label" {
		return
	}
	value := l.value(operand)
	for i, around := range slices.Backward(l.loops) {
		if value != 0 && (label == "" || label == around.label) {
			l.loops[i].values = append(around.values, value)
			return
		}
	}
}

// isReturned reports whether the value of n leaves the function: as its result, or through `?`.
func isReturned(n syntax.Node) bool {
	for {
		parent := n.Parent()
		switch parent.Kind() {
		case "return_expression", "try_expression", "function_item", "closure_expression":
			return true
		case "block":
			if parent.Last() != n {
				return false
			}
		case "expression_statement":
			if parent.Has(";") {
				return false
			}
		case "if_expression", "match_expression":
			if field := n.FieldName(); field == "condition" || field == "value" {
				return false
			}
		case "else_clause", "match_arm", "match_block", "unsafe_block", "parenthesized_expression":
		default:
			return false
		}
		n = parent
	}
}
