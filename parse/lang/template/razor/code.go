package razor

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

const maxDepth = 200

var statements = strings.Fields("if for foreach while switch lock using try do")

// transition reads what follows an `@` in markup.
func (r *reader) transition() {
	start := r.at
	end := r.WordEnd(start+1, "")
	word, next := r.Source[start+1:end], r.Past(end, template.Spaces)
	switch r.at++; {
	case r.Sees(start, "@@"):
		r.at++
	case r.Sees(start, "@*"):
		r.skipPast(start, "*@")
	case r.Sees(start, "@{"):
		r.at++
		r.code(start)
	case r.Sees(start, "@("):
		r.at = r.closer(r.at)
		r.evaluate(start+1, r.at)
	case word == "" || word[0] <= '9' || start > 0 && template.IsInWord(r.Source[start-1]): // an address
		r.at = end
	case (word == "code" || word == "functions") && r.Sees(next, "{"):
		outer := r.out
		r.at, r.out = next+1, &r.members
		r.code(start)
		r.out = outer
	case slices.Contains(statements, word) && (r.Sees(next, "(") || r.Sees(next, "{")):
		r.statement()
	case !r.directive(word, end):
		r.implicit()
	}
}

func (r *reader) skipPast(start int, closer string) {
	if length := strings.Index(r.Source[min(r.at+1, len(r.Source)):], closer); length >= 0 {
		r.at += 1 + length + len(closer)
		return
	}
	r.Diagnose(start, "this comment is never closed")
	r.at = len(r.Source)
}

func (r *reader) evaluate(start, end int) {
	r.ask(0, start, start+1)
	r.copy(start, end)
	r.glue(");\n")
}

// implicit reads `Model.Items[0]?.Name()`.
func (r *reader) implicit() {
	start := r.at
	if r.Sees(start, "await ") {
		r.at = r.Past(start+len("await"), " ")
	}
	for r.at = r.WordEnd(r.at, ""); ; {
		dot := r.at
		if r.Sees(dot, "?") || r.Sees(dot, "!") {
			dot++
		}
		if r.Sees(dot, "[") || r.Sees(r.at, "(") {
			r.at = r.closer(dot)
		} else if r.Sees(dot, ".") && r.WordEnd(dot+1, "") > dot+1 && r.Source[dot+1] > '9' {
			r.at = r.WordEnd(dot+1, "")
		} else {
			break
		}
	}
	r.evaluate(start, r.at)
}

// directive reads one that takes the rest of its line, and reports whether a word starts one.
func (r *reader) directive(word string, wordEnd int) bool {
	var list *[]step
	switch word {
	case "using":
		list = &r.usings
	case "implements":
		list = &r.interfaces
	case "typeparam":
		list = &r.typeParameters
	case "model":
		list = &r.model
	case "inherits":
		list = &r.base
	case "namespace":
		list = &r.namespace
	case "section":
		r.at = wordEnd
		return r.Sees(wordEnd, " ") || r.retreat(word)
	case "inject", "layout", "page", "attribute", "addTagHelper", "removeTagHelper", "tagHelperPrefix", "rendermode", "preservewhitespace":
	default:
		return false
	}
	before := strings.TrimRight(r.Source[:r.at-1], " \t")
	if wordEnd < len(r.Source) && r.Source[wordEnd] > ' ' || before != "" && !strings.HasSuffix(before, "\n") {
		return false
	}
	start := r.Past(wordEnd, " \t")
	line, _, _ := strings.Cut(r.Source[start:], "\n")
	line, _, _ = strings.Cut(line, "@*")
	end := start + len(strings.TrimRight(line, template.Spaces+";"))
	if r.at = start + len(line); word == "typeparam" {
		end = r.WordEnd(start, "")
	}
	written := func() { r.Copy(start, end) }
	switch {
	case start == end:
	case word == "inject":
		r.members = append(r.members, written, func() { r.Glue(";\n") })
	case word == "layout":
		r.show(start, end)
	case list == &r.model || list == &r.base || list == &r.namespace:
		*list = []step{written}
	case list != nil:
		*list = append(*list, written)
	}
	return true
}

// retreat goes back to the start of a word that turned out to be no directive.
func (r *reader) retreat(word string) bool {
	r.at -= len(word)
	return false
}

// show calls the markup of a component.
func (r *reader) show(start, end int) {
	r.glue("default(")
	r.copy(start, end)
	r.glue(").")
	r.emit(func() { r.Respell(markupMethod, start, end) })
	r.glue("();\n")
}

