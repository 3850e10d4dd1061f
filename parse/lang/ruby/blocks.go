package ruby

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file reads the macros whose blocks nest, and so make up a small language.

// blockMacro lowers a call that is part of such a language, and reports whether n is one.
func (l *lowerer) blockMacro(n syntax.Node, name string) bool {
	receiver, arguments, block := n.Field("receiver"), n.Field("arguments"), n.Field("block")
	switch {
	case receiver.Exists():
		return block.Exists() && l.evaluated(n, name)
	case l.evaluator != "":
		if l.macros.Find(name, ir.Belongs).Target != l.evaluator {
			return false
		}
		l.nested(n, l.Member(l.constantFrom(l.evaluator, l.Builtin), name))
		return true
	case l.Test || l.Current() != 0 && !l.inBody():
		return false
	}
	m := l.macros.Find(name, ir.Groups|ir.Prefixes|ir.NamesHandler)
	first := arguments.Child(0)
	switch {
	case m.Effect&ir.Prefixes != 0:
		if l.inBody() && !block.Exists() && textOf(first) != "" {
			l.class.prefix = l.below(l.class.prefix, l.segment(wordOf(m, textOf(first), arguments)))
		}
		return false
	case m.Effect == 0 || !block.Exists() || !l.inBody() && !l.isPath(first):
		return false
	}
	var segment ir.ExprID
	if text := textOf(first); text != "" {
		segment = l.segment(wordOf(m, text, arguments))
	} else if first.Exists() && first.Kind() != "pair" {
		segment = cmp.Or(l.Node(first), l.SomeString())
	}
	for argument := range arguments.Children() {
		if argument != first || first.Kind() == "pair" {
			l.Statement(argument)
		}
	}
	if m.Effect&ir.Groups != 0 {
		l.Eval(l.Site(ir.CallSite, l.Call(l.Name(name), segment), lower.Span(n)))
		defer func(outer ir.ExprID) { l.path = outer }(l.path)
		l.path = l.below(l.path, segment)
		l.inline(n)
		return true
	}
	callee := l.Name(name)
	if !l.inBody() {
		callee = l.Member(l.constantNamed(m.Target), name)
	}
	whole := cmp.Or(l.below(l.below(l.class.prefix, l.path), segment), l.String("/"))
	handler := l.Named(blockName, l.literal(block, ir.Decl{Flags: ir.Anonymous}, l.inBody()))
	l.Eval(l.Site(ir.CallSite, l.Call(callee, whole, handler), lower.Span(n)))
	return true
}

// isPath reports whether n is a string that starts with a slash, or a variable that holds one.
func (l *lowerer) isPath(n syntax.Node) bool {
	if n.Kind() != "identifier" {
		return n.Kind() == "string" && strings.HasPrefix(n.Child(0).Text(), "/")
	}
	text := l.Exprs[l.textIn(n.Text())]
	if text.Kind == ir.Text {
		text = l.Exprs[l.Builder.File.List(text.Items())[0]]
	}
	return text.Kind == ir.String && text.A > 0 && l.Spelling(ir.Str(text.A))[0] == '/'
}

// segment lowers a part of a path, with a slash before it and none after. It is zero if that is empty.
func (l *lowerer) segment(text string) ir.ExprID {
	if text = strings.Trim(text, "/"); text == "" {
		return 0
	}
	return l.String("/" + text)
}

func (l *lowerer) below(prefix, rest ir.ExprID) ir.ExprID {
	if prefix == 0 || rest == 0 {
		return cmp.Or(prefix, rest)
	}
	return l.Joined(prefix, rest)
}

// evaluated lowers a call whose block is run on a library's object, and reports whether n is one.
func (l *lowerer) evaluated(n syntax.Node, name string) bool {
	receiver := n.Field("receiver")
	m := l.macros.Find(name, ir.Evaluates)
	if m.Effect == 0 || cmp.Or(receiver.Field("method").Text(), receiver.Text()) != m.Receiver {
		return false
	}
	defer func(outer string) { l.evaluator = outer }(l.evaluator)
	callee := l.Member(l.Node(receiver), name)
	l.evaluator = m.Target
	l.nested(n, callee)
	return true
}

// nested lowers a call that runs its block, if it has one, at once.
func (l *lowerer) nested(n syntax.Node, callee ir.ExprID) {
	l.Eval(l.Site(ir.CallSite, l.Call(callee, l.Values(n.Field("arguments"))...), l.Between(n.Field("method"), n)))
	l.inline(n)
}

// inline lowers the block of a call as more of the code around it.
func (l *lowerer) inline(call syntax.Node) {
	for parameter := range call.Field("block").Field("parameters").Children() {
		l.declare(parameter.Text(), 0)
	}
	l.Statement(call.Field("block").Field("body"))
}
