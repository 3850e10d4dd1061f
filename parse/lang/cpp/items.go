package cpp

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// items lowers the declarations of a file, a namespace or a class.
func (l *lowerer) items(ts lex.Tokens) {
	if !l.descend(ts.At(0)) {
		return
	}
	defer l.ascend()
	for c := (&cursor{Tokens: ts}); !c.done(); {
		start, decls := c.at, len(l.Decls)
		if l.item(c); c.at == start {
			if !c.token().IsOneOf(";") {
				l.diagnose(c.token(), "syntax error at ")
			}
			c.group()
		}
		if !slices.ContainsFunc(l.Decls[decls:], func(d ir.Decl) bool { return d.IsNode() }) {
			l.rest.Add(c.since(start))
		}
	}
}

func (l *lowerer) item(c *cursor) {
	start := c.at
	l.first = c.token()
	defer l.Resume(l.Within(l.TextOf(c.ahead())))
	var template lex.Tokens
	for c.sees("template") && c.Is(c.at+1, "<") {
		c.at++
		if list := c.take(max(anglesEnd(c.Tokens, c.at, false), c.at+1)); len(list) > 2 {
			template = list[1 : len(list)-1]
		}
		skipConstraint(c)
	}
	switch t, next := c.token(), c.At(c.at+1); {
	case t.Text == "namespace", t.Text == "inline" && next.Text == "namespace":
		l.namespace(c)
	case t.Text == "extern" && next.Kind == lex.StringLiteral:
		l.linkage(c)
	case t.Text == "using":
		l.using(c, template)
	case t.Text == "export" && !l.inBody:
		if c.at++; c.sees("{") {
			l.items(c.group())
		}
	case t.Text == "static_assert":
		l.unevaluated(c.until(";").Inside(1))
	case t.Text == "template", t.Text == "concept", next.Text == "template" && t.Text == "extern",
		(t.Text == "import" || t.Text == "module") && !next.IsOneOf("(*&") && next.Text != "::":
		c.until(";")
	case l.class != nil && l.access(c):
	case c.at == start && (l.openedNamespaces(c) || l.invocation(c)):
	default:
		l.declaration(c, start, template)
	}
}

// skipConstraint passes a requires clause.
func skipConstraint(c *cursor) {
	for more := c.accept("requires"); more; more = c.accept("&&") || c.accept("||") || c.accept("and") || c.accept("or") {
		if c.accept("requires") {
			c.until("{")
		}
		if n := nameAt(c.Tokens, c.at, false); n.exists() {
			c.at += len(n.Tokens)
		} else {
			c.group()
		}
	}
}

// access passes a label such as `public:`, or Qt's `public slots:` and `signals:`.
func (l *lowerer) access(c *cursor) bool {
	t, colon := c.token(), c.at+1
	keyword := t.Text == "public" || t.Text == "protected" || t.Text == "private"
	if keyword && c.Kind(colon) == lex.Identifier {
		colon++
	}
	if !c.Is(colon, ":") || !keyword && (t.Kind != lex.Identifier || c.Kind(colon+1) == lex.Constant) {
		return false
	}
	l.class.public, c.at = t.Text != "private", colon+1
	return true
}

// invocation passes a macro that stands for whole declarations, or for nothing.
func (l *lowerer) invocation(c *cursor) bool {
	t, end := c.token(), c.at+1
	if t.Kind != lex.Identifier || !isMacro(t.Text) || l.class != nil && t.Text == l.class.name {
		return false
	}
	if c.Is(end, "(") {
		end = c.Skip(end)
	}
	if l.class == nil && end > c.at+1 && (c.Is(end, "->") || c.Is(end, ".")) && c.IsApplied(end+1) { // `REGISTER(job)->Repeat(3);`
		l.Eval(l.expressions(c.until(";")))
		return true
	}
	next, below := c.At(end), c.At(end).Line-c.At(end-1).Line
	alone := next.Kind == lex.Nothing || next.Text == ";" || next.Kind == lex.ControlWord && next.Text != "operator" && next.Text != "try" ||
		next.IsSpecifier() && (below > 1 || below == 1 && (end > c.at+1 || strings.Contains(t.Text, "NAMESPACE"))) ||
		next.Kind == lex.Identifier && c.Is(end+1, ":")
	if alone {
		l.References(c.take(end)[1:])
	}
	return alone
}

// braces passes a group. One that is never closed reaches to the end.
func braces(c *cursor) lex.Tokens {
	if c.token().Reach > 0 {
		return c.group()
	}
	c.at++
	return c.take(max(c.at, len(c.Tokens)))
}

