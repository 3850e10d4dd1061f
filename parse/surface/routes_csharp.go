package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// conventionalRoute ends the description of an action that no attribute gives a path.
const conventionalRoute = " (by the default convention)"

// selector is a template and the methods that go with it.
type selector struct {
	template string
	methods  []string
}

// controllerAttributes is what the attributes of an ASP.NET controller or action say.
type controllerAttributes struct {
	selectors []selector
	methods   []string // of the verbs that have no template of their own
	name      string   // an area, or an action's other name
	hidden    bool
}

// readControllers lists the actions of ASP.NET controllers. Unlike other annotated routes,
// they need no attribute, and their templates name their class and may leave its prefix.
func (d *detector) readControllers(observations []ir.Observation) {
	said := map[graph.NodeID]*controllerAttributes{}
	for i := range observations {
		o := &observations[i]
		if _, ok := within(aspNetAttributes, o.Name); ok && o.Decorated != nil && o.Language == "c_sharp" {
			n := graph.NodeID(o.Decorated.Node)
			said[n] = cmp.Or(said[n], &controllerAttributes{})
			said[n].read(o)
		}
	}
	for _, s := range d.sources {
		for n := s.module + 1; s.rules == &csharpRules && n < s.end; n++ {
			if d.Nodes[n].Kind == graph.Class {
				d.listController(n, said)
			}
		}
	}
}

func (a *controllerAttributes) read(o *ir.Observation) {
	given := texts(slot("0 template Route").find(o.Args))
	var methods []string
	switch name := strings.TrimSuffix(lastSegment(o.Name), "Attribute"); name {
	case "NonAction", "NonController":
		a.hidden = true
		return
	case "Area", "ActionName":
		a.name = strings.Join(given, "")
		return
	case "AcceptVerbs":
		methods, given = methodsAmong(slot("0+").find(o.Args)), texts(slot("Route").find(o.Args))
	default:
		if verb, ok := strings.CutPrefix(name, "Http"); ok {
			methods = []string{strings.ToUpper(verb)}
		}
	}
	for _, template := range given {
		a.selectors = append(a.selectors, selector{template, methods})
	}
	if given == nil {
		a.methods = append(a.methods, methods...)
	}
}

func (d *detector) listController(class graph.NodeID, said map[graph.NodeID]*controllerAttributes) {
	ancestry := d.ancestry(class)
	derived := slices.ContainsFunc(ancestry, func(a graph.NodeID) bool {
		return a >= d.firstProxy && words("Controller ControllerBase ApiController ODataController").has(lastSegment(d.qualifiedName(a)))
	})
	marked := func(n graph.NodeID) bool { return said[n] != nil }
	// A base is served through its subclasses, unless it is called a controller and is not abstract.
	isBase := d.related().subtypes[class] != nil && (d.Nodes[class].Flags&graph.Abstract != 0 || !strings.HasSuffix(d.Nodes[class].Name, "Controller"))
	if isBase || said[class] != nil && said[class].hidden || !derived && !slices.ContainsFunc(ancestry, marked) && !slices.ContainsFunc(d.related().members[class], marked) {
		return
	}
	var own controllerAttributes // the nearest class with a route or an area gives it
	for _, a := range slices.Backward(ancestry) {
		if above := said[a]; above != nil {
			if own.name = cmp.Or(above.name, own.name); above.selectors != nil {
				own.selectors = above.selectors
			}
		}
	}
	for _, holder := range ancestry {
		for _, m := range d.related().members[holder] {
			overridden := slices.ContainsFunc(d.related().overriders[m], func(o graph.NodeID) bool { return slices.Contains(ancestry, d.related().owner[o]) })
			if action := said[m]; !overridden && d.isAction(m, action) && (derived || action != nil || own.selectors != nil) {
				d.listAction(class, m, own, cmp.Or(action, &controllerAttributes{}))
			}
		}
	}
}

func (d *detector) isAction(m graph.NodeID, said *controllerAttributes) bool {
	n := d.Nodes[m]
	switch {
	case n.Kind != graph.Method || n.Flags&(graph.Abstract|graph.Constructor|graph.Getter) != 0:
		return false
	case said != nil:
		return !said.hidden
	}
	return n.Flags&graph.Exported != 0 && !words("Dispose OnActionExecuting OnActionExecuted OnActionExecutionAsync ToString Equals GetHashCode").has(n.Name)
}

func (d *detector) listAction(class, m graph.NodeID, controller controllerAttributes, action *controllerAttributes) {
	selectors := slices.Clone(action.selectors)
	if open := func(s selector) bool { return s.methods == nil }; selectors == nil || action.methods != nil && !slices.ContainsFunc(selectors, open) {
		selectors = append(selectors, selector{})
	}
	prefixes, note := controller.selectors, ""
	if prefixes == nil {
		if prefixes = []selector{{}}; action.selectors == nil {
			prefixes[0].template, note = "[area]/[controller]/[action]", conventionalRoute
		}
	}
	tokens := strings.NewReplacer("[area]", controller.name, "[controller]", strings.TrimSuffix(d.Nodes[class].Name, "Controller"),
		"[action]", cmp.Or(action.name, strings.TrimSuffix(d.Nodes[m].Name, "Async")))
	for _, prefix := range prefixes {
		for _, s := range selectors {
			path := strings.TrimPrefix(s.template, "~")
			if !strings.HasPrefix(path, "/") {
				path = trimmed.join(prefix.template, path)
			}
			entry := graph.Entrypoint{Node: m, Framework: aspNet, Path: shown(tokens.Replace(path))}
			if s.methods == nil {
				s.methods = action.methods
			}
			if s.methods == nil {
				s.methods = []string{anyMethod}
			}
			for _, entry.Method = range s.methods {
				entry.Description = aspNet + " route " + entry.Method + " " + entry.Path + note
				d.add(byUse, network, entry)
			}
		}
	}
}
