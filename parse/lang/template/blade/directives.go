package blade

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// block is a directive that is not yet ended.
type block struct {
	word string
	at   int
}

const maxDepth = 200

var (
	// conditions are built in, and work as `@if` does.
	conditions = strings.Fields("unless isset empty auth guest can cannot canany env production hassection sectionmissing hasstack error session context")
	// plain are built in, and only evaluate their arguments.
	plain = strings.Fields(`section yield push prepend pushif pushonce prependonce stack slot props aware json js class style checked selected disabled
		readonly required lang choice method csrf dd dump vite fragment once unset bool show stop append overwrite parent`)
	// styleRules are of CSS, which Blade leaves alone.
	styleRules = strings.Fields("media supports container import layer scope page keyframes apply tailwind")
	// includes has the position of the template's name among the arguments.
	includes = map[string]int{
		"extends": 0, "extendsfirst": 0, "include": 0, "includeif": 0, "includefirst": 0, "includeisolated": 0,
		"component": 0, "componentfirst": 0, "includewhen": 1, "includeunless": 1,
	}
)

// directive writes `@word(arguments)`, and returns where that ends.
func (w *writer) directive(at int) int {
	end := w.WordEnd(at+1, "")
	word := strings.ToLower(w.Source[at+1 : end])
	if word == "" || slices.Contains(styleRules, word) {
		return end
	}
	var args []stretch
	after := end
	if open := w.Past(end, " \t"); w.Sees(open, "(") && (open == end || isBuiltIn(word) || w.ended[word]) {
		args, after = w.arguments(open)
	}
	position, isInclude := includes[word]
	switch {
	case word == "verbatim":
		_, after = w.until(at, "@verbatim", "@endverbatim")
	case word == "php" && after == end:
		return w.code(at, "@php", "@endphp")
	case word == "php" && args != nil:
		w.Copy(whole(args).start, whole(args).end)
		w.Glue("\n;\n")
	case w.control(word, stretch{at, end}, args):
	case isInclude && len(args) > position:
		w.evaluate(at, whole(args[:position]))
		w.ask(ir.RendersTemplate, stretch{at, end}, "", whole(args[position:]))
		w.Glue(";\n")
	case word == "each" && len(args) > 2:
		w.each(stretch{at, end}, args)
	case word == "livewire" && args != nil:
		w.Ask(ir.UsesTag, at, end)
		w.Glue(`'livewire:' . `)
		w.Copy(whole(args).start, whole(args).end)
		w.Glue("\n);\n")
	case word == "inject" && len(args) == 2:
		w.Glue("$")
		w.unquoted(args[0])
		w.Glue(` = app(\`)
		w.unquoted(args[1])
		w.Glue("::class);\n")
	case word == "use" && args != nil:
		w.Glue("use ")
		if w.unquoted(args[0]); len(args) > 1 {
			w.Glue(" as ")
			w.unquoted(args[1])
		}
		w.Glue(";\n")
	case slices.Contains(plain, word), word == "php":
		w.evaluate(at, whole(args))
	case !strings.HasPrefix(word, "end"):
		w.ask(ir.UsesTag, stretch{at, end}, w.Source[at:end], whole(args))
		w.Glue(";\n")
	}
	return after
}

func isBuiltIn(word string) bool {
	_, isInclude := includes[word]
	return isInclude || slices.Contains(plain, word) || slices.Contains(conditions, strings.TrimPrefix(word, "else")) ||
		slices.Contains([]string{"if", "elseif", "for", "foreach", "forelse", "while", "switch", "case", "break", "continue", "php", "each", "inject", "use", "livewire"}, word)
}

// ask writes a mark for a name, or else for the first of some arguments.
func (w *writer) ask(kind ir.MarkKind, word stretch, name string, args stretch) {
	if w.Ask(kind, word.start, word.end); name != "" {
		w.Quote(name, word.start, word.end)
		w.Glue(", ")
	}
	w.Copy(args.start, args.end)
	w.Glue("\n)")
}

// each writes `@each('row', $jobs, 'job', 'empty')`.
func (w *writer) each(word stretch, args []stretch) {
	w.Glue("foreach (")
	w.Copy(args[1].start, args[1].end)
	w.Glue(" as $__each) ")
	w.Ask(ir.RendersTemplate, word.start, word.end)
	w.Copy(args[0].start, args[0].end)
	w.Glue(", [")
	w.Copy(args[2].start, args[2].end)
	w.Glue(" => $__each]);\n")
	if len(args) > 3 {
		w.ask(ir.RendersTemplate, word, "", args[3])
		w.Glue(";\n")
	}
}

func (w *writer) unquoted(s stretch) {
	start := min(s.end, w.Past(s.start, " \t\r\n'\"\\"))
	text := strings.TrimSuffix(strings.TrimRight(w.Source[start:s.end], " \t\r\n'\""), "::class")
	w.Respell(strings.ReplaceAll(text, `\\`, `\`), start, start+len(text))
}

// control writes a directive that branches or loops, and reports whether it is one.
func (w *writer) control(word string, at stretch, args []stretch) bool {
	list, inner := whole(args), ""
	if len(w.open) > 0 {
		inner = w.open[len(w.open)-1].word
	}
	head := func(keyword, closer string) {
		w.Respell(keyword, at.start, at.end)
		w.Glue(" (")
		w.Copy(list.start, list.end)
		w.Glue("\n)", closer, "\n")
	}
	test := func(keyword, condition string) {
		w.Respell(keyword, at.start, at.end)
		if w.Glue(" ("); slices.Contains(conditions, condition) {
			w.ask(0, at, "", list)
		} else {
			w.ask(ir.UsesTag, at, "@"+w.Source[at.end-len(condition):at.end], list)
		}
		w.Glue(") {\n")
	}
	rest, isElse := strings.CutPrefix(word, "else")
	ended, isEnd := strings.CutPrefix(word, "end")
	switch {
	case word == "empty" && args == nil && inner == "forelse":
		w.Glue("} {\n")
	case word == "if", word == "for", word == "foreach", word == "forelse", word == "while", word == "switch":
		if args != nil && w.enter(word, at.start) {
			head(strings.Replace(word, "forelse", "foreach", 1), " {")
		}
	case word == "case" && args != nil && inner == "switch":
		head("case", ":")
	case word == "default" && inner == "switch":
		w.Glue("default:\n")
	case word == "break", word == "continue":
		if args != nil {
			head("if", "")
		}
		w.Glue(word, ";\n")
	case isElse && isCondition(inner) && rest == "":
		w.Glue("} else {\n")
	case isElse && isCondition(inner) && rest == "if" && args != nil:
		w.Glue("} ")
		head("elseif", " {")
	case isElse && isCondition(inner):
		w.Glue("} ")
		test("elseif", rest)
	case isEnd && inner != "" && (ended == inner || isCondition(inner) && (ended == "if" || slices.Contains(conditions, ended))):
		w.leave()
	case slices.Contains(conditions, word), w.ended[word] && !isBuiltIn(word):
		if w.enter(word, at.start) {
			test("if", word)
		}
	case strings.HasPrefix(word, "unless") && w.ended[word[len("unless"):]]:
		if w.enter(word[len("unless"):], at.start) {
			test("if", word[len("unless"):])
		}
	case isEnd && (ended == "if" || ended == "foreach"):
		w.Diagnose(at.start, "this directive ends nothing")
	default:
		return false
	}
	return true
}

func isCondition(word string) bool {
	return !slices.Contains([]string{"", "for", "foreach", "forelse", "while", "switch"}, word)
}

func (w *writer) enter(word string, at int) bool {
	if len(w.open) == maxDepth {
		w.Diagnose(at, "these directives are nested too deep")
		return false
	}
	w.open = append(w.open, block{word, at})
	return true
}

func (w *writer) leave() {
	w.open = w.open[:len(w.open)-1]
	w.Glue("}\n")
}
