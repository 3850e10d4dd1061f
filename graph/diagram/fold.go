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
func (s *scene) fit(nodes []graph.NodeID, boxes int) (kept, level int) {
	if len(nodes) <= boxes {
		return len(nodes), byModule
	}
	levels := []int{byModule}
	for depth := s.deepestFolder(nodes); depth > 0; depth-- {
		levels = append(levels, depth)
	}
	for _, level := range levels {
		places := map[string]bool{}
		for kept := len(nodes) - 1; kept >= max(1, boxes*2/3) && len(places) < boxes; kept-- {
			if places[s.place(nodes[kept], level)] = true; kept+len(places) <= boxes {
				return kept, level
			}
		}
	}
	return boxes - 1, 0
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
	if depth, ok := s.folderDepth(sel.nodes, boxes); ok {
		f.addFolders(sel.nodes, depth)
		f.view.Notes = append(f.view.Notes, fmt.Sprintf("%s are folded into %s.", count(len(sel.nodes), sel.noun), count(len(f.view.Nodes), "folder")))
	} else {
		kept, level := s.fit(sel.nodes, boxes)
		if boxes == 1 && s.Focus != nil && kept < len(sel.nodes) {
			f.addNodes(sel.nodes[:1])
			f.view.Notes = append(f.view.Notes, fmt.Sprintf("Left out: %s.", count(len(sel.nodes)-1, sel.noun)))
		} else {
			f.addNodes(sel.nodes[:kept])
			f.addFolded(sel.nodes[kept:], level, sel.noun)
		}
	}
	for i, label := range f.view.Groups {
		f.view.Groups[i] = clipPath(label)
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

// frame returns the label of the group that a node belongs in, or nothing.
func (s *scene) frame(n graph.NodeID) string {
	switch {
	case s.Node(n).Kind == graph.Proxy:
		return ""
	case s.Type == ModuleDeps:
		return s.place(n, len(s.Node(n).File))
	}
	return s.Node(n).File
}

func (f *folding) addNodes(nodes []graph.NodeID) {
	for _, n := range nodes {
		box := f.box(n)
		if frame := f.frame(n); frame != "" {
			if box.Group = slices.Index(f.view.Groups, frame); box.Group == NoGroup {
				box.Group, f.view.Groups = len(f.view.Groups), append(f.view.Groups, frame)
			}
		}
		if box.Kind == graph.Module && f.Type == ModuleDeps {
			box.Label = clip(path.Base(f.Node(n).File))
		}
		f.add(box, n)
	}
}

// byPlace groups nodes by where they fold, in order of first appearance.
func (s *scene) byPlace(nodes []graph.NodeID, level int) (places []string, held map[string][]graph.NodeID) {
	held = map[string][]graph.NodeID{}
	for _, n := range nodes {
		place := s.place(n, level)
		if held[place] == nil {
			places = append(places, place)
		}
		held[place] = append(held[place], n)
	}
	return places, held
}

func (f *folding) addFolded(nodes []graph.NodeID, level int, noun string) {
	places, held := f.byPlace(nodes, level)
	folded := 0
	for _, place := range places {
		if len(held[place]) == 1 { // it takes no more room as itself
			f.addNodes(held[place])
			continue
		}
		size := len(held[place])
		box := Node{Label: fmt.Sprintf("%d more", size), Group: slices.Index(f.view.Groups, place), Folded: size}
		if f.mark(&box, held[place]); box.Group == NoGroup && place != "" {
			box.Details = slices.Insert(box.Details, 0, clipPath(place))
		}
		box.Role, folded = Folded, folded+size
		f.add(box, held[place]...)
	}
	if folded > 0 {
		f.view.Notes = append(f.view.Notes, fmt.Sprintf("%d of %s are folded into the dashed boxes.", folded, count(len(f.boxOf), noun)))
	}
}

// folderDepth returns the greatest depth whose folders fit, where modules are to be drawn
// and do not. A repository with few folders is better shown by its chief modules.
func (s *scene) folderDepth(nodes []graph.NodeID, boxes int) (int, bool) {
	if s.Type != ModuleDeps || s.Focus != nil || len(nodes) <= boxes {
		return 0, false
	}
	for depth := s.deepestFolder(nodes); depth > 0; depth-- {
		if places, held := s.byPlace(nodes, depth); len(places) <= boxes {
			deepest := depth == s.deepestFolder(nodes)
			crowded := slices.ContainsFunc(places, func(place string) bool { return len(held[place]) > len(nodes)*2/3 })
			return depth, len(places) > 2 && (!crowded || !deepest)
		}
	}
	return 0, false
}

func (f *folding) addFolders(nodes []graph.NodeID, depth int) {
	places, held := f.byPlace(nodes, depth)
	for _, place := range places {
		box := Node{Kind: graph.Module, Label: clipPath(place), Details: []string{count(len(held[place]), "module")}, Group: NoGroup, Folded: len(held[place])}
		var parts []graph.NodeID
		for _, n := range held[place] {
			parts = append(parts, f.parts(n)...)
		}
		if f.mark(&box, parts); box.Role != Finding { // most folders have a sink somewhere
			box.Role = Plain
		}
		f.add(box, held[place]...)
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
		e := Edge{From: from, To: to, Kind: l.kind, Confidence: l.confidence, Label: l.wired.String()}
		if l.wired == graph.ViaHTTP {
			e.Label = "HTTP"
		}
		i, known := at[[2]int{from, to}]
		if !known {
			i, bundles = len(bundles), append(bundles, bundle{Edge: e})
			at[[2]int{from, to}] = i
		}
		if bundles[i].links++; cmp.Or(cmp.Compare(e.Confidence, bundles[i].Confidence), first(e.Kind == graph.Calls, bundles[i].Kind == graph.Calls)) < 0 {
			bundles[i].Edge = e
		}
	}
	for _, b := range f.thin(bundles) {
		b.Label = strings.TrimSpace(edgeLabel(b.Kind, b.Confidence) + " " + b.Label)
		f.view.Edges = append(f.view.Edges, b.Edge)
	}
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
