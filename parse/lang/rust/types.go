package rust

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// typ lowers a type or a bound.
func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "primitive_type":
		return l.Builtin(n.Text())
	case "type_identifier":
		if n.Text() == "_" {
			return l.hole
		}
		return l.pathExpr(n)
	case "scoped_type_identifier", "generic_type", "generic_type_with_turbofish":
		return l.pathExpr(n)
	case "reference_type":
		return l.borrowed(l.typ(n.Field("type")), n)
	case "pointer_type", "higher_ranked_trait_bound":
		return l.typ(n.Field("type"))
	case "dynamic_type", "abstract_type":
		return l.typ(n.Field("trait"))
	case "bounded_type":
		if bounds := l.bounds(n); len(bounds) > 0 {
			return l.Union(bounds...)
		}
	case "block": // a constant among type arguments
		l.Node(n)
	case "macro_invocation":
		l.macro(n)
	case "array_type":
		l.Node(n.Field("length"))
		return l.Apply(l.Builtin(sliceType), l.typ(n.Field("element")))
	case "tuple_type", "unit_type":
		if !n.Has(",") && n.Child(0).Exists() { // `(dyn A + B)`
			return l.typ(n.Child(0))
		}
		return l.Tuple(l.Each(lower.Every, n, l.typ)...)
	case "function_type":
		return l.functionType(n)
	}
	return 0
}

// borrowed qualifies a type or a value by the reference to it.
func (l *lowerer) borrowed(x ir.ExprID, reference syntax.Node) ir.ExprID {
	if reference.Has("mutable_specifier") {
		return l.Qualified(x, ir.Mutable)
	}
	return l.Qualified(x, ir.Immutable)
}

// referent returns what a type refers to, or the type if it is no reference.
func referent(typ syntax.Node) syntax.Node {
	for typ.Kind() == "reference_type" || typ.Kind() == "higher_ranked_trait_bound" {
		typ = typ.Field("type")
	}
	return typ
}

// bounds lowers the traits among the children of n, but for those without methods. The result is valid until the next Push.
func (l *lowerer) bounds(n syntax.Node) []ir.ExprID {
	return lower.Known(l.Each(lower.Where(hasMethods), n, l.typ))
}

func hasMethods(trait syntax.Node) bool {
	return !slices.Contains([]string{"Send", "Sync", "Sized", "Unpin"}, trait.Text())
}

// functionType lowers `fn(A) -> B` and the bounds Fn, FnMut and FnOnce.
func (l *lowerer) functionType(n syntax.Node) ir.ExprID {
	l.Namesake(n.Field("trait").Text())
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Span: l.span(n)})
	for parameter := range n.Field("parameters").Children() {
		if parameter.Kind() == "parameter" {
			l.Namesake(parameter.Field("pattern").Text())
			parameter = parameter.Field("type")
		}
		l.Param(ir.Param{Type: l.typ(parameter)})
	}
	l.SetType(l.result(n.Field("return_type")), "")
	l.Leave()
	return l.Declared(d)
}

// generics declares the type parameters of the item n, with the bounds of its where
// clause. A bound on a parameter of the item around is taken to hold throughout that item,
// and one on a reference to a parameter to hold for the parameter.
func (l *lowerer) generics(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Children() {
		if kind := parameter.Kind(); kind != "type_parameter" && kind != "const_parameter" {
			continue
		}
		d := l.OpenNamed(parameter.Field("name").Text(), ir.Decl{Kind: ir.TypeParam})
		l.typ(parameter.Field("type")) // of a constant
		l.SetType(l.typ(parameter.Field("default_type")), "")
		l.Leave()
		l.AddBases(d, l.bounds(parameter.Field("bounds"))...)
		l.typeParams = append(l.typeParams, d)
	}
	for predicate := range n.Find("where_clause").Children() {
		if bounded := referent(predicate.Field("left")).Text(); l.typeParam(bounded) != 0 {
			d := l.typeParam(bounded)
			l.Namesake(bounded)
			l.AddBases(d, l.bounds(predicate.Field("bounds"))...)
		} else {
			l.boundAssociated(predicate.Field("left"), predicate.Field("bounds"))
		}
	}
}

