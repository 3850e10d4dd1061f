package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// lift restates the focus and the subgraph as the types or modules that hold them, since
// those are all that the diagram shows. A node that none holds stays as it is.
func (s *scene) lift(holder func(graph.NodeID) graph.NodeID) {
	if s.Focus != nil {
		s.foci = set{holder(*s.Focus): true}
	}
	if s.subgraph != nil {
		for _, n := range s.subgraph.Nodes {
			s.members[holder(n)] = true
		}
	}
}

// typeOf returns the type that n is, or is a method of; otherwise n.
func (s *scene) typeOf(n graph.NodeID) graph.NodeID {
	if owner := s.Owner(n); !s.Node(n).Kind.IsType() && s.Node(owner).Kind.IsType() {
		return owner
	}
	return n
}

// liftToTypes also lets a module, or a function of one, stand for the module's types.
func (s *scene) liftToTypes() {
	if s.lift(s.typeOf); s.Focus == nil {
		return
	}
	if focus := s.Node(s.typeOf(*s.Focus)); !focus.Kind.IsType() && focus.Kind != graph.Proxy {
		s.foci = setOf(s.where(func(n graph.NodeID) bool { return s.Node(n).Kind.IsType() && s.Node(n).File == focus.File }))
	}
}

// linksOf returns the edges of some kinds between nodes that may be drawn.
func (s *scene) linksOf(kinds ...graph.EdgeKind) []link {
	var links []link
	for e := range s.Edges() {
		if slices.Contains(kinds, e.Kind) && e.Confidence <= s.Filter.MinConfidence && e.From != e.To && s.admits(e.From) && s.admits(e.To) {
			links = append(links, link{from: e.From, to: e.To, kind: e.Kind, confidence: e.Confidence})
		}
	}
	return links
}

// linked returns the nodes near the focus or, without one, all that have a link.
func (s *scene) linked(links []link) []graph.NodeID {
	if s.Focus != nil {
		return s.within(links)
	}
	degree := degrees(links)
	return s.byConnection(s.where(func(n graph.NodeID) bool { return degree[n] > 0 || s.admits(n) && s.hasNeighbours(n) }), links)
}

func (s *scene) hierarchy() selection {
	sel := selection{title: s.titled("Class hierarchy"), noun: "type"}
	s.liftToTypes()
	for n := range s.members { // a subgraph's types come with what they derive from
		for e := range s.Out(n) {
			if e.Kind == graph.Inherits || e.Kind == graph.Implements {
				sel.nodes = append(sel.nodes, e.To)
			}
		}
	}
	for _, base := range sel.nodes {
		s.members[base] = true
	}
	sel.links = s.linksOf(graph.Inherits, graph.Implements)
	room := s.comfortable(s.MaxNodes, readableTypes)
	if len(s.linked(sel.links)) > room {
		all := len(sel.links)
		sel.links = slices.DeleteFunc(sel.links, func(l link) bool { return s.Node(l.to).Kind == graph.Proxy && !s.foci[l.to] && !s.foci[l.from] })
		if all > len(sel.links) {
			sel.note("Left out: %s to external types.", count(all-len(sel.links), "link"))
		}
	}
	if sel.nodes = s.linked(sel.links); len(sel.nodes) <= len(s.foci) && !slices.ContainsFunc(sel.links, func(l link) bool { return s.foci[l.from] }) {
		sel.note("No type here inherits or implements another.")
	}
	if s.preferApplication(&sel, room); len(sel.nodes) > room && s.Focus == nil && s.Folder == nil {
		s.keepFamilies(&sel, room)
	}
	return sel
}

// readableTypes is how many types a hierarchy can hold at a page's width.
const readableTypes = 20

