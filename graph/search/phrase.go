package search

import (
	"bytes"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// quoting returns two tests of a path: whether its file may have every phrase, and whether it
// may have them as whole words. "valid token" is in "invalid tokens", which has neither word.
func (s *search) quoting() (within, whole func(path string) bool) {
	var inner []string
	for _, phrase := range s.phrases {
		inner = append(inner, strings.TrimFunc(phrase, words.IsPart))
	}
	return s.spelling(inner), s.spelling(s.phrases)
}

func (s *search) spelling(texts []string) func(path string) bool {
	if texts == nil {
		return func(string) bool { return true }
	}
	paths := s.Texts.Spelling(words.KeyOf(strings.Join(texts, " ")))
	return func(path string) bool {
		_, found := slices.BinarySearch(paths, path)
		return found
	}
}

// quotes returns the offsets of the phrases in a text, in order, or nil unless it has them all.
func (q *Query) quotes(text []byte) (offsets []int) {
	for _, phrase := range q.phrases {
		before := len(offsets)
		for at := 0; ; at += len(phrase) {
			i := bytes.Index(text[at:], []byte(phrase))
			if i < 0 {
				break
			}
			at += i
			offsets = append(offsets, at)
		}
		if len(offsets) == before {
			return nil
		}
	}
	slices.Sort(offsets)
	return offsets
}
