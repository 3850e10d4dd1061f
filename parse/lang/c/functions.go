package c

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// function lowers a definition or a prototype.
func (l *lowerer) function(it item) {
	ts, h := it.tokens, it.head
	if h.made && h.params == h.name+1 { // a macro may only wrap the declaration: UNUSED(static int f(void))
		if inner, ok := findHead(ts.inside(h.params)); ok && !inner.made && inner.start > 0 {
			offset := h.params + 1
			h = head{start: inner.start + offset, name: inner.name + offset, params: inner.params + offset}
		}
	}
	specifiers, name := ts[:h.start], ts[h.name].text
	flags := ir.Exported
	if l.statics[name] || l.saysStatic(specifiers) {
		flags = ir.Internal
	}
	if h.made {
		name, flags = madeName(name, ts.inside(h.name+1)), flags|ir.Unbound
	} else if flags == ir.Internal {
		l.statics[name] = true
	}
	if ts.is(h.start-1, "::") {
		flags |= ir.Unbound
	}
	if it.body == nil {
		flags |= ir.Stub
	}
	result, typeStart := l.resultType(specifiers)
	if ts.is(h.start, "(") && ts.is(h.start+1, "*") { // it returns a pointer to a function
		result = l.Declared(l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: result}))
		l.Leave()
	}
	first := ts.at(typeStart)
	for i := typeStart - 1; i >= 0 && (ts[i].line == first.line || ts[i].kind >= typeWord && ts[i].kind <= qualifierWord) &&
		ts[i+1].marks&conditional == 0; i-- {
		first = &ts[i]
	}
	d := l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Flags: flags, Type: result, Span: spanOf(first, &ts[len(ts)-1])})
	defer l.Leave()
	if it.body == nil {
		return
	}
	decl := l.Decl(d)
	decl.Doc, decl.BodyHash = l.Doc(cmp.Or(l.docBefore(first), l.docBefore(&ts[0]))), ts.hash()
	if typeStart < h.start {
		decl.TypeText = l.Excerpt(l.between(&ts[typeStart], &ts[h.start-1]))
	}
	l.startBody()
	if !h.made || h.params != h.name+1 {
		l.parameters(ts.inside(h.params), it.old != nil)
	}
	if it.old != nil {
		l.statements(l.parse("", it.old, "", inFile))
	}
	l.statements(l.parse("", it.body, "", inBlock))
	l.diagnose()
	l.finishBody(it.body)
	l.strayCalls(l.asideWithin(it.body))
}

func (l *lowerer) saysStatic(specifiers tokens) bool {
	return slices.ContainsFunc(specifiers, func(t token) bool { return l.staticWords[t.text] })
}

// madeName names the function that a macro declares: TEST_empty for TEST(empty).
func madeName(macro string, arguments tokens) string {
	name := macro
	for i := 0; i < 3 && arguments.kind(i) == identifier && (i+1 == len(arguments) || arguments.is(i+1, ",")); i += 2 {
		name += "_" + arguments[i].text
	}
	return name
}

// resultType finds the type among the words before a function's name, and where it starts.
func (l *lowerer) resultType(specifiers tokens) (typ ir.ExprID, start int) {
	best := len(specifiers)
	for i := 0; i < len(specifiers) && specifiers[i].text != "*"; i = specifiers.skip(i) {
		switch t := &specifiers[i]; {
		case t.kind == typeWord:
			return 0, i
		case t.kind == tagWord && specifiers.kind(i+1) == identifier:
			return l.Name(tagName(t.text, specifiers[i+1].text)), i
		case t.kind == identifier && (best == len(specifiers) || macroness(t.text) <= macroness(specifiers[best].text)):
			best = i
		}
	}
	switch {
	case best == len(specifiers):
		return 0, best
	case specifiers.isApplied(best): // EXPORT(type)
		typ, _ = l.resultType(specifiers.inside(best + 1))
		return typ, best
	}
	return l.Name(specifiers[best].text), best
}

