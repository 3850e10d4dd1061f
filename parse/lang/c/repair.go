package c

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// context is what the innermost bracket holds.
type context uint8

const (
	inFile context = iota // declarations: also the members of a struct, or parameters
	inBlock
	inExpression // arguments, an initialiser or enumerators
)

// repair marks tokens so that the grammar can read what macros would have made valid.
func repair(ts lex.Tokens, outer context) {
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
		t, here, before := &ts[i], open[len(open)-1].context, ts.At(previous)
		if t.Marks&lex.Hidden != 0 {
			continue
		}
		starts := before.Kind == lex.Nothing || before.IsOneOf(";{}") || before.Marks&lex.Terminated != 0
		switch {
		case t.Reach > 0 && t.Text == "(" && ts.Is(i+1, "{") && ts.Skip(i+1) == ts.Skip(i)-1 && before.Kind != lex.Identifier:
			t.Marks |= lex.Zeroed | lex.Nested
			i = ts.Skip(i) - 1
		case t.Reach > 0:
			open = append(open, bracket{ts.Skip(i) - 1, repairGroup(ts, i, previous, here)})
		case t.Kind == lex.StringLiteral:
			repairString(ts, i, previous)
		case t.Kind == lex.Constant:
			ts[i+1 : ts.ConstantEnd(i)].Mark(lex.Hidden)
		case t.Text == "..." && here != inFile && before.Text != ",": // case 1 ... 9
			ts[i:min(ts.Skip(i+1), len(ts))].Mark(lex.Hidden)
		case ts.TakesLabel(i):
			t.Marks |= lex.Hidden | lex.Claimed
		case t.Text == "goto" && ts.Is(i+1, "*"),
			t.Text == "=" && ts.Is(i+1, ";"), // the value is in an included file
			ts.IsApplied(i) && (before.Text == "if" || before.Text == "while"):
			t.Marks |= lex.Hidden
		case t.Text == ":" && here == inFile && ts.Kind(i+1) == lex.Constant && ts.At(i+2).IsOneOf(";,"): // a bit-field
			ts[i : i+2].Mark(lex.Hidden)
		case t.Kind == lex.Identifier && len(open) == 1 && here == inFile && starts && ts.Is(i+2, "*") && ts.Is(i+5, "(") && ts.IsApplied(i) && ts.Is(ts.Skip(i+5), "="):
			t.Kind = lex.TypeWord // type (*pointer)(…) = …, which the grammar takes for an assignment
		case t.Kind == lex.Identifier && here == inFile && starts && standsAlone(ts, i):
			hideMacro(ts, i)
		case t.Text == ":" && here == inBlock && (ts.Is(i+1, "}") || ts.At(i+1).IsSpecifier()) && isLabel(ts, i):
			t.Marks |= lex.Terminated
		case here == inFile && before.Text == ")" && ts.IsApplied(i) && ts.Is(i+2, "(") && !followsDeclarator(ts, previous):
			t.Marks |= lex.Hidden // (*f) PROTO((…))
		case t.Kind == lex.Identifier && before.Text == "]", t.Kind == lex.Identifier && here == inFile && followsDeclarator(ts, previous):
			hideMacro(ts, i)
		case t.Kind == lex.Identifier && here == inBlock && (starts || followsControl(ts, previous)) && repairStatement(ts, i):
		case t.IsSpecifier() && (starts || before.IsOneOf("(,")):
			repairSpecifiers(ts, i, before.Text == "}" && opensTag(ts, previous+int(before.Reach)))
		}
		if t.Marks&lex.Hidden == 0 {
			previous = i
		}
	}
}

// hideDecoration hides qualifiers and attributes.
func hideDecoration(ts lex.Tokens) {
	for i := range ts {
		switch t := &ts[i]; {
		case t.Text == "_Atomic" && ts.Is(i+1, "("):
			t.Marks, ts[i+1].Marks = t.Marks|lex.Hidden, ts[i+1].Marks|lex.Hidden
			ts[ts.Skip(i+1)-1].Marks |= lex.Hidden
		case t.Kind == lex.QualifierWord:
			t.Marks |= lex.Hidden
		case t.Text == "[" && ts.Is(i+1, "["):
			ts[i:ts.Skip(i)].Mark(lex.Hidden | lex.Claimed)
		case t.Kind == lex.AttributeWord && t.Marks&lex.Hidden == 0:
			group := i + 1
			for ts.Kind(group) == lex.QualifierWord || ts.Is(group, "goto") {
				group++
			}
			if !ts.Is(group, "(") {
				t.Kind = lex.Identifier
				continue
			}
			ts[i+1 : ts.Skip(group)].Mark(lex.Hidden)
			switch {
			case strings.Contains(t.Text, "typeof"):
				t.Kind = lex.TypeWord
			case strings.Contains(t.Text, "offsetof"):
				t.Marks |= lex.Zeroed
			case strings.Contains(t.Text, "asm"): // its operands may hold calls
				t.Marks |= lex.Hidden
			default:
				ts[i:ts.Skip(group)].Mark(lex.Hidden | lex.Claimed)
			}
		}
	}
}