// statement reads `if (…) { … } else { … }` and its kin.
func (r *reader) statement() {
	for isDo := r.Sees(r.at, "do"); ; {
		start := r.at
		for r.at < len(r.Source) && strings.IndexByte("{;<", r.Source[r.at]) < 0 {
			if r.at++; r.Source[r.at-1] == '(' {
				r.at = r.closer(r.at - 1)
			}
		}
		if r.copy(start, r.at); !r.Sees(r.at, "{") {
			r.glue(";\n")
			return
		}
		r.at++
		r.glue("{\n")
		r.code(r.at - 1)
		r.glue("}\n")
		next := r.Past(r.at, template.Spaces)
		for r.Sees(next, "@*") {
			r.at = next + 1
			r.skipPast(next, "*@")
			next = r.Past(r.at, template.Spaces)
		}
		end := r.WordEnd(next, "")
		word, after := r.Source[next:end], r.Past(end, template.Spaces)
		goesOn := word == "else" || word == "catch" || word == "finally" || word == "while" && isDo
		if !goesOn || !r.Sees(after, "{") && !r.Sees(after, "(") && !r.Sees(after, "if") {
			return
		}
		r.at = next
	}
}

// code reads statements or members up to the brace that closes them. Markup may stand for a statement.
func (r *reader) code(opener int) {
	if !r.descend() {
		return
	}
	defer r.ascend()
	from, braces, last, inLayout := r.at, 0, byte('{'), false
	// leave reads what is no C#, and goes on after it.
	leave := func(read func()) {
		r.copy(from, r.at)
		r.glue("\n")
		read()
		from = r.at
	}
	for r.at < len(r.Source) {
		c, atStatement := r.Source[r.at], strings.IndexByte("{};:", last) >= 0
		switch {
		case c <= ' ':
			r.at++
			continue
		case r.Sees(r.at, "@*"):
			leave(func() { r.at++; r.skipPast(r.at-1, "*@") })
			continue
		case r.Sees(r.at, "//"), r.Sees(r.at, "/*"):
			r.at = r.tokenEnd(r.at)
			continue
		case c == '}' && braces == 0:
			leave(func() { r.at++ })
			return
		case c == '<' && atStatement:
			leave(r.element)
			continue
		case r.Sees(r.at, "@:"):
			leave(func() { r.at += 2; r.markup("\n") })
			continue
		case r.Sees(r.at, "@<"):
			leave(func() { r.at++; r.glue("item => {\n"); r.element(); r.glue("}") })
			last = ')'
			continue
		case c == '@' && atStatement && !r.Sees(r.at, `@"`):
			leave(r.transition)
			continue
		case atStatement && !r.isComponent && r.Sees(r.at, "Layout") && r.Sees(r.Past(r.at+len("Layout"), " "), "= "):
			leave(func() {
				r.ask(ir.RendersTemplate, r.at, r.at+len("Layout"))
				r.at = r.Past(r.at+len("Layout"), " ") + 1
			})
			inLayout, last = true, '('
			continue
		case c == ';' && inLayout:
			leave(func() { r.glue(")") })
			inLayout = false
		case c == '{':
			braces++
		case c == '}':
			braces--
		}
		r.at, last = r.tokenEnd(r.at), c
	}
	r.Diagnose(opener, "nothing closes this block")
	r.copy(from, r.at)
	r.glue("\n")
}

func (r *reader) descend() bool {
	if r.depth == maxDepth {
		r.Diagnose(r.at, "this is nested too deep")
		r.at = len(r.Source)
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// closer returns the offset past the bracket that closes one, or else the end of its line.
func (r *reader) closer(open int) int {
	depth := 0
	for at := open; at < len(r.Source) && r.unclosed < maxUnclosed; at = r.tokenEnd(at) {
		switch r.Source[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	r.unclosed++
	r.Diagnose(open, "nothing closes this bracket")
	return r.lineEnd(open)
}

// maxUnclosed is how often the rest of a template is searched in vain.
const maxUnclosed = 8

func (r *reader) lineEnd(at int) int {
	line, _, _ := strings.Cut(r.Source[at:], "\n")
	return at + len(line)
}

// tokenEnd returns the end of the comment, the string or else the byte at an offset.
func (r *reader) tokenEnd(at int) int {
	past := func(from int, closer string) int {
		_, rest, _ := strings.Cut(r.Source[from:], closer)
		return len(r.Source) - len(rest)
	}
	switch c := r.Source[at]; {
	case r.Sees(at, "//"):
		return r.lineEnd(at)
	case r.Sees(at, "/*"):
		return past(at+2, "*/")
	case r.Sees(at, `"""`):
		return past(at+3, `"""`)
	case c != '"' && c != '\'':
		return at + 1
	}
	prefix := r.Source[max(0, at-2):at]
	prefix = prefix[len(strings.TrimRight(prefix, "@$")):]
	isVerbatim, hasHoles, holes := strings.Contains(prefix, "@"), strings.Contains(prefix, "$"), 0
	for i := at + 1; i < len(r.Source); i++ {
		switch c := r.Source[i]; {
		case c == '\\' && !isVerbatim, isVerbatim && holes == 0 && r.Sees(i, `""`), hasHoles && holes == 0 && r.Sees(i, "{{"):
			i++
		case c == '{' && hasHoles:
			holes++
		case c == '}' && holes > 0:
			holes--
		case c == r.Source[at] && holes == 0:
			return i + 1
		case c == '\n' && !isVerbatim:
			return i
		}
	}
	return len(r.Source)
}
