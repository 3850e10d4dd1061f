package php

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Some frameworks give a route's path and handler by where it is written, or in strings.
// This file spells them out, as the arguments `route` and `handler` of the route's call.

// requestMarker is called, by implication, from top-level code that reads the request.
const requestMarker = "superglobals"

// holdsRoutes reports whether a file may be a table of Symfony's or Magento's routes.
func holdsRoutes(file string) bool {
	dir, name := path.Split("/" + file)
	switch extension := path.Ext(name); extension {
	case ".yaml", ".yml", ".xml":
		inConfig := strings.Contains(dir, "/config/") || strings.Contains(dir, "/etc/")
		return inConfig && (strings.HasPrefix(name, "rout") || name == "webapi.xml" || strings.Contains(dir, "/config/rout"))
	case ".graphqls":
		return strings.HasSuffix(dir, "/etc/")
	}
	return false
}

// routeGroup is what the groups around one of Laravel's routes say of it.
type routeGroup struct {
	prefix     ir.ExprID // zero for none
	api        bool      // the file's routes are under /api
	namespace  string
	controller ir.ExprID
}

func routesOf(file string) routeGroup {
	return routeGroup{api: strings.HasSuffix("/"+file, "/routes/api.php"), namespace: `App\Http\Controllers`}
}

// isRouteFacade reports whether a chain of calls starts at Laravel's Route.
func (l *lowerer) isRouteFacade(n syntax.Node) bool {
	for n.Kind() == "member_call_expression" {
		n = n.Field("object")
	}
	scope := n.Field("scope")
	return strings.HasSuffix(scope.Text(), "Route") && slices.Contains([]string{"Route", `Illuminate\Support\Facades\Route`}, l.qualify(scope.Text()))
}

func (l *lowerer) below(prefix ir.ExprID, n syntax.Node) ir.ExprID {
	segment := l.constantPath(n)
	if prefix == 0 {
		return segment
	}
	return l.Joined(prefix, segment)
}

// constantPath lowers a part of a path, with a slash before it and none after. The
// calls in n are lowered elsewhere.
func (l *lowerer) constantPath(n syntax.Node) ir.ExprID {
	if text, ok := plainString(n); ok {
		return l.String(strings.TrimSuffix("/"+strings.Trim(text, "/"), "/"))
	}
	return l.Joined(l.String("/"), 0)
}

