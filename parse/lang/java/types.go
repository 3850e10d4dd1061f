package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// typ lowers a type. `var` is the unknown type, and a wildcard is its bound.
func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		if name := n.Text(); name != "var" && name != "" && l.effect(n)&ir.InfersType == 0 {
			first, rest, _ := strings.Cut(name, ".") // see respellPatterns
			x := l.Name(first)
			for member := range strings.FieldsFuncSeq(rest, func(c rune) bool { return c == '.' }) {
				x = l.Member(x, member)
			}
			return x
		}
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return l.Builtin(n.Text())
	case "scoped_type_identifier", "scoped_identifier":
		return l.Member(l.typ(n.Child(0)), n.Last().Text())
	case "generic_type":
		return l.Applied(l.typ(n.Child(0)), l.types(n.Find("type_arguments"))...)
	case "array_type":
		return l.arrayOf(l.typ(n.Field("element")), n.Field("dimensions"))
	case "annotated_type":
		for annotation := range n.Children() {
			if annotation != n.Last() {
				l.annotationValue(annotation)
			}
		}
		return l.typ(n.Last())
	case "wildcard":
		if n.Has("extends") || n.Has("super") {
			return l.typ(n.Last())
		}
	}
	return 0
}

// types lowers the children of n. The result is valid until the next Push.
func (l *lowerer) types(n syntax.Node) []ir.ExprID { return l.Each(lower.Every, n, l.typ) }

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
	return l.Union(l.Each(lower.Where(func(child syntax.Node) bool { return child.FieldName() != "value" }), n, l.typ)...)
}

// typeText is a type as written, with the brackets that follow its variable's name.
func typeText(typ, dimensions syntax.Node) string {
	return typ.Text() + strings.ReplaceAll(dimensions.Text(), " ", "")
}

// typeParameters declares the type parameters of the declaration n.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Children() {
		d := l.OpenNamed(parameter.Find("type_identifier").Text(), ir.Decl{Kind: ir.TypeParam})
		l.AddBases(d, l.types(parameter.Find("type_bound"))...)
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
