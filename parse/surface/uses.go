package surface

import (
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
		rest, _ := within(u.modules, u.Name)
		if slices.ContainsFunc(qualifiers(rest), func(q string) bool { return u.types.has(q) && !u.roots.has(q) }) {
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
	if paths = texts(u.pathArgs()); u.trait&segmented != 0 {
		paths = joined(u.pathArgs())
	}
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
			if id != root && id != untraced {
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