// hideMacro hides the identifier at i, with its arguments if it has any.
func hideMacro(ts lex.Tokens, i int) {
	ts[i].Marks |= lex.Hidden
	if ts.Is(i+1, "(") && !isPointerDeclarator(ts, i+1) {
		ts[i+1 : ts.Skip(i+1)].Mark(lex.Hidden)
	}
}

// standsAlone reports whether the identifier at i is a macro that makes whole members
// or declarations.
func standsAlone(ts lex.Tokens, i int) bool {
	after := i + 1
	if ts.IsApplied(i) {
		after = ts.Skip(i + 1)
	}
	next := ts.At(after)
	return next.Text == "}" || next.Kind == lex.Nothing && !ts.Is(after-1, ")") && lex.Macroness(ts[i].Text) > 0 && i == 0 ||
		lex.Macroness(ts[i].Text) > 0 && next.Line > ts[after-1].Line && next.IsSpecifier() && !ts.At(after+1).IsOneOf(";,[=")
}

// isLabel reports whether the colon at i ends a label or a simple case.
func isLabel(ts lex.Tokens, i int) bool {
	return ts.Is(i-1, "default") || ts.Is(i-2, "case") || ts.Kind(i-1) == lex.Identifier && ts.At(i-2).IsOneOf(";{}")
}

// followsControl reports whether a statement starts after the token at i.
func followsControl(ts lex.Tokens, i int) bool {
	t := ts.At(i)
	head := ts.At(i + int(t.Reach) - 1).Text
	return t.Text == "else" || t.Text == "do" || t.Text == ":" && isLabel(ts, i) ||
		t.Text == ")" && (head == "if" || head == "for" || head == "while")
}

// followsDeclarator reports whether the token at i closes the parameters in `(*f)(…)`.
func followsDeclarator(ts lex.Tokens, i int) bool {
	return ts.Is(i, ")") && ts.Is(i+int(ts[i].Reach)-1, ")")
}

var callingConventions = map[string]bool{"__cdecl": true, "__stdcall": true, "__fastcall": true}

// repairGroup mends the bracket that opens at i, and returns what it holds.
func repairGroup(ts lex.Tokens, i, previous int, here context) context {
	before, inner := ts.At(previous), ts.Inside(i)
	switch ts[i].Text {
	case "[":
		return inExpression
	case "(":
		switch {
		case ts.Is(ts.Skip(i), "(") && inner.Kind(0) == lex.Identifier && inner.Is(1, "*") && len(inner) <= 3 &&
			(here == inFile || lex.Macroness(inner[0].Text) > 0 && (len(inner) == 3 || !strings.HasPrefix(inner[0].Text, "__") || callingConventions[inner[0].Text])):
			inner[0].Marks |= lex.Hidden // a calling convention
		case ts.Is(ts.Skip(i), "(") && len(inner) == 2 && inner.Kind(0) == lex.Identifier && inner.Kind(1) == lex.Identifier:
			inner[0].Marks |= lex.Hidden
		case here != inFile && before.Kind != lex.Identifier && len(inner) == 2 && inner.Kind(1) == lex.Identifier &&
			inner.Kind(0) == lex.Identifier && lex.Macroness(inner[0].Text) > 0:
			inner[0].Marks |= lex.Hidden // (__force u32)x
		case ts.Is(ts.Skip(i), "(") && inner.Is(0, "*"): // a pointer to a function, not arguments
		case before.Kind == lex.Identifier && here != inFile && !isDeclared(ts, previous):
			repairArguments(inner)
		case here == inFile && ts.Is(i+1, "(") && inner.Skip(0) == len(inner) && ts[i].Marks&lex.Hidden == 0:
			inner[0].Marks, inner[len(inner)-1].Marks = inner[0].Marks|lex.Hidden, inner[len(inner)-1].Marks|lex.Hidden
		}
		if here == inFile && !before.IsOneOf("=") {
			return inFile
		}
		return inExpression
	}
	caster := ts.At(previous + int(before.Reach) - 1)
	switch {
	case opensTag(ts, i):
		if ts.Is(i-1, "enum") || ts.Is(i-2, "enum") {
			hideListings(inner)
			return inExpression
		}
		return inFile
	case before.Text == "=" || here == inExpression ||
		before.Text == ")" && (caster.Text == "return" || caster.Kind == lex.Punctuation && caster.Text != ")"):
		if here != inExpression && inner.IsHugeTable() {
			inner.Mark(lex.Hidden)
		}
		separateMacros(inner)
		return inExpression
	}
	return inBlock
}

// hideListings hides the macros among enumerators that make some of their own.
//
//	enum kind { NONE, KINDS(AS_ENUMERATOR) LAST };
func hideListings(items lex.Tokens) {
	for i, starts := 0, true; i < len(items); i = items.Skip(i) {
		isListing := starts && items.Kind(i) == lex.Identifier && (items.IsApplied(i) || items.Kind(i+1) == lex.Identifier && items[i+1].Line > items[i].Line)
		if starts = isListing || items.Is(i, ","); !isListing {
			continue
		}
		if hideMacro(items, i); items.IsApplied(i) {
			i++
		}
		if items.Is(items.Skip(i), ",") {
			items[items.Skip(i)].Marks |= lex.Hidden
		}
	}
}

