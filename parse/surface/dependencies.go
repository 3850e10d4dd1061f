package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// dependencies is what a framework calls to give functions their arguments.
type dependencies struct {
	needs map[graph.NodeID][]middleware // by function or class
	// aliased has those that a variable of a module names, by the name of that.
	aliased  map[string][]middleware
	expanded map[graph.NodeID]bool         // the functions and classes whose needs have their aliases'
	built    map[graph.NodeID][]middleware // those in the body of a constructor
	checks   map[graph.NodeID][]middleware // the results of validators
	cuts     []graph.Omission              // the models that have too many others within
}

func newDependencies() dependencies {
	type table = map[graph.NodeID][]middleware
	return dependencies{table{}, map[string][]middleware{}, map[graph.NodeID]bool{}, table{}, table{}, nil}
}

// inject records a dependency of the function in whose signature it is named, or else of the class or the variable.
//
//	def me(user=Depends(current_user)): ...
//	User = Annotated[str, Depends(current_user)]
func (d *detector) inject(u use) {
	if u.Target == "" {
		return
	}
	given := find(u.Target, u.Args)
	needs := d.middlewareAmong(leaves(given), u.Members, spotOf(u.Observation))
	switch n, enclosed := d.wraps.enclosing(u.Observation); {
	case !enclosed:
		if name := u.Context.Variable; name != "" {
			d.aliased[name] = append(d.aliased[name], needs...)
		}
	case n == u.Node && d.Nodes[n].Is(graph.Constructor):
		d.built[n] = append(d.built[n], needs...)
	case n == u.Node && d.isCallable(n): // in its body, it is for a router
	default:
		if given == nil {
			needs = d.impliedBy(u, n)
		}
		if d.needs[n] = append(d.needs[n], needs...); d.isCallable(n) {
			d.runAround(n, needs)
		}
	}
}

// builtWith returns the dependencies that a router has from its constructor, where that is ours.
//
//	class Admin(APIRouter):
//	    def __init__(self): super().__init__(dependencies=[Depends(is_admin)])
func (d *detector) builtWith(u use) (needs []middleware) {
	if u.Role != framework.Makes || u.has(framework.Also) || len(d.built) == 0 {
		return nil
	}
	for e := range d.Graph.Out(u.Node) {
		if e.Kind == graph.Calls && e.Site == graph.Span(u.Span) {
			needs = append(needs, d.built[e.To]...)
		}
	}
	return needs
}

// impliedBy returns the constructors of the types of a function's parameters that name no dependency.
//
//	def search(page: Page = Depends()): ...
func (d *detector) impliedBy(u use, fn graph.NodeID) (needs []middleware) {
	bare := framework.LastSegment(u.Name) + "()"
	for _, p := range d.Nodes[fn].Detail().Parameters {
		if p.Type == nil || !strings.HasSuffix(p.Default, bare) {
			continue
		}
		for _, class := range d.signatures.of(fn) {
			for _, m := range d.methodsOf(class) {
				if d.Nodes[class].Name == p.Type.Name && d.Nodes[m].Is(graph.Constructor) {
					needs = append(needs, middleware{node: m, at: spotOf(u.Observation)})
				}
			}
		}
	}
	return needs
}

// needsOf returns the dependencies of a function or a class. Of aliases that have one name, a
// parameter's type or default means that of its own file, else of a file that it imports, else the nearest.
func (d *detector) needsOf(n graph.NodeID) []middleware {
	if len(d.aliased) == 0 || d.expanded[n] || d.isProxy(n) {
		return d.needs[n]
	}
	d.expanded[n] = true
	own := d.sourceOf(n).module
	for _, name := range d.aliasesIn(n) {
		rivals := d.aliased[name]
		if rivals == nil || slices.ContainsFunc(d.signatures.of(n), func(class graph.NodeID) bool { return d.Nodes[class].Name == name }) {
			continue
		}
		var modules []graph.NodeID
		for _, m := range rivals {
			modules = append(modules, m.at.in)
		}
		if slices.Contains(modules, own) {
			modules = []graph.NodeID{own}
		} else if imported := slices.DeleteFunc(slices.Clone(modules), func(m graph.NodeID) bool { return !slices.Contains(d.imports.of(own), m) }); len(imported) > 0 {
			modules = imported
		}
		modules = d.nearest(modules, d.Nodes[n].File)
		for _, m := range rivals {
			if slices.Contains(modules, m.at.in) {
				d.needs[n] = append(d.needs[n], middleware{node: m.node, outside: m.outside})
			}
		}
	}
	return d.needs[n]
}

// aliasesIn returns the names that may be those of aliases: in the fields of a class, or the parameters of a function.
func (d *detector) aliasesIn(n graph.NodeID) (names []string) {
	if !d.isCallable(n) {
		for _, field := range d.wraps.fields[n] {
			names = append(names, field.Name)
		}
		return names
	}
	for _, p := range d.Nodes[n].Detail().Parameters {
		name := framework.LastSegment(p.Default)
		if d.aliased[name] == nil && p.Type != nil {
			name = framework.LastSegment(p.Type.Name)
		}
		names = append(names, name)
	}
	return names
}
