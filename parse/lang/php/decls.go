package php

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// class is what holds within a class, an interface, a trait or an enum.
type class struct {
	id         ir.DeclID
	parent     ir.ExprID
	types      []namedType // the templates and aliases in force
	isTrait    bool
	usesTraits bool
}

type namedType struct {
	name string
	typ  ir.ExprID
}

func modifiers(n syntax.Node) ir.DeclFlags {
	flags := ir.Exported
	for modifier := range n.Children() {
		switch modifier.Kind() {
		case "visibility_modifier":
			if strings.EqualFold(modifier.Text(), "private") {
				flags = flags&^ir.Exported | ir.Final
			}
		case "static_modifier":
			flags |= ir.Static
		case "final_modifier":
			flags |= ir.Final
		case "abstract_modifier":
			flags |= ir.Abstract
		}
	}
	return flags
}

// open begins a declaration that may have a docblock and attributes. One that is no
// member belongs to its namespace, wherever it is written.
func (l *lowerer) open(n syntax.Node, doc docblock, d ir.Decl, name string) ir.DeclID {
	global := l.Scopes[l.Scope()].Kind != ir.MemberScope && name != ""
	if d.Pos = l.PosOf(name); global && l.isPrelude {
		name = l.inNamespace(name)
	}
	d.Name, d.Span, d.Decorators = l.Str(name), lower.Span(n), l.attributes(n, doc)
	if name != "" {
		d.Doc = l.DocComment(n)
	}
	id := l.Open(d)
	if global {
		bind := &l.Binds[len(l.Binds)-1]
		if bind.Scope = l.home; d.Kind != ir.Function && !l.isPrelude {
			bind.Name = l.Str(classMark + name)
		}
	}
	l.templates(doc)
	return id
}

func (l *lowerer) attributes(n syntax.Node, doc docblock) ir.List {
	mark := l.Height()
	l.annotations(doc)
	for group := range n.Field("attributes").Children() {
		for attribute := range group.Children() {
			class := l.className(attribute.Child(0).Text(), attribute)
			made := l.New(class, l.arguments(attribute.Field("parameters"), -1)...)
			l.Push(made)
		}
	}
	return l.List(l.Pop(mark)...)
}

// classDeclaration lowers any kind of type, with a name or without.
func (l *lowerer) classDeclaration(n syntax.Node, kind ir.DeclKind) ir.DeclID {
	name, doc, body := n.Field("name").Text(), docblockOf(n), n.Field("body")
	flags := modifiers(n) &^ ir.Abstract
	if name == "" {
		flags = ir.Anonymous | ir.Unbound
	}
	outer, outerFrame := l.class, l.frame
	defer func() { l.class, l.frame = outer, outerFrame }()
	l.class = class{isTrait: kind == ir.Trait, types: slices.Clip(outer.types)}
	id := l.open(n, doc, ir.Decl{Kind: kind, Flags: flags}, name)
	l.class.id = id
	if name != "" {
		if m := l.mention(l.inNamespace(name), lower.Span(n)); m.declared == 0 {
			m.declared = id
		}
	}
	l.bases(n, doc, kind)
	l.Statements(body)
	written := func(name string) bool {
		for member := range body.Children() {
			if strings.EqualFold(member.Field("name").Text(), name) {
				return true
			}
		}
		return false
	}
	for member := range body.Children() {
		if member.Kind() == "use_declaration" {
			l.adaptations(member, written)
		}
	}
	l.magicMembers(doc, written)
	l.Close(n)
	return id
}

// bases lists traits, the parent and interfaces, in the order that members are sought.
func (l *lowerer) bases(n syntax.Node, doc docblock, kind ir.DeclKind) {
	var bases []ir.ExprID
	add := func(list syntax.Node, doc docblock) {
		for name := range list.Children() {
			if isName(name) {
				bases = append(bases, l.base(name, doc))
			}
		}
	}
	for member := range n.Field("body").Children() {
		if member.Kind() == "use_declaration" {
			add(member, docblockOf(member))
		}
	}
	l.class.usesTraits = len(bases) > 0
	if parent := n.Find("base_clause"); parent.Exists() {
		add(parent, doc)
		l.class.parent = l.className(parent.Child(0).Text(), parent)
	}
	add(n.Find("class_interface_clause"), doc)
	if kind == ir.Enum {
		bases = append(bases, l.Builtin("BackedEnum"))
	}
	l.Decl(l.class.id).Bases = l.List(bases...)
}

