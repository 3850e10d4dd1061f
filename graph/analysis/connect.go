package analysis

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// The bounds of a query between sets of nodes, besides those of any path query.
const (
	maxPairs     = 5000
	maxPairSteps = 10 * maxPathSteps
)

// Connections is the answer to a path query between two sets of nodes. The paths come
// in rounds, each shortest first: one from each source; one to each target that has none;
// one for each remaining pair of ends; and, up to MaxPaths in all, other routes.
type Connections struct {
	Paths
	Pairs    int  // how many of the paths come before the other routes
	PairsCut bool // a bound was met before every connected pair had its path
}

// Connect returns simple paths of up to maxDepth hops from sources to targets. A path may
// pass through other sources and targets. A node in both sets has a path of no hops.
func Connect(g *graph.Graph, sources, targets []graph.NodeID, f Filter, maxDepth int) Connections {
	return relaxing(f, func(f Filter) Connections { return connect(g, sources, targets, f, maxDepth) })
}

// relaxing searches with a filter and, only if no path of any length is that sure, with less sure edges.
func relaxing(f Filter, search func(Filter) Connections) Connections {
	strict := search(f)
	for len(strict.Found) == 0 && strict.Shortest == 0 && f.MinConfidence < graph.Uncertain {
		f.MinConfidence++
		if relaxed := search(f); relaxed.Shortest > 0 {
			relaxed.Relaxed = true
			return relaxed
		}
	}
	return strict
}

// pairSearch finds the shortest path between pairs of ends.
type pairSearch struct {
	*pathSearch
	maxDepth int
	found    []Path
	joined   map[[2]graph.NodeID]bool
	cut      bool
	// By node: the last search that came to it, and the hop by which it did.
	visited []int32
	arrival []Hop
	pass    int32
}

func connect(g *graph.Graph, sources, targets []graph.NodeID, f Filter, maxDepth int) Connections {
	p := &pairSearch{
		pathSearch: newPathSearch(g, sources, targets, f), maxDepth: maxDepth, joined: map[[2]graph.NodeID]bool{},
		visited: make([]int32, g.IDLimit()), arrival: make([]Hop, g.IDLimit()),
	}
	var near []graph.NodeID
	for _, n := range sources {
		hops, leads := p.remaining[n]
		if hops > 0 && (p.Shortest == 0 || hops < p.Shortest) {
			p.Shortest = hops
		}
		if leads && hops <= maxDepth {
			near = append(near, n)
		} else if leads {
			p.Deeper = true
		}
	}
	p.round(func() {
		for _, n := range near {
			p.descend(n)
		}
	})
	if len(targets) > 1 {
		p.round(func() { p.fanOut(near) })
		p.round(func() {
			for i := 0; i < len(near) && !p.cut; i++ {
				p.fanOut(near[i : i+1])
			}
		})
	}
	c := Connections{Paths{Found: p.found, Shortest: p.Shortest, Deeper: p.Deeper}, len(p.found), p.cut}
	if c.Cut = p.cut || len(c.Found) >= MaxPaths; !c.Cut {
		p.addOtherRoutes(&c, near)
	}
	return c
}

// round sorts the paths that search finds.
func (p *pairSearch) round(search func()) {
	start := len(p.found)
	search()
	slices.SortStableFunc(p.found[start:], func(a, b Path) int { return cmp.Compare(len(a.Hops), len(b.Hops)) })
}

func (p *pairSearch) record(path Path) {
	if len(p.found) == maxPairs {
		p.cut = true
		return
	}
	p.found, p.joined[[2]graph.NodeID{path.Start, path.End()}] = append(p.found, path), true
}

// descend records the path from n to its nearest target.
func (p *pairSearch) descend(n graph.NodeID) {
	path := Path{Start: n}
	for ; p.remaining[n] > 0 && !p.cut; n = path.End() {
		path.Hops = append(path.Hops, p.successors(n)[0])
	}
	p.record(path)
}

// fanOut goes breadth first from the starts, and records the paths that join new pairs.
func (p *pairSearch) fanOut(starts []graph.NodeID) {
	type visit struct {
		node, start graph.NodeID
		depth       int
	}
	p.pass++
	queue := generic.Map(starts, func(n graph.NodeID) visit { p.visited[n] = p.pass; return visit{n, n, 0} })
	for i := 0; i < len(queue) && !p.cut; i++ {
		v := queue[i]
		if p.remaining[v.node] == 0 && !p.joined[[2]graph.NodeID{v.start, v.node}] {
			path := Path{v.start, make([]Hop, v.depth)}
			for n, hop := v.node, v.depth-1; hop >= 0; n, hop = p.arrival[n].Site.From, hop-1 {
				path.Hops[hop] = p.arrival[n]
			}
			p.record(path)
		}
		for _, h := range p.successors(v.node) {
			switch p.steps++; {
			case p.visited[h.Callee] == p.pass:
			case v.depth == p.maxDepth:
				p.Deeper = true
			default:
				p.visited[h.Callee], p.arrival[h.Callee] = p.pass, h
				queue = append(queue, visit{h.Callee, v.start, v.depth + 1})
			}
		}
		p.cut = p.cut || p.steps > maxPairSteps
	}
}

// addOtherRoutes adds the shortest of the paths that are not yet listed. These end at the first target that they meet.
func (p *pairSearch) addOtherRoutes(c *Connections, sources []graph.NodeID) {
	sources = slices.DeleteFunc(sources, func(n graph.NodeID) bool { return p.remaining[n] == 0 })
	p.steps, p.Deeper = 0, len(sources) > 0
	for length := 1; length <= p.maxDepth && p.Deeper && !p.Cut; length++ {
		p.Deeper = false
		for _, n := range sources {
			p.path.Start, p.visiting[n] = n, true
			p.extend(n, length)
			p.visiting[n] = false
		}
	}
	c.Cut, c.Deeper = p.Cut, c.Deeper || p.Deeper
	for _, path := range p.Found {
		listed := slices.ContainsFunc(c.Found[:c.Pairs], func(other Path) bool {
			return other.Start == path.Start && slices.EqualFunc(other.Hops, path.Hops, func(a, b Hop) bool { return a.Callee == b.Callee })
		})
		if !listed && len(c.Found) == MaxPaths {
			c.Cut = true
		} else if !listed {
			c.Found = append(c.Found, path)
		}
	}
}
