package c

import (
	"iter"
	"slices"
	"strings"
)

// item is one thing at the top level of a file.
type item struct {
	kind   itemKind
	tokens tokens
	head   head   // of a function
	old    tokens // the parameter declarations of an old-style definition
	body   tokens // with its braces; nil for a prototype
}

type itemKind uint8

const (
	declarationItem itemKind = iota
	functionItem
	invocationItem // of a macro
)

// head locates the parts of a function's declaration among the tokens of its item.
type head struct {
	start  int // of the declarator: the specifiers lie before it
	name   int
	params int  // the opening parenthesis
	made   bool // the name is a macro that makes the real one from the group after it
}

// outline cuts code into items.
func outline(code tokens) iter.Seq[item] {
	return func(yield func(item) bool) {
		for len(code) > 0 {
			size := preamble(code)
			if size == 0 {
				it := nextItem(code)
				if size = len(it.tokens); !yield(it) {
					return
				}
			}
			code = code[size:]
		}
	}
}

// preamble counts the leading tokens that belong to no item.
func preamble(ts tokens) int {
	switch {
	case ts[0].isOneOf(";})"):
		return 1
	case ts.is(0, "extern") && ts.kind(1) == stringLiteral, ts.is(0, "namespace") && ts.is(2, "{"):
		if ts.is(2, "{") {
			return 3
		}
		return 2
	}
	return 0
}

func nextItem(ts tokens) item {
	if end := invocationEnd(ts); end > 0 {
		return item{kind: invocationItem, tokens: ts[:end]}
	}
	plain := true // nothing so far rules out a function
	for i := 0; i < len(ts); i = ts.skip(i) {
		switch t := &ts[i]; {
		case t.text == "=" || t.text == "typedef" || t.text == ",":
			plain = false
		case t.text == ";":
			if h, ok := findHead(ts[:i]); plain && ok && !h.made {
				return item{kind: functionItem, tokens: ts[:i+1], head: h}
			} else if plain && ok && ts.skip(h.params) == i {
				return item{kind: invocationItem, tokens: ts[:i+1]}
			}
			return item{tokens: ts[:i+1]}
		case t.text == "}":
			return item{tokens: ts[:i]}
		case t.text == "{" && plain && opensTag(ts, i):
			plain = false
		case t.text == "{" && plain:
			end := bodyEnd(ts, i)
			if h, ok := findHead(ts[:i]); ok {
				return item{kind: functionItem, tokens: ts[:end], head: h, body: ts[i:end]}
			}
			return item{tokens: ts[:end]}
		case t.text == "(" && plain && ts.kind(i-1) == identifier:
			if brace := oldStyleBody(ts, i); brace > 0 {
				end := bodyEnd(ts, brace)
				h := head{start: i - 1, name: i - 1, params: i}
				return item{kind: functionItem, tokens: ts[:end], head: h, old: ts[ts.skip(i):brace], body: ts[brace:end]}
			}
		}
	}
	return item{tokens: ts}
}

// bodyEnd returns the index after the body that opens at brace.
func bodyEnd(ts tokens, brace int) int {
	if ts[brace].reach > 0 {
		return ts.skip(brace)
	}
	for i := brace + 1; i < len(ts); i++ {
		if ts[i].col == 0 && ts[i].text == "}" {
			return i + 1
		} else if ts[i].col == 0 && ts[i].isSpecifier() && !ts.is(i+1, ":") {
			return i
		}
	}
	return len(ts)
}

// invocationEnd returns the size of a leading macro call that ends its line without
// a semicolon and is no part of what follows, or zero.
func invocationEnd(ts tokens) int {
	if !ts.isApplied(0) {
		return 0
	}
	end := ts.skip(1)
	next := ts.at(end)
	if next.kind == nothing || next.line > ts[end-1].line && next.isSpecifier() && oldStyleBody(ts, 1) == 0 &&
		(next.kind != identifier || next.line > ts[end-1].line+1 || next.text == ts[0].text) {
		return end
	}
	return 0
}

// opensTag reports whether the brace at i starts the members of a struct, union or enum.
func opensTag(ts tokens, i int) bool {
	for i--; i >= 0; i-- {
		switch t := &ts[i]; {
		case t.kind == tagWord:
			return true
		case t.text == ")" && t.reach < 0:
			// An attribute, not a list of parameters.
			i += int(t.reach) - 1
			if ts.kind(i) != attributeWord && ts.kind(i-1) != tagWord {
				return false
			}
		case !t.isSpecifier() && t.text != ":":
			return false
		}
	}
	return false
}

