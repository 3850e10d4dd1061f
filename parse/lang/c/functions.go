package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// function lowers a definition or a prototype.
func (l *lowerer) function(it item) {
	ts, h, since := it.tokens, it.head, l.Progress()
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
	} else if flags == ir.Internal && it.body == nil { // after a definition, a namesake is for another build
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
	} else if slices.ContainsFunc(specifiers, saysWeak) {
		flags |= ir.Weak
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
	d := l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Pos: l.PosOf(ts[h.name].Text), Flags: flags, Type: result, Span: lex.SpanOf(first, &ts[len(ts)-1])})
	defer l.Leave()
	if it.body == nil {
		l.typeNames(ts.Inside(h.params))
		l.Sweep(ts, since)
		return
	}
	decl := l.Decl(d)
	if h.made {
		decl.Wrapper = l.MadeBy(ts[h.name].Text, ts.Inside(h.name+1))
	}
	decl.Doc, decl.BodyHash = l.Doc(cmp.Or(l.DocBefore(first), l.DocBefore(&ts[0]))), ts.Hash()
	if typeStart < h.start {
		decl.TypeText = l.Excerpt(l.Written(&ts[typeStart], &ts[h.start-1]))
	}
	l.startBody()
	if !h.made || h.params != h.name+1 {
		l.parameters(ts.Inside(h.params), it.old != nil)
	}
	if it.old != nil {
		l.Statements(l.parse("", it.old, "", inFile))
	}
	l.InFunction(it.body, func() { l.body(l.parse("", it.body, "", inBlock)) })
	l.diagnose()
	l.Sweep(ts, since)
	l.finishBody(it.body)
	aside := l.AsideWithin(it.body)
	l.Sweep(aside, l.Progress())
	l.StrayCalls(aside)
}

func saysWeak(t lex.Token) bool { return strings.EqualFold(strings.Trim(t.Text, "_"), "weak") }

// publish marks the functions that the file lists as exports.
func (l *lowerer) publish() {
	for i := 0; i < len(l.Binds) && len(l.published) > 0; i++ {
		if b := &l.Binds[i]; b.Kind == ir.Define && b.Flags&ir.Exported != 0 && l.published[l.Spelling(b.Name)] {
			b.Flags |= ir.Published
			l.Decls[l.Exprs[b.Value].A].Flags |= ir.Published
		}
	}
}

// resultType finds the type among the words before a function's name, and where it starts.
func (l *lowerer) resultType(specifiers lex.Tokens) (typ ir.ExprID, start int) {
	best := len(specifiers)
	for i := 0; i < len(specifiers) && specifiers[i].Text != "*"; i = specifiers.Skip(i) {
		switch t := &specifiers[i]; {
		case t.Kind == lex.TypeWord:
			return 0, i
		case t.Kind == lex.TagWord && specifiers.Kind(i+1) == lex.Identifier:
			return l.Tag(t.Text, specifiers[i+1].Text), i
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

// typeNames lowers the names of the types in a prototype's parameters, which are not worth a parse.
func (l *lowerer) typeNames(params lex.Tokens) {
	isTyped := false
	for i := range params {
		switch t := &params[i]; {
		case t.IsOneOf(",("):
			isTyped = params.Is(i+1, "*")
		case t.Kind == lex.TypeWord:
			isTyped = true
		case t.Kind != lex.Identifier:
		case params.Kind(i-1) == lex.TagWord:
			l.Tag(params[i-1].Text, t.Text)
			isTyped = true
		case !isTyped || params.Is(i-1, "[") || params.Is(i+1, "*"):
			l.Name(t.Text)
			isTyped = true
		case lex.Macroness(t.Text) == 0 && params.Kind(i+1) != lex.Identifier:
			l.Namesake(t.Text)
		}
	}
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

// finishBody takes from the tokens of a body the calls and the decision points that its parse lost.
func (l *lowerer) finishBody(body lex.Tokens) {
	l.StrayCalls(body)
	for i := range body {
		if t := &body[i]; t.Marks&lex.Claimed == 0 && t.Kind != lex.Identifier {
			switch t.Text {
			case "if", "for", "while", "case", "&&", "||", "?":
				l.Decision(l.TextOf(body[i:body.Skip(i+1)]))
			}
		}
	}
	l.inBody = false
}

// macroBody lowers statements, or one expression as the macro's result.
func (l *lowerer) macroBody(body lex.Tokens) {
	l.inBody = true
	defer l.finishBody(body)
	root := l.parse("{", body, ";}", inBlock)
	if only := root.Child(0).Child(0); only.Kind() == "expression_statement" && l.last(only) == &body[len(body)-1] {
		l.Return(l.Node(only.Child(0)))
	} else {
		l.body(root)
	}
	l.Decision(l.LoopHead(l.macroBefore(len(body)))) // its use gives the loop's body
}
