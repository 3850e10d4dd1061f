package link

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// addSynthetic gives a node to each of some function literals, and to it the calls within.
func (n *fileNodes) addSynthetic(labels map[ir.DeclID]string) {
	if len(labels) == 0 {
		return
	}
	f, around, taken := n.file, slices.Clone(n.nodeOf), map[string]int{}
	n.literals = slices.Sorted(maps.Keys(labels))
	for id := n.literals[0]; int(id) < len(f.Decls); id++ {
		s := index.Def{File: f, ID: id}
		label, labelled := labels[id]
		if !labelled {
			if !s.Decl().IsNode() {
				n.nodeOf[id] = n.nodeOf[s.Parent().ID]
			}
			continue
		}
		node := syntheticNode(s, &n.nodes[around[id]], label)
		if taken[node.ID]++; taken[node.ID] > 1 {
			node.ID += "#" + strconv.Itoa(taken[node.ID])
		}
		n.nodeOf[id], n.nodes = int32(len(n.nodes)), append(n.nodes, node)
	}
}

func syntheticNode(s index.Def, around *graph.Node, label string) graph.Node {
	node := nodeOf(s)
	node.Kind, node.Name, node.ID = graph.Function, label, around.ID+"."+label
	if around.Kind == graph.Module {
		node.ID = around.ID + ":" + label
	}
	node.Flags |= graph.Synthetic
	node.Complexity = int32(1 + len(branches(s)))
	return node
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
func (n *numbering) syntheticEdges() *graph.Shard {
	if n.literals == nil {
		return nil
	}
	var edges []graph.Edge
	for _, id := range n.literals {
		s := index.Def{File: n.file, ID: id}
		ed := graph.Edge{From: n.node(s.Parent().ID), To: n.node(id), Kind: graph.Contains}
		edges = append(edges, ed)
		ed.Kind, ed.Site = graph.References, graph.Span(s.Decl().Span)
		edges = append(edges, ed)
	}
	return &graph.Shard{Edges: edges}
}