// base lowers the name of a base, with the type arguments that the docblock gives it.
func (l *lowerer) base(name syntax.Node, doc docblock) ir.ExprID {
	for _, t := range doc.tags {
		switch strings.TrimPrefix(t.name, "template-") {
		case "extends", "implements", "use":
			if generic, _, applied := strings.Cut(t.text, "<"); applied && l.qualify(generic) == l.qualify(name.Text()) {
				p := typeParser{lowerer: l, text: t.text, at: name}
				return p.union()
			}
		}
	}
	return l.className(name.Text(), name)
}

func isName(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "name" || kind == "qualified_name" || kind == "relative_name"
}

// adaptations lowers `A::m insteadof B` and `m as other`, in the use of traits.
func (l *lowerer) adaptations(use syntax.Node, written func(name string) bool) {
	for clause := range use.Find("use_list").Children() {
		method, traits := clause.Child(0), use
		if method.Kind() == "class_constant_access_expression" {
			method, traits = method.Last(), method
		}
		name := method.Text()
		if clause.Kind() == "use_as_clause" {
			name = clause.Last().Text()
		}
		if clause.Last().Kind() == "visibility_modifier" || written(name) {
			continue
		}
		mark := l.Height()
		for trait := range traits.Children() {
			if isName(trait) && trait != method {
				l.Push(l.Path(l.className(trait.Text(), trait), method.Text()))
			}
		}
		l.Bind(ir.Link, name, 0, l.Union(l.Pop(mark)...))
	}
}

func (l *lowerer) method(n syntax.Node) {
	flags := modifiers(n)
	if !n.Field("body").Exists() && !l.isPrelude {
		flags |= ir.Abstract
	}
	if strings.EqualFold(n.Field("name").Text(), "__construct") && l.class.id != 0 {
		flags |= ir.Constructor
	}
	if l.class.isTrait { // the class that uses it can replace even a private one
		flags &^= ir.Final
	}
	name := n.Field("name").Text()
	d := l.function(n, flags, name)
	if l.class.parent != 0 || l.class.isTrait {
		l.impliedMembers(n, name, d)
	}
}

// function lowers a function, a method or a closure.
func (l *lowerer) function(n syntax.Node, flags ir.DeclFlags, name string) ir.DeclID {
	doc, outer, types := docblockOf(n), l.frame, l.class.types
	defer func() { l.frame, l.class.types = outer, types }()
	d := l.open(n, doc, ir.Decl{Kind: ir.Function, Flags: flags}, name)
	result, text := l.bestType(n.Field("return_type"), doc, "return", "")
	l.Decl(d).Type, l.Decl(d).TypeText = result, text
	l.frame = frame{
		variables: map[string]ir.BindKind{}, inside: outer.inside || flags&ir.Anonymous == 0,
		captures: n.Kind() == "arrow_function",
	}
	for captured := range n.Find("anonymous_function_use_clause").Children() {
		l.variables[strings.TrimLeft(captured.Text(), "& ")] = ir.Assign
	}
	l.parameters(n.Field("parameters"), doc)
	l.body(n.Field("body"))
	l.Close(n)
	for parameter := range n.Field("parameters").Children() {
		if parameter.Kind() == "property_promotion_parameter" {
			l.hooks(parameter, parameter.Field("name").Text(), l.typ(parameter.Field("type")))
		}
	}
	return d
}

func (l *lowerer) body(n syntax.Node) {
	if n.Kind() == "compound_statement" {
		l.Statements(n)
	} else if n.Exists() {
		l.Return(l.Node(n))
	}
}

// closure lowers a function literal. One that is assigned to a variable takes its name.
func (l *lowerer) closure(n syntax.Node) ir.ExprID {
	flags := ir.Anonymous
	target := n.Parent().Field("left")
	if n.Parent().Kind() == "assignment_expression" && target.Kind() == "variable_name" {
		flags = ir.Unbound
	}
	d := l.function(n, flags, "")
	if flags == ir.Unbound {
		l.Decl(d).Name, l.Decl(d).Pos = l.Str(target.Child(0).Text()), l.PosOf(target.Text())
	}
	return l.Declared(d)
}

