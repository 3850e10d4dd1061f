package python

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{Forms: append(stringForms(), ir.LineComment(`#`))}

// stringForms returns the strings of each quote. One that is a statement is documentation.
func stringForms() []*ir.Form {
	var docs, plain, formatted []*ir.Form
	hole := ir.Braced(`\{`)
	for _, text := range []*ir.Form{ir.LongQuoted(`"""`), ir.LongQuoted(`'''`), ir.Quoted(`"`), ir.Quoted(`'`)} {
		doc, format := *text, *text
		doc.Open, doc.Kind, doc.Place = `[rRuU]?`+text.Open, ir.CommentForm, ir.AtStatement
		format.Open, format.Inner = `(?:[fFtT][rR]?|[rR][fFtT])`+text.Open, []*ir.Form{{Open: `\{\{`}, hole}
		docs, plain, formatted = append(docs, &doc), append(plain, text), append(formatted, &format)
	}
	hole.Inner = append(formatted, plain...) // `{n:#x}` has no comment
	return append(docs, hole.Inner...)
}
