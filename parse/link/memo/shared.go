package memo

import (
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxShared is about how many results outlive their pass. Past it they are all dropped, which
// costs time and changes no answer.
const maxShared = 1 << 17

// numberBits hold the number of a result. A pass that fills them shares no more.
const numberBits = 20

// shared holds the results that any pass would work out alike, such as the ancestry of a base
// class that a thousand files use.
//
// Which passes came before is an accident, so it must not show. A pass that adopts a result
// is left just as if it had worked that out: it has read the same of the index, it has spent
// the same fuel, and it knows the same other results.
type shared struct {
	// slots is a hash table of the results' numbers, each below some bits of its key. Most look-ups
	// miss the processor's cache, so it is kept small.
	slots   []uint32
	results []result // the first is none
	passes  []uint32 // the last that knew each
	sources []int32  // the results that each one read, in order
	reads   index.Journal
}

type result struct {
	key    uint64
	values value.Set
	home   *index.File
	// Its stretches of reads and sources end here, and start where those of the one before end.
	reads    index.Mark
	sources  int32
	cut      value.Bound
	followed bool
}

func (s *shared) trim() {
	if len(s.results) > 0 && len(s.results) < maxShared && len(s.sources) < 16*maxShared {
		return
	}
	clear(s.results)
	clear(s.slots)
	s.passes = append(s.passes[:0], 0)
	s.results, s.sources = append(s.results[:0], result{}), s.sources[:0]
	s.reads.Rewind(index.Mark{})
}

func (s *shared) isFull() bool { return len(s.results) == 1<<numberBits }

func tagOf(key uint64) uint32 { return uint32(key>>32) >> numberBits << numberBits }

// find returns the number of the result with a key, or zero.
func (s *shared) find(key uint64) int32 {
	for i := key; len(s.slots) > 0; i++ {
		slot := s.slots[i&uint64(len(s.slots)-1)]
		if number := slot ^ tagOf(key); slot == 0 {
			break
		} else if number < 1<<numberBits && s.results[number].key == key {
			return int32(number)
		}
	}
	return 0
}

// enter makes the last result one that find finds.
func (s *shared) enter() {
	first := len(s.results) - 1
	if 5*len(s.results) > 3*len(s.slots) {
		s.slots, first = make([]uint32, max(minTable, 2*len(s.slots))), 1
	}
	for number := first; number < len(s.results); number++ {
		key, mask := s.results[number].key, uint64(len(s.slots)-1)
		i := key
		for s.slots[i&mask] != 0 {
			i++
		}
		s.slots[i&mask] = tagOf(key) | uint32(number)
	}
}

// share keeps the result of the work in hand, whose reads and sources follow two marks.
func (c *Cells) share(key uint64, home *index.File, values value.Set, reads index.Mark, sources int) int32 {
	s := &c.shared
	s.reads.Append(&c.View.Journal, reads)
	s.sources = append(s.sources, c.sources[sources:]...)
	number := int32(len(s.results))
	s.results = append(roomy(s.results), result{index.Mix(key, c.outlook), values, home, s.reads.Mark(), int32(len(s.sources)), c.Trace.Cut, c.Trace.Followed})
	s.passes = append(s.passes, c.pass)
	s.enter()
	return number
}

// adopt makes a shared result known to this pass, with those that it read. It stops at one
// that the pass has to work out for itself: one of its own file, or one past a limit.
func (c *Cells) adopt(number, depth int32) bool {
	s := &c.shared
	if s.passes[number] == c.pass {
		return true
	}
	r := &s.results[number]
	if r.home == c.View.File || c.fuel <= 0 || depth >= maxNesting || c.limited {
		return false
	}
	c.fuel--
	before := &s.results[number-1]
	for _, source := range s.sources[before.sources:r.sources] {
		if s.passes[source] != c.pass && !c.adopt(source, depth+1) {
			c.fuel++
			return false
		}
	}
	c.View.Replay(&s.reads, before.reads, r.reads)
	s.passes[number] = c.pass
	return true
}
