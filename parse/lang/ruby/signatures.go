package ruby

import (
	"maps"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// written is a type and its text.
type written struct {
	typ  ir.ExprID
	text string
}

// signature is what YARD tags, an RBS comment or a Sorbet `sig` say of a method.
type signature struct {
	positional []written
	named      map[string]written
	block      ir.ExprID
	result     written
}

func (s *signature) parameter(name string, position int, flags ir.ParamFlags) written {
	if w, ok := s.named[name]; ok && flags&(ir.Variadic|ir.KeywordRest) == 0 {
		return w
	}
	if position < len(s.positional) && flags&(ir.KeywordOnly|ir.KeywordRest) == 0 {
		return s.positional[position]
	}
	return written{}
}

func (s *signature) name(name string, w written) {
	if s.named == nil {
		s.named = map[string]written{}
	}
	s.named[name] = w
}

// signatureOf reads the signature of a definition that has been opened.
func (l *lowerer) signatureOf(n syntax.Node) signature {
	var sig signature
	at := commented(n)
	if previous := n.Previous(); previous.Field("method").Text() == "sig" {
		l.sorbetSignature(previous.Field("block").Field("body").Child(0), &sig)
	}
	for comment := at.Previous(); comment.Kind() == "comment" && comment.Span().EndLine+1 >= at.Span().Line; at, comment = comment, comment.Previous() {
		text := comment.Text()
		p := typeParser{lowerer: l, text: strings.TrimLeft(text, "#:"), types: l.class.types}
		switch {
		case strings.HasPrefix(text, "#:"):
			sig = p.method()
		case p.take("@return") && p.take("["):
			sig.result = p.written(true)
		case p.take("@param"): // the name comes before the type or after it
			name := p.word()
			if p.take("[") {
				w := p.written(true)
				if p.take("]"); name == "" {
					name = p.word()
				}
				sig.name(name, w)
			}
		}
	}
	return sig
}

func (l *lowerer) sorbetSignature(chain syntax.Node, sig *signature) {
	for ; chain.Kind() == "call"; chain = chain.Field("receiver") {
		for argument := range chain.Field("arguments").Children() {
			if name := chain.Field("method").Text(); name == "returns" {
				sig.result = written{l.sorbetType(argument), argument.Text()}
			} else if value := argument.Field("value"); name == "params" {
				sig.name(textOf(argument.Field("key")), written{l.sorbetType(value), value.Text()})
			}
		}
	}
}

func (l *lowerer) sorbetType(n syntax.Node) ir.ExprID {
	text := strings.NewReplacer("T::", "", "T.nilable", "", "T.any", "", "T.all", "", "T.class_of", "singleton",
		"T.attached_class", "instance", "T.self_type", "self", "T.", "").Replace(n.Text())
	p := typeParser{lowerer: l, text: text}
	return p.union(true)
}

// typeParameters declares those that a comment such as `#: [K, V] < Base[K]` gives a class.
func (l *lowerer) typeParameters(n syntax.Node) {
	text, ok := strings.CutPrefix(commented(n).Previous().Text(), "#:")
	if !ok {
		return
	}
	p := typeParser{lowerer: l, text: text}
	p.generics()
	if l.class.types = p.types; p.take("<") {
		l.include(p.union(false))
	}
}

// declared reads a line of the prelude: `instance` or `singleton`, a signature, and the
// methods that have it; or `field`, a type and a name.
func (l *lowerer) declared(n syntax.Node) {
	kind, arguments := n.Field("method").Text(), n.Field("arguments")
	for _, name := range symbols(arguments.Child(1)) {
		p := typeParser{lowerer: l, text: textOf(arguments.Child(0)), types: l.class.types}
		if kind == "field" {
			l.Bind(ir.Declare, name, p.union(false), 0)
			continue
		}
		d := ir.Decl{Kind: ir.Function, Name: l.Str(name)}
		if kind == "singleton" {
			d.Flags = ir.Static
		} else if name == "initialize" {
			d.Flags = ir.Constructor
		}
		id := l.Open(d)
		sig := p.method()
		for _, w := range sig.positional {
			l.Param(ir.Param{Type: w.typ, Flags: ir.Omittable})
		}
		l.Param(ir.Param{Name: l.Str(blockName), Type: sig.block, Flags: ir.KeywordOnly | ir.Omittable})
		l.Decl(id).Type = sig.result.typ
		l.Leave()
	}
}

// typeParser reads types as RBS and YARD write them.
type typeParser struct {
	*lowerer
	text  string
	types map[string]ir.ExprID // the type parameters in force
	depth int
}

const maxTypeDepth = 10

func (p *typeParser) take(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(p.text), token)
	if ok {
		p.text = rest
	}
	return ok
}

