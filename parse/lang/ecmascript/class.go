package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) class(n syntax.Node, as naming) ir.DeclID {
	var decorators []decorator
	if n.Parent().Kind() == "export_statement" {
		decorators = l.decorators(nil, n.Parent())
	}
	decorators = l.decorators(decorators, n)
	heritage := n.Find("class_heritage")
	extends := heritage.Find("extends_clause")
	parent := extends.Field("value")
	if l.untyped && !extends.Exists() {
		parent = heritage.Child(0)
	}
	base := l.callee(parent) // evaluated outside the class

	d := l.open(ir.Class, n, as)
	l.typeParameters(n)
	mark := l.Height()
	if base != 0 {
		l.Push(l.apply(base, extends.Field("type_arguments")))
	}
	for implemented := range heritage.Find("implements_clause").Children() {
		l.Push(l.typ(implemented))
	}
	l.Decl(d).Bases = l.List(l.Pop(mark)...)
	outerThis := l.this
	l.this = 0
	l.members(n.Field("body"))
	l.this = outerThis
	l.Close(n)
	l.decorate(decorators, d)
	return d
}

// members declares those of a class, an interface or a type literal.
func (l *lowerer) members(body syntax.Node) {
	l.noteSymbolKeys(body)
	var decorators []decorator
	defer l.Resume(l.Within(body.Text()))
	for member := range body.Children() {
		l.Within(member.Text())
		switch member.Kind() {
		case "decorator":
			decorators = append(decorators, l.decorator(member))
			continue
		case "method_definition":
			l.method(member, l.decorators(decorators, member), 0)
		case "method_signature", "abstract_method_signature":
			l.signature(member, body.Kind() == "class_body" && member.Kind() == "method_signature" && !l.ambient)
		case "public_field_definition", "field_definition", "property_signature":
			l.field(member)
		case "call_signature", "construct_signature":
			l.function(member, naming{name: callMember, flags: ir.Anonymous | ir.Abstract})
		case "index_signature":
			l.indexSignature(member)
		case "class_static_block":
			l.open(ir.Function, member, naming{flags: ir.Anonymous | ir.Static | ir.OwnSelf})
			l.Statements(member.Field("body"))
			l.Leave()
		case syntax.ErrorKind:
			l.salvage(member)
		}
		decorators = nil
	}
}

// noteSymbolKeys lets `this[key]()` name the method declared as `[key]() {}`.
func (l *lowerer) noteSymbolKeys(body syntax.Node) {
	if body.Kind() != "class_body" {
		return
	}
	for member := range body.Children() {
		name := member.Field("name")
		if member.Kind() == "method_definition" && name.Kind() == "computed_property_name" && name.Child(0).Kind() == "identifier" {
			l.noteSymbolKey(name.Child(0).Text())
		}
	}
}

func (l *lowerer) noteSymbolKey(name string) {
	if l.symbolKeys == nil {
		l.symbolKeys = map[string]bool{}
	}
	l.symbolKeys[name] = true
}

// memberNaming names a method or a field. A computed name is kept as written.
func (l *lowerer) memberNaming(n, key syntax.Node) naming {
	as := naming{name: l.keyName(key), first: n}
	if as.name == "" {
		l.Node(key.Child(0))
		as.name = "[" + strings.ReplaceAll(l.Spelling(l.Excerpt(key.Child(0).Text())), ".", "·") + "]"
	}
	if key.Kind() == "private_property_identifier" {
		as.flags = ir.Final
	} else if n.Find("accessibility_modifier").Text() != "private" {
		as.flags = ir.Exported
	}
	return as
}

func (l *lowerer) method(n syntax.Node, decorators []decorator, flags ir.DeclFlags) ir.DeclID {
	as := l.memberNaming(n, n.Field("name"))
	as.flags |= flags
	if len(decorators) > 0 && decorators[0].node.Start() < n.Start() {
		as.first = decorators[0].node
	}
	isConstructor := as.name == "constructor" && n.Parent().Kind() == "class_body"
	if isConstructor {
		as.flags |= ir.Constructor
	}
	firstParam := len(l.Params)
	d := l.function(n, as)
	l.decorate(decorators, d)
	if isConstructor {
		l.parameterProperties(n, d, firstParam)
	}
	return d
}

