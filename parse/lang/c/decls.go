package c

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// declared is what a declarator makes of a type.
type declared struct {
	name       syntax.Node
	typ        ir.ExprID
	dimensions int  // of an array
	isFunction bool // not a pointer to one
}

// declarator works through n from the outside in, starting from the type of the specifiers.
func (l *lowerer) declarator(n syntax.Node, typ ir.ExprID) declared {
	d := declared{typ: typ}
	for n.Exists() {
		inner := n.Field("declarator")
		switch strings.TrimPrefix(n.Kind(), "abstract_") {
		case "identifier", "field_identifier", "type_identifier", "primitive_type":
			d.name = n
			l.first(n).Marks |= lex.Claimed
			return d
		case "function_declarator":
			signature := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: d.typ})
			l.parameterList(n.Field("parameters"), false)
			l.Leave()
			d = declared{typ: l.Declared(signature), isFunction: true}
		case "array_declarator":
			l.Node(n.Field("size"))
			d.dimensions++
		case "pointer_declarator":
			d.dimensions, d.isFunction = 0, false
		case "parenthesized_declarator", "attributed_declarator":
			inner = n.Child(0)
		}
		n = inner
	}
	return d
}

// parameterList declares the parameters of the open function; only a definition binds them.
func (l *lowerer) parameterList(list syntax.Node, isDefinition bool) {
	for n := range list.Children() {
		if n.Kind() == "variadic_parameter" {
			l.Param(ir.Param{Flags: ir.Variadic})
		}
		if n.Kind() != "parameter_declaration" || l.first(n).Text == "void" && l.last(n) == l.first(n) {
			continue
		}
		d := l.declarator(n.Field("declarator"), l.specifier(n.Field("type"), ""))
		p := ir.Param{Type: d.typ}
		if !isDefinition {
			l.Namesake(d.name.Text())
			l.Param(p)
			continue
		}
		p.TypeText = l.Excerpt(l.typeText(n, d.name))
		l.Parameter(p, d.name.Text())
	}
}

// typeText returns a parameter as written, without its name.
func (l *lowerer) typeText(n, name syntax.Node) string {
	start := l.indexAt(n.Start())
	for l.tokens.Kind(start-1) == lex.QualifierWord {
		start--
	}
	first, last := l.tokens.At(start), l.last(n)
	text := l.Written(first, last)
	if t := l.first(name); name.Exists() && t.Start >= first.Start && t.End() <= last.End() {
		text = text[:t.Start-first.Start] + text[t.End()-first.Start:]
	}
	return strings.TrimSpace(text)
}

// specifier lowers a type specifier. An untagged struct takes the name of its typedef, if given.
func (l *lowerer) specifier(n syntax.Node, typedef string) ir.ExprID {
	switch n.Kind() {
	case "type_identifier":
		l.first(n).Marks |= lex.Claimed
		return l.Name(n.Text())
	case "struct_specifier", "union_specifier", "enum_specifier":
		tag := n.Field("name").Text()
		if n.Field("body").Exists() {
			return l.record(n, tag, typedef)
		}
		return l.Tag(l.first(n).Text, tag)
	}
	return 0
}

// record declares a struct, a union or an enum.
func (l *lowerer) record(n syntax.Node, tag, typedef string) ir.ExprID {
	ts := l.tokensOf(n)
	decl := ir.Decl{Kind: ir.Struct, Span: l.spanOf(n), BodyHash: ts.Hash()}
	name := cmp.Or(tag, typedef)
	decl.Pos = l.PosOf(name)
	if tag != "" {
		decl.Name = l.Str(lex.TagName(l.first(n).Text, tag))
	}
	if name == "" {
		decl.Flags = ir.Anonymous
	} else {
		decl.Doc = l.Doc(l.DocBefore(l.first(n.Parent())))
	}
	// Tags declared among the members belong to the scope around.
	var held members
	if n.Kind() == "enum_specifier" {
		decl.Kind = ir.Enum
		l.enumerators(n.Field("body"))
	} else {
		held = l.fields(n.Field("body"), held)
	}
	d := l.Open(decl)
	l.Decl(d).Name = l.Str(name) // it stays bound as its tag
	if tag != "" && l.Decl(d).Scope == 0 {
		l.tags = append(l.tags, d)
	}
	l.declareMembers(held)
	l.Leave()
	return l.Declared(d)
}

