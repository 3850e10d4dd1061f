package graph

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// Shard is a run of a graph's edges, such as those that one file gives. It never changes once it
// is in a graph, so the graphs before and after an edit share the shards that it left alone.
type Shard struct {
	Edges    []Edge
	Raises   map[NodeID][]Type // a node is in the Raises of one shard at most
	Declared map[int]string    // the descriptions of the edges that links.toml added, by position

	once sync.Once
	cuts []*Edge
}

// Parts is a graph in pieces that other graphs can share. Its other fields are those of Data.
type Parts struct {
	Nodes  []*Node  // by NodeID; nil for a number that is no longer used
	Order  []NodeID // each node once; nil if that is the order of their numbers, and all are used
	Shards []*Shard // in the graph's order

	Entrypoints   []Entrypoint
	Sinks         []Sink
	Requests      []Request
	Terminals     []Terminal
	Resolution    Resolution
	Files         []SourceFile
	Skipped       []Omission
	Diagnostics   []Omission
	Configuration Configuration
}

// Parts returns what g was assembled from. Its slices are shared, so copy one to change it.
func (g *Graph) Parts() Parts { return g.parts }

// New makes a graph of data, which must not be changed afterwards.
func New(data Data) *Graph {
	return Assemble(Parts{
		Nodes: data.Nodes, Shards: []*Shard{{Edges: data.Edges, Raises: data.Raises, Declared: data.Declared}},
		Entrypoints: data.Entrypoints, Sinks: data.Sinks, Requests: data.Requests, Terminals: data.Terminals, Resolution: data.Resolution,
		Files: data.Files, Skipped: data.Skipped, Diagnostics: data.Diagnostics, Configuration: data.Configuration,
	}, nil)
}

// Data returns the whole graph as a plain value, with its nodes numbered in the graph's order.
// It may copy every edge. To read the graph, use the other methods.
func (g *Graph) Data() Data {
	p := &g.parts
	data := Data{
		Nodes: p.Nodes, Entrypoints: p.Entrypoints, Sinks: p.Sinks, Requests: p.Requests, Terminals: p.Terminals, Resolution: p.Resolution,
		Files: p.Files, Skipped: p.Skipped, Diagnostics: p.Diagnostics, Configuration: p.Configuration, Raises: g.raises(),
	}
	if len(p.Shards) == 1 && p.Order == nil {
		data.Edges, data.Declared = p.Shards[0].Edges, p.Shards[0].Declared
		return data
	}
	data.Edges = slices.Grow(data.Edges, g.edgeCount)
	for _, s := range p.Shards {
		for at, description := range s.Declared {
			if data.Declared == nil {
				data.Declared = map[int]string{}
			}
			data.Declared[len(data.Edges)+at] = description
		}
		data.Edges = append(data.Edges, s.Edges...)
	}
	if p.Order != nil {
		data.renumber(p.Order, g.ranks())
	}
	return data
}

// renumber puts the nodes in an order, which gives each a rank. It changes the edges in place, and copies the rest.
func (d *Data) renumber(order, rank []NodeID) {
	nodes, raises := d.Nodes, d.Raises
	d.Nodes, d.Raises = make([]*Node, len(order)), nil
	for i, n := range order {
		d.Nodes[i] = nodes[n]
	}
	for i := range d.Edges {
		e := &d.Edges[i]
		e.From, e.To = rank[e.From], rank[e.To]
	}
	if raises != nil {
		d.Raises = make(map[NodeID][]Type, len(raises))
		for n, types := range raises {
			d.Raises[rank[n]] = types
		}
	}
	d.Entrypoints, d.Sinks, d.Requests = slices.Clone(d.Entrypoints), slices.Clone(d.Sinks), slices.Clone(d.Requests)
	for i, e := range d.Entrypoints {
		d.Entrypoints[i].Node = rank[e.Node]
	}
	for i, s := range d.Sinks {
		d.Sinks[i].Node = rank[s.Node]
	}
	for i, r := range d.Requests {
		d.Requests[i].Node = rank[r.Node]
	}
	d.Terminals = slices.Clone(d.Terminals)
	for i, t := range d.Terminals {
		d.Terminals[i].Node = rank[t.Node]
	}
}

// Order compares two nodes by the graph's order.
func (g *Graph) Order(a, b NodeID) int {
	if g.parts.Order == nil {
		return cmp.Compare(a, b)
	}
	rank := g.ranks()
	return cmp.Compare(rank[a], rank[b])
}

func (g *Graph) rankNodes() []NodeID {
	rank := make([]NodeID, len(g.parts.Nodes))
	for i, n := range g.parts.Order {
		rank[n] = NodeID(i)
	}
	return rank
}

func (g *Graph) gatherRaises() (all map[NodeID][]Type) {
	if len(g.parts.Shards) == 1 {
		return g.parts.Shards[0].Raises
	}
	for _, s := range g.parts.Shards {
		if all == nil && len(s.Raises) > 0 {
			all = map[NodeID][]Type{}
		}
		maps.Copy(all, s.Raises)
	}
	return all
}

func (g *Graph) findCutCalls() (found []*Edge) {
	for _, s := range g.parts.Shards {
		s.once.Do(func() {
			for i := range s.Edges {
				if e := &s.Edges[i]; e.Kind == Calls && e.Reason.IsBound() && g.Node(e.To).IsUnresolved() {
					s.cuts = append(s.cuts, e)
				}
			}
		})
		found = append(found, s.cuts...)
	}
	return found
}
