package c

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// tagName is what a struct, union or enum is bound as: tags have a name space of their own.
func tagName(keyword, tag string) string { return keyword + " " + tag }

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
			l.expr(n.Field("size"))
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
	text := l.Between(first, last)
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
		return l.Name(tagName(l.first(n).Text, tag))
	}
	return 0
}

type field struct {
	name string
	typ  ir.ExprID
}

// record declares a struct, a union or an enum.
func (l *lowerer) record(n syntax.Node, tag, typedef string) ir.ExprID {
	ts := l.tokensOf(n)
	decl := ir.Decl{Kind: ir.Struct, Span: l.spanOf(n), BodyHash: ts.Hash()}
	name := cmp.Or(tag, typedef)
	if tag != "" {
		decl.Name = l.Str(tagName(l.first(n).Text, tag))
	}
	if name == "" {
		decl.Flags = ir.Anonymous
	} else {
		decl.Doc = l.Doc(l.DocBefore(l.first(n.Parent())))
	}
	// Tags declared among the members belong to the scope around.
	var fields []field
	if n.Kind() == "enum_specifier" {
		decl.Kind = ir.Enum
	} else {
		fields = l.fields(n.Field("body"), nil)
	}
	d := l.Open(decl)
	l.Decl(d).Name = l.Str(name) // it stays bound as its tag
	if tag != "" && l.Decl(d).Scope == 0 {
		l.tags = append(l.tags, d)
	}
	for _, f := range fields {
		if f.typ == 0 {
			f.typ = l.Union() // says nothing, but only a field with a type has a position
		}
		l.Bind(ir.Declare, f.name, f.typ, 0)
	}
	l.Leave()
	return l.Declared(d)
}

func (l *lowerer) fields(body syntax.Node, fields []field) []field {
	for n := range body.Children() {
		specifier := n.Field("type")
		if !n.Field("declarator").Exists() && !specifier.Field("name").Exists() {
			fields = l.fields(specifier.Field("body"), fields) // an anonymous member
			continue
		}
		typ := l.specifier(specifier, "")
		for declarator := range n.Fields("declarator") {
			if d := l.declarator(declarator, typ); d.name.Text() != "" {
				fields = append(fields, field{d.name.Text(), d.typ})
			}
		}
	}
	return fields
}

func (l *lowerer) typedef(n syntax.Node) {
	var name string
	if first := n.Field("declarator"); first.Kind() == "type_identifier" {
		name = first.Text()
	}
	typ := l.specifier(n.Field("type"), name)
	for declarator := range n.Fields("declarator") {
		if d := l.declarator(declarator, typ); d.name.Text() != "" {
			l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(d.name.Text()), Type: d.typ, Span: l.spanOf(n)})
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
	for declarator := range n.Fields("declarator") {
		d := l.declarator(declarator, typ)
		name := d.name.Text()
		switch {
		case name == "" || l.inBody && (d.isFunction && !l.Locals[name] || l.first(n).Text == "extern"):
			if n.HasError() {
				l.first(d.name).Marks &^= lex.Claimed // it may be a call after all
			}
		case d.isFunction && !l.inBody:
			l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Flags: flags | ir.Stub, Span: l.spanOf(n)})
			l.Leave()
		default:
			l.Locals[name] = true
			value := l.initializer(declarator.Field("value"), d.typ, d.dimensions)
			l.Bind(ir.Declare, name, d.typ, value).Flags = flags
		}
	}
	l.statement(n.Find(syntax.ErrorKind))
}

// initializer lowers the value of a variable of a type, or of an array of it.
func (l *lowerer) initializer(n syntax.Node, typ ir.ExprID, dimensions int) ir.ExprID {
	if n.Kind() != "initializer_list" {
		return l.value(n)
	}
	if dimensions > 0 || n.Child(0).Field("designator").Kind() == "subscript_designator" {
		return l.elements(n, typ, dimensions-1)
	}
	height, useful := len(l.stack), false
	// A position is unknown after anything that may stand for more or fewer than one field.
	placed := !n.HasError()
	for item := range n.Children() {
		var value ir.ExprID
		if item.Kind() == "initializer_pair" {
			value, placed = l.designated(item), false
			l.push(value)
		} else if value, placed = l.initializer(item, 0, 0), placed && l.isPlaced(item); placed {
			l.push(value)
		}
		useful = useful || value != 0
	}
	args := l.pop(height)
	if !useful {
		return 0
	}
	return l.Site(ir.ImpliedSite, l.New(typ, args...), l.spanOf(n))
}

// isPlaced reports whether an item of an initialiser surely takes one position.
func (l *lowerer) isPlaced(item syntax.Node) bool {
	i := l.indexAt(item.Start())
	return l.tokens.At(i).Marks&lex.Conditional == 0 && l.tokens.At(i-1).Marks&lex.Hidden == 0
}

// elements lowers the initialiser of an array as any of its elements.
func (l *lowerer) elements(n syntax.Node, typ ir.ExprID, dimensions int) ir.ExprID {
	height := len(l.stack)
	for item := range n.Children() {
		var value ir.ExprID
		switch {
		case item.Has("field_designator"):
			value = l.Site(ir.ImpliedSite, l.New(typ, l.designated(item)), l.spanOf(item))
		case item.Kind() == "initializer_pair":
			value = l.initializer(item.Field("value"), typ, dimensions)
		default:
			value = l.initializer(item, typ, dimensions)
		}
		// A struct of a known type has filled its fields at its own site.
		if value != 0 && (typ == 0 || l.Exprs[value].Kind != ir.New) {
			l.push(value)
		}
	}
	if values := l.pop(height); len(values) > 0 {
		return l.Union(values...)
	}
	return 0
}

// designated lowers `.a.b = value` as the Pair for a.
func (l *lowerer) designated(n syntax.Node) ir.ExprID {
	var names []string
	for designator := range n.Fields("designator") {
		switch designator.Kind() {
		case "field_designator":
			names = append(names, designator.Child(0).Text())
		case "field_identifier":
			names = append(names, designator.Text())
		}
	}
	value := l.initializer(n.Field("value"), 0, 0)
	for i := len(names) - 1; i > 0; i-- {
		value = l.Site(ir.ImpliedSite, l.New(0, l.Named(names[i], value)), l.spanOf(n))
	}
	if len(names) == 0 {
		return l.Pair(0, value)
	}
	return l.Named(names[0], value)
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
