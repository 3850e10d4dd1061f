package ir

import (
	"slices"
	"strings"
	"unsafe"
)

// Pos is a place in a file's source: one more than its offset in bytes. Zero is no place.
type Pos uint32

// Extent is a half-open stretch of source. The zero Extent is none.
type Extent struct{ Start, End Pos }

// Span is a stretch of source. Lines count from 1; columns are bytes, from 0.
type Span struct{ Line, Col, EndLine, EndCol uint32 }

// LineCol returns the line and the column of a place, or zeros if it is none.
func (f *File) LineCol(p Pos) (line, col uint32) {
	if p == 0 {
		return 0, 0
	}
	before, _ := slices.BinarySearch(f.Lines, p+1)
	return uint32(before), uint32(p - f.Lines[before-1])
}

// SpanOf returns the lines and columns of an extent.
func (f *File) SpanOf(e Extent) (s Span) {
	s.Line, s.Col = f.LineCol(e.Start)
	s.EndLine, s.EndCol = f.LineCol(e.End)
	return s
}

// Quotation is a string whose slices stand for the source from Start on.
type Quotation struct {
	Text  string
	Start Pos
}

func (q Quotation) posOf(text string) Pos {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.StringData(q.Text)))
	if text == "" || offset >= uintptr(len(q.Text)) {
		return 0
	}
	return q.Start + Pos(offset)
}

// PosOf returns where text starts, if it is a slice of the source or of the Copy, and else zero.
// That is how names and conditions come by their positions: a front end passes them as
// it finds them, and one that it makes up has none.
func (b *Builder) PosOf(text string) Pos {
	if p := b.source.posOf(b.asWritten(text)); p != 0 {
		return p
	}
	return b.Copy.posOf(text)
}

func (b *Builder) asWritten(text string) string {
	if b.Respelled == nil {
		return text
	}
	return b.Respelled(text)
}

// ExtentOf returns where text lies, without the line ends that close it. See PosOf.
func (b *Builder) ExtentOf(text string) Extent {
	text = b.asWritten(text)
	start := b.PosOf(text)
	if start == 0 {
		return Extent{}
	}
	for len(text) > 1 && (text[len(text)-1] == '\n' || text[len(text)-1] == '\r') {
		text = text[:len(text)-1]
	}
	return Extent{start, start + Pos(len(text))}
}

// Through returns the source from the start of one slice of it to the end of another.
// If either is no such slice, it returns the other.
func (b *Builder) Through(first, last string) string {
	first, last = b.asWritten(first), b.asWritten(last)
	start, end := b.PosOf(first), b.PosOf(last)
	switch {
	case start == 0:
		return last
	case end < start:
		return first
	}
	return b.source.Text[start-1 : min(int(end)-1+len(last), len(b.source.Text))]
}

// Within says which statement or declaration the facts that follow are written in, and
// returns the one before, for Resume.
func (b *Builder) Within(statement string) (outer Extent) {
	outer = b.statement
	if extent := b.ExtentOf(statement); extent.Start != 0 {
		b.statement = extent
	}
	return outer
}

// Resume goes back to the statement that Within left.
func (b *Builder) Resume(outer Extent) { b.statement = outer }

func (b *Builder) indexLines(src string) {
	for start := 0; ; {
		b.Lines = append(b.Lines, Pos(start+1))
		length := strings.IndexByte(src[start:], '\n')
		if length < 0 {
			return
		}
		start += length + 1
	}
}
