package c

import (
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// item is one thing at the top level of a file.
type item struct {
	kind    itemKind
	tokens  lex.Tokens
	head    head       // of a function
	old     lex.Tokens // the parameter declarations of an old-style definition
	body    lex.Tokens // with its braces; nil for a prototype
	foreign bool       // it has extern "C" linkage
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
func outline(code lex.Tokens) iter.Seq[item] {
	return func(yield func(item) bool) {
		foreign := 0 // how many of the tokens ahead have extern "C" linkage
		for len(code) > 0 {
			size := preamble(code)
			if size > 0 && code.Is(1, `"C"`) {
				foreign = max(foreign, code.Skip(2))
			} else if size == 0 {
				it := nextItem(code)
				it.foreign = foreign > 0
				if size = len(it.tokens); !yield(it) {
					return
				}
			}
			code, foreign = code[size:], foreign-size
		}
	}
}

// preamble counts the leading tokens that belong to no item.
func preamble(ts lex.Tokens) int {
	switch {
	case ts[0].IsOneOf(";})"):
		return 1
	case ts.Is(0, "extern") && ts.Kind(1) == lex.StringLiteral, ts.Is(0, "namespace") && ts.Is(2, "{"):
		if ts.Is(2, "{") {
			return 3
		}
		return 2
	}
	return 0
}

func nextItem(ts lex.Tokens) item {
	if end := invocationEnd(ts); end > 0 {
		return item{kind: invocationItem, tokens: ts[:end]}
	}
	plain := true // nothing so far rules out a function
	for i := 0; i < len(ts); i = ts.Skip(i) {
		switch t := &ts[i]; {
		case t.Text == "=" || t.Text == "typedef" || t.Text == ",":
			plain = false
		case t.Text == ";":
			if h, ok := findHead(ts[:i]); plain && ok && !h.made {
				return item{kind: functionItem, tokens: ts[:i+1], head: h}
			} else if plain && ok && ts.Skip(h.params) == i {
				return item{kind: invocationItem, tokens: ts[:i+1]}
			}
			return item{tokens: ts[:i+1]}
		case t.Text == "}":
			return item{tokens: ts[:i]}
		case t.Text == "{" && plain && opensTag(ts, i):
			plain = false
		case t.Text == "{" && plain:
			end := bodyEnd(ts, i)
			if h, ok := findHead(ts[:i]); ok {
				return item{kind: functionItem, tokens: ts[:end], head: h, body: ts[i:end]}
			}
			return item{tokens: ts[:end]}
		case t.Text == "(" && plain && ts.Kind(i-1) == lex.Identifier:
			if brace := oldStyleBody(ts, i); brace > 0 {
				end := bodyEnd(ts, brace)
				h := head{start: i - 1, name: i - 1, params: i}
				return item{kind: functionItem, tokens: ts[:end], head: h, old: ts[ts.Skip(i):brace], body: ts[brace:end]}
			}
		}
	}
	return item{tokens: ts}
}

// bodyEnd returns the index after the body that opens at brace.
func bodyEnd(ts lex.Tokens, brace int) int {
	if ts[brace].Reach > 0 {
		return ts.Skip(brace)
	}
	for i := brace + 1; i < len(ts); i++ {
		if ts[i].Col == 0 && ts[i].Text == "}" {
			return i + 1
		} else if ts[i].Col == 0 && ts[i].IsSpecifier() && !ts.Is(i+1, ":") {
			return i
		}
	}
	return len(ts)
}

// invocationEnd returns the size of a leading macro call that ends its line without
// a semicolon and is no part of what follows, or zero.
func invocationEnd(ts lex.Tokens) int {
	if !ts.IsApplied(0) {
		return 0
	}
	end := ts.Skip(1)
	next := ts.At(end)
	if next.Kind == lex.Nothing || next.Line > ts[end-1].Line && next.IsSpecifier() && oldStyleBody(ts, 1) == 0 &&
		(next.Kind != lex.Identifier || next.Line > ts[end-1].Line+1 || next.Text == ts[0].Text) {
		return end
	}
	return 0
}

// opensTag reports whether the brace at i starts the members of a struct, union or enum.
func opensTag(ts lex.Tokens, i int) bool {
	for i--; i >= 0; i-- {
		switch t := &ts[i]; {
		case t.Kind == lex.TagWord:
			return true
		case t.Text == ")" && t.Reach < 0:
			// An attribute, not a list of parameters.
			i += int(t.Reach) - 1
			if ts.Kind(i) != lex.AttributeWord && ts.Kind(i-1) != lex.TagWord {
				return false
			}
		case !t.IsSpecifier() && t.Text != ":":
			return false
		}
	}
	return false
}

// oldStyleBody returns the index of the brace in `(a, b) int a; char *b; {`, or zero.
func oldStyleBody(ts lex.Tokens, open int) int {
	names, after := ts.Inside(open), ts.Skip(open)
	if len(names) == 0 || !ts.At(after).IsSpecifier() {
		return 0
	}
	for i := range names {
		if i%2 == 0 && names[i].Kind != lex.Identifier || i%2 == 1 && names[i].Text != "," {
			return 0
		}
	}
	declared := false
	for i := after; i < min(len(ts), after+32*len(names)); i++ {
		switch t := &ts[i]; {
		case t.Text == "{" && ts.Is(i-1, ";"):
			return i
		case t.Text == "{" || t.Text == "=" || t.Text == ";" && !declared:
			return 0
		case t.Text == ";":
			declared = false
		case ts.IsApplied(i) && !ts.Is(i+2, "*") && !declared:
			return 0
		case t.Kind == lex.Identifier:
			declared = declared || slices.ContainsFunc(names, func(name lex.Token) bool { return name.Text == t.Text })
		}
	}
	return 0
}

// findHead picks, among the parentheses before a body or a semicolon, the list of
// parameters. The others belong to attributes.
func findHead(ts lex.Tokens) (best head, found bool) {
	bestScore := 0
	for i := 0; i < len(ts); i = ts.Skip(i) {
		h, ok := headAt(ts, i)
		if !ok {
			continue
		}
		score, typed, macro := 1, looksLikeParams(ts.Inside(h.params)), lex.Macroness(ts[h.name].Text) > 0
		if typed {
			score += 4
		}
		if !macro {
			score += 2
		}
		// Attributes that follow a declarator come after its closing parenthesis.
		if before := ts.At(h.start - 1); before.IsSpecifier() || before.Text == "*" {
			score++
		}
		untyped := !slices.ContainsFunc(ts[:h.start], func(t lex.Token) bool {
			return t.Kind != lex.StorageWord && t.Kind != lex.QualifierWord
		})
		h.made = h.made || !typed && (macro && !strings.HasPrefix(ts[h.name].Text, "__") || untyped) ||
			untyped && macro
		if score >= bestScore {
			best, bestScore, found = h, score, true
		}
	}
	return best, found
}

// headAt reads the function declarator that starts at i, if one does.
func headAt(ts lex.Tokens, i int) (head, bool) {
	switch {
	case ts.IsApplied(i) && ts.Kind(i-1) != lex.TagWord:
		inner, after := ts.Inside(i+1), ts.Skip(i+1)
		switch {
		case ts.Is(after, "(") && lex.Macroness(ts[i].Text) > 0 && !isPointerDeclarator(ts, i+1) && !isPointerDeclarator(ts, after) &&
			ts.At(i-1).Kind != lex.Nothing && ts.At(i-1).Kind != lex.StorageWord && !isTypeOnly(ts[:i]):
			return head{start: i, name: i, params: after, made: true}, true // int NAME(x)(…)
		case ts.Is(after, "(") || ts.Is(after, "[") || inner.Is(0, "*"):
			return head{}, false // a type before a declarator in parentheses
		case inner.Is(0, "(") && inner.Skip(0) == len(inner) && ts.Kind(i-1) == lex.Identifier:
			return head{start: i - 1, name: i - 1, params: i + 2}, true // int f PROTO((…))
		}
		return head{start: i, name: i, params: i + 1}, true
	case ts.Is(i, "(") && ts.Kind(i-1) != lex.AttributeWord:
		inner, after := ts.Inside(i), ts.Skip(i)
		if len(inner) == 1 && inner[0].Kind == lex.Identifier && ts.Is(after, "(") {
			maker, made := head{}, false
			if ts.Kind(i-1) == lex.Identifier && ts[i-1].End() == ts[i].Start {
				maker, made = headAt(ts, i-1)
			}
			return head{start: i, name: i + 1, params: after}, !made || !maker.made // int (f)(…)
		}
		name := i + 1
		for ts.At(name).IsOneOf("*(") || ts.Kind(name) == lex.QualifierWord {
			name++
		}
		if ts.Is(i+1, "*") && ts.IsApplied(name) && ts.At(after).IsOneOf("([") {
			return head{start: i, name: name, params: name + 1}, true // int (*f(…))(…)
		}
	}
	return head{}, false
}

// isTypeOnly reports whether specifiers still lack a type, so that what follows is one.
func isTypeOnly(specifiers lex.Tokens) bool {
	return !slices.ContainsFunc(specifiers, func(t lex.Token) bool {
		return t.Kind == lex.TypeWord || t.Text == "*" || t.Kind == lex.Identifier && lex.Macroness(t.Text) == 0
	})
}

// isPointerDeclarator reports whether the parentheses at i hold `*name`, perhaps after
// a calling convention.
func isPointerDeclarator(ts lex.Tokens, i int) bool {
	return ts.Is(i+1, "*") || ts.Kind(i+1) == lex.Identifier && ts.Is(i+2, "*") && ts.Is(i+4, ")") && ts.Is(i+5, "(")
}

// looksLikeParams reports whether parentheses hold declarations, not arguments.
func looksLikeParams(inner lex.Tokens) bool {
	first := inner.At(0)
	return len(inner) == 0 || first.IsSpecifier() && first.Kind != lex.Identifier ||
		first.Kind == lex.Identifier && (inner.At(1).IsSpecifier() || inner.Is(1, "*") || inner.Is(1, "(") && inner.Is(2, "*"))
}
