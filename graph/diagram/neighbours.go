package diagram

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// readableNeighbours is how many folded neighbours a folder is drawn with.
const readableNeighbours = 6

// crossings returns the links between a node of the folder and the repository's other code.
func (s *scene) crossings(n graph.NodeID) (links []link) {
	beyond := func(other graph.NodeID) bool { return !s.inFolder(other) && s.shows(other) && !s.foci[other] }
	for _, d := range []graph.Direction{graph.Forward, graph.Backward} {
		switch s.Type {
		case ClassHierarchy:
			for e := range s.At(n, d) {
				if (e.Kind == graph.Inherits || e.Kind == graph.Implements) && e.Confidence <= s.Filter.MinConfidence && beyond(e.From+e.To-n) {
					links = append(links, link{from: e.From, to: e.To, kind: e.Kind, confidence: e.Confidence})
				}
			}
		case CallGraph:
			for _, next := range s.steps(n, d) {
				h := next.Hops[0]
				if l := (link{from: h.Site.From, to: h.Callee, kind: h.Site.Kind, confidence: h.Confidence, wired: h.Site.Via}); beyond(next.Node) && !s.registers(l) {
					links = append(links, l)
				}
			}
		}
	}
	return links
}

func (s *scene) hasNeighbours(n graph.NodeID) bool {
	return s.Folder != nil && s.Node(n).File != "" && s.crossings(n) != nil
}

// addNeighbours folds what lies outside the folder and is linked to some of its nodes, and returns those links.
// What uses the folder is kept apart from what it uses, so that the two make no cycle.
func (f *folding) addNeighbours(nodes []graph.NodeID, room int) (links []link) {
	var heaps []heap
	held, met := map[heap][]graph.NodeID{}, set{}
	for _, n := range nodes {
		if f.Node(n).File == "" {
			continue
		}
		for _, l := range f.crossings(n) {
			other := l.from + l.to - n
			if links = append(links, l); met[other] {
				continue
			}
			h := heap{f.place(other, len(f.Node(other).File)), other == l.from}
			if met[other] = true; held[h] == nil {
				heaps = append(heaps, h)
			}
			held[h] = append(held[h], other)
		}
	}
	slices.SortStableFunc(heaps, func(a, b heap) int { return len(held[b]) - len(held[a]) })
	noun := "function"
	if f.Type == ClassHierarchy {
		noun = "type"
	}
	for _, h := range heaps[:min(room, len(heaps))] {
		size := len(held[h])
		f.add(Node{Label: clipPath(h.place), Details: []string{count(size, noun)}, Link: f.linkTo(h.place, 0), Group: NoGroup, Role: Folded, Folded: size}, held[h]...)
	}
	if room > 0 && heaps != nil {
		f.view.note("Neighbours are folded into their folders.")
	}
	if len(heaps) > room {
		f.view.note("Left out: %s.", count(len(heaps)-room, "neighbour"))
	}
	return links
}
