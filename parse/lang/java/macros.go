package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file declares the members that an annotation processor would write.

// effect returns what the name of an annotation or a type does as a macro.
func (l *lowerer) effect(name syntax.Node) ir.Effect {
	return l.macros.Effect(simpleName(name).Text(), func(module string) bool {
		return l.roots[module] || strings.HasPrefix(name.Text(), module+".")
	})
}

// asked returns what the annotations of a declaration add.
func (l *lowerer) asked(declaration syntax.Node) (effect ir.Effect) {
	for annotation := range declaration.Find("modifiers").Children() {
		effect |= l.effect(annotation.Field("name"))
	}
	return effect &^ ir.MarksTest
}

// field is an instance field, as a macro sees it.
type field struct {
	name              string
	typ               ir.ExprID
	asked             ir.Effect
	boolean, required bool
}

func (l *lowerer) generatedMembers(class syntax.Node, d ir.DeclID) {
	body, asked, self := class.Field("body"), l.asked(class), l.Declared(d)
	if class.Kind() == "enum_declaration" {
		body = body.Find("enum_body_declarations")
	}
	anyAsked := asked
	for member := range body.Children() {
		anyAsked |= l.asked(member)
	}
	if anyAsked == 0 {
		return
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
	if asked&ir.BuildsInSteps != 0 && !written[signature{"builder", 0}] {
		l.builderClass(class.Field("name").Text()+"Builder", body, self, fields)
	}
	if !body.Has("constructor_declaration") {
		return
	}
	if asked&ir.ConstructsEmpty != 0 {
		l.Imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0)
	}
	if asked&ir.ConstructsAll != 0 {
		l.Imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0, all...)
	}
	if asked&ir.ConstructsRequired != 0 {
		l.Imply(class.Field("name").Text(), ir.Constructor|ir.Unbound, 0, required...)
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
		if member.Kind() != "field_declaration" || l.modifiers(member)&ir.Static != 0 {
			continue
		}
		for declarator := range member.Fields("declarator") {
			if name := declarator.Field("name").Text(); name != "" {
				fields = append(fields, field{
					name: name, asked: l.asked(member),
					typ:      l.arrayOf(l.typ(member.Field("type")), declarator.Field("dimensions")),
					boolean:  member.Field("type").Kind() == "boolean_type",
					required: l.modifiers(member)&ir.Final != 0 && !declarator.Field("value").Exists(),
				})
			}
		}
	}
	return fields
}

func (l *lowerer) accessors(f field, asked ir.Effect, self ir.ExprID, written map[signature]bool) {
	get, property := "get", f.name
	if f.boolean {
		get = "is"
		if rest, ok := strings.CutPrefix(property, "is"); ok && lower.IsCapitalised(rest) {
			property = rest
		}
	}
	property = strings.ToUpper(property[:1]) + property[1:]
	if asked&ir.Getters != 0 && !written[signature{get + property, 0}] {
		l.Imply(get+property, 0, f.typ)
	}
	// A setter returns its receiver when chaining is on; otherwise no code uses the result.
	if asked&ir.Setters != 0 && !written[signature{"set" + property, 1}] {
		l.Imply("set"+property, 0, self, f.typ)
	}
	if asked&ir.Withers != 0 && !written[signature{"with" + property, 1}] {
		l.Imply("with"+property, 0, self, f.typ)
	}
}

// builderClass declares the builder class, unless body has begun it by hand.
func (l *lowerer) builderClass(name string, body syntax.Node, built ir.ExprID, fields []field) {
	l.Imply("builder", ir.Static, l.Name(name))
	l.Imply("toBuilder", 0, l.Name(name))
	for member := range body.Children() {
		if member.Field("name").Text() == name {
			return
		}
	}
	self := l.Declared(l.Open(ir.Decl{Kind: ir.Class, Name: l.Str(name), Flags: ir.Anonymous | ir.Static}))
	for _, f := range fields {
		l.Imply(f.name, 0, self, f.typ)
	}
	l.Imply("build", 0, built)
	l.Leave()
}
