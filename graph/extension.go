package graph

import "slices"

// Extension adds nodes and edges to a copy of a graph's data. Those of the graph keep their positions.
type Extension struct {
	Data
	base  *Graph
	added map[string]NodeID
}

// Extend starts an extension of the graph.
func (g *Graph) Extend() *Extension {
	x := &Extension{g.data, g, map[string]NodeID{}}
	x.Nodes, x.Edges = slices.Clip(x.Nodes), slices.Clip(x.Edges) // so that appending copies
	return x
}

// External returns the proxy of an external name, which it adds if there is none.
func (x *Extension) External(name string) NodeID {
	return x.ensure(&Node{ID: ExternalPrefix + name, Name: LastSegment(name), Kind: Proxy})
}

func (x *Extension) ensure(node *Node) NodeID {
	if found := x.base.WithID(node.ID); len(found) > 0 {
		return found[0]
	}
	n, known := x.added[node.ID]
	if !known {
		n = NodeID(len(x.Nodes))
		x.added[node.ID], x.Nodes = n, append(x.Nodes, node)
	}
	return n
}

// absent stands for a node that has no position yet.
const absent NodeID = -1
