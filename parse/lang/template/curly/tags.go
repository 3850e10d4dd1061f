package curly

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// construct is a tag that has a scope, until its end.
type construct struct {
	word  string
	macro ir.DeclID
	start string // the tag
	bound []string
}

// statement lowers the start of a `{% … %}`, as far as its grammar is known.
func (l *lowerer) statement(text string) {
	word := l.next()
	switch word {
	case "if", "elif", "elseif":
		l.Decision(text)
	case "else", "empty":
	case "block":
		l.next()
	case "for":
		l.Decision(text)
		l.loop(word)
	case "with":
		l.with(word)
	case "set":
		if l.seesPair("=") {
			name := l.next()
			l.next()
			l.bind(name, l.expression())
		}
		for isName(l.peek()) {
			if l.bind(l.next(), 0); !l.take(",") {
				break
			}
		}
	case "macro":
		l.macro(word, text)
	case "call":
		if l.take("(") {
			l.parameters(func(name string, _ ir.ExprID) { l.bind(name, 0) })
		}
	case "filter", "apply":
		for l.filter(0); l.take("|"); {
			l.filter(0)
		}
	case "extends", "include", "embed", "use":
		l.includeTag(word)
	case "import", "from":
		l.imports(word)
	case "autoescape":
		l.unescaped, l.tokens = append(l.unescaped, l.take("off", "false", "False")), nil
	case "endautoescape":
		l.unescaped = l.unescaped[:max(0, len(l.unescaped)-1)]
	case "load":
		l.load()
	case "endfor", "endwith", "endmacro":
		if len(l.open) > 0 && "end"+l.open[len(l.open)-1].word == word {
			l.leave(text)
		} else if len(l.open) < maxDepth {
			l.diagnose(word, "this tag ends nothing")
		}
	default:
		if strings.HasPrefix(word, "end") {
			l.tokens = nil
		} else if isName(word) {
			l.mark(ir.UsesTag, l.String(word), word)
		}
	}
}

// enter starts a construct, unless too many are open.
func (l *lowerer) enter(word string, start func() construct) bool {
	if len(l.open) == maxDepth {
		l.diagnose(word, "these tags are nested too deep")
		return false
	}
	c := start()
	c.word = word
	l.open = append(l.open, c)
	return true
}

func (l *lowerer) block() construct {
	l.Block()
	return construct{}
}

func (l *lowerer) leave(end string) {
	c := l.open[len(l.open)-1]
	for _, name := range c.bound {
		l.locals[name]--
	}
	if c.macro != 0 {
		whole := l.Through(c.start, end)
		l.Decl(c.macro).Span, l.Decl(c.macro).BodyHash = l.span(whole), template.Hash(whole)
	}
	l.open = l.open[:len(l.open)-1]
	l.Leave()
}

func (l *lowerer) note(name string) {
	if l.locals[name]++; len(l.open) > 0 {
		l.open[len(l.open)-1].bound = append(l.open[len(l.open)-1].bound, name)
	}
}

func (l *lowerer) bind(name string, value ir.ExprID) {
	if isName(name) {
		l.note(name)
		l.Bind(ir.Declare, name, 0, value).Flags = ir.Internal
	}
}

func (l *lowerer) loop(word string) {
	var names []string
	for len(l.tokens) > 0 && !l.take("in") {
		if name := l.next(); isName(name) {
			names = append(names, name)
		}
	}
	each := l.Elem(l.operation())
	l.enter(word, l.block)
	for i, name := range names {
		switch {
		case len(names) == 1, l.getters && i == 1:
			l.bind(name, each)
		case l.getters:
			l.bind(name, 0)
		default:
			l.bind(name, l.Part(each, i))
		}
	}
}

// with lowers `with a=b c=d` and `with b as a`.
func (l *lowerer) with(word string) {
	l.enter(word, l.block)
	for len(l.tokens) > 0 {
		if name := l.peek(); l.seesPair("=") {
			l.tokens = l.tokens[2:]
			l.bind(name, l.expression())
		} else if value := l.advance(); l.take("as") {
			l.bind(l.next(), value)
		}
	}
}

func (l *lowerer) macro(word, text string) {
	name := l.next()
	if !isName(name) {
		return
	}
	entered := l.enter(word, func() construct {
		return construct{start: text, macro: l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Pos: l.PosOf(name), Flags: ir.Hoisted | ir.Exported, Span: l.span(text)})}
	})
	if entered && l.take("(") {
		l.parameters(func(name string, usual ir.ExprID) {
			l.note(name)
			l.Param(ir.Param{Name: l.Str(name), Pos: l.PosOf(name), Default: usual})
		})
	}
}

func (l *lowerer) parameters(declare func(name string, usual ir.ExprID)) {
	for len(l.tokens) > 0 && !l.take(")") {
		if name := l.next(); isName(name) && l.take("=") {
			declare(name, l.expression())
		} else if isName(name) {
			declare(name, 0)
		}
	}
}

func (l *lowerer) includeTag(word string) {
	written, name := l.peek(), l.expression()
	var given []ir.ExprID
	for len(l.tokens) > 0 {
		if key := l.peek(); l.seesPair("=") {
			l.tokens = l.tokens[2:]
			given = append(given, l.Pair(l.String(key), l.expression()))
		} else if !l.take("with", "without", "context", "ignore", "missing", "only") {
			given = append(given, l.advance())
		}
	}
	if written == "" {
		written = word
	}
	l.include(name, written, given)
}

// include renders another template, which gets some pairs or mappings beside the variables of this one.
func (l *lowerer) include(name ir.ExprID, written string, given []ir.ExprID) {
	l.mark(ir.RendersTemplate, name, written)
	included := l.TextOf(name)
	if included == "" {
		return
	}
	l.Hint(ir.IncludesTemplate, included, "")
	for _, id := range given {
		pairs := []ir.ExprID{id}
		if x := l.Exprs[id]; x.Kind == ir.Literal {
			pairs = slices.Clone(l.File.List(x.Items()))
		}
		for _, pair := range pairs {
			if x := l.Exprs[pair]; x.Kind == ir.Pair {
				l.given.Add(l.Builder, included, l.TextOf(x.X()), x.Y())
			}
		}
	}
}

// imports lowers `import "forms.html" as forms` and `from "forms.html" import field as input, label`.
func (l *lowerer) imports(word string) {
	var module ir.ExprID
	if written := l.peek(); l.take("_self") {
		module = l.Declared(0)
	} else if name := l.TextOf(l.expression()); name != "" {
		module = l.Import(ir.TemplateImport+name, l.span(written))
	}
	link := func(name string, value ir.ExprID) {
		if isName(name) {
			l.note(name)
			l.Bind(ir.Link, name, 0, value)
		}
	}
	if word == "import" && l.take("as") {
		link(l.next(), module)
	}
	for more := l.take("import"); more && isName(l.peek()); more = l.take(",") {
		name := l.next()
		value := l.Member(module, name)
		if l.take("as") {
			name = l.next()
		}
		link(name, value)
	}
	l.tokens = nil
}

// load lowers `load a b` and `load money from shop`.
func (l *lowerer) load() {
	var names []string
	for len(l.tokens) > 0 {
		name := l.next()
		for l.take(".") {
			name = l.Through(name, l.next())
		}
		names = append(names, name)
	}
	prefix := ""
	if n := len(names); n > 2 && names[n-2] == "from" {
		names, prefix = names[:n-2], names[n-1]+" "
	}
	for _, name := range names {
		l.mark(ir.LoadsLibrary, l.String(prefix+name), name)
	}
}
