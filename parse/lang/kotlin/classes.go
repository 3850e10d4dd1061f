package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// class lowers a class, an interface, an enum or an object declaration.
func (l *lowerer) class(n syntax.Node) {
	called, kind := name(n.Find("type_identifier")), ir.Class
	flags := l.modifiers(n)&^ir.Abstract | l.inherited&ir.Stub
	switch {
	case n.Has("interface"):
		kind = ir.Interface
	case n.Has("enum"):
		kind = ir.Enum
	case !hasModifier(n, "open", "abstract", "sealed"):
		flags |= ir.Final
	}
	d := l.OpenNamed(called, ir.Decl{
		Kind: kind, Flags: flags,
		Span: l.span(n), Doc: l.doc(n), Decorators: l.annotations(n),
	})
	l.typeParameters(n)
	l.Inherit(l.bases(n)...)
	if kind == ir.Enum {
		l.Inherit(l.Apply(l.Builtin("Enum"), l.Declared(d)))
		l.enumMembers(d)
	}
	if kind == ir.Interface && isFunctional(n) {
		l.Imply(called, ir.Constructor|ir.Unbound, 0, l.SelfType())
	}
	isObject := n.Kind() == "object_declaration"
	if isObject {
		l.Bind(ir.Declare, "INSTANCE", l.Declared(d), 0).Flags = ir.Static
	}
	l.primaryConstructor(n)
	l.members(n, called, flags&ir.Stub)
	l.Close(n)
	if isObject && flags&ir.Stub == 0 {
		instance := l.Bind(ir.Hoist, called, l.Declared(d), 0)
		instance.Pos, instance.Flags = 0, ir.Static|flags&ir.Internal
	}
}

// isSupertype tells a supertype from the call after `by`, which the grammar was shown as one.
func isSupertype(n syntax.Node) bool {
	return n.Kind() == "delegation_specifier" && !strings.HasPrefix(n.Previous().Text(), "b")
}

// bases lowers the supertypes of n. The result is valid until the next Push.
func (l *lowerer) bases(n syntax.Node) []ir.ExprID {
	return l.Each(lower.Where(isSupertype), n, func(specifier syntax.Node) ir.ExprID {
		typ := specifier.Child(0)
		if !isType(typ) {
			typ = typeIn(typ)
		}
		return l.applied(l.rawType(typ), typeArguments(typ))
	})
}

// members lowers what n passes to its supertypes, and its body.
func (l *lowerer) members(n syntax.Node, called string, inherited ir.DeclFlags) {
	outer := l.inherited
	l.inherited, l.labels = inherited, append(l.labels, label{name: called, scope: l.Scope()})
	for child := range n.Children() {
		switch inner := child.Child(0); {
		case child.Kind() == "class_body" || child.Kind() == "enum_class_body":
			l.Statements(child)
		case child.Kind() != "delegation_specifier":
		case !isSupertype(child):
			var callee ir.ExprID
			for part := range inner.Child(0).Children() {
				if callee == 0 {
					callee = l.Name(name(part))
				} else {
					callee = l.Member(callee, name(part))
				}
			}
			l.Site(ir.CallSite, l.Call(callee, l.arguments(inner.Last())...), l.Between(inner.Child(0).Last(), inner))
		case inner.Kind() == "constructor_invocation":
			l.Site(ir.CallSite, l.New(l.Super(), l.arguments(inner.Last())...), l.Between(lastName(inner.Child(0)), inner))
		case inner.Kind() == "explicit_delegation":
			l.Statement(after(inner, "by"))
		default:
			l.hiddenDelegate(child)
		}
	}
	l.inherited, l.labels = outer, l.labels[:len(l.labels)-1]
}

// hiddenDelegate lowers the `by a.b` after a supertype, which the grammar was not shown.
func (l *lowerer) hiddenDelegate(supertype syntax.Node) {
	before := supertype.Next().Before()
	words := strings.Fields(before[min(int(supertype.End()), len(before)):])
	if len(words) != 2 || words[0] != "by" {
		return
	}
	var x ir.ExprID
	for part := range strings.SplitSeq(words[1], ".") {
		if x == 0 {
			x = l.Name(part)
		} else {
			x = l.Member(x, part)
		}
	}
}

// primaryConstructor declares a constructor whose node is the class, and its
// parameters as fields: private ones, unless they are properties.
func (l *lowerer) primaryConstructor(class syntax.Node) {
	list := class.Find("primary_constructor")
	if !list.Exists() {
		return
	}
	self := l.Current()
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Decl(self).Name, Flags: ir.Anonymous | ir.Constructor | ir.Unbound})
	fields := l.parameters(list)
	l.Leave()
	isData := hasModifier(class, "data")
	for i, f := range fields {
		flags := l.modifiers(f.source) & (ir.Internal | ir.Overrides)
		isProperty := f.source.Has("binding_pattern_kind")
		if !isProperty && declaresProperty(class, f.name) {
			continue
		}
		field := l.Bind(ir.Declare, f.name, f.typ, f.value)
		if field.Flags, field.Extent = flags, l.ExtentOf(f.source.Text()); !isProperty {
			field.Flags, field.Pos = ir.Internal, 0
		}
		if isData {
			l.Imply("component"+strconv.Itoa(i+1), 0, f.typ)
		}
	}
	if isData {
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str("copy"), Flags: ir.Anonymous | ir.Final, Type: l.SelfType()})
		for _, f := range fields {
			l.Param(ir.Param{Name: l.Str(f.name), Type: f.typ, Flags: ir.Omittable | ir.Property})
		}
		l.Leave()
	}
}

