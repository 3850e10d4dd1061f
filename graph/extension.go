package graph

import "slices"

// Extension makes a graph of another, with more nodes and edges. The nodes of that other keep
// their numbers, and its shards are shared. The slices of Parts are shared too, until replaced.
type Extension struct {
	Parts
	// Added is the shard that follows those of the graph.
	Added *Shard

	base    *Graph
	numbers map[string]NodeID // of the nodes that Ensure added
}

// Extend starts an extension of the graph.
func (g *Graph) Extend() *Extension {
	x := &Extension{g.parts, &Shard{}, g, map[string]NodeID{}}
	// Clipped, they are copied by the first append.
	x.Nodes, x.Order, x.Entrypoints, x.Sinks = slices.Clip(x.Nodes), slices.Clip(x.Order), slices.Clip(x.Entrypoints), slices.Clip(x.Sinks)
	return x
}

// Graph ends the extension, and returns its graph.
func (x *Extension) Graph() *Graph {
	parts := x.Parts
	if len(x.Added.Edges)+len(x.Added.Raises) > 0 {
		parts.Shards = append(slices.Clip(parts.Shards), x.Added)
	}
	return Assemble(parts, x.base)
}

// Link adds edges.
func (x *Extension) Link(edges ...Edge) { x.Added.Edges = append(x.Added.Edges, edges...) }

// Declare adds an edge that links.toml asks for.
func (x *Extension) Declare(e Edge, description string) {
	if x.Added.Declared == nil {
		x.Added.Declared = map[int]string{}
	}
	x.Added.Declared[len(x.Added.Edges)] = description
	x.Link(e)
}

// External returns the proxy of an external name, which it adds if there is none.
func (x *Extension) External(name string) NodeID {
	return x.Ensure(&Node{ID: ExternalPrefix + name, Name: LastSegment(name), Kind: Proxy})
}

// Unresolved returns the proxy of a callee that could not be bound, which it adds if there is none.
func (x *Extension) Unresolved(text string) NodeID {
	return x.Ensure(&Node{ID: UnresolvedPrefix + text, Name: LastSegment(text), Kind: Proxy})
}

// Find returns the node that has an id.
func (x *Extension) Find(id string) (NodeID, bool) {
	n, known := x.numbers[id]
	if known {
		return n, true
	} else if found := x.base.WithID(id); len(found) > 0 {
		return found[0], true
	}
	return 0, false
}

// Ensure returns the node that has the id of a node, and adds this one if there is none.
func (x *Extension) Ensure(node *Node) NodeID {
	n, known := x.Find(node.ID)
	if !known {
		n = x.add(node)
		x.numbers[node.ID] = n
	}
	return n
}

func (x *Extension) add(node *Node) NodeID {
	n := NodeID(len(x.Nodes))
	if x.Nodes = append(x.Nodes, node); x.Order != nil {
		x.Order = append(x.Order, n)
	}
	return n
}

// absent stands for a node that has no number yet.
const absent NodeID = -1
