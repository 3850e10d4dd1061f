package python

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// stringText returns what lies between the quotes of a string.
func stringText(n syntax.Node) string {
	opening, closing := lower.Quoted(n.Text())
	return n.Text()[opening:max(opening, len(n.Text())-closing)]
}

// prefixOf returns the letters before the quotes of a string.
func prefixOf(written string) string { return written[:max(0, strings.IndexAny(written, `"'`))] }

func hole(child syntax.Node) syntax.Node {
	if child.Kind() != "interpolation" {
		return syntax.Node{}
	}
	return child
}

func unescape(text, written string) string {
	prefix := prefixOf(written)
	if strings.ContainsAny(prefix, "fFtT") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
	}
	if strings.ContainsAny(prefix, "rR") {
		return text
	}
	return lower.Unescaped(text, func(c byte) bool { return c == '"' || c == '\'' })
}

// stringLiteral lowers a string, or several that stand side by side.
func (l *lowerer) stringLiteral(n syntax.Node) ir.ExprID {
	if strings.ContainsAny(prefixOf(n.Text()), "bB") {
		return l.Scalar("bytes", n.Text())
	}
	if n.Kind() == "string" {
		return l.Lower(n)
	}
	return l.Joined(l.Values(n)...)
}

// interpolation lowers `{x}`. Under a format or a conversion, the text is no longer that of x.
func (l *lowerer) interpolation(n syntax.Node) ir.ExprID {
	x := l.Node(n.Field("expression"))
	l.Statements(n.Field("format_specifier"))
	if kind := n.Field("expression").Kind(); kind == "identifier" || kind == "attribute" { // it may be an object that shows itself
		shows := "format"
		if conversion := n.Field("type_conversion").Text(); conversion == "!s" {
			shows = "str"
		} else if conversion != "" || n.Has("=") {
			shows = "repr"
		}
		l.Site(ir.ImpliedSite, l.Call(l.Builtin(shows), x), lower.Span(n))
	}
	if n.Child(1).Exists() || n.Has("=") {
		return l.Cast(l.Unary(ir.OtherOp, x), l.Builtin("str"))
	}
	return x
}

// docstring stores the string that opens a body, without its indentation.
func (l *lowerer) docstring(body syntax.Node) ir.Str {
	first := body.Child(0)
	if first.Kind() != "expression_statement" || first.Child(0).Kind() != "string" {
		return 0
	}
	text := stringText(first.Child(0))
	if strings.ContainsAny(prefixOf(first.Text()), "bBfF") {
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
