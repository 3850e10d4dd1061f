package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// spot is where a use is written.
type spot struct {
	in   graph.NodeID
	span graph.Span
}

func spotOf(o *observe.Observation) spot { return spot{o.Node, graph.Span(o.Span)} }

// follows reports whether s is known to run after another, since the same function has both.
func (s spot) follows(other spot) bool {
	return s.in == other.in && other.span.Line != 0 &&
		cmp.Or(cmp.Compare(s.span.Line, other.span.Line), cmp.Compare(s.span.Col, other.span.Col)) > 0
}

// middleware is code that runs before or around a handler: a node, or else a library's, which has only a name.
type middleware struct {
	node    graph.NodeID
	outside string
	at      spot
	// unlisted says that it need not run for every request. It gets an edge, and is not among the route's own.
	unlisted bool
	// decorates says that it is a library's function around the handler, which may or may not be middleware.
	decorates bool
	// class holds the one of ours that it stands for, if any.
	class []graph.NodeID
}

func (m middleware) isOurs() bool { return m.outside == "" }

func (m middleware) is(other middleware) bool {
	return m.node == other.node && m.outside == other.outside
}

func ours(nodes []graph.NodeID, at spot) []middleware {
	all := make([]middleware, len(nodes))
	for i, n := range nodes {
		all[i] = middleware{node: n, at: at}
	}
	return all
}

func unlisted(all []middleware) []middleware {
	all = slices.Clone(all)
	for i := range all {
		all[i].unlisted = true
	}
	return all
}

// middlewareAmong returns the functions that some things are or are wrapped in, some members of
// those that are classes or instances, and the names of those that are a library's.
func (p *program) middlewareAmong(things []observe.Thing, members framework.Words, at spot) []middleware {
	all := ours(functionsAmong(things), at)
	for _, t := range things {
		switch {
		case (t.Kind == observe.ClassThing || t.Kind == observe.InstanceThing || t.Derived) && members != "":
			found := ours(p.membersOf(t.Node, members, t.Kind == observe.ClassThing), at)
			if len(found) == 0 && !strings.Contains(string(members), "*") { // it has them from a library
				found = []middleware{{outside: p.Nodes[t.Node].ID, at: at}}
			}
			for _, m := range found {
				m.class = []graph.NodeID{t.Node}
				all = append(all, m)
			}
		case t.Kind == observe.OutsideThing && t.Identity == 0 && (strings.HasSuffix(t.Name, ")") || members != "" && framework.LastSegment(t.Name) != t.Name):
			all = append(all, middleware{outside: strings.TrimRight(t.Name, "()"), at: at})
		}
	}
	return all
}

// membersOf returns what runs for the methods of a class that fit some patterns.
func (p *program) membersOf(class graph.NodeID, members framework.Words, isConstructed bool) (found []graph.NodeID) {
	for _, m := range p.methodsOf(class) {
		if p.Nodes[m].Is(graph.Constructor) && isConstructed && members.Has(string(framework.Constructor)) || members.Matches(p.Nodes[m].Name) {
			found = append(found, p.implementations(m)...)
		}
	}
	return found
}

// outerOf returns the libraries' functions that some things are wrapped in: `login_required(cart)`.
func outerOf(things []observe.Thing) (all []middleware) {
	for _, t := range things {
		for _, name := range t.Outer {
			all = append(all, middleware{outside: strings.TrimRight(name, "()"), decorates: true})
		}
	}
	return all
}

// runAround records that a framework runs some middleware for the calls that it makes of a node.
// The edge is where the middleware is named, if that is in the node's file, and else at the node.
func (d *detector) runAround(n graph.NodeID, all []middleware) {
	from := d.Nodes[n]
	for _, m := range all {
		pair := [2]graph.NodeID{n, m.node}
		if _, known := d.around[pair]; known || !m.isOurs() || m.node == n || from.Kind == graph.Proxy {
			continue
		}
		site := graph.Span{Line: from.Span.Line, Col: from.Span.Col, EndLine: from.Span.Line, EndCol: from.Span.Col}
		if m.at.span.Line != 0 && d.Nodes[m.at.in].File == from.File {
			site = m.at.span
		}
		d.around[pair] = site
	}
}

// surround gives an entrypoint of the network its middleware, and its handler the edges to them.
func (d *detector) surround(f *finding) {
	if d.fileOf(f) == "" {
		return
	}
	all := f.around
	if f.layer != standIn {
		for _, holder := range d.holdersOf(f.Node) {
			all = append(all, d.needsOf(holder)...)
		}
	}
	all = d.wraps.around(f, append(all, d.validatorsOf(f)...))
	d.runAround(f.Node, all)
	// What a dependency needs is run for the route too.
	asked := map[graph.NodeID]bool{}
	for i := 0; i < len(all); i++ {
		if m := all[i]; m.isOurs() && !m.unlisted && !asked[m.node] {
			needs := d.needsOf(m.node)
			d.runAround(m.node, needs)
			asked[m.node], all = true, append(all, needs...)
		}
	}
	for _, m := range all {
		name := m.outside
		if m.isOurs() {
			name = d.Nodes[m.node].ID
		}
		if !m.unlisted && (!m.isOurs() || m.node != f.Node && d.isCallable(m.node)) {
			f.Middleware = append(f.Middleware, name)
		}
	}
	slices.Sort(f.Middleware)
	f.Middleware = slices.Compact(f.Middleware)
}

// fileOf returns that of a route's handler or, if that is a library's, of its registration.
func (p *program) fileOf(f *finding) string { return cmp.Or(p.Nodes[f.Node].File, f.File) }

// holdersOf returns the ancestors of a handler's class, the farthest first, then that class, then the handler.
func (p *program) holdersOf(handler graph.NodeID) (holders []graph.NodeID) {
	if p.isType(handler) {
		holders = p.ancestry(handler)
	} else if class, ok := p.owner(handler); ok {
		holders = slices.Insert(p.ancestry(class), 0, handler)
	} else {
		return []graph.NodeID{handler}
	}
	slices.Reverse(holders)
	return holders
}
