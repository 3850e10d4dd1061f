package ruby

import "github.com/trailmark-mcp/trailmark/parse/ir"

var holes = []*ir.Form{ir.Braced(`#\{`), ir.Token(`#(?:@@?|\$)[\pL_]\w*`)}

var lexicon = &ir.Lexicon{
	Keywords: "if elsif unless while until when and or not return then else do in",
	Commands: true,
	Forms: append([]*ir.Form{
		ir.LineComment(`#`),
		{Kind: ir.CommentForm, Open: `=begin`, Close: "\n=end", Place: ir.AtMargin},
		{Open: `__END__\n`, Close: "\x00", Place: ir.AtMargin},
		ir.Token("\\$[`'\"/]|[:.][`/%]|def +(?:self\\.)?[`/%<]+|class *<<"), // no literal starts at these signs
		{Open: "\\?\\\\?[`'\"/#{}]", Place: ir.AtOperand},
		ir.LongQuoted(`"`, holes...), ir.LongQuoted("`", holes...), ir.LongQuoted(`'`),
		{Open: `<<[~-]?'([^'\n]+)'`, Close: "$1", Heredoc: true, Place: ir.AtOperand},
		{Open: "<<[~-]?[\"`]([^\"`\\n]+)[\"`]", Close: "$1", Heredoc: true, Place: ir.AtOperand, Escapes: true, Inner: holes},
		{Open: `<<[~-]([\pL_]\w*)`, Close: "$1", Heredoc: true, Escapes: true, Inner: holes},
		{Open: `<<([A-Z_]\w*|eo\w)`, Close: "$1", Heredoc: true, Place: ir.AtOperand, Escapes: true, Inner: holes},
		ir.Token(`<<`),
		{Open: `/`, Close: "/", Trail: "imxounes", Place: ir.AtOperand, Escapes: true, Inner: holes},
	}, append(percentForms(`%[qwis]`, nil), percentForms(`%[QWIrx]?`, holes)...)...),
}

// percentForms returns the literals that choose their delimiters: `%w[a b]`, `%r!a/b!`.
func percentForms(prefix string, inner []*ir.Form) []*ir.Form {
	forms := []*ir.Form{{Open: prefix + `([!|/"'^~*+-])`, Close: "$1", Place: ir.AtOperand, Escapes: true, Inner: inner}}
	for _, pair := range []string{"()", "[]", "{}", "<>"} {
		forms = append(forms, &ir.Form{Open: prefix + `\` + pair[:1], Nest: pair[:1], Close: pair[1:], Place: ir.AtOperand, Escapes: true, Inner: inner})
	}
	return forms
}
