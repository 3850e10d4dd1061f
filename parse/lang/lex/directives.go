package lex

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Directive lowers an #include or a #define. The code in a macro is left to lowerBody.
func (f *File) Directive(d Tokens, lowerBody func(Tokens)) {
	defer f.Resume(f.Within(f.TextOf(d)))
	switch name := d.At(2); {
	case d[1].Text != "define":
		f.include(d)
	case name.Kind != Identifier:
	case d.Is(3, "(") && d[3].Start == name.End():
		if closing := slices.IndexFunc(d, func(t Token) bool { return t.Text == ")" }); closing >= 0 {
			f.macro(d, closing+1, lowerBody)
		}
	case isStatement(d[3:]):
		f.macro(d, 3, lowerBody)
	default:
		f.constantMacro(name.Text, d[3:])
	}
}

// include records an inclusion. The path of one in angle brackets keeps the first of them.
func (f *File) include(d Tokens) {
	first, last := d.At(2), &d[len(d)-1]
	var path string
	switch {
	case first.Kind == StringLiteral:
		path = strings.Trim(first.Text, `"`)
	case first.Kind == Identifier:
		f.Name(first.Text)
		path = f.paths[first.Text]
	case first.Text == "<":
		path, _, _ = strings.Cut(f.Written(first, last), ">")
	}
	if path != "" && path != "<" {
		f.Wildcard(f.Import(path, SpanOf(&d[0], last))).Textual = true
	}
}

// constantMacro lowers a macro without parameters as a constant. One that is neither a value nor
// another name for something is Abstract.
func (f *File) constantMacro(name string, body Tokens) {
	const flags = ir.Macro | ir.Internal | ir.Constant
	whole := body
	if len(body) == 1 && body[0].Kind == StringLiteral && strings.HasSuffix(body[0].Text, `.h"`) {
		if f.paths == nil {
			f.paths = map[string]string{}
		}
		f.paths[name] = strings.Trim(body[0].Text, `"`)
	}
	for len(body) > 2 && body.Is(0, "(") && body.Is(len(body)-1, ")") {
		body = body[1 : len(body)-1]
	}
	switch {
	case len(body) > 0 && f.staticWords[body[0].Text]:
		f.staticWords[name] = true
	case saysExported(body):
		f.exportMacro(name)
	case len(body) == 1 && body[0].Text == name: // it only tells an #ifdef that there is such a thing
		f.Name(body[0].Text)
		f.Namesake(name)
		return
	case len(body) == 1 && body[0].Kind == Identifier:
		f.Bind(ir.Link, name, 0, f.Name(body[0].Text)).Flags = flags
		return
	case Macroness(name) > 0 && isConstant(body):
		f.Bind(ir.Declare, name, 0, f.constantValue(body)).Flags = flags
		return
	}
	whole.MatchBrackets()
	value := f.Sweep(whole, f.Progress())
	if hasOperator(whole) || !whole.Is(0, "(") && whole.Kind(0) != Identifier || f.dialect != C {
		value = 0
	}
	f.Bind(ir.Declare, name, 0, value).Flags = flags | ir.Abstract
}

// isConstant reports whether the body of a macro is made of constants, other macros, casts
// and operators alone.
func isConstant(body Tokens) bool {
	isValue := false
	for i := range body {
		switch t := &body[i]; {
		case t.Kind == Identifier && Macroness(t.Text) == 0 && !strings.HasSuffix(t.Text, "_t"), t.IsOneOf("{};=.#"),
			t.Kind > TypeWord && t.Text != "sizeof":
			return false
		case t.Kind == Constant || t.Kind == StringLiteral || t.IsOneOf("|+"):
			isValue = true
		}
	}
	return isValue
}

// constantValue lowers the body of a constant macro. Of a sum or the like, it lowers only the names.
func (f *File) constantValue(body Tokens) ir.ExprID {
	if body[0].Kind == Constant && body.ConstantEnd(0) == len(body) {
		return f.Constant(body, 0)
	}
	if !slices.ContainsFunc(body, func(t Token) bool { return t.Kind != StringLiteral && t.Kind != Identifier }) {
		return f.Adjacent(0, body)
	}
	for i := range body {
		if body[i].Kind == Identifier {
			f.Name(body[i].Text)
		}
	}
	return 0
}

// isStatement reports whether the body of a macro without parameters is code that calls something.
//
//	#define RESET do { flush(); } while (0)
func isStatement(body Tokens) bool {
	isBlock := body.Is(0, "do") || body.Is(0, "if") || body.Is(0, "{") && body.Is(len(body)-2, ";")
	startsWithCall := body.IsApplied(0) && Macroness(body[0].Text) == 0
	if !isBlock {
		return startsWithCall && slices.ContainsFunc(body, func(t Token) bool { return t.Text == ";" })
	}
	for i := range body {
		if body.IsApplied(i) {
			return true
		}
	}
	return false
}

// macro lowers a macro as a function. Its body starts at a token of the directive.
func (f *File) macro(d Tokens, start int, lowerBody func(Tokens)) {
	f.Open(ir.Decl{
		Kind: ir.Function, Name: f.Str(d[2].Text), Pos: f.PosOf(d[2].Text), Flags: ir.Macro | ir.Internal,
		Span: SpanOf(&d[0], &d[len(d)-1]), Doc: f.Doc(f.DocBefore(&d[0])), BodyHash: d.Hash(),
	})
	defer f.Leave()
	clear(f.Locals)
	f.describeHead(d)
	for i := 4; i < start-1; i++ {
		switch t := &d[i]; {
		case t.IsWord() && d.Is(i+1, "..."):
			f.Parameter(ir.Param{Flags: ir.Variadic}, t.Text)
			i++
		case t.IsWord():
			f.Parameter(ir.Param{}, t.Text)
		case t.Text == "...":
			f.Parameter(ir.Param{Flags: ir.Variadic}, "__VA_ARGS__")
		}
	}
	body := withoutPasting(d[start:])
	body.MatchBrackets()
	// `do {} while (0)` does nothing.
	if slices.ContainsFunc(body, func(t Token) bool { return t.Kind == Identifier }) || len(body) == 1 && !body[0].IsWord() {
		since := f.Progress()
		f.InFunction(body, func() { lowerBody(body) })
		f.Sweep(body, since)
	}
}

// withoutPasting makes one token of `#x` or `a ## b`.
func withoutPasting(body Tokens) Tokens {
	kept := body[:0]
	for i := 0; i < len(body); i++ {
		t := body[i]
		switch {
		case t.Text == "#" && i+1 < len(body):
			t.Kind = StringLiteral
			i++
		case t.Text == "##" && kept.Is(len(kept)-1, ","):
			continue
		case t.Text == "##" && len(kept) > 0 && i+1 < len(body):
			if pasted := &kept[len(kept)-1]; pasted.IsWord() {
				pasted.Text, pasted.Kind = PastedName, Identifier
				pasted.Marks |= Claimed
			}
			i++
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

// PastedName stands for a name that a macro builds. It is short, so that it fits in its place.
const PastedName = "$"
