package swift

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func isType(n syntax.Node) bool {
	return strings.HasSuffix(n.Kind(), "_type") || n.Kind() == "metatype"
}

// typeIn returns the last child of n that is a type. The grammar's field names do not tell.
func typeIn(n syntax.Node) (typ syntax.Node) {
	for child := range n.Children() {
		if isType(child) {
			typ = child
		}
	}
	return typ
}

func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "user_type":
		return l.namedType(n)
	case "optional_type", "opaque_type", "existential_type", "type_annotation":
		return l.typ(typeIn(n))
	case "metatype":
		return l.Meta(l.typ(typeIn(n)))
	case "array_type":
		return l.Apply(l.Builtin("Array"), l.typ(typeIn(n)))
	case "dictionary_type":
		return l.Apply(l.Builtin("Dictionary"), l.types(n)...)
	case "protocol_composition_type":
		return l.Union(l.types(n)...)
	case "tuple_type":
		return l.tupleType(n)
	case "function_type":
		d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.typ(typeIn(n))})
		for item := range n.Field("params").Children() {
			l.Param(ir.Param{Type: l.typ(typeIn(item))})
		}
		l.Leave()
		return l.Declared(d)
	}
	return 0
}

// types lowers those among the children of n. The result is valid until the next Push.
func (l *lowerer) types(n syntax.Node) []ir.ExprID {
	mark := l.Height()
	for child := range n.Children() {
		if isType(child) {
			l.Push(l.typ(child))
		}
	}
	return l.Pop(mark)
}

func (l *lowerer) namedType(n syntax.Node) (x ir.ExprID) {
	for part := range n.Children() {
		switch name := identifier(part); {
		case part.Kind() == "type_arguments":
			x = l.Apply(x, l.types(part)...)
		case x == 0 && name == "Swift":
		case x == 0 && name == "Optional":
			return l.typ(typeIn(n.Last()))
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
	mark := l.Height()
	for item := range n.Children() {
		l.Push(l.typ(typeIn(item)))
	}
	items := l.Pop(mark)
	switch {
	case len(items) == 1:
		return items[0]
	case !n.Child(0).Has("simple_identifier") || l.Scopes[l.Scope()].Kind == ir.TopScope:
		return l.Tuple(items...)
	}
	d := l.Open(ir.Decl{Kind: ir.Struct, Flags: ir.Anonymous})
	i := 0
	for item := range n.Children() {
		l.Bind(ir.Declare, identifier(item.Find("simple_identifier")), items[i], 0)
		i++
	}
	l.Leave()
	return l.Declared(d)
}

// typeParameters declares those of n, with the bounds that they have there or in its where clause.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Find("type_parameters").Children() {
		name := identifier(parameter.Find("type_identifier"))
		d := l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name), Pos: l.PosOf(name)})
		mark := l.Height()
		if bound := typeIn(parameter); bound.Exists() {
			l.Push(l.typ(bound))
		}
		l.pushConstraints(n, name)
		l.Decl(d).Bases = l.List(l.Pop(mark)...)
		l.Leave()
	}
}

// pushConstraints pushes the types that the where clause of n gives a name.
func (l *lowerer) pushConstraints(n syntax.Node, name string) {
	for constraint := range n.Find("type_constraints").Children() {
		if c := constraint.Child(0); c.Field("constrained_type").Text() == name {
			l.Push(l.typ(typeIn(c)))
		}
	}
}
