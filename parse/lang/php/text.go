package php

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// plainString returns the text of a quoted string that has nothing interpolated.
func plainString(n syntax.Node) (string, bool) {
	if kind := n.Kind(); kind != "string" && kind != "encapsed_string" {
		return "", false
	}
	if only := n.Child(0); only.Kind() == "string_content" && !n.Child(1).Exists() {
		return only.Text(), true
	}
	var text strings.Builder
	for part := range n.Children() {
		constant, ok := textOf(part)
		if !ok {
			return "", false
		}
		text.WriteString(constant)
	}
	return text.String(), true
}

// textOf returns what a part of a string stands for, if that is constant.
func textOf(part syntax.Node) (string, bool) {
	switch kind := part.Kind(); {
	case kind != "escape_sequence":
		return part.Text(), kind == "string_content" || kind == "nowdoc_string"
	case part.Text() == `\e`:
		return "\x1b", true
	}
	return lower.Backslashed(part.Text(), ""), true
}

// text lowers any kind of string. The lines of a heredoc lose the indentation of its last.
func (l *lowerer) text(n syntax.Node) ir.ExprID {
	if text, ok := plainString(n); ok {
		return l.String(text)
	}
	parts, margin := n, ""
	if end := n.Field("end_tag"); end.Exists() {
		before := end.Before()
		parts, margin = n.Field("value"), before[max(strings.LastIndexByte(before, '\n'), 0):]
	}
	var constant strings.Builder
	height, at := l.Height(), uint32(0)
	flush := func() {
		if constant.Len() > 0 {
			l.Push(l.String(strings.ReplaceAll(constant.String(), "\r\n", "\n")))
		}
		constant.Reset()
	}
	for part := range parts.All() {
		gap := "" // the grammar leaves some line ends out of all parts
		if at != 0 {
			gap = part.Before()[at:]
		}
		text, isConstant := textOf(part)
		switch {
		case !isConstant:
			text = gap
		case margin == "":
		case at == 0:
			text = strings.ReplaceAll(strings.TrimPrefix(strings.TrimLeft(text, "\r\n"), margin[1:]), margin, "\n")
		default:
			text = strings.ReplaceAll(gap+text, margin, "\n")
		}
		constant.WriteString(text)
		if at = part.End(); !isConstant && part.IsChild() {
			flush()
			l.Push(l.hole(part))
		}
	}
	flush()
	return l.Joined(l.Pop(height)...)
}

// hole lowers what a string shows. There `${a}` is `$a`, and `$a[k]` is `$a['k']`.
func (l *lowerer) hole(n syntax.Node) ir.ExprID {
	switch name := n.Last(); {
	case name.Kind() != "name" || n.Previous().Kind() == "{":
	case n.Kind() == "dynamic_variable_name":
		return l.Place(l.variable("$"+name.Text()), name.Text())
	case n.Kind() == "subscript_expression":
		return l.Index(l.Node(n.Child(0)), l.String(name.Text()))
	}
	return l.Node(n)
}

// concatenated pushes the operands of `a . b . c`.
func (l *lowerer) concatenated(n syntax.Node) {
	if n.Kind() == "binary_expression" && n.Field("operator").Kind() == "." {
		l.concatenated(n.Field("left"))
		n = n.Field("right")
	}
	l.Push(l.Node(n))
}