func (l *lowerer) linkage(c *cursor) {
	around := l.externC
	l.externC = c.Is(c.at+1, `"C"`)
	if c.Is(c.at+2, "{") {
		c.at += 2
		l.items(braces(c))
	} else {
		l.declaration(c, c.at, nil)
	}
	l.externC = around
}

// namespace lowers a namespace or an alias of one. An inline or unnamed one adds no
// scope, nor does std, which a repository opens only to specialise its templates.
func (l *lowerer) namespace(c *cursor) {
	start := c.at
	inline := c.accept("inline")
	c.at = attributeEnd(c.Tokens, c.at+1)
	n := nameAt(c.Tokens, c.at, false)
	if c.until("{=;"); c.accept("=") {
		l.Bind(ir.Link, n.text(), 0, l.name(nameAt(c.until(";"), 0, false)))
	}
	if !c.sees("{") {
		return
	}
	body, around := braces(c), l.region
	l.internal = l.internal || !n.exists()
	opened := 0
	for i := 0; i < len(n.Tokens) && opened < maxDepth && !inline && !n.Is(0, "std"); i += 2 {
		l.Open(ir.Decl{
			Kind: ir.Namespace, Name: l.Str(n.Tokens[i].Text), Pos: l.PosOf(n.Tokens[i].Text), Flags: ir.Partial | ir.Exported,
			Span: spanOf(c.since(start)), Doc: l.Doc(l.DocBefore(c.At(start))),
		})
		l.lendToMacros(body)
		l.rest = &lex.Digest{}
		opened++
	}
	l.items(body)
	for range opened {
		l.Decl(l.Current()).BodyHash = l.rest.Sum()
		l.Leave()
	}
	l.region = around
}

// lendToMacros lets the macros that are defined within the open namespace see its names,
// as their uses most likely do.
func (l *lowerer) lendToMacros(body lex.Tokens) {
	span, namespace := spanOf(body), l.Current()
	first, _ := slices.BinarySearchFunc(l.macros, span.Line, func(d ir.Decl, line uint32) int { return int(d.Span.Line) - int(line) })
	for _, macro := range l.macros[first:] {
		if macro.Span.Line > span.EndLine {
			return
		}
		l.Wildcards = append(l.Wildcards, ir.Wildcard{Scope: macro.Body, From: l.Declared(namespace), Textual: true})
	}
}

// namespaceMacro handles `#define BEGIN namespace lib { namespace detail {` and `#define END } }`. In
// another file, what follows a use of BEGIN is read as global, so those namespaces are given the global names.
func (l *lowerer) namespaceMacro(d lex.Tokens) {
	if len(d) < 4 || !d.Is(1, "define") {
		return
	}
	if l.opened == nil {
		l.opened, l.closers = map[string]lex.Tokens{}, map[string]bool{}
	}
	if !slices.ContainsFunc(d[3:], func(t lex.Token) bool { return t.Text != "}" }) {
		l.closers[d[2].Text] = true
	}
	var names lex.Tokens
	for i := 3; d.Is(i, "namespace") && d.Kind(i+1) == lex.Identifier && d.Is(i+2, "{") && !d.Is(i+1, "std") && !d.Is(len(d)-1, "}") && len(names) < maxOpened; i += 3 {
		names = append(names, d[i+1])
		l.Open(ir.Decl{Kind: ir.Namespace, Name: l.Str(d[i+1].Text), Flags: ir.Partial | ir.Anonymous, Span: spanOf(d)})
		l.Wildcard(l.Declared(0)).Textual = true
	}
	for range names {
		l.Leave()
	}
	if names != nil {
		l.opened[d[2].Text] = names
	}
}

// maxOpened bounds the namespaces that one macro opens.
const maxOpened = 8

// openedNamespaces lowers what lies between a macro of this file that opens namespaces and one that closes them, if the cursor is at such.
func (l *lowerer) openedNamespaces(c *cursor) bool {
	names, start := l.opened[c.token().Text], c.at
	if names == nil || len(l.closers) == 0 {
		return false
	}
	end := start + 1
	for depth := 1; end < len(c.Tokens); end = c.Skip(end) {
		if text := c.At(end).Text; l.opened[text] != nil {
			depth++
		} else if l.closers[text] {
			if depth--; depth == 0 {
				break
			}
		}
	}
	body, around := c.Tokens[start+1:min(end, len(c.Tokens))], l.region
	c.at = min(end+1, len(c.Tokens))
	for _, name := range names {
		l.Open(ir.Decl{Kind: ir.Namespace, Name: l.Str(name.Text), Flags: ir.Partial | ir.Exported, Span: spanOf(c.since(start))})
		l.rest = &lex.Digest{}
	}
	l.items(body)
	for range names {
		l.Decl(l.Current()).BodyHash = l.rest.Sum()
		l.Leave()
	}
	l.region = around
	return true
}

