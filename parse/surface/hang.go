package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// routerOf returns the router that a thing is, if it is one.
func (d *detector) routerOf(t observe.Thing) (routerID, bool) {
	id := routerID{object: t.Identity}
	if t.Kind == observe.FunctionThing {
		id = declared(t.Node)
	} else if t.Identity == 0 {
		return id, false
	}
	return id, d.routers[id] != nil
}

func (d *detector) routersAmong(things []observe.Thing) []routerID {
	var ids []routerID
	for _, t := range things {
		if id, ok := d.routerOf(t); ok && t.Kind != observe.FunctionThing && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// functionsAmong returns the functions that some things are, or are wrapped in: of
// `cached(show)`, both.
func functionsAmong(things []observe.Thing) []graph.NodeID {
	var nodes []graph.NodeID
	for _, t := range things {
		if t.Kind == observe.FunctionThing {
			nodes = append(nodes, t.Node)
		}
		nodes = append(nodes, t.Wrappers...)
	}
	return nodes
}

// hang puts the target of a use under some routers.
//
//	app.get("/a", check, show)  // a route of show, behind check
//	app.use("/b", check, other) // a mount of other, behind check
//	app.use("/c", check)        // middleware
func (d *detector) hang(u use, under []routerID, paths, methods []string) {
	if inner := d.routersAmong(leaves(find(u.Through, u.Args))); inner != nil {
		d.mountAll(inner, under, mount{style: u.Style})
		under = inner
	}
	if u.Decorated != nil && u.Role == framework.Installs {
		d.addMiddleware(u, under, []middleware{{node: u.Decorated.Node, at: spotOf(u.Observation)}}, nil)
		return
	}
	target := find(u.Target, u.Args)
	if u.Decorated != nil {
		target = []observe.Arg{{Things: []observe.Thing{*u.Decorated}}}
	} else if pathArgs := u.pathArgs(); len(target) == 0 || len(target) == 1 && len(pathArgs) == 1 && &target[0] == &pathArgs[0] {
		return
	}
	if u.has(framework.KeyedByPath) {
		d.hangRecord(u, under, target)
		return
	}
	var mounted []routerID
	var handlers []observe.Thing
	for _, t := range leaves(target) {
		if id, ok := d.routerOf(t); ok && (t.Kind != observe.FunctionThing || u.has(framework.OnlyRouters)) {
			mounted = append(mounted, id)
		} else if t.Kind != observe.TextThing {
			handlers = append(handlers, t)
		}
	}
	if len(paths) > 1 && isTable(u.pathArgs(), target) {
		paths, methods = []string{hole}, nil
	}
	around := d.middlewareIn(u)
	m := mount{at: spotOf(u.Observation), paths: paths, style: u.Style, overrides: u.has(framework.OverridesPath) && paths != nil}
	if u.has(framework.FullPaths) {
		m.paths = nil
	}
	m.by, m.relative = u.API, u.has(framework.Subtree) && u.Path != "" || u.has(framework.OnlyRouters) && !u.has(framework.Strips) || u.Dispatch != nil
	m.middleware = slices.DeleteFunc(slices.Clone(around), func(m middleware) bool {
		return m.isOurs() && (slices.Contains(mounted, declared(m.node)) || u.has(framework.OnlyRouters) && slices.Contains(functionsAmong(handlers), m.node))
	})
	d.mountAll(mounted, under, m)
	switch {
	case u.has(framework.OnlyRouters), mounted != nil && (u.Role == framework.Installs || functionsAmong(handlers) == nil):
	case u.Role == framework.Installs:
		d.addMiddleware(u, under, around, paths)
		if last := slices.DeleteFunc(leaves(target[len(target)-1:]), func(t observe.Thing) bool { return t.Answers == observe.Never }); paths != nil && len(last) > 0 {
			d.answers = append(d.answers, route{use: u, routers: under, paths: paths, handlers: last, middleware: around})
		}
	default:
		d.addRoute(route{use: u, routers: under, paths: paths, methods: methods, handlers: handlers, middleware: around})
	}
}

// middlewareIn returns the middleware among the arguments of a use. A library's counts only where it can be no handler.
func (d *detector) middlewareIn(u use) []middleware {
	at := spotOf(u.Observation)
	if u.Around != "" {
		var all []middleware
		for place := range strings.FieldsSeq(string(u.Around)) {
			all = append(all, d.middlewareAmong(leaves(find(framework.Slot(place), u.Args)), u.Members, at)...)
		}
		return all
	}
	var given []observe.Thing
	for i, path := 0, u.pathArgs(); i < len(u.Args); i++ {
		if len(path) != 1 || &path[0] != &u.Args[i] { // a function that gives the path is none
			given = append(given, leaves(u.Args[i:i+1])...)
		}
	}
	all := append(ours(functionsAmong(given), at), outerOf(given)...)
	sure := u.Args
	if u.Role != framework.Installs && u.Role != framework.Derives {
		if sure = nil; u.Target == "last" && len(u.Args) > 1 {
			sure = u.Args[min(len(u.pathArgs()), 1) : len(u.Args)-1]
		}
	}
	return append(all, slices.DeleteFunc(d.middlewareAmong(leaves(sure), "", at), middleware.isOurs)...)
}

// isTable reports whether both a path and a target vary. Which goes with which is then not known.
//
//	for path, view in load_routes(): app.add_url_rule(path, view_func=view)
func isTable(path, target []observe.Arg) bool {
	varies := func(a observe.Arg) bool { return len(a.Things) > 1 }
	return slices.ContainsFunc(path, varies) && slices.ContainsFunc(target, varies)
}

func (d *detector) addRoute(r route) {
	if r.paths == nil && r.has(framework.RepeatsPath) && len(d.routes) > 0 {
		if before := &d.routes[len(d.routes)-1]; slices.Equal(before.routers, r.routers) {
			r.paths = before.paths
		}
	}
	if r.has(framework.Subtree) {
		r.paths = orEmpty(r.paths)
		for i, p := range r.paths {
			r.paths[i] = framework.Slashed.Join(p, "*")
		}
	}
	d.routes = append(d.routes, r)
}

// hangRecord reads `{"/a": handler, "/b": {GET: handler}}` and `[("/a", Handler)]`.
func (d *detector) hangRecord(u use, under []routerID, target []observe.Arg) {
	for _, record := range thingsOf(target) {
		for _, entry := range record.Items {
			for _, t := range entry.Things {
				r := route{use: u, routers: under, paths: []string{entry.Name}, handlers: []observe.Thing{t}}
				switch {
				case entry.Name == "" && len(t.Items) > 1:
					r.paths, r.handlers = texts(t.Items[:1]), t.Items[1].Things
				case entry.Name == "":
					continue
				case t.Kind == observe.ListThing:
					for _, member := range t.Items {
						r.methods, r.handlers = []string{member.Name}, member.Things
						d.addRoute(r)
					}
					continue
				}
				d.addRoute(r)
			}
		}
	}
}

func (d *detector) mountAll(routers, under []routerID, m mount) {
	for _, id := range routers {
		for _, m.parent = range under {
			if r := d.routers[id]; id != m.parent {
				r.mounts = append(r.mounts, m)
			}
		}
	}
}

// errorHandlerParameters is how many an error handler has: `(error, request, response, next)`.
const errorHandlerParameters = 4

// addMiddleware has some functions run for the routes of some routers that are under the
// constant start of a path.
//
//	app.use("/admin/*", check) // for /admin/users, not for /login
func (d *detector) addMiddleware(u use, routers []routerID, all []middleware, paths []string) {
	for _, id := range routers {
		r := d.router(id)
		for _, p := range orEmpty(paths) {
			parameter := ""
			if u.has(framework.ByParameter) {
				if parameter, p = p, ""; strings.Contains(parameter, hole) {
					parameter = ""
				}
			}
			if variable := strings.IndexAny(p, "*:{<"+hole); variable >= 0 {
				p = p[:variable]
			} else {
				p = strings.TrimSuffix(p, "/") + "/"
			}
			for _, m := range all {
				inOrder := u.has(framework.InOrder) && (!m.isOurs() || len(d.Nodes[m.node].Detail().Parameters) != errorHandlerParameters)
				r.middleware = append(r.middleware, installed{m, strings.TrimPrefix(p, "/"), parameter, inOrder})
			}
		}
	}
}

// run gives each router that a server is given what it is wrapped in.
func (d *detector) run(u use) {
	for _, t := range leaves(find(u.Target, u.Args)) {
		if id, ok := d.routerOf(t); ok && t.Kind != observe.FunctionThing {
			d.addMiddleware(u, []routerID{id}, append(ours(t.Wrappers, spotOf(u.Observation)), outerOf([]observe.Thing{t})...), nil)
		}
	}
}

// mountModules mounts the routers of the modules that a target names: those that a module
// exports, and those that it makes and hangs nowhere.
//
//	include("shop.urls")
//	include((shop.urls, "shop"))
func (d *detector) mountModules(u use, exports []*observe.Observation) {
	target := find(u.Target, u.Args)
	if things := thingsOf(target); len(things) == 1 && len(things[0].Items) > 0 && len(d.routersAmong(leaves(target))) == 0 {
		target = things[0].Items[:1] // a module and its namespace
	}
	for _, t := range thingsOf(target) {
		module, ok := t.Node, t.Kind == observe.ModuleThing
		if t.Kind == observe.TextThing {
			module, ok = d.moduleNamed(textOf(t), d.Nodes[u.Node].File)
		}
		if !ok {
			continue
		}
		var routers []routerID
		for _, o := range exports {
			if o.Node == module && u.Member == o.Name {
				d.router(u.subjects()[0]).addNamespaces(texts(o.Args), u.Separator)
			} else if o.Node == module {
				routers = append(routers, d.routersAmong(leaves(o.Args))...)
			}
		}
		for id, r := range d.routers {
			if r.madeIn == module && r.mounts == nil && !slices.Contains(routers, id) {
				routers = append(routers, id)
			}
		}
		d.mountAll(routers, u.subjects(), mount{style: u.Style})
	}
}
