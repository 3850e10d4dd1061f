package lex

import (
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Token is a word, a constant or a mark, and where it lies.
type Token struct {
	Text             string
	Start, Line, Col uint32
	// Reach is the distance to the matching bracket: negative from a closing one,
	// and zero if there is none.
	Reach int32
	Kind  Kind
	Marks Marks
}

// Kind is what sort of token it is.
type Kind uint8

// The kinds of token.
const (
	Nothing Kind = iota // beyond either end
	Punctuation
	Constant
	StringLiteral
	// Words.
	Identifier
	TypeWord      // int, unsigned
	TagWord       // struct, union, enum
	StorageWord   // static, extern, typedef
	QualifierWord // const, inline: nothing that calls depend on
	AttributeWord // the same, with a group: __attribute__((…)), asm(…)
	ControlWord   // if, return, sizeof
)

// Marks are what the scanner and a front end have found out about a token.
type Marks uint8

// The marks of a token.
const (
	Hidden      Marks = 1 << iota // kept from the grammar
	Zeroed                        // shown to the grammar as 0
	Terminated                    // shown with a semicolon after it
	Separated                     // the grammar is shown a comma after it
	Claimed                       // known to be no call and no decision point, or lowered as one
	setAside                      // in a branch of an #if that cannot stand beside the one kept
	Nested                        // starts `({ … })`, which the grammar lacks: it is parsed apart
	Conditional                   // the first after an #if, #else or #endif
)

var keywords = func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, words := range map[Kind]string{
		TypeWord:    "void char short int long float double signed unsigned _Bool __int128 __int64 __signed__ __auto_type",
		TagWord:     "struct union enum",
		StorageWord: "static extern typedef",
		QualifierWord: `const volatile restrict register auto inline _Noreturn _Thread_local _Atomic _Complex __const
			__volatile __volatile__ __restrict __restrict__ __inline __inline__ __forceinline __thread __extension__
			__cdecl __stdcall __fastcall _Nullable _Nonnull`,
		AttributeWord: `__attribute__ __attribute __declspec asm __asm __asm__ _Alignas alignas _Pragma __pragma
			_Static_assert static_assert typeof __typeof __typeof__ offsetof __builtin_offsetof`,
		ControlWord: `if else for while do switch case default return break continue goto sizeof _Alignof __alignof__
			_Generic`,
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

// keywordSizes has, for each first byte, a bit for the length of each keyword.
var keywordSizes = func() (sizes [256]uint32) {
	for word := range keywords {
		sizes[word[0]] |= 1 << len(word)
	}
	return sizes
}()

func kindOf(word string) Kind {
	if keywordSizes[word[0]]>>len(word)&1 == 0 {
		return Identifier
	}
	return max(Identifier, keywords[word])
}

// IsWord reports whether t is an identifier or a keyword.
func (t *Token) IsWord() bool { return t.Kind >= Identifier }

// IsSpecifier reports whether t can be part of the words that begin a declaration.
func (t *Token) IsSpecifier() bool { return Identifier <= t.Kind && t.Kind <= QualifierWord }

// IsOneOf reports whether t is one of some single-character marks.
func (t *Token) IsOneOf(marks string) bool {
	if t.Kind == Punctuation && len(t.Text) == 1 {
		for i := range len(marks) {
			if marks[i] == t.Text[0] {
				return true
			}
		}
	}
	return false
}

// End returns the offset after t.
func (t *Token) End() uint32 { return t.Start + uint32(len(t.Text)) }

// Macroness says how much a name looks like that of an attribute-like macro.
func Macroness(name string) int {
	switch {
	case strings.HasSuffix(name, "_t"):
		return 0
	case strings.HasPrefix(name, "__"):
		return 2
	case len(name) > 1 && IsUpper(name):
		return 2
	}
	// A project's prefix may be in mixed case, as in Py_DEPRECATED.
	if _, rest, _ := strings.Cut(name, "_"); len(rest) > 3 && IsUpper(rest) {
		return 1
	}
	return 0
}

// IsUpper reports whether a name has no lower-case letter.
func IsUpper(name string) bool { return !strings.ContainsFunc(name, unicode.IsLower) }

// SpanOf returns the span from one token to another.
func SpanOf(first, last *Token) ir.Span {
	if last.Start < first.Start {
		last = first
	}
	return ir.Span{Line: first.Line, Col: first.Col, EndLine: last.Line, EndCol: last.Col + uint32(len(last.Text))}
}

// Tokens is a run of tokens whose brackets have been matched.
type Tokens []Token

// At returns a token, or one of the kind nothing if i is out of range.
func (ts Tokens) At(i int) *Token {
	if i < 0 || i >= len(ts) {
		return &Token{}
	}
	return &ts[i]
}

// Is reports whether there is a token at i with the text.
func (ts Tokens) Is(i int, text string) bool { return 0 <= i && i < len(ts) && ts[i].Text == text }

// Kind returns the kind of the token at i.
func (ts Tokens) Kind(i int) Kind {
	if i < 0 || i >= len(ts) {
		return Nothing
	}
	return ts[i].Kind
}

// Skip returns the index after the token at i, or after the group that it opens.
func (ts Tokens) Skip(i int) int {
	if i >= len(ts) {
		return len(ts)
	}
	return min(i+1+max(int(ts[i].Reach), 0), len(ts))
}

// Inside returns what the group opened at i holds.
func (ts Tokens) Inside(i int) Tokens {
	if i >= len(ts) {
		return nil
	}
	return ts[i+1 : max(i+1, ts.Skip(i)-1)]
}

// IsApplied reports whether the token at i is an identifier before parentheses.
func (ts Tokens) IsApplied(i int) bool { return ts.Kind(i) == Identifier && ts.Is(i+1, "(") }

// Mark adds marks to every token.
func (ts Tokens) Mark(marks Marks) {
	for i := range ts {
		ts[i].Marks |= marks
	}
}

// MatchBrackets fills in reach. Braces take precedence over other brackets, and one
// that is never closed ends at the next in the first column.
func (ts Tokens) MatchBrackets() {
	var open []int
	pair := func(i, j int) { ts[i].Reach, ts[j].Reach = int32(j-i), int32(i-j) }
	for i := range ts {
		t := &ts[i]
		switch {
		case t.Kind != Punctuation:
		case t.IsOneOf("([{"):
			if t.Text == "{" && t.Col == 0 && ts.Is(i-1, ")") && len(open) > 0 {
				open = ts.abandon(open, i, pair)
			}
			open = append(open, i)
		case t.IsOneOf(")]"):
			if top := len(open) - 1; top >= 0 && (ts[open[top]].Text == "(") == (t.Text == ")") && ts[open[top]].Text != "{" {
				pair(open[top], i)
				open = open[:top]
			}
		case t.IsOneOf("}"):
			for len(open) > 0 {
				opener := open[len(open)-1]
				if open = open[:len(open)-1]; ts[opener].Text == "{" {
					pair(opener, i)
					break
				}
			}
		}
	}
	if len(open) > 0 {
		ts.abandon(open, len(ts), pair)
	}
}

// abandon ends the outermost open function body at a brace in the first column before
// limit, if there is one, and returns what is still open.
func (ts Tokens) abandon(open []int, limit int, pair func(i, j int)) []int {
	for depth, opener := range open {
		if ts[opener].Text != "{" || !ts.Is(opener-1, ")") {
			continue
		}
		for i := opener + 1; i < limit; i++ {
			if ts[i].Text == "}" && ts[i].Col == 0 && (limit == len(ts) || ts[opener].Col == 0 && ts.At(i+1).Col == 0) {
				pair(opener, i)
				return open[:depth]
			}
		}
		break
	}
	return open
}

// Digest hashes tokens, and so ignores comments and layout.
type Digest struct{ state uint64 }

// Add takes tokens into the hash.
func (d *Digest) Add(ts Tokens) {
	for i := range ts {
		d.state = xxh3.HashStringSeed(ts[i].Text, d.state)
	}
}

// Sum returns the hash so far.
func (d *Digest) Sum() uint64 { return d.state }

// Hash returns the Digest of ts.
func (ts Tokens) Hash() uint64 {
	var d Digest
	d.Add(ts)
	return d.Sum()
}