// separateMacros ends the items of an initialiser that are macros which bring their own comma.
//
//	{ SLEEP_OPS(suspend, resume)
//	  .prepare = prepare }
func separateMacros(items lex.Tokens) {
	for i := 0; i < len(items); i = items.Skip(i) {
		last := items.Skip(i+1) - 1
		starts := i == 0 || items.Is(i-1, ",") || items[i-1].Marks&lex.Separated != 0
		if starts && items.IsApplied(i) && lex.Macroness(items[i].Text) > 0 && items.At(last+1).Line > items[last].Line &&
			(items.Is(last+1, ".") || items.IsApplied(last+1)) {
			items[last].Marks |= lex.Separated
		}
	}
}

// isDeclared reports whether the identifier at i follows a type.
func isDeclared(ts lex.Tokens, i int) bool {
	before := i - 1
	for ts.Is(before, "*") {
		before--
	}
	t := ts.At(before)
	return t.IsSpecifier() && t.Marks&lex.Terminated == 0 && (before == i-1 || t.Kind != lex.Identifier || ts.At(before-1).IsOneOf(";{}") ||
		ts.At(before-1).IsSpecifier())
}

// repairArguments replaces the arguments that only a macro could take: types,
// operators, statements and nothing at all.
func repairArguments(list lex.Tokens) {
	for start := 0; start < len(list); {
		end := start
		for end < len(list) && list[end].Text != "," {
			end = list.Skip(end)
		}
		argument := list[start:end]
		first, last := argument.At(0), argument.At(len(argument)-1)
		switch {
		case len(argument) == 0:
			list[end].Marks |= lex.Hidden
		case first.IsSpecifier() && first.Kind != lex.Identifier, first.Kind == lex.ControlWord && !isOperatorWord(first.Text),
			first.IsOneOf(".{"), last.Kind == lex.Punctuation && !last.IsOneOf(")]}") && last.Text != "++" && last.Text != "--",
			first.Kind == lex.Identifier && argument.Kind(1) == lex.Identifier && last.Kind != lex.StringLiteral:
			argument.Mark(lex.Hidden)
			first.Marks = first.Marks&^lex.Hidden | lex.Zeroed
		case first.Kind == lex.Identifier && last.Kind == lex.StringLiteral: // LEVEL PREFIX "text"
			for i := 1; argument.Kind(i) == lex.Identifier && !argument.IsApplied(i); i++ {
				argument[i].Marks |= lex.Hidden
			}
		}
		if start = end + 1; start == len(list) {
			list[end].Marks |= lex.Hidden
		}
	}
}

func isOperatorWord(word string) bool { return word == "sizeof" || word[0] == '_' }

// repairString hides what is joined to the string at i, as in "%" PRIu64 "\n".
func repairString(ts lex.Tokens, i, previous int) {
	before := ts.At(previous)
	if before.Kind == lex.Identifier || before.Kind == lex.StringLiteral ||
		before.Text == ")" && ts.Kind(previous+int(before.Reach)-1) == lex.Identifier {
		ts[i].Marks |= lex.Hidden
	}
	for i++; ts.Kind(i) == lex.Identifier; i++ {
		if hideMacro(ts, i); ts.Is(i+1, "(") {
			i = ts.Skip(i+1) - 1
		}
	}
}

// repairStatement ends a macro that starts a statement at i and lacks a semicolon,
// such as the head of a loop. It reports whether there was one.
func repairStatement(ts lex.Tokens, i int) bool {
	last := i
	if ts.Is(i+1, "(") {
		last = ts.Skip(i+1) - 1
	}
	next := ts.At(last + 1)
	newLine := next.Line > ts[last].Line
	switch {
	case last == i+4 && ts.Is(i+2, "*") && next.Text == "(":
		ts[i].Kind = lex.TypeWord // type (*pointer)(…), which the grammar takes for two calls
		return false
	case next.IsOneOf("{}") || next.Kind == lex.ControlWord || next.Kind == lex.Nothing:
	case last > i && next.Text == "*" && lex.Macroness(ts[i].Text) > 0 && !newLine && ts.Kind(last+2) == lex.Identifier:
		ts[i+1 : last+1].Mark(lex.Hidden) // LIST_OF(x) *name
		return false
	case last > i && next.IsWord() && !newLine && lex.Macroness(ts[i].Text) > 0 && ts.At(last+2).IsOneOf(";,["):
		ts[i+1 : last+1].Mark(lex.Hidden) // VECTOR(x) name;
		return false
	case last > i && next.IsWord():
	case last == i && newLine && next.IsWord() && lex.Macroness(ts[i].Text) > 0:
	default:
		return false
	}
	ts[last].Marks |= lex.Terminated
	return true
}
