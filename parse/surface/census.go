package surface

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// census is what the rules look for in every node and every edge of a graph. The next one looks only
// at the nodes and the shards that are new. It is immutable.
type census struct {
	nodes  []*graph.Node
	books  []*rulebook    // those in use
	named  []graph.NodeID // the functions whose names some rule may want, in the graph's order
	shards []shardCensus
	// telling says of each node that has subtypes whether some rule knows it as a base.
	telling []verdict
}

type shardCensus struct {
	shard *graph.Shard
	book  *rulebook // for the shard of a file
	sinks []graph.Sink
	bases []graph.NodeID // what its types inherit or implement
}

// verdict is a yes or a no that may not be known yet.
type verdict uint8

const (
	undecided verdict = iota
	no
	yes
)

// decide returns the verdict, which it first sets if need be.
func (v *verdict) decide(test func() bool) bool {
	if *v == undecided {
		if *v = no; test() {
			*v = yes
		}
	}
	return *v == yes
}

// takeCensus also returns the bases that some rule knows.
func (p *program) takeCensus(earlier *census) (c *census, bases []graph.NodeID) {
	c = &census{nodes: p.Nodes, telling: make([]verdict, len(p.Nodes))}
	for _, s := range p.sources {
		if !slices.Contains(c.books, s.book) {
			c.books = append(c.books, s.book)
		}
	}
	if !slices.Equal(c.books, earlier.books) {
		earlier = &census{}
	}
	isOld := func(n graph.NodeID) bool {
		return int(n) < min(len(earlier.nodes), len(p.Nodes)) && earlier.nodes[n] == p.Nodes[n]
	}

	c.named = slices.DeleteFunc(slices.Clone(earlier.named), func(n graph.NodeID) bool { return !isOld(n) })
	for _, s := range p.sources {
		if isOld(s.module) || p.Nodes[s.module].Is(graph.Test) {
			continue
		}
		for _, n := range s.nodes {
			if name := p.Nodes[n].Name; (name == mainName || s.book.declaredNames.passes(name)) && p.isCallable(n) {
				c.named = append(c.named, n)
			}
		}
	}
	slices.SortFunc(c.named, p.Graph.Order)

	p.countShards(c, earlier.shards)
	for _, s := range c.shards {
		for _, n := range s.bases {
			if c.telling[n] != undecided {
				continue
			} else if isOld(n) {
				c.telling[n] = earlier.telling[n]
			}
			if c.telling[n].decide(func() bool {
				return slices.ContainsFunc(c.books, func(b *rulebook) bool { return p.isKnownBase(b, n) })
			}) {
				bases = append(bases, n)
			}
		}
	}
	return c, bases
}

func (p *program) isKnownBase(book *rulebook, n graph.NodeID) bool {
	return book.serviceOfBase(p.qualifiedName(n)) != "" || slices.ContainsFunc(book.declarations, func(rule declaration) bool { return p.isBaseFor(rule, n) }) ||
		slices.ContainsFunc(book.controllers, func(rules controllers) bool { return p.isControllerBase(rules, n) })
}

func (p *program) countShards(c *census, earlier []shardCensus) {
	shards := p.Graph.Parts().Shards
	c.shards = make([]shardCensus, len(shards))
	var positions map[*graph.Shard]int
	dangerous, next := make([]verdict, len(p.Nodes)), 0
	for i, shard := range shards {
		now := shardCensus{shard: shard}
		if i < len(p.sources) { // the files' own come first
			now.book = p.sources[i].book
		}
		at, known := next, next < len(earlier) && earlier[next].shard == shard
		if !known && len(earlier) > 0 {
			if next+1 < len(earlier) && i+1 < len(shards) && earlier[next+1].shard == shards[i+1] { // it takes another's place
				next++
			} else {
				if positions == nil {
					positions = make(map[*graph.Shard]int, len(earlier))
					for position, s := range earlier {
						positions[s.shard] = position
					}
				}
				at, known = positions[shard]
			}
		}
		if known {
			next = at + 1
		}
		if known && earlier[at].book == now.book {
			now = earlier[at]
		} else {
			p.countShard(&now, c.books, dangerous)
		}
		c.shards[i] = now
	}
}

// countShard finds the bases in a shard, and the calls of dangerous external names. A name is judged
// by the language of its caller, since several languages share a proxy such as `open`.
func (p *program) countShard(s *shardCensus, books []*rulebook, dangerous []verdict) {
	queried := map[graph.Span]bool{}
	for i := range s.shard.Edges {
		e := &s.shard.Edges[i]
		if isInheritance(e) && !slices.Contains(s.bases[max(0, len(s.bases)-8):], e.To) {
			s.bases = append(s.bases, e.To)
		}
		if e.Kind != graph.Calls || !dangerous[e.To].decide(func() bool {
			return p.Nodes[e.To].IsExternal() && slices.ContainsFunc(books, func(b *rulebook) bool { return b.sinkClass(p.qualifiedName(e.To)) != "" })
		}) {
			continue
		}
		name := p.qualifiedName(e.To)
		if class := s.book.sinkClass(name); class != "" {
			if class == framework.Queries && queried[e.Site] { // a call on a union of types has several names
				continue
			} else if class == framework.Queries {
				queried[e.Site] = true
			}
			s.sinks = append(s.sinks, graph.Sink{Node: e.From, Class: string(class), Callee: name, Site: e.Site})
		}
	}
}

func (c *census) sinks() (all []graph.Sink) {
	for i := range c.shards {
		all = append(all, c.shards[i].sinks...)
	}
	return all
}
