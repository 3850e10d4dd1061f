package ecmascript

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var (
	javascriptGrammar = syntax.Bundled(javascript.GetLanguage)
	typescriptGrammar = syntax.Bundled(typescript.GetLanguage)
	tsxGrammar        = syntax.Bundled(tsx.GetLanguage)
)

// maxRepairs bounds the rounds of repair: one error can hide the tokens of the next.
const maxRepairs = 3

// parse returns the best tree that it can get. The grammars reject some valid code,
// which is then respelled, byte for byte, in a form that they accept.
func parse(file string, src []byte) *syntax.Tree {
	switch {
	case strings.EqualFold(path.Ext(file), ".tsx"):
		return parseRepaired(tsxGrammar, src)
	case isTypeScript(file):
		return parseRepaired(typescriptGrammar, src)
	}
	tree := parseRepaired(javascriptGrammar, src)
	if tree.Root().HasError() { // perhaps it has Flow annotations, which read like TypeScript
		if typed := parseRepaired(tsxGrammar, src); damage(typed) < damage(tree) {
			return typed
		}
	}
	return tree
}

func parseRepaired(grammar *syntax.Grammar, src []byte) *syntax.Tree {
	best := grammar.Parse(src)
	if !best.Root().HasError() {
		return best
	}
	tree, text := best, src
	var bestText []byte
	for range maxRepairs {
		patched := bytes.Clone(text)
		respell(patched, tokens(tree))
		if bytes.Equal(patched, text) {
			break
		}
		tree, text = grammar.Parse(patched), patched
		if damage(tree) < damage(best) {
			best, bestText = tree, patched
		}
		if !tree.Root().HasError() {
			break
		}
	}
	copy(bestText, src) // no offset or line has moved, so the tree can show the true spelling
	return best
}

// damage measures the text that a tree could not place.
func damage(tree *syntax.Tree) int {
	total := 0
	for n := range tree.Errors() {
		total += 1 + len(n.Text())
	}
	return total
}

// tokens returns the leaves of a tree without its comments, between absent nodes.
func tokens(tree *syntax.Tree) []syntax.Node {
	leaves := []syntax.Node{{}}
	for n := range tree.Root().Descendants() {
		if n.Start() == n.End() || n.Kind() == "comment" {
			continue
		}
		if last := len(leaves) - 1; n.Parent() == leaves[last] {
			leaves[last] = n
		} else {
			leaves = append(leaves, n)
		}
	}
	return append(leaves, syntax.Node{})
}

var (
	importAttributes = regexp.MustCompile(`^(?:with|assert) *\{[^{}\n]*\}`)
	importType       = regexp.MustCompile(`^(import\(["'][^"'\n]*["']\))(?:\.\w+)+[<\[]`)
	// infixWords join two operands; openingWords are followed by one.
	infixWords   = set("in of as extends instanceof satisfies is")
	openingWords = set("return default yield await async function new case else do typeof keyof")
)

// respell rewrites what the grammars are known to trip on, keeping every offset.
func respell(src []byte, tokens []syntax.Node) {
	fill := func(n syntax.Node, length int, with byte) {
		copy(src[n.Start():], bytes.Repeat([]byte{with}, length))
	}
	for i := 1; i < len(tokens)-1; i++ {
		before, token, after := tokens[i-1].Text(), tokens[i], tokens[i+1]
		switch text := token.Text(); text {
		case "type", "defer": // export type * from, import defer * as
			if after.Text() == "*" && (before == "export" || before == "import") {
				fill(token, len(text), ' ')
			}
		case "in", "out": // the variance of a type parameter
			if (before == "<" || before == "," || before == "in") && modifies(token, after) {
				fill(token, len(text), ' ')
			}
		case "using":
			if !modifies(token, after) {
				src[token.Start()] = '_' // an ordinary name
				continue
			}
			copy(src[token.Start():], "const")
			if before == "await" {
				fill(tokens[i-1], len(before), ' ')
			}
		case "with", "assert":
			if before == `"` || before == "'" {
				fill(token, len(importAttributes.Find(src[token.Start():])), ' ')
			}
		case "import": // import("x").T<U>, in which the import becomes one name
			if match := importType.FindSubmatch(src[token.Start():]); match != nil {
				fill(token, len(match[1]), '_')
			}
		case "&", "&&": // in the text of an element, where it starts no character reference
			if isBeforeText(tokens[i-1]) && src[token.Start()] == '&' {
				hideAmpersands(src[token.Start():], "<{")
			}
		case `"`, "'": // and in that of an attribute
			if before == "=" {
				hideAmpersands(src[token.End():], text+"\n")
			}
		case "<": // a generic call signature, after a member with no semicolon
			if endsType(before) {
				separate(src, tokens[i-1], token)
			}
		case "[": // a statement that starts with an array, after an arrow function
			if before == "}" && after.Text() == "..." {
				separate(src, tokens[i-1], token)
			}
		}
	}
}

// isBeforeText reports whether what follows a token is the text of an element.
func isBeforeText(token syntax.Node) bool {
	switch holder := token.Parent().Kind(); token.Text() {
	case ">":
		return holder == "jsx_opening_element"
	case "}":
		return holder == "jsx_expression"
	}
	return token.Kind() == "jsx_text"
}

// hideAmpersands respells those of a text, up to the first of some characters.
func hideAmpersands(text []byte, ends string) {
	for i := 0; i < len(text) && strings.IndexByte(ends, text[i]) < 0; i++ {
		if text[i] == '&' {
			text[i] = '_'
		}
	}
}

// separate puts a semicolon in the indentation of a token that starts its line.
func separate(src []byte, previous, token syntax.Node) {
	if at := token.Start(); previous.Span().EndLine < token.Span().Line && (src[at-1] == ' ' || src[at-1] == '\t') {
		src[at-1] = ';'
	}
}

// modifies reports whether word stands before a name that it qualifies.
func modifies(word, name syntax.Node) bool {
	return isWord(name.Text()) && !infixWords[name.Text()] && word.Span().Line == name.Span().Line
}

func endsType(token string) bool {
	switch token {
	case ">", ">>", ">>>", "]", ")", "}", `"`, "'", "`":
		return true
	}
	return isWord(token) && !infixWords[token] && !openingWords[token]
}

// isWord reports whether text starts as an identifier does.
func isWord(text string) bool {
	if text == "" {
		return false
	}
	c := text[0]
	return c == '_' || c == '$' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// salvage lowers the pieces of an ERROR node, once.
func (l *lowerer) salvage(n syntax.Node) {
	if l.salvaged[n] {
		return
	}
	if l.salvaged == nil {
		l.salvaged = map[syntax.Node]bool{}
	}
	l.salvaged[n] = true
	l.Statements(n)
}

// salvageWithin lowers the ERROR nodes in n that lay where the walk did not look.
func (l *lowerer) salvageWithin(n syntax.Node) {
	for inner := range n.Descendants() {
		if inner.Kind() == syntax.ErrorKind {
			l.salvage(inner)
		}
	}
}
