package csharp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// indexer is the name of `this[…]`, which no other member can have.
const indexer = "this[]"

// class lowers a class, struct, record, interface or enum.
func (l *lowerer) class(n syntax.Node) {
	if strings.HasPrefix(n.Text(), "extension") { // an extension block, respelled as a class
		l.extended = n
		l.Statements(n.Field("body"))
		l.extended = syntax.Node{}
		return
	}
	kind, flags := ir.Class, l.modifiers(n)
	switch {
	case n.Has("struct"):
		kind, flags = ir.Struct, flags|ir.Final
	case n.Has("interface"):
		kind = ir.Interface
	case n.Has("enum"):
		kind = ir.Enum
	}
	l.OpenNamed(name(n.Field("name")), ir.Decl{
		Kind: kind, Flags: flags,
		Span: lower.Span(n), Doc: l.doc(n), Decorators: l.attributes(n),
	})
	l.typeParameters(n)
	list := n.Find("base_list")
	if bases := lower.Known(l.Each(lower.Every, list, l.base)); kind == ir.Enum { // it lists the type of its numbers
		l.Inherit(l.Builtin("Enum"))
	} else {
		l.Inherit(bases...)
	}
	if parameters := n.Find("parameter_list"); parameters.Exists() {
		l.primaryConstructor(n, parameters)
	}
	if arguments := cmp.Or(list.Child(0).Find("argument_list"), list.Find("argument_list")); arguments.Exists() {
		l.Site(ir.CallSite, l.New(l.Super(), l.arguments(arguments)...), l.Between(simpleName(list.Child(0)), arguments))
	}
	l.Statements(n.Field("body"))
	if (kind == ir.Struct || kind == ir.Enum) && !strings.Contains(n.Text(), " Value") && flags&ir.Partial == 0 {
		l.Bind(ir.Declare, "Value", l.SelfType(), 0) // what its nullable form holds
	}
	l.Close(n)
}

func (l *lowerer) base(n syntax.Node) ir.ExprID {
	if n.Kind() == "predefined_type" { // `object` adds nothing
		return 0
	}
	return l.typ(n)
}

// primaryConstructor declares a constructor whose node is the class, and its
// parameters as fields.
func (l *lowerer) primaryConstructor(class, parameters syntax.Node) {
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Decl(l.Current()).Name, Flags: ir.Anonymous | ir.Constructor | ir.Unbound})
	values := l.parameters(parameters)
	l.Leave()
	written := slices.Collect(parameters.Children())
	for i := range values {
		p := &l.Params[len(l.Params)-len(values)+i]
		typ := p.Type
		if p.Flags&ir.Variadic != 0 {
			typ = l.Apply(l.Builtin(arrayType), typ)
		}
		field := l.declare(l.Spelling(p.Name), typ, values[i])
		if class.Kind() != "record_declaration" {
			field.Flags = ir.Internal
		} else if field.Pos, p.Flags = p.Pos, p.Flags|ir.Property; i < len(written) {
			field.Extent = l.ExtentOf(written[i].Text())
		}
	}
}

func (l *lowerer) delegate(n syntax.Node) {
	l.OpenNamed(name(n.Field("name")), ir.Decl{Kind: ir.Alias, Span: lower.Span(n)})
	l.typeParameters(n)
	signature := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.typeField(n)})
	l.parameters(n.Field("parameters"))
	l.Leave()
	l.SetType(l.Declared(signature), "")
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
	extends := l.extended.Exists() && l.InType()
	receives := extends && flags&ir.Static == 0
	if extends {
		flags |= ir.Static
	}
	l.OpenNamed(called, ir.Decl{
		Kind: ir.Function, Flags: flags,
		Span: lower.Span(n), Doc: l.doc(m), Decorators: l.attributes(m),
	})
	if extends {
		l.typeParameters(l.extended)
	}
	l.typeParameters(m)
	l.SetType(l.typ(result), result.Text())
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

// code lowers the body of a function: a block, or an expression, which it returns if it has a result.
func (l *lowerer) code(body syntax.Node) {
	switch d := l.Decl(l.Current()); {
	case body.Kind() == "block":
		l.Statements(body)
	case d.Is(ir.Constructor|ir.Setter) || d.TypeText == l.Str("void"):
		l.Statement(body)
	case body.Exists():
		l.Return(l.Node(body))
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
		attributes := l.attributes(n)
		l.Annotate(called, l.Builder.File.List(attributes)...)
		l.Bind(ir.Declare, called, l.typ(typ), l.Node(value)).Flags = flags & (ir.Static | ir.Internal)
		return
	}
	if !hasCode && l.Decl(l.Current()).Kind == ir.Interface {
		flags |= ir.Abstract
	}
	for accessor := range n.Field("accessors").Children() {
		l.attributes(accessor)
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
		l.Store(l.Member(l.Self(), called), 0, l.Cast(l.Node(value), l.typ(typ)))
	}
}

// parameters declares the parameters in a list, and returns their values.
func (l *lowerer) parameters(list syntax.Node) []ir.ExprID {
	values := slices.Clone(l.Each(lower.Kind("parameter"), list, func(n syntax.Node) ir.ExprID { return l.parameter(n, 0) }))
	if list.Has("params") { // the grammar puts the parts of this one in the list itself
		values = append(values, l.parameter(list, ir.Variadic))
	}
	return values
}

func (l *lowerer) parameter(n syntax.Node, flags ir.ParamFlags) ir.ExprID {
	attributes, typ, called := l.attributes(n), n.Field("type"), name(n.Field("name"))
	l.Annotate(called, l.Builder.File.List(attributes)...)
	p := ir.Param{Name: l.Str(called), Pos: l.PosOf(called), TypeText: l.Excerpt(typ.Text()), Flags: flags}
	if hasModifier(n, "this") {
		p.Flags |= ir.Receiver
	}
	switch {
	case hasModifier(n, "in", "readonly") || strings.Contains(typ.Text(), "ref readonly "):
		p.Flags |= ir.MayBeByReference
	case hasModifier(n, "ref", "out") || strings.HasPrefix(strings.TrimPrefix(typ.Text(), "scoped "), "ref "):
		p.Flags |= ir.ByReference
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
		p.Default, p.DefaultText = l.Node(n.Last()), l.Excerpt(n.Last().Text())
	}
	l.variables[called] = true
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
func (l *lowerer) declarations(n syntax.Node) {
	typ, flags := l.typeField(n), ir.DeclFlags(0)
	if holder := n.Parent(); holder.Kind() != syntax.ErrorKind {
		flags = l.memberFlags(holder) & (ir.Static | ir.Internal | ir.Constant)
	}
	for declarator := range n.Children() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		if pattern, value := declarator.Child(0), l.Node(after(declarator, "=")); pattern.Kind() == "tuple_pattern" {
			l.Receive(pattern, value)
		} else {
			l.declare(name(pattern), typ, value).Flags = flags
		}
	}
}

func (l *lowerer) declare(variable string, typ, value ir.ExprID) *ir.Bind {
	l.variables[variable] = true
	return l.Bind(ir.Declare, variable, typ, value)
}
