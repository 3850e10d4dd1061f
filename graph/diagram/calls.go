package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

func (s *scene) callGraph() selection {
	sel := selection{title: s.titled("Calls"), noun: "node"}
	if s.Focus != nil {
		sel.title += ", " + count(s.Depth, "hop")
		sel.nodes = s.neighbourhood(&sel)
		own := setOf(s.own())
		sel.links = slices.DeleteFunc(s.callsAmong(sel.nodes), func(l link) bool { // all call len
			return s.Node(l.to).Kind == graph.Proxy && !own[l.from] && !own[l.to] && !s.marked(l.to)
		})
		return sel
	}
	sel.nodes = s.where(func(n graph.NodeID) bool {
		return s.admits(n) && (s.subgraph != nil || s.Node(n).Kind != graph.Proxy)
	})
	sel.links = s.callsAmong(sel.nodes)
	if s.subgraph == nil {
		sel.links = slices.DeleteFunc(sel.links, s.registers)
		linked := degrees(sel.links)
		sel.nodes = slices.DeleteFunc(sel.nodes, func(n graph.NodeID) bool { return linked[n] == 0 && !s.marked(n) && !s.hasNeighbours(n) })
		if len(sel.nodes) > s.roomForCalls() {
			return s.mainPaths(sel)
		}
	}
	if len(sel.nodes) == 0 {
		sel.note("There is nothing to show.")
	}
	sel.nodes = s.byConnection(sel.nodes, sel.links)
	return sel
}

// registers reports whether a link only hands a handler to what will call it.
func (s *scene) registers(l link) bool {
	return s.EntrypointsAt(l.to) != nil && (l.kind == graph.References || l.confidence == graph.Inferred && l.wired == graph.Written && l.kind == graph.Calls)
}

// neighbourhood returns the focus, its callers and its callees, nearest first, and notes what they may lack.
func (s *scene) neighbourhood(sel *selection) []graph.NodeID {
	own := s.own()
	nearest, tests := map[graph.NodeID]analysis.Reached{}, set{}
	for _, n := range own {
		nearest[n] = analysis.Reached{Node: n}
	}
	var gaps [2]analysis.Gaps
	sel.above = set{}
	for _, d := range []graph.Direction{graph.Forward, graph.Backward} {
		visited := slices.Clone(own)
		for _, r := range s.spread(own, d, s.Depth) {
			if old, seen := nearest[r.Node]; s.worthDrawing(r) && (!seen || r.Distance < old.Distance) {
				if nearest[r.Node], sel.above[r.Node] = r, d == graph.Backward; r.Distance < s.Depth {
					visited = append(visited, r.Node)
				}
			}
		}
		gaps[d] = analysis.GapsOf(s.Graph, visited, d, s.Filter)
	}
	for _, n := range own {
		for _, caller := range analysis.Neighbors(s.Graph, n, graph.Backward, analysis.Filter{MinConfidence: s.Filter.MinConfidence}) {
			if s.Filter.SkipTests && s.tests.has(caller.Node) && !s.members[caller.Node] {
				tests[caller.Node] = true
			}
		}
	}
	if len(tests) > 0 {
		sel.note("Left out: %s in tests.", count(len(tests), "caller"))
	}
	if open := gaps[graph.Forward].Unresolved + gaps[graph.Backward].Unresolved; open > 0 {
		sel.note("May be missing: %s.", count(open, "unresolved call"))
	} else if hidden := gaps[graph.Forward].LessSure + gaps[graph.Backward].LessSure; hidden > 0 {
		sel.note("Left out: %s.", count(hidden, "less sure call"))
	}

	nodes := s.where(func(n graph.NodeID) bool { _, ok := nearest[n]; return ok })
	const fewCallers = 6
	slight, callers := set{}, set{}
	for _, n := range nodes {
		if sel.above[n] && nearest[n].Distance == 1 {
			callers[n] = true
		}
		slight[n] = !sel.above[n] && nearest[n].Distance > 0 && s.isAccessor(n)
	}
	if len(callers) > fewCallers { // a few come first, or many callees would crowd them out
		clear(callers)
	}
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int {
		ra, rb := nearest[a], nearest[b]
		return cmp.Or(first(s.foci[a], s.foci[b]), first(s.central(a), s.central(b)), first(!slight[a], !slight[b]), ra.Distance-rb.Distance,
			first(callers[a], callers[b]), first(s.marked(a), s.marked(b)), cmp.Compare(ra.Confidence, rb.Confidence), cmp.Compare(s.Node(b).Complexity, s.Node(a).Complexity))
	})
	return nodes
}

// own returns the focus and, if it is a module or a type, what is defined in it.
func (s *scene) own() []graph.NodeID {
	if kind := s.Node(*s.Focus).Kind; kind == graph.Module || kind.IsType() {
		return s.contents(*s.Focus)
	}
	return []graph.NodeID{*s.Focus}
}

// contents returns a type or module with all that is defined in it.
func (s *scene) contents(n graph.NodeID) []graph.NodeID {
	nodes := []graph.NodeID{n}
	for i := 0; i < len(nodes); i++ {
		for e := range s.Out(nodes[i]) {
			if e.Kind == graph.Contains && s.Owner(e.To) == e.From && e.To != n {
				nodes = append(nodes, e.To)
			}
		}
	}
	return nodes
}

