package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// conventionalRoute ends the description of an action that no attribute gives a path.
const conventionalRoute = " (by the default convention)"

// selector is a path and the methods that go with it.
type selector struct {
	path    string
	methods []string
}

// attributes is what those of a controller or an action say.
//
//	[HttpGet("a")] [Route("b")] [HttpPost] // GET a, and POST b
type attributes struct {
	selectors []selector
	methods   []string // of the attributes that have no path
	label     string
	hidden    bool
}

// controllerReader lists the controllers of one framework.
type controllerReader struct {
	*detector
	controllers
	said map[graph.NodeID]*attributes
}

// readControllers lists the actions of the classes that are controllers by convention. Heirs
// are as for readDeclarations.
func (d *detector) readControllers(observations []observe.Observation, heirs []graph.NodeID) {
	var marked []graph.NodeID
	said := map[*framework.Controllers]map[graph.NodeID]*attributes{}
	for i := range observations {
		o := &observations[i]
		if a, found := rulebookOf(o.Language).attributeFor(o.Name); found && o.Decorated != nil {
			if said[a.Controllers] == nil {
				said[a.Controllers] = map[graph.NodeID]*attributes{}
			}
			byNode, n := said[a.Controllers], o.Decorated.Node
			byNode[n] = cmp.Or(byNode[n], &attributes{})
			byNode[n].read(a.Attribute, o)
			marked = append(append(marked, n), d.owners.of(n)...)
		}
	}
	for _, n := range d.descendants(slices.Concat(heirs, marked)) {
		for _, rules := range d.sourceOf(n).book.controllers {
			if d.Nodes[n].Kind == graph.Class {
				controllerReader{d, rules, said[rules.Controllers]}.listController(n)
			}
		}
	}
}

func (p *program) isControllerBase(rules controllers, n graph.NodeID) bool {
	return p.isProxy(n) && rules.Bases.Has(framework.LastSegment(p.qualifiedName(n)))
}

func (a *attributes) read(rule *framework.Attribute, o *observe.Observation) {
	a.hidden = a.hidden || rule.Hides
	if rule.Label != "" {
		a.label = strings.Join(texts(find(rule.Label, o.Args)), "")
	}
	paths, methods := texts(find(rule.Path, o.Args)), methodsOfCall(o, rule.Methods, rule.Method)
	for _, path := range paths {
		a.selectors = append(a.selectors, selector{path, methods})
	}
	if paths == nil {
		a.methods = append(a.methods, methods...)
	}
}

// listController lists a class's own and inherited actions. A base is served through its
// subclasses, unless it is named like a controller and is not abstract.
//
//	abstract class Crud : ControllerBase { public void List() {} }
//	class UsersController : Crud {} // /Users/List, and no /Crud/List
func (r controllerReader) listController(class graph.NodeID) {
	ancestry, node := r.ancestry(class), r.Nodes[class]
	derived := slices.ContainsFunc(ancestry, func(a graph.NodeID) bool { return r.isControllerBase(r.controllers, a) })
	marked := func(n graph.NodeID) bool { return r.said[n] != nil }
	isController := derived || slices.ContainsFunc(ancestry, marked) || slices.ContainsFunc(r.members.of(class), marked)
	isBase := r.subtypes.of(class) != nil && (node.Is(graph.Abstract) || !strings.HasSuffix(node.Name, r.Suffix))
	if !isController || isBase || marked(class) && r.said[class].hidden {
		return
	}
	var own attributes // the nearest class with a path or a label gives it
	for _, a := range slices.Backward(ancestry) {
		if above := r.said[a]; above != nil {
			if own.label = cmp.Or(above.label, own.label); above.selectors != nil {
				own.selectors = above.selectors
			}
		}
	}
	for _, holder := range ancestry {
		for _, m := range r.members.of(holder) {
			overridden := slices.ContainsFunc(r.overriders.of(m), func(o graph.NodeID) bool { return r.isOwnedBy(o, ancestry...) })
			if !overridden && r.isAction(m) && (derived || marked(m) || own.selectors != nil) {
				r.listAction(class, m, own, cmp.Or(r.said[m], &attributes{}))
			}
		}
	}
}

func (r controllerReader) isAction(m graph.NodeID) bool {
	n := r.Nodes[m]
	switch {
	case n.Kind != graph.Method || n.Is(graph.Abstract|graph.Constructor|graph.Getter):
		return false
	case r.said[m] != nil:
		return !r.said[m].hidden
	}
	return n.Is(graph.Exported) && !r.NotActions.Has(n.Name)
}

// listAction lists each of an action's selectors under each of its controller's. Methods
// that came without a path go to the selectors that have none, or else to the class's path alone.
//
//	[HttpGet("a")] [HttpPost] public void Save() {} // GET users/a, and POST users
func (r controllerReader) listAction(class, m graph.NodeID, controller attributes, action *attributes) {
	selectors := slices.Clone(action.selectors)
	if open := func(s selector) bool { return s.methods == nil }; selectors == nil || action.methods != nil && !slices.ContainsFunc(selectors, open) {
		selectors = append(selectors, selector{})
	}
	prefixes, note := controller.selectors, ""
	if prefixes == nil {
		if prefixes = []selector{{}}; action.selectors == nil {
			prefixes[0].path, note = r.Default, conventionalRoute
		}
	}
	for _, prefix := range prefixes {
		for _, s := range selectors {
			path := r.Path(framework.Action{
				Class: r.Nodes[class].Name, ClassPath: prefix.path, ClassLabel: controller.label,
				Name: r.Nodes[m].Name, Path: s.path, Label: action.label,
			})
			if s.methods == nil {
				s.methods = action.methods
			}
			r.addForMethods(graph.Entrypoint{Node: m, Framework: r.framework, Path: shown(path)}, s.methods, note)
		}
	}
}
