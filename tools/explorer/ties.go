package explorer

import (
	"path"

	digraph "github.com/dominikbraun/graph"

	"github.com/trailmark-mcp/trailmark/graph"
)

// The boxes of code that lies in none.
const outside, ignored = -1, -2

// unit is the files of one folder that are in one box.
type unit struct {
	box    int
	folder string
}

// ties counts the uses between boxes, and between any box and each folder outside.
type ties struct {
	within       map[[2]int]int
	uses, usedBy map[string]int

	units   []unit
	between map[[2]int32]bool // the units in boxes of which one uses the other
}

// isUse reports whether an edge shows that its source is written against its target. A callback that was
// inferred does not: it would turn every library against its callers.
func isUse(e *graph.Edge, to *graph.Node) bool {
	switch e.Kind {
	case graph.Dispatches, graph.Contains, graph.CorrespondsTo, graph.Implements: // a type may fit an interface that it has never heard of
		return false
	}
	isWired := e.Reason == graph.OverHTTP || e.Via != graph.Written && to.Kind == graph.Module // a request, or a template
	return e.Confidence == graph.Certain || e.Confidence == graph.Inferred && isWired
}

// unitsOf returns all units, and that of each node. The first is of those that are ignored.
func unitsOf(g *graph.Graph, boxes []part, withTests bool) (units []unit, byNode []int32) {
	boxOf := map[string]int{}
	for i, box := range boxes {
		boxOf[box.Path] = i
		for _, f := range box.files {
			boxOf[f.Path] = i
		}
	}
	units, byNode = []unit{{box: ignored}}, make([]int32, g.IDLimit())
	numbers := map[unit]int32{}
	for _, f := range g.Files() {
		box, inside := boxOf[f.Path]
		if !inside {
			box = outside
		}
		u := unit{box, path.Dir(f.Path)}
		if numbers[u] == 0 {
			numbers[u], units = int32(len(units)), append(units, u)
		}
		for _, n := range g.InFile(f.Path) {
			if withTests && inside || !g.Node(n).Is(graph.Test) {
				byNode[n] = numbers[u]
			}
		}
	}
	return units, byNode
}

func tiesOf(g *graph.Graph, boxes []part, withTests bool) ties {
	units, byNode := unitsOf(g, boxes, withTests)
	t := ties{map[[2]int]int{}, map[string]int{}, map[string]int{}, units, map[[2]int32]bool{}}
	type importing struct {
		module graph.NodeID
		unit
	}
	imported := map[importing]bool{}
	for e := range g.Edges() {
		ends := [2]int32{byNode[e.From], byNode[e.To]}
		from, to := units[ends[0]], units[ends[1]]
		if ends[0] == ends[1] || from.box == ignored || to.box == ignored || from.box == outside && to.box == outside || !isUse(e, g.Node(e.To)) {
			continue
		}
		if key := (importing{e.From, to}); e.Kind == graph.Imports { // one of a package has an edge to each of its files
			if from.box == outside {
				key.box = outside
			}
			if imported[key] {
				continue
			}
			imported[key] = true
		}
		switch {
		case to.box == outside:
			t.uses[to.folder]++
		case from.box == outside:
			t.usedBy[from.folder]++
		default:
			if t.between[ends] = true; from.box != to.box {
				t.within[[2]int{from.box, to.box}]++
			}
		}
	}
	return t
}

// cyclic returns the pairs of boxes between which a cycle of units runs.
func (t ties) cyclic() map[[2]int]bool {
	d := digraph.New(func(u int32) int32 { return u }, digraph.Directed())
	for ends := range t.between { // the only error is of a vertex that is there already
		_, _ = d.AddVertex(ends[0]), d.AddVertex(ends[1])
		_ = d.AddEdge(ends[0], ends[1])
	}
	components, _ := digraph.StronglyConnectedComponents(d) // it is directed
	componentOf := map[int32]int{}
	for i, members := range components {
		for _, u := range members {
			componentOf[u] = i
		}
	}
	found := map[[2]int]bool{}
	for ends := range t.between {
		if componentOf[ends[0]] == componentOf[ends[1]] {
			found[[2]int{t.units[ends[0]].box, t.units[ends[1]].box}] = true
		}
	}
	return found
}
