package c

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) directive(d tokens) {
	switch name := d.at(2); {
	case d[1].text != "define":
		l.include(d)
	case name.kind != identifier:
	case d.is(3, "(") && d[3].start == name.end():
		l.macro(d)
	default:
		l.constantMacro(name.text, d[3:])
	}
}

// include records an inclusion. The path of one in angle brackets keeps the first of them.
func (l *lowerer) include(d tokens) {
	first, last := d.at(2), &d[len(d)-1]
	var path string
	switch {
	case first.kind == stringLiteral:
		path = strings.Trim(first.text, `"`)
	case first.text == "<":
		path, _, _ = strings.Cut(l.between(first, last), ">")
	}
	if path != "" && path != "<" {
		l.Wildcard(l.Import(path, spanOf(&d[0], last))).Textual = true
	}
}

// constantMacro lowers a macro without parameters, if it is another name for something.
func (l *lowerer) constantMacro(name string, body tokens) {
	for len(body) > 2 && body.is(0, "(") && body.is(len(body)-1, ")") {
		body = body[1 : len(body)-1]
	}
	switch {
	case len(body) > 0 && l.staticWords[body[0].text]:
		l.staticWords[name] = true
	case len(body) == 1 && body[0].kind == identifier && body[0].text != name:
		l.Bind(ir.Link, name, 0, l.Name(body[0].text)).Flags = ir.Macro | ir.Internal
	}
}

// macro lowers a macro with parameters as a function.
func (l *lowerer) macro(d tokens) {
	closing := slices.IndexFunc(d, func(t token) bool { return t.text == ")" })
	if closing < 0 {
		return
	}
	l.Open(ir.Decl{
		Kind: ir.Function, Name: l.Str(d[2].text), Flags: ir.Macro | ir.Internal,
		Span: spanOf(&d[0], &d[len(d)-1]), Doc: l.Doc(l.docBefore(&d[0])), BodyHash: d.hash(),
	})
	defer l.Leave()
	l.startBody()
	for i := 4; i < closing; i++ {
		switch t := &d[i]; {
		case t.isWord() && d.is(i+1, "..."):
			l.parameter(ir.Param{Flags: ir.Variadic}, t.text)
			i++
		case t.isWord():
			l.parameter(ir.Param{}, t.text)
		case t.text == "...":
			l.parameter(ir.Param{Flags: ir.Variadic}, "__VA_ARGS__")
		}
	}
	body := withoutPasting(d[closing+1:])
	body.matchBrackets()
	if slices.ContainsFunc(body, func(t token) bool { return t.kind == identifier }) {
		l.macroBody(body)
	}
	l.finishBody(body)
}

// macroBody lowers statements, or one expression as the macro's result.
func (l *lowerer) macroBody(body tokens) {
	root := l.parse("{", body, ";}", inBlock)
	if only := root.Child(0).Child(0); only.Kind() == "expression_statement" && l.last(only) == &body[len(body)-1] {
		l.Return(l.expr(only.Child(0)))
	} else {
		l.statements(root)
	}
}

// withoutPasting makes one token of `#x` or `a ## b`.
func withoutPasting(body tokens) tokens {
	kept := body[:0]
	for i := 0; i < len(body); i++ {
		t := body[i]
		switch {
		case t.text == "#" && i+1 < len(body):
			t.kind = stringLiteral
			i++
		case t.text == "##" && kept.is(len(kept)-1, ","):
			continue
		case t.text == "##" && len(kept) > 0 && i+1 < len(body):
			if pasted := &kept[len(kept)-1]; pasted.isWord() {
				pasted.text, pasted.kind = pastedName, identifier
				pasted.marks |= claimed
			}
			i++
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

// pastedName stands for a name that a macro builds. It is short, so that it fits in its place.
const pastedName = "$"
