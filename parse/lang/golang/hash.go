package golang

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// fileHash digests what no node of a file covers. The order of its declarations and imports does not count.
func (l *lowerer) fileHash(tree *ast.File) uint64 {
	sum := xxh3.HashString(tree.Name.Name)
	add := func(n ast.Node) {
		if hash := l.hash(l.offset(n.Pos()), l.offset(n.End())); len(l.tokens) > 0 {
			sum += hash
		}
		l.nested = l.nested[:len(l.nested)-1]
	}
	for _, decl := range slices.Backward(tree.Decls) { // as the runs that were hashed form a stack
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			for _, spec := range group.Specs {
				add(spec)
			}
		} else {
			add(decl)
		}
	}
	return sum
}

// hash digests a run of source without its comments, its layout and the runs
// within it that were hashed before.
func (l *lowerer) hash(start, end int) uint64 {
	first := len(l.nested)
	for first > 0 && l.nested[first-1].start >= start {
		first--
	}
	var parens [32]int
	s := speller{l.tokens[:0], parens[:0], 0}
	at := start
	for _, inner := range append(l.nested[first:], extent{end, end}) {
		s.add(l.src[at:max(at, min(inner.start, end))])
		at = min(max(at, inner.end), end)
	}
	l.nested, l.tokens = append(l.nested[:first], extent{start, end}), s.out
	return xxh3.Hash(l.tokens)
}

// digest is hash for a run that stays part of the one around it.
func (l *lowerer) digest(n ast.Node) uint64 {
	s := speller{out: l.tokens[:0]}
	s.add(l.text(n))
	l.tokens = s.out
	return xxh3.Hash(l.tokens)
}

// speller writes source in one form, whatever gofmt would change.
type speller struct {
	out    []byte
	open   []int // in out: the parentheses that are not yet closed
	closed int   // in out: the one that was closed last
}

func isWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

func (s *speller) last() byte {
	if len(s.out) == 0 {
		return ';'
	}
	return s.out[len(s.out)-1]
}

func (s *speller) add(src string) {
	for i := 0; i < len(src); i++ {
		switch c := src[i]; c {
		case ' ', '\t', '\r':
		case '\n', ';':
			s.endStatement(c == ';')
		case '"', '\'', '`':
			i = s.literal(src, i)
		case '(':
			s.open, s.out = append(s.open, len(s.out)), append(s.out, c)
		case ')', ']', '}', '{':
			s.bracket(c)
		case '/':
			if strings.HasPrefix(src[i:], "//") {
				comment, _, _ := strings.Cut(src[i:], "\n")
				i += len(comment) - 1
			} else if strings.HasPrefix(src[i:], "/*") {
				comment, _, _ := strings.Cut(src[i+2:], "*/")
				i += len(comment) + 3
			} else {
				s.out = append(s.out, c)
			}
		default:
			if isWord(c) {
				i = s.word(src, i)
			} else {
				s.out = append(s.out, c)
			}
		}
	}
}

// endStatement writes a semicolon where the language has one, unless it ends nothing.
func (s *speller) endStatement(written bool) {
	switch last := s.last(); last {
	case ';', '{', '(', ':':
	case ')', ']', '}', '"', '\'', '`', ' ':
		if !bytes.HasSuffix(s.out, []byte("for ")) {
			s.out = append(s.out, ';')
		}
	default:
		if written || (last == '+' || last == '-') && len(s.out) > 1 && s.out[len(s.out)-2] == last {
			s.out = append(s.out, ';')
		}
	}
}

// word writes a name or a number, and a space after it. It returns the position of its last byte.
func (s *speller) word(src string, start int) int {
	end := start + 1
	for end < len(src) && isWord(src[end]) {
		end++
	}
	if word := src[start:end]; word[0] <= '9' {
		s.out = append(append(s.out, strings.ToLower(word)...), ' ')
	} else {
		s.out = append(append(s.out, word...), ' ')
	}
	return end - 1
}

// literal writes a string or a character, and returns the position of its closing quote.
func (s *speller) literal(src string, i int) int {
	quote := src[i]
	s.out = append(s.out, quote)
	for i++; i < len(src) && src[i] != quote; i++ {
		if src[i] == '\\' && quote != '`' && i+1 < len(src) {
			s.out = append(s.out, '\\')
			i++
		}
		if src[i] != '\r' {
			s.out = append(s.out, src[i])
		}
	}
	s.out = append(s.out, quote)
	return i
}

// bracket writes a brace or a closing bracket, without the separator or the parentheses that may go before it.
func (s *speller) bracket(c byte) {
	if last := s.last(); len(s.out) > 0 && (last == ';' || last == ',' && c != '{') {
		s.out = s.out[:len(s.out)-1]
	}
	afterGroup := s.last() == ')' && s.closed < len(s.out) && s.out[s.closed] == '('
	switch {
	case c == '{' && afterGroup && s.isOptional():
		s.out = slices.Delete(s.out[:len(s.out)-1], s.closed, s.closed+1)
	case c == ')' && len(s.open) > 0:
		start := s.open[len(s.open)-1]
		if afterGroup && s.closed == start+1 { // doubled
			s.out = slices.Delete(s.out[:len(s.out)-1], s.closed, s.closed+1)
		}
		s.open, s.closed = s.open[:len(s.open)-1], start
	}
	s.out = append(s.out, c)
}

// isOptional reports whether the parentheses before a brace hold a whole condition, or a function's results.
func (s *speller) isOptional() bool {
	before := s.out[:s.closed]
	return slices.ContainsFunc([]string{"if ", "for ", "switch ", "range ", ";", ")"}, func(lead string) bool {
		rest, found := bytes.CutSuffix(before, []byte(lead))
		return found && (len(lead) == 1 || len(rest) == 0 || !isWord(rest[len(rest)-1]))
	})
}
