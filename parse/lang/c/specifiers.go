package c

import "slices"

// repairSpecifiers leaves one type and one name among the words and stars that start at i.
// If typed, the type lies before them.
func repairSpecifiers(ts tokens, i int, typed bool) {
	var buffer [8]int
	names, star := buffer[:0], -1 // star is how many names lie before the last one
	words, adjacent := 0, false
	for ; i < len(ts); i++ {
		t := &ts[i]
		if t.marks&hidden != 0 {
			continue
		}
		if t.text == "*" {
			star, words = len(names), 0
			continue
		}
		if !t.isSpecifier() {
			break
		}
		words++
		adjacent = adjacent || words > 1
		switch t.kind {
		case tagWord:
			i = skipTag(ts, i)
			typed, words = true, 2
		case typeWord:
			typed = true
		case identifier:
			names = append(names, i)
			// A macro that takes arguments, before the rest of the declaration.
			if after := ts.skip(i + 1); ts.isApplied(i) && macroness(t.text) > 0 && (ts.at(after).isSpecifier() || ts.is(after, "*")) {
				ts[i+1 : after].mark(hidden)
				t.marks |= claimed
			}
			continue
		}
		if t.kind != storageWord || t.text == "typedef" {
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
	if ts.is(i, "(") && ts.isPointerDeclarator(i) || ts.is(i, "{") {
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
func skipTag(ts tokens, i int) int {
	var buffer [4]int
	names, end := buffer[:0], i+1
	for ; end < len(ts) && (ts[end].kind == identifier || ts[end].marks&hidden != 0); end++ {
		if ts[end].marks&hidden != 0 {
			continue
		}
		if len(names) == 0 && ts.isApplied(end) && !ts.isPointerDeclarator(end+1) && macroness(ts[end].text) > 0 {
			hideMacro(ts, end)
		} else {
			names = append(names, end)
		}
	}
	switch {
	case len(names) == 0:
		return i
	case ts.is(end, "{"):
		keepPlainest(ts, names, 1)
		return end - 1
	}
	return names[0]
}

// keepPlainest hides all but count of some identifiers, those most like macros first.
func keepPlainest(ts tokens, names []int, count int) {
	if len(names) <= count {
		return
	}
	slices.SortStableFunc(names, func(a, b int) int { return macroness(ts[b].text) - macroness(ts[a].text) })
	for _, i := range names[:len(names)-count] {
		hideMacro(ts, i)
	}
}
