package swift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) importClause(n syntax.Node) {
	names := n.Find("identifier")
	module := l.Import(identifier(names.Child(0)), lower.Span(n))
	if last := names.Last(); n.Has("struct") || n.Has("class") || n.Has("enum") || n.Has("protocol") || n.Has("func") || n.Has("typealias") {
		l.Bind(ir.Link, identifier(last), 0, l.Member(module, identifier(last))).Flags = ir.Internal
	}
	l.Namesake(identifier(names.Child(0)))
	// A library's name is not qualified by a guess at its module, which files would make differently.
	l.Wildcard(module).Textual = true
}

// flags reads the modifiers of n. A member of an extension has its access unless it says otherwise.
func (l *lowerer) flags(n syntax.Node) (flags ir.DeclFlags) {
	around := l.Decl(l.Current())
	if around.Kind == ir.Extension || around.Kind == ir.Interface {
		flags = around.Flags & (ir.Exported | ir.Internal)
	}
	if n.Has("class") && n.Kind() != "class_declaration" {
		flags |= ir.Static
	}
	for modifier := range n.Find("modifiers").Children() {
		switch word, _, _ := strings.Cut(modifier.Text(), "(\""); word {
		case "public", "open":
			flags = flags&^ir.Internal | ir.Exported
		case "private", "fileprivate":
			flags = flags&^ir.Exported | ir.Internal
		case "static", "class":
			flags |= ir.Static
		case "override":
			flags |= ir.Overrides
		case "final":
			flags |= ir.Final
		case "@Test", "@Suite":
			flags |= ir.Test
		}
	}
	return flags
}

// attributes lowers those of a declaration. The result is valid until the next Push.
func (l *lowerer) attributes(n syntax.Node) []ir.ExprID {
	return l.Each(lower.Kind("attribute"), n.Find("modifiers"), func(attribute syntax.Node) ir.ExprID {
		x := l.typ(attribute.Child(0))
		if name := attribute.Child(0).Text(); !attribute.Has("(") {
			return x
		} else if name == "objc" || name == "available" { // their words are not of this program
			return l.Call(x)
		}
		return l.Call(x, l.attributeArguments(attribute)...)
	})
}

// describe returns the declaration that n makes, with its attributes.
func (l *lowerer) describe(kind ir.DeclKind, name string, n syntax.Node) ir.Decl {
	return ir.Decl{Kind: kind, Name: l.Str(name), Pos: l.PosOf(name), Flags: l.flags(n), Span: lower.Span(n), Doc: l.DocComment(n), Decorators: l.List(l.attributes(n)...)}
}

func hasAttribute(n syntax.Node, name string) bool {
	return slices.ContainsFunc(slices.Collect(n.Find("modifiers").Children()), func(m syntax.Node) bool { return m.Child(0).Text() == name })
}

func (l *lowerer) attributeArguments(n syntax.Node) []ir.ExprID {
	mark := l.Height()
	for argument := range n.Children() {
		switch colon := argument.Previous(); {
		case isType(argument) || argument.Next().Kind() == ":":
		case colon.Kind() == ":":
			l.Push(l.Named(colon.Previous().Text(), l.Node(argument)))
		default:
			l.Push(l.Node(argument))
		}
	}
	return l.Pop(mark)
}

// class lowers a class, an actor, a struct, an enum, a protocol or an extension.
func (l *lowerer) class(n syntax.Node) {
	name, body := n.Field("name"), n.Field("body")
	d := l.describe(ir.Class, identifier(name), n)
	switch n.Field("declaration_kind").Kind() {
	case "struct":
		d.Kind = ir.Struct
	case "enum":
		d.Kind = ir.Enum
	case "protocol":
		d.Kind = ir.Interface
	case "extension":
		d.Kind, d.Name, d.Pos, d.Owner = ir.Extension, 0, 0, l.typ(name)
	}
	l.Open(d)
	l.typeParameters(n)
	l.Inherit(l.Each(lower.Kind("inheritance_specifier"), n, l.typeWithin)...)
	if d.Kind == ir.Extension { // its code sees what its where clause says of Self
		for _, bound := range l.constraints(n, "Self") {
			l.Wildcard(bound).Textual = true
		}
	}
	binds := len(l.Binds)
	l.Statements(body)
	if d.Kind == ir.Struct && !body.Has("init_declaration") {
		l.memberwise(l.Binds[binds:])
	}
	l.Close(n)
}

