package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
)

// limits says which routes, of those in its reach, some middleware is for.
type limits struct {
	only, except    []string // the names of handlers
	paths, notPaths []routeSet
	methods         framework.Words
	converters      []string
}

// routeSet is the routes of a class, or else those that fit a pattern.
type routeSet struct {
	class   graph.NodeID
	isClass bool
	pattern string
	methods []string
	subtree bool
}

func (l *limits) add(w *framework.Wrap, args []observe.Arg) {
	l.only, l.except = append(l.only, texts(find(w.Only, args))...), append(l.except, texts(find(w.Except, args))...)
	l.methods, l.converters = cmp.Or(w.Methods, l.methods), append(l.converters, texts(find(w.Converter, args))...)
	l.paths = append(l.paths, routeSets(find(w.Paths, args), func(string) bool { return w.Subtree })...)
	l.notPaths = append(l.notPaths, routeSets(find(w.NotPaths, args), func(p string) bool { return w.Subtree && strings.HasSuffix(p, "*") })...)
}

func routeSets(args []observe.Arg, isSubtree func(pattern string) bool) (sets []routeSet) {
	for _, a := range args {
		if len(a.Things) == 0 {
			sets = append(sets, routeSet{pattern: hole})
		}
		for _, t := range a.Things {
			switch {
			case t.Kind == observe.ClassThing:
				sets = append(sets, routeSet{class: t.Node, isClass: true})
			case t.Kind == observe.TextThing:
				sets = append(sets, routeSet{pattern: textOf(t), subtree: isSubtree(textOf(t))})
			case t.Kind != observe.ListThing:
				sets = append(sets, routeSet{pattern: hole})
			case find("path", t.Items) == nil:
				sets = append(sets, routeSets(t.Items, isSubtree)...)
			default:
				for _, pattern := range texts(find("path", t.Items)) {
					sets = append(sets, routeSet{pattern: pattern, methods: methodsAmong(find("method", t.Items)), subtree: strings.HasSuffix(pattern, "*")})
				}
			}
		}
	}
	return sets
}

// take reports whether an entrypoint may be within the limits, and whether it surely is.
func (l *limits) take(p *program, f *finding) (takes, sure bool) {
	converts := func(name string) bool { return strings.Contains(f.Path, "<"+name+":") }
	if l.methods != "" && f.Method != anyMethod && !l.methods.Has(f.Method) || l.converters != nil && !slices.ContainsFunc(l.converters, converts) {
		return false, false
	}
	name := p.Nodes[f.Node].Name
	if p.isType(f.Node) { // it has the method from a library
		name = strings.ToLower(f.Method)
	}
	holds := func(s routeSet) bool { return s.holds(p, f) }
	isVague := func(s routeSet) bool { return strings.Contains(s.pattern, hole) }
	within := l.paths == nil || slices.ContainsFunc(l.paths, holds)
	takes = framework.Selects(l.only, l.except, name) && (within || slices.ContainsFunc(l.paths, isVague)) && !slices.ContainsFunc(l.notPaths, holds)
	return takes, within && (l.only == nil || slices.Contains(l.only, name)) && !slices.Contains(l.except, hole) && !slices.ContainsFunc(l.notPaths, isVague)
}

func (s routeSet) holds(p *program, f *finding) bool {
	if s.isClass {
		return p.isOwnedBy(f.Node, s.class)
	}
	if strings.Contains(s.pattern, hole) || s.methods != nil && !slices.Contains(s.methods, f.Method) {
		return false
	}
	have := urls.ParseRoute(f.localPath).Segments
	wanted := strings.FieldsFunc(s.pattern, func(c rune) bool { return c == '/' })
	for i, want := range wanted {
		isWild := strings.Contains(want, "*")
		switch {
		case isWild && i == len(wanted)-1 && (s.subtree || want != "*") && !strings.HasPrefix(want, "*."):
			before := want[:strings.IndexAny(want, "*({")]
			return before == "" || i < len(have) && strings.HasPrefix(have[i].Before, before)
		case i == len(have), !isWild && !strings.ContainsAny(want[:1], ":{") && (have[i].Variable || have[i].Before != want):
			return false
		}
	}
	return s.subtree || len(have) == len(wanted)
}
