package analysis

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// flow is the hops of a graph with their cycles collapsed into components, so that a
// question about every node takes one pass. A component leads only to earlier ones.
type flow struct {
	component []int32 // by node
	weight    []int32 // by component: how many of its nodes are not proxies
	cyclic    []bool  // by component
	next      rows    // by component, without repeats
}

// rows holds a list of numbers for each index, in two flat slices.
type rows struct{ end, items []int32 }

func (r *rows) len() int32 { return int32(len(r.end)) }
func (r *rows) finish()    { r.end = append(r.end, int32(len(r.items))) }

func (r *rows) of(i int32) []int32 {
	if i == 0 {
		return r.items[:r.end[0]]
	}
	return r.items[r.end[i-1]:r.end[i]]
}

// successors returns the hops from each node. After the nodes comes a junction for each
// method that is called dynamically, which leads to its overrides: a thousand calls of a
// method with a thousand overrides then make two thousand links, not a million.
func successors(g *graph.Graph, f Filter) rows {
	s, count := newStepper(g, graph.Forward, f), g.IDLimit()
	r := rows{end: make([]int32, 0, count+count/8), items: make([]int32, 0, g.EdgeCount()/2)}
	junction := make([]int32, count)
	var methods []graph.NodeID
	for n := range graph.NodeID(count) {
		for e := range g.Out(n) {
			if !s.follows(e) {
				continue
			}
			if !f.SkipDoubles || !entersDouble(g, Hop{e, e.To, e.Confidence}) {
				r.items = append(r.items, int32(e.To))
			}
			if e.Dynamic {
				if junction[e.To] == 0 {
					junction[e.To], methods = int32(count+len(methods)), append(methods, e.To)
				}
				r.items = append(r.items, junction[e.To])
			}
		}
		r.finish()
	}
	for _, method := range methods {
		for _, d := range s.dispatches(method) {
			if !f.SkipDoubles || !g.Node(d.node).Is(graph.Test) {
				r.items = append(r.items, int32(d.node))
			}
		}
		r.finish()
	}
	return r
}

// newFlow is Tarjan's algorithm, with its own stack since call chains can be long.
func newFlow(g *graph.Graph, f Filter) *flow {
	links := successors(g, f)
	count := links.len()
	fl := &flow{component: slices.Repeat([]int32{-1}, int(count)), weight: make([]int32, 0, count), cyclic: make([]bool, 0, count)}
	fl.next = rows{make([]int32, 0, count), make([]int32, 0, len(links.items))}
	position, low := make([]int32, count), make([]int32, count) // in open, plus one
	linkedFrom := make([]int32, count)                          // by component: the last that led to it, plus one
	type frame struct {
		vertex int32
		rest   []int32
	}
	var open []int32
	var stack []frame
	enter := func(v int32) {
		open, stack = append(open, v), append(stack, frame{v, links.of(v)})
		position[v], low[v] = int32(len(open)), int32(len(open))
	}
	for root := range g.Nodes() { // in the graph's order, since ties between components go by their numbers
		if position[root] == 0 {
			enter(int32(root))
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			v := top.vertex
			if len(top.rest) > 0 {
				if to := top.rest[0]; position[to] == 0 {
					enter(to) // the link is looked at again on the way back
				} else if top.rest = top.rest[1:]; fl.component[to] < 0 {
					low[v] = min(low[v], low[to])
				}
				continue
			}
			if stack = stack[:len(stack)-1]; low[v] == position[v] {
				fl.add(g, open[position[v]-1:], &links, linkedFrom)
				open = open[:position[v]-1]
			}
		}
	}
	fl.component = fl.component[:g.IDLimit()]
	return fl
}

// add makes a component of members, which lead only to each other and to finished ones.
func (fl *flow) add(g *graph.Graph, members []int32, links *rows, linkedFrom []int32) {
	c, weight, cyclic := fl.next.len(), int32(0), false
	for _, v := range members {
		if fl.component[v] = c; int(v) < g.IDLimit() && g.Node(graph.NodeID(v)).Kind != graph.Proxy {
			weight++
		}
	}
	for _, v := range members {
		for _, to := range links.of(v) {
			if target := fl.component[to]; target == c {
				cyclic = true
			} else if linkedFrom[target] != c+1 && (fl.weight[target] > 0 || len(fl.next.of(target)) > 0) {
				linkedFrom[target], fl.next.items = c+1, append(fl.next.items, target)
			}
		}
	}
	fl.next.finish()
	fl.weight, fl.cyclic = append(fl.weight, weight), append(fl.cyclic, cyclic)
}

// spread gives each component the marks of all that lead to it. Proxies that lead nowhere get none.
func (fl *flow) spread(marks []uint64) {
	for c := fl.next.len() - 1; c >= 0; c-- {
		if marks[c] != 0 {
			for _, to := range fl.next.of(c) {
				marks[to] |= marks[c]
			}
		}
	}
}

// Marks follows up to 64 sets of nodes through a graph at once, a bit for each.
type Marks struct {
	flow  *flow
	marks []uint64 // by component
}

// NewMarks prepares to follow the hops that a filter allows, in time linear in the graph.
func NewMarks(g *graph.Graph, f Filter) *Marks {
	fl := newFlow(g, f)
	return &Marks{fl, make([]uint64, fl.next.len())}
}

// Spread forgets all marks, and then gives those of each start to it and to all that it leads to.
func (m *Marks) Spread(starts iter.Seq2[graph.NodeID, uint64]) {
	clear(m.marks)
	for n, mark := range starts {
		m.marks[m.flow.component[n]] |= mark
	}
	m.flow.spread(m.marks)
}

// At returns the marks that reached a node, which is no proxy.
func (m *Marks) At(n graph.NodeID) uint64 { return m.marks[m.flow.component[n]] }
