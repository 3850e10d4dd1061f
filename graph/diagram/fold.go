package diagram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// outside is the place of proxies and of binary nodes.
const outside = "outside the repository"

// byModule is the level of folding at which each module has its own box. The other
// levels are folder depths; at zero, all that is folded shares one box.
const byModule = -1

// leftOut is the level at which there is no room for a folded box.
const leftOut = -2

// place returns the module or folder into which a node folds.
func (s *scene) place(id graph.NodeID, level int) string {
	n := s.Node(id)
	switch {
	case level == 0:
		return ""
	case n.File == "":
		return outside
	case level == byModule:
		return n.File
	}
	folder := path.Dir(n.File) + "/"
	for i := range folder {
		if folder[i] == '/' {
			if level--; level == 0 {
				return folder[:i+1]
			}
		}
	}
	return folder
}

func (s *scene) deepestFolder(nodes []graph.NodeID) int {
	deepest := 1
	for _, n := range nodes {
		deepest = max(deepest, strings.Count(s.Node(n).File, "/"))
	}
	return deepest
}

// fit returns how many nodes can keep their own box, and the finest level at which the
// rest can fold and still leave them two thirds of the room.
func (s *scene) fit(sel selection, boxes int) (kept, level int) {
	nodes := sel.nodes
	if len(nodes) <= boxes {
		return len(nodes), byModule
	}
	levels := []int{byModule}
	for depth := s.deepestFolder(nodes); depth >= 0; depth-- {
		levels = append(levels, depth)
	}
	for _, level := range levels {
		places := map[heap]bool{}
		for kept := len(nodes) - 1; kept >= max(1, boxes*2/3) && len(places) < boxes; kept-- {
			if places[heap{s.place(nodes[kept], level), sel.above[nodes[kept]]}] = true; kept+len(places) <= boxes {
				return kept, level
			}
		}
	}
	return boxes, leftOut
}

// heap is what one folded box holds.
type heap struct {
	place string
	above bool
}

// folding is a view under construction.
type folding struct {
	*scene
	view  View
	boxOf map[graph.NodeID]int
}

// fold makes a view of at most that many boxes.
func (s *scene) fold(sel selection, boxes int) View {
	f := &folding{scene: s, view: View{Title: sel.title, Notes: slices.Clone(sel.notes)}, boxOf: make(map[graph.NodeID]int, len(sel.nodes))}
	if s.Focus != nil && s.Type == CallGraph {
		if boxes = s.comfortable(boxes, readableCalls+readableCalls/4); len(sel.nodes) > boxes && s.Direction.isUpright() { // callees stand side by side
			const manyCallees = 8
			if boxes = s.comfortable(boxes, readableCalls*3/4); sel.callees(*s.Focus) > manyCallees {
				boxes = s.comfortable(boxes, readableCalls/2+1)
			}
		}
	}
	aside := 0
	if s.Folder != nil {
		aside = min(boxes/4, readableNeighbours)
	}
	kept, level := s.fit(sel, boxes-aside)
	if sel.readable > 0 {
		kept, level = min(len(sel.nodes), s.comfortable(boxes-aside, sel.readable)), leftOut
	}
	if f.addNodes(sel.nodes[:kept]); level != leftOut {
		f.addFolded(sel, kept, level)
	} else if kept < len(sel.nodes) {
		f.view.note("%s %d of %s.", cmp.Or(sel.chief, "Drawn:"), kept, count(len(sel.nodes), sel.noun))
	}
	for _, n := range sel.nodes[:kept] {
		if box := &f.view.Nodes[f.boxOf[n]]; sel.hidden[n] > 0 {
			box.Details = append(box.Details, count(sel.hidden[n], "subtype")+" not drawn")
		}
	}
	if s.Folder != nil {
		sel.links = slices.Concat(sel.links, f.addNeighbours(sel.nodes[:kept], aside))
	}
	f.addEdges(sel.links)
	return f.view
}

func (f *folding) add(box Node, nodes ...graph.NodeID) {
	for _, n := range nodes {
		f.boxOf[n] = len(f.view.Nodes)
	}
	f.view.Nodes = append(f.view.Nodes, box)
}

