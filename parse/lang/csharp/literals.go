package csharp

import (
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// stringForm is any string: plain, verbatim or raw, with holes or without.
var stringForm = lower.Text{
	Delimiters: delimiters,
	Hole:       func(child syntax.Node) syntax.Node { return after(child, "interpolation_brace") },
	Unescape:   unescape,
}

// opening returns the `$` and `@` before a string, and how many quotes open it.
func opening(written string) (prefix string, quotes int) {
	rest := strings.TrimLeft(written, "$@")
	prefix, quotes = written[:len(written)-len(rest)], len(rest)-len(strings.TrimLeft(rest, `"`))
	if quotes < 3 || strings.Contains(prefix, "@") {
		quotes = 1
	}
	return prefix, quotes
}

func delimiters(written string) (first, last int) {
	prefix, quotes := opening(written)
	if quotes > 1 && strings.Contains(written, "\n") {
		return lower.Fenced(written)
	}
	return len(prefix) + quotes, quotes + len(written) - len(strings.TrimRight(written, "uU8"))
}

var (
	undoubled = strings.NewReplacer("{{", "{", "}}", "}")
	escape    = regexp.MustCompile(`\\(x[[:xdigit:]]{1,4}|.)`)
)

func unescape(text, written string) string {
	prefix, quotes := opening(written)
	if quotes > 1 {
		return lower.Unindented(text, written)
	}
	if strings.Contains(prefix, "$") {
		text = undoubled.Replace(text)
	}
	if strings.Contains(prefix, "@") {
		return strings.ReplaceAll(text, `""`, `"`)
	} else if !strings.Contains(text, `\`) {
		return text
	}
	return lower.Backslashed(escape.ReplaceAllStringFunc(text, func(written string) string { // those that C lacks, or reads otherwise
		switch written[1] {
		case 'x', '0':
			return `\u{0` + written[2:] + `}`
		case 'e':
			return `\x1b`
		}
		return written
	}), written)
}

// numberType returns the type of an integer or a real number, by its suffix.
func numberType(n syntax.Node) string {
	has := func(letters string) bool { return strings.ContainsAny(n.Text(), letters) }
	switch real := n.Kind() == "real_literal"; {
	case real && has("fF"):
		return "float"
	case real && has("mM"):
		return "decimal"
	case real:
		return "double"
	case has("lL") && has("uU"):
		return "ulong"
	case has("lL"):
		return "long"
	case has("uU"):
		return "uint"
	}
	return "int"
}
