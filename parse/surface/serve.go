package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// serve lists handlers that are no routes.
//
//	ipcMain.handle("save", save)  // the target
//	@shared_task def sync(): ...  # what is decorated
func (d *detector) serve(u use, labels []string) {
	e := graph.Entrypoint{Framework: u.framework, Description: describe(u.framework, u.What)}
	if labels = slices.DeleteFunc(labels, func(l string) bool { return l == "" || l == hole }); len(labels) > 0 {
		e.Description += " " + strings.ReplaceAll(strings.Join(labels, ", "), hole, "…")
	}
	things := leaves(find(u.Target, u.Args))
	if u.Decorated != nil {
		things = []observe.Thing{*u.Decorated}
	} else {
		e.File, e.Line = d.Nodes[u.Node].File, u.Span.Line
		if u.Target == "" { // the call marks the code around it
			things = []observe.Thing{{Kind: observe.FunctionThing, Node: u.Node}}
		}
	}
	for _, t := range things {
		var nodes []graph.NodeID
		switch n := t.Node; {
		case t.Kind == observe.FunctionThing:
			nodes = d.implementations(n)
		case u.Decorated != nil && !d.isCallable(n):
			nodes = d.offeredBy(n)
		case t.Kind == observe.ClassThing && u.Member != "":
			nodes = d.methodNamed(n, u.Member)
		}
		for _, e.Node = range nodes {
			d.add(byUse, u.Class, e, ours(t.Wrappers, spotOf(u.Observation))...)
		}
	}
}

// offeredBy returns the exported functions of a type or a namespace, or else that itself.
//
//	#[program] mod bank { pub fn deposit() {} fn check() {} } // deposit
func (p *program) offeredBy(class graph.NodeID) []graph.NodeID {
	var methods []graph.NodeID
	nodes := p.sourceOf(class).nodes
	for _, n := range nodes[slices.Index(nodes, class)+1:] {
		name, inside := strings.CutPrefix(p.Nodes[n].ID, p.Nodes[class].ID+".")
		if inside && !strings.Contains(name, ".") && p.isCallable(n) && p.Nodes[n].Flags&(graph.Exported|graph.Constructor) == graph.Exported {
			methods = append(methods, n)
		}
	}
	if len(methods) == 0 {
		return []graph.NodeID{class}
	}
	return methods
}
