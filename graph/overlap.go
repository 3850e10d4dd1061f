package graph

import "slices"

// Innermost returns the nodes that overlap some lines of a file and hold no other that does.
func (g *Graph) Innermost(file string, first, last uint32) []NodeID {
	if file == "" || first == 0 {
		return nil
	}
	overlapping := slices.DeleteFunc(g.InFile(file), func(n NodeID) bool {
		node := g.Node(n)
		return node.Span.EndLine < first || node.Span.Line > last && node.Kind != Module
	})
	return slices.DeleteFunc(slices.Clone(overlapping), func(outer NodeID) bool {
		return slices.ContainsFunc(overlapping, func(inner NodeID) bool { return g.Node(outer).holds(g.Node(inner)) })
	})
}

// holds reports whether other, a node of the same file, lies within n.
func (n *Node) holds(other *Node) bool {
	if n.Kind == Module || other.Kind == Module {
		return other.Kind != Module
	}
	a, b := n.Span, other.Span
	return a != b && (a.Line < b.Line || a.Line == b.Line && a.Col <= b.Col) &&
		(a.EndLine > b.EndLine || a.EndLine == b.EndLine && a.EndCol >= b.EndCol)
}
