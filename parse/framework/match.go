package framework

import (
	"slices"
	"strings"
)

// Elided ends a segment after which the linker has left out calls of a long chain.
const Elided = "…"

// IsSeparator reports whether a character parts the segments of an external name.
func IsSeparator(c rune) bool { return c == '.' || c == ':' || c == '/' || c == '\\' }

// LastSegment returns that of an external name.
func LastSegment(name string) string {
	for i := len(name) - 1; i >= 0; i-- {
		if IsSeparator(rune(name[i])) {
			return name[i+1:]
		}
	}
	return name
}

// Within returns what follows the module in a name, and whether the name is in one.
func Within(modules Words, name string) (rest string, ok bool) {
	if modules == "" {
		return "", LastSegment(name) == name
	}
	for module := range strings.FieldsSeq(string(modules)) {
		if rest, ok := strings.CutPrefix(name, module); ok && (rest == "" || rest[0] == '(' || strings.HasPrefix(rest, Elided) || IsSeparator(rune(rest[0]))) {
			return rest, true
		}
	}
	return "", false
}

// QualifiersIn returns the segments between the module and the last one. A call of the
// module itself is "()". Versions and transparent steps are left out.
//
//	/v5.Router.With().Get  // Router, With()
//	().route().get         // (), route()
func QualifiersIn(rest string, transparent []string) []string {
	segments := strings.FieldsFunc(rest, IsSeparator)
	return slices.DeleteFunc(segments[:max(len(segments)-1, 0)], func(s string) bool {
		return len(s) > 1 && s[0] == 'v' && strings.Trim(s[1:], "0123456789") == "" || slices.Contains(transparent, s)
	})
}

// Uncalled returns a segment without its parentheses.
func Uncalled(segment string) string {
	if name := strings.TrimRight(segment, "()"+Elided); name != "" {
		return name
	}
	return "()"
}

// ComesVia reports whether the last of some qualifiers is among via, or via is empty.
func ComesVia(via Words, qualifiers []string) bool {
	if len(qualifiers) == 0 {
		return via == "" || via.Has(string(Direct))
	}
	return via == "" || via.Has(Uncalled(qualifiers[len(qualifiers)-1]))
}
