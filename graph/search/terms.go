package search

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// term is the hash of a stem in lower case.
type term uint32

const (
	longestWord    = 80 // in bytes; a longer one in ASCII is data
	longestStemmed = 16
)

// shape is what a character tells of where a word divides.
type shape uint8

const (
	gap shape = iota
	small
	capital
	digit
	unspaced // of a script that puts no space between words
)

func shapeOf(r rune) shape {
	switch {
	case r == '_':
		return gap
	case unicode.IsDigit(r):
		return digit
	case unicode.IsUpper(r):
		return capital
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー':
		return unspaced
	}
	return small
}

var asciiShapes = func() (table [utf8.RuneSelf]shape) {
	for c := range table {
		table[c] = shapeOf(rune(c))
	}
	return table
}()

// splitter turns words into terms. It serves one goroutine at a time.
type splitter struct {
	tally words.Tally
	lower []byte // the last word, in lower case and without underscores
	ends  []int  // of its parts, in lower
	terms []term
	env   *snowballstem.Env
	// stems remembers the last term of each hash's low bits, since stemming is slow and words repeat.
	stems [1 << 16]struct {
		check uint32
		term  term
	}
	entries []uint64
}

var splitters = sync.Pool{New: func() any { return &splitter{env: snowballstem.NewEnv("")} }}

// divide finds the parts of a word: parse, http and urls in parseHTTP_URLs. It reports whether any is unspaced.
func (s *splitter) divide(word []byte) (hasUnspaced bool) {
	s.lower, s.ends = s.lower[:0], s.ends[:0]
	before, last, lastStart := gap, gap, 0
	for i := 0; i < len(word); {
		var now shape
		r, size := rune(word[i]), 1
		if r < utf8.RuneSelf {
			now = asciiShapes[r]
		} else {
			r, size = utf8.DecodeRune(word[i:])
			now = shapeOf(r)
		}
		i += size
		switch {
		case last == capital && now == small:
			if isPlural := r == 's' && (i == len(word) || word[i] < 'a'); before == capital && !isPlural {
				s.ends = append(s.ends, lastStart)
			}
		case last != gap && (now != last || now == unspaced):
			s.ends = append(s.ends, len(s.lower))
		}
		before, last, lastStart, hasUnspaced = last, now, len(s.lower), hasUnspaced || now == unspaced
		if now == capital {
			r = unicode.ToLower(r)
		}
		if now != gap {
			s.lower = utf8.AppendRune(s.lower, r)
		}
	}
	if last != gap {
		s.ends = append(s.ends, len(s.lower))
	}
	return hasUnspaced
}

// part returns one of those that divide found.
func (s *splitter) part(i int) []byte {
	if i == 0 {
		return s.lower[:s.ends[0]]
	}
	return s.lower[s.ends[i-1]:s.ends[i]]
}

// split returns the terms of a word, which are valid until the next call: those of its parts, in
// order, and then any wholes. The whole of maxAge is maxage, and in Chinese each two characters make one.
func (s *splitter) split(word []byte) (terms []term, parts int) {
	s.terms = s.terms[:0]
	hasUnspaced := s.divide(word)
	if !hasUnspaced && len(word) > longestWord {
		return nil, 0
	}
	for i := range s.ends {
		if part := s.part(i); len(part) > 1 {
			s.terms = append(s.terms, s.termOf(part))
		}
	}
	parts = len(s.terms)
	if hasUnspaced {
		for i := 1; i < len(s.ends); i++ {
			s.terms = append(s.terms, s.termOf(s.lower[s.ends[i-1]-len(s.part(i-1)):s.ends[i]]))
		}
	} else if len(s.ends) > 1 {
		s.terms = append(s.terms, s.termOf(s.lower))
	}
	return s.terms, parts
}

func (s *splitter) termOf(lower []byte) term {
	hash := xxh3.Hash(lower)
	if len(lower) <= 2 || len(lower) > longestStemmed {
		return term(hash)
	}
	known := &s.stems[uint16(hash)]
	if known.check != uint32(hash>>32) {
		known.check, known.term = uint32(hash>>32), term(hash)
		if !slices.ContainsFunc(lower, func(c byte) bool { return c < 'a' || c > 'z' }) {
			s.env.SetCurrent(string(lower))
			english.Stem(s.env)
			known.term = term(xxh3.HashString(withoutAgent(s.env.Current())))
		}
	}
	return known.term
}

// withoutAgent gives what does a thing the stem of doing it, as code names them: parser and parse, logger and log.
func withoutAgent(stem string) string {
	const shortest = 4
	n := len(stem)
	switch {
	case n >= shortest+2 && (stem[n-2:] == "er" || stem[n-2:] == "or"):
		if n -= 2; stem[n-1] == stem[n-2] && !strings.Contains("slfz", stem[n-1:n]) {
			n--
		}
	case n > shortest && stem[n-1] == 'e':
		n--
	}
	return stem[:n]
}
