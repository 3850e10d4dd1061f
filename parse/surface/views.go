package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// action is a route that a method adds to a resource.
type action struct {
	paths, methods []string
	onItem         bool
	name           string
}

// view is a class, with its methods by what they are to the frameworks.
type view struct {
	class     graph.NodeID
	methods   map[string]graph.NodeID
	provided  []string // the members that its libraries' bases have
	hooks     []graph.NodeID
	delegates []graph.NodeID
}

func (d *detector) viewOf(class graph.NodeID, rules *framework.Views) view {
	v := view{class: class, methods: map[string]graph.NodeID{}}
	for _, m := range d.methodsOf(class) {
		n := d.Nodes[m]
		if _, ok := v.methods[n.Name]; !ok {
			v.methods[n.Name] = m
		}
		if rules.Hooks.Matches(n.Name) {
			v.hooks = append(v.hooks, m)
		} else if rules.Delegates.Has(n.Name) {
			v.delegates = append(v.delegates, m)
		}
	}
	for _, a := range d.ancestry(class) {
		for _, p := range rules.Provided {
			if d.isProxy(a) && p.Bases.Has(d.Nodes[a].Name) {
				v.provided = append(v.provided, p.Members.List()...)
			}
		}
	}
	return v
}

// endpointsOf returns one for each of some members (name=METHOD) that the view has. The
// class stands for one that it inherits from a library.
func (d *detector) endpointsOf(v view, members framework.Words, suffix string) []endpoint {
	var found []endpoint
	for _, member := range members.List() {
		name, method, _ := strings.Cut(member, "=")
		e := endpoint{node: v.class, suffix: suffix, action: name, class: root, layer: byUse, hooks: v.hooks}
		if method, below, deeper := strings.Cut(method, "/"); deeper {
			e.methods, e.suffix = []string{method}, framework.Slashed.Join(suffix, below)
		} else if method != anyMethod {
			e.methods = []string{method}
		}
		if fn, ok := v.methods[name]; ok {
			for _, e.node = range d.implementations(fn) {
				found = append(found, e)
			}
		} else if slices.Contains(v.provided, name) {
			e.hooks = slices.Concat(v.hooks, v.delegates)
			found = append(found, e)
		}
	}
	return found
}

func (d *detector) viewEndpoints(r *route, class graph.NodeID) []endpoint {
	if r.Dispatch != nil {
		return d.dispatchedEndpoints(r, class)
	}
	v := d.viewOf(class, &r.book.views)
	var found []endpoint
	if r.Resource == nil {
		found = d.endpointsOf(v, r.book.views.Members, "")
	} else {
		found = d.resourceEndpoints(v, r.Resource)
	}
	if found == nil { // any of its methods may run
		return []endpoint{{node: class, class: root, layer: byUse, hooks: d.methodsOf(class)}}
	}
	return found
}

// dispatchedEndpoints returns those that the convention of a route's rule gives a class.
func (d *detector) dispatchedEndpoints(r *route, class graph.NodeID) (found []endpoint) {
	v := d.viewOf(class, &framework.Views{Hooks: r.Dispatch.Hooks})
	var members []framework.Member
	for _, m := range d.methodsOf(class) {
		if n := d.Nodes[m]; n.Is(graph.Exported) {
			members = append(members, framework.Member{Name: n.Name, Doc: n.Detail().Docstring})
		}
	}
	for _, to := range r.Dispatch.Routes(d.Nodes[class].Name, members, arguments(r.Args)) {
		if fn, ok := v.methods[to.Member]; ok {
			found = append(found, endpoint{node: fn, methods: to.Methods, suffix: to.Path, class: root, layer: byUse, hooks: v.hooks})
		}
	}
	return found
}

func (d *detector) resourceEndpoints(v view, r *framework.Resource) []endpoint {
	found := append(d.endpointsOf(v, r.Collection, ""), d.endpointsOf(v, r.Item, r.Key)...)
	for _, fn := range d.methodsOf(v.class) {
		for _, a := range d.actions[fn] {
			a.name = d.Nodes[fn].Name
			for _, suffix := range a.paths {
				found = append(found, a.endpoint(v, fn, r, suffix))
			}
			if a.paths == nil {
				found = append(found, a.endpoint(v, fn, r, d.Nodes[fn].Name))
			}
		}
	}
	return found
}

func (a action) endpoint(v view, fn graph.NodeID, r *framework.Resource, suffix string) endpoint {
	if a.onItem {
		suffix = framework.Slashed.Join(r.Key, suffix)
	}
	return endpoint{node: fn, methods: a.methods, suffix: suffix, action: a.name, class: root, layer: byUse, hooks: v.hooks}
}

// resourcePath returns the path of an endpoint within a resource. It ends in a slash,
// unless the router was made without.
func (d *detector) resourcePath(r *route, collection, suffix string) string {
	whole := strings.TrimSuffix(framework.Slashed.Join(collection, suffix), "/")
	if own := d.routers[r.routers[0]]; own != nil && own.slashless {
		return whole
	}
	return whole + "/"
}
