package search

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Kind is that of a row: the name of a node's kind, or File. The empty one stands for any.
type Kind string

// File is the kind of a text file that the graph lacks.
const File Kind = "file"

// Names lists the kinds of row.
func (Kind) Names() []string {
	return append(slices.DeleteFunc(graph.Proxy.Names(), func(name string) bool { return name == graph.Proxy.String() }), string(File))
}

// fits reports whether a declaration is of the kind. Nil stands for a file that the graph lacks.
func (k Kind) fits(n *graph.Node) bool {
	if n == nil {
		return k == "" || k == File
	}
	return k == "" || k == Kind(n.Kind.String())
}

// mayBeIn returns a test of whether a file with some nodes may have a row of the kind.
func (k Kind) mayBeIn(g *graph.Graph) func(nodes []graph.NodeID) bool {
	var kind graph.NodeKind
	isSymbol := kind.UnmarshalText([]byte(k)) == nil && kind.IsSymbol()
	return func(nodes []graph.NodeID) bool {
		if len(nodes) == 0 {
			return k.fits(nil)
		}
		return isSymbol || slices.ContainsFunc(nodes, func(n graph.NodeID) bool { return k.fits(g.Node(n)) })
	}
}
