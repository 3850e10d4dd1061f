package syntax

import (
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"
)

// role is how a kind of node counts in a body hash.
type role uint8

const (
	significant role = iota
	layout           // a formatter may add, drop or respell it
	grouping         // only its children count
	verbatim         // its text counts, whatever its children
)

func roleOf(kind string) role {
	switch kind {
	case ",", ";", "(", ")", `"`, "'", "string_start", "string_end", "empty_statement":
		return layout
	case "parenthesized_expression", "formal_parameters", "required_parameter":
		return grouping
	case "string_content":
		return verbatim
	}
	return significant
}

// Hash returns the Digest of n, and leaves n out of the digests of the nodes around
// it. So hash the declarations within n first.
func (n Node) Hash() uint64 {
	if n.tree == nil {
		return 0
	}
	digest := n.Digest()
	n.flat().flags |= isHashed
	return digest
}

// Digest returns a hash of n that ignores comments, layout and the nodes given to Hash.
func (n Node) Digest() uint64 {
	if n.tree == nil {
		return 0
	}
	t := n.tree
	text := t.scratch[:0]
	var open []int32 // where each unfinished rule ends
	for i, end := n.index, n.flat().after; i < end; {
		for len(open) > 0 && open[len(open)-1] <= i {
			open, text = open[:len(open)-1], append(text, 1)
		}
		flat := &t.nodes[i]
		switch role := t.roles[flat.symbol]; {
		case role == layout || flat.flags&(isExtra|isHashed) != 0:
			i = flat.after
		case role == grouping:
			i++
		case role == verbatim || flat.after == i+1:
			text = append(append(text, strings.ReplaceAll(t.src[flat.start:flat.end], "\r", "")...), 0)
			i = flat.after
		default:
			open, text = append(open, flat.after), binary.LittleEndian.AppendUint16(append(text, 2), flat.symbol)
			i++
		}
	}
	for range open {
		text = append(text, 1)
	}
	t.scratch = text
	return xxh3.Hash(text)
}
