package kotlin

import (
	"slices"
	"strings"
	"sync"

	grammar "github.com/smacker/go-tree-sitter/kotlin"

	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

var parser = syntax.Bundled(grammar.GetLanguage)

// parse respells what the grammar cannot read before it parses, because much of that
// would give a wrong tree and no error.
func parse(src []byte) (*syntax.Tree, detached) {
	r := repairs.Get().(*repair)
	defer repairs.Put(r)
	r.tokens, r.edited = tokenize(r.tokens[:0], src), append(r.edited[:0], src...)
	for i := range r.tokens {
		r.token(i)
	}
	tree := parser.ParseEdited(src, r.edited)
	annotations := r.detach(tree)
	if annotations != nil {
		tree = parser.ParseEdited(src, r.edited)
	}
	return tree, annotations
}

// repair edits a copy of a file, keeping its length.
type repair struct {
	tokens []token
	edited []byte
}

var repairs = sync.Pool{New: func() any { return new(repair) }}

// text returns the token at i, or nothing outside the file.
func (r *repair) text(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i].text
}

// put replaces the tokens from i to j, padding with spaces.
func (r *repair) put(i, j int, text string) {
	place := r.edited[r.tokens[i].start:r.tokens[j].end()]
	blank(place[copy(place, text):])
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

// gap returns the space and the comments before the token at i.
func (r *repair) gap(i int) []byte { return r.edited[r.tokens[i-1].end():r.tokens[i].start] }

// separate puts a semicolon before the token at i, if there is room.
func (r *repair) separate(i int) {
	if gap := r.gap(i); len(gap) > 0 && gap[0] <= ' ' && r.text(i-1) != ";" {
		gap[0] = ';'
	}
}

func (r *repair) token(i int) {
	t, before, next := r.tokens[i], r.text(i-1), r.text(i+1)
	switch t.text {
	case "fun":
		if next == "interface" {
			r.put(i, i, "")
		}
	case "class":
		if before != "::" {
			r.classHeader(i)
		}
	case "by":
		r.delegation(i)
	case "=":
		r.assignment(i)
	case ".":
		if next == "(" && before == "?" {
			r.put(i-1, i-1, "")
			r.receiverType(i - 1)
		} else if next == "(" {
			r.receiverType(i)
		}
	case "as", "where", ":":
		if t.text == "where" && r.text(r.afterModifiers(i+1)+1) != ":" { // it is a name
			r.edited[t.start] = 'X'
		} else if t.startsLine && i > 0 && next != "." && next != "=" && next != "(" {
			blank(r.gap(i))
		}
	case "in", "is", "!":
		if t.startsLine && r.text(t.within) == "{" && before != "{" && before != "," && (t.text != "!" || next == "in" || next == "is") {
			r.separate(i)
		}
	case "if":
		if !t.startsLine && r.isGuard(i) {
			r.put(i, i, ",")
		}
	case "context":
		if t.startsLine && next == "(" && r.declarationFollows(r.tokens[i+1].partner+1) && r.hasColon(i+1) {
			r.put(i, r.tokens[i+1].partner, "")
		}
	case "}": // a member needs an end of its own
		if !t.startsLine && i > 0 && before != "{" && before != "," && before != "->" {
			r.separate(i)
		}
	case "(":
		if t.startsLine && r.startsStatement(i) {
			r.separate(i)
		}
	case "@":
		r.accessorAnnotations(i)
	case "..<":
		r.put(i, i, "..")
	case "$":
		r.put(i, i, "")
	default:
		r.word(i)
	}
}

// word respells a name, a number or a string that the grammar takes for something else.
func (r *repair) word(i int) {
	t := r.tokens[i]
	switch {
	case t.text[0] == '"' && !strings.HasPrefix(t.text, `"""`): // a hole would be lost after `\$`
		for at := t.start; at < min(t.end(), len(r.edited))-1; at++ {
			if r.edited[at] == '\\' {
				if at++; r.edited[at] == '$' {
					r.edited[at] = 'n'
				}
			}
		}
	case len(t.text) > 2 && (t.text[:2] == "0b" || t.text[:2] == "0B"):
		r.edited[t.start+1] = 'x'
	case len(t.text) > 2 && (t.text[:2] == "in" || t.text[:2] == "as" || t.text[:2] == "is") && (t.text[2] <= '9' || t.text[2] == '_'):
		r.edited[t.start] = 'X'
	case t.text[0] == 'e' && t.text != "else" && (!t.startsLine || strings.HasPrefix(t.text, "else")) && (!isModifier(t.text) || r.text(i-1) == "return"), // else it ends the statement
		r.text(i-1) == "!" && len(t.text) > 2 && (t.text[:2] == "is" || t.text[:2] == "in"): // else it is `!is`
		r.edited[t.start] = 'X'
	case isModifier(t.text) && i+1 < len(r.tokens):
		next := r.tokens[i+1]
		modifies := isWord(next.text) && !isOperatorWord(next.text) || next.text == "@" || t.text == "suspend" && (next.text == "(" || next.text == "{")
		if before := r.text(i - 1); r.edited[t.start] == ' ' {
			return // it has been hidden
		} else if !modifies || before == "." || before == "=" || before == "::" || before == "return" && !t.startsLine {
			r.edited[t.start] = 'X'
		}
	}
}

func isModifier(word string) bool {
	switch word {
	case "open", "abstract", "final", "override", "private", "public", "protected", "internal", "sealed", "annotation", "data",
		"inner", "value", "enum", "companion", "const", "lateinit", "suspend", "inline", "infix", "operator", "tailrec", "external",
		"expect", "actual", "vararg", "noinline", "crossinline", "reified":
		return true
	}
	return false
}

func isOperatorWord(word string) bool {
	switch word {
	case "in", "is", "as", "else", "to", "and", "or", "until":
		return true
	}
	return false
}

// classHeader joins the lines between the name of a class and its primary constructor.
func (r *repair) classHeader(class int) {
	i := class + 2
	for depth := 0; r.text(i) == "<" || depth > 0 && r.text(i) != "" && r.text(i) != "{"; i++ {
		if r.text(i) == "<" {
			depth++
		} else if r.text(i) == ">" {
			depth--
		}
	}
	if end := r.afterModifiers(i); r.text(end) == "constructor" {
		for ; i <= end; i++ {
			blank(r.gap(i))
		}
	}
}

// afterModifiers returns the position after the modifiers and annotations that start at i.
func (r *repair) afterModifiers(i int) int {
	for start := i; ; {
		switch {
		case i-start > maxHeader:
			return i
		case isModifier(r.text(i)):
			i++
		case r.text(i) == "@":
			i = r.afterAnnotation(i)
		default:
			return i
		}
	}
}

func (r *repair) afterAnnotation(i int) int {
	for i += 2; r.text(i) == "." || r.text(i) == ":"; {
		i += 2
	}
	if r.text(i) == "(" && len(r.gap(i)) == 0 && r.tokens[i].partner > i {
		return r.tokens[i].partner + 1
	}
	return i
}

// startsStatement reports whether the bracket at i, the first token of its line, is no
// suffix of the line before.
func (r *repair) startsStatement(i int) bool {
	switch before := r.text(i - 1); {
	case r.text(r.tokens[i].within) != "{":
		return false
	case before == ")":
		head := r.text(r.tokens[i-1].partner - 1)
		return head != "if" && head != "while" && head != "for"
	case isWord(before):
		return !isOperatorWord(before) && !isAmong("if when while for constructor", before) && !isAmong("fun class @", r.text(i-2))
	default:
		return before == "]" || before == "}" || before == "!!" || strings.HasPrefix(before, `"`)
	}
}

func isAmong(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func (r *repair) declarationFollows(i int) bool {
	switch r.text(r.afterModifiers(i)) {
	case "fun", "val", "var", "class", "interface", "object", "typealias":
		return true
	}
	return false
}

// hasColon reports whether the list that opens at i starts with a typed name.
func (r *repair) hasColon(i int) bool { return r.tokens[i].partner > i && r.text(i+2) == ":" }

// isGuard reports whether the `if` at i follows the type test that starts an entry of a when.
func (r *repair) isGuard(i int) bool {
	for i--; i > 0 && !r.tokens[i].startsLine; i-- {
		if text := r.text(i); text == "->" || text == "=" || text == "{" {
			return false
		}
	}
	return r.text(i) == "is" || r.text(i) == "!" && r.text(i+1) == "is"
}

// receiverType makes one word of the dotted type before the `.(` at i.
func (r *repair) receiverType(i int) {
	for ; isWord(r.text(i-1)) && r.text(i-2) == "." && isWord(r.text(i-3)); i -= 2 {
		r.edited[r.tokens[i-2].start] = '_'
	}
}

// delegation keeps the body of a class from being read as a lambda of the expression
// after `by`. That is hidden, or if it is a call, listed as one more supertype.
func (r *repair) delegation(by int) {
	if r.tokens[by].startsLine && by > 0 && isWord(r.text(by+1)) {
		blank(r.gap(by))
	}
	i := by - 1
	for ; i > 0 && by-i < maxHeader && r.text(i) != "class" && r.text(i) != "object"; i-- {
		switch r.text(i) {
		case "val", "var", "fun", "{", "}", "(", "=":
			return
		case ")":
			i = r.tokens[i].partner
		}
	}
	end := by + 1
	for r.text(end+1) == "." {
		end += 2
	}
	switch {
	case r.text(i) != "class" && r.text(i) != "object" || !isWord(r.text(end)):
	case r.text(end+1) == "{" || r.text(end+1) == ",":
		r.put(by, end, "")
	case r.text(end+1) == "(" && r.text(r.tokens[end+1].partner+1) != ".":
		r.put(by, by, ",")
	}
}

// maxHeader bounds, in tokens, how far the start or the end of a header is sought.
const maxHeader = 1000

// assignment spells as `||` an assignment whose target holds a call or a `!!`.
func (r *repair) assignment(equals int) {
	t := r.tokens[equals]
	if r.text(t.within) != "{" || t.end() == len(r.edited) || r.edited[t.end()] > ' ' {
		return
	}
	i, start := equals-1, t.start
	switch r.text(i) {
	case "+", "-", "*", "/", "%":
		i, start = i-1, r.tokens[i].start
	case ")":
		return
	}
	computed := false
	for ; i > 0; i-- {
		text := r.text(i)
		if isWord(text) && r.text(i-1) != "." {
			break
		}
		if computed = computed || text == ")" || text == "}" || text == "!!"; text == ")" || text == "]" || text == "}" {
			if i = r.tokens[i].partner; r.tokens[i].startsLine {
				break
			}
		} else if text == ">" && r.text(i+1) == "(" { // type arguments
			for i > 0 && r.text(i) != "<" && !r.tokens[i].startsLine {
				i--
			}
		} else if !isWord(text) && text != "." && text != "?" && text != "!!" {
			return
		}
	}
	if before := r.text(i - 1); computed && i > 0 && (r.tokens[i].startsLine && before != ":" || before == "{" || before == "->" || before == "else") {
		copy(r.edited[start:], "||")
	}
}

// accessorAnnotations hides the annotations that start at i if they are a getter's or a setter's.
func (r *repair) accessorAnnotations(i int) {
	if !r.tokens[i].startsLine {
		return
	}
	end := r.afterModifiers(i)
	if (r.text(end) == "get" || r.text(end) == "set") && r.text(end+1) == "(" {
		if body := r.text(r.tokens[end+1].partner + 1); body == "=" || body == "{" || body == ":" {
			r.put(i, end-1, "")
		}
	}
}