// group returns the group in force after a chain of calls, such as `Route::prefix('a')->group`.
func (l *lowerer) group(chain syntax.Node) routeGroup {
	g := l.routes
	if object := chain.Field("object"); object.Exists() {
		g = l.group(object)
	}
	set := func(key string, value syntax.Node) {
		switch text, _ := plainString(value); key {
		case "prefix":
			g.prefix = l.below(g.prefix, value)
		case "namespace":
			if g.namespace += `\` + text; strings.HasPrefix(text, `\`) || strings.HasPrefix(text, `App\`) {
				g.namespace = strings.TrimPrefix(text, `\`)
			}
		case "controller":
			g.controller = l.controller(value, g)
		}
	}
	name, first := chain.Field("name").Text(), chain.Field("arguments").Child(0).Last()
	if set(name, first); name == "group" && first.Kind() == "array_creation_expression" {
		for item := range first.Children() {
			key, _ := plainString(item.Child(0))
			set(key, item.Child(1))
		}
	}
	return g
}

// controller lowers `Name::class` or 'Name'.
func (l *lowerer) controller(n syntax.Node, g routeGroup) ir.ExprID {
	name, ok := plainString(n)
	if !ok {
		if n.Last().Text() != "class" {
			return 0
		}
		return l.className(n.Child(0).Text(), n)
	}
	name, _, _ = strings.Cut(name, "@")
	if !strings.HasPrefix(name, `\`) && !strings.HasPrefix(name, `App\`) {
		name = g.namespace + `\` + name
	}
	return l.className(`\`+strings.TrimPrefix(name, `\`), n)
}

// facadeRoute lowers a route or a group of Laravel's, and reports whether n is one.
func (l *lowerer) facadeRoute(n syntax.Node, receiver ir.ExprID) (ir.ExprID, bool) {
	name, arguments := n.Field("name"), n.Field("arguments")
	position := 0
	switch name.Text() {
	case "match":
		position = 1
	case "group", "get", "post", "put", "patch", "delete", "options", "any", "resource", "apiResource":
	default:
		return 0, false
	}
	if !l.isRouteFacade(n) {
		return 0, false
	}
	outer, g := l.routes, l.group(n)
	l.routes = g
	args := slices.Clone(l.arguments(arguments, -1))
	l.routes = outer
	if name.Text() != "group" && len(args) > position+1 {
		written, handler := arguments.Child(position).Last(), arguments.Child(position+1).Last()
		whole := l.below(g.prefix, written)
		if text, ok := plainString(written); ok && strings.HasSuffix(name.Text(), "esource") {
			whole = l.Joined(cmp.Or(g.prefix, l.String("")), l.String("/"+nestedResource(text)))
			args = append(args, l.Named("slash", l.Integer(0))) // its paths end without one
		}
		if g.api {
			whole = l.Joined(l.String("/api"), whole)
		}
		// The first text among the arguments names a handler that has no name.
		args = append(args, l.Named("route", whole), l.Named("handler", cmp.Or(l.namedAction(handler, g), args[position+1])))
	}
	return l.Site(ir.CallSite, l.Call(l.Member(receiver, name.Text()), args...), l.Between(name, arguments)), true
}

// nestedResource turns "photos.comments" into "photos/{photo}/comments".
func nestedResource(name string) string {
	parent, rest, nested := strings.Cut(strings.Trim(name, "/"), ".")
	if !nested {
		return parent
	}
	return parent + "/{" + strings.TrimSuffix(path.Base(parent), "s") + "}/" + nestedResource(rest)
}

// namedAction lowers 'Controller@method', 'Controller', a method of the group's controller,
// or `['uses' => …]`. It returns zero if n is none of them.
func (l *lowerer) namedAction(n syntax.Node, g routeGroup) ir.ExprID {
	for item := range n.Children() {
		if key, _ := plainString(item.Child(0)); key == "uses" && item.Kind() == "array_element_initializer" {
			n = item.Child(1)
		}
	}
	text, ok := plainString(n)
	switch _, method, paired := strings.Cut(text, "@"); {
	case !ok:
		return 0
	case paired:
		return l.Site(ir.ReferenceSite, l.Member(l.controller(n, g), method), lower.Span(n))
	case g.controller != 0:
		return l.Site(ir.ReferenceSite, l.Member(g.controller, text), lower.Span(n))
	}
	return l.controller(n, g)
}

// containerCallable lowers Slim's `Controller::class . ':method'`, or returns zero.
func (l *lowerer) containerCallable(n syntax.Node) ir.ExprID {
	if n.Kind() != "binary_expression" || n.Field("left").Last().Text() != "class" {
		return 0
	}
	text, _ := plainString(n.Field("right"))
	method := strings.TrimLeft(text, ":@")
	if method == text || !isIdentifier(method) {
		return 0
	}
	return l.Site(ir.ReferenceSite, l.Member(l.className(n.Field("left").Child(0).Text(), n), method), lower.Span(n))
}

// restRoute lowers WordPress's register_rest_route, whose path is in two parts.
func (l *lowerer) restRoute(n syntax.Node) ir.ExprID {
	function := n.Field("function")
	callee, args := l.globalName(function.Text(), function), slices.Clone(l.arguments(n.Field("arguments"), -1))
	if len(args) > 2 {
		rest := args[1]
		if text, ok := plainString(n.Field("arguments").Child(1).Last()); ok && !strings.HasPrefix(text, "/") {
			rest = l.String("/" + text)
		}
		args = append(args, l.Named("route", l.Joined(l.Joined(l.String("/wp-json/"), args[0]), rest)))
	}
	return l.Site(ir.CallSite, l.Call(callee, args...), lower.Span(n))
}

// inheritRoute gives `__invoke` the Route of its class, if no method has one of its own.
func (l *lowerer) inheritRoute(method ir.DeclID, body syntax.Node) {
	if text := body.Text(); strings.Contains(text, "[Route(") || strings.Contains(text, "@Route(") {
		return
	}
	for _, decorator := range l.Builder.File.List(l.Decl(l.class.id).Decorators) {
		if class := l.Exprs[l.Exprs[decorator].X()]; class.Kind == ir.Name && strings.HasSuffix(l.Spelling(ir.Str(class.A)), `\Route`) {
			route := l.List(l.New(l.Exprs[decorator].X()))
			l.Decl(method).Decorators = route
			return
		}
	}
}
