package c

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// maker is a macro of this file whose body may define functions.
type maker struct {
	params []string
	body   lex.Tokens
}

// maxExpansion bounds the tokens that one use of a maker gives.
const maxExpansion = 1 << 14

func findMakers(directives []lex.Tokens) map[string]maker {
	makers := map[string]maker{}
	for _, d := range directives {
		closing := slices.IndexFunc(d, func(t lex.Token) bool { return t.Text == ")" })
		if !d.Is(1, "define") || !d.Is(3, "(") || d[3].Start != d[2].End() || closing < 0 || !d.Is(len(d)-1, "}") && !startsWithFunction(d[closing+1:]) {
			continue
		}
		m := maker{body: slices.Clone(d[closing+1:])}
		for i := 4; i < closing; i += 2 {
			m.params = append(m.params, d[i].Text)
		}
		makers[d[2].Text] = m
	}
	return makers
}

// startsWithFunction reports whether the body of a macro opens with a definition, whatever follows that.
func startsWithFunction(body lex.Tokens) bool {
	brace := slices.IndexFunc(body, func(t lex.Token) bool { return t.Text == "{" || t.Text == "=" || t.Kind == lex.ControlWord })
	return body.At(0).IsSpecifier() && !body.Is(1, "(") && body.Is(brace, "{") && body.Is(brace-1, ")")
}

// items yields the top-level items of a file. Each use of a maker is one.
func items(code lex.Tokens, makers map[string]maker) iter.Seq[item] {
	return func(yield func(item) bool) {
		for len(code) > 0 {
			at := 0
			for at < len(code) && (len(makers) == 0 || !code.IsApplied(at) || makers[code[at].Text].body == nil ||
				at > 0 && !code[at-1].IsOneOf(";})")) {
				at = code.Skip(at)
			}
			for it := range outline(code[:min(at, len(code))]) {
				if !yield(it) {
					return
				}
			}
			if at >= len(code) || !yield(item{kind: invocationItem, tokens: code[at:code.Skip(at+1)]}) {
				return
			}
			code = code[code.Skip(at+1):]
		}
	}
}

// expand returns the body of m for one use. Every token lies where the use starts.
func (m maker) expand(use lex.Tokens) lex.Tokens {
	args := []lex.Tokens{nil}
	for inside, i := use.Inside(1), 0; i < len(inside); i = inside.Skip(i) {
		if inside.Is(i, ",") {
			args = append(args, nil)
		} else {
			args[len(args)-1] = append(args[len(args)-1], inside[i:inside.Skip(i)]...)
		}
	}
	var out lex.Tokens
	for i, t := range m.body {
		text := lex.Tokens{t}
		if p := slices.Index(m.params, t.Text); p >= 0 && p < len(args) {
			text = args[p]
		}
		if t.Text == "##" || len(out) > maxExpansion {
			continue
		}
		if m.body.Is(i-1, "##") && len(out) > 0 && len(text) > 0 {
			pasted := &out[len(out)-1]
			pasted.Text, pasted.Kind, text = pasted.Text+text[0].Text, lex.Identifier, text[1:]
		}
		out = append(out, text...)
	}
	for i := range out {
		out[i] = lex.Token{Text: out[i].Text, Kind: out[i].Kind, Start: use[0].Start, Line: use[0].Line, Col: use[0].Col}
	}
	out.MatchBrackets()
	return out
}

// madeFunctions declares the functions that a use of a maker defines.
func (l *lowerer) madeFunctions(m maker, use lex.Tokens) {
	span := lex.SpanOf(&use[0], &use[len(use)-1])
	for it := range outline(m.expand(use)) {
		if it.kind != functionItem || it.body == nil || it.head.made {
			continue
		}
		flags := ir.Exported
		if l.SaysStatic(it.tokens[:it.head.start]) {
			flags = ir.Internal
		}
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(it.tokens[it.head.name].Text), Pos: l.PosOf(it.tokens[it.head.name].Text), Flags: flags, Span: span, BodyHash: it.tokens.Hash()})
		l.Site(ir.ImpliedSite, l.Call(l.Name(use[0].Text)), span) // the macro has the calls that it spells out
		for i, t := range it.body {
			isSpelled := slices.ContainsFunc(m.body, func(own lex.Token) bool { return own.Text == t.Text })
			if it.body.IsApplied(i) && !isSpelled && !it.body.Is(i-1, ".") && !it.body.Is(i-1, "->") {
				l.Site(ir.CallSite, l.Call(l.Name(t.Text)), span)
			}
		}
		l.Leave()
	}
}
