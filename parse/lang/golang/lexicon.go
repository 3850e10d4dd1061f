package golang

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{Forms: []*ir.Form{ir.SlashComment, ir.BlockComment, ir.Quoted(`"`), ir.Quoted(`'`), {Open: "`", Close: "`"}}}
