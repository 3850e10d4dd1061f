package php

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// typ lowers a declared type, by the grammar of docblocks, of which it is a part.
func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	if !n.Exists() {
		return 0
	}
	p := typeParser{lowerer: l, text: n.Text(), at: n}
	return p.union()
}

// bestType returns the type that a tag gives, which says more, or else the declared one.
// The text is the declared one where there is any.
func (l *lowerer) bestType(n syntax.Node, d docblock, tag, variable string) (ir.ExprID, ir.Str) {
	declared := l.typ(n)
	typ, text := l.documented(d, tag, variable)
	if n.Exists() {
		text = n.Text()
	}
	if kind := l.Exprs[typ].Kind; typ == 0 || declared != 0 && (kind == ir.Name || kind == ir.Builtin) && !l.isImported(typ, declared) {
		typ = declared
	}
	return typ, l.Excerpt(text)
}

// isImported reports whether a documented class can be trusted over the declared
// type: a stale docblock often names a class that its file does not import.
func (l *lowerer) isImported(documented, declared ir.ExprID) bool {
	x := l.Exprs[documented]
	if x.Kind != ir.Name || l.Exprs[declared].Kind == ir.Builtin {
		return false
	}
	name := l.Spelling(ir.Str(x.A))[1:]
	namespace, short := split(name)
	return namespace != l.namespace || l.aliases[strings.ToLower(short)] == name
}

// typeParser reads a type as PHPStan and Psalm write them. What says nothing of a
// value's class, such as a bare `array` or `callable`, is the unknown type, so that
// the values that flow there are followed.
type typeParser struct {
	*lowerer
	text  string
	at    syntax.Node
	depth int
}

const maxTypeDepth = 12

func (p *typeParser) rest() string {
	p.text = strings.TrimLeft(p.text, " \t\r\n")
	return p.text
}

func (p *typeParser) take(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(p.text, " \t\r\n"), token)
	if ok {
		p.text = rest
	}
	return ok
}

// touches is take for a token that no space may precede.
func (p *typeParser) touches(token string) bool {
	return strings.HasPrefix(p.text, token) && p.take(token)
}

func (p *typeParser) word() string {
	text := p.rest()
	end := strings.IndexFunc(text, func(r rune) bool { return !isNameRune(r) && r != '$' && r != '-' && r != '\\' })
	if end < 0 {
		end = len(text)
	}
	p.text = text[end:]
	return text[:end]
}

func isNameRune(r rune) bool {
	return r == '_' || r >= 0x80 || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
}

func (p *typeParser) quoted() (text string, ok bool) {
	if rest := p.rest(); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		text, p.text, _ = strings.Cut(rest[1:], rest[:1])
		return text, true
	}
	return "", false
}

func (p *typeParser) union() ir.ExprID {
	if p.depth >= maxTypeDepth {
		p.text = ""
		return 0
	}
	p.depth++
	mark, open := p.Height(), false
	for more := true; more; more = p.take("|") || !strings.HasPrefix(p.rest(), "&$") && !strings.HasPrefix(p.text, "&.") && p.take("&") {
		typ, informative := p.single()
		for p.touches("[]") {
			typ, informative = p.arrayOf(typ), true
		}
		if open = open || typ == 0 && informative; typ != 0 {
			p.Push(typ)
		}
	}
	p.depth--
	alternatives := p.Pop(mark)
	if open || len(alternatives) > 1 { // no method is called on a scalar
		alternatives = slices.DeleteFunc(alternatives, func(x ir.ExprID) bool { return p.Exprs[x].Kind == ir.Builtin })
	}
	if len(alternatives) == 0 {
		return 0
	}
	return p.Union(alternatives...)
}

func (p *typeParser) arrayOf(element ir.ExprID) ir.ExprID {
	if element == 0 {
		return 0
	}
	return p.Apply(p.Builtin(arrayType), element)
}