func (v *View) note(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

// frame returns the group of a file, which it adds if need be. Proxies have none.
func (v *View) frame(file string) int {
	if file == "" {
		return NoGroup
	}
	v.Groups = appendNew(v.Groups, file)
	return slices.Index(v.Groups, file)
}

// dropLoneFrames writes each box's module in the box, where frames would be many and hold little.
// They then cost more room and longer arrows than they explain.
func (v *View) dropLoneFrames() {
	const few = 3
	if len(v.Groups) <= few {
		for i, label := range v.Groups {
			v.Groups[i] = clipPath(label)
		}
		return
	}
	for i, n := range v.Nodes {
		if n.Group == NoGroup {
			continue
		}
		file := v.Groups[n.Group]
		if owner, _, _ := strings.Cut(n.Label, "."); n.Label == topLevel {
			v.Nodes[i].Label = clip(briefPath(file))
		} else if !strings.HasPrefix(path.Base(file), owner+".") { // or its name says so
			v.Nodes[i].Place = clip(briefPath(file))
		}
		v.Nodes[i].Group = NoGroup
	}
	v.Groups = nil
}

func (f *folding) addNodes(nodes []graph.NodeID) {
	for _, n := range nodes {
		box := f.box(n)
		box.Group = f.view.frame(f.Node(n).File)
		box.nameByRoute(f.Node(n), f.EntrypointsAt(n))
		f.add(box, n)
	}
}

// addFolded folds the nodes after the first few.
func (f *folding) addFolded(sel selection, kept, level int) {
	var heaps []heap
	held := map[heap][]graph.NodeID{}
	for _, n := range sel.nodes[kept:] {
		h := heap{f.place(n, level), sel.above[n]}
		if held[h] == nil {
			heaps = append(heaps, h)
		}
		held[h] = append(held[h], n)
	}
	folded := 0
	for _, h := range heaps {
		size := len(held[h])
		if size == 1 { // it takes no more room as itself
			f.addNodes(held[h])
			continue
		}
		box := Node{Label: fmt.Sprintf("%d more", size), Group: slices.Index(f.view.Groups, h.place), Folded: size}
		if f.mark(&box, held[h]); box.Group == NoGroup && h.place != "" {
			box.Details = slices.Insert(box.Details, 0, clipPath(h.place))
		}
		box.Role, folded = Folded, folded+size
		f.add(box, held[h]...)
	}
	if folded > 0 {
		f.view.note("%d of %s are folded into the dashed boxes.", folded, count(len(f.boxOf), sel.noun))
	}
}

// bundle is the links between two boxes.
type bundle struct {
	Edge
	links int
}

func (f *folding) addEdges(links []link) {
	var bundles []bundle
	at := map[[2]int]int{}
	for _, l := range links {
		from, hasFrom := f.boxOf[l.from]
		to, hasTo := f.boxOf[l.to]
		if !hasFrom || !hasTo {
			continue
		}
		// Where the declared target is in the picture, the dispatch is drawn from there.
		if via, drawn := f.boxOf[l.via]; l.kind == graph.Dispatches && drawn && f.view.Nodes[via].Folded == 0 {
			from = via
		}
		if from == to && f.view.Nodes[from].Folded > 0 {
			continue
		}
		e := Edge{From: from, To: to, Kind: l.kind, Confidence: l.confidence, Label: viaLabel(l.wired)}
		i, known := at[[2]int{from, to}]
		if !known {
			i, bundles = len(bundles), append(bundles, bundle{Edge: e})
			at[[2]int{from, to}] = i
		}
		if bundles[i].links++; cmp.Or(cmp.Compare(e.Confidence, bundles[i].Confidence), first(e.Kind == graph.Calls, bundles[i].Kind == graph.Calls)) < 0 {
			bundles[i].Edge = e
		}
	}
	if f.Type == Complexity { // each caller of an interface would have an arrow to each implementation
		const few = 4
		if written := slices.DeleteFunc(slices.Clone(bundles), func(b bundle) bool { return b.Kind == graph.Dispatches }); len(bundles)-len(written) > few {
			f.view.note("Left out: %s to overrides.", count(len(bundles)-len(written), "arrow"))
			bundles = written
		}
	}
	for _, b := range f.thin(bundles) {
		b.Label = strings.TrimSpace(edgeLabel(b.Kind, b.Confidence) + " " + b.Label)
		f.view.Edges = append(f.view.Edges, b.Edge)
	}
}

func viaLabel(via graph.Via) string {
	if via == graph.ViaHTTP {
		return byRequest
	}
	return via.String()
}

// edgeLabel says what the line of an arrow cannot.
func edgeLabel(kind graph.EdgeKind, confidence graph.Confidence) string {
	var words []string
	if confidence == graph.Uncertain || confidence == graph.Inferred && (kind == graph.Inherits || kind == graph.Implements) {
		words = append(words, confidence.String())
	}
	switch kind {
	case graph.References:
		words = append(words, "reference")
	case graph.Dispatches:
		words = append(words, "dispatch")
	}
	return strings.Join(words, " ")
}