// declaresProperty reports whether the body of a class has a property of a name.
func declaresProperty(class syntax.Node, property string) bool {
	for member := range class.Last().Children() {
		if member.Kind() == "property_declaration" && name(member.Find("variable_declaration").Child(0)) == property {
			return true
		}
	}
	return false
}

// primaryParameter returns the parameter that a name means in the initialiser of the
// property of that same name, as in `val items = items.toList()`.
func (l *lowerer) primaryParameter(property string) (typ ir.ExprID, ok bool) {
	class := l.Scope()
	for _, p := range slices.Backward(l.Params) {
		if d := l.Decl(p.Decl); d.Scope == class && d.Is(ir.Constructor) && d.Is(ir.Anonymous) && p.Name == l.Str(property) {
			if p.Flags&ir.Variadic != 0 {
				return l.Apply(l.Builtin(arrayType), p.Type), true
			}
			return p.Type, true
		} else if p.Decl < l.Current() {
			break
		}
	}
	return 0, false
}

func (l *lowerer) secondaryConstructor(n syntax.Node) {
	l.function(n, n, l.Spelling(l.Decl(l.Current()).Name), l.memberFlags(n)|ir.Constructor|ir.Unbound)
	l.parameters(n.Find("function_value_parameters"))
	if call := n.Find("constructor_delegation_call"); call.Exists() {
		class := l.SelfType()
		if call.Has("super") {
			class = l.Super()
		}
		l.Site(ir.CallSite, l.New(class, l.arguments(call.Last())...), lower.Span(call))
	}
	l.Statement(n.Find("statements"))
	l.Close(n)
}

// companion lowers a companion object as static members. One that has supertypes is
// also an object of its own, for which those members are other names.
func (l *lowerer) companion(n syntax.Node) {
	called := "Companion"
	if own := n.Find("type_identifier"); own.Exists() {
		called = name(own)
	}
	if !n.Has("delegation_specifier") {
		l.Bind(ir.Declare, called, 0, l.Declared(l.Current())).Flags = ir.Static
		l.members(n, called, l.inherited|ir.Static)
		return
	}
	class, start := l.Scope(), len(l.Binds)
	object := l.anonymousClass(n, "", l.bases(n))
	seen := map[ir.Str]bool{}
	for _, b := range l.Binds[start:] {
		if s := l.Scopes[b.Scope]; s.Parent == class && s.Kind == ir.MemberScope && !seen[b.Name] {
			seen[b.Name] = true
			l.Bind(ir.Link, l.Spelling(b.Name), 0, l.Member(object, l.Spelling(b.Name))).Flags = ir.Static
		}
	}
	l.Bind(ir.Declare, called, 0, object).Flags = ir.Static
}

// anonymousClass lowers an object that has no node, and returns it. The name, if any,
// only prefixes the ids of its methods.
func (l *lowerer) anonymousClass(n syntax.Node, called string, bases []ir.ExprID) ir.ExprID {
	d := l.Open(ir.Decl{
		Kind: ir.Class, Name: l.Str(called), Flags: ir.Anonymous | ir.Unbound | ir.Final,
		Span: lower.Span(n), Bases: l.List(bases...),
	})
	l.members(n, called, 0)
	l.Leave()
	return l.Cast(0, l.Declared(d))
}

func (l *lowerer) enumEntry(n syntax.Node) {
	enum, called := l.Declared(l.Current()), name(n.Find("simple_identifier"))
	l.annotations(n)
	if arguments := n.Find("value_arguments"); arguments.Exists() {
		made := l.New(enum, l.arguments(arguments)...)
		if n.Parent().Has("secondary_constructor") {
			l.Site(ir.ImpliedSite, made, l.Between(n.Find("simple_identifier"), arguments))
		}
	}
	if n.Has("class_body") {
		l.anonymousClass(n, called, []ir.ExprID{enum})
	}
	l.Bind(ir.Declare, called, enum, 0).Flags = ir.Static | ir.Constant
}

func (l *lowerer) enumMembers(enum ir.DeclID) {
	all := l.Apply(l.Builtin(arrayType), l.Declared(enum))
	l.Imply("values", ir.Static, all)
	l.Imply("valueOf", ir.Static, l.Declared(enum), l.Builtin("String"))
	l.Bind(ir.Declare, "entries", all, 0).Flags = ir.Static
}