// memberwise declares the initialiser that a struct has without writing one. It has no
// node, but an extension's initialisers must not be taken for it.
func (l *lowerer) memberwise(members []ir.Bind) {
	body := l.Scope()
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Str("init"), Flags: ir.Constructor | ir.Unbound | ir.Stub})
	for _, b := range members {
		if b.Scope == body && b.Kind == ir.Declare && b.Flags&ir.Static == 0 {
			name := l.Spelling(b.Name)
			l.Store(l.Member(l.Self(), name), 0, l.labelled(ir.Param{Type: b.Type, Flags: ir.Omittable | ir.Property}, name))
		}
	}
	l.Leave()
}

// labelled adds a parameter that calls name by a label, and binds no variable.
func (l *lowerer) labelled(p ir.Param, label string) ir.ExprID {
	p.Flags, p.Pos = p.Flags|ir.KeywordOnly, l.PosOf(label)
	value := l.Param(p)
	l.Params[len(l.Params)-1].Name = l.Str(label)
	return value
}

func (l *lowerer) enumCases(n syntax.Node) {
	for name := range n.Fields("name") {
		payload := name.Next()
		if payload.Kind() == "=" {
			l.Eval(l.Node(payload.Next()))
		}
		if payload.Kind() != "enum_type_parameters" {
			l.Bind(ir.Declare, identifier(name), l.SelfType(), 0).Flags = ir.Static | ir.Constant
			continue
		}
		l.OpenNamed(identifier(name), ir.Decl{Kind: ir.Variant, Flags: ir.Static, Span: lower.Span(n)})
		for field := range payload.Children() {
			if !isType(field) {
				continue
			}
			if p, colon := (ir.Param{Type: l.typ(field)}), field.Previous(); colon.Kind() == ":" {
				l.labelled(p, identifier(colon.Previous()))
			} else {
				l.Param(p)
			}
		}
		l.Leave()
	}
}

// alias lowers a typealias or an associated type.
func (l *lowerer) alias(n syntax.Node) {
	d := l.OpenNamed(identifier(n.Field("name")), ir.Decl{Kind: ir.Alias, Flags: l.flags(n), Span: lower.Span(n)})
	l.typeParameters(n)
	if n.Kind() == "typealias_declaration" {
		l.SetType(l.typeWithin(n), "")
	} else if bound := l.typ(n.Find(":").Next()); bound != 0 {
		l.Decl(d).Bases = l.List(bound)
	}
	l.Leave()
}

// function lowers a function, an initialiser, a deinitialiser or a subscript.
func (l *lowerer) function(n syntax.Node) {
	name, body := identifier(n.Field("name")), n.Field("body")
	var flags ir.DeclFlags
	switch n.Kind() {
	case "init_declaration":
		name, flags = "init", ir.Constructor|ir.Unbound
	case "deinit_declaration":
		name, flags = "deinit", ir.Unbound
	case "subscript_declaration":
		name, body = "subscript", n.Find("computed_property")
	}
	d := l.describe(ir.Function, name, n)
	if d.Flags |= flags; l.Decl(l.Current()).Kind == ir.Interface {
		d.Flags |= ir.Abstract
	}
	if n.Has("async") {
		d.Flags |= ir.Async
	}
	id := l.Open(d)
	if name == "main" && d.Is(ir.Static) && hasAttribute(n.Parent().Parent(), "main") { // it marks the type, but means this function
		l.Mark(ir.ProgramStart, id, d.Span)
	} else if hasAttribute(n, "_cdecl") {
		l.Mark(ir.ForeignExport, id, d.Span)
	}
	l.typeParameters(n)
	for parameter := range n.Children() {
		if parameter.Kind() == "parameter" {
			l.parameter(parameter)
		}
	}
	l.SetType(l.typeWithin(n), typeIn(n).Text())
	l.body(body)
	l.Close(n)
}

