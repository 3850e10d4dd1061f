package cpp

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// IsHeader reports whether a .h file is C++: whether it has, outside `#ifdef __cplusplus`,
// something that a C compiler would refuse.
func IsHeader(src []byte) bool {
	s := lex.Scan(src, lex.C)
	defer s.Release()
	for _, d := range s.Directives {
		if d.Is(2, "<") && d.Is(4, ">") && !strings.HasPrefix(d[1].Text, "def") || strings.HasSuffix(d.At(2).Text, `.hpp"`) {
			return true // such as <vector>
		}
		for i := range d {
			if d[i].Text == "::" && d.Is(1, "define") && isOnlyCPP(d, i) {
				return true
			}
		}
	}
	ts := s.Code
	for i := range ts {
		if t := &ts[i]; t.Kind != lex.Constant && isOnlyCPP(ts, i) {
			return true
		}
	}
	return false
}

func isOnlyCPP(ts lex.Tokens, i int) bool {
	next := ts.At(i + 1)
	switch ts[i].Text {
	case "::": // but not in [[gnu::cold]], nor in asm("" :: x)
		return ts.Kind(i-1) == lex.Identifier && next.Kind == lex.Identifier && !ts.At(i-2).IsOneOf("[,(")
	case "template":
		return next.Text == "<"
	case "namespace":
		return next.Text == "{" || next.Kind == lex.Identifier && ts.At(i+2).IsOneOf("{=;")
	case "class", "virtual", "using":
		return next.IsSpecifier() && !ts.At(i-1).IsOneOf("*@") && (!ts.At(i-1).IsSpecifier() || ts.Is(i-1, "enum") || ts[i-1].Line < ts[i].Line)
	case "public", "private", "protected":
		return next.Text == ":" && ts.Kind(i+2) != lex.Constant && ts.At(i-1).IsOneOf(";{}")
	case "extern":
		return next.Kind == lex.StringLiteral
	case "enum":
		return next.Kind == lex.Identifier && ts.Is(i+2, ":") && ts.Kind(i+3) != lex.Constant
	case "struct":
		if ts.Is(i+2, ":") && next.Kind == lex.Identifier {
			return true
		}
		return ts.Is(i+2, "{") && hasMethod(ts.Inside(i+2), next.Text)
	case "&": // a reference parameter
		return ts.At(i-1).IsSpecifier() && (ts.Is(i-2, "const") || ts.Kind(i-1) == lex.TypeWord)
	case "=": // a default argument
		return ts.Kind(i-1) == lex.Identifier && ts.Kind(i-2) == lex.TypeWord && ts.Is(i+2, ")")
	}
	return false
}

// hasMethod reports whether the members of a struct include a function or a default value.
func hasMethod(members lex.Tokens, name string) bool {
	for i := 0; i < len(members); i = members.Skip(i) {
		t := &members[i]
		if t.Text == "=" || t.Text == "operator" && members.Is(i+1, "(") {
			return true
		}
		if !members.IsApplied(i) || members.Is(i+2, "*") || members.Is(members.Skip(i+1), "(") || isMacro(t.Text) || lex.Macroness(t.Text) > 0 {
			continue
		}
		before := members.At(i - 1)
		if t.Text == name || (before.IsSpecifier() || before.IsOneOf("*&")) && before.Line == t.Line &&
			!slices.ContainsFunc(members.Inside(i+1), func(t lex.Token) bool { return t.Text == "(" }) {
			return true
		}
	}
	return false
}
