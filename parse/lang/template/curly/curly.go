// Package curly reads the templates that write `{{ value|filter }}` and `{% tag %}`: those of Django,
// Jinja and Twig. Their expressions are no host's, so the facts are built directly.
//
// An include, a filter, a tag or a global is a mark, for a wiring to link. A macro is a function. A variable
// that the template does not bind is what the code that renders it gives under that name: see ir.GiveContexts.
//
// It does not know other delimiters, line statements, or which of several blocks of a name is shown.
package curly

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/lang/php"
	"github.com/trailmark-mcp/trailmark/parse/lang/python"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// Jinja describes the templates of Jinja and of Django, which a file's name does not tell apart.
var Jinja = inProcess(template.Language(ir.Language{
	Key: "jinja", Extensions: []string{".j2", ".jinja", ".jinja2", ".djhtml"}, Lexicon: lexicon,
	Shared: []string{".html", ".htm", ".txt", ".xml", ".svg", ".json"}, MayHold: mayHold, Holds: holds,
	Lower: func(path string, src []byte) *ir.File { return lowerFile(path, src, false) },
}, python.Language))

// Twig describes Twig.
var Twig = inProcess(template.Language(ir.Language{
	Key: "twig", Extensions: []string{".twig"}, Lexicon: lexicon,
	Lower: func(path string, src []byte) *ir.File { return lowerFile(path, src, true) },
}, php.Language))

func inProcess(l *ir.Language) *ir.Language {
	l.Isolated = false
	return l
}

var lexicon = &ir.Lexicon{
	Forms: []*ir.Form{ir.Quoted(`"`), ir.Quoted(`'`)},
	Start: &ir.Form{Kind: ir.MarkupForm, Inner: []*ir.Form{
		{Kind: ir.CommentForm, Open: `\{#`, Close: "#}"},
		{Kind: ir.CommentForm, Open: `\{%-? *comment\b`, Close: "endcomment"},
		{Kind: ir.MarkupForm, Open: `\{%-? *(raw|verbatim)\b`, Close: "end$1"},
		{Kind: ir.CodeForm, Open: `\{\{`, Close: "}}"},
		{Kind: ir.CodeForm, Open: `\{%`, Close: "%}"},
	}},
}

func mayHold(file string) bool {
	return strings.EqualFold(path.Ext(file), ".html") || manifest.InTemplateFolder(file)
}

var (
	ownTag = regexp.MustCompile(`\{%-?\s*(?:extends|load|block|macro|from|import|set|with|endfor|endif|include\s+["'])`)
	// otherHole is how Go, Handlebars, AngularJS and Thymeleaf write theirs.
	otherHole = regexp.MustCompile(`\{\{-?\s*(?:[.$#/>]|(?:end|define|template|range|block)\s*["}\s.$-])|\s(?:ng-|th:)\w+=`)
)

// holds takes a page in a folder of templates unless it has another engine's syntax, and any other file only for its tags.
func holds(file string, src []byte) bool {
	hasTags := bytes.Contains(src, []byte("{%"))
	if !manifest.InTemplateFolder(file) {
		return mayHold(file) && hasTags && !bytes.HasPrefix(src, []byte("---")) && !strings.Contains("/"+file, "/_includes/") &&
			!strings.Contains("/"+file, "/_layouts/") && ownTag.Match(src)
	}
	if hasTags {
		return true
	}
	isPage := strings.EqualFold(path.Ext(file), ".html") && !strings.Contains("/"+file, "/views/") && !strings.Contains("/"+file, "/resources/")
	return (isPage || bytes.Contains(src, []byte("{{"))) && !otherHole.Match(src)
}

// lowerer makes the facts of one template.
type lowerer struct {
	*ir.Builder
	tokens []string // what is left of the tag at hand
	depth  int
	open   []construct
	locals map[string]int // how many scopes bind each
	faults int
	given  ir.Given
	// unescaped has, for each `autoescape` that is open, whether it turns escaping off.
	unescaped []bool
	// getters says that `a.b` may call `getB`, and callsAll that it calls `b` if it can.
	getters, callsAll bool
}

func lowerFile(file string, text []byte, forPHP bool) *ir.File {
	src := string(text)
	l := &lowerer{Builder: ir.NewBuilder(src), locals: map[string]int{}, getters: forPHP, callsAll: true}
	l.Test = strings.Contains("/"+file, "/tests/") || strings.HasPrefix(file, "test/")
	l.Hint(ir.IsLoadedByName, "", "")
	if forPHP {
		l.Package = l.Str(ir.TemplateImport + file) // its macros are its own
	}
	tags := scan(src, l.diagnose)
	for _, t := range tags {
		if len(t.tokens) > 1 && t.isStatement && t.tokens[0] == "macro" {
			l.locals[t.tokens[1]]++
		}
		for _, token := range t.tokens {
			l.callsAll = l.callsAll && (forPHP || token != "(") // only Django has no calls
		}
	}
	for _, t := range tags {
		outer := l.Within(t.text)
		if l.tokens = t.tokens; t.isStatement {
			l.statement(t.text)
		}
		if n := len(l.unescaped); n > 0 && l.unescaped[n-1] && !t.isStatement {
			l.Eval(l.raw(l.advance()))
		}
		l.rest()
		l.Resume(outer)
	}
	for len(l.open) > 0 {
		l.diagnose(l.open[len(l.open)-1].word, "this tag is never ended")
		l.leave(src[len(src)-1:])
	}
	if !markup.MatchString(src) {
		l.Mark(ir.PlainText, 0, ir.Span{})
	}
	l.given.Export(l.Builder)
	l.Decl(0).BodyHash = template.Hash(src)
	return l.Finish()
}

// markup finds a tag of HTML, or a template's own that may bring some in.
var markup = regexp.MustCompile(`<[a-zA-Z!]|\{%-?\s*(extends|block|include)\b`)

const maxFaults = 20

func (l *lowerer) diagnose(at, message string) {
	if l.faults++; l.faults <= maxFaults {
		l.Diagnose(max(1, l.span(at).Line), message)
	}
}

func (l *lowerer) span(text string) ir.Span { return l.SpanOf(l.ExtentOf(text)) }

// mark records that the engine is asked for what has a name.
func (l *lowerer) mark(kind ir.MarkKind, name ir.ExprID, written string) {
	if name == 0 {
		name = l.SomeString()
	}
	l.Mark(kind, l.Current(), l.span(written))
	l.Marks[len(l.Marks)-1].Named = name
}

func (l *lowerer) raw(x ir.ExprID) ir.ExprID { return l.Call(l.Builtin(ir.Unescaped), x) }
