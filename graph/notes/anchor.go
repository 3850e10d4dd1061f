package notes

import (
	"hash/fnv"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Anchor finds a node again in a later graph. An id is not enough: where a file defines
// a name several times, adding or removing one changes the ids of the others; and a
// function that moves to another file must be told from one that was there before.
type Anchor struct {
	ID   string `json:"id"`
	File string `json:"file_path,omitempty"`
	// Symbol says that it is of a field, a constant, a variable or an alias. Only a graph to which
	// those of its name were added can have it.
	Symbol bool `json:"symbol,omitempty"`
	// Repeats describes each definition of the name in the file, in order, and
	// Position says which of them is meant.
	Repeats  []Fingerprint `json:"repeats,omitempty"`
	Position int           `json:"position,omitempty"`

	// Namesakes counts the other files that define the name. Twins lists those in which it
	// also has the same code, unless there are ManyTwins.
	Namesakes int        `json:"namesakes,omitempty"`
	Twins     []string   `json:"twins,omitempty"`
	ManyTwins bool       `json:"many_twins,omitempty"`
	Landmarks []Landmark `json:"landmarks,omitempty"`

	// Tree and Within are empty if the anchor was made at this root. Otherwise they name
	// the work tree, and the folder that was its root.
	Tree   string `json:"tree,omitempty"`
	Within string `json:"within,omitempty"`
}

func (a Anchor) equal(b Anchor) bool {
	return a.ID == b.ID && a.File == b.File && a.Symbol == b.Symbol && a.Position == b.Position && a.Tree == b.Tree && a.Within == b.Within &&
		a.Namesakes == b.Namesakes && a.ManyTwins == b.ManyTwins &&
		slices.Equal(a.Repeats, b.Repeats) && slices.Equal(a.Twins, b.Twins) && slices.Equal(a.Landmarks, b.Landmarks)
}

// Member returns the node's name within its file, as in Store.save, which no move changes.
func (a Anchor) Member() string { return graph.Member(a.ID) }

// member is a name within a file. A field is never taken for the method of its name.
type member struct {
	name   string // empty for the module
	symbol bool
}

func (a Anchor) member() member { return member{a.Member(), a.Symbol} }

func memberOf(n *graph.Node) member { return member{graph.Member(n.ID), n.Kind.IsSymbol()} }

// Landmark is a declaration that only one file has, by which the file is known under another name.
type Landmark struct {
	Member string       `json:"member"`
	Body   graph.Digest `json:"body"`
}

// Fingerprint tells definitions of one name apart.
type Fingerprint struct {
	Body      graph.Digest `json:"body"`
	Signature graph.Digest `json:"signature"`
}

// successor returns the position in now of what was at a position in then, or -1.
func successor(then, now []Fingerprint, position int) int {
	was := then[position]
	// The same code, wherever it is. Exact copies are told apart by their order.
	sameBody := func(f Fingerprint) bool { return f.Body == was.Body }
	if before, after := positions(then, sameBody), positions(now, sameBody); len(before) == len(after) {
		return after[slices.Index(before, position)]
	}
	// Edited, but the only one with its signature.
	sameSignature := func(f Fingerprint) bool { return f.Signature == was.Signature }
	if after := positions(now, sameSignature); len(after) == 1 && len(positions(then, sameSignature)) == 1 {
		return after[0]
	}
	// Edited in place, while the others stayed as they were.
	if len(then) == len(now) && slices.Equal(then[:position], now[:position]) && slices.Equal(then[position+1:], now[position+1:]) {
		return position
	}
	return -1
}

func positions[T any](items []T, keep func(T) bool) []int {
	var found []int
	for i, item := range items {
		if keep(item) {
			found = append(found, i)
		}
	}
	return found
}

func fingerprintOf(g *graph.Graph, n graph.NodeID) Fingerprint {
	node := g.Node(n)
	return Fingerprint{graph.Digest(node.BodyHash), digestOf(node.Kind.String() + node.PlainSignature())}
}

func digestOf(text string) graph.Digest {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash never fails
	return graph.Digest(hash.Sum64())
}