// oldStyleBody returns the index of the brace in `(a, b) int a; char *b; {`, or zero.
func oldStyleBody(ts tokens, open int) int {
	names, after := ts.inside(open), ts.skip(open)
	if len(names) == 0 || !ts.at(after).isSpecifier() {
		return 0
	}
	for i := range names {
		if i%2 == 0 && names[i].kind != identifier || i%2 == 1 && names[i].text != "," {
			return 0
		}
	}
	declared := false
	for i := after; i < min(len(ts), after+32*len(names)); i++ {
		switch t := &ts[i]; {
		case t.text == "{" && ts.is(i-1, ";"):
			return i
		case t.text == "{" || t.text == "=" || t.text == ";" && !declared:
			return 0
		case t.text == ";":
			declared = false
		case ts.isApplied(i) && !ts.is(i+2, "*") && !declared:
			return 0
		case t.kind == identifier:
			declared = declared || slices.ContainsFunc(names, func(name token) bool { return name.text == t.text })
		}
	}
	return 0
}

// findHead picks, among the parentheses before a body or a semicolon, the list of
// parameters. The others belong to attributes.
func findHead(ts tokens) (best head, found bool) {
	bestScore := 0
	for i := 0; i < len(ts); i = ts.skip(i) {
		h, ok := headAt(ts, i)
		if !ok {
			continue
		}
		score, typed, macro := 1, looksLikeParams(ts.inside(h.params)), macroness(ts[h.name].text) > 0
		if typed {
			score += 4
		}
		if !macro {
			score += 2
		}
		// Attributes that follow a declarator come after its closing parenthesis.
		if before := ts.at(h.start - 1); before.isSpecifier() || before.text == "*" {
			score++
		}
		untyped := !slices.ContainsFunc(ts[:h.start], func(t token) bool {
			return t.kind != storageWord && t.kind != qualifierWord
		})
		h.made = h.made || !typed && (macro && !strings.HasPrefix(ts[h.name].text, "__") || untyped) ||
			untyped && macro
		if score >= bestScore {
			best, bestScore, found = h, score, true
		}
	}
	return best, found
}

// headAt reads the function declarator that starts at i, if one does.
func headAt(ts tokens, i int) (head, bool) {
	switch {
	case ts.isApplied(i) && ts.kind(i-1) != tagWord:
		inner, after := ts.inside(i+1), ts.skip(i+1)
		switch {
		case ts.is(after, "(") && macroness(ts[i].text) > 0 && !ts.isPointerDeclarator(i+1) && !ts.isPointerDeclarator(after) &&
			ts.at(i-1).kind != nothing && ts.at(i-1).kind != storageWord && !isTypeOnly(ts[:i]):
			return head{start: i, name: i, params: after, made: true}, true // int NAME(x)(…)
		case ts.is(after, "(") || ts.is(after, "[") || inner.is(0, "*"):
			return head{}, false // a type before a declarator in parentheses
		case inner.is(0, "(") && inner.skip(0) == len(inner) && ts.kind(i-1) == identifier:
			return head{start: i - 1, name: i - 1, params: i + 2}, true // int f PROTO((…))
		}
		return head{start: i, name: i, params: i + 1}, true
	case ts.is(i, "(") && ts.kind(i-1) != attributeWord:
		inner, after := ts.inside(i), ts.skip(i)
		if len(inner) == 1 && inner[0].kind == identifier && ts.is(after, "(") {
			maker, made := head{}, false
			if ts.kind(i-1) == identifier && ts[i-1].end() == ts[i].start {
				maker, made = headAt(ts, i-1)
			}
			return head{start: i, name: i + 1, params: after}, !made || !maker.made // int (f)(…)
		}
		name := i + 1
		for ts.at(name).isOneOf("*(") || ts.kind(name) == qualifierWord {
			name++
		}
		if ts.is(i+1, "*") && ts.isApplied(name) && ts.at(after).isOneOf("([") {
			return head{start: i, name: name, params: name + 1}, true // int (*f(…))(…)
		}
	}
	return head{}, false
}

// isTypeOnly reports whether specifiers still lack a type, so that what follows is one.
func isTypeOnly(specifiers tokens) bool {
	return !slices.ContainsFunc(specifiers, func(t token) bool {
		return t.kind == typeWord || t.text == "*" || t.kind == identifier && macroness(t.text) == 0
	})
}

// isPointerDeclarator reports whether the parentheses at i hold `*name`, perhaps after
// a calling convention.
func (ts tokens) isPointerDeclarator(i int) bool {
	return ts.is(i+1, "*") || ts.kind(i+1) == identifier && ts.is(i+2, "*") && ts.is(i+4, ")") && ts.is(i+5, "(")
}

// looksLikeParams reports whether parentheses hold declarations, not arguments.
func looksLikeParams(inner tokens) bool {
	first := inner.at(0)
	return len(inner) == 0 || first.isSpecifier() && first.kind != identifier ||
		first.kind == identifier && (inner.at(1).isSpecifier() || inner.is(1, "*") || inner.is(1, "(") && inner.is(2, "*"))
}
