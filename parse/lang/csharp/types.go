package csharp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// name returns an identifier without the `@` that lets it be a keyword.
func name(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "@") }

// simpleName returns the node of the last identifier in a name, a type or a callee.
func simpleName(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "generic_name", "nullable_type", "primary_constructor_base_type":
			n = n.Child(0)
		case "qualified_name", "alias_qualified_name", "member_access_expression", "member_binding_expression", "conditional_access_expression":
			n = n.Last()
		default:
			return n
		}
	}
}

// typ lowers a type. `var` and `dynamic` are the unknown type.
func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "predefined_type":
		switch text := n.Text(); text {
		case "string":
			return l.Builtin("String")
		case "object":
			return l.Builtin("Object")
		default:
			return l.Builtin(text)
		}
	case "identifier", "generic_name", "qualified_name", "alias_qualified_name", "member_access_expression":
		if last := lastPart(n); last.Kind() == "generic_name" && last.Child(0).Text() == "Expression" && !last.Last().Child(1).Exists() {
			if quoted := last.Last().Child(0); strings.HasPrefix(quoted.Text(), "Func<") || strings.HasPrefix(quoted.Text(), "Action") {
				return l.typ(quoted) // a lambda fits an expression tree as it fits the delegate
			}
		}
		return l.applied(l.rawType(n, ""), lastPart(n))
	case "nullable_type":
		if inner := n.Child(0); rules.Primitives[inner.Text()] != nil {
			return l.Union(l.typ(inner), l.Builtin("null"))
		}
		return l.typ(n.Child(0))
	case "array_type":
		return l.Apply(l.Builtin(arrayType), l.typeField(n))
	case "ref_type", "scoped_type", "pointer_type", "primary_constructor_base_type":
		return l.typ(n.Child(0))
	case "tuple_type":
		return l.tupleType(n)
	}
	return 0
}

// typeField lowers the type that n is written with.
func (l *lowerer) typeField(n syntax.Node) ir.ExprID { return l.typ(n.Field("type")) }

// lastPart returns the last name of a qualified one, with its type arguments.
func lastPart(n syntax.Node) syntax.Node {
	if part := n.Field("name"); part.Exists() {
		return part
	}
	return n
}

// rawType lowers a named type without its last type arguments, and with a suffix on its name.
func (l *lowerer) rawType(n syntax.Node, suffix string) ir.ExprID {
	last := name(simpleName(n))
	switch n.Kind() {
	case "identifier", "generic_name":
		if last != "dynamic" && last != "" {
			return l.Place(l.Name(last+suffix), last)
		}
	case "alias_qualified_name":
		return l.Place(l.Path(l.Import(globalUnit, lower.Span(n)), last+suffix), last)
	case "qualified_name", "member_access_expression":
		return l.Place(l.Path(l.typ(n.Child(0)), last+suffix), last)
	}
	return 0
}

// applied gives generic the type arguments of the name n, if it has any.
func (l *lowerer) applied(generic ir.ExprID, n syntax.Node) ir.ExprID {
	if n.Kind() != "generic_name" {
		return generic
	}
	return l.Apply(generic, l.Each(lower.Every, n.Last(), l.typ)...)
}

// tupleType lowers a tuple with named items as a record, unless it is a parameter's,
// which any tuple must fit.
func (l *lowerer) tupleType(n syntax.Node) ir.ExprID {
	items := l.Each(lower.Every, n, l.typeField)
	if l.inParams || !n.Child(0).Field("name").Exists() {
		return l.Tuple(items...)
	}
	// Its fields have the types of its own parameters, so that those around can be replaced.
	d := l.Open(ir.Decl{Kind: ir.Struct, Flags: ir.Anonymous | ir.Unbound})
	for position, item := range lower.Numbered(n) {
		parameter := l.Open(ir.Decl{Kind: ir.TypeParam, Flags: ir.Unbound})
		l.Leave()
		l.Bind(ir.Declare, cmp.Or(name(item.Field("name")), "Item"+strconv.Itoa(position+1)), l.Declared(parameter), 0)
	}
	l.Leave()
	return l.Apply(l.Declared(d), items...)
}

// typeParameters declares the type parameters of the declaration n, with their constraints.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Find("type_parameter_list").Children() {
		own := name(parameter.Field("name"))
		d := l.OpenNamed(own, ir.Decl{Kind: ir.TypeParam})
		var bounds []ir.ExprID
		for clause := range n.Children() {
			if clause.Kind() == "type_parameter_constraints_clause" && name(clause.Child(0)) == own {
				l.Namesake(name(clause.Child(0)))
				bounds = append(bounds, l.Each(lower.Every, clause, l.typeField)...)
			}
		}
		l.AddBases(d, lower.Known(bounds)...)
		l.Leave()
	}
}
