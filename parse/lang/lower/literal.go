package lower

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Text is a string whose parts are its children. The source between its opening and its
// closing delimiter is constant, but for the children that Hole gives an expression for.
type Text struct {
	// Delimiters returns how many bytes open and close the string.
	Delimiters func(written string) (opening, closing int)
	// Hole returns the expression that a child shows, or none if the child is constant text.
	Hole func(child syntax.Node) syntax.Node
	// Around, if set, returns the offsets at which a hole starts and ends, where its signs lie outside the child.
	Around func(child syntax.Node) (start, end uint32)
	// Unescape returns what a stretch of constant text stands for, in the string written.
	Unescape func(text, written string) string
}

// Lower implements Form.
func (form Text) Lower(f *File, n syntax.Node) ir.ExprID {
	written, height := n.Text(), f.Height()
	at, closing := form.Delimiters(written)
	constant := func(end int) {
		if end > at {
			f.Push(f.String(form.Unescape(strings.ReplaceAll(written[at:end], "\r\n", "\n"), written)))
		}
	}
	for child := range n.Children() {
		if form.Hole == nil {
			break
		}
		if shown := form.Hole(child); shown.Exists() {
			start, end := child.Start(), child.End()
			if form.Around != nil {
				start, end = form.Around(child)
			}
			constant(int(start) - int(n.Start()))
			f.Push(f.Host.Node(shown))
			at = int(end - n.Start())
		}
	}
	constant(len(written) - closing)
	return f.Joined(f.Pop(height)...)
}

// Quoted is the Delimiters of a string that may have a prefix, and one or three quotes: `f"…"`, `"""…"""`.
func Quoted(written string) (opening, closing int) {
	start := strings.IndexAny(written, "\"'`")
	if start < 0 {
		return 0, 0
	}
	quotes := 1
	if rest := written[start:]; len(rest) >= 6 && rest[1] == rest[0] && rest[2] == rest[0] {
		quotes = 3
	}
	return start + quotes, quotes
}

// Fenced is the Delimiters of a string of several lines whose quotes stand on lines of their
// own. The indentation of the closing quotes is no part of any line: see Unindented.
func Fenced(written string) (opening, closing int) {
	opening = strings.IndexByte(written, '\n')
	if indent := margin(written); strings.HasPrefix(written[opening:], indent) {
		opening += len(indent)
	} else {
		opening++
	}
	return opening, len(written) - len(strings.TrimSuffix(written[:strings.LastIndexByte(written, '\n')], "\r"))
}

// Unindented is the Unescape of a Fenced string that has no escapes.
func Unindented(text, written string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, margin(written), "\n")
}

// margin returns the last line break of a string, with the indentation after it.
func margin(written string) string {
	start := strings.LastIndexByte(written, '\n')
	return written[start : len(written)-len(strings.TrimLeft(written[start+1:], " \t"))]
}

// Backslashed is the Unescape of a string with C's escapes, in which a backslash also makes
// a quote or the start of a hole plain. Any other escape stands as written.
func Backslashed(text, _ string) string {
	return Unescaped(text, func(c byte) bool { return strings.IndexByte("\"'`$/#{", c) >= 0 })
}

// Unescaped undoes C's escapes and `\u{…}`, and joins lines that end in a backslash. The
// backslash before any other byte is dropped if isPlain says so.
func Unescaped(text string, isPlain func(escaped byte) bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for {
		before, rest, _ := strings.Cut(text, `\`)
		plain.WriteString(before)
		if rest == "" {
			return plain.String()
		}
		if char, tail, ok := escapedChar(rest); ok {
			plain.WriteRune(char)
			text = tail
			continue
		}
		if text = rest[1:]; rest[0] == '\n' {
			continue
		}
		if !isPlain(rest[0]) {
			plain.WriteByte('\\')
		}
		plain.WriteByte(rest[0])
	}
}

// escapedChar reads the character that the text after a backslash stands for.
func escapedChar(text string) (char rune, rest string, ok bool) {
	if i := strings.IndexByte(`abfnrtv\`, text[0]); i >= 0 {
		return rune("\a\b\f\n\r\t\v\\"[i]), text[1:], true
	}
	switch text[0] {
	case 'x':
		return codePoint(text[1:], 2, 16)
	case 'U':
		return codePoint(text[1:], 8, 16)
	case 'u':
		if end := strings.IndexByte(text[:min(len(text), 12)], '}'); strings.HasPrefix(text, "u{") && end > 0 {
			char, _, ok = codePoint(text[2:], end-2, 16)
			return char, text[end+1:], ok
		}
		char, rest, ok = codePoint(text[1:], 4, 16)
		if second, found := strings.CutPrefix(rest, `\u`); found {
			if low, tail, _ := codePoint(second, 4, 16); utf16.DecodeRune(char, low) != utf8.RuneError {
				return utf16.DecodeRune(char, low), tail, true
			}
		}
		return char, rest, ok
	}
	head := text[:min(len(text), 3)]
	return codePoint(text, len(head)-len(strings.TrimLeft(head, "01234567")), 8)
}

// codePoint reads a number of so many digits.
func codePoint(text string, digits, base int) (char rune, rest string, ok bool) {
	if digits > len(text) {
		return 0, "", false
	}
	number, err := strconv.ParseUint(text[:digits], base, 31)
	return rune(number), text[digits:], err == nil
}

// Scalar is a number, a truth value or a null of the builtin type that it names.
type Scalar string

// Lower implements Form.
func (builtin Scalar) Lower(f *File, n syntax.Node) ir.ExprID {
	return f.Scalar(string(builtin), n.Text())
}
