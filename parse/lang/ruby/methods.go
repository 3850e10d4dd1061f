package ruby

import (
	"cmp"
	"maps"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// define declares a method at n, and lowers its parameters and its code through body.
func (l *lowerer) define(n syntax.Node, name string, body func(ir.DeclID)) {
	c, outer := l.class, l.frame
	d := ir.Decl{Kind: ir.Function, Name: l.Str(name), Pos: cmp.Or(l.PosOf(name), l.PosOf(textOf(n))), Span: lower.Span(n), Flags: ir.Hoisted}
	switch static := c.singleton && c.id != 0; {
	case static:
		d.Flags |= ir.Static
	case name == "initialize" && l.inBody():
		d.Flags |= ir.Constructor
	}
	if !c.hidden {
		d.Flags |= ir.Exported
	}
	member := l.inBody()
	id := l.Open(d)
	if member {
		c.methods[methodKey{name, d.Is(ir.Static)}] = id
	}
	l.frame = frame{locals: map[string]ir.DeclID{}, method: name, returns: id, static: d.Is(ir.Static) || !member && outer.static}
	if n.Kind() == "call" { // the body is a block
		maps.Copy(l.locals, outer.locals)
	}
	singleton, hidden := c.singleton, c.hidden
	c.singleton = false
	body(id)
	l.frame, c.singleton, c.hidden = outer, singleton, hidden
	if l.Close(n); member {
		l.shareMethod(name, id)
	}
}

// methodDefinition lowers `def`.
func (l *lowerer) methodDefinition(n syntax.Node) {
	l.define(n, n.Field("name").Text(), func(id ir.DeclID) {
		sig := l.signatureOf(n)
		doc := l.DocComment(commented(n))
		d := l.Decl(id)
		d.Doc, d.Type, d.TypeText = doc, sig.result.typ, l.Excerpt(sig.result.text)
		l.parameters(n.Field("parameters"), sig, yields(n))
		l.run(n.Field("body"))
	})
}

func yields(method syntax.Node) bool {
	for n := range method.Descendants() {
		if n.Kind() == "yield" {
			return true
		}
	}
	return false
}

// parameters declares those of a method or a block.
func (l *lowerer) parameters(list syntax.Node, sig signature, yields bool) {
	takesBlock := yields || list.Has("block_parameter") || list.Has("forward_parameter")
	isMethod := l.returns == l.Current()
	declareBlock := func() {
		if takesBlock && isMethod {
			l.block = l.Param(ir.Param{Name: l.Str(blockName), Type: sig.block, Flags: ir.KeywordOnly | ir.Omittable})
		}
		takesBlock = false
	}
	position := 0
	for n := range list.Children() {
		name, fallback := n.Field("name").Text(), n.Field("value")
		p := ir.Param{Default: l.Node(fallback), DefaultText: l.Excerpt(fallback.Text())}
		switch n.Kind() {
		case "identifier":
			if name = n.Text(); n.FieldName() == "locals" {
				l.declare(name, 0)
				continue
			}
		case "splat_parameter", "forward_parameter":
			p.Flags = ir.Variadic
		case "keyword_parameter":
			p.Flags = ir.KeywordOnly
		case "hash_splat_parameter":
			declareBlock() // or it would be taken for one of the rest
			p.Flags = ir.KeywordRest
		case "block_parameter":
			declareBlock()
			l.declare(name, l.block)
			continue
		}
		if fallback.Exists() {
			p.Flags |= ir.Omittable
		}
		written := sig.parameter(name, position, p.Flags)
		p.Name, p.Pos, p.Type, p.TypeText = l.Str(name), l.PosOf(name), written.typ, l.Excerpt(written.text)
		value := l.Param(p)
		if position++; n.Kind() == "destructured_parameter" {
			l.destructure(n, value, true)
		}
		if name != "" {
			l.locals[name] = l.Current()
		}
		switch {
		case !isMethod || p.Flags&ir.KeywordRest != 0:
		case p.Flags&ir.KeywordOnly != 0:
			l.passed = append(l.passed, l.Named(name, value))
		case p.Flags&ir.Variadic != 0:
			l.passed = append(l.passed, l.Spread(value))
		default:
			l.passed = append(l.passed, value)
		}
	}
	declareBlock()
}

// declare makes a variable of the current function, whatever lies around it. One at the
// top is kept from the other files.
func (l *lowerer) declare(name string, value ir.ExprID) *ir.Bind {
	if name == "" {
		return &ir.Bind{}
	}
	l.locals[name] = l.Current()
	bind := l.Bind(ir.Hoist, name, 0, value)
	if l.Current() == 0 {
		bind.Flags = ir.Internal
	}
	return bind
}

func (l *lowerer) assignLocal(name string, value ir.ExprID) *ir.Bind {
	if home, ok := l.locals[name]; ok && home != l.Current() {
		return l.Bind(ir.Assign, name, 0, value)
	}
	return l.declare(name, value)
}

// literal lowers a block, a lambda, or the block of a call. With onInstance, it is one that a class body
// hands over to be run as a method.
func (l *lowerer) literal(n syntax.Node, d ir.Decl, onInstance bool) ir.ExprID {
	n = cmp.Or(n.Field("block"), n)
	parameters, body := n.Field("parameters"), n.Field("body")
	if n.Kind() == "lambda" {
		body = body.Field("body")
	}
	if d.Kind, d.Span = ir.Function, lower.Span(n); onInstance && d.Name == 0 {
		d.Name, d.Flags = l.Str("block"), d.Flags|ir.Unbound // a name makes it a member
	}
	id := l.Open(d)
	outer := l.frame
	l.locals, l.static = maps.Clone(l.locals), l.static && !onInstance
	if n.Kind() == "lambda" || n.Parent().Field("method").Text() == "lambda" || l.returns == 0 {
		l.returns = id
		l.passed = nil
	}
	block, passed := l.block, l.passed
	l.parameters(parameters, signature{}, false)
	l.block, l.passed = block, passed
	if !parameters.Exists() {
		l.impliedParameter(body)
	}
	l.run(body)
	l.frame = outer
	l.Close(n)
	return l.Declared(id)
}

// impliedParameter declares `it` or `_1`, if the block uses it.
func (l *lowerer) impliedParameter(body syntax.Node) {
	const short = 400 // such blocks are short, and a long one is not searched at each level
	if body.End()-body.Start() > short {
		return
	}
	for n := range body.Descendants() {
		if kind := n.Kind(); kind == "block" || kind == "do_block" {
			return
		} else if name := n.Text(); kind == "identifier" && (name == "_1" || name == "it") && n.FieldName() != "method" {
			if _, known := l.locals[name]; !known {
				l.Param(ir.Param{Name: l.Str(name)})
				l.locals[name] = l.Current()
			}
			return
		}
	}
}

// symbolBlock lowers `&:name`.
func (l *lowerer) symbolBlock(symbol syntax.Node) ir.ExprID {
	id := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: lower.Span(symbol)})
	if name, receiver := symbol.Text()[1:], l.Param(ir.Param{}); isWord(name) {
		l.Return(l.Site(ir.CallSite, l.Call(l.Member(receiver, name)), lower.Span(symbol)))
	}
	l.Leave()
	return l.Declared(id)
}

func isWord(name string) bool {
	return name != "" && (name[0] == '_' || name[0] >= 0x80 || name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z')
}
