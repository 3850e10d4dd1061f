package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// indexer is the name of `this[…]`, which no other member can have.
const indexer = "this[]"

// class lowers a class, struct, record, interface or enum.
func (l *lowerer) class(n syntax.Node, kind ir.DeclKind) {
	if strings.HasPrefix(n.Text(), "extension") { // an extension block, respelled as a class
		l.extended = n
		l.statements(n.Field("body"))
		l.extended = syntax.Node{}
		return
	}
	flags, list := modifiers(n), n.Find("base_list")
	if kind == ir.Struct {
		flags |= ir.Final
	}
	// The names of bases are looked up outside the class, and their arguments inside.
	var bases []ir.ExprID
	var written []syntax.Node
	arguments := list.Find("argument_list")
	for base := range list.Children() {
		if base.Kind() == "primary_constructor_base_type" {
			base, arguments = base.Child(0), base.Find("argument_list")
		}
		if raw := l.rawType(base, ""); raw != 0 && kind != ir.Enum {
			bases, written = append(bases, raw), append(written, base)
		}
	}
	d := l.Open(ir.Decl{
		Kind: kind, Name: l.Str(name(n.Field("name"))), Flags: flags,
		Span: lower.Span(n), Doc: l.doc(n), Decorators: l.attributes(n),
	})
	l.typeParameters(n)
	for i, base := range written {
		bases[i] = l.applied(bases[i], lastPart(base))
	}
	if kind == ir.Enum {
		bases = append(bases, l.Builtin("Enum"))
	}
	l.Decl(d).Bases = l.List(bases...)
	if parameters := n.Find("parameter_list"); parameters.Exists() {
		l.primaryConstructor(n, parameters)
	}
	if arguments.Exists() && len(written) > 0 {
		l.Site(ir.CallSite, l.New(l.Super(), l.arguments(arguments)...), l.Between(simpleName(written[0]), arguments))
	}
	l.statements(n.Field("body"))
	if (kind == ir.Struct || kind == ir.Enum) && !strings.Contains(n.Text(), " Value") && flags&ir.Partial == 0 {
		l.Bind(ir.Declare, "Value", l.SelfType(), 0) // what its nullable form holds
	}
	l.Close(n)
}

// primaryConstructor declares a constructor whose node is the class, and its
// parameters as fields.
func (l *lowerer) primaryConstructor(class, parameters syntax.Node) {
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Decl(l.Current()).Name, Flags: ir.Anonymous | ir.Constructor | ir.Unbound})
	values := l.parameters(parameters)
	l.Leave()
	for i, p := range l.Params[len(l.Params)-len(values):] {
		typ := p.Type
		if p.Flags&ir.Variadic != 0 {
			typ = l.Apply(l.Builtin(arrayType), typ)
		}
		if field := l.declare(l.Spelling(p.Name), typ, values[i]); class.Kind() != "record_declaration" {
			field.Flags = ir.Internal
		}
	}
}

func (l *lowerer) delegate(n syntax.Node) {
	alias := l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(name(n.Field("name"))), Span: lower.Span(n)})
	l.typeParameters(n)
	signature := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.typ(n.Field("type"))})
	l.parameters(n.Field("parameters"))
	l.Leave()
	typ := l.Declared(signature)
	l.Decl(alias).Type = typ
	l.Leave()
}

// member lowers the member n. One that implements an interface explicitly is no
// member of its class, and is reached through the interface alone.
func (l *lowerer) member(n syntax.Node, lowerIt func(syntax.Node)) {
	if contract := n.Find("explicit_interface_specifier"); contract.Exists() {
		l.Open(ir.Decl{Kind: ir.Extension, Owner: l.SelfType(), Bases: l.List(l.typ(contract.Child(0))), Span: lower.Span(n)})
		defer l.Leave()
	}
	lowerIt(n)
}

// method lowers a method, a local function, an operator or a destructor.
func (l *lowerer) method(n syntax.Node) {
	flags, called, result := l.memberFlags(n), name(n.Field("name")), n.Field("type")
	switch n.Kind() {
	case "method_declaration":
		result = n.Field("returns")
	case "operator_declaration":
		called = "operator" + n.Field("operator").Text()
	case "conversion_operator_declaration":
		called = "operator_" + simpleName(result).Text()
	case "destructor_declaration":
		called = "~" + called
	}
	switch {
	case n.Field("body").Exists():
	case l.Decl(l.Current()).Kind == ir.Interface:
		flags |= ir.Abstract
	case hasModifier(n, "partial") && !n.Has("attribute_list"): // with one, a generator writes the body
		flags |= ir.Stub
	}
	l.function(n, n, called, flags, result)
	l.parameters(n.Field("parameters"))
	l.code(n.Field("body"))
	l.Close(n)
}

// function opens the function whose source is n, which is the member m or an accessor of it.
func (l *lowerer) function(m, n syntax.Node, called string, flags ir.DeclFlags, result syntax.Node) {
	extends := l.extended.Exists() && l.Scopes[l.Scope()].Kind == ir.MemberScope
	receives := extends && flags&ir.Static == 0
	if extends {
		flags |= ir.Static
	}
	d := l.Open(ir.Decl{
		Kind: ir.Function, Name: l.Str(called), Flags: flags,
		Span: lower.Span(n), Doc: l.doc(m), Decorators: l.attributes(m),
	})
	if extends {
		l.typeParameters(l.extended)
	}
	l.typeParameters(m)
	typ := l.typ(result)
	l.Decl(d).Type, l.Decl(d).TypeText = typ, l.Excerpt(result.Text())
	if receives {
		l.parameter(l.extended.Find("parameter_list").Child(0), ir.Receiver)
	}
}

