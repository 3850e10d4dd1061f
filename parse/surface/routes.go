package surface

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// route is one registration of handlers.
type route struct {
	use
	routers             []routerID
	paths               []string
	methods             []string
	handlers            []observe.Thing
	middleware, without []middleware
	names               []string
}

// endpoint is a node that handles some of the requests of a route.
type endpoint struct {
	node    graph.NodeID
	methods []string // those that it can handle; none means any
	suffix  string
	action  string   // its name within a resource
	class   routerID // whose prefix it has, or root
	layer   layer
	note    string
	hooks   []graph.NodeID
}

func (d *detector) listRoute(r *route) {
	var addresses []address
	endpoints := d.endpoints(r)
	names := d.namesOf(r, endpoints)
	for _, id := range r.routers {
		for _, p := range orEmpty(r.paths) {
			addresses = append(addresses, d.addresses(id, address{path: r.Style.Join("", p), methods: r.methods, middleware: r.middleware, names: names, at: spotOf(r.Observation)})...)
		}
	}
	addresses = withoutVariants(addresses)
	for _, e := range endpoints {
		for _, a := range addresses {
			if r.Resource != nil {
				a.path = d.resourcePath(r, a.path, e.suffix)
			} else if r.Dispatch != nil {
				a.path = r.Style.Join(a.path, e.suffix)
			}
			for _, whole := range d.rebased(r, e, d.addresses(e.class, a)) {
				d.listEndpoint(r, e, whole, endpoints)
			}
		}
	}
}

// listAnswers lists the functions that are installed like middleware, and are handlers. The last go first, since those before may be their middleware.
func (d *detector) listAnswers() {
	for _, r := range slices.Backward(d.answers) {
		if !d.passed[spotOf(r.Observation)] || r.handlers[0].Answers == observe.Always {
			d.listRoute(&r)
		}
	}
}

// namesOf returns the names of a route, without any namespace.
func (d *detector) namesOf(r *route, endpoints []endpoint) []string {
	switch given := texts(find(r.Label, r.Args)); {
	case r.names != nil:
		return r.names
	case given == nil && r.Resource != nil:
		return d.modelNames(r)
	case given != nil || !r.has(framework.SelfNamed) || len(endpoints) == 0:
		return given
	}
	return []string{d.Nodes[endpoints[0].node].Name}
}

// modelNames returns the name that a resource has from the model of its class.
func (d *detector) modelNames(r *route) []string {
	for _, class := range r.handlers {
		if class.Kind != observe.ClassThing {
			continue
		}
		for _, a := range d.ancestry(class.Node) {
			if o := d.wraps.values[methodOf{a, r.Resource.NamedBy}]; o != nil && len(o.Args) > 1 && o.Args[1].Things != nil {
				return []string{strings.ToLower(o.Args[1].Name)}
			}
		}
	}
	return nil
}

func (d *detector) listEndpoint(r *route, e endpoint, a address, siblings []endpoint) {
	methods := a.methods
	switch {
	case methods == nil && e.methods == nil:
		methods = []string{anyMethod}
	case methods == nil, e.methods != nil && find(r.Methods, r.Args) == nil && r.Method != framework.Named:
		methods = e.methods // a view's own methods come before a default
	case e.methods != nil:
		methods = slices.DeleteFunc(slices.Clone(methods), func(m string) bool { return !slices.Contains(e.methods, m) })
	}
	entry := graph.Entrypoint{Node: e.node, Framework: r.framework, Path: shown(a.path)}
	if r.Decorated == nil {
		entry.File, entry.Line = d.Nodes[r.Node].File, r.Span.Line
	}
	if a.untraced {
		e.note += untracedRouter
	}
	if len(methods) == 0 {
		return
	}
	around := d.routedThrough(r, e, a, siblings)
	for _, model := range leaves(find(r.Model, r.Args)) {
		if model.Kind == observe.ClassThing {
			around = append(around, d.validators(model.Node)...)
		}
	}
	for _, entry.Method = range methods {
		entry.Description = describeRoute(entry) + e.note
		d.addFinding(finding{entry, e.layer, framework.Network, around, r.without, a.local})
	}
	for _, name := range a.names {
		if r.Resource != nil && r.Resource.Name != nil {
			name = r.Resource.Name(name, e.action)
		}
		d.names[name] = append(d.names[name], namedRoute{entry.Path, e.node})
	}
}

// routedThrough returns the middleware that the routers of an endpoint give it at an address.
func (d *detector) routedThrough(r *route, e endpoint, a address, siblings []endpoint) (all []middleware) {
	for _, m := range a.middleware {
		switch d.passed[m.at] = true; {
		case !m.isOurs():
			all = append(all, m)
		// A literal without a node is known by the node that registers it, which does much else.
		case m.node != r.node() && !slices.ContainsFunc(siblings, func(s endpoint) bool { return s.node == m.node }):
			for _, m.node = range d.implementations(m.node) {
				d.middleware[m.node], all = true, append(all, m)
			}
		}
	}
	return append(all, unlisted(ours(e.hooks, spot{}))...)
}

