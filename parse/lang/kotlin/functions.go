package kotlin

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// arrayType is the prelude's class for every array.
const arrayType = "array"

// function opens the function whose source is n, which is the declaration m or an accessor of it.
func (l *lowerer) function(m, n syntax.Node, called string, flags ir.DeclFlags) {
	if l.Scope() == 0 || l.InType() && l.Decl(l.Current()).IsNode() {
		clear(l.locals)
	}
	receiver := receiverType(m)
	var owner ir.ExprID
	if lastName(receiver).Text() == "Companion" { // it adds a static member
		owner, receiver, flags = l.typ(receiver), syntax.Node{}, flags|ir.Static
	}
	l.OpenNamed(called, ir.Decl{
		Kind: ir.Function, Flags: flags, Owner: owner,
		Span: l.span(n), Doc: l.doc(m), Decorators: l.annotations(m),
	})
	l.typeParameters(m)
	if receiver.Exists() {
		l.Param(ir.Param{Name: l.Str("this"), Type: l.typ(receiver), TypeText: l.Excerpt(receiver.Text()), Flags: ir.Receiver})
	}
}

func (l *lowerer) namedFunction(n syntax.Node) {
	flags, called := l.memberFlags(n), name(n.Find("simple_identifier"))
	if !n.Has("function_body") && l.Decl(l.Current()).Kind == ir.Interface {
		flags |= ir.Abstract
	}
	l.function(n, n, called, flags)
	l.parameters(n.Find("function_value_parameters"))
	l.code(n, called, annotated(n))
	l.Close(n)
}

// code lowers the body of the function n and sets its result: the type written, or
// else that of the expression that it is.
func (l *lowerer) code(n syntax.Node, called string, result syntax.Node) {
	body, typ := n.Find("function_body"), l.typ(result)
	l.labels = append(l.labels, label{name: called, scope: l.Scope()})
	if body.Has("=") {
		value := l.Value(after(body, "="))
		if l.Return(value); typ == 0 && value != 0 {
			typ = l.TypeOf(value)
		}
	} else {
		l.Statements(body)
	}
	l.labels = l.labels[:len(l.labels)-1]
	l.SetType(typ, result.Text())
}

// parameter is a declared parameter, with the type of its variable.
type parameter struct {
	source     syntax.Node
	name       string
	typ, value ir.ExprID
}

// parameters declares the parameters of a function or a constructor. The grammar puts
// the modifiers and the default of a function's beside it, and those of a class's inside.
func (l *lowerer) parameters(list syntax.Node) []parameter {
	var all []parameter
	for n := range list.Children() {
		if n.Kind() == "parameter_modifiers" {
			l.Annotate(name(lower.Next(n).Find("simple_identifier")), l.Each(lower.Kind("annotation"), n, l.annotation)...)
		}
		if n.Kind() != "parameter" && n.Kind() != "class_parameter" {
			continue
		}
		called, written := name(n.Find("simple_identifier")), annotated(n)
		l.annotate(called, n)
		p := l.NewParam(called, l.typ(written), written)
		typ, assign := p.Type, n.Find("=")
		if next := lower.Next(n); next.Kind() == "=" {
			assign = next
		}
		if hasModifier(n, "vararg") || n.Previous().Kind() == "parameter_modifiers" && n.Previous().Last().Text() == "vararg" {
			p.Flags, typ = ir.Variadic, l.Apply(l.Builtin(arrayType), typ)
		}
		if value := lower.Next(assign); value.Exists() {
			p.Flags |= ir.Omittable
			p.Default, p.DefaultText = l.Cast(l.Value(value), p.Type), l.Excerpt(value.Text())
		} else if hasModifier(list.Parent(), "override", "actual") { // the declaration that it fulfils may have one
			p.Flags |= ir.Omittable
		}
		if n.Has("binding_pattern_kind") {
			p.Flags |= ir.Property
		}
		l.locals[called] = true
		all = append(all, parameter{n, called, typ, l.Param(p)})
	}
	return all
}

// accessor returns the getter or the setter of a property. The grammar puts one that
// starts a line after the declaration.
func accessor(property syntax.Node, kind string) syntax.Node {
	found := property.Find(kind)
	for n := lower.Next(property); n.Kind() == "getter" || n.Kind() == "setter"; n = lower.Next(n) {
		if n.Kind() == kind {
			found = n
		}
	}
	if !found.Has("function_body") {
		return syntax.Node{}
	}
	return found
}

