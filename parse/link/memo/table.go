package memo

import "slices"

// Numbers finds a number, such as a cell's, by a hash. Unlike a map, it is emptied in no time, however
// large an earlier pass has made it.
type Numbers struct {
	slots      []cellSlot
	moving     []cellSlot
	used       int
	generation uint32
}

type cellSlot struct {
	key        uint64
	generation uint32
	cell       int32
}

const minTable = 1 << 11

// Reset empties the table, and makes it small again so that it stays in the processor's cache.
func (t *Numbers) Reset() {
	t.slots, t.used, t.generation = t.slots[:min(cap(t.slots), minTable)], 0, t.generation+1
}

func (t *Numbers) grow() {
	t.moving = t.moving[:0]
	for _, s := range t.slots {
		if s.generation == t.generation {
			t.moving = append(t.moving, s)
		}
	}
	size := max(minTable, 4*len(t.slots))
	t.slots, t.used, t.generation = slices.Grow(t.slots, size-len(t.slots))[:size], 0, t.generation+1
	for _, s := range t.moving {
		*t.Place(s.key) = s.cell
	}
}

// Place returns where the number of a key is kept, until the next call. It holds zero at first.
func (t *Numbers) Place(key uint64) *int32 {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	for i := key; ; i++ {
		s := &t.slots[i&uint64(len(t.slots)-1)]
		if s.generation != t.generation {
			*s = cellSlot{key: key, generation: t.generation}
			t.used++
		}
		if s.key == key {
			return &s.cell
		}
	}
}