// boundAssociated lowers a bound on anything but a type parameter. One on `T::Item` or
// `<T as Trait>::Item` is kept among those of T, as a named argument of no type.
func (l *lowerer) boundAssociated(left, bounds syntax.Node) {
	l.typ(left)
	owner := left.Field("path")
	if owner.Kind() == "bracketed_type" {
		owner = owner.Child(0).Field("type")
	}
	all, d := l.bounds(bounds), l.typeParam(owner.Text())
	if len(all) > 0 && d != 0 && left.Kind() == "scoped_type_identifier" {
		bound := l.Union(all...)
		l.AddBases(d, l.Apply(0, l.Pair(l.String(left.Field("name").Text()), bound)))
	}
}

// typeParam returns the type parameter in scope that has a name, or zero.
func (l *lowerer) typeParam(name string) ir.DeclID {
	for _, d := range slices.Backward(l.typeParams) {
		if l.Spelling(l.Decl(d).Name) == name {
			return d
		}
	}
	return 0
}

// applied gives generic its type arguments, without lifetimes.
func (l *lowerer) applied(generic ir.ExprID, arguments syntax.Node) ir.ExprID {
	mark := l.Height()
	for argument := range arguments.Children() {
		switch argument.Kind() {
		case "lifetime":
		case "trait_bounds":
			l.bounds(argument)
		case "type_binding":
			l.Push(l.Named(argument.Field("name").Text(), l.typ(argument.Field("type"))))
		default:
			l.Push(l.typ(argument))
		}
	}
	return l.Applied(generic, l.Pop(mark)...)
}

// pathExpr lowers a path to a type, a module or a value.
func (l *lowerer) pathExpr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier", "crate", "self":
		return l.head(identifier(n), n)
	case "super":
		return l.ancestor(1)
	case "scoped_identifier", "scoped_type_identifier":
		qualifier, name := n.Field("path"), identifier(n.Field("name"))
		switch {
		case !qualifier.Exists():
			return l.Import(name, l.span(n))
		case name == "super":
			return l.follow(appendSegments(nil, n), n)
		case qualifier.Kind() == "bracketed_type":
			return l.Path(l.bracketed(qualifier.Child(0), name), name)
		}
		return l.Path(l.pathExpr(qualifier), name)
	case "generic_type", "generic_type_with_turbofish":
		return l.applied(l.pathExpr(n.Field("type")), n.Field("type_arguments"))
	}
	return 0
}

// bracketed lowers what qualifies name in `<T>::name` or `<T as Trait>::name`. A function
// of Self is named so to pass over an inherent one, and one of a type parameter is the trait's.
func (l *lowerer) bracketed(n syntax.Node, name string) ir.ExprID {
	if n.Kind() != "qualified_type" {
		return l.typ(n)
	}
	subject := n.Field("type")
	typ, trait := l.typ(subject), l.typ(n.Field("alias"))
	if !lower.IsCapitalised(name) && (subject.Text() == "Self" || l.typeParam(subject.Text()) != 0) {
		return trait
	}
	if d := l.typeParam(subject.Text()); d != 0 && l.Decl(d).Bases == 0 && l.Decl(l.Current()).Kind == ir.Alias { // an alias leaves its bounds unsaid
		l.AddBases(d, lower.Known([]ir.ExprID{trait})...)
	}
	return typ
}

// lastSegment returns the name that a path, a type or a callee ends in.
func lastSegment(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "scoped_identifier", "scoped_type_identifier":
		return n.Field("name")
	case "generic_type", "generic_type_with_turbofish":
		return lastSegment(n.Field("type"))
	case "generic_function":
		return lastSegment(n.Field("function"))
	case "field_expression":
		return n.Field("field")
	}
	return n
}
