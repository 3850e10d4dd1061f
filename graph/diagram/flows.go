package diagram

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// flowBox is what one box of a picture of flows stands for: a function, or its calls of one sink.
type flowBox struct {
	node   graph.NodeID
	class  graph.FlowClass
	callee string // empty for the function itself
}

// flowDrawing is a view of flows under construction.
type flowDrawing struct {
	*scene
	view  View
	boxes map[flowBox]int
	lines map[flowBox][]uint32
	ways  map[graph.NodeID][]graph.Entrypoint
}

func (s *scene) newFlowDrawing(title string) *flowDrawing {
	return &flowDrawing{scene: s, view: View{Title: s.titled(title)}, boxes: map[flowBox]int{}, lines: map[flowBox][]uint32{}, ways: map[graph.NodeID][]graph.Entrypoint{}}
}

// The most boxes and sinks that a picture of flows can hold at a page's width.
const readableFlowBoxes, readableSinks = 26, 10

// dataFlows draws as many of the flows as fit whole, the most severe first.
func (s *scene) dataFlows(most int) View {
	d := s.newFlowDrawing("Flows of untrusted data")
	d.addFlows(s.comfortable(most, readableFlowBoxes), s.comfortable(most, readableSinks), "flow")
	d.describeAll()
	return d.view
}

// addFlows stops at the first flow that does not fit. Any later one whose boxes are all there is drawn too.
func (d *flowDrawing) addFlows(most, mostSinks int, noun string) {
	all, drawn, others, full := 0, 0, 0, false
	for i := range d.Flows {
		f := &d.Flows[i]
		path, entry := d.pathOf(f)
		if slices.ContainsFunc(path, func(b flowBox) bool { return d.excludes(d.Node(b.node).File) }) || !slices.ContainsFunc(path, func(b flowBox) bool { return d.inFolder(b.node) }) {
			continue
		}
		all++
		sink := flowBox{f.Sink.Node, f.Sink.Class, f.Sink.Callee}
		path = append(path, sink)
		fresh := len(slices.DeleteFunc(slices.Clone(path), func(b flowBox) bool { _, has := d.boxes[b]; return has }))
		if fresh > 0 {
			full = full || len(d.boxes)+fresh > most || d.lines[sink] == nil && len(d.lines) == mostSinks
		}
		if fresh > 0 && full || len(d.view.Edges)+len(path) > maxEdges/2 {
			continue
		}
		d.add(f, path, entry)
		if drawn++; slices.ContainsFunc(f.Entrypoints, func(e graph.Entrypoint) bool { return e.Node != entry }) {
			others++
		}
	}
	switch {
	case all == 0 && d.Type == DataFlow:
		d.view.note("No flow passes these files.")
	case drawn < all:
		d.view.note("The %d most severe of %s are drawn.", drawn, count(all, noun))
	}
	if others > 0 {
		d.view.note("Further entrypoints feed %d of them.", others)
	}
}

func (d *flowDrawing) describeAll() {
	for b, i := range d.boxes {
		d.describe(b, &d.view.Nodes[i])
	}
}

// pathOf returns the functions that a flow passes, without the helpers that hand its data back, and the handler that
// it is drawn from. That is the first on its trace, or else the most exposed of those that lead to its source.
func (s *scene) pathOf(f *graph.Flow) (path []flowBox, entry graph.NodeID) {
	feeds := func(step graph.FlowStep) bool {
		return slices.ContainsFunc(f.Entrypoints, func(e graph.Entrypoint) bool { return e.Node == step.Node })
	}
	trace := f.Trace
	if at := slices.IndexFunc(trace, feeds); at >= 0 {
		trace = trace[at:]
	} else if len(f.Entrypoints) > 0 {
		path = []flowBox{{node: f.Entrypoints[0].Node}}
	}
	for _, step := range append(slices.Clone(trace), graph.FlowStep{Node: f.Sink.Node}) {
		if at := slices.Index(path, flowBox{node: step.Node}); at >= 0 {
			path = path[:at]
		}
		path = append(path, flowBox{node: step.Node})
	}
	return slices.Clip(path), path[0].node
}

func (d *flowDrawing) add(f *graph.Flow, path []flowBox, entry graph.NodeID) {
	for _, e := range f.Entrypoints {
		if e.Node == entry && !slices.ContainsFunc(d.ways[entry], func(known graph.Entrypoint) bool { return known.Label() == e.Label() }) {
			d.ways[entry] = append(d.ways[entry], e)
		}
	}
	sink, told := path[len(path)-1], false // whether an arrow has named the origin
	d.lines[sink] = append(d.lines[sink], f.Sink.Site.Line)
	for i, b := range path {
		to := d.boxOf(b)
		if i == 0 {
			continue
		}
		e := Edge{From: d.boxes[path[i-1]], To: to, Kind: graph.Calls}
		if d.Type == Change {
			e.Accent = NewFlow
		}
		if i == 1 && !slices.ContainsFunc(f.Trace, func(step graph.FlowStep) bool { return step.Node == entry }) { // it only leads to the source
			e.Label = "leads to"
		}
		if b != sink && f.Origin == graph.Stored && !told && !d.adjoin(path[i-1].node, b.node) {
			e.Label, told = f.Origin.String(), true
		}
		if b == sink {
			if e.Confidence, e.Label = f.Confidence, edgeLabel(graph.Calls, f.Confidence); f.Origin != graph.Remote && !told {
				e.Label = f.Origin.String()
			}
		}
		if at := slices.IndexFunc(d.view.Edges, func(known Edge) bool { return known.From == e.From && known.To == e.To }); at < 0 {
			d.view.Edges = append(d.view.Edges, e)
		}
	}
}

// adjoin reports whether one of two functions calls the other.
func (s *scene) adjoin(a, b graph.NodeID) bool {
	isB := func(next analysis.Neighbor) bool { return next.Node == b }
	return slices.ContainsFunc(s.steps(a, graph.Forward), isB) || slices.ContainsFunc(s.steps(a, graph.Backward), isB)
}

func (d *flowDrawing) boxOf(b flowBox) int {
	if at, has := d.boxes[b]; has {
		return at
	}
	n := d.Node(b.node)
	box := Node{ID: n.ID, Kind: n.Kind, Label: d.name(b.node), Link: d.linkTo(n.File, n.Span.Line), Group: d.view.frame(n.File), Focus: d.foci[b.node]}
	if b.callee != "" {
		box = Node{Kind: graph.Proxy, Label: clip(b.callee), Group: box.Group, Role: Sink}
	} else if n.Kind == graph.Module {
		box.Label = topLevel
	}
	d.boxes[b], d.view.Nodes = len(d.view.Nodes), append(d.view.Nodes, box)
	return d.boxes[b]
}

func (d *flowDrawing) describe(b flowBox, box *Node) {
	lines, ways := d.lines[b], d.ways[b.node]
	if lines != nil {
		box.Link = d.linkTo(d.Node(b.node).File, slices.Min(lines))
	}
	switch {
	case len(lines) == 1:
		box.Details = []string{fmt.Sprintf("%s, line %d", b.class, lines[0])}
	case len(lines) > 1:
		box.Details = []string{fmt.Sprintf("%s, line %d and %d more", b.class, slices.Min(lines), len(lines)-1)}
	case len(ways) > 0:
		box.Details = append(box.Details, clip(entrypointDetail(ways)))
		if d.Type == DataFlow {
			box.Role = Entrypoint
		} else if box.Role == Plain {
			box.Role = Route
		}
	}
}
