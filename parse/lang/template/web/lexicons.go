package web

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
)

var (
	commentForm = &ir.Form{Kind: ir.CommentForm, Open: `<!--`, Close: "-->"}
	scriptForm  = &ir.Form{Kind: ir.CodeForm, Open: `<script\b`, Close: "</script"}
	styleForm   = &ir.Form{Kind: ir.MarkupForm, Open: `<style\b`, Close: "</style", Inner: []*ir.Form{ir.BlockComment}}

	vueLexicon = markup(withoutElements(), commentForm, scriptForm, styleForm,
		&ir.Form{Kind: ir.CodeForm, Open: `\{\{`, Close: "}}"},
		&ir.Form{Kind: ir.CodeForm, Open: `(?:v-|[:@#])[\w.:\[\]-]*=(["'])`, Close: "$1"})
	svelteLexicon = markup(withoutElements(), commentForm, scriptForm, styleForm, ir.Token(`\{/\w+\}`), ir.Braced(`\{`))
	astroLexicon  = markup(ecmascript.JavaScript.Lexicon.Forms, commentForm, scriptForm, styleForm, ir.Braced(`\{`),
		&ir.Form{Kind: ir.CodeForm, Open: `---`, Close: "---", Place: ir.AtMargin})
	ejsLexicon = markup(ejsCode(), &ir.Form{Kind: ir.MarkupForm, Open: `<%%`},
		&ir.Form{Kind: ir.CommentForm, Open: `<%#`, Close: "%>"}, &ir.Form{Kind: ir.CodeForm, Open: `<%`, Close: "%>"})
)

// markup returns the lexicon of text with some holes, whose code has some forms.
func markup(code []*ir.Form, holes ...*ir.Form) *ir.Lexicon {
	return &ir.Lexicon{Start: &ir.Form{Kind: ir.MarkupForm, Inner: holes}, Forms: code, Keywords: ecmascript.JavaScript.Lexicon.Keywords}
}

// withoutElements returns the forms of TypeScript, in which `<` opens no element.
func withoutElements() []*ir.Form {
	return slices.DeleteFunc(slices.Clone(ecmascript.TypeScript.Lexicon.Forms), func(f *ir.Form) bool { return slices.Contains(f.Except, ".ts") })
}

// ejsCode has a line comment end with its tag.
func ejsCode() []*ir.Form {
	return append([]*ir.Form{{Kind: ir.CommentForm, Open: `//`, Stops: []string{"\n", "%>"}}}, withoutElements()...)
}
