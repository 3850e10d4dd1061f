package python

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// relation lowers what the call that makes a field says of another class, if that is a macro which
// relates the two. It returns the field's type, where the other class is named in a string.
func (l *lowerer) relation(call syntax.Node) (typ ir.ExprID) {
	macro := l.macros.Find(l.originalName(call.Field("function")), ir.RelatesOne|ir.RelatesMany)
	if macro.Effect == 0 {
		return 0
	}
	named := func(key string) syntax.Node {
		for arg := range call.Field("arguments").Children() {
			if arg.Kind() == "keyword_argument" && arg.Field("name").Text() == key {
				return arg.Field("value")
			}
		}
		return syntax.Node{}
	}
	written := call.Field("arguments").Child(0)
	if written.Kind() == "keyword_argument" {
		written = named("to")
	}
	own := l.Current()
	other := l.relatedClass(written)
	if other == 0 {
		return 0
	}
	if written.Kind() == "string" && macro.Effect&ir.RelatesOne != 0 {
		typ = other
	}
	name := macro.Word(l.Spelling(l.Decl(own).Name), func(key string) (string, bool) {
		if value := named(key); value.Kind() == "string" {
			return stringText(value), true
		}
		return "", named(key).Exists()
	})
	if name != "" {
		back := l.Cast(0, l.Declared(own))
		if macro.Target != "" {
			back = l.Member(l.Declared(own), macro.Target)
		}
		l.Open(ir.Decl{Kind: ir.Extension, Owner: other})
		l.Bind(ir.Declare, name, 0, back).Pos = 0
		l.Leave()
	}
	return typ
}

// relatedClass lowers a class that is given by its name, perhaps in a string: `Order`, `"shop.Order"` or `"self"`.
func (l *lowerer) relatedClass(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		return l.Place(l.Name(n.Text()), "")
	case "string":
		if text := stringText(n); text == "self" {
			return l.Declared(l.Current())
		} else if name := text[strings.LastIndexByte(text, '.')+1:]; isClassName(name) {
			return l.Place(l.Name(name), "")
		}
	}
	return 0
}