// parameters declares those of the open function. Untyped ones are bare names.
func (l *lowerer) parameters(list tokens, untyped bool) {
	switch {
	case untyped:
		for i := 0; i < len(list); i += 2 {
			l.parameter(ir.Param{}, list[i].text)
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

func (l *lowerer) parameter(p ir.Param, name string) {
	p.Name, l.locals[name] = l.Str(name), true
	l.Param(p)
}

func (l *lowerer) startBody() {
	l.inBody = true
	clear(l.locals)
}

// finishBody takes from the tokens of a body what does not depend on its parse.
func (l *lowerer) finishBody(body tokens) {
	l.strayCalls(body)
	l.branches(body)
	l.inBody = false
}

// asideWithin returns the tokens that were set aside from a body.
func (l *lowerer) asideWithin(body tokens) tokens {
	index := func(t *token) int {
		i, _ := slices.BinarySearchFunc(l.aside, t.start, func(t token, at uint32) int { return int(t.start) - int(at) })
		return i
	}
	return l.aside[index(&body[0]):index(&body[len(body)-1])]
}

// strayCalls makes sites for the calls that the grammar did not see. Their receivers
// and arguments are unknown.
func (l *lowerer) strayCalls(ts tokens) {
	for i := range ts {
		t := &ts[i]
		if !ts.isApplied(i) || t.marks&claimed != 0 || t.text == "defined" {
			continue
		}
		var callee ir.ExprID
		switch before := ts.at(i - 1); {
		case before.isSpecifier() && before.line == t.line && before.marks&terminated == 0:
			continue // a declaration
		case before.text == "." || before.text == "->" || l.locals[t.text]:
			callee = l.Member(0, t.text)
		default:
			callee = l.Name(t.text)
		}
		l.Site(ir.CallSite, l.Call(callee), spanOf(t, &ts[ts.skip(i+1)-1]))
	}
}

// references makes sites for the arguments of a macro, which may register functions.
func (l *lowerer) references(ts tokens) {
	for i := range ts {
		if t := &ts[i]; t.kind == identifier && ts.at(i-1).isOneOf("(,&") && ts.at(i+1).isOneOf(",)") {
			l.Site(ir.ReferenceSite, l.Name(t.text), spanOf(t, t))
		}
	}
}

// maxCondition bounds the tokens quoted for one decision point.
const maxCondition = 40

// branches records the decision points of a body.
func (l *lowerer) branches(ts tokens) {
	for i := range ts {
		first, last := i, i
		switch t := &ts[i]; t.text {
		case "if", "for", "while":
			if first, last = i+2, ts.skip(i+1)-2; last < first {
				first, last = i, i
			}
		case "case":
			for last+1 < min(len(ts), i+maxCondition) && !ts.is(last+1, ":") {
				last++
			}
		case "&&", "||":
			if t.marks&hidden != 0 && ts.at(i-1).isOneOf("=,{(") {
				continue // the address of a label
			}
			last = operandEdge(ts, i, 1)
		case "?":
			first, last = operandEdge(ts, i, -1), i
		default:
			if !ts.isApplied(i) || ts[ts.skip(i+1)-1].marks&terminated == 0 || !isLoopName(t.text) {
				continue
			}
			last = ts.skip(i+1) - 1
		}
		l.Branch(spanOf(&ts[first], &ts[last]), l.between(&ts[first], &ts[last]))
	}
}

func isLoopName(macro string) bool {
	macro = strings.ToLower(macro)
	return strings.Contains(macro, "foreach") || strings.Contains(macro, "for_each")
}

// operandEdge returns the far end of the operand on one side of the operator at i.
func operandEdge(ts tokens, i, step int) int {
	for range maxCondition {
		t := ts.at(i + step)
		switch {
		case t.kind == nothing || t.isOneOf(";,=?:{}") || t.text == "return" || int(t.reach)*step < 0,
			step > 0 && (t.text == "&&" || t.text == "||"):
			return i
		case ts.kind(i+step+int(t.reach)) == nothing:
			return i
		}
		i += step + int(t.reach)
	}
	return i
}
