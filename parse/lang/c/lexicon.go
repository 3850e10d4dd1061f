package c

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{Forms: []*ir.Form{
	{Kind: ir.CommentForm, Open: `//`, Stops: ir.LineEnd, Escapes: true},
	ir.BlockComment, ir.Quoted(`"`), ir.Character,
	{Open: `(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`, Close: `)$1"`},
	{Open: `include ?<[^>\n]*>`},
}}
