package python

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// stringText returns what lies between the quotes of a string, and its prefix.
func stringText(n syntax.Node) (text, prefix string) {
	opening := n.Child(0).Text()
	prefix = strings.TrimRight(opening, `"'`)
	return strings.TrimSuffix(strings.TrimPrefix(n.Text(), opening), opening[len(prefix):]), prefix
}

func (l *lowerer) stringLiteral(n syntax.Node) ir.ExprID {
	text, prefix := stringText(n)
	switch {
	case strings.ContainsAny(prefix, "bB"):
		return l.Literal("bytes")
	case strings.ContainsAny(prefix, "fFtT"):
		if !strings.ContainsAny(text, " \n") {
			return l.joinedParts(n)
		}
		l.interpolations(n)
		return l.SomeString()
	}
	return l.String(text)
}

// joinedParts lowers a formatted string that may be a path or a key as the sum of its parts.
func (l *lowerer) joinedParts(n syntax.Node) ir.ExprID {
	joined := l.String("")
	for part := range n.Children() {
		switch part.Kind() {
		case "string_content":
			joined = l.Operator(joined, l.String(strings.ReplaceAll(strings.ReplaceAll(part.Text(), "{{", "{"), "}}", "}")))
		case "interpolation":
			joined = l.Operator(joined, l.expr(part.Field("expression")))
			l.interpolations(part.Field("format_specifier"))
		}
	}
	return joined
}

func (l *lowerer) interpolations(n syntax.Node) {
	for part := range n.Children() {
		if kind := part.Kind(); kind == "interpolation" || kind == "format_expression" {
			l.expr(part.Field("expression"))
			l.interpolations(part.Field("format_specifier"))
		}
	}
}

// docstring stores the string that opens a body, without its indentation.
func (l *lowerer) docstring(body syntax.Node) ir.Str {
	first := body.Child(0)
	if first.Kind() != "expression_statement" || first.Child(0).Kind() != "string" {
		return 0
	}
	text, prefix := stringText(first.Child(0))
	if strings.ContainsAny(prefix, "bBfF") {
		return 0
	}
	_, rest, _ := strings.Cut(text, "\n")
	margin, found := "", false
	for line := range strings.Lines(rest) {
		content := strings.TrimLeft(line, " \t")
		if indent := line[:len(line)-len(content)]; strings.TrimSpace(content) != "" && (!found || len(indent) < len(margin)) {
			margin, found = indent, true
		}
	}
	return l.Doc(strings.ReplaceAll(text, "\n"+margin, "\n"))
}
