package memo

import (
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxShared is about how many results outlive their pass. Past it they are all dropped, which
// costs time and changes no answer.
const maxShared = 1 << 17

// shared holds the results that any pass would work out alike, such as the ancestry of a base
// class that a thousand files use.
//
// Which passes came before is an accident, so it must not show. A pass that adopts a result
// is left just as if it had worked that out: it has read the same of the index, it has spent
// the same fuel, and it knows the same other results.
type shared struct {
	numbers Numbers
	results []result // the first is none
	sources []int32  // the results that each one read, in order
	reads   index.Journal
}

type result struct {
	values value.Set
	home   *index.File
	// Its stretches of reads and sources end here, and start where those of the one before end.
	reads    index.Mark
	sources  int32
	pass     uint32 // the last that knew it
	cut      value.Bound
	followed bool
}

func (s *shared) trim() {
	if len(s.results) > 0 && len(s.results) < maxShared && len(s.sources) < 16*maxShared {
		return
	}
	clear(s.results)
	s.results, s.sources = append(s.results[:0], result{}), s.sources[:0]
	s.numbers.Reset()
	s.reads.Rewind(index.Mark{})
}

// share keeps the result of the work in hand, whose reads and sources follow two marks.
func (c *Cells) share(key uint64, home *index.File, values value.Set, reads index.Mark, sources int) int32 {
	s := &c.shared
	s.reads.Append(&c.View.Journal, reads)
	s.sources = append(s.sources, c.sources[sources:]...)
	number := int32(len(s.results))
	s.results = append(roomy(s.results), result{values, home, s.reads.Mark(), int32(len(s.sources)), c.pass, c.Trace.Cut, c.Trace.Followed})
	*s.numbers.Place(index.Mix(key, c.outlook)) = number
	return number
}

// adopt makes a shared result known to this pass, with those that it read. It stops at one
// that the pass has to work out for itself: one of its own file, or one past a limit.
func (c *Cells) adopt(number, depth int32) bool {
	s := &c.shared
	r := &s.results[number]
	if r.pass == c.pass {
		return true
	}
	if r.home == c.View.File || c.fuel <= 0 || depth >= maxNesting || c.limited {
		return false
	}
	c.fuel--
	before := &s.results[number-1]
	for _, source := range s.sources[before.sources:r.sources] {
		if s.results[source].pass != c.pass && !c.adopt(source, depth+1) {
			c.fuel++
			return false
		}
	}
	c.View.Replay(&s.reads, before.reads, r.reads)
	r.pass = c.pass
	return true
}
