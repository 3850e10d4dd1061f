package ecmascript

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{
	Keywords: "return typeof instanceof in of new delete void throw case do else yield await default",
	Forms: []*ir.Form{
		ir.SlashComment, ir.BlockComment, ir.Quoted(`"`), ir.Quoted(`'`), ir.LongQuoted("`", ir.Braced(`\$\{`)),
		ir.Token(`\+\+|--|<<|<\w+(?: *[,=]| extends )|<[A-Z]\w*>\(`), // none of these starts an element or a pattern
		{Open: `/`, Close: "/", Stops: ir.LineEnd, Trail: "dgimsuvy", Place: ir.AtOperand, Escapes: true, Inner: []*ir.Form{
			{Open: `\[`, Close: "]", Stops: ir.LineEnd, Escapes: true},
		}},
		elementForm(),
	},
}

// elementForm returns JSX's opening tag, which its text and its closing tag follow.
func elementForm() *ir.Form {
	hole := ir.Braced(`\{`)
	text := &ir.Form{Kind: ir.MarkupForm, Close: "</", Then: &ir.Form{Kind: ir.CodeForm, Close: ">"}}
	tag := ir.Form{Kind: ir.CodeForm, Open: `<`, Nest: "<", Close: ">", Stops: []string{"/>"}, Then: text, Inner: []*ir.Form{
		hole, ir.SlashComment, ir.BlockComment, {Open: `"`, Close: `"`}, {Open: `'`, Close: `'`},
	}}
	text.Inner = []*ir.Form{hole, &tag}
	outermost := tag
	outermost.Place, outermost.Except = ir.AtOperand, []string{".ts", ".mts", ".cts"}
	return &outermost
}
