package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// function declares anything that has parameters: a function, a method, a
// signature or a function type.
func (l *lowerer) function(n syntax.Node, as naming) ir.DeclID {
	as.flags |= modifiers(n)
	body, outerThis, lender := n.Field("body"), l.this, l.lender
	l.lender = 0
	if n.Kind() != "arrow_function" && body.Exists() {
		as.flags |= ir.OwnSelf
		if l.this = 0; lender != 0 {
			l.this = l.Cast(l.Self(), l.TypeOf(l.Declared(lender)))
		}
	}
	d := l.open(ir.Function, n, as)
	if kind := n.Kind(); kind == "function_expression" || kind == "generator_function" {
		if own := n.Field("name"); own.Exists() {
			l.Bind(ir.Declare, own.Text(), 0, l.Declared(d))
		}
	}
	l.typeParameters(n)
	doc := l.jsdoc(as.first)
	if single := n.Field("parameter"); single.Exists() {
		l.parameter(single, doc)
	}
	for parameter := range n.Field("parameters").Children() {
		l.parameter(parameter, doc)
	}
	l.result(n, d, doc)
	if body.Kind() == "statement_block" {
		l.Statements(body)
		if runsOnServer(body) {
			l.markServerFunction(d)
		}
	} else if body.Exists() {
		l.Return(l.Value(body))
	}
	l.Close(n)
	l.this, l.lender = outerThis, lender
	return d
}

// modifiers returns the flags that the keywords of a function or a member set.
func modifiers(n syntax.Node) ir.DeclFlags {
	var flags ir.DeclFlags
	for child := range n.All() {
		switch child.Kind() {
		case "async":
			flags |= ir.Async
		case "static":
			flags |= ir.Static
		case "get":
			flags |= ir.Getter
		case "static get":
			flags |= ir.Static | ir.Getter
		case "set":
			flags |= ir.Setter
		case "?":
			flags |= ir.Optional
		case "formal_parameters":
			return flags
		}
	}
	return flags
}

func (l *lowerer) parameter(n syntax.Node, doc jsdoc) {
	target, initial := n, syntax.Node{}
	var p ir.Param
	switch n.Kind() {
	case "required_parameter", "optional_parameter":
		l.annotate(n.Field("pattern").Text(), l.decorators(nil, n))
		target, initial = n.Field("pattern"), n.Field("value")
	case "assignment_pattern":
		target, initial = n.Field("left"), n.Field("right")
	case syntax.ErrorKind:
		return
	}
	written := n.Field("type").Child(0)
	if target.Kind() == "this" {
		if typ := l.typ(written); typ != 0 && written.Kind() != "this_type" {
			l.this = l.Cast(0, typ)
			if d := l.Decl(l.Current()); d.Is(ir.Abstract) && d.Is(ir.Anonymous) {
				l.Param(ir.Param{Flags: ir.Receiver, Type: typ})
			}
		}
		return
	}
	if target.Kind() == "rest_pattern" {
		target, p.Flags, p.Type = target.Child(0), ir.Variadic, l.elementType(written)
	} else if p.Type = l.typ(written); p.Type == 0 {
		p.Type = l.docParameter(doc, target.Text())
	}
	if initial.Exists() || n.Kind() == "optional_parameter" {
		p.Flags |= ir.Omittable
	}
	if p.Default = l.Value(initial); (initial.Kind() == "object" || initial.Kind() == "array") && initial.Child(0).Exists() {
		l.cast(p.Default, p.Type)
	}
	p.TypeText, p.DefaultText = l.Excerpt(written.Text()), l.Excerpt(initial.Text())
	if target.Kind() == "identifier" {
		p.Name, p.Pos = l.Str(target.Text()), l.PosOf(target.Text())
	}
	if argument := l.Param(p); p.Name == 0 {
		l.pattern(target, ir.Declare, argument)
	}
}

// elementType lowers the type of each element of the array type n.
func (l *lowerer) elementType(n syntax.Node) ir.ExprID {
	if n.Kind() == "readonly_type" {
		n = n.Child(0)
	}
	if n.Kind() == "array_type" {
		return l.typ(n.Child(0))
	}
	if typ := l.typ(n); typ != 0 {
		return l.TypeOf(l.Elem(l.Cast(0, typ)))
	}
	return 0
}

func (l *lowerer) result(n syntax.Node, d ir.DeclID, doc jsdoc) {
	written := n.Field("return_type")
	if n.Kind() == "construct_signature" {
		written = n.Field("type")
	}
	switch written.Kind() {
	case "":
		typ := l.docResult(doc)
		l.Decl(d).Type = typ
		return
	case "type_annotation", "type_predicate_annotation", "asserts_annotation":
		written = written.Child(0)
	}
	text := l.Excerpt(written.Text())
	if written.Kind() == "asserts" {
		written = written.Find("type_predicate")
	}
	if written.Kind() == "type_predicate" {
		l.Namesake(written.Field("name").Text())
	}
	if written.Kind() == "type_predicate" && written.Field("name").Text() == n.Field("parameters").Child(0).Field("pattern").Text() &&
		written.Field("name").Kind() != "this" {
		written = written.Field("type")
		l.Decl(d).Flags |= ir.Guard
	}
	typ := l.typ(written)
	l.Decl(d).Type, l.Decl(d).TypeText = typ, text
}

func (l *lowerer) typeParameters(n syntax.Node) {
	for parameter := range n.Field("type_parameters").Children() {
		if parameter.Kind() != "type_parameter" {
			continue
		}
		d := l.open(ir.TypeParam, parameter, naming{name: parameter.Field("name").Text()})
		if bound := l.typ(parameter.Field("constraint").Child(0)); bound != 0 {
			l.Decl(d).Bases = l.List(bound)
		}
		initial := l.typ(parameter.Field("value").Child(0))
		l.Decl(d).Type = initial
		l.Leave()
	}
}
