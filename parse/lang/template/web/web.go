// Package web holds the template languages whose code is JavaScript or TypeScript.
//
// Each is written out as one program: its scripts, then its markup as statements in which a
// component's tag is an ecmascript.Tag call. Text, comments and styles leave nothing.
//
//	<PriceTag v-if="shown" :cents="total" />  →  if (shown) { __tag("PriceTag", {cents: (total)}); }
package web

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// The languages.
var (
	Vue    = language("vue", vueLexicon, writeVue)
	Svelte = language("svelte", svelteLexicon, writeSvelte)
	Astro  = language("astro", astroLexicon, writeAstro)
	EJS    = language("ejs", ejsLexicon, writeEJS)
)

func language(key string, lexicon *ir.Lexicon, write func(*page)) *ir.Language {
	expanding := func(macros ir.Macros) func(string, []byte) *ir.File {
		return func(path string, src []byte) *ir.File {
			p := &page{Program: template.New(src), extension: ".js"}
			write(p)
			return p.Lower(p.component.Lower(macros), path+p.extension)
		}
	}
	return template.Language(ir.Language{
		Key: key, Extensions: []string{"." + key}, Lexicon: lexicon, Lower: expanding(ir.Macros{}), Expanding: expanding,
	}, ecmascript.JavaScript, ecmascript.TypeScript)
}

// page is one template, as it is read and written out.
type page struct {
	*template.Program
	at        int    // how far it has been read
	extension string // of its scripts' language
	component ecmascript.Component
}

// script writes the content of a script element.
func (p *page) script(t tag, content stretch) {
	switch lang := p.valueOf(t, "lang"); lang {
	case "", "js", "jsx", "javascript", "babel":
	case "ts", "typescript", "tsx":
		if p.extension = ".ts"; lang == "tsx" {
			p.extension = ".tsx"
		}
	default:
		p.Diagnose(t.name.start, "a script in this language is not read")
		return
	}
	if slices.Contains([]string{"", "module", "text/javascript", "application/javascript", "text/typescript"}, p.valueOf(t, "type")) {
		p.write("", content, "\n;")
	}
}

// startMarkup says that the scripts have all been written.
func (p *page) startMarkup() { p.component.Markup = len(p.String()) }

// write copies a stretch between two pieces of glue.
func (p *page) write(before string, s stretch, after string) {
	p.Glue(before)
	p.Copy(s.start, s.end)
	p.Glue(after)
}

// showRaw writes, as a statement, an expression whose value is shown unescaped.
func (p *page) showRaw(s stretch) {
	if !p.isBlank(s) {
		p.write(ir.Unescaped+"((", s, "\n));")
	}
}

// evaluate writes an expression as a statement. It may end in a comment.
func (p *page) evaluate(s stretch) {
	if !p.isBlank(s) {
		p.write("(", s, "\n);")
	}
}
