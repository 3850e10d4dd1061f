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
	var x, trait ir.ExprID
	inHead, depth := false, 0 // of an impl, and of the angle brackets in that
	for _, token := range run {
		switch text := token.Text(); {
		case text == "impl":
			inHead, depth, trait = inDefinition, 0, 0
		case text == "for" && inHead && depth == 0:
			l.implementedByMacro(trait, token)
			inHead = false
		case token.Kind() == "token_tree" && token.Has("{"):
			inHead = false
		case text != "->" && text != "=>" && !token.IsNamed():
			depth += strings.Count(text, "<") - strings.Count(text, ">")
		}
		switch text := token.Text(); {
		case token.Kind() == "identifier":
			if x = l.nameAt(token, x, inDefinition); depth == 0 {
				trait = x
			}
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

// implementedByMacro records that a macro writes impls of a trait, for types that are not known.
func (l *lowerer) implementedByMacro(trait ir.ExprID, at syntax.Node) {
	if trait == 0 {
		return
	}
	d := l.Open(ir.Decl{Kind: ir.Extension, Flags: ir.Unbound | ir.Macro, Span: l.span(at), Bases: l.List(trait)})
	l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str("$")})
	l.Leave()
	l.Decl(d).Owner = l.Name("$")
	l.Leave()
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
