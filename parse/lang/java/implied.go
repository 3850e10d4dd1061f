package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file declares the members that source implies but does not spell out.

// imply declares a method that has a signature but no node.
func (l *lowerer) imply(name string, flags ir.DeclFlags, result ir.ExprID, parameters ...ir.ExprID) {
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Flags: flags | ir.Anonymous | ir.Final, Type: result})
	for _, typ := range parameters {
		l.Param(ir.Param{Type: typ})
	}
	l.Leave()
}

func (l *lowerer) enumMembers(enum ir.DeclID) {
	l.imply("values", ir.Static, l.Apply(l.Builtin(arrayType), l.Declared(enum)))
	l.imply("valueOf", ir.Static, l.Declared(enum), l.Builtin("String"))
}

func (l *lowerer) recordMembers(record syntax.Node) {
	body, components := record.Field("body"), record.Field("parameters")
	written := writtenMethods(body)
	for component := range components.Children() {
		p, ok := l.parameter(component)
		if !ok {
			continue
		}
		if p.Flags&ir.Variadic != 0 {
			p.Type = l.Apply(l.Builtin(arrayType), p.Type)
		}
		name := l.Spelling(p.Name)
		field := l.Bind(ir.Declare, name, p.Type, 0)
		field.Pos, field.Extent = p.Pos, l.ExtentOf(component.Text())
		if !written[signature{name, 0}] {
			l.imply(name, 0, p.Type)
		}
	}
	// Where other constructors are written, the canonical one must compete with them.
	if !body.Has("constructor_declaration") || body.Has("compact_constructor_declaration") {
		return
	}
	for member := range body.Children() {
		if member.Kind() == "constructor_declaration" && parameterNames(member.Field("parameters")) == parameterNames(components) {
			return
		}
	}
	l.Open(ir.Decl{Kind: ir.Function, Name: l.Decl(l.Current()).Name, Flags: ir.Anonymous | ir.Constructor | ir.Unbound})
	l.parameters(components)
	l.Leave()
}

func parameterNames(list syntax.Node) string {
	var names strings.Builder
	for parameter := range list.Children() {
		names.WriteString(simpleName(firstType(parameter)).Text() + " " + parameter.Field("name").Text() + ",")
	}
	return names.String()
}

type signature struct {
	name  string
	arity int
}

func writtenMethods(body syntax.Node) map[signature]bool {
	written := map[signature]bool{}
	for member := range body.Children() {
		if member.Kind() == "method_declaration" {
			s := signature{name: member.Field("name").Text()}
			for range member.Field("parameters").Children() {
				s.arity++
			}
			written[s] = true
		}
	}
	return written
}

// generated is a set of the things that Lombok can be asked to write.
type generated uint8

const (
	getters generated = 1 << iota
	setters
	withers
	builder
	noArgsConstructor
	allArgsConstructor
	requiredArgsConstructor
)

var lombokAnnotations = map[string]generated{
	"Getter": getters, "Setter": setters, "With": withers, "Data": getters | setters, "Value": getters,
	"Builder": builder, "SuperBuilder": builder, "NoArgsConstructor": noArgsConstructor,
	"AllArgsConstructor": allArgsConstructor, "RequiredArgsConstructor": requiredArgsConstructor,
}

func askedOfLombok(declaration syntax.Node) generated {
	var asked generated
	for annotation := range declaration.Find("modifiers").Children() {
		asked |= lombokAnnotations[annotationName(annotation)]
	}
	return asked
}

// field is an instance field, as Lombok sees it.
type field struct {
	name              string
	typ               ir.ExprID
	asked             generated
	boolean, required bool
}

func (l *lowerer) lombokMembers(class syntax.Node, d ir.DeclID) {
	body, asked, self := class.Field("body"), askedOfLombok(class), l.Declared(d)
	if class.Kind() == "enum_declaration" {
		body = body.Find("enum_body_declarations")
	}
	fields, written := l.instanceFields(class, body), writtenMethods(body)
	var all, required []ir.ExprID
	for _, f := range fields {
		l.accessors(f, asked|f.asked, self, written)
		all = append(all, f.typ)
		if f.required {
			required = append(required, f.typ)
		}
	}
	if asked&builder != 0 && !written[signature{"builder", 0}] {
		l.lombokBuilder(class.Field("name").Text()+"Builder", body, self, fields)
	}
	if !body.Has("constructor_declaration") {
		return
	}
	if asked&noArgsConstructor != 0 {
		l.imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0)
	}
	if asked&allArgsConstructor != 0 {
		l.imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0, all...)
	}
	if asked&requiredArgsConstructor != 0 {
		l.imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0, required...)
	}
}

func (l *lowerer) instanceFields(class, body syntax.Node) []field {
	var fields []field
	for component := range class.Field("parameters").Children() {
		if name := component.Field("name").Text(); name != "" {
			fields = append(fields, field{name: name, typ: l.typ(component.Field("type"))})
		}
	}
	for member := range body.Children() {
		if member.Kind() != "field_declaration" || modifiers(member)&ir.Static != 0 {
			continue
		}
		for declarator := range member.Fields("declarator") {
			if name := declarator.Field("name").Text(); name != "" {
				fields = append(fields, field{
					name: name, asked: askedOfLombok(member),
					typ:      l.arrayOf(l.typ(member.Field("type")), declarator.Field("dimensions")),
					boolean:  member.Field("type").Kind() == "boolean_type",
					required: modifiers(member)&ir.Final != 0 && !declarator.Field("value").Exists(),
				})
			}
		}
	}
	return fields
}

func (l *lowerer) accessors(f field, asked generated, self ir.ExprID, written map[signature]bool) {
	get, property := "get", f.name
	if f.boolean {
		get = "is"
		if rest, ok := strings.CutPrefix(property, "is"); ok && isCapitalised(rest) {
			property = rest
		}
	}
	property = strings.ToUpper(property[:1]) + property[1:]
	if asked&getters != 0 && !written[signature{get + property, 0}] {
		l.imply(get+property, 0, f.typ)
	}
	// A setter returns its receiver when chaining is on; otherwise no code uses the result.
	if asked&setters != 0 && !written[signature{"set" + property, 1}] {
		l.imply("set"+property, 0, self, f.typ)
	}
	if asked&withers != 0 && !written[signature{"with" + property, 1}] {
		l.imply("with"+property, 0, self, f.typ)
	}
}

// lombokBuilder declares the builder class, unless body has begun it by hand.
func (l *lowerer) lombokBuilder(name string, body syntax.Node, built ir.ExprID, fields []field) {
	l.imply("builder", ir.Static, l.Name(name))
	l.imply("toBuilder", 0, l.Name(name))
	for member := range body.Children() {
		if member.Field("name").Text() == name {
			return
		}
	}
	self := l.Declared(l.Open(ir.Decl{Kind: ir.Class, Name: l.Str(name), Flags: ir.Anonymous | ir.Static}))
	for _, f := range fields {
		l.imply(f.name, 0, self, f.typ)
	}
	l.imply("build", 0, built)
	l.Leave()
}
