package search

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// declarationsOf returns those of a file, each before those within it. The first is its module, or nil.
func (s *search) declarationsOf(c *candidate) []*graph.Node {
	all := []*graph.Node{c.module}
	if c.module == nil {
		return all
	}
	for _, n := range s.Graph.InFile(c.path)[1:] {
		all = append(all, s.Graph.Node(n))
	}
	all = append(all, s.Symbols.DeclaredIn(c.path)...)
	slices.SortStableFunc(all[1:], func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(a.Span.Line, b.Span.Line), cmp.Compare(a.Span.Col, b.Span.Col), cmp.Compare(b.Span.EndLine, a.Span.EndLine))
	})
	return all
}

// assign gives each hit the innermost declaration on its line. A comment or an annotation belongs
// to the declaration that follows it. It returns the declaration around each, as far as there are hits.
func assign(hits []hit, text []byte, declarations []*graph.Node) (parents []int32) {
	parents = make([]int32, len(declarations))
	open, next := []int32{0}, int32(1)
	innermost := func(line uint32) int32 {
		for len(open) > 1 && declarations[open[len(open)-1]].Span.EndLine < line {
			open = open[:len(open)-1]
		}
		return open[len(open)-1]
	}
	var codeLine uint32 // the first that is no preamble, from that of the hit on
	for i := range hits {
		h := &hits[i]
		line := uint32(h.line)
		if line > codeLine {
			codeLine = line + uint32(preambleLines(text[h.offset-h.col:]))
		}
		for ; int(next) < len(declarations) && declarations[next].Span.Line <= codeLine; next++ {
			span := declarations[next].Span
			isAhead := span.Line > line || span.Line == line && span.Col > uint32(h.col)
			if top := innermost(min(span.Line, line)); isAhead && top > 0 && declarations[top].Span.Line >= line {
				break // another starts sooner, at the hit or after it
			}
			parents[next] = innermost(span.Line)
			open = append(open, next)
		}
		h.owner = innermost(line)
	}
	return parents
}

var preambleMarks = strings.Split("//|/*|* |*/|*\n|*\r|# |##|#\n|#[|@|[", "|")

// preambleLines counts the lines at the start of a text that look like comments or annotations.
func preambleLines(text []byte) (count int) {
	for line := range bytes.Lines(text) {
		line = bytes.TrimLeft(line, " \t")
		if !slices.ContainsFunc(preambleMarks, func(mark string) bool { return bytes.HasPrefix(line, []byte(mark)) }) {
			break
		}
		count++
	}
	return count
}
