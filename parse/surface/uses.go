package surface

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// use is an observation, with the rule that it falls under.
type use struct {
	*ir.Observation
	libraryRule
	language *language
}

// readUses builds the graph of routers, and lists the entrypoints that are no routes.
func (d *detector) readUses(observations []ir.Observation) {
	var uses []use
	var exports []*ir.Observation
	for i := range observations {
		o := &observations[i]
		l := languageOf(o.Language)
		if strings.HasPrefix(o.Name, ir.ExportPrefix) {
			exports = append(exports, o)
			continue
		}
		taken := false
		for _, r := range l.rulesFor(o.Name) {
			if (!taken || r.trait&also != 0) && d.fits(o, r) {
				uses, taken = append(uses, use{o, r, l}.split()...), true
			}
		}
	}
	// What is a router must be known before anything is hung on one.
	for _, u := range uses {
		d.declare(u)
	}
	for _, u := range uses {
		d.apply(d.withoutStrangers(u))
	}
	for _, u := range uses {
		if u.trait&namesModules != 0 {
			d.mountModules(u, exports)
		}
	}
	for _, o := range exports {
		d.readExport(o)
	}
}

func (d *detector) fits(o *ir.Observation, r libraryRule) bool {
	switch r.on {
	case inCall:
		return o.Decorated == nil
	case onFunction:
		return o.Decorated != nil && o.Decorated.Kind == ir.FunctionThing
	case onClass:
		return o.Decorated != nil && o.Decorated.Kind != ir.FunctionThing
	case onDeclaration:
		return o.Decorated != nil
	}
	return true
}

// split returns a use for each item, where a list of them is given in the place of one.
func (u use) split() []use {
	lists := thingsOf(slot("0").find(u.Args))
	if u.trait&perItem == 0 || len(lists) != 1 || len(lists[0].Items) == 0 || lists[0].Items[0].Name != "" {
		return []use{u}
	}
	var each []use
	for _, item := range lists[0].Items {
		o := *u.Observation
		o.Args = []ir.Arg{item}
		each = append(each, use{&o, u.libraryRule, u.language}.split()...)
	}
	return each
}

func (u use) node() graph.NodeID { return graph.NodeID(u.Node) }

func (u use) receivers() []routerID {
	if len(u.Receivers) == 0 {
		return []routerID{root}
	}
	ids := make([]routerID, len(u.Receivers))
	for i, object := range u.Receivers {
		ids[i] = routerID{object: object}
	}
	return ids
}

// subjects returns the routers that a use is about.
func (u use) subjects() []routerID {
	switch {
	case u.role == makes || u.role == derives:
		return []routerID{{object: u.Result}}
	case u.Decorated != nil && u.role != routes && u.role != installs:
		return []routerID{declared(graph.NodeID(u.Decorated.Node))}
	}
	return u.receivers()
}

// pathArgs returns the arguments that give the path, if there are any.
func (u use) pathArgs() []ir.Arg {
	args := u.path.find(u.Args)
	if u.trait&optionalPath == 0 {
		return args
	}
	things := leaves(args)
	isCode := func(t ir.Thing) bool {
		return t.Kind != ir.TextThing && (t.Kind != ir.OutsideThing || t.Identity != 0 || strings.HasSuffix(t.Text, ")"))
	}
	if slices.ContainsFunc(things, func(t ir.Thing) bool { return t.Kind == ir.TextThing }) {
		return args
	}
	if len(u.Args) < 2 || slices.ContainsFunc(things, isCode) {
		return nil
	}
	return args
}

// pathsAndMethods returns what a use says of its routes. Either may be nil.
func (u use) pathsAndMethods() (paths, methods []string) {
	if given := u.methods.find(u.Args); given != nil {
		methods = methodsAmong(given)
	} else if u.method != named {
		methods = append(methods, words(u.method).list()...)
	} else if method := methodIn(u.Name); method != "" {
		methods = []string{method}
	}
	paths = texts(u.pathArgs())
	if u.trait&methodInPath != 0 {
		for i, pattern := range paths {
			if method, rest, ok := strings.Cut(pattern, " "); ok && !strings.Contains(method, "/") {
				if paths[i] = strings.TrimSpace(rest); !strings.Contains(method, ir.Hole) {
					methods = append(methods, method)
				}
			}
		}
	}
	return paths, methods
}

