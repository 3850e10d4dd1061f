package link

// cellTable finds a number, such as a cell's, by a hash. Unlike a map, it is emptied in no time, however
// large an earlier pass has made it.
type cellTable struct {
	slots      []cellSlot
	used       int
	generation uint32
}

type cellSlot struct {
	key        uint64
	generation uint32
	cell       int32
}

func (t *cellTable) reset() { t.used, t.generation = 0, t.generation+1 }

// place returns where the cell of a key is kept, until the next call. It holds zero at first.
func (t *cellTable) place(key uint64) *int32 {
	if 2*t.used >= len(t.slots) {
		old := t.slots
		t.slots, t.used = make([]cellSlot, max(1<<12, 2*len(old))), 0
		for _, s := range old {
			if s.generation == t.generation {
				*t.place(s.key) = s.cell
			}
		}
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