func (p *typeParser) word() string {
	text := strings.TrimSpace(p.text)
	end := 0
	for end < len(text) {
		if strings.HasPrefix(text[end:], "::") {
			end += 2
		} else if isWord(text[end:]) || text[end] >= '0' && text[end] <= '9' {
			end++
		} else {
			break
		}
	}
	p.text = text[end:]
	return text[:end]
}

func (p *typeParser) written(commas bool) written {
	start := strings.TrimSpace(p.text)
	p.text = start
	typ := p.union(commas)
	return written{typ, strings.TrimSpace(start[:max(0, len(start)-len(p.text))])}
}

// generics declares `[T, U]` in the current declaration.
func (p *typeParser) generics() {
	if !p.take("[") {
		return
	}
	outer := p.types
	p.types = map[string]ir.ExprID{}
	maps.Copy(p.types, outer)
	for more := true; more; more = p.take(",") {
		if name := p.word(); name != "" {
			p.types[name] = p.Declared(p.Open(ir.Decl{Kind: ir.TypeParam, Name: p.Str(name), Flags: ir.Unbound}))
			p.Leave()
		}
	}
	p.take("]")
}

// method reads `[T] (A, key: B) { (C) -> D } -> R`, or a bare type as an attribute has.
func (p *typeParser) method() signature {
	var sig signature
	p.generics()
	if p.take("(") && !p.take(")") {
		for more := true; more; more = p.take(",") {
			_ = p.take("?") || p.take("**") || p.take("*")
			ahead := *p
			if name := ahead.word(); ahead.take(":") {
				p.text = ahead.text
				sig.name(name, p.written(false))
			} else {
				sig.positional = append(sig.positional, p.written(false))
				p.word()
			}
		}
		p.take(")")
	}
	if p.take("?{") || p.take("{") {
		sig.block = p.function()
		p.take("}")
	}
	p.take("->")
	sig.result = p.written(false)
	return sig
}

func (p *typeParser) function() ir.ExprID {
	if p.depth++; p.depth > maxTypeDepth {
		return 0
	}
	id := p.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract})
	sig := p.method()
	for _, w := range sig.positional {
		p.Param(ir.Param{Type: w.typ})
	}
	p.Decl(id).Type = sig.result.typ
	p.Leave()
	p.depth--
	return p.Declared(id)
}

// union reads alternatives, which YARD parts with commas.
func (p *typeParser) union(commas bool) ir.ExprID {
	if p.depth++; p.depth > maxTypeDepth {
		p.text = ""
		return 0
	}
	var alternatives []ir.ExprID
	for more := true; more; more = p.take("|") || commas && p.take(",") {
		if typ := p.single(); typ != 0 {
			alternatives = append(alternatives, typ)
		}
		p.take("?")
	}
	if p.depth--; len(alternatives) == 0 {
		return 0
	}
	return p.Union(alternatives...)
}

func (p *typeParser) list(closing string) []ir.ExprID {
	var items []ir.ExprID
	for more := true; more; more = p.take(",") || p.take("=>") {
		items = append(items, p.union(false))
	}
	p.take(closing)
	return items
}

func (p *typeParser) single() ir.ExprID {
	switch {
	case p.take("("):
		return p.Union(p.list(")")...)
	case p.take("["):
		return p.Tuple(p.list("]")...)
	case p.take("^"):
		return p.function()
	}
	name := p.word()
	if typ, ok := p.types[name]; ok {
		return typ
	}
	var args []ir.ExprID
	if i := strings.IndexByte("[<{(", (p.text + " ")[0]); i >= 0 {
		p.text = p.text[1:]
		args = p.list("]>})"[i : i+1])
	}
	switch name {
	case "self", "instance":
		if name == "self" && p.static && !p.isPrelude {
			return p.Meta(p.SelfType())
		}
		return p.SelfType()
	case "singleton", "Class":
		if len(args) != 1 || args[0] == 0 {
			return 0
		}
		return p.Meta(args[0])
	case "Object", "Boolean", "Proc", "Module":
		return 0
	case "Symbol":
		name = "String"
	case arrayType:
		if len(args) > 1 {
			args = []ir.ExprID{p.Union(args...)}
		}
	}
	typ := p.constantNamed(name)
	if len(args) == 0 && (name == arrayType || name == hashType) && !p.isPrelude {
		return 0 // what flows there says more
	} else if typ == 0 || len(args) == 0 {
		return typ
	}
	return p.Apply(typ, args...)
}
