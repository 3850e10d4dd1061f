package search

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// hit is a place where a text has a term of the query, or a phrase.
type hit struct {
	offset, line, col int32
	word              int32 // how many come before it
	term              int32 // its position in the query, or aPhrase
	owner             int32 // its position among the declarations of the file; zero outside them all
}

const aPhrase = -1

// reading is the search of one file. Its measures are in the worth of the query's terms.
type reading struct {
	*search
	splitter   *splitter
	times      []int   // by term; scratch
	lineStarts []int32 // nil until they are needed
}

// hitsIn returns those of the query's terms and of the phrases at some offsets, in order.
func (r *reading) hitsIn(text []byte, quotes []int) (hits []hit) {
	var misses [1 << 12]uint64 // hashes of words that have none of the terms
	lines, count := words.Lines{Text: text}, int32(0)
	add := func(offset, term int) {
		at := lines.At(offset)
		hits = append(hits, hit{offset: int32(offset), line: int32(at.Line), col: int32(at.Col), word: count, term: int32(term)})
	}
	for start, word := range words.All(text) {
		count++
		hash := words.Hash(word)
		miss := &misses[hash%uint64(len(misses))]
		if *miss == hash {
			continue
		}
		for ; len(quotes) > 0 && quotes[0] <= start; quotes = quotes[1:] {
			add(quotes[0], aPhrase)
		}
		before := len(hits)
		terms, _ := r.splitter.split(word)
		for _, t := range terms {
			if i := r.position(t); i >= 0 {
				add(start, i)
			}
		}
		if len(hits) == before {
			*miss = hash
		}
	}
	for _, offset := range quotes {
		add(offset, aPhrase)
	}
	return hits
}

// covered returns the worth of the terms that some hits have, and leaves their counts in times.
func (r *reading) covered(hits []hit) (worth float64) {
	clear(r.times)
	for _, h := range hits {
		if h.term != aPhrase {
			r.times[h.term]++
		}
	}
	return r.counted()
}

func (r *reading) counted() (worth float64) {
	for i, times := range r.times {
		if times > 0 {
			worth += r.worth[i]
		}
	}
	return worth
}

// repeated returns the BM25 of the hits in a declaration of some lines.
func (r *reading) repeated(hits []hit, lines int) (worth float64) {
	r.covered(hits)
	for i, times := range r.times {
		worth += r.worth[i] * ofDeclarations.saturated(times, float64(lines)/usualLines)
	}
	return worth
}

// inName returns the worth of the terms that a name has.
func (r *reading) inName(name string) float64 {
	clear(r.times)
	for _, word := range words.All([]byte(name)) {
		terms, _ := r.splitter.split(word)
		for _, t := range terms {
			if i := r.position(t); i >= 0 {
				r.times[i]++
			}
		}
	}
	return r.counted()
}

// bestPassage returns the most that the terms within one passage are worth.
func (r *reading) bestPassage(hits []hit) (worth float64) {
	clear(r.times)
	passed := hits
	for _, h := range hits {
		for ; passed[0].word < h.word-passageWords; passed = passed[1:] {
			if passed[0].term != aPhrase {
				r.times[passed[0].term]--
			}
		}
		if h.term != aPhrase {
			if r.times[h.term]++; r.times[h.term] == 1 {
				worth = max(worth, r.counted())
			}
		}
	}
	return worth
}

// paired returns the worth of the terms that some hits have side by side, as the query has.
func (r *reading) paired(hits []hit) (worth float64) {
	for _, pair := range r.pairs {
		last := [2]int32{-pairWords - 1, -pairWords - 1}
		for _, h := range hits {
			if side := slices.Index(pair[:], int(h.term)); side >= 0 {
				if last[side] = h.word; h.word-last[1-side] <= pairWords {
					worth += (r.worth[pair[0]] + r.worth[pair[1]]) / 2
					break
				}
			}
		}
	}
	return worth
}

// bestLine returns the best hit of the best line: one with a phrase, and then the one whose terms are
// worth most. Of equal lines it takes the first from where a declaration starts, rather than its comment.
func (r *reading) bestLine(hits []hit, start uint32) (best hit) {
	bestWorth := -1.0
	for len(hits) > 0 {
		top, end := hits[0], 0
		for ; end < len(hits) && hits[end].line == top.line; end++ {
			if h := hits[end]; top.term != aPhrase && (h.term == aPhrase || r.worth[h.term] > r.worth[top.term]) {
				top = h
			}
		}
		worth := r.covered(hits[:end])
		isBetter := worth > bestWorth || worth == bestWorth && uint32(best.line) < start && uint32(top.line) >= start
		if order := first(top.term == aPhrase, best.term == aPhrase); order < 0 || order == 0 && isBetter {
			best, bestWorth = top, worth
		}
		hits = hits[end:]
	}
	return best
}
