package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// weighing is what the index tells of a query's terms. Its slices run parallel to them.
type weighing struct {
	// The worth of a term grows with its rarity. That of those that the query writes adds up to one.
	worth, worthInPath []float64
	absent             []string // words of the query that no file has
	marks              []mark   // of each document's terms, one document after another
	usualLength        float64
}

// weigh counts only files of code, since translations repeat each word in dozens.
func (x *Index) weigh(terms []sought) weighing {
	w := weighing{worth: make([]float64, len(terms)), worthInPath: make([]float64, len(terms)), marks: make([]mark, len(x.documents)*len(terms))}
	counts := make([]struct {
		files, paths int
		repeats      float64 // the sum of their logarithms
		isPresent    bool
	}, len(terms))
	files, length := 0, 0
	for i, d := range x.documents {
		isCode := d.genre <= supporting
		if isCode {
			files, length = files+1, length+d.length
		}
		for j := range terms {
			m, c := d.mark(terms[j].term), &counts[j]
			if m == 0 {
				continue
			}
			if w.marks[i*len(terms)+j], c.isPresent = m, true; isCode {
				c.files, c.repeats = c.files+1, c.repeats+math.Log(float64(max(1, m.times())))
			}
			if isCode && m&inPath != 0 {
				c.paths++
			}
		}
	}
	rarity := func(holders int) float64 { return math.Log(1 + (float64(files-holders)+0.5)/(float64(holders)+0.5)) }
	var ofWritten, ofAll float64
	for j, t := range terms {
		if c := counts[j]; c.isPresent {
			weight := t.weight * math.Exp(topicality*c.repeats/float64(c.files+1))
			w.worth[j], w.worthInPath[j] = weight*rarity(c.files), weight*rarity(c.paths)
		} else if t.word != "" && t.weight == 1 {
			w.absent = append(w.absent, t.word)
		}
		if ofAll += w.worth[j]; t.form == written {
			ofWritten += w.worth[j]
		}
	}
	total := cmp.Or(ofWritten, ofAll, 1)
	for j := range terms {
		w.worth[j], w.worthInPath[j] = w.worth[j]/total, w.worthInPath[j]/total
	}
	w.usualLength = float64(length+1) / float64(files+1)
	return w
}

// candidate is a file that may have rows.
type candidate struct {
	*document
	module   *graph.Node // nil if the graph lacks the file
	evidence float64     // from the index
	prior    float64     // by which its genre and size scale that

	pathMatches bool
	declares    bool // one of the query's names
	hasAll      bool // the terms that the query writes
	mayQuote    bool // it may have each phrase as whole words
}

// candidates returns the files in scope that may match, the likeliest first. It also counts
// the tests that it leaves out though they have all that is sought.
func (s *search) candidates() (found []*candidate, tests int) {
	declaring := map[string]bool{}
	for _, n := range s.findMeant() {
		declaring[n.File] = true
	}
	within, whole := s.quoting()
	mayHaveKind := s.Kind.mayBeIn(s.Graph)
	for i, d := range s.documents {
		c := candidate{document: d, declares: declaring[d.path]}
		matches := s.judge(&c, s.marks[i*len(s.worth):][:len(s.worth)]) || c.declares
		if s.phrases != nil {
			matches = within(d.path)
		}
		if !matches || s.Within != nil && !s.Within(d.path) {
			continue
		}
		nodes, isTest, genre := s.Graph.InFile(d.path), d.isTest, d.genre
		if len(nodes) > 0 {
			c.module = s.Graph.Node(nodes[0])
			if isTest = c.module.Is(graph.Test); c.module.Is(graph.Generated) {
				genre = data
			} else if genre == supporting {
				genre = program
			}
		}
		c.mayQuote = whole(d.path)
		c.prior = genreWeights[genre] * math.Pow(min(float64(d.length+1)/s.usualLength, largeFile), sizeBias)
		switch {
		case !mayHaveKind(nodes):
		case !isTest || s.IncludeTests:
			found = append(found, new(c))
		case c.hasAll && c.mayQuote:
			tests++
		}
	}
	// To have a part of a name is no match beside having it all.
	if isWhole := func(c *candidate) bool { return c.hasAll || c.declares }; s.isName && slices.ContainsFunc(found, isWhole) {
		found = slices.DeleteFunc(found, func(c *candidate) bool { return !isWhole(c) })
	}
	slices.SortFunc(found, func(a, b *candidate) int {
		if order := cmp.Or(first(a.mayQuote, b.mayQuote), first(a.declares, b.declares), cmp.Compare(b.prior*b.evidence, a.prior*a.evidence)); order != 0 {
			return order
		}
		return strings.Compare(a.path, b.path)
	})
	return found, tests
}

// judge gives a candidate the evidence of its marks, and reports whether it matches. An abbreviation is not enough.
func (s *search) judge(c *candidate, marks []mark) (matches bool) {
	c.hasAll = true
	for j, m := range marks {
		form := s.terms[j].form
		if m == 0 {
			c.hasAll = c.hasAll && form != written
			continue
		}
		matches = matches || form != abbreviation
		c.evidence += s.worth[j] * (fileHas + fileRepeats*ofFiles.saturated(m.times(), float64(c.length)/s.usualLength))
		if m&inPath != 0 {
			c.evidence, c.pathMatches = c.evidence+pathHas*s.worthInPath[j], c.pathMatches || form != abbreviation
		}
		if m&inPath == inFolder {
			c.evidence += folderHas * s.worth[j]
		}
	}
	return matches
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
