package surface

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// serveMarked lists the code that its language gives a role, under each framework's rule for that.
//
//	if __name__ == "__main__": main() # the module starts a program
func (d *detector) serveMarked(o *observe.Observation) {
	for _, rule := range rulebookOf(o.Language).marks[o.Mark] {
		e := graph.Entrypoint{Framework: rule.framework, Description: describe(rule.framework, rule.What)}
		if rule.OfScripts && d.Nodes[o.Node].Kind != graph.Module {
			continue // see listScripts
		}
		if d.Nodes[o.Node].Kind == graph.Module || o.Args != nil {
			e.File, e.Line = d.Nodes[o.Node].File, o.Span.Line
		}
		marked := []observe.Thing{{Kind: observe.FunctionThing, Node: o.Node}}
		if o.Args != nil { // the mark names code that may lie elsewhere
			marked = o.Args[0].Things
		}
		for _, t := range marked {
			if t.Kind == observe.FunctionThing {
				for _, e.Node = range d.implementations(t.Node) {
					d.add(byUse, rule.Class, e)
				}
			}
		}
	}
}

// listScripts lists the files whose top-level code leads to code with a mark that is OfScripts.
//
//	require 'session.php';  // which reads $_COOKIE
//	echo param('name');     // which reads $_GET
func (d *detector) listScripts(observations []observe.Observation) {
	seen := map[graph.NodeID]bool{}
	for i := range observations {
		o := &observations[i]
		book := rulebookOf(o.Language)
		at := slices.IndexFunc(book.marks[o.Mark], func(m mark) bool { return m.OfScripts })
		if o.Kind != observe.Marked || at < 0 || seen[o.Node] {
			continue
		}
		rule := book.marks[o.Mark][at]
		seen[o.Node] = true
		for queue := []graph.NodeID{o.Node}; len(queue) > 0; queue = queue[1:] {
			for e := range d.Graph.In(queue[0]) {
				if seen[e.From] || !d.leadsInto(e) || d.sourceOf(e.From).book != book {
					continue
				}
				seen[e.From], queue = true, append(queue, e.From)
				if n := d.Nodes[e.From]; n.Kind == graph.Module && !d.onlyDeclares(e.From) {
					d.add(byDeclaration, rule.Class, graph.Entrypoint{Node: e.From, Framework: rule.framework, Description: describe(rule.framework, rule.What), File: n.File, Line: n.Span.Line})
				}
			}
		}
	}
}

// leadsInto reports whether an edge is a call that is no guess, or the inclusion of a file.
func (p *program) leadsInto(e *graph.Edge) bool {
	return (e.Kind == graph.Calls || e.Kind == graph.Dispatches || e.Kind == graph.Imports && p.Nodes[e.To].Kind == graph.Module) &&
		e.Confidence != graph.Uncertain && !p.isProxy(e.From) && !p.Nodes[e.From].Is(graph.Test)
}

// onlyDeclares reports whether a file has functions or types, and no call outside them.
func (p *program) onlyDeclares(module graph.NodeID) bool {
	for e := range p.Graph.At(module, graph.Forward) {
		if e.Kind == graph.Calls {
			return false
		}
	}
	return len(p.sourceOf(module).nodes) > 0
}
