package java

import "github.com/trailmark-mcp/trailmark/parse/ir"

var lexicon = &ir.Lexicon{Forms: []*ir.Form{ir.SlashComment, ir.BlockComment, ir.LongQuoted(`"""`), ir.Quoted(`"`), ir.Quoted(`'`)}}
