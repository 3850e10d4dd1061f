package link

import (
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Labels names the function literals that are to get a node, by file.
type Labels map[*index.File]map[ir.DeclID]string

// numbering is the nodes of a file in a graph: its own, then any synthetic ones. It is immutable
// once it is in an assembly.
type numbering struct {
	*fileNodes
	labels  map[ir.DeclID]string
	numbers []graph.NodeID // of each of nodes
	// synthetic ties each synthetic node to the node that it is written in. It is nil if there are none.
	synthetic *graph.Shard
}

func (n *numbering) node(d ir.DeclID) graph.NodeID { return n.numbers[n.nodeOf[d]] }

// node returns the node of a declaration, or else the node around it. The declaration may be of
// an older version of its file.
func (a *assembly) node(s index.Def) graph.NodeID {
	n := a.byPath.Get(s.File.Hash)
	return n.node(s.In(n.file).ID)
}

// number gives each file its nodes. A node keeps the number that its id had in the same file.
func (a *assembler) number(labels Labels) {
	files := a.index.Files
	a.numberings = make([]*numbering, len(files))
	for i, f := range files {
		if old := a.wasNumbered(i); old != nil && old.file == f && maps.Equal(old.labels, labels[f]) {
			a.numberings[i] = old
		} else {
			a.renumbered = append(a.renumbered, i)
		}
	}
	index.Each(len(a.renumbered), a.workers, func(_, at int) {
		f := files[a.renumbered[at]]
		a.numberings[a.renumbered[at]] = &numbering{fileNodes: nodesOf(f, labels[f], a.hooks), labels: labels[f]}
	})

	a.byPath = a.earlier.byPath.Fork()
	for _, at := range a.changes.Removed {
		a.retire(a.earlier.numberings[at], nil)
		a.byPath.Delete(a.earlier.numberings[at].file.Hash)
	}
	for _, i := range a.renumbered {
		n, old := a.numberings[i], a.wasNumbered(i)
		a.deal(n, old)
		n.synthetic = n.syntheticEdges()
		a.byPath.Set(n.file.Hash, n)
		if old != nil {
			a.retire(old, n)
		}
		a.reordered = a.reordered || old == nil || !slices.Equal(old.numbers, n.numbers)
	}
}

func (a *assembler) wasNumbered(i int) *numbering {
	if at := a.was(i); at >= 0 {
		return a.earlier.numberings[at]
	}
	return nil
}

// deal gives the nodes of a file their numbers, and puts them in the graph. Old may be nil.
func (a *assembler) deal(n, old *numbering) {
	var known map[string]graph.NodeID
	if old != nil {
		known = make(map[string]graph.NodeID, len(old.nodes))
		for i, number := range old.numbers {
			known[old.nodes[i].ID], a.nodes[number] = number, nil
		}
	}
	n.numbers = make([]graph.NodeID, len(n.nodes))
	for i := range n.nodes {
		node := &n.nodes[i]
		if number, ok := known[node.ID]; ok && a.nodes[number] == nil {
			n.numbers[i], a.nodes[number] = number, node
		} else {
			n.numbers[i] = a.add(node)
		}
	}
}

// add puts a node in the graph, under a number that none has had.
func (a *assembler) add(node *graph.Node) graph.NodeID {
	a.nodes = append(a.nodes, node)
	return graph.NodeID(len(a.nodes) - 1)
}

// retire notes the declarations of old whose nodes have another number in next, or none. If next
// is nil, the nodes leave the graph.
func (a *assembler) retire(old, next *numbering) {
	if next == nil {
		a.reordered = true
		for _, number := range old.numbers {
			a.nodes[number] = nil
		}
	}
	for id := range ir.DeclID(len(old.file.Decls)) {
		s := index.Def{File: old.file, ID: id}
		if id > 0 && !s.Decl().IsNode() {
			continue // only its own file has edges at it
		}
		if next != nil {
			if now, ok := next.file.Find(s); ok && next.node(now) == old.node(id) {
				continue
			}
		}
		a.stale.Add(leanOnDef(s.Key()))
	}
}

// listOrder returns the nodes in the graph's order, or nil if that is the order of their numbers.
func (a *assembler) listOrder() []graph.NodeID {
	switch {
	case a.earlier.graph == nil:
		return nil
	case !a.reordered:
		return a.earlier.graph.Parts().Order
	}
	order := make([]graph.NodeID, 0, len(a.nodes))
	for _, n := range a.numberings {
		order = append(order, n.numbers...)
	}
	return append(order, a.proxies.sorted...)
}

// mainModules picks the file that stands for each unit: `store/store.go` for the package store.
func (a *assembler) mainModules() {
	same := func(i int) bool {
		old, n := a.wasNumbered(i), a.numberings[i]
		return old != nil && old.numbers[0] == n.numbers[0] && old.file.Unit == n.file.Unit && old.file.Language == n.file.Language && old.rank() == n.rank()
	}
	if a.modules = a.earlier.modules; len(a.changes.Removed) == 0 && !slices.ContainsFunc(a.renumbered, func(i int) bool { return !same(i) }) {
		return
	}
	a.modules = make(map[index.UnitKey]graph.NodeID, len(a.earlier.modules))
	best := map[index.UnitKey]int{}
	for _, n := range a.numberings {
		key := index.UnitKey{Family: n.file.Language.Family, Unit: n.file.Unit}
		if rank, known := best[key]; !known || n.rank() < rank {
			best[key], a.modules[key] = n.rank(), n.numbers[0]
		}
	}
	if a.earlier.graph == nil {
		return
	}
	for _, pair := range [...][2]map[index.UnitKey]graph.NodeID{{a.modules, a.earlier.modules}, {a.earlier.modules, a.modules}} {
		for key, module := range pair[0] {
			if other, ok := pair[1][key]; !ok || other != module {
				a.stale.Add(leanOnUnit(key.Unit))
			}
		}
	}
}

// rank is least for the file that best stands for its unit.
func (n *numbering) rank() int {
	f := n.file
	return 4*index.OneIf(f.Test) + 2*index.OneIf(f.Rarity() > 0) + index.OneIf(n.nodes[0].Name != f.Str(f.Package))
}
