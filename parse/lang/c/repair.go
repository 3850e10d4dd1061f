package c

import (
	"slices"
	"strings"
)

// context is what the innermost bracket holds.
type context uint8

const (
	inFile context = iota // declarations: also the members of a struct, or parameters
	inBlock
	inExpression // arguments, an initialiser or enumerators
)

// repair marks tokens so that the grammar can read what macros would have made valid.
func repair(ts tokens, outer context) {
	hideDecoration(ts)
	type bracket struct {
		end     int
		context context
	}
	open := []bracket{{len(ts), outer}}
	previous := -1 // the last token shown
	for i := range ts {
		for len(open) > 1 && open[len(open)-1].end <= i {
			open = open[:len(open)-1]
		}
		t, here, before := &ts[i], open[len(open)-1].context, ts.at(previous)
		if t.marks&hidden != 0 {
			continue
		}
		starts := before.kind == nothing || before.isOneOf(";{}") || before.marks&terminated != 0
		switch {
		case t.reach > 0:
			open = append(open, bracket{ts.skip(i) - 1, repairGroup(ts, i, previous, here)})
		case t.kind == stringLiteral:
			repairString(ts, i, previous)
		case t.text == "..." && here != inFile && before.text != ",": // case 1 ... 9
			ts[i:min(i+2, len(ts))].mark(hidden)
		case t.text == "goto" && ts.is(i+1, "*"), t.text == "&&" && before.isOneOf("=,{("):
			t.marks |= hidden
		case t.text == ":" && here == inBlock && (ts.is(i+1, "}") || ts.at(i+1).isSpecifier()) && isLabel(ts, i):
			t.marks |= terminated
		case t.kind == identifier && before.text == "]", t.kind == identifier && here == inFile && followsDeclarator(ts, previous):
			hideMacro(ts, i)
		case t.kind == identifier && here == inBlock && (starts || followsControl(ts, previous)) && repairStatement(ts, i):
		case t.isSpecifier() && (starts || before.isOneOf("(,") || before.text == "}"):
			repairSpecifiers(ts, i)
		}
		if t.marks&hidden == 0 {
			previous = i
		}
	}
}

// hideDecoration hides qualifiers and attributes.
func hideDecoration(ts tokens) {
	for i := range ts {
		switch t := &ts[i]; {
		case t.text == "_Atomic" && ts.is(i+1, "("):
			t.marks, ts[i+1].marks = t.marks|hidden, ts[i+1].marks|hidden
			ts[ts.skip(i+1)-1].marks |= hidden
		case t.kind == qualifierWord:
			t.marks |= hidden
		case t.text == "[" && ts.is(i+1, "["):
			ts[i:ts.skip(i)].mark(hidden | claimed)
		case t.kind == attributeWord && t.marks&hidden == 0:
			group := i + 1
			for ts.kind(group) == qualifierWord || ts.is(group, "goto") {
				group++
			}
			if !ts.is(group, "(") {
				t.kind = identifier
				continue
			}
			ts[i+1 : ts.skip(group)].mark(hidden)
			switch {
			case strings.Contains(t.text, "typeof"):
				t.kind = typeWord
			case strings.Contains(t.text, "offsetof"):
				t.marks |= zeroed
			case strings.Contains(t.text, "asm"): // its operands may hold calls
				t.marks |= hidden
			default:
				ts[i:ts.skip(group)].mark(hidden | claimed)
			}
		}
	}
}

// hideMacro hides the identifier at i, with its arguments if it has any.
func hideMacro(ts tokens, i int) {
	ts[i].marks |= hidden
	if ts.is(i+1, "(") && !isPointerDeclarator(ts.inside(i+1)) {
		ts[i+1 : ts.skip(i+1)].mark(hidden)
	}
}

// isLabel reports whether the colon at i ends a label or a simple case.
func isLabel(ts tokens, i int) bool {
	return ts.is(i-1, "default") || ts.is(i-2, "case") || ts.kind(i-1) == identifier && ts.at(i-2).isOneOf(";{}")
}

// followsControl reports whether a statement starts after the token at i.
func followsControl(ts tokens, i int) bool {
	t := ts.at(i)
	head := ts.at(i + int(t.reach) - 1).text
	return t.text == "else" || t.text == "do" || t.text == ":" && isLabel(ts, i) ||
		t.text == ")" && (head == "if" || head == "for" || head == "while")
}

// followsDeclarator reports whether the token at i closes the parameters in `(*f)(…)`.
func followsDeclarator(ts tokens, i int) bool {
	return ts.is(i, ")") && ts.is(i+int(ts[i].reach)-1, ")")
}