// property lowers a property or a local variable.
func (l *lowerer) property(n syntax.Node) {
	variable, flags := n.Find("variable_declaration"), l.memberFlags(n)
	called, written := name(variable.Find("simple_identifier")), annotated(variable)
	if l.Scope() != 0 && !l.InType() {
		l.annotations(n)
		l.Receive(n, l.initialValue(n, called))
		return
	}
	getter, setter := accessor(n, "getter"), accessor(n, "setter")
	if !getter.Exists() && l.Decl(l.Current()).Kind == ir.Interface && flags&ir.Static == 0 {
		flags |= ir.Abstract
	}
	value := l.propertyValue(n, called)
	if !getter.Exists() && !setter.Exists() && flags&(ir.Abstract|ir.Stub) == 0 && !receiverType(n).Exists() {
		l.annotate(called, n)
		l.Bind(ir.Declare, called, l.typ(written), value).Flags = flags & (ir.Static | ir.Internal | ir.Constant | ir.Overrides)
		return
	}
	if value != 0 && l.InType() {
		l.Store(l.Member(l.Self(), called), 0, value)
	} else if value != 0 {
		l.Assign(l.Name(called), ir.NoOp, value)
	}
	typeOfField := func() ir.ExprID {
		if written.Exists() || value == 0 {
			return l.typ(written)
		}
		return l.TypeOf(value)
	}
	var unwritten ir.DeclFlags
	if !getter.Exists() && flags&ir.Abstract == 0 {
		unwritten = ir.Anonymous
	}
	l.function(n, n, called, flags|ir.Getter|unwritten)
	l.declare("field", typeOfField(), 0)
	l.code(getter, called, written)
	d := l.Current()
	if l.Decl(d).Type == 0 {
		l.SetType(typeOfField(), written.Text())
	}
	l.Decl(d).Span = l.Between(l.start(n), cmp.Or(getter, n))
	l.Close(cmp.Or(getter, n))
	if setter.Exists() {
		l.function(n, setter, called, flags&^ir.Abstract|ir.Setter)
		l.declare("field", typeOfField(), 0)
		given := name(setter.Find("parameter_with_optional_type").Find("simple_identifier"))
		l.Param(l.NewParam(given, typeOfField(), written))
		l.code(setter, called, syntax.Node{})
		l.Close(setter)
	}
}

// propertyValue lowers what a property starts as. There, its own name is the constructor's parameter.
func (l *lowerer) propertyValue(n syntax.Node, called string) ir.ExprID {
	if typ, shadowed := l.primaryParameter(called); shadowed {
		l.Block()
		defer l.Leave()
		l.declare(called, typ, 0)
	}
	return l.initialValue(n, called)
}

// initialValue lowers what a variable is given, or what its delegate holds. A function
// or an object that is given takes the variable's name.
func (l *lowerer) initialValue(n syntax.Node, called string) ir.ExprID {
	if delegate := n.Find("property_delegate"); delegate.Exists() {
		return l.Call(l.Member(l.Value(after(delegate, "by")), "getValue"), 0, 0)
	}
	switch value := after(n, "="); value.Kind() {
	case "lambda_literal", "anonymous_function":
		return l.lambda(value, called, called)
	case "object_literal":
		return l.anonymousClass(value, called, l.bases(value))
	default:
		return l.Value(value)
	}
}

// lambda lowers a lambda or an anonymous function. It has a node if it has a name.
func (l *lowerer) lambda(n syntax.Node, called, labelled string) ir.ExprID {
	flags := ir.Unbound
	if called == "" {
		flags = ir.Anonymous
	}
	d := l.OpenNamed(called, ir.Decl{Kind: ir.Function, Flags: flags, Span: lower.Span(n)})
	if n.Kind() == "anonymous_function" {
		l.parameters(n.Find("function_value_parameters"))
		l.code(n, labelled, annotated(n))
	} else {
		l.lambdaParameters(n)
		l.labels = append(l.labels, label{labelled, l.Scope(), true})
		l.ReturnLast(l.Value(n.Find("statements")))
		l.labels = l.labels[:len(l.labels)-1]
	}
	l.Close(n)
	return l.Declared(d)
}

func (l *lowerer) lambdaParameters(lambda syntax.Node) {
	if !lambda.Has("->") {
		l.Param(ir.Param{Name: l.Str("it"), Flags: ir.Omittable})
	}
	for n := range lambda.Find("lambda_parameters").Children() {
		switch called, written := name(n.Find("simple_identifier")), annotated(n); n.Kind() {
		case "variable_declaration":
			l.locals[called] = true
			l.Param(l.NewParam(called, l.typ(written), written))
		case "multi_variable_declaration":
			l.Receive(n, l.Param(ir.Param{}))
		}
	}
}
