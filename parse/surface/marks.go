package surface

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// serveMarked lists the code that its language gives a role, under each framework's rule for that.
//
//	if __name__ == "__main__": main() # the module starts a program
func (d *detector) serveMarked(o *observe.Observation) {
	for _, rule := range rulebookOf(o.Language).marks[o.Mark] {
		e := graph.Entrypoint{Framework: rule.framework, Description: describe(rule.framework, rule.What)}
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