// enumerators declares those of an enum, in the scope around it. They have no linkage.
func (l *lowerer) enumerators(list syntax.Node) {
	for n := range list.Children() {
		if name := n.Field("name").Text(); name != "" {
			outer := l.Within(n.Text())
			value := l.Unevaluated(func() ir.ExprID { return l.Node(n.Field("value")) })
			l.Bind(ir.Declare, name, 0, value).Flags = ir.Constant | ir.Internal
			l.Resume(outer)
		}
	}
}

func (l *lowerer) typedef(n syntax.Node) {
	var name string
	if first := n.Field("declarator"); first.Kind() == "type_identifier" {
		name = first.Text()
	}
	typ := l.specifier(n.Field("type"), name)
	for declarator := range n.Fields("declarator") {
		if d := l.declarator(declarator, typ); d.name.Text() != "" {
			alias := ir.Decl{Kind: ir.Alias, Name: l.Str(d.name.Text()), Pos: l.PosOf(d.name.Text()), Type: d.typ, Span: l.spanOf(n)}
			if tag := n.Field("type").Field("name"); d.typ == typ && (tag.Text() == d.name.Text() || !tag.Exists() && l.Exprs[typ].Kind == ir.Declared && name == d.name.Text()) {
				alias.Flags = ir.Weak
			}
			l.Open(alias)
			l.Leave()
		}
	}
}

func (l *lowerer) declaration(n syntax.Node) {
	specifier := n.Field("type")
	typ := l.specifier(specifier, "")
	var flags ir.DeclFlags
	if !l.inBody && l.SaysStatic(l.tokens[:max(l.indexAt(specifier.Start()), 0)]) {
		flags = ir.Internal
	}
	var announced ir.DeclFlags
	if !l.inBody && n.Find("storage_class_specifier").Text() == "extern" {
		announced = ir.Weak
	}
	for declarator := range n.Fields("declarator") {
		d := l.declarator(declarator, typ)
		name := d.name.Text()
		switch {
		case name == "" || l.inBody && (d.isFunction && !l.Locals[name] || l.first(n).Text == "extern"):
			if n.HasError() {
				l.first(d.name).Marks &^= lex.Claimed // it may be a call after all
			}
		case d.isFunction && !l.inBody:
			l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Pos: l.PosOf(name), Flags: flags | ir.Stub, Span: l.spanOf(n)})
			l.Leave()
		default:
			l.Locals[name] = true
			value := l.initializer(declarator.Field("value"), d.typ, d.dimensions)
			l.Bind(ir.Declare, name, d.typ, value).Flags = flags | announced | l.constancy(n, d.name)
		}
	}
	l.Statement(n.Find(syntax.ErrorKind))
}

// constancy is Constant for a variable of the file that is itself const, not only what it points to.
func (l *lowerer) constancy(declaration, name syntax.Node) ir.DeclFlags {
	for i, specifier := l.indexAt(name.Start())-1, l.indexAt(declaration.Field("type").End()-1); !l.inBody && i >= 0; i-- {
		switch t := l.tokens.At(i); {
		case t.Text == "const":
			return ir.Constant
		case t.IsOneOf("*;"):
			return 0
		case t.Text == "," && i > specifier: // past the declarators before
			i = specifier + 1
		case t.Reach < 0:
			i += int(t.Reach)
		}
	}
	return 0
}

// offerTags lets C++ name the file's structs without their keyword.
func (l *lowerer) offerTags() {
	if len(l.tags) == 0 {
		return
	}
	l.Open(ir.Decl{Kind: ir.Namespace, Name: l.Str(lex.TagNamespace), Flags: ir.Partial | ir.Anonymous, Span: l.Span})
	for _, d := range l.tags {
		l.Bind(ir.Link, l.Spelling(l.Decl(d).Name), 0, l.Declared(d))
	}
	l.Leave()
}
