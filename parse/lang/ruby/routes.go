package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// In the routing languages of Rails, Sinatra and Grape, the blocks around a route give its
// path. This file spells that out as arguments of the route's call.

// rackMarker decorates a method that has the signature of a Rack application.
const rackMarker = "rack_application"

// routeScope is what the blocks around a route say of it.
type routeScope struct {
	rails              bool // within `routes.draw`
	path               string
	module, controller string // as in "admin" and "users"
	member, collection string // the paths of the resource around
}

func (l *lowerer) isRackApplication(method syntax.Node) bool {
	parameters := method.Field("parameters")
	return method.Field("name").Text() == "call" && strings.TrimPrefix(parameters.Child(0).Text(), "_") == "env" && !parameters.Child(1).Exists() &&
		!strings.Contains(l.class.path+method.Parent().Parent().Field("superclass").Text(), "Faraday")
}

func isVerb(name string) bool {
	return slices.Contains([]string{"get", "post", "put", "patch", "delete", "head", "options"}, name)
}

func joinPath(prefix, rest string) string {
	if rest = strings.Trim(rest, "/"); rest == "" {
		return prefix
	}
	return prefix + "/" + rest
}

// nested lowers the block of n, if it has one, in another scope of routes.
func (l *lowerer) nested(n syntax.Node, scope routeScope) {
	outer := l.routes
	l.routes = scope
	l.statements(n.Field("block").Field("body"))
	l.routes = outer
}

// route lowers a call that declares or groups routes, and reports whether n is one.
func (l *lowerer) route(n syntax.Node, name string) bool {
	receiver, first, block := n.Field("receiver"), n.Field("arguments").Child(0), n.Field("block")
	switch {
	case name == "draw" && block.Exists() && strings.HasSuffix(receiver.Text(), "routes"):
		l.nested(n, routeScope{rails: true})
		return true
	case receiver.Exists() || l.Test:
		return false
	case l.routes.rails:
		return l.railsRoute(n, name)
	case l.Current() != 0 && !l.inBody():
		return false
	}
	segment, scope := textOf(first), l.routes
	switch name {
	case "prefix", "version":
		if using := textOf(option(n.Field("arguments"), "using")); l.inBody() && !block.Exists() && (using == "" || using == "path") {
			l.class.prefix = joinPath(l.class.prefix, segment)
		}
		return false
	case "route_param":
		segment = ":" + segment
		fallthrough
	case "namespace", "resource", "resources", "group", "segment":
		if !block.Exists() || !l.inBody() && !strings.HasPrefix(segment, "/") {
			return false
		}
		l.Site(ir.CallSite, l.Call(l.Name(name), l.Values(n.Field("arguments"))...), lower.Span(n))
		scope.path = joinPath(scope.path, segment)
		l.nested(n, scope)
		return true
	}
	if !isVerb(name) || !block.Exists() || !l.inBody() && !strings.HasPrefix(segment, "/") {
		return false
	}
	callee := l.Name(name)
	if !l.inBody() { // Sinatra's classic style
		callee = l.Member(l.constantNamed("Sinatra::Application"), name)
	}
	whole := l.String(cmp.Or(joinPath(l.class.prefix+scope.path, segment), "/"))
	if segment == "" && first.Exists() && first.Kind() != "pair" {
		whole = l.Joined(l.String(l.class.prefix+scope.path), l.Node(first))
	}
	handler := l.Named(blockName, l.literal(block, ir.Decl{Flags: ir.Anonymous}, l.inBody()))
	l.Site(ir.CallSite, l.Call(callee, whole, handler), lower.Span(n))
	return true
}

func (l *lowerer) railsRoute(n syntax.Node, name string) bool {
	arguments, scope := n.Field("arguments"), l.routes
	first := textOf(arguments.Child(0))
	given := func(key string) string { return textOf(option(arguments, key)) }
	pathOr := func(usual string) string {
		if option(arguments, "path").Exists() {
			return given("path")
		}
		return usual
	}
	scope.module, scope.controller = path.Join(scope.module, given("module")), cmp.Or(given("controller"), scope.controller)
	switch {
	case name == "namespace":
		scope.path, scope.module = joinPath(scope.path, pathOr(first)), path.Join(l.routes.module, cmp.Or(given("module"), first))
	case name == "scope":
		scope.path = joinPath(scope.path, pathOr(first))
	case name == "controller":
		scope.controller = first
	case name == "member":
		scope.path = scope.member
	case name == "collection":
		scope.path = scope.collection
	case name == "resources" || name == "resource":
		for _, resource := range symbols(arguments) {
			inner := scope
			inner.collection = joinPath(scope.path, pathOr(resource))
			inner.controller, inner.member, inner.path = cmp.Or(given("controller"), plural(resource)), inner.collection, inner.collection
			if key := cmp.Or(given("param"), "id"); name == "resources" {
				inner.controller = cmp.Or(given("controller"), resource)
				inner.member, inner.path = inner.collection+"/:"+key, inner.collection+"/:"+singular(resource)+"_"+key
			}
			l.resource(n, inner, name == "resources")
			l.nested(n, inner)
		}
		return true
	case isVerb(name) || name == "match" || name == "root":
		l.railsVerb(n, name, scope)
		return true
	default:
		return false
	}
	l.nested(n, scope)
	return true
}

