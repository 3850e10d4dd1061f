package java

import (
	"cmp"
	"iter"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file declares the members that an annotation processor would write.

// named yields the macros that the name of an annotation or a type is.
func (l *lowerer) named(name syntax.Node) iter.Seq[ir.MacroRule] {
	return l.macros.Named(simpleName(name).Text(), func(module string) bool {
		return l.roots[module] || strings.HasPrefix(name.Text(), module+".")
	})
}

// effect returns all that they do.
func (l *lowerer) effect(name syntax.Node) (all ir.Effect) {
	for m := range l.named(name) {
		all |= m.Effect
	}
	return all
}

// applied is a macro, with the arguments that an annotation gives it.
type applied struct {
	ir.MacroRule
	arguments syntax.Node
}

// macroOn returns the first macro with an effect on any of some declarations. If there is none, its Effect is zero.
func (l *lowerer) macroOn(effect ir.Effect, declarations ...syntax.Node) applied {
	for _, declaration := range declarations {
		for annotation := range declaration.Find("modifiers").Children() {
			for m := range l.named(annotation.Field("name")) {
				if m.Effect&effect != 0 {
					return applied{m, annotation.Field("arguments")}
				}
			}
		}
	}
	return applied{}
}

// argument implements ir.Named.
func (m applied) argument(key string) (string, bool) {
	for n := range m.arguments.Children() {
		if cmp.Or(n.Field("key").Text(), "value") == key {
			text := cmp.Or(n.Field("value"), n).Text()
			return strings.Trim(text, `"`), text != "false"
		}
	}
	return "", false
}

func (m applied) word(field string) string {
	if m.Word == nil {
		return field
	}
	return m.Word(field, m.argument)
}

// asked returns what the annotations of a declaration add.
func (l *lowerer) asked(declaration syntax.Node) (effect ir.Effect) {
	for annotation := range declaration.Find("modifiers").Children() {
		effect |= l.effect(annotation.Field("name"))
	}
	return effect &^ ir.MarksTest
}

// field is a field, as a macro sees it.
type field struct {
	source            syntax.Node
	name, property    string // its methods are named for the second
	static            ir.DeclFlags
	typ               ir.ExprID
	asked             ir.Effect
	boolean, required bool
}

func (l *lowerer) generatedMembers(class syntax.Node, d ir.DeclID) {
	body, asked, self := class.Field("body"), l.asked(class), l.Declared(d)
	if class.Kind() == "enum_declaration" {
		body = body.Find("enum_body_declarations")
	}
	anyAsked, building := asked, class
	for member := range body.Children() {
		own := l.asked(member)
		if anyAsked |= own; own&ir.BuildsInSteps != 0 && member.Kind() == "constructor_declaration" { // its parameters are taken for the fields
			building = member
		}
	}
	if anyAsked == 0 {
		return
	}
	fields, written := l.fields(class, body), writtenMethods(body)
	var all, required []ir.ExprID
	for _, f := range fields {
		if f.static != 0 {
			l.accessors(class, f, f.asked, self, written)
			continue
		}
		l.accessors(class, f, asked|f.asked, self, written)
		if all = append(all, f.typ); asked&ir.ConstructsAll != 0 || asked&ir.ConstructsRequired != 0 && f.required {
			l.Annotate(f.name, l.Builtin(l.macroOn(ir.ConstructsAll|ir.ConstructsRequired, class).Name))
		}
		if f.required {
			required = append(required, f.typ)
		}
	}
	if m := l.macroOn(ir.BuildsInSteps, building); m.Effect != 0 {
		l.builderClass(m, class, self, fields, written)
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

func (l *lowerer) fields(class, body syntax.Node) []field {
	var fields []field
	for component := range class.Field("parameters").Children() {
		if name := component.Field("name").Text(); name != "" {
			fields = append(fields, field{source: component, name: name, property: name, typ: l.typ(component.Field("type"))})
		}
	}
	for member := range body.Children() {
		if member.Kind() != "field_declaration" {
			continue
		}
		for declarator := range member.Fields("declarator") {
			if name, flags := declarator.Field("name").Text(), l.modifiers(member); name != "" {
				fields = append(fields, field{
					source: member, name: name, property: l.macroOn(ir.NamesProperty, member, class).word(name),
					static: flags & ir.Static, asked: l.asked(member),
					typ:      l.arrayOf(l.typ(member.Field("type")), declarator.Field("dimensions")),
					boolean:  member.Field("type").Kind() == "boolean_type",
					required: flags&ir.Final != 0 && !declarator.Field("value").Exists(),
				})
			}
		}
	}
	return fields
}

// implyAccessor is Imply for a method that reads a field or, if it has a parameter, sets it.
func (l *lowerer) implyAccessor(field, name string, flags ir.DeclFlags, result ir.ExprID, parameters ...ir.ExprID) {
	l.Imply(name, flags, result, parameters...)
	l.Decls[len(l.Decls)-1].Field = l.Str(field)
}

func (l *lowerer) accessors(class syntax.Node, f field, asked ir.Effect, self ir.ExprID, written map[signature]bool) {
	get, property := "get", f.property
	if f.boolean {
		get = "is"
		if rest, ok := strings.CutPrefix(property, "is"); ok && lower.IsCapitalised(rest) {
			property = rest
		}
	}
	property = strings.ToUpper(property[:1]) + property[1:]
	getter, setter := get+property, "set"+property
	m := l.macroOn(ir.Fluent, f.source, class)
	if _, isFluent := m.argument(m.Target); isFluent {
		getter, setter = f.property, f.property
	}
	if asked&ir.Getters != 0 && !written[signature{getter, 0}] {
		l.implyAccessor(f.name, getter, f.static, f.typ)
	}
	// A setter returns its receiver when chaining is on; otherwise no code uses the result.
	if asked&ir.Setters != 0 && !written[signature{setter, 1}] {
		l.implyAccessor(f.name, setter, f.static, self, f.typ)
	}
	if asked&ir.Withers != 0 && !written[signature{"with" + property, 1}] {
		l.implyAccessor(f.name, "with"+property, 0, self, f.typ)
	}
}

// builderClass declares the builder class, or adds to one that the body has begun by hand.
func (l *lowerer) builderClass(m applied, class syntax.Node, built ir.ExprID, fields []field, written map[signature]bool) {
	name := class.Field("name").Text() + "Builder"
	if starter, _ := m.argument(m.Target); !written[signature{cmp.Or(starter, "builder"), 0}] {
		l.Imply(cmp.Or(starter, "builder"), ir.Static, l.Name(name))
	}
	l.Imply("toBuilder", 0, l.Name(name))
	d := ir.Decl{Kind: ir.Class, Name: l.Str(name), Flags: ir.Anonymous | ir.Static}
	written = nil
	for member := range class.Field("body").Children() {
		if member.Field("name").Text() == name {
			d, written = ir.Decl{Kind: ir.Extension, Owner: l.Name(name)}, writtenMethods(member.Field("body"))
		}
	}
	if base := class.Field("superclass").Child(0); m.Effect&ir.BuildsOnBase != 0 && base.Exists() {
		d.Bases = l.List(l.Path(l.typ(base), simpleName(base).Text()+"Builder"))
	}
	l.Open(d)
	self := l.SelfType()
	for _, f := range fields {
		if step := m.word(f.property); f.static == 0 && !written[signature{step, 1}] {
			l.implyAccessor(f.name, step, 0, self, f.typ)
		}
		if one := l.macroOn(ir.AddsItem, f.source); one.Effect != 0 && one.word(f.property) != "" {
			l.implyAccessor(f.name, m.word(one.word(f.property)), 0, self, 0)
			l.Params[len(l.Params)-1].Flags = ir.Variadic // an item, or a key and a value
		}
	}
	if !written[signature{"build", 0}] {
		l.Imply("build", 0, built)
	}
	l.Leave()
}