func (l *lowerer) constructor(n syntax.Node) {
	flags := l.memberFlags(n) | ir.Unbound
	if flags&ir.Static == 0 { // a static one is run by no call
		flags |= ir.Constructor
	}
	derived := l.Decl(l.Current()).Bases != 0
	l.function(n, n, name(n.Field("name")), flags, syntax.Node{})
	l.parameters(n.Field("parameters"))
	if initializer := n.Find("constructor_initializer"); initializer.Exists() {
		keyword, class := initializer.Find("base"), l.Super()
		if !keyword.Exists() {
			keyword, class = initializer.Find("this"), l.SelfType()
		}
		l.Site(ir.CallSite, l.New(class, l.arguments(initializer.Last())...), l.Between(keyword, initializer))
	} else if derived && flags&ir.Constructor != 0 {
		l.Site(ir.ImpliedSite, l.New(l.Super()), lower.Span(n.Field("name")))
	}
	l.code(n.Field("body"))
	l.Close(n)
}

// code lowers the body of a function: a block, or the expression that it returns.
func (l *lowerer) code(body syntax.Node) {
	switch body.Kind() {
	case "block":
		l.statements(body)
	case "arrow_expression_clause":
		l.Return(l.expr(body.Child(0)))
	default:
		l.Return(l.expr(body))
	}
}

// property lowers a property, an indexer, or an event that has accessors.
func (l *lowerer) property(n syntax.Node) {
	flags, called, value := l.memberFlags(n), name(n.Field("name")), n.Field("value")
	typ, getter := n.Field("type"), ir.Getter
	if n.Kind() == "indexer_declaration" {
		called, getter = indexer, 0
	}
	if arrow := n.Find("arrow_expression_clause"); arrow.Exists() {
		l.function(n, n, called, flags|getter, typ)
		l.parameters(n.Field("parameters"))
		l.code(arrow)
		l.Close(n)
		return
	}
	hasCode := false
	for accessor := range n.Field("accessors").Children() {
		hasCode = hasCode || accessor.Field("body").Exists()
	}
	if !hasCode && getter != 0 && flags&ir.Final != 0 {
		initial := l.expr(value)
		l.Bind(ir.Declare, called, l.typ(typ), initial).Flags = flags & (ir.Static | ir.Internal)
		return
	}
	if !hasCode && l.Decl(l.Current()).Kind == ir.Interface {
		flags |= ir.Abstract
	}
	for accessor := range n.Field("accessors").Children() {
		switch keyword := accessor.Field("name").Text(); keyword {
		case "":
			continue
		case "get":
			l.function(n, accessor, called, flags|getter, typ)
			l.parameters(n.Field("parameters"))
		default:
			l.function(n, accessor, called, flags|ir.Setter, syntax.Node{})
			l.parameters(n.Field("parameters"))
			l.variables["value"] = true
			l.Param(ir.Param{Name: l.Str("value"), Type: l.typ(typ), TypeText: l.Excerpt(typ.Text())})
		}
		l.code(accessor.Field("body"))
		l.Close(accessor)
	}
	if value.Exists() {
		l.Cast(l.expr(value), l.typ(typ))
	}
}

// parameters declares the parameters in a list, and returns their values.
func (l *lowerer) parameters(list syntax.Node) []ir.ExprID {
	var values []ir.ExprID
	for n := range list.Children() {
		if n.Kind() == "parameter" {
			values = append(values, l.parameter(n, 0))
		}
	}
	if list.Has("params") { // the grammar puts the parts of this one in the list itself
		values = append(values, l.parameter(list, ir.Variadic))
	}
	return values
}

func (l *lowerer) parameter(n syntax.Node, flags ir.ParamFlags) ir.ExprID {
	typ := n.Field("type")
	p := ir.Param{Name: l.Str(name(n.Field("name"))), TypeText: l.Excerpt(typ.Text()), Flags: flags}
	if hasModifier(n, "this") {
		p.Flags |= ir.Receiver
	}
	if strings.HasSuffix(typ.Before(), "params ") { // one that is no array was hidden from the grammar
		p.Flags |= ir.Variadic
	}
	if p.Flags&ir.Variadic != 0 {
		typ = elementType(typ)
	}
	l.inParams = true
	p.Type = l.typ(typ)
	l.inParams = false
	if n.Has("=") {
		p.Flags |= ir.Omittable
		p.Default, p.DefaultText = l.expr(n.Last()), l.Excerpt(n.Last().Text())
	}
	l.variables[name(n.Field("name"))] = true
	return l.Param(p)
}

// elementType returns the type of the items of an array, a span or a collection.
func elementType(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "nullable_type":
		return elementType(n.Child(0))
	case "array_type":
		return n.Field("type")
	}
	return lastPart(n).Find("type_argument_list").Child(0)
}

// declarations lowers a declaration of fields, events or local variables.
func (l *lowerer) declarations(n syntax.Node, flags ir.DeclFlags) {
	typ := l.typ(n.Field("type"))
	for declarator := range n.Children() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		var value ir.ExprID
		if declarator.Has("=") {
			value = l.expr(declarator.Last())
		}
		if pattern := declarator.Child(0); pattern.Kind() == "tuple_pattern" {
			l.deconstruct(pattern, value)
		} else {
			l.declare(name(pattern), typ, value).Flags = flags & (ir.Static | ir.Internal)
		}
	}
}

func (l *lowerer) declare(variable string, typ, value ir.ExprID) *ir.Bind {
	l.variables[variable] = true
	return l.Bind(ir.Declare, variable, typ, value)
}
