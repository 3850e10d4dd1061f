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
		s.declutter(&sel, own)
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

// declutter takes from a neighbourhood that is not small the harmless library calls, if they are
// many; an interface's method, if its one implementation is there; and the arrows from a caller to a callee, past the focus.
func (s *scene) declutter(sel *selection, own set) {
	const small, fewLibraries = 12, 3
	if len(sel.nodes) <= small || s.MaxNodes > usualNodes {
		return
	}
	isHarmless := func(n graph.NodeID) bool { return !own[n] && s.Node(n).Kind == graph.Proxy && !s.marked(n) }
	if rest := slices.DeleteFunc(slices.Clone(sel.nodes), isHarmless); len(sel.nodes)-len(rest) > fewLibraries {
		sel.note("Left out: %s of libraries.", count(len(sel.nodes)-len(rest), "function"))
		sel.nodes = rest
	}
	reached := set{}
	for _, l := range sel.links {
		reached[l.to] = reached[l.to] || l.kind == graph.Dispatches
	}
	sel.nodes = slices.DeleteFunc(sel.nodes, func(n graph.NodeID) bool {
		overrides := s.overrides(n)
		return !own[n] && s.Node(n).Is(graph.Abstract) && len(overrides) == 1 && reached[overrides[0]]
	})
	all := len(sel.links)
	sel.links = slices.DeleteFunc(sel.links, func(l link) bool {
		return sel.above[l.from] && !sel.above[l.to] && !own[l.to] && !sel.both[l.from] && !sel.both[l.to]
	})
	if all > len(sel.links) {
		sel.note("Left out: %s past the focus.", count(all-len(sel.links), "call"))
	}
}

// continues reports whether a walk from the focus goes on by a hop, at some distance. Middleware leads
// on to every other route, and what registers a caller's route is no caller.
func (s *scene) continues(from analysis.Reached, h analysis.Hop, d graph.Direction) bool {
	if from.Distance == 0 {
		return true
	}
	isBeyondMiddleware := d == graph.Forward && from.Hop.Site.Via == graph.ViaMiddleware || d == graph.Backward && h.Site.Via == graph.ViaMiddleware
	return !isBeyondMiddleware && !s.registers(link{to: h.Callee, kind: h.Site.Kind, confidence: h.Confidence, wired: h.Site.Via})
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
	sel.above, sel.both = set{}, set{}
	for _, d := range []graph.Direction{graph.Forward, graph.Backward} {
		visited := slices.Clone(own)
		for _, r := range s.spread(own, d, s.Depth, s.continues) {
			if _, seen := nearest[r.Node]; seen {
				sel.both[r.Node] = true
			}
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
		slight[n] = !sel.above[n] && nearest[n].Distance > 0 && s.isSlight(n)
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
// A depth of zero is no limit. It takes only the hops that pass a test.
func (s *scene) spread(starts []graph.NodeID, d graph.Direction, depth int, takes func(analysis.Reached, analysis.Hop, graph.Direction) bool) []analysis.Reached {
	seen := setOf(starts)
	found := make([]analysis.Reached, len(starts))
	for i, n := range starts {
		found[i].Node = n
	}
	for i := 0; i < len(found) && (depth == 0 || found[i].Distance < depth); i++ {
		for _, next := range s.steps(found[i].Node, d) {
			if !seen[next.Node] && s.admits(next.Node) && takes(found[i], next.Hops[0], d) {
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
	s.preferApplication(&sel, sel.readable)
	slices.SortStableFunc(sel.nodes, func(a, b graph.NodeID) int { return first(s.foci[a], s.foci[b]) })
	sel.links = s.callsAmong(sel.nodes)
	return sel
}
