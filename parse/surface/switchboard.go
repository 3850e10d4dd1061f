package surface

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// switchboard joins the asks of a program to its offers.
type switchboard struct {
	*program
	offers map[key][]graph.NodeID
	// identified has the offers on objects of our classes again, under just the class.
	identified map[key][]graph.NodeID
	asks       []plug
	terminals  []graph.Terminal
	shelf
}

func newSwitchboard(p *program) *switchboard {
	return &switchboard{program: p, offers: map[key][]graph.NodeID{}, identified: map[key][]graph.NodeID{}, shelf: newShelf()}
}

func (b *switchboard) offer(u plug) {
	for _, target := range b.targetsOf(u) {
		keys, complete := b.keysOf(u, target)
		if u.Library != nil {
			b.libraries[target] = u.Library(b.Nodes[target].File)
		}
		for _, k := range keys {
			b.note(u, target, b.shown(k))
			k.typ.exact = false
			if b.offers[k] = append(b.offers[k], target); k.object.identity != 0 && k.object.isOurs {
				k.object.identity = 0
				b.identified[k] = append(b.identified[k], target)
			}
		}
		if !complete {
			b.note(u, target, "")
		}
	}
}

func (b *switchboard) note(u plug, n graph.NodeID, key string) {
	t := graph.Terminal{Node: n, Asks: u.asks, Via: u.via, Channel: u.Channel, Key: key}
	if u.asks {
		t.Site = graph.Span(u.Span)
	}
	b.terminals = append(b.terminals, t)
}

// join gives an extension of the program's graph an edge for each match, and the Terminals.
func (b *switchboard) join(x *graph.Extension) {
	linked := map[graph.Edge]bool{}
	for _, u := range b.withTemplates(b.asks) {
		link := func(to graph.NodeID, c graph.Confidence, why graph.Reason) {
			e := graph.Edge{From: u.Node, To: to, Site: graph.Span(u.Span), Kind: graph.Calls, Confidence: c, Reason: why, Via: u.via}
			// What a test offers is there only while that test runs.
			if !linked[e] && (u.InTest || !x.Nodes[to].Is(graph.Test)) {
				linked[e] = true
				x.Link(e)
				b.linkCallers(x, u, e)
			}
		}
		if u.Key.IsZero() {
			for _, target := range b.targetsOf(u) {
				link(target, graph.Inferred, graph.NoReason)
			}
			continue
		}
		keys, complete := b.keysOf(u, u.Node)
		for _, k := range keys {
			if u.via.Crosses() && !u.InTest {
				b.note(u, u.Node, b.shown(k))
			}
			if visit := func(to graph.NodeID, c graph.Confidence) { link(to, c, graph.NoReason) }; u.via != graph.ViaTemplate || k.text == "" {
				b.match(k, visit)
			} else if !b.matchNearest(u, k, visit) {
				complete = false
			}
		}
		if !complete && !u.mayLackKey() {
			b.note(u, u.Node, "")
			link(x.Unresolved(u.spelled()), graph.Uncertain, graph.UnknownKey)
		}
	}
	x.Terminals = slices.Compact(b.terminals)
}

// match visits what is offered under the keys that an ask's may be.
func (b *switchboard) match(asked key, visit func(graph.NodeID, graph.Confidence)) {
	b.eachKin(asked.typ, func(typ named, c graph.Confidence) {
		k := asked
		k.typ = typ
		each := func(table map[key][]graph.NodeID, c graph.Confidence) {
			for _, target := range table[k] {
				visit(target, c)
			}
		}
		if asked.object.identity != 0 || !asked.object.isOurs {
			each(b.offers, c)
		}
		if asked.object.isOurs { // in its methods, an object is known only by its class
			b.eachKin(asked.object.named, func(class named, _ graph.Confidence) {
				k.object = object{named: class}
				if each(b.offers, c); asked.object.identity == 0 {
					each(b.identified, c)
				}
			})
		}
	})
}

// eachKin visits a type and its ancestors. Unless it is exact, a value of it may be of a subtype, which is less sure.
func (b *switchboard) eachKin(typ named, visit func(named, graph.Confidence)) {
	if !typ.isOurs {
		visit(named{outside: typ.outside}, graph.Inferred)
		return
	}
	for _, a := range b.ancestry(typ.node) {
		if b.isProxy(a) {
			visit(named{outside: b.qualifiedName(a)}, graph.Inferred)
		} else {
			visit(named{node: a, isOurs: true}, graph.Inferred)
		}
	}
	if !typ.exact {
		for _, heir := range closure(b.subtypes, typ.node, maxAncestors)[1:] {
			visit(named{node: heir, isOurs: true}, graph.Uncertain)
		}
	}
}

// Cross returns an edge from each ask in a graph of several repositories to what another one offers under its key.
func Cross(g *graph.Graph, repository func(graph.NodeID) string) (edges []graph.Edge) {
	offers := map[key][]graph.NodeID{}
	for _, t := range g.Terminals() {
		if k := (key{channel: t.Channel, text: t.Key}); !t.Asks && t.Via.Crosses() && t.Key != "" && !g.Node(t.Node).Is(graph.Test) && !slices.Contains(offers[k], t.Node) {
			offers[k] = append(offers[k], t.Node)
		}
	}
	for _, t := range g.Terminals() {
		for _, target := range offers[key{channel: t.Channel, text: t.Key}] {
			if t.Asks && repository(target) != repository(t.Node) {
				edges = append(edges, graph.Edge{From: t.Node, To: target, Site: t.Site, Kind: graph.Calls, Confidence: graph.Inferred, Via: t.Via})
			}
		}
	}
	return edges
}
