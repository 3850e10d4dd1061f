package c

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// repairSpecifiers leaves one type and one name among the words and stars that start at i.
// If typed, the type lies before them.
func repairSpecifiers(ts lex.Tokens, i int, typed bool) {
	var buffer [8]int
	names, star := buffer[:0], -1 // star is how many names lie before the last one
	words, adjacent := 0, false
	for ; i < len(ts); i++ {
		t := &ts[i]
		if t.Marks&lex.Hidden != 0 {
			continue
		}
		if t.Text == "*" {
			star, words = len(names), 0
			continue
		}
		if !t.IsSpecifier() {
			break
		}
		words++
		adjacent = adjacent || words > 1
		switch t.Kind {
		case lex.TagWord:
			i = skipTag(ts, i)
			typed, words = true, 2
		case lex.TypeWord:
			typed = true
		case lex.Identifier:
			names = append(names, i)
			// A macro that takes arguments, before the rest of the declaration.
			if after := ts.Skip(i + 1); ts.IsApplied(i) && ts[after-1].Marks&lex.Separated != 0 {
				return
			} else if ts.IsApplied(i) && lex.Macroness(t.Text) > 0 && (ts.At(after).IsSpecifier() || ts.Is(after, "*")) {
				ts[i+1 : after].Mark(lex.Hidden)
				t.Marks |= lex.Claimed
			}
			continue
		}
		if t.Kind != lex.StorageWord || t.Text == "typedef" {
			keepPlainest(ts, names, 0)
			names, star = names[:0], -1
		}
	}
	if !adjacent {
		return
	}
	types, declared := 1, 1
	if typed {
		types = 0
	}
	if ts.Is(i, "(") && isPointerDeclarator(ts, i) || ts.Is(i, "{") {
		declared = 0
	}
	if star < 0 {
		keepPlainest(ts, names, types+declared)
		return
	}
	keepPlainest(ts, names[:star], types)
	keepPlainest(ts, names[star:], declared)
}

// skipTag returns the index of the tag after the struct, union or enum at i, hiding
// the macros around it; or i, if there is none.
func skipTag(ts lex.Tokens, i int) int {
	var buffer [4]int
	names, end := buffer[:0], i+1
	for ; end < len(ts) && (ts[end].Kind == lex.Identifier || ts[end].Marks&lex.Hidden != 0); end++ {
		if ts[end].Marks&lex.Hidden != 0 {
			continue
		}
		if len(names) == 0 && ts.IsApplied(end) && !isPointerDeclarator(ts, end+1) && lex.Macroness(ts[end].Text) > 0 {
			hideMacro(ts, end)
		} else {
			names = append(names, end)
		}
	}
	switch {
	case len(names) == 0:
		return i
	case ts.Is(end, "{"):
		keepPlainest(ts, names, 1)
		return end - 1
	}
	return names[0]
}

// keepPlainest hides all but count of some identifiers, those most like macros first.
func keepPlainest(ts lex.Tokens, names []int, count int) {
	if len(names) <= count {
		return
	}
	slices.SortStableFunc(names, func(a, b int) int { return lex.Macroness(ts[b].Text) - lex.Macroness(ts[a].Text) })
	for _, i := range names[:len(names)-count] {
		hideMacro(ts, i)
	}
}