func (d *detector) declare(u use) {
	switch u.role {
	case makes, derives:
		r := d.router(routerID{object: u.Result})
		r.madeIn, r.style = d.sourceOf(u.node()).module, u.style
		r.handled = u.trait&onlyRouters == 0 && u.target.find(u.Args) != nil
		r.slashless = slices.ContainsFunc(texts(u.flag.find(u.Args)), func(t string) bool { return t == "0" || t == "" })
	case routes, annotates, installs:
		for _, id := range u.subjects() {
			if r := d.router(id); u.role == annotates {
				r.handled = true
			}
		}
	}
}

// withoutStrangers drops the receivers that only tests make, unless there are no others.
func (d *detector) withoutStrangers(u use) use {
	known := slices.DeleteFunc(slices.Clone(u.Receivers), func(object ir.Identity) bool {
		r := d.routers[routerID{object: object}]
		return r == nil || r.madeIn < 0
	})
	if len(known) > 0 && len(known) < len(u.Receivers) {
		o := *u.Observation
		o.Receivers, u.Observation = known, &o
	}
	return u
}

func (d *detector) apply(u use) {
	paths, methods := u.pathsAndMethods()
	switch u.role {
	case routes, installs:
		d.hang(u, u.receivers(), paths, methods)
	case makes, derives:
		d.build(u, paths, methods)
	case narrows:
		for _, id := range u.subjects() {
			if id != root {
				r := d.router(id)
				r.paths, r.methods = append(r.paths, paths...), append(r.methods, methods...)
				r.style, r.marked = u.style, true
			}
		}
	case annotates:
		d.routes = append(d.routes, route{use: u, routers: u.subjects(), paths: paths, methods: methods, handlers: []ir.Thing{*u.Decorated}})
	case disowns:
		d.router(u.subjects()[0]).disowned = true
	case rebases:
		d.bases = append(d.bases, base{u.framework, projectOf(d.Nodes[u.Node].File), paths})
	case extends:
		fn := graph.NodeID(u.Decorated.Node)
		d.actions[fn] = append(d.actions[fn], action{paths, methods, u.trait&onItem != 0 || slices.Contains(texts(u.flag.find(u.Args)), "1")})
	case injects:
		d.inject(u)
	case serves:
		d.serve(u, paths)
	}
}

// build gives a new router its place, its prefix and what it is made with.
func (d *detector) build(u use, paths, methods []string) {
	id := routerID{object: u.Result}
	r := d.routers[id]
	parents := d.routersAmong(leaves(u.parent.find(u.Args)))
	if u.role == derives {
		parents = u.receivers()
	}
	for _, parent := range parents {
		r.mounts = append(r.mounts, mount{parent: parent})
		if above := d.routers[parent]; u.trait&afterwards != 0 && above != nil && above.handled {
			above.methods = append(above.methods, methods...)
		}
	}
	if r.handled && !d.hasRouterTarget(u) { // the handler's path and methods, and not those of what is chained to it
		d.hang(u, []routerID{id}, paths, methods)
		return
	}
	if u.trait&fullPaths == 0 {
		r.paths = append(r.paths, paths...)
	}
	r.methods = append(r.methods, methods...)
	d.hang(u, []routerID{id}, nil, nil)
	if u.trait&lends == 0 && !r.handled {
		d.addMiddleware([]routerID{id}, functionsAmong(leaves(u.Args)), nil)
	}
}

func (d *detector) hasRouterTarget(u use) bool {
	return d.routersAmong(leaves(u.target.find(u.Args))) != nil
}

// routerOf returns the router that a thing is, if it is one.
func (d *detector) routerOf(t ir.Thing) (routerID, bool) {
	id := routerID{object: t.Identity}
	if t.Kind == ir.FunctionThing {
		id = declared(graph.NodeID(t.Node))
	} else if t.Identity == 0 {
		return id, false
	}
	return id, d.routers[id] != nil
}

