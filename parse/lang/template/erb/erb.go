// Package erb reads the templates whose code is Ruby: ERB, and those that are all Ruby and build
// JSON or XML. What their names mean is up to package ruby.
package erb

import (
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ruby"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// ERB describes `<%= … %>`.
var ERB = template.Language(ir.Language{
	Key: "erb", Extensions: []string{".erb", ".rhtml"}, Lower: expanding(ir.Macros{}), Expanding: expanding,
	Lexicon: &ir.Lexicon{
		Keywords: ruby.Language.Lexicon.Keywords, Commands: true,
		Forms: append([]*ir.Form{{Kind: ir.CommentForm, Open: `#`, Stops: []string{"\n", "%>"}}}, ruby.Language.Lexicon.Forms...),
		Start: &ir.Form{Kind: ir.MarkupForm, Inner: []*ir.Form{
			{Kind: ir.MarkupForm, Open: `<%%`},
			{Kind: ir.CommentForm, Open: `<%#`, Close: "%>"},
			{Kind: ir.CodeForm, Open: `<%[=-]*`, Close: "%>"},
		}},
	},
}, ruby.Language)

// Builder describes the templates of Jbuilder and Builder.
var Builder = template.Language(ir.Language{
	Key: "builder", Extensions: []string{".jbuilder", ".builder", ".rsb"}, LineFeedOnly: true,
	Lower: ruby.ExpandingTemplate(ir.Macros{}), Expanding: ruby.ExpandingTemplate, Lexicon: ruby.Language.Lexicon,
}, ruby.Language)

func expanding(macros ir.Macros) func(string, []byte) *ir.File {
	host := ruby.ExpandingTemplate(macros)
	return func(path string, src []byte) *ir.File { return program(src).LowerAsks(host, path, "") }
}

// notOneValue finds the start of a block, or of a statement that another tag ends.
var notOneValue = regexp.MustCompile(`(?:\bdo|\{)\s*(?:\|[^|]*\|)?\s*$|^\s*(?:if|unless|case)\b`)

func program(src []byte) *template.Program {
	p := template.New(src)
	for at := 0; ; {
		next := strings.Index(p.Source[at:], "<%")
		if next < 0 {
			return p
		}
		start := at + next + len("<%")
		if at = start; p.Sees(start, "%") {
			continue
		}
		length := strings.Index(p.Source[start:], "%>")
		if length < 0 {
			p.Diagnose(start-1, "this tag is never closed")
			return p
		}
		end := start + length
		if at = end + len("%>"); p.Sees(start, "#") {
			continue
		}
		isRaw := p.Sees(start, "==")
		if p.Sees(start, "-") {
			start++
		} else {
			start = p.Past(start, "=")
		}
		if start < end && (p.Source[end-1] == '-' || p.Source[end-1] == '=') {
			end--
		}
		if isRaw && !notOneValue.MatchString(p.Source[start:end]) {
			p.Unescaped()
			p.Glue("(")
			p.Copy(start, end)
			p.Glue("\n))")
		} else {
			p.Copy(start, end)
		}
		p.Glue("\n")
	}
}
