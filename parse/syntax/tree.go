package syntax

import "iter"

// ErrorKind is the kind of a node that covers text the grammar could not place.
const ErrorKind = "ERROR"

// Tree is a parsed file. It is not safe for concurrent use.
type Tree struct {
	*tables
	src string
	storage
}

// storage is what one tree can leave to another.
type storage struct {
	nodes  []flatNode
	lines  lineIndex // empty until it is needed
	hasher hasher
}

// Source returns the whole source, of which the Text of each node is a slice.
func (t *Tree) Source() string { return t.src }

// Root returns the node of the whole file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Errors yields the outermost ERROR nodes, and the tokens that the parser made up.
func (t *Tree) Errors() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := int32(0); int(i) < len(t.nodes); {
			n, flat := Node{t, i}, t.nodes[i]
			broken := flat.flags&isMissing != 0 || n.Kind() == ErrorKind
			if broken && !yield(n) {
				return
			}
			if i++; broken || flat.flags&hasError == 0 {
				i = flat.after
			}
		}
	}
}

// Node is a place in a Tree. The zero Node stands for an absent one: it has no
// kind, text or children, so look-ups can be chained.
type Node struct {
	tree  *Tree
	index int32
}

var absent flatNode

func (n Node) flat() *flatNode {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.nodes[n.index]
}

// Exists reports whether n is a node at all.
func (n Node) Exists() bool { return n.tree != nil }

// Kind returns the grammar's name for n; for a token, its spelling.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.kinds[n.flat().symbol]
}

// IsNamed reports whether n is a rule of the grammar, not a keyword or punctuation.
func (n Node) IsNamed() bool { return n.flat().flags&isNamed != 0 }

// IsChild reports whether n is among the Children of its parent: named, and no comment.
func (n Node) IsChild() bool { return n.flat().flags&(isNamed|isExtra) == isNamed }

// HasError reports whether n holds text that did not parse.
func (n Node) HasError() bool { return n.flat().flags&hasError != 0 }

// Start returns the offset of the first byte.
func (n Node) Start() uint32 { return n.flat().start }

// End returns the offset after the last byte.
func (n Node) End() uint32 { return n.flat().end }

// Text returns the source of n, without copying it.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.src[n.Start():n.End()]
}

// Span returns where n lies.
func (n Node) Span() Span {
	if n.tree == nil {
		return Span{}
	}
	return n.tree.SpanOf(n.Start(), n.End())
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.flat().parent}
}

// FieldName returns the field of its parent that n fills, if any.
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.fields[n.flat().field]
}

// All yields every child: tokens and comments too.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().after; i < end && yield(Node{n.tree, i}); {
			i = n.tree.nodes[i].after
		}
	}
}

// Children yields the named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().after; i < end; i = n.tree.nodes[i].after {
			if n.tree.nodes[i].flags&(isNamed|isExtra) == isNamed && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Child returns the named child at a position, counting from 0 and without comments.
func (n Node) Child(position int) Node {
	for child := range n.Children() {
		if position--; position < 0 {
			return child
		}
	}
	return Node{}
}

// Last returns the last named child that is no comment.
func (n Node) Last() Node {
	var last Node
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field returns the first child that fills the field.
func (n Node) Field(name string) Node {
	if n.tree != nil {
		nodes, fields := n.tree.nodes, n.tree.fields
		for i, end := n.index+1, nodes[n.index].after; i < end; i = nodes[i].after {
			if spells(fields[nodes[i].field], name) {
				return Node{n.tree, i}
			}
		}
	}
	return Node{}
}

// Fields yields each child that fills the field.
func (n Node) Fields(name string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().after; i < end; i = n.tree.nodes[i].after {
			if n.tree.fields[n.tree.nodes[i].field] == name && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Find returns the first child of a kind, named or not.
func (n Node) Find(kind string) Node {
	if n.tree != nil {
		nodes, kinds := n.tree.nodes, n.tree.kinds
		for i, end := n.index+1, nodes[n.index].after; i < end; i = nodes[i].after {
			if spells(kinds[nodes[i].symbol], kind) {
				return Node{n.tree, i}
			}
		}
	}
	return Node{}
}

// spells is ==, which for most strings of one length needs no call.
func spells(a, b string) bool {
	return len(a) == len(b) && (a == "" || a[0] == b[0] && (len(a) == 1 || a == b))
}

// Has reports whether n has a child of a kind, named or not.
func (n Node) Has(kind string) bool { return n.Find(kind).Exists() }

// Previous returns the sibling before n, which may be a token or a comment.
func (n Node) Previous() Node {
	parent := n.flat().parent
	if n.index == 0 || n.index-1 == parent {
		return Node{}
	}
	i := n.index - 1
	for n.tree.nodes[i].parent != parent {
		i = n.tree.nodes[i].parent
	}
	return Node{n.tree, i}
}

// Next returns the sibling after n, which may be a token or a comment.
func (n Node) Next() Node {
	if after := n.flat().after; after < n.Parent().flat().after {
		return Node{n.tree, after}
	}
	return Node{}
}

// Descendants yields every node below n, in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.flat().after; i < end && yield(Node{n.tree, i}); {
			i++
		}
	}
}