// worthDrawing keeps out unresolved calls, and the harmless library calls of anything but the focus.
func (s *scene) worthDrawing(r analysis.Reached) bool {
	n := s.Node(r.Node)
	return s.admits(r.Node) && (n.Kind != graph.Proxy || n.IsExternal() && (r.Distance == 1 || s.dangerous[n.ID]))
}

// central reports whether a node is the repository's own work, or a danger to it.
func (s *scene) central(n graph.NodeID) bool {
	return s.marked(n) || s.Node(n).Kind != graph.Proxy && !s.tests.has(n)
}

// spread goes breadth first from several nodes, which it leaves out. In a subgraph it stays inside.
// A depth of zero is no limit.
func (s *scene) spread(starts []graph.NodeID, d graph.Direction, depth int) []analysis.Reached {
	seen := setOf(starts)
	found := make([]analysis.Reached, len(starts))
	for i, n := range starts {
		found[i].Node = n
	}
	for i := 0; i < len(found) && (depth == 0 || found[i].Distance < depth); i++ {
		for _, next := range s.steps(found[i].Node, d) {
			if !seen[next.Node] && s.admits(next.Node) {
				seen[next.Node] = true
				found = append(found, analysis.Reached{Node: next.Node, Distance: found[i].Distance + 1, Hop: next.Hops[0],
					Confidence: max(found[i].Confidence, next.Hops[0].Confidence)})
			}
		}
	}
	return found[len(starts):]
}

// steps returns the callers or callees of n itself, and not those of its constructors.
func (s *scene) steps(n graph.NodeID, d graph.Direction) []analysis.Neighbor {
	neighbors := analysis.Neighbors(s.Graph, n, d, analysis.Filter{MinConfidence: s.Filter.MinConfidence})
	if !s.Node(n).Kind.IsType() {
		return neighbors
	}
	for i := range neighbors {
		neighbors[i].Hops = slices.DeleteFunc(neighbors[i].Hops, func(h analysis.Hop) bool { return h.End(opposite(d)) != n })
	}
	return slices.DeleteFunc(neighbors, func(next analysis.Neighbor) bool { return len(next.Hops) == 0 })
}

// callsAmong returns one link for each pair of nodes of which one calls the other.
func (s *scene) callsAmong(nodes []graph.NodeID) []link {
	among := setOf(nodes)
	var links []link
	for _, n := range nodes {
		for _, next := range s.steps(n, graph.Forward) {
			if h := next.Hops[0]; among[next.Node] && h.Dispatched() {
				links = append(links, link{from: n, to: h.Callee, kind: graph.Dispatches, confidence: h.Confidence, via: h.Site.To})
			} else if among[next.Node] {
				links = append(links, link{from: n, to: h.Callee, kind: h.Site.Kind, confidence: h.Confidence, wired: h.Site.Via})
			}
		}
	}
	return links
}

// preferServing narrows a selection that does not fit, and that nothing else has narrowed, to what the entrypoints
// of an application run. Copied libraries and templates, which are often the largest code, then give way.
func (s *scene) preferServing(sel *selection) {
	if s.Focus != nil || s.subgraph != nil || s.Folder != nil || s.MaxNodes > usualNodes || len(sel.nodes) <= sel.readable ||
		!slices.ContainsFunc(s.Entrypoints(), func(e graph.Entrypoint) bool { return e.Method != "" }) {
		return
	}
	queue, walk := slices.Clone(s.EntryNodes()), analysis.NewWalk(s.Graph, graph.Forward, s.Filter)
	run, serving := setOf(queue), set{}
	for ; len(queue) > 0; queue = queue[1:] {
		serving[queue[0]], serving[s.typeOf(queue[0])] = true, true
		walk.Hops(queue[0], func(h analysis.Hop) {
			if !run[h.Callee] && h.Site.Via != graph.ViaTemplate {
				run[h.Callee], queue = true, append(queue, h.Callee)
			}
		})
	}
	if kept := slices.DeleteFunc(slices.Clone(sel.nodes), func(n graph.NodeID) bool { return !serving[n] }); len(kept) >= sel.readable/2 && len(kept) < len(sel.nodes) {
		sel.note("Left out: %s on no known call path from an entrypoint, or in templates.", count(len(sel.nodes)-len(kept), sel.noun))
		sel.nodes = kept
	}
}

func (s *scene) complexity() selection {
	sel := selection{title: s.titled(fmt.Sprintf("Complexity of %d or more", s.Threshold)), noun: "function", readable: 16, chief: "The most complex:"}
	var near set
	if s.Focus != nil {
		near = setOf(s.neighbourhood(new(selection)))
	}
	sel.nodes = slices.DeleteFunc(analysis.Hotspots(s.Graph, s.Threshold), func(n graph.NodeID) bool { return !s.admits(n) || near != nil && !near[n] })
	if len(sel.nodes) == 0 {
		sel.note("No function is that complex; lower the threshold.")
	}
	s.preferServing(&sel)
	slices.SortStableFunc(sel.nodes, func(a, b graph.NodeID) int { return first(s.foci[a], s.foci[b]) })
	sel.links = s.callsAmong(sel.nodes)
	return sel
}