func (l *lowerer) parameters(list syntax.Node, doc docblock) {
	for n := range list.Children() {
		name, fallback := strings.TrimLeft(n.Field("name").Text(), "& "), n.Field("default_value")
		if name == "" {
			continue
		}
		attributes := l.attributes(n, docblock{})
		l.Annotate(name, l.Builder.File.List(attributes)...)
		p := ir.Param{Name: l.Str(name), Pos: l.PosOf(name), Default: l.Node(fallback), DefaultText: l.Excerpt(fallback.Text())}
		if own := docblockOf(n); own.tags != nil {
			p.Type, p.TypeText = l.bestType(n.Field("type"), own, "var", name)
		} else {
			p.Type, p.TypeText = l.bestType(n.Field("type"), doc, "param", name)
		}
		if n.Kind() == "variadic_parameter" {
			p.Flags |= ir.Variadic
			if x := l.Exprs[p.Type]; x.Kind == ir.Apply && l.Exprs[x.X()].Kind == ir.Builtin && n.Field("type").Exists() {
				p.Type = l.typ(n.Field("type")) // docblocks often give the type of the whole
			}
		} else if fallback.Exists() {
			p.Flags |= ir.Omittable
		}
		if n.Kind() == "property_promotion_parameter" && !n.Has("property_hook_list") {
			p.Flags |= ir.Property
		}
		value := l.Param(p)
		if l.variables[name] = ir.Hoist; p.Flags&ir.Property != 0 {
			outer := l.Within(n.Text())
			l.Store(l.Member(l.Self(), name), p.Type, value)
			l.Resume(outer)
		}
	}
}

// property lowers a declaration of properties.
func (l *lowerer) property(n syntax.Node) {
	doc := docblockOf(n)
	l.attributes(n, docblock{})
	for element := range n.Children() {
		if element.Kind() != "property_element" {
			continue
		}
		name := element.Field("name").Text()
		typ, _ := l.bestType(n.Field("type"), doc, "var", name)
		if l.isPrelude && strings.HasPrefix(name, "$__") {
			name = name[1:]
		}
		switch {
		case name == derefMember:
			l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(name), Type: typ})
			l.Leave()
		case n.Has("property_hook_list"):
			l.hooks(n, name, typ)
		default:
			l.Bind(ir.Declare, name, typ, l.Node(element.Field("default_value"))).Flags = modifiers(n) & ir.Static
		}
	}
}

// hooks lowers the `get` and `set` of a property.
func (l *lowerer) hooks(n syntax.Node, name string, typ ir.ExprID) {
	list, outer, readable := n.Find("property_hook_list"), l.frame, false
	for hook := range list.Children() {
		if !hook.Field("body").Exists() {
			continue
		}
		l.frame = frame{variables: map[string]ir.BindKind{}, inside: true, hooked: name}
		d := ir.Decl{Kind: ir.Function, Flags: modifiers(n)&ir.Exported | ir.Setter}
		if strings.EqualFold(hook.Find("name").Text(), "get") {
			d.Flags, d.Type, readable = d.Flags^(ir.Setter|ir.Getter), typ, true
		}
		l.open(hook, docblock{}, d, name)
		if l.parameters(hook.Field("parameters"), docblock{}); d.Is(ir.Setter) && len(l.variables) == 0 {
			l.Param(ir.Param{Name: l.Str("$value"), Type: typ})
			l.variables["$value"] = ir.Hoist
		}
		l.body(hook.Field("body"))
		l.Close(hook)
	}
	if l.frame = outer; list.Exists() && !readable {
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Flags: ir.Getter | ir.Anonymous, Type: typ})
		l.Leave()
	}
}

func (l *lowerer) constants(n syntax.Node) {
	l.attributes(n, docblock{})
	l.typ(n.Field("type"))
	for element := range n.Children() {
		if element.Kind() == "const_element" {
			l.Bind(ir.Declare, element.Child(0).Text(), 0, l.Node(element.Child(1))).Flags = ir.Static | ir.Constant
		}
	}
}

// enumCase lowers a case, or a constant that was repaired to look like one.
func (l *lowerer) enumCase(n syntax.Node) {
	l.attributes(n, docblock{})
	typ, value := ir.ExprID(0), l.Node(n.Field("value"))
	if l.src[n.Find("case").Start()+1]|0x20 == 'a' {
		l.Eval(value) // it backs the case, and is not its value
		typ, value = l.Declared(l.class.id), 0
	}
	l.Bind(ir.Declare, n.Field("name").Text(), typ, value).Flags = ir.Static | ir.Constant
}
