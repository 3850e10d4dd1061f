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
		if d.Nodes[o.Node].Kind == graph.Module {
			e.File, e.Line = d.Nodes[o.Node].File, o.Span.Line
		}
		for _, e.Node = range d.implementations(o.Node) {
			d.add(byUse, rule.Class, e)
		}
	}
}
