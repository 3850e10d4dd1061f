package csharp

import "github.com/trailmark-mcp/trailmark/parse/ir"

var (
	hole  = ir.Braced(`\{`)
	brace = &ir.Form{Open: `\{\{`}
)

var lexicon = &ir.Lexicon{Forms: []*ir.Form{
	ir.SlashComment, ir.BlockComment, ir.Quoted(`'`),
	ir.LineComment(`#(?:region|endregion|error|warning)\b`),
	{Open: `\$("{3,16})`, Close: "$1", Inner: []*ir.Form{hole}},
	{Open: `\${2,8}("{3,16})`, Close: "$1", Inner: []*ir.Form{ir.Braced(`\{\{`)}},
	{Open: `("{3,16})`, Close: "$1"},
	verbatim(`\$@"|@\$"`, brace, hole), verbatim(`@"`),
	{Open: `\$"`, Close: `"`, Stops: ir.LineEnd, Escapes: true, Inner: []*ir.Form{brace, hole}},
	ir.Quoted(`"`),
}}

// verbatim is a string in which a quote is doubled.
func verbatim(open string, inner ...*ir.Form) *ir.Form {
	return &ir.Form{Open: open, Close: `"`, Inner: append(inner, &ir.Form{Open: `""`})}
}
