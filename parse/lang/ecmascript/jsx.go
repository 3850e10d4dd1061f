package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// element lowers JSX: a component is called with an object of its attributes and children.
// An element is a value of no known type that holds that call, or else those parts.
func (l *lowerer) element(n syntax.Node) ir.ExprID {
	opening := n
	if n.Kind() == "jsx_element" {
		opening = n.Field("open_tag")
	}
	tag := opening.Field("name")
	if !isComponent(tag) {
		l.Namesake(tag.Text())
		l.Namesake(n.Field("close_tag").Field("name").Text())
		mark := l.Height()
		for attribute := range opening.Fields("attribute") {
			x := l.embedded(attributeValue(attribute))
			if attribute.Kind() == "jsx_attribute" {
				x = l.Named(attribute.Child(0).Text(), x)
			}
			l.Push(x)
		}
		if children := l.children(n); children != 0 {
			l.Push(children)
		}
		return l.Container("", l.Pop(mark)...)
	}
	component := l.apply(l.typ(tag), opening.Field("type_arguments"))
	props := l.open(ir.Object, opening, naming{flags: ir.Internal})
	mark := l.Height()
	for attribute := range opening.Fields("attribute") {
		if x := l.embedded(attributeValue(attribute)); attribute.Kind() == "jsx_attribute" {
			l.Bind(ir.Declare, attribute.Child(0).Text(), 0, x)
		} else if l.Exprs[x].Kind == ir.Spread {
			l.Push(x)
		}
	}
	l.Decl(props).Bases = l.List(l.Pop(mark)...)
	if children := l.children(n); children != 0 {
		l.Bind(ir.Declare, "children", 0, children)
	}
	l.Leave()
	l.typ(n.Field("close_tag").Field("name"))
	return l.Container("", l.Site(ir.CallSite, l.Call(component, l.Declared(props)), l.Between(calleeName(tag), opening)))
}

func isComponent(tag syntax.Node) bool {
	if tag.Kind() != "identifier" {
		return tag.Kind() == "member_expression"
	}
	name := tag.Text()
	return name != "" && (name[0] < 'a' || name[0] > 'z') && !strings.Contains(name, "-")
}

func attributeValue(attribute syntax.Node) syntax.Node {
	if attribute.Kind() == "jsx_attribute" {
		return attribute.Child(1)
	}
	return attribute
}

// embedded lowers an attribute's value or a child.
func (l *lowerer) embedded(n syntax.Node) ir.ExprID {
	if n.Kind() == "jsx_expression" {
		n = n.Child(0)
	} else if n.Kind() == "string" { // a backslash is plain here
		return l.String(unquote(n))
	}
	return l.Value(n)
}

// children lowers those of an element, and returns the ones that have a value.
func (l *lowerer) children(n syntax.Node) ir.ExprID {
	if n.Kind() != "jsx_element" {
		return 0
	}
	mark := l.Height()
	for child := range n.Children() {
		switch child.Kind() {
		case "jsx_expression", "jsx_element", "jsx_self_closing_element":
			if x := l.embedded(child); x != 0 && l.Exprs[x].Kind != ir.Spread {
				l.Push(x)
			}
		}
	}
	if l.Height() == mark {
		return 0
	}
	return l.Union(l.Pop(mark)...)
}
