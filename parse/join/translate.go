package join

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// translation carries the edges of a joint link over to the merged graph. Both were made
// from the same facts, so a definition is known by its place.
type translation struct {
	*Merged
	family    *family
	involved  []int                     // the repositories in the link
	positions []graph.NodeID            // of the link's nodes; absent for a proxy
	inline    map[string][]graph.NodeID // by merged path, the synthetic nodes, which the link lacks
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

func newTranslation(m *Merged, f *family) *translation {
	t := &translation{Merged: m, family: f, positions: make([]graph.NodeID, len(f.data.Nodes)), inline: map[string][]graph.NodeID{}}
	byFile := map[string][]graph.NodeID{}
	for at, n := range m.Nodes[:len(m.owners)] {
		if byFile[n.File] = append(byFile[n.File], graph.NodeID(at)); n.Is(graph.Synthetic) {
			t.inline[n.File] = append(t.inline[n.File], graph.NodeID(at))
		}
	}
	var file string
	places := map[place][]graph.NodeID{} // several if a macro declared them
	for at, n := range f.data.Nodes {
		if t.positions[at] = absent; n.Kind == graph.Proxy {
			continue
		}
		if n.File != file {
			name, path := unqualify(n.File)
			i := slices.IndexFunc(m.repositories, func(r Repository) bool { return r.Name == name })
			if !slices.Contains(t.involved, i) {
				t.involved = append(t.involved, i)
			}
			file, places = n.File, map[place][]graph.NodeID{}
			for _, own := range byFile[m.repositories[i].Prefix+path] {
				places[placeOf(m.Nodes[own])] = append(places[placeOf(m.Nodes[own])], own)
			}
		}
		if found := places[placeOf(n)]; len(found) > 0 {
			t.positions[at], places[placeOf(n)] = found[0], found[1:]
		}
	}
	return t
}

// edge returns an edge of the link in merged positions, with To absent for a proxy. It
// reports false for one that may not cross as it does.
func (t *translation) edge(joint *graph.Edge) (e graph.Edge, crosses, ok bool) {
	e = *joint
	e.From, e.To = t.positions[joint.From], t.positions[joint.To]
	if e.From == absent {
		return e, false, false
	}
	if e.Site != (graph.Span{}) {
		for _, handler := range t.inline[t.Nodes[e.From].File] {
			if span, around := t.Nodes[handler].Span, t.Nodes[e.From]; holds(span, e.Site) && (around.Kind == graph.Module || holds(around.Span, span)) {
				e.From = handler
			}
		}
	}
	if e.To == absent {
		return e, false, t.family.data.Nodes[joint.To].Kind == graph.Proxy
	}
	from, to := t.repositories[t.owners[e.From]].Name, t.repositories[t.owners[e.To]].Name
	return e, from != to, t.family.allows(from, to, &e)
}

func holds(outer, inner graph.Span) bool {
	return (outer.Line < inner.Line || outer.Line == inner.Line && outer.Col <= inner.Col) &&
		(outer.EndLine > inner.EndLine || outer.EndLine == inner.EndLine && outer.EndCol >= inner.EndCol)
}
