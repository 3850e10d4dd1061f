package c

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// function lowers a definition or a prototype.
func (l *lowerer) function(it item) {
	ts, h := it.tokens, it.head
	if h.made && h.params == h.name+1 { // a macro may only wrap the declaration: UNUSED(static int f(void))
		if inner, ok := findHead(ts.Inside(h.params)); ok && !inner.made && inner.start > 0 {
			offset := h.params + 1
			h = head{start: inner.start + offset, name: inner.name + offset, params: inner.params + offset}
		}
	}
	specifiers, name := ts[:h.start], ts[h.name].Text
	flags := ir.Exported
	if l.statics[name] || l.SaysStatic(specifiers) {
		flags = ir.Internal
	}
	if h.made {
		name, flags = lex.MadeName(name, ts.Inside(h.name+1)), flags|ir.Unbound
	} else if flags == ir.Internal {
		l.statics[name] = true
	}
	if ts.Is(h.start-1, "::") {
		flags |= ir.Unbound
	}
	if flags == ir.Exported {
		l.MarkExported(specifiers, name, &ts[0], it.foreign)
	}
	if it.body == nil {
		flags |= ir.Stub
	}
	result, typeStart := l.resultType(specifiers)
	if ts.Is(h.start, "(") && ts.Is(h.start+1, "*") { // it returns a pointer to a function
		result = l.Declared(l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: result}))
		l.Leave()
	}
	first := ts.At(typeStart)
	for i := typeStart - 1; i >= 0 && (ts[i].Line == first.Line || ts[i].Kind >= lex.TypeWord && ts[i].Kind <= lex.QualifierWord) &&
		ts[i+1].Marks&lex.Conditional == 0; i-- {
		first = &ts[i]
	}
	d := l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Flags: flags, Type: result, Span: lex.SpanOf(first, &ts[len(ts)-1])})
	defer l.Leave()
	if it.body == nil {
		return
	}
	decl := l.Decl(d)
	decl.Doc, decl.BodyHash = l.Doc(cmp.Or(l.DocBefore(first), l.DocBefore(&ts[0]))), ts.Hash()
	if typeStart < h.start {
		decl.TypeText = l.Excerpt(l.Between(&ts[typeStart], &ts[h.start-1]))
	}
	l.startBody()
	if !h.made || h.params != h.name+1 {
		l.parameters(ts.Inside(h.params), it.old != nil)
	}
	if it.old != nil {
		l.statements(l.parse("", it.old, "", inFile))
	}
	l.statements(l.parse("", it.body, "", inBlock))
	l.diagnose()
	l.finishBody(it.body)
	l.StrayCalls(l.AsideWithin(it.body))
}

// resultType finds the type among the words before a function's name, and where it starts.
func (l *lowerer) resultType(specifiers lex.Tokens) (typ ir.ExprID, start int) {
	best := len(specifiers)
	for i := 0; i < len(specifiers) && specifiers[i].Text != "*"; i = specifiers.Skip(i) {
		switch t := &specifiers[i]; {
		case t.Kind == lex.TypeWord:
			return 0, i
		case t.Kind == lex.TagWord && specifiers.Kind(i+1) == lex.Identifier:
			return l.Name(tagName(t.Text, specifiers[i+1].Text)), i
		case t.Kind == lex.Identifier && (best == len(specifiers) || lex.Macroness(t.Text) <= lex.Macroness(specifiers[best].Text)):
			best = i
		}
	}
	switch {
	case best == len(specifiers):
		return 0, best
	case specifiers.IsApplied(best): // EXPORT(type)
		typ, _ = l.resultType(specifiers.Inside(best + 1))
		return typ, best
	}
	return l.Name(specifiers[best].Text), best
}

// parameters declares those of the open function. Untyped ones are bare names.
func (l *lowerer) parameters(list lex.Tokens, untyped bool) {
	switch {
	case untyped:
		for i := 0; i < len(list); i += 2 {
			l.Parameter(ir.Param{}, list[i].Text)
		}
	case len(list) > 1:
		root := l.parse("int f(", list, ");", inFile)
		for n := range root.Descendants() {
			if n.Kind() == "parameter_list" {
				l.parameterList(n, true)
				return
			}
		}
	}
}

func (l *lowerer) startBody() {
	l.inBody = true
	clear(l.Locals)
}

// finishBody takes from the tokens of a body what does not depend on its parse.
func (l *lowerer) finishBody(body lex.Tokens) {
	l.StrayCalls(body)
	l.branches(body)
	l.inBody = false
}

// maxCondition bounds the tokens quoted for one decision point.
const maxCondition = 40

// branches records the decision points of a body.
func (l *lowerer) branches(ts lex.Tokens) {
	for i := range ts {
		first, last := i, i
		switch t := &ts[i]; t.Text {
		case "if", "for", "while":
			if first, last = i+2, ts.Skip(i+1)-2; last < first {
				first, last = i, i
			}
		case "case":
			for last+1 < min(len(ts), i+maxCondition) && !ts.Is(last+1, ":") {
				last++
			}
		case "&&", "||":
			if t.Marks&lex.Hidden != 0 && ts.At(i-1).IsOneOf("=,{(") {
				continue // the address of a label
			}
			last = operandEdge(ts, i, 1)
		case "?":
			first, last = operandEdge(ts, i, -1), i
		default:
			if !ts.IsApplied(i) || ts[ts.Skip(i+1)-1].Marks&lex.Terminated == 0 || !lex.IsLoopName(t.Text) {
				continue
			}
			last = ts.Skip(i+1) - 1
		}
		l.Branch(lex.SpanOf(&ts[first], &ts[last]), l.Between(&ts[first], &ts[last]))
	}
}

// operandEdge returns the far end of the operand on one side of the operator at i.
func operandEdge(ts lex.Tokens, i, step int) int {
	for range maxCondition {
		t := ts.At(i + step)
		switch {
		case t.Kind == lex.Nothing || t.IsOneOf(";,=?:{}") || t.Text == "return" || int(t.Reach)*step < 0,
			step > 0 && (t.Text == "&&" || t.Text == "||"):
			return i
		case ts.Kind(i+step+int(t.Reach)) == lex.Nothing:
			return i
		}
		i += step + int(t.Reach)
	}
	return i
}

// macroBody lowers statements, or one expression as the macro's result.
func (l *lowerer) macroBody(body lex.Tokens) {
	l.inBody = true
	defer l.finishBody(body)
	root := l.parse("{", body, ";}", inBlock)
	if only := root.Child(0).Child(0); only.Kind() == "expression_statement" && l.last(only) == &body[len(body)-1] {
		l.Return(l.expr(only.Child(0)))
	} else {
		l.statements(root)
	}
}
