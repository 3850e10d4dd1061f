package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// dependencies is what a framework calls to give functions their arguments.
type dependencies struct {
	needs map[graph.NodeID][]middleware // by function or class
	// aliased has those that a variable of a module names, by the name of that.
	aliased  map[string][]middleware
	expanded map[graph.NodeID]bool // the functions whose needs have their aliases'
}

// inject records a dependency of the function in whose signature it is named, or else of the class or the variable.
//
//	def me(user=Depends(current_user)): ...
//	User = Annotated[str, Depends(current_user)]
func (d *detector) inject(u use) {
	given := find(u.Target, u.Args)
	needs := d.middlewareAmong(leaves(given), u.Members, spotOf(u.Observation))
	for _, n := range slices.Backward(d.sourceOf(u.node()).nodes) {
		if span := d.Nodes[n].Span; span.Line > u.Span.Line || u.Span.Line > span.EndLine {
			continue
		} else if n == u.Node && d.isCallable(n) { // in its body, it is for a router
			return
		}
		if given == nil {
			needs = d.impliedBy(u, n)
		}
		if d.needs[n] = append(d.needs[n], needs...); d.isCallable(n) {
			d.runAround(n, needs)
		}
		return
	}
	if name := u.Context.Variable; name != "" {
		d.aliased[name] = append(d.aliased[name], needs...)
	}
}

// impliedBy returns the constructors of the types of a function's parameters that name no dependency.
//
//	def search(page: Page = Depends()): ...
func (d *detector) impliedBy(u use, fn graph.NodeID) (needs []middleware) {
	bare := lastSegment(u.Name) + "()"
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
	if len(d.aliased) == 0 || d.expanded[n] || !d.isCallable(n) {
		return d.needs[n]
	}
	d.expanded[n] = true
	own := d.sourceOf(n).module
	for _, p := range d.Nodes[n].Detail().Parameters {
		name := lastSegment(p.Default)
		if d.aliased[name] == nil && p.Type != nil {
			name = lastSegment(p.Type.Name)
		}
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
