package syntax

import "strings"

// Span is a stretch of source. Lines count from 1; columns are bytes, from 0.
type Span struct{ Line, Col, EndLine, EndCol uint32 }

// lineIndex finds the line of an offset.
type lineIndex struct {
	starts []uint32 // the offset at which each line starts, then one past all offsets
	above  []uint32 // for each stretch of source, how many lines start before it or with it
}

const stretch = 32 // bytes

func (x *lineIndex) fill(src string) {
	for start := 0; start <= len(src); {
		x.starts = append(x.starts, uint32(start))
		length := strings.IndexByte(src[start:], '\n')
		if length < 0 {
			length = len(src) - start
		}
		for start += length + 1; len(x.above)*stretch < start; {
			x.above = append(x.above, uint32(len(x.starts)))
		}
	}
	x.starts = append(x.starts, uint32(len(src)+1))
}

func (x *lineIndex) lineCol(offset uint32) (line, col uint32) {
	for line = x.above[offset/stretch]; x.starts[line] <= offset; {
		line++
	}
	return line, offset - x.starts[line-1]
}

// SpanOf returns the span between two byte offsets. One that ends just after a
// line break ends on that line.
func (t *Tree) SpanOf(start, end uint32) (s Span) {
	if len(t.lines.starts) == 0 {
		t.lines.fill(t.src)
	}
	for end > start && (t.src[end-1] == '\n' || t.src[end-1] == '\r') {
		end--
	}
	s.Line, s.Col = t.lines.lineCol(start)
	s.EndLine, s.EndCol = t.lines.lineCol(max(start, end))
	return s
}