// parameterProperties declares the fields that a constructor's parameters stand for.
func (l *lowerer) parameterProperties(n syntax.Node, d ir.DeclID, firstParam int) {
	for parameter := range n.Field("parameters").Children() {
		if !parameter.Has("accessibility_modifier") && !parameter.Has("readonly") && !parameter.Has("override_modifier") {
			continue
		}
		name := parameter.Field("pattern").Text()
		for _, p := range l.Params[firstParam:] {
			if p.Decl == d && p.Name == l.Str(name) {
				l.Bind(ir.Declare, name, p.Type, l.argumentOf(d, p.Name)).Extent = l.ExtentOf(parameter.Text())
			}
		}
	}
}

// argumentOf returns the value of a parameter of d, which has just been lowered.
func (l *lowerer) argumentOf(d ir.DeclID, name ir.Str) ir.ExprID {
	for i := len(l.Binds) - 1; i >= 0; i-- {
		if b := l.Binds[i]; b.Kind == ir.Parameter && b.Name == name && b.Scope == l.Decl(d).Body {
			return b.Value
		}
	}
	return 0
}

// signature declares a method without a body. Overloads that no implementation
// follows are all stubs of one more declaration, which is their node.
func (l *lowerer) signature(n syntax.Node, implemented bool) {
	if implemented {
		l.method(n, nil, ir.Stub)
		return
	}
	later := overloads(n, syntax.Node.Previous)
	if !later {
		l.method(n, nil, ir.Abstract)
	}
	if later || overloads(n, syntax.Node.Next) {
		l.method(n, nil, ir.Stub)
	}
}

// overloads reports whether the neighbour of a signature declares the same method.
func overloads(n syntax.Node, step func(syntax.Node) syntax.Node) bool {
	other := step(n)
	for other.Exists() && (!other.IsNamed() || other.Kind() == "comment") {
		other = step(other)
	}
	const distinct = ir.Static | ir.Getter | ir.Setter
	return other.Kind() == n.Kind() && other.Field("name").Text() == n.Field("name").Text() &&
		modifiers(other)&distinct == modifiers(n)&distinct
}

func (l *lowerer) field(n syntax.Node) {
	key := n.Field("name")
	if !key.Exists() {
		key = n.Field("property")
	}
	decorators := l.decorators(nil, n)
	as := l.memberNaming(n, key)
	flags := modifiers(n) & (ir.Static | ir.Optional)
	as.flags, as.wrappable = as.flags|flags, true
	typ := l.annotation(n)
	if flags&ir.Static != 0 {
		l.this = l.Declared(l.Current())
	}
	x, defined := l.define(n.Field("value"), as)
	if flags&ir.Static != 0 {
		l.this = 0
	}
	var d ir.DeclID
	if defined {
		l.cast(x, typ)
		if e := l.Exprs[x]; e.Kind == ir.Declared {
			d = ir.DeclID(e.A)
		}
	} else {
		l.Bind(ir.Declare, as.name, typ, x).Flags = flags | as.flags&ir.Final
	}
	if d == 0 {
		l.annotate(as.name, decorators)
	} else {
		l.decorate(decorators, d)
	}
}

func (l *lowerer) enum(n syntax.Node) {
	l.open(ir.Enum, n, declared(n, 0))
	defer l.Resume(l.Within(n.Text()))
	for member := range n.Field("body").Children() {
		l.Within(member.Text())
		key, value := member, l.Literal(numberType)
		if member.Kind() == "enum_assignment" {
			key, value = member.Field("name"), l.Node(member.Field("value"))
		}
		l.Bind(ir.Declare, unquote(key), 0, value).Flags = ir.Static | ir.Constant
	}
	l.Close(n)
}
