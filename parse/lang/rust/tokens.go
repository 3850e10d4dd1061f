package rust

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// namesAmong lowers the paths and the fields in a run of tokens that is no expression. It makes
// no sites. In a macro's definition a bare variable is left out: its declaration is tokens too.
func (l *lowerer) namesAmong(run []syntax.Node, inDefinition bool) {
	var x ir.ExprID
	for _, token := range run {
		switch text := token.Text(); {
		case token.Kind() == "identifier":
			x = l.nameAt(token, x, inDefinition)
		case text == "self" && !inDefinition:
			x = l.Self()
		case text == "Self" || text == "crate" || text == "$crate":
			x = l.head(strings.TrimPrefix(text, "$"), token)
		case token.Kind() == "metavariable":
			l.Namesake(text[1:])
			x = 0
		case text != "::" && text != ".":
			x = 0
		}
	}
}

// nameAt lowers an identifier among tokens. Before it, if a dot or `::` is between, is x.
func (l *lowerer) nameAt(token syntax.Node, x ir.ExprID, inDefinition bool) ir.ExprID {
	name, next := identifier(token), token.Next()
	isCalled := next.Kind() == "token_tree" && next.Has("(")
	switch before := token.Previous().Text(); {
	case next.Text() == "!" && next.Next().Kind() == "token_tree", before == "'", before == "$":
		l.Namesake(name)
		return 0
	case before == "::":
		x = l.Path(x, name)
	case before == ".":
		x = l.Member(x, name)
	case inDefinition && (before == "let" || next.Text() == ".") && !lower.IsCapitalised(name): // a variable of the macro
		l.Namesake(name)
		return 0
	case declaringWords[before], next.Text() == ":" && !lower.IsCapitalised(name), next.Text() == "=",
		inDefinition && !isCalled && next.Text() != "::" && !lower.IsCapitalised(name):
		return 0
	default:
		x = l.head(name, token)
	}
	if isCalled {
		return l.Call(x)
	}
	return x
}

var declaringWords = map[string]bool{
	"fn": true, "struct": true, "enum": true, "trait": true, "type": true, "mod": true, "const": true, "static": true, "let": true,
}

// macroDefinition lowers the names in the rules of a macro, as if it were used where it is written.
func (l *lowerer) macroDefinition(n syntax.Node) {
	l.Namesake(identifier(n.Field("name")))
	for group := range n.Descendants() {
		switch group.Kind() {
		case "token_tree", "token_repetition":
			l.namesAmong(slices.Collect(group.All()), true)
		case "token_binding_pattern":
			l.Namesake(strings.TrimPrefix(group.Field("name").Text(), "$"))
			l.Namesake(group.Field("type").Text())
		}
	}
}
