package words

import "hash/maphash"

// seed differs in each process, so that no text can be written to make hashes collide.
var seed = maphash.MakeSeed()

// Hash returns a number that stands for a word, within this process.
func Hash(word []byte) uint64 { return maphash.Bytes(seed, word) }

// Count is how often a text has a word.
type Count struct {
	Hash       uint64
	Start, End uint32 // of the first
	Times      uint32
}

// Tally counts the words of one text after another, in the same memory. The zero value is ready.
type Tally struct {
	counts []Count
	slots  []uint32 // positions in counts, from 1, by hash
	hashes []uint64
	lower  []byte
}

// Of returns the distinct words of a text, in the order in which they first appear. They are valid until the next call.
func (t *Tally) Of(text []byte) []Count {
	const fewestSlots, mostAtFirst, bytesPerSlot = 64, 1 << 14, 4
	t.counts = t.counts[:0]
	size := fewestSlots
	for size < min(len(text)/bytesPerSlot, mostAtFirst) {
		size *= 2
	}
	t.resize(size)
	for start, word := range All(text) {
		hash := Hash(word)
		if slot := t.slot(hash); *slot != 0 {
			t.counts[*slot-1].Times++
		} else {
			t.counts = append(t.counts, Count{hash, uint32(start), uint32(start + len(word)), 1})
			if *slot = uint32(len(t.counts)); 2*len(t.counts) > len(t.slots) {
				t.resize(4 * len(t.slots))
			}
		}
	}
	return t.counts
}

// slot returns the slot that has a hash, or else the empty one where it belongs.
func (t *Tally) slot(hash uint64) *uint32 {
	for i := hash; ; i++ {
		if slot := &t.slots[i&uint64(len(t.slots)-1)]; *slot == 0 || t.counts[*slot-1].Hash == hash {
			return slot
		}
	}
}

func (t *Tally) resize(size int) {
	t.slots = append(t.slots[:0], make([]uint32, size)...)
	for i, c := range t.counts {
		*t.slot(c.Hash) = uint32(i + 1)
	}
}
