package rust

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	condition, body = lower.Field("condition"), lower.Field("body")
	left, right     = lower.Field("left"), lower.Field("right")
	label           = lower.Kind("label")
)

var forms = lower.Forms{
	"block":                    lower.Block{Label: label, Scoped: true, Valued: isTail},
	"unsafe_block":             lower.Inner(lower.Last),
	"const_block":              lower.Inner(lower.Last),
	"else_clause":              lower.Inner(lower.Last),
	"parenthesized_expression": lower.Inner(lower.Last),
	"if_expression":            lower.If{Cond: condition, Then: lower.Field("consequence"), Else: lower.Field("alternative"), Valued: true},
	"while_expression":         lower.Loop{Label: label, Cond: condition, Body: body},
	"loop_expression":          lower.Loop{Label: label, Body: body},
	"for_expression":           lower.ForEach{Label: label, Target: lower.Field("pattern"), Items: lower.Field("value"), Body: body},
	"match_expression":         lower.Switch{Subject: lower.Field("value"), Cases: body, Exhaustive: true},
	"match_arm":                lower.Case{Label: lower.Field("pattern"), IsDefault: isCatchAll, Valued: true},
	"return_expression":        lower.Return{Value: lower.First},
	"break_expression":         lower.Break{Label: label, Value: lower.Last},
	"continue_expression":      lower.Continue{Label: label},
	"binary_expression":        lower.Binary{Left: left, Right: right},
	"compound_assignment_expr": lower.Assign{Left: left, Right: right},
	"negative_literal":         lower.Unary{Operand: lower.Last},
	"boolean_literal":          lower.Scalar("bool"),
	"attribute_item":           lower.Skip{},
	"label":                    lower.Skip{},
	"token_tree":               lower.Skip{},
}

func isTail(last syntax.Node) bool { return last.Kind() != "expression_statement" || !last.Has(";") }

// expressionStatement lowers one, which an attribute such as `#[cfg(unix)]` may leave out.
func (l *lowerer) expressionStatement(n syntax.Node) ir.ExprID {
	if !itemAt(n).has("cfg") {
		return l.Node(n.Child(0))
	}
	l.Provided(0, "")
	l.Give(l.Node(n.Child(0)))
	return l.End()
}

// tried lowers `x?`. What it returns on failure is a conversion of x, and so is not known.
func (l *lowerer) tried(x ir.ExprID) ir.ExprID {
	l.Provided(0, "")
	l.Return(0)
	l.End()
	return l.Await(x)
}

// letChain lowers `let A(a) = b && c`.
func (l *lowerer) letChain(n syntax.Node) ir.ExprID {
	first := n.Child(0)
	test := l.Node(first)
	for part := range n.Children() {
		if part != first {
			test = l.Operate(ir.And, test, part.Previous(), part)
		}
	}
	return test
}

// Match implements lower.Host. A guard is part of its arm's test.
func (l *lowerer) Match(n syntax.Node, subject ir.ExprID) (test ir.ExprID) {
	guard := n.Field("condition")
	if first := n.Child(0); first != guard {
		test = l.pattern(first, subject)
	}
	return l.Both(test, l.Node(guard))
}

// isCatchAll reports whether the pattern of an arm is `_` or a variable, with no guard.
func isCatchAll(pattern syntax.Node) bool {
	text := pattern.Text()
	return text == "_" || pattern.Child(0).Kind() == "identifier" && pattern.Child(0).Text() == text && !lower.IsCapitalised(text)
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
