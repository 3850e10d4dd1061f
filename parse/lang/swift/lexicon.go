package swift

import "github.com/trailmark-mcp/trailmark/parse/ir"

var (
	holeForm    = &ir.Form{Kind: ir.CodeForm, Open: `\\\(`, Nest: "(", Close: ")"}
	rawHoleForm = &ir.Form{Kind: ir.CodeForm, Open: `\\#{1,8}\(`, Nest: "(", Close: ")"}
)

var lexicon = &ir.Lexicon{Forms: []*ir.Form{
	ir.SlashComment, ir.NestedComment, ir.LongQuoted(`"""`, holeForm), ir.Quoted(`"`, holeForm),
	{Open: `(#{1,8})"""\n`, Close: `"""$1`, Inner: []*ir.Form{rawHoleForm}},
	{Open: `(#{1,8})"`, Close: `"$1`, Stops: ir.LineEnd, Inner: []*ir.Form{rawHoleForm}},
	{Open: `(#{1,8})/`, Close: `/$1`},
	{Open: `/[^\s/](?:\\.|[^\\/\n])*/`, Place: ir.AtOperand},
}}
