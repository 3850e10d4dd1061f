package link

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// numbering is the nodes of a file in one graph: its own, then any synthetic ones.
type numbering struct {
	first  graph.NodeID
	nodes  []*graph.Node
	nodeOf []int32
	// synthetic holds the function literals that have a node.
	synthetic []ir.DeclID
}

func (n *numbering) node(d ir.DeclID) graph.NodeID { return n.first + graph.NodeID(n.nodeOf[d]) }

// numberFile gives a node to each handler that a pass found, and to it the calls within.
func numberFile(p *pass, first graph.NodeID) numbering {
	f := p.file
	n := numbering{first: first, nodes: f.nodes, nodeOf: f.nodeOf}
	if len(p.stable.handlers)+len(p.volatile.handlers) == 0 {
		return n
	}
	handlers := slices.Concat(p.stable.handlers, p.volatile.handlers)
	slices.SortStableFunc(handlers, func(a, b handler) int { return cmp.Compare(a.id, b.id) })
	handlers = slices.CompactFunc(handlers, func(a, b handler) bool { return a.id == b.id })
	n.nodes, n.nodeOf = slices.Clone(f.nodes), slices.Clone(f.nodeOf)
	taken := map[string]int{}
	for id := handlers[0].id; int(id) < len(f.Decls); id++ {
		s := sym{f, id}
		if len(handlers) == 0 || handlers[0].id != id {
			if !s.decl().IsNode() {
				n.nodeOf[id] = n.nodeOf[s.parent().id]
			}
			continue
		}
		node := s.syntheticNode(f.nodes[f.nodeOf[id]], handlers[0].label)
		if taken[node.ID]++; taken[node.ID] > 1 {
			node.ID += "#" + strconv.Itoa(taken[node.ID])
		}
		n.nodeOf[id], n.nodes, n.synthetic = int32(len(n.nodes)), append(n.nodes, node), append(n.synthetic, id)
		handlers = handlers[1:]
	}
	return n
}

func (s sym) syntheticNode(around *graph.Node, label string) *graph.Node {
	node := s.node()
	node.Kind, node.Name, node.ID = graph.Function, label, around.ID+"."+label
	if around.Kind == graph.Module {
		node.ID = around.ID + ":" + label
	}
	node.Flags |= graph.Synthetic
	node.Complexity = int32(1 + len(s.branches()))
	return &node
}

// branches returns the decision points of a function. Those of a literal are filed
// under the node around it.
func (s sym) branches() []ir.Branch {
	d := s.decl()
	if d.IsNode() {
		return s.file.BranchesOf(s.id)
	}
	before := func(line, col, otherLine, otherCol uint32) bool {
		return cmp.Or(cmp.Compare(line, otherLine), cmp.Compare(col, otherCol)) < 0
	}
	return slices.DeleteFunc(slices.Clone(s.file.BranchesOf(s.file.NodeAround(d.Scope))), func(b ir.Branch) bool {
		return before(b.Span.Line, b.Span.Col, d.Span.Line, d.Span.Col) || !before(b.Span.Line, b.Span.Col, d.Span.EndLine, d.Span.EndCol)
	})
}

// syntheticEdges ties each synthetic node to the node that it is written in.
func (n *numbering) syntheticEdges(f *file) []graph.Edge {
	var edges []graph.Edge
	for _, id := range n.synthetic {
		s := sym{f, id}
		ed := graph.Edge{From: n.node(s.parent().id), To: n.node(id), Kind: graph.Contains}
		edges = append(edges, ed)
		ed.Kind, ed.Site = graph.References, graph.Span(s.decl().Span)
		edges = append(edges, ed)
	}
	return edges
}
