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

// Anchor finds a node again in a later graph. An id is not enough: where a file
// defines a name several times, adding or removing one changes the ids of the others.
type Anchor struct {
	ID   string `json:"id"`
	File string `json:"file_path,omitempty"`
	// Repeats describes each definition of the name in the file, in order, and
	// Position says which of them is meant.
	Repeats  []Fingerprint `json:"repeats,omitempty"`
	Position int           `json:"position,omitempty"`
}

// Fingerprint tells definitions of one name apart.
type Fingerprint struct {
	Body      Digest `json:"body"`
	Signature Digest `json:"signature"`
}

// AnchorOf returns the anchor of a node.
func (g *Graph) AnchorOf(n NodeID) Anchor {
	a := Anchor{ID: g.Nodes[n].ID, File: g.Nodes[n].File}
	if a.File != "" {
		repeats := g.repeats(a.File, a.ID)
		a.Repeats, a.Position = convert(repeats, g.fingerprint), slices.Index(repeats, n)
	}
	return a
}

// Locate returns the node that an anchor means. In doubt it returns none.
func (g *Graph) Locate(a Anchor) (NodeID, bool) {
	if a.File == "" {
		if found := g.withID(a.ID); len(found) == 1 {
			return found[0], true
		}
		return 0, false
	}
	repeats := g.repeats(a.File, a.ID)
	if len(repeats) == 0 || a.Position < 0 || a.Position >= len(a.Repeats) {
		return 0, false
	}
	if len(repeats) == 1 && len(a.Repeats) == 1 {
		return repeats[0], true
	}
	if i := successor(a.Repeats, convert(repeats, g.fingerprint), a.Position); i >= 0 {
		return repeats[i], true
	}
	return 0, false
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

// repeats returns the definitions in a file that have the name that id has. It goes by
// the file, since a module's id changes when another file comes to collide with it.
func (g *Graph) repeats(file, id string) []NodeID {
	member := plainMember(id)
	candidates := g.byFile().get(file)
	return slices.DeleteFunc(candidates, func(n NodeID) bool {
		other := g.Nodes[n].ID
		return !strings.Contains(other, member) || plainMember(other) != member
	})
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
