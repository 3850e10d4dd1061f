package search

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// Texts is the text files of a repository at one moment.
type Texts interface {
	Paths() []string           // sorted
	Digest(path string) uint64 // of its content
	// Spelling returns the sorted paths of the files that may spell a name.
	Spelling(name words.Key) []string
	// Each calls use, from several goroutines, with the text of each path or why it cannot be had.
	Each(ctx context.Context, paths []string, use func(i int, text []byte, err error) error) error
}

// Index is the terms of each text file. It never changes, and shares with the index before an
// edit the documents of the other files. Nothing in it depends on the graph.
type Index struct {
	documents []*document // sorted by path
}

// Len returns how many files the index has.
func (x *Index) Len() int { return len(x.documents) }

// document is what is kept of one file: five bytes for each distinct term.
type document struct {
	path   string
	digest uint64
	terms  []term // sorted
	marks  []mark // of each
	size   int    // in bytes
	length int    // in terms
	genre  genre
	isTest bool // by its path
}

// mark is how often a file's text has a term, and whether its path does.
type mark uint8

const (
	mostTimes mark = 1<<6 - 1
	inFolder  mark = 1 << 6
	inName    mark = 1 << 7
	inPath         = inFolder | inName
)

func (m mark) times() int { return int(m & mostTimes) }

// Update returns the index of some texts. It reads only the files that previous, which may be nil,
// does not have as they are. One that changes meanwhile is left out, until the next update.
func Update(ctx context.Context, texts Texts, previous *Index) (*Index, error) {
	var earlier []*document
	if previous != nil {
		earlier = previous.documents
	}
	documents := make([]*document, len(texts.Paths()))
	var due []string
	var places []int
	for i, path := range texts.Paths() {
		for len(earlier) > 0 && earlier[0].path < path {
			earlier = earlier[1:]
		}
		if len(earlier) > 0 && earlier[0].path == path && earlier[0].digest == texts.Digest(path) {
			documents[i] = earlier[0]
		} else {
			due, places = append(due, path), append(places, i)
		}
	}
	if due != nil {
		err := texts.Each(ctx, due, func(i int, text []byte, err error) error {
			if err == nil {
				s := splitters.Get().(*splitter)
				defer splitters.Put(s)
				documents[places[i]] = s.document(due[i], texts.Digest(due[i]), text)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return &Index{slices.DeleteFunc(documents, func(d *document) bool { return d == nil })}, nil
}

func (s *splitter) document(name string, digest uint64, text []byte) *document {
	d := &document{path: name, digest: digest, size: len(text), genre: genreOf(name, text), isTest: isTestPath(name)}
	entries := s.entries[:0]
	add := func(word []byte, m mark) (parts int) {
		terms, parts := s.split(word)
		for _, t := range terms {
			entries = append(entries, uint64(t)<<8|uint64(m))
		}
		return parts
	}
	for _, c := range s.tally.Of(text) {
		d.length += int(c.Times) * add(text[c.Start:c.End], mark(min(c.Times, uint32(mostTimes))))
	}
	folder, base := path.Split(name)
	for _, word := range words.All([]byte(folder)) {
		add(word, inFolder)
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	for start, word := range words.All([]byte(base)) {
		if start < len(stem) {
			add(word, inName)
		} else {
			add(word, inFolder)
		}
	}
	slices.Sort(entries)
	s.entries = entries

	distinct := entries[:0]
	for _, e := range entries {
		if last := len(distinct) - 1; last >= 0 && distinct[last]>>8 == e>>8 {
			times := min(mark(e)&mostTimes+mark(distinct[last])&mostTimes, mostTimes)
			distinct[last] = (distinct[last]|e)&^uint64(mostTimes) | uint64(times)
		} else {
			distinct = append(distinct, e)
		}
	}
	d.terms, d.marks = make([]term, len(distinct)), make([]mark, len(distinct))
	for i, e := range distinct {
		d.terms[i], d.marks[i] = term(e>>8), mark(e)
	}
	return d
}

// mark returns that of a term. Hashes are spread evenly, so it lies near its share of the list.
func (d *document) mark(t term) mark {
	i := int(uint64(t) * uint64(len(d.terms)) >> 32)
	for i > 0 && d.terms[i] > t {
		i--
	}
	for i < len(d.terms) && d.terms[i] < t {
		i++
	}
	if i < len(d.terms) && d.terms[i] == t {
		return d.marks[i]
	}
	return 0
}
