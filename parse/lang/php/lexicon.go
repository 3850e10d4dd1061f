package php

import "github.com/trailmark-mcp/trailmark/parse/ir"

var (
	markup = &ir.Form{Kind: ir.MarkupForm, Open: `\?>`, Close: "<?", Inner: []*ir.Form{{Kind: ir.MarkupForm, Open: `<\?xml`}}}
	holes  = []*ir.Form{ir.Braced(`\{\$`), ir.Token(`\$\{?[\pL_]\w*(?:\??->[\pL_]\w*)?`)}
)

var lexicon = &ir.Lexicon{Start: markup, Forms: []*ir.Form{
	markup, ir.Token(`#\[`), ir.BlockComment,
	{Kind: ir.CommentForm, Open: `//|#`, Stops: []string{"\n", "?>"}},
	ir.LongQuoted(`"`, holes...), ir.LongQuoted("`", holes...), ir.LongQuoted(`'`),
	{Open: `<<< *'(\w+)'`, Close: "$1", Heredoc: true},
	{Open: `<<< *"?(\w+)"?`, Close: "$1", Heredoc: true, Escapes: true, Inner: holes},
}}
