package ir

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// strTable is an open hash table of the strings of one file. Unlike a map it holds no
// pointers, hashes a new string once, and is emptied in proportion to the file.
type strTable struct {
	slots []strSlot // a power of two, at most half of them taken
	count int
}

type strSlot struct {
	hash uint32
	str  Str // zero if the slot is free
}

var strSeed = maphash.MakeSeed()

// reset empties the table, with room for what so many bytes of source usually hold.
func (t *strTable) reset(sourceSize int) {
	size := 1 << bits.Len(uint(64+min(sourceSize/16, 1<<14)))
	t.slots, t.count = slices.Grow(t.slots[:0], size)[:size], 0
	clear(t.slots)
}

func (t *strTable) grow() {
	old := t.slots
	t.slots = make([]strSlot, 2*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, slot := range old {
		if slot.str != 0 {
			i := slot.hash & mask
			for t.slots[i].str != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = slot
		}
	}
}

// Str interns text. Bytes that are not UTF-8 are replaced.
func (b *Builder) Str(text string) Str {
	if text == "" {
		return 0
	}
	t, hash := &b.strs, uint32(maphash.String(strSeed, text))
	mask := uint32(len(t.slots) - 1)
	i := hash & mask
	for ; t.slots[i].str != 0; i = (i + 1) & mask {
		if s := t.slots[i].str; t.slots[i].hash == hash && string(b.text[b.Offsets[s]:b.Offsets[s+1]]) == text {
			return s
		}
	}
	if !utf8.ValidString(text) {
		return b.Str(wellFormed(text))
	}
	s := b.store(text)
	t.slots[i] = strSlot{hash, s}
	if t.count++; 2*t.count > len(t.slots) {
		t.grow()
	}
	return s
}

func wellFormed(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

// store keeps well-formed text, whether or not it has it already.
func (b *Builder) store(text string) Str {
	b.text = append(b.text, text...)
	b.Offsets = append(b.Offsets, uint32(len(b.text)))
	return Str(len(b.Offsets) - 2)
}
