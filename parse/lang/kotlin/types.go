package kotlin

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func isType(n syntax.Node) bool {
	switch n.Kind() {
	case "user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type":
		return true
	}
	return false
}

// typeIn returns the first type among the children of n.
func typeIn(n syntax.Node) syntax.Node { return typeFrom(first(n)) }

// annotated returns the type after the colon of n.
func annotated(n syntax.Node) syntax.Node { return typeFrom(n.Find(":")) }

func typeFrom(n syntax.Node) syntax.Node {
	for n.Exists() && !isType(n) {
		n = n.Next()
	}
	return n
}

// receiverType returns the type that a function or a property extends.
func receiverType(n syntax.Node) syntax.Node {
	if typ := typeIn(n); typ.Exists() && typ.Next().Kind() == "." {
		return typ
	}
	return syntax.Node{}
}

func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "user_type":
		return l.applied(l.rawType(n), typeArguments(n))
	case "nullable_type":
		switch inner := typeIn(n); inner.Text() {
		case "Int", "Long", "Short", "Byte", "Char", "Float", "Double", "Boolean":
			return l.Union(l.typ(inner), l.Builtin("null"))
		default:
			return l.typ(inner)
		}
	case "parenthesized_type", "not_nullable_type":
		return l.typ(typeIn(n))
	case "function_type":
		return l.functionType(n)
	}
	return 0
}

// rawType lowers the dotted name among the children of n.
func (l *lowerer) rawType(n syntax.Node) ir.ExprID {
	var x ir.ExprID
	for part := range n.Children() {
		if part.Kind() != "type_identifier" {
			continue
		}
		for segment := range strings.SplitSeq(name(part), ".") { // a receiver's was shown to the grammar as one word
			if x == 0 {
				x = l.Name(segment)
			} else if segment != "Companion" {
				x = l.Path(x, segment)
			}
		}
	}
	return x
}

func typeArguments(n syntax.Node) syntax.Node {
	if end := n.Last(); end.Kind() == "type_arguments" {
		return end
	}
	return syntax.Node{}
}

// lastName returns the last identifier of a type.
func lastName(n syntax.Node) syntax.Node {
	if arguments := typeArguments(n); arguments.Exists() {
		return arguments.Previous()
	}
	return n.Last()
}

func (l *lowerer) applied(generic ir.ExprID, arguments syntax.Node) ir.ExprID {
	return l.Applied(generic, l.Each(lower.Every, arguments, func(projection syntax.Node) ir.ExprID { return l.typ(typeIn(projection)) })...)
}

func (l *lowerer) functionType(n syntax.Node) ir.ExprID {
	var receiver ir.ExprID
	if n.Has(".") {
		if receiver = l.applied(l.rawType(n), n.Find("type_arguments")); receiver == 0 {
			receiver = l.typ(typeIn(n))
		}
	}
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.typ(typeFrom(n.Find("->")))})
	if receiver != 0 {
		l.Param(ir.Param{Type: receiver, Flags: ir.Receiver})
	}
	for parameter := range n.Find("function_type_parameters").Children() {
		if parameter.Kind() == "parameter" {
			l.Namesake(name(parameter.Find("simple_identifier")))
			parameter = annotated(parameter)
		}
		if isType(parameter) {
			l.Param(ir.Param{Type: l.typ(parameter)})
		}
	}
	l.Leave()
	return l.Declared(d)
}

// typeParameters declares the type parameters of the declaration n, with their bounds.
func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Find("type_parameters").Children() {
		own := name(parameter.Find("type_identifier"))
		d := l.OpenNamed(own, ir.Decl{Kind: ir.TypeParam})
		var bounds []ir.ExprID
		add := func(bound syntax.Node) {
			if bound.Exists() && bound.Text() != "Any" && bound.Text() != "Any?" {
				bounds = append(bounds, l.typ(bound))
			}
		}
		add(annotated(parameter))
		for constraint := range n.Find("type_constraints").Children() {
			if name(constraint.Find("type_identifier")) == own {
				add(annotated(constraint))
			}
		}
		l.AddBases(d, bounds...)
		l.Leave()
	}
}

func (l *lowerer) typeAlias(n syntax.Node) {
	l.OpenNamed(name(n.Find("type_identifier")), ir.Decl{Kind: ir.Alias, Flags: l.modifiers(n) & ir.Internal, Span: l.span(n)})
	l.typeParameters(n)
	l.SetType(l.typ(typeFrom(n.Find("="))), "")
	l.Leave()
}
