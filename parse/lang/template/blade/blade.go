// Package blade reads Blade templates, by writing them out as PHP.
//
// An include is a RendersTemplate mark. A component's tag is a UsesTag mark under its name, as in
// "x-alert" or "livewire:counter", and so is a directive that is not built in, as in "@money".
// A variable that the template does not bind is what its renderer gives it: see ir.GiveContexts.
package blade

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/php"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

const extension = ".blade.php"

// Language describes Blade.
var Language = template.Language(ir.Language{
	Key: "blade", Extensions: []string{extension}, Lower: expanding(ir.Macros{}), Expanding: expanding,
	Lexicon: &ir.Lexicon{
		Forms: []*ir.Form{ir.BlockComment, {Kind: ir.CommentForm, Open: `//`, Stops: []string{"\n", "?>", "}}"}}, ir.LongQuoted(`"`), ir.LongQuoted(`'`)},
		Start: &ir.Form{Kind: ir.MarkupForm, Inner: []*ir.Form{
			{Kind: ir.CommentForm, Open: `\{\{--`, Close: "--}}"},
			{Kind: ir.MarkupForm, Open: `@verbatim`, Close: "@endverbatim"},
			{Kind: ir.MarkupForm, Open: `@[@{]`},
			{Kind: ir.CodeForm, Open: `\{\{`, Close: "}}"},
			{Kind: ir.CodeForm, Open: `\{!!`, Close: "!!}"},
			{Kind: ir.CodeForm, Open: `<\?(?:php|=)`, Close: "?>"},
			{Kind: ir.CodeForm, Open: `@\w+ ?\(`, Nest: "(", Close: ")"},
			{Kind: ir.CodeForm, Open: `@php\b`, Close: "@endphp"},
			{Kind: ir.CodeForm, Open: `\s:[\w-]+="`, Close: `"`},
		}},
	},
}, php.Language)

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	host := php.Language.Expanding(macros)
	return func(path string, src []byte) *ir.File {
		w := &writer{Program: template.New(src), budget: 4 * len(src)}
		w.write()
		return w.LowerAsks(host, path, path[:max(0, len(path)-len(extension))])
	}
}

// writer writes out one template.
type writer struct {
	*template.Program
	open  []block
	ended map[string]bool // the words that follow an `@end`, in lower case
	// budget is how many more bytes may be searched for a closer. Only searches that fail use much of it.
	budget int
}

func (w *writer) write() {
	w.ended = map[string]bool{}
	for rest := range strings.SplitSeq(w.Source, "@end") {
		length := 0
		for length < len(rest) && template.IsInWord(rest[length]) {
			length++
		}
		w.ended[strings.ToLower(rest[:length])] = true
	}
	w.Glue("<?php\n")
	for at := 0; at < len(w.Source); {
		next := strings.IndexAny(w.Source[at:], "{@<w")
		if next < 0 {
			break
		}
		at = w.construct(at + next)
	}
	for len(w.open) > 0 {
		w.Diagnose(w.open[len(w.open)-1].at, "this directive is never ended")
		w.leave()
	}
}

// construct writes what starts at an offset, and returns where to go on.
func (w *writer) construct(at int) int {
	switch {
	case w.Sees(at, "{{--"):
		_, after := w.until(at, "{{--", "--}}")
		return after
	case w.Sees(at, "{{{"):
		return w.echo(at, "{{{", "}}}")
	case w.Sees(at, "{{"):
		return w.echo(at, "{{", "}}")
	case w.Sees(at, "{!!"):
		return w.echo(at, "{!!", "!!}")
	case w.Sees(at, "<?="):
		w.Glue("echo ")
		return w.code(at, "<?=", "?>")
	case w.Sees(at, "<?php"):
		return w.code(at, "<?php", "?>")
	case w.Sees(at, "<x-"), w.Sees(at, "<x:"), w.Sees(at, "<livewire:"):
		return w.component(at + 1)
	case w.Sees(at, "wire:") && at > 0 && w.Source[at-1] <= ' ':
		return w.action(at)
	case w.Sees(at, "@{{"):
		return w.Past(at+1, "{")
	case w.Sees(at, "@@"), w.Sees(at, "@{!!"):
		return at + 2
	case w.Sees(at, "@") && (at == 0 || !template.IsInWord(w.Source[at-1])):
		return w.directive(at)
	}
	return at + 1
}

// until returns where the text after an opener ends, and where its closer does. With no closer, the text is empty.
func (w *writer) until(at int, opener, closer string) (end, after int) {
	start := at + len(opener)
	searched := w.Source[start:min(len(w.Source), start+w.budget)]
	if length := strings.Index(searched, closer); length >= 0 {
		return start + length, start + length + len(closer)
	}
	w.budget -= len(searched)
	w.Diagnose(at, "nothing closes this "+opener)
	return start, start
}

func (w *writer) echo(at int, opener, closer string) int {
	end, after := w.until(at, opener, closer)
	start := at + len(opener)
	if end = start + len(strings.TrimRight(w.Source[start:end], template.Spaces+";")); opener == "{!!" && start < end {
		w.Unescaped()
		w.Copy(start, end)
		w.Glue("\n);\n")
	} else {
		w.evaluate(at, stretch{start, end})
	}
	return after
}

// evaluate writes expressions with commas between them.
func (w *writer) evaluate(at int, list stretch) {
	if list.start < list.end {
		w.Ask(0, at, at+1)
		w.Copy(list.start, list.end)
		w.Glue("\n);\n")
	}
}

func (w *writer) code(at int, opener, closer string) int {
	end, after := len(w.Source), len(w.Source)
	if closer != "?>" {
		end, after = w.until(at, opener, closer)
	} else if length := strings.Index(w.Source[at+len(opener):], closer); length >= 0 {
		end = at + len(opener) + length
		after = end + len(closer)
	}
	w.Copy(at+len(opener), end)
	w.Glue("\n")
	if code := strings.TrimSpace(w.Source[at+len(opener) : end]); code != "" && !strings.ContainsAny(code[len(code)-1:], "{:;") {
		w.Glue(";\n")
	}
	return after
}

// stretch is Source[start:end].
type stretch struct{ start, end int }

func (w *writer) text(s stretch) string { return strings.TrimSpace(w.Source[s.start:s.end]) }

// arguments returns what lies between the commas of a parenthesis, and where that ends. If it never does, there are none.
func (w *writer) arguments(open int) (args []stretch, after int) {
	start, depth, quote := open+1, 0, byte(0)
	limit := min(len(w.Source), open+w.budget)
	for i := open; i < limit; i++ {
		switch c := w.Source[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote == '*' && w.Sees(i, "*/"), quote != '*' && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case w.Sees(i, "//"):
			quote = '\n'
		case w.Sees(i, "/*"):
			quote = '*'
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ',' && depth == 1:
			args, start = append(args, stretch{start, i}), i+1
		case c == ')' || c == ']' || c == '}':
			if depth--; depth > 0 {
				continue
			} else if last := (stretch{start, i}); w.text(last) != "" {
				args = append(args, last)
			}
			return args, i + 1
		}
	}
	w.budget -= limit - open
	w.Diagnose(open, "nothing closes this parenthesis")
	return nil, open + 1
}

func whole(args []stretch) stretch {
	if len(args) == 0 {
		return stretch{}
	}
	return stretch{args[0].start, args[len(args)-1].end}
}
