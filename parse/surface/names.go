package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// qualifiers is framework.QualifiersIn, for the frameworks of a language.
func (b *rulebook) qualifiers(rest string) []string {
	return framework.QualifiersIn(rest, b.transparent)
}

// isOnRouter reports whether qualifiers lead from one of some types through calls alone,
// or hold no value at all. `Router().use().get` does, and `Express.locals.get` does not.
func isOnRouter(types framework.Words, qualifiers []string) bool {
	if types == "" {
		return true
	}
	for _, q := range slices.Backward(qualifiers) {
		if types.Has(framework.Uncalled(q)) {
			return true
		} else if !strings.HasSuffix(q, ")") && !strings.HasSuffix(q, framework.Elided) {
			break
		}
	}
	return len(qualifiers) == 0
}