func (l *lowerer) using(c *cursor, template lex.Tokens) {
	c.at++
	ts := c.until(";")
	switch equals := attributeEnd(ts, 1); {
	case ts.Is(0, "namespace") || ts.Is(0, "enum"):
		l.Wildcard(l.name(nameAt(ts, 1, false))).Textual = true // so an unknown name is not guessed to be from there
	case ts.Is(equals, "="):
		d := l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(ts[0].Text), Pos: l.PosOf(ts[0].Text), Span: spanOf(ts), Flags: l.privacy()})
		l.typeParameters(template)
		typ := l.typeID(ts[equals+1:])
		l.Decl(d).Type = typ
		l.Leave()
	default:
		split(ts, func(ts lex.Tokens) {
			if n := nameAt(ts, 0, false); n.isQualified() && l.class == nil {
				l.Bind(ir.Link, n.text(), 0, l.name(n))
			} else { // a class has its bases' members anyway
				l.name(n)
			}
		})
	}
}

// privacy is Internal for what other files cannot name.
func (l *lowerer) privacy() ir.DeclFlags {
	if l.internal && l.class == nil {
		return ir.Internal
	}
	return 0
}

// visibility is privacy, or Exported for what is meant for other files.
func (l *lowerer) visibility() ir.DeclFlags {
	if l.internal || l.inBody || l.inLocalClass || l.class != nil && !l.class.public {
		return l.privacy()
	}
	return ir.Exported
}

// declaration lowers variables, functions or typedefs, up to the semicolon. Any template
// head lies between start and the cursor.
func (l *lowerer) declaration(c *cursor, start int, template lex.Tokens) {
	if c.sees("friend") && (c.Kind(c.at+1) == lex.TagWord || c.Is(c.at+2, ";")) {
		if c.at++; c.token().Kind == lex.TagWord {
			c.at++
		}
		l.name(nameAt(c.until(";"), 0, false))
		return
	}
	s := l.specifiers(c, template, false)
	for {
		d := readDeclarator(c)
		switch {
		case !d.name.exists() && d.bindings == nil:
			if c.sees(":") && s.isTyped() { // an unnamed bit-field
				c.until(";")
			}
			return
		case s.has("typedef"):
			l.typedef(c, &s, &d)
		case d.applied && !d.indirect && l.isFunction(c, &s, &d):
			if defined := l.function(c, start, &s, &d); defined {
				return
			}
		case s.isTyped():
			l.variable(c, &s, &d)
		default: // `class Later;`, or a macro
			if l.name(d.name); c.sees(":") {
				c.until(";")
			}
		}
		if !c.accept(",") {
			return
		}
	}
}

func (l *lowerer) typedef(c *cursor, s *specifiers, d *declarator) {
	c.until(",;")
	text := d.name.text()
	if len(s.typ.Tokens) == 1 && s.typ.text() == text || s.defined != 0 && l.Spelling(l.Decl(ir.DeclID(l.Exprs[s.defined].A)).Name) == text {
		return
	}
	l.Open(ir.Decl{Kind: ir.Alias, Name: l.Str(text), Pos: l.PosOf(text), Type: l.typeOf(s, d), Span: spanOf(d.name.Tokens), Flags: l.privacy()})
	l.Leave()
}

// isFunction reports whether the parentheses of a declarator hold parameters, not arguments.
func (l *lowerer) isFunction(c *cursor, s *specifiers, d *declarator) bool {
	switch {
	case l.class != nil || len(d.params) == 0 || s.scalar == "void" && d.pointers == 0:
		return true
	case l.inBody:
		return d.params.Kind(0) == lex.TypeWord && !d.params.Is(1, "(") || d.params.Is(0, "const")
	case !s.isTyped() || !c.token().IsOneOf(";,"):
		return true
	}
	declares := true
	split(d.params, func(ts lex.Tokens) {
		n := nameAt(ts, 0, false)
		next := ts.At(len(n.Tokens))
		if n.exists() {
			declares = declares && !next.IsOneOf(".{+-/") && next.Text != "->" && (next.Text != "(" || n.isMacro() || isNestedDeclarator(ts, len(n.Tokens)))
		} else {
			declares = declares && (next.IsSpecifier() || next.Text == "..." || attributeEnd(ts, 0) > 0)
		}
	})
	return declares
}
