package diagram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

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
		sink := flowBox{f.Sink.Node, f.Sink.Class, d.libraryCall(f.Sink)}
		arrows := d.shortened(d.arrowsOf(f, append(path, sink)))
		path = path[:1]
		for _, a := range arrows {
			path = append(path, a.to)
		}
		fresh := len(slices.DeleteFunc(slices.Clone(path), func(b flowBox) bool { _, has := d.boxes[b]; return has }))
		if fresh > 0 {
			full = full || len(d.boxes)+fresh > most || d.lines[sink] == nil && len(d.lines) == mostSinks
		}
		if fresh > 0 && full || len(d.view.Edges)+len(path) > maxEdges/2 {
			continue
		}
		d.add(f, arrows, entry)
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

// libraryCall returns a sink's callee as it is written. If its receiver there is an expression, its library names it, or else its method alone.
func (s *scene) libraryCall(sink graph.FlowSink) string {
	written := strings.TrimPrefix(strings.TrimPrefix(sink.Callee, "self."), "this.")
	if word, isMade := strings.CutPrefix(written, "__"); isMade && strings.HasSuffix(word, "__") && s.Node(sink.Node).Kind == graph.Module { // a template's filter
		return cmp.Or(strings.TrimSuffix(word, "__"), written)
	} else if !strings.Contains(written, "…") && !strings.Contains(written, "()") {
		return cmp.Or(written, sink.Callee)
	}
	method := written[max(0, strings.LastIndexByte(written, '.')):]
	for e := range s.Out(sink.Node) {
		to := s.Node(e.To)
		if name := path.Base(strings.TrimPrefix(to.ID, graph.ExternalPrefix)); e.Kind == graph.Calls && to.IsExternal() &&
			sink.Site.Line <= e.Site.Line && e.Site.Line <= sink.Site.EndLine && strings.HasSuffix(name, method) && !strings.Contains(name, "()") {
			return name
		}
	}
	return cmp.Or(strings.TrimPrefix(method, "."), written)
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
		return slices.ContainsFunc(f.Entrypoints, func(e graph.Entrypoint) bool { return e.Node == step.Node }) ||
			step == f.Trace[0] && s.EntrypointsAt(step.Node) != nil // the list may be cut
	}
	trace := f.Trace
	if at := slices.IndexFunc(trace, feeds); at >= 0 {
		trace = trace[at:]
	} else if len(f.Entrypoints) > 0 && len(trace) > 0 {
		above := s.routes([]graph.NodeID{trace[0].Node}, graph.Backward)
		if at := slices.IndexFunc(f.Entrypoints, func(e graph.Entrypoint) bool { return above.has(e.Node) }); at >= 0 || !f.EntrypointsCut {
			path = []flowBox{{node: f.Entrypoints[max(at, 0)].Node}}
		}
	}
	for _, step := range append(slices.Clone(trace), graph.FlowStep{Node: f.Sink.Node}) {
		if at := slices.Index(path, flowBox{node: step.Node}); at >= 0 {
			path = path[:at]
		}
		path = append(path, flowBox{node: step.Node})
	}
	return slices.Clip(path), path[0].node
}

// flowArrow is one step of a flow from box to box.
type flowArrow struct {
	from, to flowBox
	label    string
}

// arrowsOf returns those along a path that ends at the sink. One that is no call or return says so.
func (s *scene) arrowsOf(f *graph.Flow, path []flowBox) (arrows []flowArrow) {
	told := false // whether an arrow has named the origin
	for i, b := range path[1:] {
		a := flowArrow{from: path[i], to: b}
		switch {
		case b.callee != "" && f.Origin != graph.Remote && !told:
			a.label = f.Origin.String()
		case b.callee != "":
			a.label = edgeLabel(graph.Calls, f.Confidence)
		case i == 0 && !slices.ContainsFunc(f.Trace, func(step graph.FlowStep) bool { return step.Node == a.from.node }):
			a.label = "leads to"
		case s.adjoin(a.from.node, b.node):
		case f.Origin == graph.Stored && !told:
			a.label, told = f.Origin.String(), true
		default:
			a.label = "indirectly"
		}
		arrows = append(arrows, a)
	}
	return arrows
}

// shortened puts one arrow for the middle of a long flow, which would take the room of several others.
func (s *scene) shortened(arrows []flowArrow) []flowArrow {
	const longest, head, tail = 8, 2, 3
	if len(arrows) <= longest || s.MaxNodes > usualNodes || s.Focus != nil || s.Folder != nil || s.subgraph != nil || s.Type == Change {
		return arrows
	}
	middle := arrows[head : len(arrows)-tail]
	leap := flowArrow{middle[0].from, middle[len(middle)-1].to, "via " + count(len(middle)-1, "function")}
	if slices.ContainsFunc(middle, func(a flowArrow) bool { return a.label == graph.Stored.String() }) {
		leap.label = graph.Stored.String() + ", " + leap.label
	}
	return slices.Replace(arrows, head, len(arrows)-tail, leap)
}

func (d *flowDrawing) add(f *graph.Flow, arrows []flowArrow, entry graph.NodeID) {
	ways := slices.DeleteFunc(slices.Clone(f.Entrypoints), func(e graph.Entrypoint) bool { return e.Node != entry })
	if len(ways) == 0 {
		ways = d.EntrypointsAt(entry)
	}
	for _, e := range ways {
		if !slices.ContainsFunc(d.ways[entry], func(known graph.Entrypoint) bool { return known.Label() == e.Label() }) {
			d.ways[entry] = append(d.ways[entry], e)
		}
	}
	for _, a := range arrows {
		e := Edge{From: d.boxOf(a.from), To: d.boxOf(a.to), Kind: graph.Calls, Label: a.label}
		if d.Type == Change {
			e.Accent = NewFlow
		}
		if a.to.callee != "" {
			e.Confidence, d.lines[a.to] = f.Confidence, append(d.lines[a.to], f.Sink.Site.Line)
		}
		if !slices.ContainsFunc(d.view.Edges, func(known Edge) bool { return known.From == e.From && known.To == e.To }) {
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
		if box.nameByRoute(d.Node(b.node), ways); d.Type == DataFlow {
			box.Role = Entrypoint
		} else if box.Role == Plain {
			box.Role = Route
		}
	}
}
