package rust

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// literal lowers a string, a number or a character, and leaves other nodes to their forms.
func (l *lowerer) literal(n syntax.Node) ir.ExprID {
	switch text := n.Text(); n.Kind() {
	case "string_literal", "raw_string_literal":
		x := l.String(unescaped(content(n), n))
		if strings.HasPrefix(text, "b") {
			return l.Cast(x, l.Apply(l.Builtin(sliceType), l.Builtin("u8")))
		}
		return x
	case "integer_literal":
		if suffix := strings.IndexAny(text, "iu"); suffix > 0 {
			return l.Scalar(text[suffix:], text)
		}
		return l.Scalar("integer", text)
	case "float_literal":
		if strings.HasSuffix(text, "f32") {
			return l.Scalar("f32", text)
		}
		return l.Scalar("f64", text)
	case "char_literal":
		if strings.HasPrefix(text, "b") {
			return l.Scalar("u8", text)
		}
		return l.Scalar("char", text)
	}
	return l.Lower(n)
}

// content returns the source between the quotes of a string.
func content(literal syntax.Node) string {
	_, text, _ := strings.Cut(literal.Text(), `"`)
	return strings.TrimSuffix(strings.TrimRight(text, "#"), `"`)
}

// ownEscapes finds those that differ from C's: `\0` takes no more digits, and a line that goes on loses its indent.
var ownEscapes = regexp.MustCompile(`(\\\\)|\\\n\s*|(\\)(0)`)

// unescaped returns what some of the content of a string stands for.
func unescaped(text string, literal syntax.Node) string {
	if text = strings.ReplaceAll(text, "\r\n", "\n"); literal.Kind() == "raw_string_literal" {
		return text
	}
	if strings.Contains(text, "\\\n") || strings.Contains(text, `\0`) {
		text = ownEscapes.ReplaceAllString(text, "$1$2$3$3$3")
	}
	return lower.Backslashed(text, "")
}

// filled returns the text that a format makes of its arguments. A name that none of them has is a variable's.
func (l *lowerer) filled(format syntax.Node, arguments []ir.ExprID) ir.ExprID {
	var parts []ir.ExprID
	var constant strings.Builder
	flush := func() {
		if constant.Len() > 0 {
			parts = append(parts, l.String(unescaped(constant.String(), format)))
			constant.Reset()
		}
	}
	next, escapes := 0, format.Kind() == "string_literal"
	for text := content(format); text != ""; {
		length := 1
		switch {
		case strings.HasPrefix(text, "{{"), strings.HasPrefix(text, "}}"):
			text = text[1:]
		case escapes && text[0] == '\\' && len(text) > 1:
			if length = 2; strings.HasPrefix(text, `\u{`) {
				length = 3
			}
		case text[0] == '{':
			var hole string
			hole, text, _ = strings.Cut(text[1:], "}")
			name, style, _ := strings.Cut(hole, ":")
			if next += strings.Count(style, ".*"); name == "" { // `.*` takes its precision from the arguments
				name, next = strconv.Itoa(next), next+1
			}
			x := l.formatArgument(name, arguments)
			if style != "" { // what is shown is not the value's own text
				x = l.Unary(ir.OtherOp, x)
			}
			flush()
			parts = append(parts, x)
			continue
		}
		constant.WriteString(text[:length])
		text = text[length:]
	}
	flush()
	return l.Joined(parts...)
}

// maxNamed bounds the search for a named argument, which comes after the others.
const maxNamed = 64

func (l *lowerer) formatArgument(name string, arguments []ir.ExprID) ir.ExprID {
	position, err := strconv.Atoi(name)
	if err != nil {
		arguments = arguments[max(0, len(arguments)-maxNamed):]
		key := l.String(name)
		if position = slices.IndexFunc(arguments, func(x ir.ExprID) bool { return l.Exprs[x].Kind == ir.Pair && l.Exprs[x].X() == key }); position < 0 {
			return l.Name(name)
		}
	}
	if position < 0 || position >= len(arguments) {
		return 0
	}
	if x := l.Exprs[arguments[position]]; x.Kind == ir.Pair {
		return x.Y()
	}
	return arguments[position]
}
