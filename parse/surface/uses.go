package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

type use struct {
	*observe.Observation
	apiRule
	book *rulebook
}

// readUses builds the graph of routers, and lists the entrypoints that are no routes.
func (d *detector) readUses(observations []observe.Observation) {
	var uses, toSpell []use
	var exports []*observe.Observation
	for i := range observations {
		o := &observations[i]
		book := rulebookOf(o.Language)
		switch o.Kind {
		case observe.Export:
			exports = append(exports, o)
			continue
		case observe.Marked:
			d.serveMarked(o)
			continue
		}
		taken := false
		for _, r := range book.rulesFor(o.Name) {
			switch {
			case taken && !r.has(framework.Also) || !fits(r.On, o):
			case r.Spell != nil:
				toSpell, taken = append(toSpell, use{o, r, book}), true
			default:
				uses, taken = append(uses, use{o, r, book}.split()...), true
			}
		}
	}
	d.readSpelled(toSpell)
	// What is a router must be known before anything is hung on one.
	for _, u := range uses {
		d.declare(u)
	}
	groups := groupsAround(uses)
	for _, u := range uses {
		d.apply(groups.enclosed(d.withoutStrangers(u)))
	}
	for _, u := range uses { // an instance whose class is not known may be of any subclass
		if u.Inherited != 0 {
			if r := d.router(u.receivers()[0]); r.mounts == nil {
				r.mounts = []mount{{parent: routerID{object: u.Inherited}}}
			}
		}
	}
	for _, u := range uses {
		if u.has(framework.NamesModules) {
			d.mountModules(u, exports)
		}
	}
	for _, o := range exports {
		d.readExport(o)
	}
}

// fits reports whether an observation is placed as a rule asks.
func fits(on framework.Placement, o *observe.Observation) bool {
	switch on {
	case framework.InCall:
		return o.Decorated == nil
	case framework.OnFunction:
		return o.Decorated != nil && o.Decorated.Kind == observe.FunctionThing
	case framework.OnClass:
		return o.Decorated != nil && o.Decorated.Kind != observe.FunctionThing
	case framework.OnDeclaration:
		return o.Decorated != nil
	}
	return true
}

// split returns a use for each item, where a list of them is given in the place of one.
//
//	server.route([{path: "/a", handler: a}, {path: "/b", handler: b}])
func (u use) split() []use {
	lists := thingsOf(find("0", u.Args))
	if !u.has(framework.PerItem) || len(lists) != 1 || len(lists[0].Items) == 0 || lists[0].Items[0].Name != "" {
		return []use{u}
	}
	var each []use
	for _, item := range lists[0].Items {
		o := *u.Observation
		o.Args = []observe.Arg{item}
		each = append(each, use{&o, u.apiRule, u.book}.split()...)
	}
	return each
}

func (u use) node() graph.NodeID { return u.Node }

// receivers returns the routers that a use is called on.
//
//	http.HandleFunc("/a", a)                          // root
//	func add(g *gin.RouterGroup) { g.GET("/a", a) }   // untraced, if no caller is seen
func (u use) receivers() []routerID {
	if len(u.Receivers) == 0 {
		rest, _ := framework.Within(u.Modules, u.Name)
		if slices.ContainsFunc(u.book.qualifiers(rest), func(q string) bool { return u.Types.Has(q) && !u.Roots.Has(q) }) {
			return []routerID{untraced}
		}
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
	case u.Role == framework.Makes || u.Role == framework.Derives:
		return []routerID{{object: u.Result}}
	case u.Decorated != nil && u.Role != framework.Routes && u.Role != framework.Installs:
		return []routerID{declared(u.Decorated.Node)}
	}
	return u.receivers()
}

// nulls are how code says that it gives no path.
const nulls framework.Words = "None null nil undefined"

// pathArgs returns the arguments that give the path, if there are any.
//
//	app.use("/admin", check) // the first
//	app.use(prefix, check)   // the first, whose text is unknown
//	app.use(cors(), check)   // none
func (u use) pathArgs() []observe.Arg {
	args := find(u.Path, u.Args)
	things := leaves(args)
	switch {
	case len(things) == 1 && things[0].Kind == observe.OutsideThing && nulls.Has(things[0].Name),
		u.has(framework.KnownPath) && slices.ContainsFunc(texts(args), func(path string) bool { return strings.Contains(path, hole) }):
		return nil
	case !u.has(framework.OptionalPath):
		return args
	}
	isCode := func(t observe.Thing) bool {
		return t.Kind != observe.TextThing && (t.Kind != observe.OutsideThing || t.Identity != 0 || strings.HasSuffix(t.Name, ")"))
	}
	if slices.ContainsFunc(things, func(t observe.Thing) bool { return t.Kind == observe.TextThing }) {
		return args
	}
	if len(u.Args) < 2 || slices.ContainsFunc(things, isCode) {
		return nil
	}
	return args
}

// pathsAndMethods returns what a use says of its routes. Either may be nil.
func (u use) pathsAndMethods() (paths, methods []string) {
	methods = methodsOfCall(u.Observation, u.Methods, u.Method)
	if paths = texts(u.pathArgs()); u.has(framework.Segmented) {
		paths = joined(u.pathArgs())
	}
	if u.has(framework.MethodInPath) {
		for i, pattern := range paths {
			if method, rest, ok := strings.Cut(pattern, " "); ok && !strings.Contains(method, "/") {
				if paths[i] = strings.TrimSpace(rest); !strings.Contains(method, hole) {
					methods = append(methods, method)
				}
			}
		}
	}
	return paths, methods
}

