package java

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// class lowers a class, interface, enum, record or annotation type.
func (l *lowerer) class(n syntax.Node, kind ir.DeclKind) {
	flags := l.modifiers(n) &^ ir.Abstract
	if l.inInterface() {
		flags |= ir.Exported | ir.Static
	}
	record := n.Kind() == "record_declaration"
	if record {
		flags |= ir.Final
	}
	d := l.OpenNamed(n.Field("name").Text(), ir.Decl{
		Kind: kind, Flags: flags,
		Span: lower.Span(n), Doc: l.DocComment(n), Decorators: l.annotations(n),
	})
	l.typeParameters(n)
	for _, list := range [...]syntax.Node{n.Field("superclass"), n.Field("interfaces").Child(0), n.Find("extends_interfaces").Child(0)} {
		l.Inherit(l.types(list)...)
	}
	if kind == ir.Enum {
		l.Inherit(l.Apply(l.Builtin("Enum"), l.Declared(d)))
	}
	l.types(n.Field("permits").Child(0)) // they tell the linker nothing, but are uses
	l.Statements(n.Field("body"))
	switch {
	case kind == ir.Enum:
		l.enumMembers(d)
	case record:
		l.recordMembers(n)
	}
	l.generatedMembers(n, d)
	l.Close(n)
}

func (l *lowerer) inInterface() bool { return l.Decl(l.Current()).Kind == ir.Interface }

// anonymousClass lowers the body of a subclass of base, and returns an instance of it.
// The name, if any, only prefixes the ids of its methods.
func (l *lowerer) anonymousClass(base ir.ExprID, name string, body syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{
		Kind: ir.Class, Name: l.Str(name), Flags: ir.Anonymous | ir.Unbound | ir.Final,
		Span: lower.Span(body), Bases: l.List(base),
	})
	l.Statements(body)
	l.Leave()
	return l.Cast(0, l.Declared(d))
}

func (l *lowerer) enumConstant(n syntax.Node) {
	enum, name := l.Declared(l.Current()), n.Field("name")
	l.annotations(n)
	if n.Parent().Find("enum_body_declarations").Has("constructor_declaration") {
		l.Site(ir.ImpliedSite, l.New(enum, l.Values(n.Field("arguments"))...), l.Between(name, n.Field("arguments")))
	} else {
		l.Values(n.Field("arguments"))
	}
	if body := n.Field("body"); body.Exists() {
		l.anonymousClass(enum, name.Text(), body)
	}
	l.Bind(ir.Declare, name.Text(), enum, 0).Flags = ir.Static | ir.Constant
}

// method lowers a method, or an element of an annotation type.
func (l *lowerer) method(n syntax.Node) {
	flags, body := l.modifiers(n), n.Field("body")
	if l.inInterface() && flags&ir.Internal == 0 {
		flags |= ir.Exported
		if !body.Exists() && flags&ir.Static == 0 && !n.Find("modifiers").Has("default") {
			flags |= ir.Abstract
		}
	}
	if flags&(ir.Internal|ir.Static) != 0 || l.Decl(l.Current()).Is(ir.Final) {
		flags |= ir.Final
	}
	l.openFunction(n, flags)
	l.SetType(l.arrayOf(l.typ(n.Field("type")), n.Field("dimensions")), typeText(n.Field("type"), n.Field("dimensions")))
	l.parameters(n.Field("parameters"))
	if value := n.Field("value"); value.Exists() { // an element's default
		l.Return(l.annotationValue(value))
	}
	l.Statements(body)
	l.Close(n)
}

func (l *lowerer) constructor(n syntax.Node) {
	class, body := n.Parent().Parent(), n.Field("body")
	l.openFunction(n, l.modifiers(n)|ir.Constructor|ir.Unbound|ir.Final)
	if n.Kind() == "compact_constructor_declaration" {
		l.parameters(class.Field("parameters"))
	} else {
		l.parameters(n.Field("parameters"))
	}
	if class.Field("superclass").Exists() && !body.Has("explicit_constructor_invocation") {
		l.Site(ir.ImpliedSite, l.New(l.Super()), lower.Span(n.Field("name")))
	}
	l.Statements(body)
	l.Close(n)
}

func (l *lowerer) openFunction(n syntax.Node, flags ir.DeclFlags) {
	l.OpenNamed(n.Field("name").Text(), ir.Decl{
		Kind: ir.Function, Flags: flags,
		Span: lower.Span(n), Doc: l.DocComment(n), Decorators: l.annotations(n),
	})
	l.typeParameters(n)
	l.types(n.Find("throws"))
}

func (l *lowerer) parameters(list syntax.Node) {
	for n := range list.Children() {
		if p, ok := l.parameter(n); ok {
			l.Param(p)
		}
	}
}

// parameter reads a parameter of a method or lambda, or a component of a record.
func (l *lowerer) parameter(n syntax.Node) (ir.Param, bool) {
	typ, declarator := n.Field("type"), n
	var flags ir.ParamFlags
	switch n.Kind() {
	case "identifier":
		return ir.Param{Name: l.Str(n.Text()), Pos: l.PosOf(n.Text())}, true
	case "spread_parameter":
		typ, declarator, flags = firstType(n), n.Find("variable_declarator"), ir.Variadic
	case "formal_parameter":
	default:
		return ir.Param{}, false
	}
	l.Annotate(declarator.Field("name").Text(), l.annotationValues(n.Find("modifiers"))...)
	dimensions := declarator.Field("dimensions")
	return ir.Param{
		Name: l.Str(declarator.Field("name").Text()), Pos: l.PosOf(declarator.Field("name").Text()), Flags: flags,
		Type: l.arrayOf(l.typ(typ), dimensions), TypeText: l.Excerpt(typeText(typ, dimensions)),
	}, true
}

// firstType returns the type that n starts with, after any modifiers.
func firstType(n syntax.Node) syntax.Node {
	if n.Child(0).Kind() == "modifiers" {
		return n.Child(1)
	}
	return n.Child(0)
}

// variables lowers a declaration of fields or of local variables.
func (l *lowerer) variables(n syntax.Node) {
	flags := l.modifiers(n) & (ir.Static | ir.Internal)
	if n.Kind() == "constant_declaration" || flags&ir.Static != 0 && n.Find("modifiers").Has("final") {
		flags |= ir.Static | ir.Constant
	}
	annotations, typ := l.annotations(n), l.typ(n.Field("type"))
	for declarator := range n.Fields("declarator") {
		if l.InType() {
			l.Annotate(declarator.Field("name").Text(), l.Builder.File.List(annotations)...)
		}
		value := l.Node(declarator.Field("value"))
		l.Bind(ir.Declare, declarator.Field("name").Text(), l.arrayOf(typ, declarator.Field("dimensions")), value).Flags = flags
	}
}
