package diagram

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// callPaths selects the call paths from entrypoints to the focus or the sinks: all of them
// if they fit, and otherwise the shortest to each target and from each entrypoint.
func (s *scene) callPaths() selection {
	sel := selection{title: "Paths from entrypoints to sinks", noun: "node"}
	if s.NoFlows != "" {
		sel.note("%s These are call paths, which data need not take.", s.NoFlows)
	}
	targets := s.where(func(n graph.NodeID) bool { return s.SinksIn(n) != nil && s.admits(n) })
	if dangers := slices.DeleteFunc(slices.Clone(targets), func(n graph.NodeID) bool { return s.harmlessness(n) == len(graph.SinkClasses) }); len(dangers) > 0 {
		targets = dangers
	}
	switch {
	case s.Focus != nil:
		sel.title, targets = "Paths from entrypoints to "+s.name(*s.Focus), analysis.WithConstructors(s.Graph, *s.Focus)
	case s.subgraph != nil:
		sel.title, targets = "Paths from entrypoints into "+clip(s.subgraph.Name), s.subgraph.Nodes
	}
	// A path may leave a subgraph on its way there.
	open := *s
	open.subgraph, open.Folder = nil, nil
	starts := slices.DeleteFunc(slices.Clone(s.EntryNodes()), func(n graph.NodeID) bool { return !open.admits(n) })
	from, to := open.routes(starts, graph.Forward), open.routes(targets, graph.Backward)
	onPath := s.where(func(n graph.NodeID) bool { return from.has(n) && to.has(n) })

	chosen, hops := set{}, map[[2]graph.NodeID]bool{}
	choose := func(path []graph.NodeID) {
		fresh := len(slices.DeleteFunc(slices.Clone(path), func(n graph.NodeID) bool { return chosen[n] }))
		if len(sel.nodes) > 1 && len(sel.nodes)+fresh > s.comfortable(s.MaxNodes, readableCalls) { // part of a path would mislead
			return
		}
		for i, n := range path { // from its end
			if i > 0 {
				hops[[2]graph.NodeID{n, path[i-1]}] = true
			}
			if !chosen[n] {
				chosen[n], sel.nodes = true, append(sel.nodes, n)
			}
		}
	}
	if s.Focus != nil {
		choose([]graph.NodeID{*s.Focus})
	}
	reached := from.nearestFirst(targets)
	slices.SortStableFunc(reached, func(a, b graph.NodeID) int { return s.harmlessness(a) - s.harmlessness(b) })
	for _, target := range reached {
		choose(from.back(target))
	}
	for _, start := range to.nearestFirst(starts) {
		path := to.back(start)
		slices.Reverse(path)
		choose(path)
	}
	if sel.readable = readableCalls; len(onPath) <= s.comfortable(s.MaxNodes, readableCalls) {
		choose(onPath)
		sel.links = s.callsAmong(sel.nodes)
	} else {
		sel.links = slices.DeleteFunc(s.callsAmong(sel.nodes), func(l link) bool { return !hops[[2]graph.NodeID{l.from, l.to}] })
		for i, l := range sel.links { // the call of a declared target may be on no path that is drawn
			sel.links[i].via = l.from
		}
		sel.note("Only the shortest paths that fit are drawn. In all, paths pass through %s.", count(len(onPath), "node"))
	}

	switch {
	case len(starts) == 0:
		sel.note("No entrypoint is known; declare them in .trailmark/entrypoints.toml, or use call-graph.")
	case len(targets) == 0:
		sel.note("There is no sink to reach; pass a focus.")
	case len(reached) == 0:
		sel.note("No path was found. Unresolved calls, and those that libraries make, are not followed.")
	case s.Focus == nil && len(reached) < len(targets):
		sel.note("No path was found to %d of %s.", len(targets)-len(reached), count(len(targets), "target"))
	}
	return sel
}

// harmlessness orders nodes by their worst class of sink, so that exec is not folded to make room for file.
func (s *scene) harmlessness(n graph.NodeID) int {
	least := len(graph.SinkClasses)
	for _, sink := range s.SinksIn(n) {
		least = min(least, mildness(sink))
	}
	return least
}

// routes holds a shortest route to each node from the nearest of some origins.
type routes struct {
	direction graph.Direction
	arrival   map[graph.NodeID]analysis.Reached
}

func (s *scene) routes(origins []graph.NodeID, d graph.Direction) routes {
	r := routes{d, map[graph.NodeID]analysis.Reached{}}
	for _, n := range origins {
		r.arrival[n] = analysis.Reached{Node: n}
	}
	for _, reached := range s.spread(origins, d, 0, func(analysis.Reached, analysis.Hop, graph.Direction) bool { return true }) {
		r.arrival[reached.Node] = reached
	}
	return r
}

func (r routes) has(n graph.NodeID) bool { _, ok := r.arrival[n]; return ok }

// nearestFirst returns those of the nodes that have a route, the surest and shortest first.
func (r routes) nearestFirst(nodes []graph.NodeID) []graph.NodeID {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n graph.NodeID) bool { return !r.has(n) })
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int {
		return cmp.Or(cmp.Compare(r.arrival[a].Confidence, r.arrival[b].Confidence), r.arrival[a].Distance-r.arrival[b].Distance)
	})
	return nodes
}

// back returns n, and its route back to an origin.
func (r routes) back(n graph.NodeID) []graph.NodeID {
	path := []graph.NodeID{n}
	for r.arrival[n].Distance > 0 {
		n = r.arrival[n].Hop.End(opposite(r.direction))
		path = append(path, n)
	}
	return path
}

func opposite(d graph.Direction) graph.Direction { return graph.Forward + graph.Backward - d }
