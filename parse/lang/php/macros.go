package php

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// impliedMembers declares what a framework makes of a method, by its name or by the call
// that it ends in: `active` of `scopeActive`, and `$posts` of `posts() { return $this->hasMany(Post::class); }`.
func (l *lowerer) impliedMembers(n syntax.Node, name string, method ir.DeclID) {
	m := l.macros.Find(name, ir.Filters)
	if rest := strings.TrimPrefix(name, strings.TrimSuffix(m.Name, "*")); m.Effect != 0 && rest[0] <= 'Z' && n.Field("parameters").Child(0).Exists() {
		if short := strings.ToLower(rest[:1]) + rest[1:]; !strings.Contains(n.Parent().Text(), "function "+short+"(") {
			l.Bind(ir.Define, short, 0, l.Declared(method))
			result := l.typeFor(m.Result, l.SelfType(), n)
			l.Decl(method).Type = result
		}
		return
	}
	call := n.Field("body").Last().Child(0)
	for call.Field("object").Kind() == "member_call_expression" {
		call = call.Field("object")
	}
	related := call.Field("arguments").Child(0).Last()
	if call.Field("object").Text() != "$this" || related.Last().Text() != "class" {
		return
	}
	if m = l.macros.Find(call.Field("name").Text(), ir.RelatesOne|ir.RelatesMany); m.Effect != 0 {
		class := l.className(related.Child(0).Text(), related)
		l.Bind(ir.Declare, "$"+name, l.typeFor(m.Target, class, n), 0).Pos = l.PosOf(name)
		result := l.typeFor(m.Result, class, n)
		l.Decl(method).Type = result
	}
}

// typeFor lowers a macro's type, in which T stands for a class.
func (l *lowerer) typeFor(text string, class ir.ExprID, at syntax.Node) ir.ExprID {
	defer func(outer []namedType) { l.class.types = outer }(l.class.types)
	l.class.types = []namedType{{"T", class}}
	p := typeParser{lowerer: l, text: text, at: at}
	return p.union()
}