func (d *detector) routersAmong(things []ir.Thing) []routerID {
	var ids []routerID
	for _, t := range things {
		if id, ok := d.routerOf(t); ok && t.Kind != ir.FunctionThing && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// functionsAmong returns the functions that some things are, or are wrapped in.
func functionsAmong(things []ir.Thing) []graph.NodeID {
	var nodes []graph.NodeID
	for _, t := range things {
		if t.Kind == ir.FunctionThing {
			nodes = append(nodes, graph.NodeID(t.Node))
		}
		for _, wrapper := range t.Wrappers {
			nodes = append(nodes, graph.NodeID(wrapper))
		}
	}
	return nodes
}

// hang puts the target of a use under some routers.
func (d *detector) hang(u use, under []routerID, paths, methods []string) {
	if inner := d.routersAmong(leaves(u.through.find(u.Args))); inner != nil {
		d.mountAll(inner, under, mount{style: u.style})
		under = inner
	}
	if u.Decorated != nil && u.role == installs {
		d.addMiddleware(under, []graph.NodeID{graph.NodeID(u.Decorated.Node)}, nil)
		return
	}
	target := u.target.find(u.Args)
	if u.Decorated != nil {
		target = []ir.Arg{{Things: []ir.Thing{*u.Decorated}}}
	} else if pathArgs := u.pathArgs(); len(target) == 0 || len(target) == 1 && len(pathArgs) == 1 && &target[0] == &pathArgs[0] {
		return
	}
	if u.trait&keyedByPath != 0 {
		d.hangRecord(u, under, target)
		return
	}
	var mounted []routerID
	var handlers []ir.Thing
	for _, t := range leaves(target) {
		if id, ok := d.routerOf(t); ok && (t.Kind != ir.FunctionThing || u.trait&onlyRouters != 0) {
			mounted = append(mounted, id)
		} else if t.Kind != ir.TextThing {
			handlers = append(handlers, t)
		}
	}
	if len(paths) > 1 && isTable(u.pathArgs(), target) {
		paths, methods = []string{ir.Hole}, nil
	}
	around := functionsAmong(leaves(u.Args))
	m := mount{paths: paths, style: u.style, overrides: u.trait&overridesPath != 0 && paths != nil}
	if u.trait&fullPaths != 0 {
		m.paths = nil
	}
	m.middleware = slices.DeleteFunc(slices.Clone(around), func(n graph.NodeID) bool {
		return slices.Contains(mounted, declared(n)) || u.trait&onlyRouters != 0 && slices.Contains(functionsAmong(handlers), n)
	})
	d.mountAll(mounted, under, m)
	switch {
	case u.trait&onlyRouters != 0, mounted != nil && (u.role == installs || functionsAmong(handlers) == nil):
	case u.role == installs:
		d.addMiddleware(under, around, paths)
	default:
		d.addRoute(route{use: u, routers: under, paths: paths, methods: methods, handlers: handlers, middleware: around})
	}
}

// isTable reports whether both a path and a target vary, as in a loop over rows. Which
// goes with which is then not known.
func isTable(path, target []ir.Arg) bool {
	varies := func(a ir.Arg) bool { return len(a.Things) > 1 }
	return slices.ContainsFunc(path, varies) && slices.ContainsFunc(target, varies)
}

func (d *detector) addRoute(r route) {
	if r.paths == nil && r.trait&repeatsPath != 0 && len(d.routes) > 0 {
		if before := &d.routes[len(d.routes)-1]; slices.Equal(before.routers, r.routers) {
			r.paths = before.paths
		}
	}
	if r.trait&subtree != 0 {
		r.paths = orEmpty(r.paths)
		for i, p := range r.paths {
			r.paths[i] = slashed.join(p, "*")
		}
	}
	d.routes = append(d.routes, r)
}

// hangRecord reads `{"/a": handler, "/b": {GET: handler}}` and `[("/a", Handler)]`.
func (d *detector) hangRecord(u use, under []routerID, target []ir.Arg) {
	for _, record := range thingsOf(target) {
		for _, entry := range record.Items {
			for _, t := range entry.Things {
				r := route{use: u, routers: under, paths: []string{entry.Name}, handlers: []ir.Thing{t}}
				switch {
				case entry.Name == "" && len(t.Items) > 1:
					r.paths, r.handlers = texts(t.Items[:1]), t.Items[1].Things
				case entry.Name == "":
					continue
				case t.Kind == ir.ListThing:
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

func (d *detector) addMiddleware(routers []routerID, nodes []graph.NodeID, paths []string) {
	for _, id := range routers {
		r := d.router(id)
		for _, p := range orEmpty(paths) {
			if variable := strings.IndexAny(p, "*:{<"+ir.Hole); variable >= 0 {
				p = p[:variable]
			}
			for _, n := range nodes {
				r.middleware = append(r.middleware, middleware{n, strings.Trim(p, "/")})
			}
		}
	}
}

// mountModules mounts the routers of the modules that a target names: those that a module
// exports, and those that it makes and hangs nowhere.
func (d *detector) mountModules(u use, exports []*ir.Observation) {
	target := u.target.find(u.Args)
	if things := thingsOf(target); len(things) == 1 && len(things[0].Items) > 0 && len(d.routersAmong(leaves(target))) == 0 {
		target = things[0].Items[:1] // a module and its namespace
	}
	for _, t := range thingsOf(target) {
		module, ok := graph.NodeID(t.Node), t.Kind == ir.ModuleThing
		if t.Kind == ir.TextThing {
			module, ok = d.moduleNamed(t.Text, d.Nodes[u.Node].File)
		}
		if !ok {
			continue
		}
		var routers []routerID
		for _, o := range exports {
			if graph.NodeID(o.Node) == module {
				routers = append(routers, d.routersAmong(leaves(o.Args))...)
			}
		}
		for id, r := range d.routers {
			if r.madeIn == module && r.mounts == nil && !slices.Contains(routers, id) {
				routers = append(routers, id)
			}
		}
		d.mountAll(routers, u.subjects(), mount{style: u.style})
	}
}

// moduleNamed returns the module that a dotted name means: of those whose id ends in it,
// the nearest to a file, and then the shallowest.
func (p *program) moduleNamed(name, near string) (module graph.NodeID, ok bool) {
	nearness := func(n graph.NodeID) int {
		top := strings.TrimSuffix(p.Nodes[n].ID, name)
		if strings.HasPrefix(strings.ReplaceAll(near, "/", "."), top) {
			return 1<<16 + len(top)
		}
		return -len(top)
	}
	for _, s := range p.sources {
		top, found := strings.CutSuffix(p.Nodes[s.module].ID, name)
		if found && (top == "" || top[len(top)-1] == '.') && (!ok || nearness(s.module) > nearness(module)) {
			module, ok = s.module, true
		}
	}
	return module, ok
}

// inject links a dependency to the function in whose signature it is named.
func (d *detector) inject(u use) {
	s := d.sourceOf(u.node())
	for n := s.end - 1; n > s.module; n-- {
		if span := d.Nodes[n].Span; d.isCallable(n) && span.Line <= u.Span.Line && u.Span.Line <= span.EndLine {
			for _, dependency := range functionsAmong(leaves(u.target.find(u.Args))) {
				d.refer(n, dependency)
			}
			return
		}
	}
}

// serve lists handlers that are no routes.
func (d *detector) serve(u use, labels []string) {
	e := graph.Entrypoint{Framework: u.framework, Description: strings.TrimSpace(u.framework + " " + u.what)}
	if labels = slices.DeleteFunc(labels, func(l string) bool { return l == "" || l == ir.Hole }); len(labels) > 0 {
		e.Description += " " + strings.ReplaceAll(strings.Join(labels, ", "), ir.Hole, "…")
	}
	things := leaves(u.target.find(u.Args))
	if u.Decorated != nil {
		things = []ir.Thing{*u.Decorated}
	} else {
		e.File, e.Line = d.Nodes[u.Node].File, u.Span.Line
		if u.target == "" { // the call marks the code around it
			things = []ir.Thing{{Kind: ir.FunctionThing, Node: u.Node}}
		}
	}
	for _, t := range things {
		var nodes []graph.NodeID
		switch n := graph.NodeID(t.Node); {
		case t.Kind == ir.FunctionThing:
			nodes = d.implementations(n)
		case u.Decorated != nil && d.isType(n):
			nodes = d.offeredBy(n)
		case u.Decorated != nil:
			nodes = []graph.NodeID{n}
		}
		for _, e.Node = range nodes {
			d.add(byUse, u.class, e)
			for _, wrapper := range t.Wrappers {
				d.refer(e.Node, graph.NodeID(wrapper))
			}
		}
	}
}

// offeredBy returns the exported methods of a type, or else the type.
func (p *program) offeredBy(class graph.NodeID) []graph.NodeID {
	methods := slices.DeleteFunc(slices.Clone(p.related().members[class]), func(m graph.NodeID) bool {
		return p.Nodes[m].Flags&(graph.Exported|graph.Constructor) != graph.Exported
	})
	if len(methods) == 0 {
		return []graph.NodeID{class}
	}
	return methods
}

// projectOf returns the folder that holds a file's source tree.
func projectOf(file string) string {
	if at := strings.LastIndex("/"+file, "/src/"); at >= 0 {
		return file[:at]
	}
	return strings.TrimPrefix(path.Dir(file)+"/", "./")
}
