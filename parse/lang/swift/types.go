package swift

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func isType(n syntax.Node) bool {
	return strings.HasSuffix(n.Kind(), "_type") || n.Kind() == "metatype"
}

// typeIn returns the last child of n that is a type. The grammar's field names do not tell.
func typeIn(n syntax.Node) syntax.Node { return lower.Where(isType).LastOf(n) }

func (l *lowerer) typeWithin(n syntax.Node) ir.ExprID { return l.typ(typeIn(n)) }

func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "user_type":
		return l.namedType(n)
	case "optional_type", "opaque_type", "existential_type", "type_annotation":
		return l.typeWithin(n)
	case "metatype":
		return l.Meta(l.typeWithin(n))
	case "array_type":
		return l.Apply(l.Builtin("Array"), l.typeWithin(n))
	case "dictionary_type":
		return l.Apply(l.Builtin("Dictionary"), l.types(n)...)
	case "protocol_composition_type":
		return l.Union(l.types(n)...)
	case "tuple_type":
		return l.tupleType(n)
	case "function_type":
		d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.typeWithin(n)})
		for item := range n.Field("params").Children() {
			l.Namesake(identifier(lower.Kind("simple_identifier").LastOf(item)))
			l.Param(ir.Param{Type: l.typeWithin(item)})
		}
		l.Leave()
		return l.Declared(d)
	}
	return 0
}

// types lowers those among the children of n. The result is valid until the next Push.
func (l *lowerer) types(n syntax.Node) []ir.ExprID {
	return l.Each(lower.Where(isType), n, l.typ)
}

func (l *lowerer) namedType(n syntax.Node) (x ir.ExprID) {
	for part := range n.Children() {
		switch name := identifier(part); {
		case part.Kind() == "type_arguments":
			x = l.Apply(x, l.types(part)...)
		case x == 0 && name == "Swift":
		case x == 0 && name == "Optional":
			return l.typeWithin(n.Last())
		case x == 0 && name == "Self":
			x = l.SelfType()
		case x == 0:
			x = l.Name(name)
		case name == "Type":
			x = l.Meta(x)
		default:
			x = l.Path(x, name)
		}
	}
	return x
}

// tupleType lowers parentheses. A tuple with labels is a struct without a name.
func (l *lowerer) tupleType(n syntax.Node) ir.ExprID {
	items := l.Each(lower.Every, n, l.typeWithin)
	if len(items) == 1 || !n.Child(0).Has("simple_identifier") || l.Scopes[l.Scope()].Kind == ir.TopScope {
		return l.Several(items...)
	}
	d := l.Open(ir.Decl{Kind: ir.Struct, Flags: ir.Anonymous})
	for i, item := range lower.Numbered(n) {
		l.Bind(ir.Declare, identifier(item.Find("simple_identifier")), items[i], 0)
	}
	l.Leave()
	return l.Declared(d)
}

// typeParameters declares those of n, with the bounds that they have there or in its where clause.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Find("type_parameters").Children() {
		name := identifier(parameter.Find("type_identifier"))
		d := l.OpenNamed(name, ir.Decl{Kind: ir.TypeParam})
		l.AddBases(d, l.types(parameter)...)
		l.AddBases(d, l.constraints(n, name)...)
		l.Leave()
	}
	for constraint := range n.Find("type_constraints").Children() { // the rest tell the linker nothing, but are uses
		var x ir.ExprID
		for part := range constraint.Child(0).Field("constrained_type").Children() {
			if x == 0 {
				x = l.Name(identifier(part))
			} else {
				x = l.Path(x, identifier(part))
			}
		}
		l.Cast(0, x)
		l.Cast(0, l.typeWithin(constraint.Child(0)))
	}
}

// constraints lowers the types that the where clause of n gives a name.
func (l *lowerer) constraints(n syntax.Node, name string) (bounds []ir.ExprID) {
	for constraint := range n.Find("type_constraints").Children() {
		if c := constraint.Child(0); c.Field("constrained_type").Text() == name {
			bounds = append(bounds, l.typeWithin(c))
		}
	}
	return bounds
}
