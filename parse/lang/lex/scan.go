// Package lex reads C and C++ as tokens, and does the preprocessor's part of lowering.
//
// Macros are not expanded. Every branch of an #if is kept unless it is plainly dead,
// or cannot stand beside the others. Among statements, a Run lowers those branches as
// arms, with the case labels and the macros that may decide what runs.
package lex

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Source is a file as tokens.
type Source struct {
	Text       string
	Span       ir.Span
	Code       Tokens   // what is neither dead, set aside nor a directive
	Aside      Tokens   // see setAside
	Directives []Tokens // each live #include and #define, from its #
	// Settings digests the includes, in any order, and the directives that have no node.
	Settings uint64
	dialect  Dialect
	comments []comment
	turns    []turn
	// conditions has the names that an #if or an #undef is about, if any build may read it.
	conditions Tokens
}

// Dialect is the language that a file is read as.
type Dialect uint8

// The dialects. In CPP, __cplusplus is defined, strings may be raw, and `>>` is two tokens.
const (
	C Dialect = iota
	CPP
)

type comment struct{ start, end uint32 }

type scanner struct {
	Source
	at, line, lineStart int
	groups              []group // the open #if groups
	pending             Marks
	hasAside            bool
}

// spare holds the room of released tokens, which is a third of all that a scan would allocate.
var spare = sync.Pool{New: func() any { return new(Tokens) }}

// Release gives up the tokens of s.Code, which must not be used again.
func (s *Source) Release() {
	clear(s.Code)
	spare.Put(new(s.Code[:0]))
}

// Scan returns the tokens of src.
func Scan(src []byte, dialect Dialect) *Source {
	s := &scanner{Source: Source{Text: string(src), Code: slices.Grow(*spare.Get().(*Tokens), len(src)/6), dialect: dialect}, line: 1}
	s.at = len(s.Text) - len(strings.TrimPrefix(s.Text, "\uFEFF"))
	for s.skipLayout(false); s.at < len(s.Text); s.skipLayout(false) {
		if s.Code = s.appendNext(s.Code); s.Code[len(s.Code)-1].Text == "#" {
			s.readDirective()
		} else if last := len(s.Code) - 1; s.live() {
			s.Code[last].Marks, s.pending = s.pending, 0
		} else {
			s.Code = s.Code[:last]
		}
	}
	if s.hasAside {
		s.Code = slices.DeleteFunc(s.Code, func(t Token) bool {
			if t.Marks&setAside != 0 {
				s.Aside = append(s.Aside, t)
			}
			return t.Marks&setAside != 0
		})
	}
	s.Code.MatchBrackets()
	body := strings.TrimRight(s.Text, "\r\n")
	lastLine := len(body) - strings.LastIndexByte(body, '\n') - 1
	s.Span = ir.Span{Line: 1, EndLine: uint32(strings.Count(body, "\n") + 1), EndCol: uint32(lastLine)}
	return &s.Source
}

// readDirective reads the line whose # has just been taken for code.
func (s *scanner) readDirective() {
	end := len(s.Code) - 1
	for s.skipLayout(true); s.at < len(s.Text) && s.Text[s.at] != '\n'; s.skipLayout(true) {
		s.Code = s.appendNext(s.Code)
	}
	directive := slices.Clone(s.Code[end:])
	clear(s.Code[end:])
	s.Code = s.Code[:end]
	s.directive(directive)
}

// advance moves to an offset, counting the lines on the way.
func (s *scanner) advance(to int) {
	if lines := strings.Count(s.Text[s.at:to], "\n"); lines > 0 {
		s.line, s.lineStart = s.line+lines, strings.LastIndexByte(s.Text[:to], '\n')+1
	}
	s.at = to
}

