package java

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) packageClause(n syntax.Node) {
	l.Package = l.Str(strings.Join(segments(n.Last()), "."))
}

// importClause splits a name into a package and the members below it. A wrong split
// at a capitalised package does no harm, since a package's members include its subpackages.
func (l *lowerer) importClause(n syntax.Node) {
	names := segments(n.Child(0))
	if len(names) == 0 {
		return
	}
	l.roots[names[0]] = true
	onDemand := n.Has("asterisk")
	split := len(names)
	if !onDemand {
		split--
	}
	if n.Has("static") {
		split--
	}
	if i := slices.IndexFunc(names, isCapitalised); i > 0 {
		split = min(split, i)
	}
	if split < 1 {
		return
	}
	x := l.Import(strings.Join(names[:split], "."), lower.Span(n))
	for _, name := range names[split:] {
		x = l.Member(x, name)
	}
	if onDemand {
		l.Wildcard(x)
	} else {
		l.Bind(ir.Link, names[len(names)-1], 0, x).Flags = ir.Internal
	}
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

func isCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }
