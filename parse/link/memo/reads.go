package memo

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Readings are slots that were read, each with a hash of what it held.
type Readings []reading

type reading struct {
	slot value.Slot
	hash uint64
}

// Hold reports whether every slot holds the same in flows.
func (r Readings) Hold(flows value.Flows) bool {
	return !slices.ContainsFunc(r, func(one reading) bool { return flows.Hash(one.slot) != one.hash })
}

// Meet reports whether one of the slots may be among some, which are given by their low bits.
func (r Readings) Meet(slots *index.Hashes) bool {
	return slices.ContainsFunc(r, func(one reading) bool { return slots.Has(uint32(one.slot)) })
}

// distinct returns a copy of r with each slot once. It reorders r.
func (r Readings) distinct() Readings {
	slices.SortFunc(r, func(a, b reading) int { return cmp.Compare(a.slot, b.slot) })
	return append(Readings(nil), slices.Compact(r)...)
}

// Mask is a rough set of slots: two masks that do not meet have no slot in common.
type Mask [4]uint64

// MaskOf returns the set of one slot.
func MaskOf(s value.Slot) (m Mask) {
	m[s.Class()/64] = 1 << (s.Class() % 64)
	return m
}

// Or returns the union of two masks.
func (m Mask) Or(o Mask) Mask { return Mask{m[0] | o[0], m[1] | o[1], m[2] | o[2], m[3] | o[3]} }

// Meets reports whether two masks may have a slot in common.
func (m Mask) Meets(o Mask) bool { return m[0]&o[0]|m[1]&o[1]|m[2]&o[2]|m[3]&o[3] != 0 }

// IsEmpty reports whether m has no slot.
func (m Mask) IsEmpty() bool { return m == Mask{} }
