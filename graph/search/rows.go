package search

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/words"
)

// match is a declaration of a file, with its hits.
type match struct {
	node     *graph.Node
	hits     []hit
	evidence float64
	isMeant  bool
}

// rowsOf returns the rows of a file, given its text.
func (s *search) rowsOf(c *candidate, text []byte) (rows []Row) {
	if s.Hide != nil {
		text = []byte(s.Hide(string(text)))
	}
	quotes := s.quotes(text)
	if quotes == nil && s.phrases != nil {
		return nil
	}
	r := &reading{search: s, splitter: splitters.Get().(*splitter), times: make([]int, len(s.terms))}
	defer splitters.Put(r.splitter)
	hits, lines := r.hitsIn(text, quotes), bytes.Count(bytes.TrimSuffix(text, []byte{'\n'}), []byte{'\n'})+1
	matches := r.matchesOf(c, hits, text, lines)
	if len(matches) == 0 {
		return nil
	}
	best := matches[0].evidence
	score := c.prior * (c.evidence + passageHas*r.bestPassage(hits) + filePairs*r.paired(hits) + best)
	for i, m := range matches {
		share := 1.0
		if best > 0 {
			share = m.evidence / best
		}
		if s.phrases == nil && !m.isMeant && (i >= mostRows || share < leastOfFile) {
			break
		}
		row := Row{Node: m.node, Path: c.path, Lines: lines, score: score * math.Sqrt(share), isMeant: m.isMeant}
		score *= nextRowShare
		r.quote(&row, m, text)
		rows = append(rows, row)
	}
	return rows
}

// matchesOf returns the declarations in scope that match, the best first.
func (r *reading) matchesOf(c *candidate, hits []hit, text []byte, lines int) (matches []match) {
	declarations := r.declarationsOf(c)
	parents := assign(hits, text, declarations)
	own := make([][]hit, len(declarations))
	for _, h := range hits {
		own[h.owner] = append(own[h.owner], h)
		if parent := parents[h.owner]; parent > 0 && h.term != aPhrase && declarations[h.owner].Kind.IsSymbol() { // a type is its fields
			own[parent] = append(own[parent], h)
		}
	}
	tells := func(h hit) bool { return h.term == aPhrase || r.phrases == nil && r.terms[h.term].form != abbreviation }
	for i, n := range declarations {
		m := match{node: n, hits: own[i], isMeant: i > 0 && c.declares && r.phrases == nil && r.means(n)}
		byPath := i == 0 && c.pathMatches && r.phrases == nil
		if !m.isMeant && !byPath && !slices.ContainsFunc(m.hits, tells) || !r.keeps(n) {
			continue
		}
		m.evidence = ownPairs * r.paired(m.hits)
		if i > 0 {
			m.evidence += ownRepeats*r.repeated(m.hits, int(n.Span.EndLine-n.Span.Line)+1) + idHas*r.inName(graph.Member(n.ID))
		} else if m.evidence += ownRepeats * r.repeated(m.hits, lines); len(declarations) > 1 {
			m.evidence *= outsideShare
		}
		if m.isMeant {
			m.evidence += isMeant
		}
		matches = append(matches, m)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(first(a.isMeant, b.isMeant), cmp.Compare(b.evidence, a.evidence)) })
	return matches
}

// quote gives a row the best line of a match: without hits, its first.
func (r *reading) quote(row *Row, m match, text []byte) {
	start := uint32(1)
	if m.node != nil {
		start = max(start, m.node.Span.Line)
	}
	best := hit{line: int32(start)}
	if len(m.hits) > 0 {
		best = r.bestLine(m.hits, start)
	} else {
		best.offset = r.startOf(int(start), text)
	}
	from := best.offset - min(best.col, quotedBytes)
	line := (&words.Lines{Text: text[from:min(len(text), int(best.offset)+quotedBytes)]}).At(0).Text
	row.Line, row.Col, row.Text = int(best.line), int(best.offset-from), string(line)
	for _, h := range m.hits {
		if h.term == aPhrase {
			row.Quoting = append(row.Quoting, int(h.line))
		}
	}
	row.Quoting = slices.Compact(row.Quoting)
}

// quotedBytes is how much of a line a row has, on each side of its best word.
const quotedBytes = 400

// startOf returns the offset of a line of the text.
func (r *reading) startOf(line int, text []byte) int32 {
	if r.lineStarts == nil {
		r.lineStarts = []int32{0}
		for line := range bytes.Lines(text) {
			r.lineStarts = append(r.lineStarts, r.lineStarts[len(r.lineStarts)-1]+int32(len(line)))
		}
	}
	return r.lineStarts[min(line, len(r.lineStarts))-1]
}
