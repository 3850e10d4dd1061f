package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file declares the members that source implies but does not spell out.

func (l *lowerer) enumMembers(enum ir.DeclID) {
	l.Imply("values", ir.Static, l.Apply(l.Builtin(arrayType), l.Declared(enum)))
	l.Imply("valueOf", ir.Static, l.Declared(enum), l.Builtin("String"))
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
			l.implyAccessor(name, name, 0, p.Type)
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
