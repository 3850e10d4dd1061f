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
	// patterns are the keys of offers whose texts have wildcards, by channel.
	patterns     map[string][]key
	provisions   map[key][]provision
	procedures   map[key][]procedureOffer
	schemas      *schemas
	asks, relays []plug
	terminals    []graph.Terminal
	shelf
}

func newSwitchboard(p *program, declared *schemas) *switchboard {
	return &switchboard{
		schemas: declared, patterns: map[string][]key{}, provisions: map[key][]provision{}, procedures: map[key][]procedureOffer{},
		program: p, offers: map[key][]graph.NodeID{}, identified: map[key][]graph.NodeID{}, shelf: newShelf(),
	}
}

func (b *switchboard) offer(u plug) {
	for _, target := range b.targetsOf(u) {
		b.offerUnderKeys(u, target)
	}
}

func (b *switchboard) offerUnderKeys(u plug, target graph.NodeID) {
	keys, complete := b.keysOf(u, target)
	if u.Library != nil {
		b.libraries[target] = u.Library(b.Nodes[target].File)
	}
	for _, k := range keys {
		b.note(u, target, b.shown(k))
		if k.typ.exact = false; u.Wildcards && b.offers[k] == nil && hasWildcard(k.text) {
			b.patterns[k.channel] = append(b.patterns[k.channel], k)
		}
		if b.offers[k] = append(b.offers[k], target); k.object.identity != 0 && k.object.isOurs {
			k.object.identity = 0
			b.identified[k] = append(b.identified[k], target)
		}
	}
	if !complete && !u.Quiet {
		b.note(u, target, "")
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
		visit := func(to graph.NodeID, c graph.Confidence) { link(to, c, graph.NoReason) }
		if u.Services != nil {
			b.callProcedure(u, visit)
			continue
		} else if u.Container != nil {
			if !b.inject(u, visit) {
				link(x.Unresolved(u.spelled()), graph.Uncertain, graph.UnknownKey)
			}
			continue
		} else if u.Key.IsZero() {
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
			if u.via != graph.ViaTemplate || k.text == "" {
				b.match(k, visit)
				b.matchPatterns(k, visit)
			} else if !b.matchNearest(u, k, visit) {
				complete = false
			}
		}
		if !complete && !u.Quiet && !u.mayLackKey() {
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
