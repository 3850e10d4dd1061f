package export

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/diagram"
)

// sequence draws lifelines side by side, and calls from the top down.
func sequence(v diagram.View) string {
	const head, step, loop, bar = 40, 40, 14, 8
	s := &sheet{}
	caption := measure(v.Caption())
	caption.point = point{margin, margin}
	s.caption(v, caption)
	top, height := caption.height+2*margin, float64(head+step*(len(v.Edges)+1))
	lanes, centres := make([]rect, len(v.Nodes)), make([]float64, len(v.Nodes))
	for i, n := range v.Nodes {
		lanes[i] = rect{point{margin, top}, measure([]string{n.Label}).width, height}
		if i > 0 {
			lanes[i].x = lanes[i-1].x + lanes[i-1].width + gap
		}
		for _, e := range v.Edges { // leave room for each label that ends here
			if left := min(e.From, e.To); left < i && max(e.From, e.To, left+1) == i {
				lanes[i].x = max(lanes[i].x, centres[left]+measure([]string{e.Guarded()}).width+gap-lanes[i].width/2)
			}
		}
		centres[i] = lanes[i].x + lanes[i].width/2
		box := strings.Replace(boxStyle(n), "strokeWidth=4", "strokeWidth=2", 1) // the line below is as wide
		s.linked(n.Link, fmt.Sprint("n", i), layer, markup(n.Label), fmt.Sprintf("shape=umlLifeline;perimeter=lifelinePerimeter;container=1;collapsible=0;size=%d;", head)+box, lanes[i])
	}
	for i, e := range v.Edges { // a bar for as long as a call makes calls
		nested := 0
		for i+nested+1 < len(v.Edges) && v.Edges[i+nested+1].Depth > e.Depth {
			nested++
		}
		if nested > 0 {
			at := point{lanes[e.To].width/2 - bar + float64(bar*e.Depth)/2, float64(head + step*(i+1))}
			s.vertex(fmt.Sprint("a", i), fmt.Sprint("n", e.To), "", plainBox, rect{at, bar, float64(step*nested + bar)})
		}
	}
	for i, e := range v.Edges {
		y := top + float64(head+step*(i+1))
		from, to, style := point{centres[e.From], y}, point{centres[e.To], y}, "verticalAlign=bottom;"
		var bends []point
		if e.From == e.To {
			from.y, style = y-loop, "align=left;spacingLeft=4;"
			bends = []point{{from.x + 2*loop, from.y}, {to.x + 2*loop, to.y}}
		}
		style += "edgeStyle=none;exitPerimeter=0;entryPerimeter=0;labelBackgroundColor=#ffffff;"
		s.edge(i, e, layer, style+lanes[e.From].port("exit", from)+lanes[e.To].port("entry", to), 0, bends)
	}
	return s.document(v)
}