// endpoints returns the nodes that handle a route. There is always one, unless the route
// is another service's.
func (d *detector) endpoints(r *route) []endpoint {
	if r.Role == framework.Annotates {
		return d.mappedEndpoints(r.Decorated.Node)
	}
	var found []endpoint
	for _, t := range r.handlers {
		switch n := t.Node; t.Kind {
		case observe.FunctionThing:
			for _, fn := range d.implementations(n) {
				e := endpoint{node: fn, class: root, layer: byUse}
				if own := d.routers[declared(fn)]; own != nil {
					e.methods = own.methods
				}
				found = append(found, e)
			}
		case observe.ClassThing, observe.InstanceThing:
			if d.isType(n) {
				found = append(found, d.viewEndpoints(r, n)...)
			}
		}
	}
	if found != nil {
		return found
	}
	return []endpoint{d.standIn(r)}
}

// Notes at the end of a route's description.
const (
	unresolvedHandler = " (handler not resolved)"
	untracedRouter    = " (router not traced; a prefix may be missing)"
)

// standIn returns the best node for a handler that is not the repository's, or not known.
//
//	mux.Handle("/metrics", promhttp.Handler()) // the library's proxy
//	mux.Handle("/a", lookUp("a"))              // the code around it, if that gives nothing known
func (d *detector) standIn(r *route) endpoint {
	e := endpoint{node: r.node(), class: root, layer: standIn, note: unresolvedHandler}
	for _, t := range r.handlers {
		if t.Kind != observe.OutsideThing {
			continue
		}
		name := strings.TrimRight(t.Name, "()")
		e.note = " (handled by " + name + ")"
		if proxy, ok := d.proxy(name); ok {
			e.node = proxy // what the registering function calls is not exposed by this route
		}
		if len(t.Wrappers) > 0 {
			e.node = t.Wrappers[0]
		}
		break
	}
	return e
}

// mappedEndpoints returns the method that runs for an annotated one in each class that
// serves it, with the nearest class above that has a prefix.
//
//	interface Crud { @GetMapping("/{id}") Item find(long id); }
//	@RestController @RequestMapping("/users") class Users implements Crud { … } // /users/{id} is Users.find
func (d *detector) mappedEndpoints(fn graph.NodeID) []endpoint {
	if d.Nodes[fn].Kind != graph.Method {
		return []endpoint{{node: fn, class: root, layer: byUse}}
	}
	owner, ok := d.owner(fn)
	if !ok {
		return []endpoint{{node: fn, class: root, layer: byUse}}
	}
	family := slices.DeleteFunc(closure(d.subtypes, owner, len(d.Nodes)), func(c graph.NodeID) bool { return d.Nodes[c].Flags&graph.Test != 0 })
	says := func(c graph.NodeID) router {
		if r := d.routers[declared(c)]; r != nil {
			return *r
		}
		return router{}
	}
	var found, unmarked []endpoint
	for _, c := range family {
		e := endpoint{node: fn, class: root, layer: byUse}
		ancestry := d.ancestry(c)
		if i := slices.IndexFunc(ancestry, func(a graph.NodeID) bool { return says(a).paths != nil }); i >= 0 {
			e.class = declared(ancestry[i])
		} else if says(c).mounts != nil {
			e.class = declared(c)
		}
		for _, a := range slices.Backward(ancestry) {
			for _, o := range d.overriders.of(fn) {
				if d.isOwnedBy(o, a) {
					e.node = o
				}
			}
		}
		switch {
		case d.Nodes[e.node].Flags&graph.Abstract != 0 || e.node != fn && d.isMapped(e.node):
		case says(c).marked && d.Nodes[c].Flags&graph.Abstract == 0 && d.Nodes[c].Kind != graph.Interface:
			found = append(found, e)
		case !slices.ContainsFunc(ancestry, func(a graph.NodeID) bool { return says(a).disowned }):
			unmarked = append(unmarked, e)
		}
	}
	if found != nil {
		return found
	}
	// A bare signature is a route only if its implementation may be generated: it is no client's.
	if unmarked == nil && len(family) == 1 && says(owner).marked && !says(owner).disowned {
		return []endpoint{{node: fn, class: declared(owner), layer: byUse}}
	}
	return unmarked
}

func (d *detector) isMapped(fn graph.NodeID) bool {
	r := d.routers[declared(fn)]
	return r != nil && r.handled
}

// projectOf returns the folder that holds a file's source tree: billing/ for billing/src/main.ts.
func projectOf(file string) string {
	if at := strings.LastIndex("/"+file, "/src/"); at >= 0 {
		return file[:at]
	}
	return strings.TrimPrefix(path.Dir(file)+"/", "./")
}