// single reads one alternative. Those that hold no object, such as null, are not informative.
func (p *typeParser) single() (typ ir.ExprID, informative bool) {
	p.take("?")
	if _, ok := p.quoted(); ok {
		return p.Builtin(stringType), true
	}
	if p.take("(") {
		typ = p.union()
		if p.take("is ") { // `(T is A ? B : C)`
			p.take("not ")
			p.union()
			p.take("?")
			either := p.union()
			p.take(":")
			typ = p.Union(either, p.union())
		}
		p.take(")")
		return typ, true
	}
	name := p.word()
	switch {
	case p.touches("::"):
		p.word()
		p.touches("*")
		return 0, false
	case p.touches("{"):
		return p.shape(), true
	case p.touches("("):
		return p.signature(), true
	}
	var args []ir.ExprID
	if p.touches("<") {
		for more := true; more; more = p.take(",") {
			_ = p.take("covariant ") || p.take("contravariant ") || p.take("*")
			args = append(args, p.union())
		}
		p.take(">")
	}
	return p.named(name, args)
}

func (p *typeParser) named(name string, args []ir.ExprID) (typ ir.ExprID, informative bool) {
	var last ir.ExprID
	if len(args) > 0 {
		last = args[len(args)-1]
	}
	for _, t := range slices.Backward(p.class.types) {
		if t.name == name {
			return t.typ, true
		}
	}
	switch keyword := strings.ToLower(name); keyword {
	case "", "null", "void", "never", "false", "true", "resource":
		return 0, false
	case "$this":
		return p.SelfType(), true
	case "array", "list", "iterable", "non-empty-array", "non-empty-list":
		return p.arrayOf(last), true
	case "class-string":
		if last == 0 {
			return 0, true
		}
		return p.Meta(last), true
	case "int", "integer", "float", "double", "bool", "boolean":
		return p.Builtin(numberType), true
	case "string":
		return p.Builtin(stringType), true
	case "mixed", "object", "callable", "closure", `\closure`, "scalar", "numeric":
		return 0, true
	}
	if name[0] <= '9' || strings.Contains(name, "-") {
		return 0, false
	}
	typ = p.className(name, p.at)
	if typ == 0 || len(args) == 0 {
		return typ, true
	}
	// The containers of the prelude have a key and a value, and the key may be left out.
	if _, ok := p.inPrelude(classMark, p.qualify(name)); ok && len(args) == 1 && !p.isPrelude {
		args = []ir.ExprID{0, last}
	}
	return p.Apply(typ, args...), true
}

// shape reads the rest of `array{a: A, b?: B}` or `array{A, B}`.
func (p *typeParser) shape() ir.ExprID {
	var items []ir.ExprID
	for more := true; more && !p.take("..."); more = p.take(",") {
		ahead := *p
		key, quoted := ahead.quoted()
		if !quoted {
			key = ahead.word()
		}
		ahead.take("?")
		if key == "" || ahead.take("::") || !ahead.take(":") {
			items = append(items, p.Cast(0, p.union()))
			continue
		}
		p.text = ahead.text
		if value := p.Cast(0, p.union()); key[0] <= '9' && key[0] >= '0' {
			items = append(items, p.Pair(p.integer(key), value))
		} else {
			items = append(items, p.Named(key, value))
		}
	}
	p.take("}")
	return p.Container(arrayType, items...)
}

// signature reads the rest of `callable(A, B): R`.
func (p *typeParser) signature() ir.ExprID {
	d := p.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract})
	for more := !strings.HasPrefix(p.rest(), ")"); more; more = p.take(",") {
		p.Param(ir.Param{Type: p.union()})
		if p.text = strings.TrimLeft(p.text, " &."); strings.HasPrefix(p.text, "$") {
			p.word()
		}
		p.take("=")
	}
	if p.take(")"); p.take(":") {
		result := p.union()
		p.Decl(d).Type = result
	}
	p.Leave()
	return p.Declared(d)
}
