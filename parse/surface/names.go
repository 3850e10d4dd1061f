package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// elided ends a segment after which the linker has left out calls of a long chain.
const elided = "…"

func isSeparator(c rune) bool { return c == '.' || c == ':' || c == '/' || c == '\\' }

func lastSegment(name string) string {
	for i := len(name) - 1; i >= 0; i-- {
		if isSeparator(rune(name[i])) {
			return name[i+1:]
		}
	}
	return name
}

// within returns what follows the module in a name, and whether the name is in one.
func within(modules framework.Words, name string) (rest string, ok bool) {
	if modules == "" {
		return "", lastSegment(name) == name
	}
	for module := range strings.FieldsSeq(string(modules)) {
		if rest, ok := strings.CutPrefix(name, module); ok && (rest == "" || rest[0] == '(' || strings.HasPrefix(rest, elided) || isSeparator(rune(rest[0]))) {
			return rest, true
		}
	}
	return "", false
}

// qualifiers returns the segments between the module and the last one. A call of the
// module itself is "()". Versions and transparent steps are left out.
//
//	/v5.Router.With().Get  // Router, With()
//	().route().get         // (), route()
func (b *rulebook) qualifiers(rest string) []string {
	segments := strings.FieldsFunc(rest, isSeparator)
	segments = slices.DeleteFunc(segments[:max(len(segments)-1, 0)], func(s string) bool {
		return len(s) > 1 && s[0] == 'v' && strings.Trim(s[1:], "0123456789") == "" ||
			slices.Contains(b.transparent, s)
	})
	return segments
}

func uncalled(segment string) string {
	if name := strings.TrimRight(segment, "()"+elided); name != "" {
		return name
	}
	return "()"
}

func comesVia(via framework.Words, qualifiers []string) bool {
	if len(qualifiers) == 0 {
		return via == "" || via.Has(string(framework.Direct))
	}
	return via == "" || via.Has(uncalled(qualifiers[len(qualifiers)-1]))
}

// isOnRouter reports whether qualifiers lead from one of some types through calls alone,
// or hold no value at all. `Router().use().get` does, and `Express.locals.get` does not.
func isOnRouter(types framework.Words, qualifiers []string) bool {
	if types == "" {
		return true
	}
	for _, q := range slices.Backward(qualifiers) {
		if types.Has(uncalled(q)) {
			return true
		} else if !strings.HasSuffix(q, ")") && !strings.HasSuffix(q, elided) {
			break
		}
	}
	return len(qualifiers) == 0
}
