package kotlin

import "github.com/trailmark-mcp/trailmark/parse/ir"

var holes = []*ir.Form{ir.Braced(`\$\{`), ir.Token(`\$[\pL_]\w*`)}

var lexicon = &ir.Lexicon{Forms: []*ir.Form{
	ir.SlashComment, ir.NestedComment,
	{Open: `"""`, Close: `"""`, Trail: `"`, Inner: holes},
	ir.Quoted(`"`, holes...), ir.Quoted(`'`),
	ir.Token("`[^`\\s]*`"), {Open: "`", Close: "`", Stops: ir.LineEnd}, // the words of a name with spaces are prose
}}
