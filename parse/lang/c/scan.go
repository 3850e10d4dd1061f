package c

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// source is a file as tokens.
type source struct {
	text       string
	span       ir.Span
	code       tokens   // what is neither dead, set aside nor a directive
	aside      tokens   // see setAside
	directives []tokens // each live #include and #define, from its #
	comments   []comment
}

type comment struct{ start, end uint32 }

type scanner struct {
	source
	at, line, lineStart int
	groups              []group // the open #if groups
	pending             tokenMarks
}

func scan(src []byte) *source {
	s := &scanner{source: source{text: string(src), code: make(tokens, 0, len(src)/6)}, line: 1}
	s.at = len(s.text) - len(strings.TrimPrefix(s.text, "\uFEFF"))
	for s.skipLayout(false); s.at < len(s.text); s.skipLayout(false) {
		t := s.next()
		if t.text == "#" {
			directive := tokens{t}
			for s.skipLayout(true); s.at < len(s.text) && s.text[s.at] != '\n'; s.skipLayout(true) {
				directive = append(directive, s.next())
			}
			s.directive(directive)
		} else if s.live() {
			t.marks, s.pending = s.pending, 0
			s.code = append(s.code, t)
		}
	}
	s.code = slices.DeleteFunc(s.code, func(t token) bool {
		if t.marks&setAside != 0 {
			s.aside = append(s.aside, t)
		}
		return t.marks&setAside != 0
	})
	s.code.matchBrackets()
	body := strings.TrimRight(s.text, "\r\n")
	lastLine := len(body) - strings.LastIndexByte(body, '\n') - 1
	s.span = ir.Span{Line: 1, EndLine: uint32(strings.Count(body, "\n") + 1), EndCol: uint32(lastLine)}
	return &s.source
}

// advance moves to an offset, counting the lines on the way.
func (s *scanner) advance(to int) {
	if lines := strings.Count(s.text[s.at:to], "\n"); lines > 0 {
		s.line, s.lineStart = s.line+lines, strings.LastIndexByte(s.text[:to], '\n')+1
	}
	s.at = to
}

// skipLayout passes spaces and comments; within a directive, only up to its end.
func (s *scanner) skipLayout(inDirective bool) {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case rest[0] == '\n':
			if inDirective {
				return
			}
			s.at++
			s.line, s.lineStart = s.line+1, s.at
		case rest[0] <= ' ':
			s.at++
		case rest[0] == '\\':
			if after := strings.TrimLeft(rest[1:], " \t\r"); strings.HasPrefix(after, "\n") {
				s.advance(len(s.text) - len(after) + 1)
			} else {
				s.at++
			}
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			s.skipComment(len(s.text) - len(after))
		case strings.HasPrefix(rest, "//"):
			text, _, _ := strings.Cut(rest, "\n")
			s.skipComment(s.at + len(text))
		default:
			return
		}
	}
}

func (s *scanner) skipComment(end int) {
	s.comments = append(s.comments, comment{uint32(s.at), uint32(end)})
	s.advance(end)
}

func (s *scanner) next() token {
	rest := s.text[s.at:]
	t := token{start: uint32(s.at), line: uint32(s.line), col: uint32(s.at - s.lineStart), kind: punctuation}
	size := 0
	for size < len(rest) && (isWordByte(rest[size]) || rest[size] == '.' && isDigit(rest[0])) {
		size++
	}
	switch word := rest[:size]; {
	case size < len(rest) && (rest[size] == '"' || rest[size] == '\'') && isEncoding(word):
		if t.kind = constant; rest[size] == '"' {
			t.kind = stringLiteral
		}
		size += quotedSize(rest[size:])
		t.text = rest[:size]
		s.advance(s.at + size)
		return t
	case size == 0:
		size = operatorSize(rest)
		if rest[0] == '.' && len(rest) > 1 && isDigit(rest[1]) {
			s.at++
			return s.next()
		}
	case isDigit(rest[0]):
		t.kind = constant
	default:
		t.kind = max(identifier, keywords[word])
	}
	t.text = rest[:size]
	s.at += size
	return t
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func isEncoding(word string) bool {
	return word == "" || word == "L" || word == "u" || word == "U" || word == "u8"
}

// quotedSize measures a string or a character. One that is not closed ends with its line.
func quotedSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			if i++; strings.HasPrefix(text[i:], "\r\n") {
				i++
			}
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

func operatorSize(text string) int {
	switch text[:min(3, len(text))] {
	case "...", "<<=", ">>=":
		return 3
	}
	switch text[:min(2, len(text))] {
	case "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "::":
		return 2
	}
	return 1
}

// between returns the source from one token to another.
func (s *source) between(first, last *token) string {
	return s.text[first.start:max(first.end(), last.end())]
}

// docBefore returns the comments that end just above a token, without their markers.
func (s *source) docBefore(t *token) string {
	i, _ := slices.BinarySearchFunc(s.comments, t.start, func(c comment, at uint32) int { return int(c.start) - int(at) })
	var doc string
	for below := t.start; i > 0 && len(doc) < 1<<12; i-- {
		c := s.comments[i-1]
		gap, before := s.text[c.end:below], strings.TrimRight(s.text[:c.start], " \t")
		if strings.TrimSpace(gap) != "" || strings.Count(gap, "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		var text strings.Builder
		for line := range strings.Lines(strings.TrimSuffix(s.text[c.start:c.end], "*/")) {
			text.WriteString(strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "/*!"), " "))
			text.WriteByte('\n')
		}
		if doc, below = text.String()+doc, c.start; s.text[c.start+1] == '*' {
			break
		}
	}
	return doc
}
