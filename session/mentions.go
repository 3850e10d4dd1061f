package session

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// Mention is a place where a text file spells a word.
type Mention = uses.Mention

// fewWords is how many are worth looking up in the index, to spare reading every file.
const fewWords = 64

// Mentions returns where the files spell some words, file by file. It leaves out the offsets for
// which isClaimed, which may be nil, reports true. That is called on all cores.
func (t *Texts) Mentions(ctx context.Context, wanted map[string]bool, isClaimed func(path string, offset int) bool) ([]Mention, error) {
	paths := t.Paths()
	if len(wanted) <= fewWords {
		paths = nil
		for word := range wanted {
			paths = append(paths, t.Spelling(words.KeyOf(word))...)
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
	}
	spelled := make(map[string]string, len(wanted)) // so that a mention need not copy its word
	for word := range wanted {
		spelled[word] = word
	}
	found := make([][]Mention, len(paths))
	err := t.Each(ctx, paths, func(i int, text []byte, err error) error {
		var offsets []int
		lines := words.Lines{Text: text}
		for offset, word := range words.All(text) {
			if word, ok := spelled[string(word)]; ok && (isClaimed == nil || !isClaimed(paths[i], offset)) {
				at := lines.At(offset)
				found[i] = append(found[i], Mention{Place: graph.Place{File: paths[i], Line: uint32(at.Line), Col: uint32(at.Col)}, Word: word})
				offsets = append(offsets, offset)
			}
		}
		if offsets != nil {
			for j, where := range t.state.Where(paths[i], text, offsets) {
				found[i][j].Where = where
			}
		}
		return err
	})
	return slices.Concat(found...), err
}
