package parse

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// isBinary goes by the share of NULs at the start, so that a stray one in a string
// literal does not cost a file.
func isBinary(text []byte) bool {
	head := text[:min(len(text), 8<<10)]
	return bytes.Count(head, []byte{0})*1000 > len(head)
}

// isMinified reports whether a script is named as minified, or is mostly long lines of
// dense code. Long lines of data, or of code with its spaces, do not count.
func isMinified(name string, text []byte) bool {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if !slices.Contains([]string{".js", ".mjs", ".cjs"}, name[len(stem):]) {
		return false
	}
	if strings.HasSuffix(stem, ".min") {
		return true
	}
	const longLine = 500
	dense := 0
	for line := range bytes.Lines(text) {
		if len(line) >= longLine && isDenseCode(line) {
			dense += len(line)
		}
	}
	return dense*2 > len(text)
}

// isDenseCode reports whether a line has, outside its strings, many statements and
// calls and few spaces.
func isDenseCode(line []byte) bool {
	var code, spaces, calls, ends int
	var quote byte
	opened := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case quote != 0:
			// A quote in a regular expression opens no string, and would hide all that follows.
			if c == quote || i-opened > 200 && c == ';' && bytes.Contains(line[i:min(len(line), i+200)], []byte("function(")) {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote, opened = c, i
		default:
			code++
			switch c {
			case ' ':
				spaces++
			case '(':
				calls++
			case ';', '}':
				ends++
			}
		}
	}
	return calls >= 10 && calls*200 > code && ends*500 > code && spaces*8 < code
}
