package index

import "slices"

// Hashes is a set of short hashes, which is quick to miss and to empty. The zero value is empty.
type Hashes struct {
	slots []uint32 // each member with its lowest bit set, or zero
	list  []uint32
}

const minHashSlots = 1 << 10

// slot returns where a hash is, or else would be. Two that differ only in the lowest bit count as one.
func (s *Hashes) slot(hash uint32) *uint32 {
	for i := hash >> 1; ; i++ {
		if at := &s.slots[i&uint32(len(s.slots)-1)]; *at == 0 || *at == hash|1 {
			return at
		}
	}
}

// Add puts a hash in the set.
func (s *Hashes) Add(hash uint32) {
	if 4*len(s.list) >= len(s.slots) {
		size := max(minHashSlots, 4*len(s.slots))
		s.slots = slices.Grow(s.slots[:0], size)[:size]
		clear(s.slots)
		for _, known := range s.list {
			*s.slot(known) = known | 1
		}
	}
	if at := s.slot(hash); *at == 0 {
		*at, s.list = hash|1, append(s.list, hash)
	}
}

// Has reports whether a hash is in the set.
func (s *Hashes) Has(hash uint32) bool { return len(s.list) > 0 && *s.slot(hash) != 0 }

// HasAny reports whether one of some hashes is.
func (s *Hashes) HasAny(hashes []uint32) bool {
	for i := 0; i < len(hashes) && len(s.list) > 0; i++ {
		if *s.slot(hashes[i]) != 0 {
			return true
		}
	}
	return false
}

// Len returns how many hashes the set has.
func (s *Hashes) Len() int { return len(s.list) }

// Drain empties the set, and returns what it had.
func (s *Hashes) Drain() []uint32 {
	all := slices.Clone(s.list)
	// A table that one large set has grown stays so only while it is filled.
	if len(s.slots) > 16*minHashSlots && len(s.slots) > 64*len(s.list) {
		s.slots = s.slots[:16*minHashSlots]
	}
	clear(s.slots)
	s.list = s.list[:0]
	return all
}
