package php

import (
	"bytes"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// repair respells, at the same length, the syntax that the grammar lacks: constants in
// enums, the pipe, `(void)`, `clone(…)` and a comma that ends a group of imports. It returns nil if there is none.
func repair(tree *syntax.Tree, src []byte) []byte {
	var repaired []byte
	respell := func(at int, text string) {
		if repaired == nil {
			repaired = bytes.Clone(src)
		}
		copy(repaired[at:], text)
	}
	inEnum := false
	for n := range tree.Root().Descendants() {
		at := int(n.Start())
		switch text, rest := n.Text(), src[at:]; {
		case text == "|" && bytes.HasPrefix(rest, []byte("|>")):
			respell(at, "^ ")
		case text == "(" && bytes.HasPrefix(rest, []byte("(void)")):
			respell(at, "(bool)")
		case text == "clone" && bytes.HasPrefix(rest, []byte("clone(")):
			respell(at, "klone")
		case text == "{" && at > 0 && src[at-1] == '\\':
			group, _, _ := bytes.Cut(rest[:min(len(rest), maxGroup)], []byte("}"))
			if group = bytes.TrimSpace(group); bytes.HasSuffix(group, []byte(",")) {
				respell(at+len(group)-1, " ")
			}
		case text == "enum", text == "class", text == "interface", text == "trait":
			if isDeclared(src, at, text) {
				inEnum = text == "enum"
			}
		case text == "const" && inEnum:
			if start, end, ok := constantHead(src, at); ok {
				respell(start, "case"+strings.Repeat(" ", end-start-len("case")))
			}
		}
	}
	return repaired
}

// maxGroup bounds how far the end of `use App\{A, B,}` is sought.
const maxGroup = 8 << 10

// isDeclared reports whether the keyword at an offset is followed by a name.
func isDeclared(src []byte, at int, keyword string) bool {
	rest := src[at+len(keyword):]
	return len(rest) > 1 && rest[0] == ' ' && isNameRune(rune(rest[1])) && (at == 0 || src[at-1] != ':')
}

// constantHead returns the extent of `public const type `, given where `const` is.
func constantHead(src []byte, at int) (start, end int, ok bool) {
	head, _, _ := bytes.Cut(src[at:min(len(src), at+200)], []byte("="))
	head = bytes.TrimRight(head, " \t")
	before := string(src[max(0, at-40):at])
	for _, modifier := range [...]string{"public ", "private ", "protected ", "final "} {
		before = strings.TrimSuffix(before, modifier)
	}
	name := bytes.LastIndexByte(head, ' ') + 1
	return max(0, at-40) + len(before), at + name, name > len("const") && !bytes.ContainsAny(head, ";\n")
}
