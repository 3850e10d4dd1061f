package php

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// modelMember is the type, in the prelude's query builder, whose scopes the builder has.
const modelMember = "__model__"

// modelMembers declares what Eloquent makes of a model's method: `active` of `scopeActive`,
// and the property that holds the records of a relation.
func (l *lowerer) modelMembers(n syntax.Node, name string, method ir.DeclID) {
	if rest, ok := strings.CutPrefix(name, "scope"); ok && rest != "" && rest[0] <= 'Z' && n.Field("parameters").Child(0).Exists() {
		if scope := strings.ToLower(rest[:1]) + rest[1:]; !strings.Contains(n.Parent().Text(), "function "+scope+"(") {
			l.Bind(ir.Define, scope, 0, l.Declared(method))
			query := l.modelContainer("Builder", l.SelfType(), n)
			l.Decl(method).Type = query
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
	model := l.className(related.Child(0).Text(), related)
	switch call.Field("name").Text() {
	case "belongsTo", "hasOne", "morphOne", "hasOneThrough":
		l.Bind(ir.Declare, "$"+name, model, 0)
	case "hasMany", "belongsToMany", "morphMany", "morphToMany", "morphedByMany", "hasManyThrough":
		l.Bind(ir.Declare, "$"+name, l.modelContainer("Collection", model, n), 0)
	default:
		return
	}
	query := l.modelContainer("Builder", model, n)
	l.Decl(method).Type = query
}

func (l *lowerer) modelContainer(name string, model ir.ExprID, at syntax.Node) ir.ExprID {
	return l.Apply(l.className(`\Illuminate\Database\Eloquent\`+name, at), 0, model)
}
