package analysis

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// The bounds of a path query. A dense graph has more simple paths than could be listed.
const (
	MaxPaths     = 200
	maxPathSteps = 2_000_000
)

// Path is a chain of hops that visits no node twice.
type Path struct {
	Start graph.NodeID
	Hops  []Hop
}

// End returns the node at which the path arrives.
func (p Path) End() graph.NodeID {
	if len(p.Hops) == 0 {
		return p.Start
	}
	return p.Hops[len(p.Hops)-1].Callee
}

// Confidence returns that of the least sure hop.
func (p Path) Confidence() graph.Confidence {
	c := graph.Certain
	for _, h := range p.Hops {
		c = max(c, h.Confidence)
	}
	return c
}

// Paths is the answer to a path query.
type Paths struct {
	Found    []Path // shortest first
	Cut      bool   // a bound on paths or on work ended the search early
	Deeper   bool   // paths longer than the depth limit may exist
	Shortest int    // hops in the shortest path, however deep; zero if there is none
	// Relaxed says that no path, of any length, is as sure as was asked, and
	// that Found uses less sure edges.
	Relaxed bool
}

// PathsBetween returns the simple paths of up to maxDepth hops from src to dst, either of which
// stands for its constructors too. A node has a path of no hops to itself.
func PathsBetween(g *graph.Graph, src, dst graph.NodeID, f Filter, maxDepth int) Paths {
	sources, targets := WithConstructors(g, src), WithConstructors(g, dst)
	return relaxing(f, func(f Filter) Connections { return Connections{Paths: findPaths(g, sources, targets, f, maxDepth)} }).Paths
}

// pathSearch deepens one hop at a time, and enters only nodes from which a target is
// near enough. So the shortest paths cost no more than their length.
type pathSearch struct {
	Paths
	forward   *stepper
	remaining map[graph.NodeID]int   // hops to the nearest target, for the nodes that lead to one
	onward    map[graph.NodeID][]Hop // the best hop to each successor in remaining
	visiting  map[graph.NodeID]bool
	path      Path
	steps     int
}

func newPathSearch(g *graph.Graph, sources, targets []graph.NodeID, f Filter) *pathSearch {
	ends := slices.DeleteFunc(slices.Concat(sources, targets), func(n graph.NodeID) bool { return !g.Node(n).Is(graph.Test) })
	s := &pathSearch{
		forward:   newStepper(g, graph.Forward, f, ends...),
		remaining: map[graph.NodeID]int{}, onward: map[graph.NodeID][]Hop{}, visiting: map[graph.NodeID]bool{},
	}
	ancestors, _ := newStepper(g, graph.Backward, f, ends...).search(targets, 0)
	for _, n := range targets {
		s.remaining[n] = 0
	}
	for _, a := range ancestors {
		s.remaining[a.Node] = a.Distance
	}
	return s
}

func findPaths(g *graph.Graph, sources, targets []graph.NodeID, f Filter, maxDepth int) Paths {
	s := newPathSearch(g, sources, targets, f)
	for _, n := range sources {
		hops, leads := s.remaining[n]
		if leads && hops == 0 {
			return Paths{Found: []Path{{Start: n}}}
		}
		if leads && (s.Shortest == 0 || hops < s.Shortest) {
			s.Shortest = hops
		}
		s.visiting[n] = true
	}
	s.Deeper = s.Shortest > 0
	for length := s.Shortest; length <= maxDepth && s.Deeper && !s.Cut; length++ {
		s.Deeper = false
		for _, n := range sources {
			s.path.Start = n
			s.extend(n, length)
		}
	}
	return s.Paths
}

// extend records each way to go on from n to a target in exactly that many hops.
func (s *pathSearch) extend(n graph.NodeID, hops int) {
	for _, h := range s.successors(n) {
		if s.steps++; s.steps > maxPathSteps {
			s.Cut = true
		}
		if s.Cut {
			return
		}
		switch remaining := s.remaining[h.Callee]; {
		case s.visiting[h.Callee]:
		case remaining >= hops:
			s.Deeper = true
			return // successors are sorted, so the rest are no nearer
		case remaining > 0:
			s.visiting[h.Callee], s.path.Hops = true, append(s.path.Hops, h)
			s.extend(h.Callee, hops-1)
			s.visiting[h.Callee], s.path.Hops = false, s.path.Hops[:len(s.path.Hops)-1]
		case hops > 1: // a shorter path, already recorded
		case len(s.Found) == MaxPaths:
			s.Cut = true
		default:
			s.Found = append(s.Found, Path{s.path.Start, append(slices.Clone(s.path.Hops), h)})
		}
	}
}

func (s *pathSearch) successors(n graph.NodeID) []Hop {
	hops, known := s.onward[n]
	if known {
		return hops
	}
	s.forward.hops(n, graph.Certain, func(h Hop) {
		if _, leads := s.remaining[h.Callee]; leads {
			hops = append(hops, h)
		}
	})
	g := s.forward.g
	slices.SortFunc(hops, func(a, b Hop) int {
		return cmp.Or(s.remaining[a.Callee]-s.remaining[b.Callee],
			generic.OneIf(g.Node(a.Callee).Is(graph.Test))-generic.OneIf(g.Node(b.Callee).Is(graph.Test)),
			g.Order(a.Callee, b.Callee), compareHops(g, a, b))
	})
	hops = slices.CompactFunc(hops, func(a, b Hop) bool { return a.Callee == b.Callee })
	s.onward[n] = hops
	return hops
}
