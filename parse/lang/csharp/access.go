package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// misreading is what the grammar has made of `a && (T)b?.c()`: it reads that as `(a && (T)b)?.c()`.
type misreading struct {
	operand syntax.Node // b
	value   ir.ExprID   // its value, once it has been lowered
	chain   syntax.Node // the whole, which the cast applies to
	cast    syntax.Node
}

// accessed lowers what stands before `?.`, and returns its last operand.
func (l *lowerer) accessed(condition syntax.Node) ir.ExprID {
	outer, m := l.misread, misreading{operand: condition, chain: condition}
	for endsInOperand(m.operand) && operand(m.operand).End() == condition.End() {
		if m.operand.Kind() == "cast_expression" {
			m.cast = m.operand
		}
		m.operand = operand(m.operand)
	}
	if m.operand == condition {
		return l.Node(condition)
	}
	l.misread = m
	l.Eval(l.Node(condition))
	for isLink(m.chain.Parent()) && m.chain.Parent().Start() == condition.Start() {
		m.chain = m.chain.Parent()
	}
	value := l.misread.value
	l.misread = misreading{outer.operand, outer.value, m.chain, m.cast}
	return value
}

// reread returns the value of an expression that has been lowered as x, and may be part of a misreading.
func (l *lowerer) reread(n syntax.Node, x ir.ExprID) ir.ExprID {
	if n == l.misread.chain && l.misread.cast.Exists() && isLink(n) {
		x = l.Cast(x, l.typeField(l.misread.cast))
	}
	if n == l.misread.operand {
		l.misread.value = x
	}
	return x
}

func endsInOperand(n syntax.Node) bool {
	switch kind := n.Kind(); kind {
	case "binary_expression", "cast_expression", "prefix_unary_expression", "await_expression", "is_pattern_expression", "conditional_expression":
		return true
	default:
		return strings.HasSuffix(kind, "_pattern")
	}
}

func isLink(n syntax.Node) bool {
	switch n.Kind() {
	case "conditional_access_expression", "member_access_expression", "invocation_expression", "element_access_expression", "postfix_unary_expression":
		return true
	}
	return false
}
