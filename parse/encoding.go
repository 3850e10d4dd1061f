package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Source is UTF-8, or UTF-16 with a byte-order mark. No other encoding is guessed: its ASCII
// is read and its other bytes become U+FFFD. Where that may cost code, a diagnostic says so.
const (
	lostByte      = string(utf8.RuneError)
	notUTF8Detail = "the file is in another encoding, which may hide or misspell code here; save it as UTF-8"
	wideDetail    = "it is UTF-32, or UTF-16 without a byte-order mark; save it as UTF-8"
	maxLostLines  = 20 // diagnostics of one file
)

// withLineFeeds turns each CR that ends a line by itself into an LF, in place. The language
// is nil for a manifest.
func withLineFeeds(text []byte, language *ir.Language) []byte {
	if bytes.IndexByte(text, '\r') < 0 || language != nil && language.LineFeedOnly && bytes.Contains(bytes.TrimRight(text, "\r\n"), []byte("\n")) {
		return text
	}
	beforeLF := false
	for i, c := range slices.Backward(text) {
		if beforeLF = c == '\n' || c == '\r' && beforeLF; c == '\r' && !beforeLF {
			text[i] = '\n'
		}
	}
	return text
}

// isWide tells, of content that looks binary, whether it is text of two or four bytes a character.
func isWide(content []byte) bool {
	head, letters := content[:min(len(content), 8<<10)], 0
	for i := 1; i < len(head); i++ {
		if c := head[i-1]; head[i] == 0 && (c >= ' ' && c <= '~' || c == '\n' || c == '\t') {
			letters++
		}
	}
	return letters*8 > len(head)
}

// blameEncoding gives facts a diagnostic of that cause for each line where a lost byte
// mattered: in a syntax error, in a name, or before what looks like an escape of a quote or a
// line end, and in Shift-JIS, Big5 or GBK is the second half of a character.
func blameEncoding(facts *ir.File, text []byte) {
	suspect := map[uint32]bool{}
	for _, d := range facts.Diagnostics {
		suspect[d.Line] = true
	}
	for _, d := range facts.Decls {
		if strings.Contains(facts.Str(d.Name), lostByte) {
			suspect[d.Span.Line] = true
		}
	}
	var blamed []uint32
	number, first := uint32(0), uint32(0)
	for line := range bytes.Lines(text) {
		if number++; !bytes.Contains(line, []byte(lostByte)) {
			continue
		}
		first = cmp.Or(first, number)
		escapes := slices.ContainsFunc([]string{`"`, "'", "`", "\r", "\n"}, func(next string) bool { return bytes.Contains(line, []byte(lostByte+`\`+next)) })
		if (suspect[number] || escapes) && len(blamed) < maxLostLines {
			blamed = append(blamed, number)
		}
	}
	say := func(message string) ir.Str {
		facts.Text += message
		facts.Offsets = append(facts.Offsets, uint32(len(facts.Text)))
		return ir.Str(len(facts.Offsets) - 2)
	}
	if len(facts.Diagnostics) > 0 && blamed == nil && first > 0 {
		d := &facts.Diagnostics[0]
		d.Message = say(fmt.Sprintf("%s (line %d is not UTF-8, which may be the cause)", facts.Str(d.Message), first))
	}
	for _, line := range blamed {
		cause, isReported := say(notUTF8Detail), false
		for i, d := range facts.Diagnostics {
			if d.Line <= line && line <= max(d.Line, d.EndLine) {
				facts.Diagnostics[i].Message, isReported = cause, isReported || d.Line == line
			}
		}
		if !isReported { // an escape may take the next line too
			facts.Diagnostics = append(facts.Diagnostics, ir.Diagnostic{Line: line, EndLine: line + 1, Message: cause})
		}
	}
	slices.SortStableFunc(facts.Diagnostics, func(a, b ir.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
}

// omission reports one of the diagnostics of f.
func (f *file) omission(d ir.Diagnostic) graph.Omission {
	o := graph.Omission{Path: f.Path, Line: int(d.Line), Reason: PartlyParsed, Detail: f.facts.Str(d.Message)}
	if o.Detail == notUTF8Detail {
		o.Reason = NotUTF8
	}
	return o
}