// flagIs reports whether a use gives its rule's Flag a truth value: `detail=True`.
func (u use) flagIs(truth string) bool {
	return slices.ContainsFunc(leaves(find(u.Flag, u.Args)), func(t observe.Thing) bool { return strings.EqualFold(t.Name, truth) })
}

func (d *detector) declare(u use) {
	switch u.Role {
	case framework.Makes, framework.Derives:
		r := d.router(routerID{object: u.Result})
		r.madeIn, r.style = d.sourceOf(u.node()).module, u.Style
		r.api, r.strips = u.API, u.has(framework.Strips)
		r.handled = !u.has(framework.OnlyRouters) && find(u.Target, u.Args) != nil
		r.slashless = u.flagIs("false") || slices.ContainsFunc(texts(find(u.Flag, u.Args)), func(t string) bool { return t == "0" || t == "" })
	case framework.Injects:
		d.inject(u)
	case framework.Routes, framework.Annotates, framework.Installs:
		for _, id := range u.subjects() {
			if r := d.router(id); u.Role == framework.Annotates {
				r.handled = true
			}
		}
	}
}

// withoutStrangers drops the receivers that only tests make, unless there are no others.
//
//	func add(r chi.Router) { r.Get("/a", a) } // main passes a group, and a test a bare router
func (d *detector) withoutStrangers(u use) use {
	known := slices.DeleteFunc(slices.Clone(u.Receivers), func(object value.Identity) bool {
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
	switch u.Role {
	case framework.Routes, framework.Installs:
		d.hang(u, u.receivers(), paths, methods)
	case framework.Makes, framework.Derives:
		d.build(u, paths, methods)
	case framework.Narrows:
		for _, id := range u.subjects() {
			if id != root && id != untraced {
				r := d.router(id)
				r.paths, r.methods = append(r.paths, paths...), append(r.methods, methods...)
				r.style, r.marked, r.versions = u.Style, true, append(r.versions, texts(find(u.Version, u.Args))...)
			}
		}
		d.routeMember(u)
	case framework.Annotates:
		d.routes = append(d.routes, route{use: u, routers: u.subjects(), paths: paths, methods: methods, handlers: []observe.Thing{*u.Decorated}})
	case framework.Disowns:
		d.router(u.subjects()[0]).disowned = true
	case framework.Rebases, framework.Versions:
		d.rebase(u, paths)
	case framework.Gathers:
		d.gather(u)
	case framework.Nests:
		d.nest(u, u.Args, "")
	case framework.Extends:
		fn := u.Decorated.Node
		d.actions[fn] = append(d.actions[fn], action{paths: paths, methods: methods, onItem: u.has(framework.OnItem) || u.flagIs("true") || slices.Contains(texts(find(u.Flag, u.Args)), "1")})
	case framework.Runs:
		d.run(u)
	case framework.Serves:
		d.serve(u, paths)
	}
}

// build gives a new router its place, its prefix and what it is made with.
//
//	admin := r.Group("/admin", check) // a prefix and middleware
//	path("users/", views.users)       // a router that holds one route
func (d *detector) build(u use, paths, methods []string) {
	id := routerID{object: u.Result}
	r := d.routers[id]
	parents := d.routersAmong(leaves(find(u.Parent, u.Args)))
	if u.Role == framework.Derives {
		parents = u.receivers()
	}
	for _, parent := range parents {
		r.mounts = append(r.mounts, mount{parent: parent, at: spotOf(u.Observation)})
		if above := d.routers[parent]; u.has(framework.Afterwards) && above != nil && above.handled {
			above.methods = append(above.methods, methods...)
		}
	}
	if r.handled && !d.hasRouterTarget(u) { // the handler's path and methods, and not those of what is chained to it
		d.hang(u, []routerID{id}, paths, methods)
		return
	}
	if !u.has(framework.FullPaths) {
		r.paths = append(r.paths, paths...)
	}
	r.methods = append(r.methods, methods...)
	if u.Separator != "" && !r.handled {
		r.addNamespaces(texts(find(u.Label, u.Args)), u.Separator)
	}
	d.hang(u, []routerID{id}, nil, nil)
	if !u.has(framework.Lends) && !r.handled {
		d.addMiddleware(u, []routerID{id}, append(d.middlewareIn(u), d.builtWith(u)...), nil)
	}
}

func (d *detector) hasRouterTarget(u use) bool {
	return d.routersAmong(leaves(find(u.Target, u.Args))) != nil
}

// routeMember gives the path of a class to the method that stands for it, unless some method has a route.
//
//	#[Route('/health')] class Health { function __invoke() {} }
func (d *detector) routeMember(u use) {
	if u.Member == "" || u.Decorated == nil {
		return
	}
	members := d.members.of(u.Decorated.Node)
	if at := slices.IndexFunc(members, func(m graph.NodeID) bool { return d.Nodes[m].Name == u.Member }); at >= 0 && !slices.ContainsFunc(members, d.isMapped) {
		d.routes = append(d.routes, route{use: u, routers: u.subjects(), handlers: []observe.Thing{{Kind: observe.FunctionThing, Node: members[at]}}})
	}
}