func (l *lowerer) parameter(n syntax.Node) {
	var label, name string
	for child := range n.Children() {
		if child.Kind() == "simple_identifier" {
			if name = identifier(child); label == "" && (n.Parent().Kind() != "subscript_declaration" || child.FieldName() == "external_name") {
				label = name
			}
		}
	}
	typ := typeIn(n)
	p := ir.Param{Pos: l.PosOf(name), Type: l.typ(typ), TypeText: l.Excerpt(typ.Text())}
	if n.Has("...") {
		p.Flags = ir.Variadic
	}
	if equals := n.Next(); equals.Kind() == "=" {
		value := equals.Next()
		p.Flags |= ir.Omittable
		p.Default, p.DefaultText = l.Value(value), l.Excerpt(value.Text())
		l.Cast(p.Default, p.Type)
	}
	switch label {
	case "", "_":
		p.Name = l.Str(name)
		l.Param(p)
	case name:
		p.Name, p.Flags = l.Str(name), p.Flags|ir.KeywordOnly
		l.Param(p)
	default:
		l.Bind(ir.Parameter, name, 0, l.labelled(p, label))
	}
}

// body lowers the code of a function, an accessor or a closure. A lone expression is its result.
func (l *lowerer) body(n syntax.Node) {
	for child := range n.Children() {
		switch kind := child.Kind(); {
		case kind == "statements":
			l.ReturnLast(l.valued(child))
		case kind == syntax.ErrorKind:
			l.Statements(child)
		case strings.HasPrefix(kind, "computed_"): // of a subscript
			l.body(child)
		}
	}
}

// variables lowers a let or a var: each pattern, with the type, value and accessors after it.
func (l *lowerer) variables(n syntax.Node) {
	for pattern := range n.Fields("name") {
		var annotation, value, accessors syntax.Node
		for part := pattern.Next(); part.Exists() && part.Kind() != ","; part = part.Next() {
			switch kind := part.Kind(); {
			case kind == "type_annotation":
				annotation = part
			case kind == "computed_property" || kind == "protocol_property_requirements" || kind == "willset_didset_block":
				accessors = part
			case part.FieldName() == "value":
				value = part
			}
		}
		name := pattern.Field("bound_identifier")
		if accessors.Exists() && accessors.Kind() != "willset_didset_block" {
			l.computed(n, identifier(name), typeIn(annotation), accessors)
			continue
		}
		typ := l.typ(annotation)
		var x ir.ExprID
		if value.Kind() == "lambda_literal" && name.Exists() && !l.InType() {
			x = l.closure(value, ir.Decl{Name: l.Str(identifier(name)), Pos: l.PosOf(identifier(name)), Flags: ir.Unbound, Span: l.Between(name, value), Doc: l.DocComment(n)})
		} else {
			x = l.Value(value)
		}
		if !name.Exists() {
			l.pattern(pattern, l.typed(x, typ), true)
			continue
		}
		if wrappers := l.attributes(n); typ == 0 && x == 0 && len(wrappers) > 0 {
			x = l.suppliedBy(wrappers[len(wrappers)-1])
		}
		flags := l.flags(n) & (ir.Static | ir.Internal)
		if n.Find("value_binding_pattern").Text() == "let" && (l.Scope() == 0 || flags&ir.Static != 0) {
			flags |= ir.Constant
		}
		kind := l.Exprs[x].Kind
		l.texts[identifier(name)] = kind == ir.String || kind == ir.Text || typeIn(annotation).Text() == "String" ||
			kind == ir.Binary && (strings.HasPrefix(value.Text(), `"`) || strings.HasSuffix(value.Text(), `"`))
		l.Bind(ir.Declare, identifier(name), typ, x).Flags = flags
		for observer := range accessors.Children() {
			l.observer(observer, identifier(name), l.flags(n))
		}
	}
}