// repairGroup mends the bracket that opens at i, and returns what it holds.
func repairGroup(ts tokens, i, previous int, here context) context {
	before, inner := ts.at(previous), ts.inside(i)
	switch ts[i].text {
	case "[":
		return inExpression
	case "(":
		switch {
		case ts.is(ts.skip(i), "(") && inner.kind(0) == identifier && inner.is(1, "*") && len(inner) <= 3 &&
			(here == inFile || macroness(inner[0].text) > 0):
			inner[0].marks |= hidden // a calling convention
		case before.kind == identifier && here != inFile && !ts.at(previous-1).isSpecifier():
			repairArguments(inner)
		case here == inFile && ts.is(i+1, "(") && inner.skip(0) == len(inner) && ts[i].marks&hidden == 0:
			inner[0].marks, inner[len(inner)-1].marks = inner[0].marks|hidden, inner[len(inner)-1].marks|hidden
		}
		if here == inFile && !before.isOneOf("=") {
			return inFile
		}
		return inExpression
	}
	caster := ts.at(previous + int(before.reach) - 1)
	switch {
	case opensTag(ts, i):
		if ts.is(i-1, "enum") || ts.is(i-2, "enum") {
			return inExpression
		}
		return inFile
	case before.text == "(":
		return inBlock
	case before.text == "=" || here == inExpression ||
		before.text == ")" && (caster.text == "return" || caster.kind == punctuation && caster.text != ")"):
		// A table of constants can be huge, and tells nothing.
		if here != inExpression && !slices.ContainsFunc(inner, func(t token) bool { return t.kind == identifier }) {
			inner.mark(hidden)
		}
		return inExpression
	}
	return inBlock
}

// repairArguments replaces the arguments that only a macro could take: types,
// operators, statements and nothing at all.
func repairArguments(list tokens) {
	for start := 0; start < len(list); {
		end := start
		for end < len(list) && list[end].text != "," {
			end = list.skip(end)
		}
		argument := list[start:end]
		first, last := argument.at(0), argument.at(len(argument)-1)
		switch {
		case len(argument) == 0:
			list[end].marks |= hidden
		case first.isSpecifier() && first.kind != identifier, first.kind == controlWord && !isOperatorWord(first.text),
			first.isOneOf(".{"), last.kind == punctuation && !last.isOneOf(")]}") && last.text != "++" && last.text != "--",
			first.kind == identifier && argument.kind(1) == identifier && last.kind != stringLiteral:
			argument.mark(hidden)
			first.marks = first.marks&^hidden | zeroed
		}
		if start = end + 1; start == len(list) {
			list[end].marks |= hidden
		}
	}
}

func isOperatorWord(word string) bool { return word == "sizeof" || word[0] == '_' }

// repairString hides what is joined to the string at i, as in "%" PRIu64 "\n".
func repairString(ts tokens, i, previous int) {
	before := ts.at(previous)
	if before.kind == identifier || before.kind == stringLiteral ||
		before.text == ")" && ts.kind(previous+int(before.reach)-1) == identifier {
		ts[i].marks |= hidden
	}
	for i++; ts.kind(i) == identifier; i++ {
		if hideMacro(ts, i); ts.is(i+1, "(") {
			i = ts.skip(i+1) - 1
		}
	}
}

// repairStatement ends a macro that starts a statement at i and lacks a semicolon,
// such as the head of a loop. It reports whether there was one.
func repairStatement(ts tokens, i int) bool {
	last := i
	if ts.is(i+1, "(") {
		last = ts.skip(i+1) - 1
	}
	next := ts.at(last + 1)
	newLine := next.line > ts[last].line
	switch {
	case next.isOneOf("{}") || next.kind == controlWord || next.kind == nothing:
	case last > i && next.text == "*" && macroness(ts[i].text) > 0 && !newLine && ts.kind(last+2) == identifier:
		ts[i+1 : last+1].mark(hidden) // LIST_OF(x) *name
		return false
	case last > i && next.isWord() && !newLine && macroness(ts[i].text) > 0 && ts.at(last+2).isOneOf(";,["):
		ts[i+1 : last+1].mark(hidden) // VECTOR(x) name;
		return false
	case last > i && next.isWord():
	case last == i && newLine && next.isWord() && macroness(ts[i].text) > 0:
	default:
		return false
	}
	ts[last].marks |= terminated
	return true
}

// repairSpecifiers leaves one type and one name among the words and stars that start at i.
func repairSpecifiers(ts tokens, i int) {
	var buffer [8]int
	names, typed, star := buffer[:0], false, -1 // star is how many names lie before the last one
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
		switch {
		case t.kind == tagWord:
			i = skipTag(ts, i)
			typed, words = true, 2
		case t.kind == typeWord:
			typed = true
		case t.kind == identifier:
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
	if ts.is(i, "(") && isPointerDeclarator(ts.inside(i)) || ts.is(i, "{") {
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
		if len(names) == 0 && ts.isApplied(end) && !isPointerDeclarator(ts.inside(end+1)) && macroness(ts[end].text) > 0 {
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
