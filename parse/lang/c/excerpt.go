package c

import (
	"unsafe"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// excerpt is a run of tokens as the grammar saw it.
type excerpt struct {
	tree    *syntax.Tree
	shown   string // the text of the tree
	tokens  lex.Tokens
	indexes []int32 // of the tokens that are shown
	holders []int32 // for each byte of the tree's text, the index of the token that holds it
}

// parse repairs and parses tokens, between a prefix and a suffix. The nodes of the
// excerpt before must not be used again.
func (e *excerpt) parse(prefix string, ts lex.Tokens, suffix string, outer context) syntax.Node {
	repair(ts, outer)
	if e.tree != nil {
		e.tree.Release()
	}
	e.tokens, e.holders, e.indexes = ts, e.holders[:0], e.indexes[:0]
	// The text is not reused, as names that were read from it may still be held.
	text := append(make([]byte, 0, len(prefix)+5*len(ts)+len(suffix)), prefix...)
	for i := 0; i < len(ts); i++ {
		t := &ts[i]
		if t.Marks&lex.Hidden != 0 {
			continue
		}
		shown := int32(i)
		e.indexes = append(e.indexes, shown)
		switch {
		case t.Marks&lex.Zeroed != 0 || t.Kind == lex.Constant || t.Kind == lex.StringLiteral:
			text = append(text, '0')
		case t.Kind == lex.TypeWord:
			if !isType(ts.At(e.shownBefore())) {
				text = append(text, "int"...)
			}
		default:
			text = append(text, t.Text...)
		}
		if t.Marks&lex.Nested != 0 {
			i = ts.Skip(i) - 1
		}
		if t.Marks&lex.Terminated != 0 {
			text = append(text, ';')
		} else if t.Marks&lex.Separated != 0 {
			text = append(text, ',')
		}
		if text = append(text, ' '); t.IsOneOf(";{}") {
			text[len(text)-1] = '\n' // the parser's recovery weighs what it skips by lines
		}
		for len(e.holders) < len(text) {
			e.holders = append(e.holders, shown)
		}
	}
	e.tree = parser.Parse(append(text, suffix...))
	e.shown = e.tree.Source()
	return e.tree.Root()
}

func isType(t *lex.Token) bool { return t.Kind == lex.TypeWord && t.Marks&lex.Zeroed == 0 }

// shownBefore returns the index of the token shown before the latest.
func (e *excerpt) shownBefore() int {
	if len(e.indexes) < 2 {
		return -1
	}
	return int(e.indexes[len(e.indexes)-2])
}

// indexAt returns the index of the token that holds an offset of the tree's text.
func (e *excerpt) indexAt(offset uint32) int {
	if len(e.holders) == 0 {
		return -1
	}
	return int(e.holders[min(int(offset), len(e.holders)-1)])
}

func (e *excerpt) first(n syntax.Node) *lex.Token { return e.tokens.At(e.indexAt(n.Start())) }

func (e *excerpt) last(n syntax.Node) *lex.Token { return e.tokens.At(e.indexAt(max(n.End(), 1) - 1)) }

// tokensOf returns the tokens of n, with the hidden ones among them.
func (e *excerpt) tokensOf(n syntax.Node) lex.Tokens {
	first, last := e.indexAt(n.Start()), e.indexAt(max(n.End(), 1)-1)
	if first < 0 || last < first {
		return nil
	}
	return e.tokens[first : last+1]
}

// written returns the source that a slice of the excerpt stands for, and any other text as it is.
func (l *lowerer) written(text string) string {
	start := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.StringData(l.shown)))
	if text == "" || start >= uintptr(len(l.shown)) || len(l.indexes) == 0 {
		return text
	}
	return l.Written(l.tokens.At(l.indexAt(uint32(start))), l.tokens.At(l.endAt(uint32(int(start)+len(text)-1))))
}

// endAt is indexAt for the last token of all that are shown there as one, as joined strings are.
func (e *excerpt) endAt(offset uint32) int {
	i := e.indexAt(offset)
	if i < 0 {
		return i
	}
	switch t := &e.tokens[i]; {
	case t.Marks&lex.Nested != 0:
		return e.tokens.Skip(i) - 1
	case t.Kind == lex.Constant:
		return e.tokens.ConstantEnd(i) - 1
	case t.Kind == lex.StringLiteral || e.startsString(i+1) && e.tokens[i+1].Marks&lex.Hidden != 0:
		for e.tokens.Kind(i+1) == lex.StringLiteral || e.tokens.Kind(i+1) == lex.Identifier || e.tokens.IsApplied(i) {
			i = e.tokens.Skip(i+1) - 1
		}
	}
	return i
}

// startsString reports whether a string starts at token i, perhaps with macros that are hidden.
func (e *excerpt) startsString(i int) bool {
	for e.tokens.Kind(i) == lex.Identifier && e.tokens[i].Marks&lex.Hidden != 0 {
		i++
	}
	return e.tokens.Kind(i) == lex.StringLiteral
}

func (e *excerpt) spanOf(n syntax.Node) ir.Span { return lex.SpanOf(e.first(n), e.last(n)) }