// keepFamilies narrows a hierarchy to the bases with the most subtypes, each with a few of those
// and a count of the rest. Folding by module would join families that have nothing in common.
func (s *scene) keepFamilies(sel *selection, room int) {
	heirs := map[graph.NodeID][]graph.NodeID{}
	for _, l := range sel.links {
		heirs[l.to] = append(heirs[l.to], l.from)
	}
	all, size := sel.nodes, map[graph.NodeID]int{}
	for _, n := range all {
		size[n] = len(heirs[n])
		for _, heir := range heirs[n] {
			size[n] += len(heirs[heir])
		}
	}
	bySize := func(a, b graph.NodeID) int { return cmp.Or(size[b]-size[a], len(s.methods(b))-len(s.methods(a))) }
	chosen, few := set{}, max(3, room/7)
	var add func(n graph.NodeID, most int)
	add = func(n graph.NodeID, most int) {
		if chosen[n] || len(chosen) == room {
			return
		}
		chosen[n], sel.nodes = true, append(sel.nodes, n)
		slices.SortStableFunc(heirs[n], bySize)
		for _, heir := range heirs[n][:min(most, len(heirs[n]))] {
			add(heir, max(0, most-1))
		}
	}
	sel.nodes, sel.hidden = nil, map[graph.NodeID]int{}
	for _, n := range slices.SortedStableFunc(slices.Values(all), bySize) {
		if size[n] > 0 && (len(chosen) == 0 || len(chosen)+2 <= room) {
			add(n, few)
		}
	}
	for _, n := range sel.nodes {
		sel.hidden[n] = len(slices.DeleteFunc(heirs[n], func(heir graph.NodeID) bool { return chosen[heir] }))
	}
	sel.note("The largest families: %d of %s.", len(sel.nodes), count(len(all), "type"))
}

func (s *scene) containment() selection {
	sel := selection{title: s.titled("Types and their methods"), noun: "type", readable: 12, chief: "The largest:"}
	s.liftToTypes()
	if s.Focus != nil {
		for _, n := range s.where(func(n graph.NodeID) bool { return s.foci[n] }) {
			sel.nodes = append(sel.nodes, s.contents(n)...)
		}
	} else {
		sel.nodes = s.where(s.admits)
	}
	slices.SortFunc(sel.nodes, s.Order)
	sel.nodes = slices.DeleteFunc(slices.Compact(sel.nodes), func(n graph.NodeID) bool { return !s.Node(n).Kind.IsType() })
	size := map[graph.NodeID]int{}
	for _, n := range sel.nodes {
		methods := s.methods(n)
		size[n] = len(methods) + 20*len(slices.DeleteFunc(methods, s.isAccessor))
	}
	slices.SortStableFunc(sel.nodes, func(a, b graph.NodeID) int {
		return cmp.Or(first(s.foci[a], s.foci[b]), first(s.central(a), s.central(b)), size[b]-size[a])
	})
	if s.preferApplication(&sel, sel.readable); len(sel.nodes) == 0 {
		sel.note("There are no types to show.")
	}
	for _, n := range sel.nodes {
		if owner := s.Owner(n); owner != n {
			sel.links = append(sel.links, link{from: owner, to: n, kind: graph.Contains})
		}
	}
	return sel
}

func (s *scene) methods(of graph.NodeID) []graph.NodeID {
	var methods []graph.NodeID
	for e := range s.Out(of) {
		if n := s.Node(e.To); e.Kind == graph.Contains && n.Kind.IsCallable() && (!s.tests.has(e.To) || s.admits(e.To) || s.tests.has(of)) {
			methods = append(methods, e.To)
		}
	}
	return methods
}

// The most methods listed in a box, and in that of a lone focus.
const listedMethods, listedAtFocus = 10, 60

// methodLines lists a type's methods: those asked about or marked, then what is no accessor, then the exported ones. Overloads share a line.
func (s *scene) methodLines(of graph.NodeID) []string {
	methods, most := s.methods(of), listedMethods
	if s.foci[of] && len(s.foci) == 1 {
		most = listedAtFocus
	}
	wanted := func(n graph.NodeID) bool { return s.Focus != nil && n == *s.Focus || s.members[n] || s.marked(n) }
	slices.SortStableFunc(methods, func(a, b graph.NodeID) int {
		return cmp.Or(first(wanted(a), wanted(b)), first(!s.isAccessor(a), !s.isAccessor(b)), first(s.Node(a).Is(graph.Exported), s.Node(b).Is(graph.Exported)))
	})
	var lines []string
	for i, n := range methods {
		if len(lines) == most {
			return append(lines, fmt.Sprintf("… (%d more)", len(methods)-i))
		}
		lines = appendNew(lines, clip(s.Node(n).Name)+"()")
	}
	return lines
}
