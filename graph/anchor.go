package graph

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
)

// Digest is a hash that JSON spells in hexadecimal, since its numbers hold only 53 bits.
type Digest uint64

// MarshalText returns the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(d), 16), nil }

// UnmarshalText reads a digest in hexadecimal.
func (d *Digest) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*d = Digest(n)
	return err
}

// Anchor finds a node again in a later graph. An id is not enough: where a file defines
// a name several times, adding or removing one changes the ids of the others; and a
// function that moves to another file must be told from one that was there before.
type Anchor struct {
	ID   string `json:"id"`
	File string `json:"file_path,omitempty"`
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
	return a.ID == b.ID && a.File == b.File && a.Position == b.Position && a.Tree == b.Tree && a.Within == b.Within &&
		a.Namesakes == b.Namesakes && a.ManyTwins == b.ManyTwins &&
		slices.Equal(a.Repeats, b.Repeats) && slices.Equal(a.Twins, b.Twins) && slices.Equal(a.Landmarks, b.Landmarks)
}

// Member returns the node's name within its file, as in Store.save, which no move changes.
func (a Anchor) Member() string { return plainMember(a.ID) }

// Landmark is a declaration that only one file has, by which the file is known under another name.
type Landmark struct {
	Member string `json:"member"`
	Body   Digest `json:"body"`
}

// Fingerprint tells definitions of one name apart.
type Fingerprint struct {
	Body      Digest `json:"body"`
	Signature Digest `json:"signature"`
}

// AnchorOf returns the anchor of a node. For many, use a Finder.
func (g *Graph) AnchorOf(n NodeID) Anchor { return g.Finder().AnchorOf(n) }

// Locate returns the node that an anchor means. In doubt it returns none. For many, use a Finder.
func (g *Graph) Locate(a Anchor) (NodeID, bool) { return g.Finder().Locate(a) }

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

// plainMember returns what follows the module in a plain id; for a module, nothing.
func plainMember(id string) string {
	for i := 0; i < len(id); i++ {
		switch id[i] {
		case '\\':
			i++
		case ':':
			return plainID(id[i+1:])
		}
	}
	return ""
}

func (g *Graph) fingerprint(n NodeID) Fingerprint {
	node := g.Nodes[n]
	return Fingerprint{Digest(node.BodyHash), digestOf(node.Kind.String() + withoutLayout(node.Signature()))}
}

func digestOf(text string) Digest {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash never fails
	return Digest(hash.Sum64())
}

// withoutLayout drops from a signature what a formatter may change.
func withoutLayout(signature string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\r\n\"'(),;|", r) {
			return -1
		}
		return r
	}, signature)
}
