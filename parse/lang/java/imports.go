package java

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) packageClause(n syntax.Node) {
	names := segments(n.Last())
	for _, name := range names {
		l.Namesake(name)
	}
	l.Package = l.Str(strings.Join(names, "."))
}

// importClause splits a name into a package and the members below it. A wrong split
// at a capitalised package does no harm, since a package's members include its subpackages.
func (l *lowerer) importClause(n syntax.Node) {
	names := segments(n.Child(0))
	if len(names) == 0 {
		return
	}
	l.roots[names[0]] = true
	split, alias := len(names)-1, names[len(names)-1]
	if n.Has("asterisk") {
		split, alias = len(names), ""
	}
	if n.Has("static") {
		split--
	}
	if i := slices.IndexFunc(names, lower.IsCapitalised); i > 0 {
		split = min(split, i)
	}
	l.ImportDotted(names, split, alias, lower.Span(n))
}

// segments returns the parts of a dotted name.
func segments(n syntax.Node) []string {
	var names []string
	for ; n.Kind() == "scoped_identifier"; n = n.Field("scope") {
		names = append(names, n.Field("name").Text())
	}
	if n.Kind() == "identifier" {
		names = append(names, n.Text())
	}
	slices.Reverse(names)
	return names
}
