package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// typ lowers a type. `var` is the unknown type, and a wildcard is its bound.
func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		if name := n.Text(); name != "var" && name != "" && l.effect(n)&ir.InfersType == 0 {
			return l.Name(name)
		}
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return l.Builtin(n.Text())
	case "scoped_type_identifier", "scoped_identifier":
		return l.Member(l.typ(n.Child(0)), n.Last().Text())
	case "generic_type":
		return l.applied(l.typ(n.Child(0)), n.Find("type_arguments"))
	case "array_type":
		return l.arrayOf(l.typ(n.Field("element")), n.Field("dimensions"))
	case "annotated_type":
		return l.typ(n.Last())
	case "wildcard":
		if n.Has("extends") || n.Has("super") {
			return l.typ(n.Last())
		}
	}
	return 0
}

// rawType lowers a type without its last type arguments.
func (l *lowerer) rawType(n syntax.Node) ir.ExprID {
	if n.Kind() == "generic_type" {
		n = n.Child(0)
	}
	return l.typ(n)
}

// applied gives generic its type arguments. A diamond leaves them to inference.
func (l *lowerer) applied(generic ir.ExprID, arguments syntax.Node) ir.ExprID {
	mark := l.Height()
	for argument := range arguments.Children() {
		l.Push(l.typ(argument))
	}
	if l.Height() == mark {
		return generic
	}
	return l.Apply(generic, l.Pop(mark)...)
}

// arrayOf wraps element once for each pair of brackets in dimensions.
func (l *lowerer) arrayOf(element ir.ExprID, dimensions syntax.Node) ir.ExprID {
	for token := range dimensions.All() {
		if token.Kind() == "[" {
			element = l.Apply(l.Builtin(arrayType), element)
		}
	}
	return element
}

// anyOf lowers the types among the children of n, as in `A | B` and `A & B`.
func (l *lowerer) anyOf(n syntax.Node) ir.ExprID {
	mark := l.Height()
	for child := range n.Children() {
		if child.FieldName() != "value" {
			l.Push(l.typ(child))
		}
	}
	return l.Union(l.Pop(mark)...)
}

// typeText is a type as written, with the brackets that follow its variable's name.
func (l *lowerer) typeText(typ, dimensions syntax.Node) ir.Str {
	return l.Excerpt(typ.Text() + strings.ReplaceAll(dimensions.Text(), " ", ""))
}

// typeParameters declares the type parameters of the declaration n.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Children() {
		name := parameter.Find("type_identifier").Text()
		d := l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name), Pos: l.PosOf(name)})
		mark := l.Height()
		for bound := range parameter.Find("type_bound").Children() {
			l.Push(l.typ(bound))
		}
		l.Decl(d).Bases = l.List(l.Pop(mark)...)
		l.Leave()
	}
}

// simpleName returns the node of the last identifier in a type's name.
func simpleName(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "generic_type":
			n = n.Child(0)
		case "scoped_type_identifier", "scoped_identifier", "annotated_type":
			n = n.Last()
		default:
			return n
		}
	}
}
