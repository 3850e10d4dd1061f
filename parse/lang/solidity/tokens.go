package solidity

import (
	"slices"
	"strings"
)

type tokenKind uint8

const (
	edge tokenKind = iota // before the first token, and after the last
	word
	number
	quoted
	sign
	unclosed // a string or a comment that does not end
)

type token struct {
	text       string
	offset     int32
	partner    int32 // of a bracket; zero if it has none
	comment    int32 // one more than the offset of the comments right above it, if there are any
	kind       tokenKind
	startsLine bool
}

// longSigns has each before any that it starts with.
var longSigns = strings.Fields(">>>= >>> >>= <<= ** ++ -- && || == != <= >= << >> += -= *= /= %= |= &= ^= => -> :=")

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// scan returns the tokens of a file between two edges, with their brackets matched.
func scan(src string) []token {
	tokens := make([]token, 1, len(src)/8+2)
	next := token{startsLine: true}
	for at, lineEnds := 0, 0; at < len(src); {
		switch c := src[at]; {
		case c == '\n':
			if lineEnds++; lineEnds > 1 {
				next.comment = 0
			}
			next.startsLine = true
			fallthrough
		case c <= ' ':
			at++
			continue
		}
		length, kind := measure(src[at:])
		if lineEnds = 0; kind != edge {
			next.text, next.offset, next.kind = src[at:at+length], int32(at), kind
			tokens, next = append(tokens, next), token{}
		} else if next.startsLine && next.comment == 0 {
			next.comment = int32(at + 1)
		}
		at += length
	}
	tokens = append(tokens, token{offset: int32(len(strings.TrimRight(src, "\r\n"))), startsLine: true})
	matchBrackets(tokens)
	return tokens
}

// measure returns the length and the kind of the token that rest starts with. A comment's is edge.
func measure(rest string) (int, tokenKind) {
	n := 1
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return len(line), edge
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			return end + 4, edge
		}
		return len(rest), unclosed
	case c == '"' || c == '\'':
		for ; n < len(rest) && rest[n] != '\n'; n++ {
			if rest[n] == c {
				return n + 1, quoted
			} else if strings.HasPrefix(rest[n:], "\\\r\n") {
				n += 2
			} else if rest[n] == '\\' {
				n++
			}
		}
		return min(n, len(rest)), unclosed
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		for n < len(rest) && (isWordByte(rest[n]) || n+1 < len(rest) && isDigit(rest[n+1]) &&
			(rest[n] == '.' || rest[n] == '-' && rest[n-1]|0x20 == 'e' && rest[1]|0x20 != 'x')) {
			n++
		}
		return n, number
	case isWordByte(c):
		for n < len(rest) && isWordByte(rest[n]) {
			n++
		}
		return n, word
	case len(rest) > 1 && strings.IndexByte("=<>*+-&|", rest[1]) >= 0:
		if i := slices.IndexFunc(longSigns, func(s string) bool { return strings.HasPrefix(rest, s) }); i >= 0 {
			n = len(longSigns[i])
		}
	}
	return n, sign
}

// matchBrackets pairs them. A brace closes over any other bracket that was left open within it.
func matchBrackets(tokens []token) {
	var open []int32
	braces := 0
	for i := range tokens {
		if tokens[i].kind != sign {
			continue
		}
		switch c := tokens[i].text[0]; c {
		case '{':
			braces++
			fallthrough
		case '(', '[':
			open = append(open, int32(i))
		case ')', ']', '}':
			opening := "([{"[strings.IndexByte(")]}", c)]
			for c == '}' && braces > 0 && tokens[open[len(open)-1]].text[0] != '{' {
				open = open[:len(open)-1]
			}
			if last := len(open) - 1; last >= 0 && tokens[open[last]].text[0] == opening {
				tokens[i].partner, tokens[open[last]].partner, open = open[last], int32(i), open[:last]
				if c == '}' {
					braces--
				}
			}
		}
	}
}

// reader is a place among tokens. It sees none from end on, where the brackets around it close.
type reader struct {
	src     string
	tokens  []token
	at, end int
}

func (r *reader) more() bool { return r.at < r.end }

// token returns the one at a position, or an edge if that is out of sight.
func (r *reader) token(at int) *token {
	if at >= r.end {
		at = 0
	}
	return &r.tokens[at]
}

// peek returns the text of the token so many after the reader.
func (r *reader) peek(ahead int) string { return r.token(r.at + ahead).text }

func (r *reader) is(text string) bool { return r.peek(0) == text }

func (r *reader) isWord(ahead int) bool { return r.token(r.at+ahead).kind == word }

func (r *reader) take(text string) bool {
	found := r.is(text)
	if found {
		r.at++
	}
	return found
}

// word takes a word, or else nothing.
func (r *reader) word() string {
	if !r.isWord(0) {
		return ""
	}
	r.at++
	return r.peek(-1)
}

// after returns the position that follows a token, and all that it opens.
func (r *reader) after(at int) int { return min(max(at, int(r.token(at).partner))+1, r.end) }

func (r *reader) skip() { r.at = r.after(r.at) }

// text returns the source from one token through another.
func (r *reader) text(first, last int) string {
	if last < first {
		return ""
	}
	return r.src[r.tokens[first].offset : int(r.tokens[last].offset)+len(r.tokens[last].text)]
}

// doc returns the comments right above a token, without their markers.
func (r *reader) doc(at int) string {
	t := &r.tokens[at]
	if t.comment == 0 {
		return ""
	}
	var lines []string
	for line := range strings.Lines(r.src[t.comment-1 : t.offset]) {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(strings.TrimSpace(line), "*/"), "/*")))
	}
	return strings.Join(lines, "\n")
}

// digest is a hash of some tokens.
type digest uint64

func (d *digest) add(tokens []token) {
	const prime = 1099511628211
	for i := range tokens {
		for _, c := range []byte(tokens[i].text) {
			*d = (*d ^ digest(c)) * prime
		}
		*d = (*d ^ 0xff) * prime
	}
}
