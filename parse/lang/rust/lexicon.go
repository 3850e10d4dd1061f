package rust

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{Forms: []*ir.Form{
	ir.SlashComment, ir.NestedComment, ir.LongQuoted(`"`), ir.Character,
	{Open: `[bc]?r(#*)"`, Close: `"$1`},
}}
