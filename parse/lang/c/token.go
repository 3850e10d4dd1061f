package c

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

type token struct {
	text             string
	start, line, col uint32
	// reach is the distance to the matching bracket: negative from a closing one,
	// and zero if there is none.
	reach int32
	kind  tokenKind
	marks tokenMarks
}

type tokenKind uint8

const (
	nothing tokenKind = iota // beyond either end
	punctuation
	constant
	stringLiteral
	// Words.
	identifier
	typeWord      // int, unsigned
	tagWord       // struct, union, enum
	storageWord   // static, extern, typedef
	qualifierWord // const, inline: nothing that calls depend on
	attributeWord // the same, with a group: __attribute__((…)), asm(…)
	controlWord   // if, return, sizeof
)

type tokenMarks uint8

const (
	hidden      tokenMarks = 1 << iota // kept from the grammar
	zeroed                             // shown to the grammar as 0
	terminated                         // shown with a semicolon after it
	claimed                            // known to be no call, or lowered as one
	setAside                           // in a branch of an #if that cannot stand beside the one kept
	nested                             // starts `({ … })`, which the grammar lacks: it is parsed apart
	conditional                        // the first after an #if, #else or #endif
)

var keywords = func() map[string]tokenKind {
	kinds := map[string]tokenKind{}
	for kind, words := range map[tokenKind]string{
		typeWord:    "void char short int long float double signed unsigned _Bool __int128 __int64 __signed__ __auto_type",
		tagWord:     "struct union enum",
		storageWord: "static extern typedef",
		qualifierWord: `const volatile restrict register auto inline _Noreturn _Thread_local _Atomic _Complex __const
			__volatile __volatile__ __restrict __restrict__ __inline __inline__ __forceinline __thread __extension__
			__cdecl __stdcall __fastcall _Nullable _Nonnull`,
		attributeWord: `__attribute__ __attribute __declspec asm __asm __asm__ _Alignas alignas _Pragma __pragma
			_Static_assert static_assert typeof __typeof __typeof__ offsetof __builtin_offsetof`,
		controlWord: `if else for while do switch case default return break continue goto sizeof _Alignof __alignof__
			_Generic`,
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}()

func (t *token) isWord() bool { return t.kind >= identifier }

// isSpecifier reports whether t can be part of the words that begin a declaration.
func (t *token) isSpecifier() bool { return identifier <= t.kind && t.kind <= qualifierWord }

// isOneOf reports whether t is one of some single-character marks.
func (t *token) isOneOf(marks string) bool {
	return t.kind == punctuation && len(t.text) == 1 && strings.IndexByte(marks, t.text[0]) >= 0
}

func (t *token) end() uint32 { return t.start + uint32(len(t.text)) }

// macroness says how much a name looks like that of an attribute-like macro.
func macroness(name string) int {
	switch {
	case strings.HasSuffix(name, "_t"):
		return 0
	case strings.HasPrefix(name, "__"):
		return 2
	case len(name) > 1 && name == strings.ToUpper(name):
		return 2
	}
	// A project's prefix may be in mixed case, as in Py_DEPRECATED.
	if _, rest, _ := strings.Cut(name, "_"); len(rest) > 3 && rest == strings.ToUpper(rest) {
		return 1
	}
	return 0
}

func spanOf(first, last *token) ir.Span {
	if last.start < first.start {
		last = first
	}
	return ir.Span{Line: first.line, Col: first.col, EndLine: last.line, EndCol: last.col + uint32(len(last.text))}
}

// tokens is a run of tokens whose brackets have been matched.
type tokens []token

// at returns a token, or one of the kind nothing if i is out of range.
func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &token{}
	}
	return &ts[i]
}

// is reports whether there is a token at i with the text.
func (ts tokens) is(i int, text string) bool { return 0 <= i && i < len(ts) && ts[i].text == text }

// kind returns the kind of the token at i.
func (ts tokens) kind(i int) tokenKind {
	if i < 0 || i >= len(ts) {
		return nothing
	}
	return ts[i].kind
}

// skip returns the index after the token at i, or after the group that it opens.
func (ts tokens) skip(i int) int {
	if i >= len(ts) {
		return len(ts)
	}
	return min(i+1+max(int(ts[i].reach), 0), len(ts))
}

// inside returns what the group opened at i holds.
func (ts tokens) inside(i int) tokens {
	if i >= len(ts) {
		return nil
	}
	return ts[i+1 : max(i+1, ts.skip(i)-1)]
}

// isApplied reports whether the token at i is an identifier before parentheses.
func (ts tokens) isApplied(i int) bool { return ts.kind(i) == identifier && ts.is(i+1, "(") }

func (ts tokens) mark(marks tokenMarks) {
	for i := range ts {
		ts[i].marks |= marks
	}
}

// matchBrackets fills in reach. Braces take precedence over other brackets, and one
// that is never closed ends at the next in the first column.
func (ts tokens) matchBrackets() {
	var open []int
	pair := func(i, j int) { ts[i].reach, ts[j].reach = int32(j-i), int32(i-j) }
	for i := range ts {
		t := &ts[i]
		switch {
		case t.isOneOf("([{"):
			if t.text == "{" && t.col == 0 && ts.is(i-1, ")") && len(open) > 0 {
				open = ts.abandon(open, i, pair)
			}
			open = append(open, i)
		case t.isOneOf(")]"):
			if top := len(open) - 1; top >= 0 && (ts[open[top]].text == "(") == (t.text == ")") && ts[open[top]].text != "{" {
				pair(open[top], i)
				open = open[:top]
			}
		case t.isOneOf("}"):
			for len(open) > 0 {
				opener := open[len(open)-1]
				if open = open[:len(open)-1]; ts[opener].text == "{" {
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
func (ts tokens) abandon(open []int, limit int, pair func(i, j int)) []int {
	for depth, opener := range open {
		if ts[opener].text != "{" || !ts.is(opener-1, ")") {
			continue
		}
		for i := opener + 1; i < limit; i++ {
			if ts[i].text == "}" && ts[i].col == 0 && (limit == len(ts) || ts[opener].col == 0 && ts.at(i+1).col == 0) {
				pair(opener, i)
				return open[:depth]
			}
		}
		break
	}
	return open
}

// digest hashes tokens, and so ignores comments and layout.
type digest struct{ state uint64 }

func (d *digest) add(ts tokens) {
	for i := range ts {
		d.state = xxh3.HashStringSeed(ts[i].text, d.state)
	}
}

func (d *digest) sum() uint64 { return d.state }

func (ts tokens) hash() uint64 {
	var d digest
	d.add(ts)
	return d.sum()
}
