package join

import (
	"context"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// translation carries the edges of a group's joint link over to the joined graph. Both were made
// from the same facts, so a definition is known by its place.
type translation struct {
	*group
	// These are by the numbers of the link.
	positions  []graph.NodeID // absent for a proxy
	overridden []bool         // by a method of another repository
}

// translate follows the joint links from the last merge to this one, and marks as stale each
// file whose gains may differ.
func (m *merger) translate(ctx context.Context, groups []*group) error {
	known, links := m.translations, map[*member][]*translation{}
	m.translations = make(map[*lineage]*translation, len(groups))
	for _, g := range groups {
		t := known[g.lineage]
		if t == nil {
			t = &translation{}
		}
		m.translations[g.lineage] = t
		for _, s := range g.surveys {
			links[m.members[s.name]] = append(links[m.members[s.name]], t)
		}
		if err := m.follow(ctx, t, g); err != nil {
			return err
		}
	}
	for _, r := range m.members {
		if len(r.links) != len(links[r]) || slices.ContainsFunc(r.links, func(t *translation) bool { return !slices.Contains(links[r], t) }) {
			for _, f := range r.files {
				m.move(f)
			}
		}
		r.links = links[r]
		for _, t := range r.links {
			for _, f := range r.moved {
				if err := ctx.Err(); err != nil {
					return err
				}
				m.place(t, f)
			}
		}
	}
	for _, f := range m.stale { // those that this adds have the same overrides as before
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, t := range f.member.links {
			m.noteOverrides(t, f)
		}
	}
	return nil
}

// follow gives a translation the next link of its group.
func (m *merger) follow(ctx context.Context, t *translation, g *group) error {
	earlier := t.group
	t.group = g
	nodes := g.graph.Parts().Nodes
	if more := len(nodes) - len(t.positions); more > 0 {
		t.positions, t.overridden = append(t.positions, slices.Repeat([]graph.NodeID{absent}, more)...), append(t.overridden, make([]bool, more)...)
	}
	if earlier == nil { // its members' links differ, so all their files move
		return nil
	}
	rewired := g.rewired(earlier)
	for _, s := range g.surveys {
		if at, stays := earlier.places[s.name]; stays && (rewired[s.name] || s != earlier.surveys[at] && !maps.Equal(s.provided, earlier.surveys[at].provided)) {
			for _, f := range m.members[s.name].files {
				m.touch(f)
			}
		}
	}
	if g.graph == earlier.graph {
		return nil
	}
	before := earlier.graph.Parts().Nodes
	for n := range max(len(before), len(nodes)) {
		was, is := nodeAt(before, n), nodeAt(nodes, n)
		if was == is {
			continue
		}
		for _, node := range [...]*graph.Node{was, is} {
			if f := m.fileOf(node); f != nil {
				m.move(f)
			}
		}
		if m.fileOf(is) == nil {
			t.positions[n], t.overridden[n] = absent, false
		}
	}
	for _, pair := range [...][2]*graph.Graph{{earlier.graph, g.graph}, {g.graph, earlier.graph}} {
		for _, s := range lacking(pair[0].Parts().Shards, pair[1].Parts().Shards) {
			if err := ctx.Err(); err != nil {
				return err
			}
			path := ""
			for i := range s.Edges {
				if from := pair[0].Node(s.Edges[i].From); from.File != path {
					path = from.File
					m.touch(m.fileOf(from))
				}
			}
		}
	}
	return nil
}

func nodeAt(nodes []*graph.Node, n int) *graph.Node {
	if n >= len(nodes) {
		return nil
	}
	return nodes[n]
}

// lacking returns the shards of a list that another lacks. Shards that changed places may be among them.
func lacking(shards, others []*graph.Shard) []*graph.Shard {
	var unpaired []*graph.Shard
	has := map[*graph.Shard]bool{}
	for i := range max(len(shards), len(others)) {
		if i < min(len(shards), len(others)) && shards[i] == others[i] {
			continue
		}
		if i < len(shards) {
			unpaired = append(unpaired, shards[i])
		}
		if i < len(others) {
			has[others[i]] = true
		}
	}
	return slices.DeleteFunc(unpaired, func(s *graph.Shard) bool { return has[s] })
}

// fileOf returns the file of a node of a joint link, or nil.
func (m *merger) fileOf(joint *graph.Node) *file {
	if joint == nil || joint.File == "" {
		return nil
	}
	name, path := unqualify(joint.File)
	if r := m.members[name]; r != nil {
		return r.files[path]
	}
	return nil
}

// nodesIn returns the nodes that the link has in a file.
func (t *translation) nodesIn(f *file) []graph.NodeID {
	return t.graph.InFile(qualify(f.member.Name, f.path))
}

// place tells a node from the others of its file.
type place struct {
	span graph.Span
	name string
	kind graph.NodeKind
}

func placeOf(n *graph.Node) place {
	if n.Kind == graph.Module { // whose name may be that of the folder above
		return place{kind: n.Kind}
	}
	return place{n.Span, n.Name, n.Kind}
}

// place finds the positions of the nodes that a link has in a file. The edges to one that now
// has another position make their files stale.
func (m *merger) place(t *translation, f *file) {
	joint, r := t.nodesIn(f), f.member
	if joint == nil {
		return
	}
	own := r.Graph.InFile(f.path)
	var places map[place][]graph.NodeID // several if a macro declared them
	for i, n := range joint {
		position, at := absent, placeOf(t.graph.Node(n))
		if places == nil && (i == len(own) || placeOf(r.Graph.Node(own[i])) != at) { // until here both had the same order
			places = map[place][]graph.NodeID{}
			for _, rest := range own[i:] {
				key := placeOf(r.Graph.Node(rest))
				places[key] = append(places[key], r.positions[rest])
			}
		}
		if places == nil {
			position = r.positions[own[i]]
		} else if found := places[at]; len(found) > 0 {
			position, places[at] = found[0], found[1:]
		}
		if position != t.positions[n] {
			t.positions[n] = position
			m.touchCallers(t, n, func(*graph.Edge) bool { return true })
		}
	}
}

// noteOverrides finds the methods of a file that another repository overrides. The calls of one
// for which that is news make their files stale.
func (m *merger) noteOverrides(t *translation, f *file) {
	for _, n := range t.nodesIn(f) {
		overridden := false
		for joint := range t.graph.Out(n) {
			if joint.Kind == graph.Dispatches {
				if _, crosses, ok := m.edge(t, joint, nil); ok && crosses {
					overridden = true
					break
				}
			}
		}
		if overridden != t.overridden[n] {
			t.overridden[n] = overridden
			m.touchCallers(t, n, func(e *graph.Edge) bool { return e.Dynamic })
		}
	}
}

func (m *merger) touchCallers(t *translation, n graph.NodeID, keep func(*graph.Edge) bool) {
	for e := range t.graph.In(n) {
		if at := t.positions[e.From]; at != absent && keep(e) { // a file that has yet to be placed is stale already
			m.touch(m.homes[at])
		}
	}
}

// edge returns an edge of a link in joined positions, with To absent for a proxy. It reports
// false for one that may not cross as it does. Inline is the synthetic nodes of its file, which the link lacks.
func (m *merger) edge(t *translation, joint *graph.Edge, inline []graph.NodeID) (e graph.Edge, crosses, ok bool) {
	e = *joint
	e.From, e.To = t.positions[joint.From], t.positions[joint.To]
	if e.From == absent {
		return e, false, false
	}
	if e.Site != (graph.Span{}) {
		for _, handler := range inline {
			if span, around := m.nodes[handler].Span, m.nodes[e.From]; holds(span, e.Site) && (around.Kind == graph.Module || holds(around.Span, span)) {
				e.From = handler
			}
		}
	}
	if e.To == absent {
		return e, false, t.graph.Node(joint.To).Kind == graph.Proxy
	}
	from, to := m.homes[e.From].member, m.homes[e.To].member
	return e, from != to, from == to || t.allows(from.Name, to.Name, &e)
}

func holds(outer, inner graph.Span) bool {
	return (outer.Line < inner.Line || outer.Line == inner.Line && outer.Col <= inner.Col) &&
		(outer.EndLine > inner.EndLine || outer.EndLine == inner.EndLine && outer.EndCol >= inner.EndCol)
}
