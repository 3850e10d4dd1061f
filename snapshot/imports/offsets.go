package imports

import (
	"bytes"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// unit is what the numbers of a location count.
type unit uint8

const (
	inLines      unit = iota // from 1; the others count from 0
	inBytes                  // of the file as it is stored
	inUTF16                  // code units, after any byte-order mark
	inCodePoints             // likewise
)

// lineStarts returns the offset at which each line of a file starts, and then the file's
// length. As SARIF has it, CR LF counts as two. A CR alone ends a line if lines says so.
func lineStarts(content []byte, u unit, lines int) []int {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		text = content
	}
	offset, scale := 0, 1
	switch {
	case u != inBytes:
	case bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")):
		u, offset, scale = inUTF16, 2, 2
	default:
		text = content
	}
	returnEnds := lines > bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))+1
	starts := []int{0}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; u {
		case inUTF16:
			size = scale * utf16.RuneLen(r)
		case inCodePoints:
			size = 1
		}
		offset += size
		if len(text) > 0 && (r == '\n' || r == '\r' && returnEnds && text[0] != '\n' && !bytes.HasPrefix(text, []byte("\r\n"))) {
			starts = append(starts, offset)
		}
	}
	return append(starts, offset)
}

type measured struct {
	file string
	unit unit
}

// toLines turns a range of offsets in a file into one of lines, or says why it cannot.
func (p *placer) toLines(file string, at location) (_ location, reason string) {
	key := measured{file, at.unit}
	starts, known := p.starts[key]
	if !known {
		if content := p.Content(file); content != nil {
			starts = lineStarts(content, at.unit, p.LineCount(file))
		}
		p.starts[key] = starts
	}
	switch {
	case starts == nil:
		return at, "its offset cannot be turned into a line, as the file has changed or cannot be read"
	case at.first > starts[len(starts)-1]:
		return at, "the offset is past the end of the file, so the report may be of other code"
	}
	lineOf := func(offset int) int {
		before, isStart := slices.BinarySearch(starts[:len(starts)-1], offset)
		if isStart {
			return before + 1
		}
		return before
	}
	at.first, at.last, at.unit = lineOf(at.first), lineOf(max(at.first, at.last)), inLines
	return at, ""
}
