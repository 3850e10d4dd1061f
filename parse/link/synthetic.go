package link

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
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

// literalsByFile lists the declarations that have labels, each file's in order.
func literalsByFile(labels map[index.Def]string) map[*index.File][]ir.DeclID {
	literals := map[*index.File][]ir.DeclID{}
	for s := range labels {
		literals[s.File] = append(literals[s.File], s.ID)
	}
	for _, ids := range literals {
		slices.Sort(ids)
	}
	return literals
}

// numberFile gives a node to each of some function literals, and to it the calls within.
func numberFile(own *fileNodes, first graph.NodeID, handlers []ir.DeclID, labels map[index.Def]string) numbering {
	f := own.file
	n := numbering{first: first, nodes: own.nodes, nodeOf: own.nodeOf}
	if len(handlers) == 0 {
		return n
	}
	n.nodes, n.nodeOf = slices.Clone(own.nodes), slices.Clone(own.nodeOf)
	taken := map[string]int{}
	for id := handlers[0]; int(id) < len(f.Decls); id++ {
		s := index.Def{File: f, ID: id}
		if len(handlers) == 0 || handlers[0] != id {
			if !s.Decl().IsNode() {
				n.nodeOf[id] = n.nodeOf[s.Parent().ID]
			}
			continue
		}
		node := syntheticNode(s, own.nodes[own.nodeOf[id]], labels[s])
		if taken[node.ID]++; taken[node.ID] > 1 {
			node.ID += "#" + strconv.Itoa(taken[node.ID])
		}
		n.nodeOf[id], n.nodes, n.synthetic = int32(len(n.nodes)), append(n.nodes, node), append(n.synthetic, id)
		handlers = handlers[1:]
	}
	return n
}

func syntheticNode(s index.Def, around *graph.Node, label string) *graph.Node {
	node := nodeOf(s)
	node.Kind, node.Name, node.ID = graph.Function, label, around.ID+"."+label
	if around.Kind == graph.Module {
		node.ID = around.ID + ":" + label
	}
	node.Flags |= graph.Synthetic
	node.Complexity = int32(1 + len(branches(s)))
	return &node
}

// branches returns the decision points of a function. Those of a literal are filed
// under the node around it.
func branches(s index.Def) []ir.Branch {
	d := s.Decl()
	if d.IsNode() {
		return s.File.BranchesOf(s.ID)
	}
	before := func(line, col, otherLine, otherCol uint32) bool {
		return cmp.Or(cmp.Compare(line, otherLine), cmp.Compare(col, otherCol)) < 0
	}
	return slices.DeleteFunc(slices.Clone(s.File.BranchesOf(s.File.NodeAround(d.Scope))), func(b ir.Branch) bool {
		return before(b.Span.Line, b.Span.Col, d.Span.Line, d.Span.Col) || !before(b.Span.Line, b.Span.Col, d.Span.EndLine, d.Span.EndCol)
	})
}

// syntheticEdges ties each synthetic node to the node that it is written in.
func (n *numbering) syntheticEdges(f *index.File) []graph.Edge {
	var edges []graph.Edge
	for _, id := range n.synthetic {
		s := index.Def{File: f, ID: id}
		ed := graph.Edge{From: n.node(s.Parent().ID), To: n.node(id), Kind: graph.Contains}
		edges = append(edges, ed)
		ed.Kind, ed.Site = graph.References, graph.Span(s.Decl().Span)
		edges = append(edges, ed)
	}
	return edges
}
