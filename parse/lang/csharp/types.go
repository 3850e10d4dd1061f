package csharp

import (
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
		case "generic_name", "nullable_type":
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
		return l.Apply(l.Builtin(arrayType), l.typ(n.Field("type")))
	case "ref_type", "scoped_type", "pointer_type", "primary_constructor_base_type":
		return l.typ(n.Child(0))
	case "tuple_type":
		return l.tupleType(n)
	}
	return 0
}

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
	var arguments []ir.ExprID
	for argument := range n.Last().Children() {
		arguments = append(arguments, l.typ(argument))
	}
	return l.Apply(generic, arguments...)
}

// tupleType lowers a tuple with named items as a record, unless it is a parameter's,
// which any tuple must fit.
func (l *lowerer) tupleType(n syntax.Node) ir.ExprID {
	var items []ir.ExprID
	for item := range n.Children() {
		items = append(items, l.typ(item.Field("type")))
	}
	if l.inParams || !n.Child(0).Field("name").Exists() {
		return l.Tuple(items...)
	}
	// Its fields have the types of its own parameters, so that those around can be replaced.
	d := l.Open(ir.Decl{Kind: ir.Struct, Flags: ir.Anonymous | ir.Unbound})
	position := 0
	for item := range n.Children() {
		position++
		parameter := l.Open(ir.Decl{Kind: ir.TypeParam, Flags: ir.Unbound})
		l.Leave()
		field := name(item.Field("name"))
		if field == "" {
			field = "Item" + strconv.Itoa(position)
		}
		l.Bind(ir.Declare, field, l.Declared(parameter), 0)
	}
	l.Leave()
	return l.Apply(l.Declared(d), items...)
}

// typeParameters declares the type parameters of the declaration n, with their constraints.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Find("type_parameter_list").Children() {
		own := name(parameter.Field("name"))
		d := l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(own), Pos: l.PosOf(own)})
		var bounds []ir.ExprID
		for clause := range n.Children() {
			if clause.Kind() != "type_parameter_constraints_clause" || name(clause.Child(0)) != own {
				continue
			}
			for constraint := range clause.Children() {
				if bound := l.typ(constraint.Field("type")); bound != 0 {
					bounds = append(bounds, bound)
				}
			}
		}
		l.Decl(d).Bases = l.List(bounds...)
		l.Leave()
	}
}