// skipLayout passes spaces and comments; within a directive, only up to its end.
func (s *scanner) skipLayout(inDirective bool) {
	for s.at < len(s.Text) {
		switch rest := s.Text[s.at:]; {
		case rest[0] > ' ' && rest[0] != '/' && rest[0] != '\\':
			return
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
				s.advance(len(s.Text) - len(after) + 1)
			} else {
				s.at++
			}
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			s.skipComment(len(s.Text) - len(after))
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

func (s *scanner) appendNext(ts Tokens) Tokens {
	ts = append(ts, Token{})
	s.next(&ts[len(ts)-1])
	return ts
}

// next reads a token into t, where it will stay: to copy one that was just written is slow.
func (s *scanner) next(t *Token) {
	rest := s.Text[s.at:]
	t.Start, t.Line, t.Col, t.Kind = uint32(s.at), uint32(s.line), uint32(s.at-s.lineStart), Punctuation
	size := 0
	for size < len(rest) && wordBytes[rest[size]] {
		size++
	}
	for isDigit(rest[0]) && size < len(rest) && (wordBytes[rest[size]] || continuesNumber(rest[size:])) {
		size++
	}
	switch word := rest[:size]; {
	case size < len(rest) && (rest[size] == '"' || rest[size] == '\'') && isEncoding(word):
		if t.Kind = Constant; rest[size] == '"' {
			t.Kind = StringLiteral
		}
		size += quotedSize(rest[size:])
		t.Text = rest[:size]
		s.advance(s.at + size)
		return
	case s.dialect == CPP && strings.HasPrefix(rest[size:], `"`) && strings.HasSuffix(word, "R") && isEncoding(word[:size-1]):
		t.Kind, t.Text = StringLiteral, rest[:size+rawSize(rest[size:])]
		s.advance(s.at + len(t.Text))
		return
	case size == 0:
		if size = operatorSize(rest); s.dialect == CPP && rest[:size] == ">>" {
			size = 1
		}
		if rest[0] == '.' && len(rest) > 1 && isDigit(rest[1]) {
			s.at++
			s.next(t)
			return
		}
	case isDigit(rest[0]):
		t.Kind = Constant
	default:
		t.Kind = kindOf(word)
	}
	t.Text = rest[:size]
	s.at += size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// continuesNumber reports whether text starts with a decimal point or a digit separator.
func continuesNumber(text string) bool {
	return text[0] == '.' || text[0] == '\'' && len(text) > 1 && isWordByte(text[1])
}

// rawSize measures `"tag(…)tag"`.
func rawSize(text string) int {
	const maxTag = 16
	tag, _, ok := strings.Cut(text[1:min(len(text), maxTag+2)], "(")
	if !ok {
		return quotedSize(text)
	}
	_, after, _ := strings.Cut(text, ")"+tag+`"`)
	return len(text) - len(after)
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

var wordBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isWordByte(byte(c))
	}
	return set
}()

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
	switch text[0] {
	case '(', ')', ',', ';', '{', '}', '[', ']':
		return 1
	}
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

// Written returns the source from one token to another.
func (s *Source) Written(first, last *Token) string {
	return s.Text[first.Start:max(first.End(), last.End())]
}

// TextOf returns the source of some tokens.
func (s *Source) TextOf(ts Tokens) string {
	if len(ts) == 0 {
		return ""
	}
	return s.Written(&ts[0], &ts[len(ts)-1])
}

// DocBefore returns the comments that end just above a token, without their markers.
func (s *Source) DocBefore(t *Token) string {
	i, _ := slices.BinarySearchFunc(s.comments, t.Start, func(c comment, at uint32) int { return int(c.start) - int(at) })
	var doc string
	for below := t.Start; i > 0 && len(doc) < 1<<12; i-- {
		c := s.comments[i-1]
		gap, before := s.Text[c.end:below], strings.TrimRight(s.Text[:c.start], " \t")
		if strings.TrimSpace(gap) != "" || strings.Count(gap, "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		var text strings.Builder
		for line := range strings.Lines(strings.TrimSuffix(s.Text[c.start:c.end], "*/")) {
			text.WriteString(strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "/*!"), " "))
			text.WriteByte('\n')
		}
		if doc, below = text.String()+doc, c.start; s.Text[c.start+1] == '*' {
			break
		}
	}
	return doc
}
