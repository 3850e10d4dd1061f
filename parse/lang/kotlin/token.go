package kotlin

import (
	"strings"
	"unsafe"
)

// token is a word, a number, a whole string or a piece of punctuation.
type token struct {
	text       string
	start      int
	within     int // the position of the bracket that is open around it, or -1
	partner    int // for an opening bracket, the position of the one that closes it, and the reverse; or zero
	startsLine bool
}

func (t token) end() int { return t.start + len(t.text) }

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isWord(text string) bool { return text != "" && (isWordByte(text[0]) || text[0] == '`') }

// tokenize fills tokens, which is empty. Their texts are slices of source.
func tokenize(tokens []token, source []byte) []token {
	src := unsafe.String(unsafe.SliceData(source), len(source))
	within, startsLine := -1, true
	for at := 0; at < len(src); {
		c := src[at]
		if c <= ' ' {
			at, startsLine = at+1, startsLine || c == '\n'
			continue
		}
		end := tokenEnd(src, at, 0)
		if c == '/' && end > at+1 {
			at = end
			continue
		}
		partner := 0
		if (c == ')' || c == ']' || c == '}') && within >= 0 {
			tokens[within].partner, partner, within = len(tokens), within, tokens[within].within
		}
		tokens = append(tokens, token{text: src[at:end], start: at, within: within, partner: partner, startsLine: startsLine})
		if at, startsLine = end, false; c == '(' || c == '[' || c == '{' {
			within = len(tokens) - 1
		}
	}
	return tokens
}

// tokenEnd returns where the token or the comment that starts at an offset ends. The
// depth is that of the string templates around it.
func tokenEnd(src string, at, depth int) int {
	rest := src[at:]
	switch c := rest[0]; {
	case c <= ' ':
	case isWordByte(c):
		for at < len(src) && isWordByte(src[at]) {
			at++
		}
		return at
	case strings.HasPrefix(rest, `"""`):
		return quotedEnd(src, at+3, `"""`, depth)
	case c == '"' || c == '\'' || c == '`':
		return quotedEnd(src, at+1, rest[:1], depth)
	case strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return at + len(line)
	case strings.HasPrefix(rest, "/*"):
		return commentEnd(src, at)
	case strings.HasPrefix(rest, "..<"):
		return at + 3
	case len(rest) > 1:
		switch rest[:2] {
		case "::", "->", "==", "!=", "<=", ">=", "..", "?:", "&&", "||", "!!":
			return at + 2
		}
	}
	return at + 1
}

// maxTemplates bounds how deeply the templates within templates are followed.
const maxTemplates = 16

func quotedEnd(src string, at int, quote string, depth int) int {
	for at < len(src) {
		switch rest := src[at:]; {
		case strings.HasPrefix(rest, quote) && (len(quote) == 1 || !strings.HasPrefix(rest[1:], quote)):
			return at + len(quote)
		case rest[0] == '\n' && len(quote) == 1:
			return at
		case rest[0] == '\\' && len(quote) == 1:
			at += 2
		case quote[0] == '"' && strings.HasPrefix(rest, "${") && depth < maxTemplates:
			at = templateEnd(src, at+2, depth+1)
		default:
			at++
		}
	}
	return len(src)
}

func templateEnd(src string, at, depth int) int {
	for open := 1; at < len(src) && open > 0; at = tokenEnd(src, at, depth) {
		switch src[at] {
		case '{':
			open++
		case '}':
			open--
		}
	}
	return at
}

// commentEnd returns the end of a block comment, which may hold others.
func commentEnd(src string, at int) int {
	for open := 0; at+1 < len(src); at++ {
		switch src[at : at+2] {
		case "/*":
			open, at = open+1, at+1
		case "*/":
			if open, at = open-1, at+1; open == 0 {
				return at + 1
			}
		}
	}
	return len(src)
}