// suppliedBy returns the value that a wrapper gives a property which has no type of its own. By
// convention a key path starts at the type that is named for the wrapper.
//
//	@Shared(Pantry.self) var pantry  // a Pantry
//	@Shared(\.pantry) var pantry     // SharedValues.pantry
func (l *lowerer) suppliedBy(wrapper ir.ExprID) ir.ExprID {
	call := l.Exprs[wrapper]
	if call.Kind != ir.Call || len(l.File.File.List(call.Items())) == 0 {
		return 0
	}
	switch first := l.File.File.List(call.Items())[0]; l.Exprs[first].Kind {
	case ir.Name, ir.Member, ir.Apply:
		return l.Cast(0, first)
	case ir.Declared:
		results := l.Returns[len(l.Returns)-min(1, len(l.Returns)):]
		if len(results) == 0 || l.Exprs[call.X()].Kind != ir.Name || results[0].Decl != ir.DeclID(l.Exprs[first].A) {
			return 0
		}
		return l.rerooted(results[0].Value, l.Cast(0, l.Name(l.Spelling(ir.Str(l.Exprs[call.X()].A))+"Values")))
	}
	return 0
}

// rerooted returns the members of a key path, taken of another value.
func (l *lowerer) rerooted(path, root ir.ExprID) ir.ExprID {
	switch x := l.Exprs[path]; x.Kind {
	case ir.Member:
		return l.Place(l.Member(l.rerooted(x.X(), root), l.Spelling(ir.Str(x.B))), "")
	case ir.Name:
		return root
	}
	return path
}

func (l *lowerer) typed(x, typ ir.ExprID) ir.ExprID {
	if typ == 0 {
		return x
	}
	return l.Cast(x, typ)
}

// computed lowers a property that has code, or that a protocol asks for.
func (l *lowerer) computed(n syntax.Node, name string, typ, accessors syntax.Node) {
	d := l.describe(ir.Function, name, n)
	getter, setter := d, accessors.Find("computed_setter")
	if getter.Flags |= ir.Getter; accessors.Kind() == "protocol_property_requirements" {
		getter.Flags |= ir.Abstract
	}
	l.Open(getter)
	l.SetType(l.typ(typ), typ.Text())
	if setter.Exists() {
		l.body(accessors.Find("computed_getter"))
		l.Close(accessors.Find("computed_getter"))
		d.Flags, d.Span = d.Flags|ir.Setter, lower.Span(setter)
		l.Open(d)
		l.Param(ir.Param{Name: l.Str(givenName(setter, "newValue")), Type: l.typ(typ), TypeText: l.Excerpt(typ.Text())})
		l.body(setter)
	} else {
		l.body(accessors)
	}
	l.Close(n)
}

// observer lowers a willSet or a didSet as a function named after its property.
func (l *lowerer) observer(n syntax.Node, property string, flags ir.DeclFlags) {
	suffix, parameter := ".didSet", "oldValue"
	if n.Kind() == "willset_clause" {
		suffix, parameter = ".willSet", "newValue"
	}
	typ := l.TypeOf(l.Place(l.Name(property), "")) // this is no use of it
	d := l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(property + suffix), Flags: flags | ir.Unbound, Span: lower.Span(n)})
	l.Param(ir.Param{Name: l.Str(givenName(n, parameter)), Type: typ})
	l.body(n)
	l.Close(n)
	l.Site(ir.ReferenceSite, l.Declared(d), lower.Span(n))
}

// givenName returns the name that an accessor gives its parameter, or the usual one.
func givenName(accessor syntax.Node, usual string) string {
	return cmp.Or(identifier(accessor.Find("simple_identifier")), usual)
}