func plural(name string) string {
	if stem, ok := strings.CutSuffix(name, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	return strings.TrimSuffix(name, "s") + "s"
}

// namesIn returns a symbol, or the symbols of a list.
func namesIn(n syntax.Node) []string {
	if name := textOf(n); name != "" {
		return []string{name}
	}
	var names []string
	for _, name := range symbols(n) {
		names = append(names, name)
	}
	return names
}

func (l *lowerer) resource(n syntax.Node, scope routeScope, many bool) {
	only, except := option(n.Field("arguments"), "only"), option(n.Field("arguments"), "except")
	for _, r := range [...]struct{ action, verbs, path string }{
		{"index", "get", scope.collection}, {"create", "post", scope.collection}, {"new", "get", scope.collection + "/new"},
		{"show", "get", scope.member}, {"edit", "get", scope.member + "/edit"}, {"update", "put patch", scope.member}, {"destroy", "delete", scope.member},
	} {
		if (many || r.action != "index") && (!only.Exists() || slices.Contains(namesIn(only), r.action)) && !slices.Contains(namesIn(except), r.action) {
			l.action(n, r.verbs, r.path, scope, r.action)
		}
	}
}

// railsVerb lowers `get "a", to: "c#a"`, `get "a" => "c#a"`, `get :a, on: :member` and `root "c#a"`.
func (l *lowerer) railsVerb(n syntax.Node, verbs string, scope routeScope) {
	arguments := n.Field("arguments")
	first := arguments.Child(0)
	segment, target := textOf(first), textOf(option(arguments, "to"))
	if key := first.Field("key"); key.Kind() == "string" {
		segment, target = textOf(key), textOf(first.Field("value"))
	} else if option(arguments, "to").Exists() && target == "" { // a redirect, or a Rack application
		l.statements(arguments)
		return
	}
	switch verbs {
	case "root":
		verbs, segment, target = "get", "/", cmp.Or(target, segment)
	case "match":
		verbs = strings.Join(namesIn(option(arguments, "via")), " ")
	}
	switch textOf(option(arguments, "on")) {
	case "member":
		scope.path = scope.member
	case "collection":
		scope.path = scope.collection
	}
	controller, action, ok := strings.Cut(target, "#")
	if !ok {
		folder, last := path.Split(strings.Trim(segment, "/"))
		controller, action = cmp.Or(scope.controller, strings.TrimSuffix(folder, "/")), cmp.Or(textOf(option(arguments, "action")), target, last)
	}
	if scope.controller = cmp.Or(controller, scope.controller); segment != "" && scope.controller != "" {
		l.action(n, verbs, joinPath(scope.path, segment), scope, action)
	}
}

// action says that a path leads to a method of a controller.
func (l *lowerer) action(n syntax.Node, verbs, route string, scope routeScope, action string) {
	name := scope.controller
	if !strings.HasPrefix(name, "/") {
		name = path.Join(scope.module, name)
	}
	mark := l.Height()
	for _, class := range spellings(name) {
		l.Push(l.Member(l.Cast(0, l.constantNamed(class+"Controller")), action))
	}
	handler := l.Union(l.Pop(mark)...)
	l.Site(ir.ImpliedSite, l.Call(l.Member(l.Builtin("ActionDispatch"), "match"), l.String(cmp.Or(route, "/")), l.String(cmp.Or(verbs, "all")), handler), lower.Span(n))
}

// spellings returns the constants that a path such as "oidc/api_keys" may stand for: an
// application can declare any short word to be an acronym.
func spellings(name string) []string {
	const maxAcronym, maxSpellings = 4, 32
	found := []string{""}
	for part := range strings.SplitSeq(strings.Trim(name, "/"), "/") {
		separator := "::"
		for word := range strings.SplitSeq(part, "_") {
			for i, start := range slices.Clone(found) {
				found[i] = start + separator + camelize(word)
				if upper := strings.ToUpper(word); len(word) <= maxAcronym && upper != camelize(word) && len(found) < maxSpellings {
					found = append(found, start+separator+upper)
				}
			}
			separator = ""
		}
	}
	return found
}
