package diagram

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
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

// dataFlows draws as many of the flows as fit whole, the most severe first.
func (s *scene) dataFlows(most int) View {
	d := &flowDrawing{scene: s, boxes: map[flowBox]int{}, lines: map[flowBox][]uint32{}, ways: map[graph.NodeID][]graph.Entrypoint{}}
	d.view.Title = s.titled("Flows of untrusted data")
	drawn, others := 0, 0
	for i := range s.Flows {
		f := &s.Flows[i]
		path, entry := s.pathOf(f)
		sink, room := flowBox{f.Sink.Node, f.Sink.Class, f.Sink.Callee}, most-len(d.boxes)
		for _, b := range append(path, sink) {
			if _, has := d.boxes[b]; !has {
				room--
			}
		}
		if room < 0 || len(d.view.Edges)+len(path) > maxEdges {
			break
		}
		d.add(f, append(path, sink), entry)
		if drawn++; slices.ContainsFunc(f.Entrypoints, func(e graph.Entrypoint) bool { return e.Node != entry }) {
			others++
		}
	}
	for b, i := range d.boxes {
		d.describe(b, &d.view.Nodes[i])
	}
	for i, label := range d.view.Groups {
		d.view.Groups[i] = clipPath(label)
	}
	if drawn < len(s.Flows) {
		d.view.Notes = append(d.view.Notes, fmt.Sprintf("The %d most severe of %s are drawn.", drawn, count(len(s.Flows), "flow")))
	}
	if others > 0 {
		d.view.Notes = append(d.view.Notes, fmt.Sprintf("Each is drawn from one entrypoint; others also feed %d.", others))
	}
	return d.view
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
	sink := path[len(path)-1]
	d.lines[sink] = append(d.lines[sink], f.Sink.Site.Line)
	for i, b := range path {
		to := d.boxOf(b)
		if i == 0 {
			continue
		}
		e := Edge{From: d.boxes[path[i-1]], To: to, Kind: graph.Calls}
		if b == sink {
			if e.Confidence, e.Label = f.Confidence, edgeLabel(graph.Calls, f.Confidence); f.Origin != graph.Remote {
				e.Label = f.Origin.String()
			}
		}
		if at := slices.IndexFunc(d.view.Edges, func(known Edge) bool { return known.From == e.From && known.To == e.To }); at < 0 {
			d.view.Edges = append(d.view.Edges, e)
		}
	}
}

func (d *flowDrawing) boxOf(b flowBox) int {
	if at, has := d.boxes[b]; has {
		return at
	}
	n := d.Node(b.node)
	box := Node{ID: n.ID, Kind: n.Kind, Label: d.name(b.node), Group: slices.Index(d.view.Groups, n.File), Focus: d.foci[b.node]}
	if box.Group == NoGroup {
		box.Group, d.view.Groups = len(d.view.Groups), append(d.view.Groups, n.File)
	}
	if b.callee != "" {
		box = Node{Kind: graph.Proxy, Label: clip(b.callee), Group: box.Group, Role: Sink}
	} else if n.Kind == graph.Module {
		box.Label = "(top level)"
	}
	d.boxes[b], d.view.Nodes = len(d.view.Nodes), append(d.view.Nodes, box)
	return d.boxes[b]
}

func (d *flowDrawing) describe(b flowBox, box *Node) {
	switch lines, ways := d.lines[b], d.ways[b.node]; {
	case len(lines) == 1:
		box.Details = []string{fmt.Sprintf("%s, line %d", b.class, lines[0])}
	case len(lines) > 1:
		box.Details = []string{fmt.Sprintf("%s, line %d and %d more", b.class, slices.Min(lines), len(lines)-1)}
	case len(ways) > 0:
		box.Role, box.Details = Entrypoint, []string{clip(entrypointDetail(ways))}
	}
}
