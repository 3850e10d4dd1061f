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
	for i := 0; i < len(ts); i++ {
		for len(open) > 1 && open[len(open)-1].end <= i {
			open = open[:len(open)-1]
		}
		t, here, before := &ts[i], open[len(open)-1].context, ts.at(previous)
		if t.marks&hidden != 0 {
			continue
		}
		starts := before.kind == nothing || before.isOneOf(";{}") || before.marks&terminated != 0
		switch {
		case t.reach > 0 && t.text == "(" && ts.is(i+1, "{") && ts.skip(i+1) == ts.skip(i)-1 && before.kind != identifier:
			t.marks |= zeroed | nested
			i = ts.skip(i) - 1
		case t.reach > 0:
			open = append(open, bracket{ts.skip(i) - 1, repairGroup(ts, i, previous, here)})
		case t.kind == stringLiteral:
			repairString(ts, i, previous)
		case t.text == "..." && here != inFile && before.text != ",": // case 1 ... 9
			ts[i:min(i+2, len(ts))].mark(hidden)
		case t.text == "goto" && ts.is(i+1, "*"), t.text == "&&" && before.isOneOf("=,{("),
			t.text == "=" && ts.is(i+1, ";"), // the value is in an included file
			ts.isApplied(i) && (before.text == "if" || before.text == "while"):
			t.marks |= hidden
		case t.text == ":" && here == inFile && ts.kind(i+1) == constant && ts.at(i+2).isOneOf(";,"): // a bit-field
			ts[i : i+2].mark(hidden)
		case t.kind == identifier && here == inFile && starts && standsAlone(ts, i):
			hideMacro(ts, i)
		case t.text == ":" && here == inBlock && (ts.is(i+1, "}") || ts.at(i+1).isSpecifier()) && isLabel(ts, i):
			t.marks |= terminated
		case here == inFile && before.text == ")" && ts.isApplied(i) && ts.is(i+2, "(") && !followsDeclarator(ts, previous):
			t.marks |= hidden // (*f) PROTO((…))
		case t.kind == identifier && before.text == "]", t.kind == identifier && here == inFile && followsDeclarator(ts, previous):
			hideMacro(ts, i)
		case t.kind == identifier && here == inBlock && (starts || followsControl(ts, previous)) && repairStatement(ts, i):
		case t.isSpecifier() && (starts || before.isOneOf("(,")):
			repairSpecifiers(ts, i, before.text == "}" && opensTag(ts, previous+int(before.reach)))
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
	if ts.is(i+1, "(") && !ts.isPointerDeclarator(i+1) {
		ts[i+1 : ts.skip(i+1)].mark(hidden)
	}
}

// standsAlone reports whether the identifier at i is a macro that makes whole members
// or declarations.
func standsAlone(ts tokens, i int) bool {
	after := i + 1
	if ts.isApplied(i) {
		after = ts.skip(i + 1)
	}
	next := ts.at(after)
	return next.text == "}" || next.kind == nothing && !ts.is(after-1, ")") && macroness(ts[i].text) > 0 && i == 0 ||
		macroness(ts[i].text) > 0 && next.line > ts[after-1].line && next.isSpecifier() && !ts.at(after+1).isOneOf(";,[=")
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
		case ts.is(ts.skip(i), "(") && len(inner) == 2 && inner.kind(0) == identifier && inner.kind(1) == identifier:
			inner[0].marks |= hidden
		case ts.is(ts.skip(i), "(") && inner.is(0, "*"): // a pointer to a function, not arguments
		case before.kind == identifier && here != inFile && !isDeclared(ts, previous):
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

// isDeclared reports whether the identifier at i follows a type.
func isDeclared(ts tokens, i int) bool {
	before := i - 1
	for ts.is(before, "*") {
		before--
	}
	t := ts.at(before)
	return t.isSpecifier() && t.marks&terminated == 0 && (before == i-1 || t.kind != identifier || ts.at(before-1).isOneOf(";{}") ||
		ts.at(before-1).isSpecifier())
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
	case last == i+4 && ts.is(i+2, "*") && next.text == "(":
		ts[i].kind = typeWord // type (*pointer)(…), which the grammar takes for two calls
		return false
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
