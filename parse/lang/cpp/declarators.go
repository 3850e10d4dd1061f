package cpp

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// specifiers is what a declaration says before its first declarator.
type specifiers struct {
	words    lex.Tokens // all of them
	typ      name
	scalar   string    // or else a keyword type
	defined  ir.ExprID // or a class that is defined here
	template lex.Tokens
}

func (s *specifiers) isTyped() bool { return s.typ.exists() || s.scalar != "" || s.defined != 0 }

func (s *specifiers) has(word string) bool {
	for i := 0; i < len(s.words); i = s.words.Skip(i) {
		if s.words[i].Text == word {
			return true
		}
	}
	return false
}

// attributeEnd returns the index after any attributes at i.
func attributeEnd(ts lex.Tokens, i int) int {
	for {
		switch {
		case ts.Is(i, "[") && ts.Is(i+1, "["):
			i = ts.Skip(i)
		case ts.Kind(i) == lex.AttributeWord && ts.Is(i+1, "("):
			i = ts.Skip(i + 1)
		default:
			return i
		}
	}
}

// placed is a name among specifiers, and its index.
type placed struct {
	name
	at int
}

const maxSpecifierNames = 12

// specifiers reads up to the first declarator. Of the names on the way, one may be the
// type and one be declared; the others are macros. A parameter need declare none.
func (l *lowerer) specifiers(c *cursor, template lex.Tokens, isParameter bool) specifiers {
	s, start := specifiers{template: template}, c.at
	var buffer [maxSpecifierNames]placed
	names := buffer[:0]
scan:
	for len(names) < maxSpecifierNames {
		c.at = attributeEnd(c.Tokens, c.at)
		switch t := c.token(); t.Kind {
		case lex.TypeWord:
			s.scalar, names = withWord(s.scalar, t.Text), names[:0]
			c.at++
		case lex.QualifierWord, lex.StorageWord:
			if c.at++; t.Text == "explicit" && c.sees("(") || c.token().Kind == lex.StringLiteral {
				c.group()
			}
		case lex.TagWord:
			if head, ok := recordHead(c.Tokens, c.at); ok {
				s.words = c.since(start)
				s.defined, names = l.record(c, head, &s), names[:0]
			} else {
				c.at++
			}
		default:
			n := nameAt(c.Tokens, c.at, false)
			if !n.exists() {
				break scan
			}
			names = append(names, placed{n, c.at})
			if c.at += len(n.Tokens); c.sees("(") && n.isMacro() && startsDeclarator(c.Tokens, c.Skip(c.at)) {
				c.group()
			}
		}
	}
	if names = leaveDeclarator(c, names, s.isTyped(), isParameter); !s.isTyped() {
		for _, n := range names {
			if !n.isMacro() || !s.typ.exists() || s.typ.isMacro() {
				s.typ = n.name
			}
		}
		s.scalar = s.typ.scalar()
	}
	s.words = c.since(start)
	return s
}

// startsDeclarator reports whether, after a macro's arguments, the token at i continues
// the specifiers. Otherwise the macro was the function, and they were its parameters.
func startsDeclarator(ts lex.Tokens, i int) bool {
	switch t := ts.At(i); {
	case t.Text == "override" || t.Text == "final":
		return false
	case t.Text == "const" || t.Kind == lex.Identifier && isMacro(t.Text):
		return ts.At(i+1).IsSpecifier() && !ts.Is(i+1, "override") || ts.At(i+1).IsOneOf("*&")
	default:
		return t.IsSpecifier() || t.IsOneOf("*~") || t.Text == "operator"
	}
}

// leaveDeclarator moves back to the one of names that is declared, if any is, and
// returns those before it.
func leaveDeclarator(c *cursor, names []placed, typed, isParameter bool) []placed {
	t, last := c.token(), len(names)-1
	if last < 0 || t.IsOneOf("*&^") || t.Text == "&&" || t.Text == "..." || isNestedDeclarator(c.Tokens, c.at) && (!typed || names[last].isMacro()) {
		return names
	}
	needed := 1 // names before the declared one
	if typed {
		needed = 0
	}
	// Attributes follow a variable: `int n GUARDED_BY(mu);`.
	for last > needed && names[last].isMacro() && !names[last-1].isMacro() && (!c.sees("(") || c.At(c.Skip(c.at)).IsOneOf(";=")) {
		last--
	}
	if isParameter && !typed && (last == 0 || names[last].isQualified() || len(names[last].arguments()) > 0) {
		return names
	}
	c.at = names[last].at
	return names[:last]
}

// isNestedDeclarator reports whether the parentheses at i hold `*name` or `Class::*name`.
func isNestedDeclarator(ts lex.Tokens, i int) bool {
	if !ts.Is(i, "(") || !ts.At(ts.Skip(i)).IsOneOf("([") {
		return false
	}
	inner := ts.Inside(i)
	after := len(nameAt(inner, 0, false).Tokens)
	return inner.At(after).IsOneOf("*&^") || inner.Is(after, "::") || len(inner) == 1 && ts.Is(ts.Skip(i), "(") && inner[0].Text[0] >= 'a'
}

// declarator is one thing that a declaration declares.
type declarator struct {
	name       name
	pointers   int
	dimensions int
	sizes      lex.Tokens // those dimensions, with their brackets
	reference  bool
	movable    bool // the reference is `&&`
	variadic   bool
	isConst    bool // `* const`
	indirect   bool // its pointers and dimensions are in parentheses, as a function pointer's are
	applied    bool // parentheses follow: params
	params     lex.Tokens
	bindings   lex.Tokens // of `auto [a, b]`
}

// readDeclarator reads up to an initialiser, or past a function's parameters.
func readDeclarator(c *cursor) (d declarator) {
	for ; ; c.at++ {
		c.at = attributeEnd(c.Tokens, c.at)
		switch t := c.token(); {
		case t.IsOneOf("*^"):
			d.pointers, d.isConst = d.pointers+1, c.Is(c.at+1, "const")
			continue
		case t.Text == "&" || t.Text == "&&":
			d.reference, d.movable = true, t.Text == "&&"
			continue
		case t.Text == "...":
			d.variadic = true
			continue
		case t.Kind == lex.QualifierWord, t.Kind == lex.Identifier && isMacro(t.Text) && c.Kind(c.at+1) == lex.Identifier && !isMacro(c.At(c.at+1).Text):
			continue
		}
		break
	}
	switch {
	case isNestedDeclarator(c.Tokens, c.at):
		inner := c.group()
		if i := slices.IndexFunc(inner, func(t lex.Token) bool { return t.IsOneOf("*&^") }); i >= 0 {
			d.indirect, inner = true, inner[i+1:]
		}
		for len(inner) > 0 && (inner[0].Kind == lex.QualifierWord || inner[0].Text == "*") {
			inner = inner[1:]
		}
		d.name = nameAt(inner, 0, false)
	case c.sees("[") && c.Kind(c.at+1) == lex.Identifier && c.At(c.Skip(c.at)).IsOneOf("=:{("):
		d.bindings = c.group()
	default:
		d.name = nameAt(c.Tokens, c.at, false)
		c.at += len(d.name.Tokens)
	}
	c.at = attributeEnd(c.Tokens, c.at)
	start := c.at
	for ; c.sees("["); c.group() {
		d.dimensions++
	}
	d.sizes = c.since(start)
	if d.applied = c.sees("("); d.applied {
		d.params = c.group()
	}
	return d
}

func (l *lowerer) pointerTo(typ ir.ExprID) ir.ExprID { return l.Apply(l.Builtin(pointerType), typ) }

// baseType lowers the type of the specifiers behind some pointers. `auto` is unknown.
func (l *lowerer) baseType(s *specifiers, pointers int) ir.ExprID {
	typ := s.defined
	switch {
	case s.scalar == "auto" || s.scalar == "void" && pointers > 0:
		return 0
	case s.scalar == "char" && pointers > 0:
		typ = l.Builtin(textType)
		pointers--
	case s.scalar != "":
		typ = l.Builtin(s.scalar)
	case typ == 0:
		if typ = l.name(s.typ); s.has("const") {
			l.qualify(typ, ir.Immutable)
		}
	}
	for range pointers {
		typ = l.pointerTo(typ)
	}
	return typ
}

// typeOf lowers the type of a declarator. A pointer to a function is that function.
func (l *lowerer) typeOf(s *specifiers, d *declarator) ir.ExprID {
	for i := 0; i < len(d.sizes); i = d.sizes.Skip(i) {
		l.unevaluated(d.sizes.Inside(i))
	}
	if !d.applied {
		return l.referred(l.baseType(s, d.pointers+d.dimensions), s, d)
	}
	signature := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: l.baseType(s, d.pointers)})
	l.parameters(d.params, false)
	l.Leave()
	return l.Declared(signature)
}

// qualify gives a qualifier to a type or a value that is written by its name, and has none yet.
func (l *lowerer) qualify(x ir.ExprID, qualifier ir.Op) ir.ExprID {
	if e := &l.Exprs[x]; e.Op == ir.NoOp && (e.Kind == ir.Name || e.Kind == ir.Path || e.Kind == ir.Member || e.Kind == ir.Apply) {
		e.Op = qualifier
	}
	return x
}

// referred qualifies the type of a declarator by its reference.
func (l *lowerer) referred(typ ir.ExprID, s *specifiers, d *declarator) ir.ExprID {
	if d.movable {
		return l.qualify(typ, ir.Movable)
	} else if d.reference || s.has("mutable") {
		return l.qualify(typ, ir.Mutable)
	}
	return typ
}

// typeID lowers a type that declares no name. What is no type is unknown.
func (l *lowerer) typeID(ts lex.Tokens) ir.ExprID {
	if !l.descend(ts.At(0)) {
		return 0
	}
	defer l.ascend()
	c := &cursor{Tokens: ts}
	s := l.specifiers(c, nil, true)
	if !s.isTyped() || c.token().IsOneOf("+-/%|?<>") || c.sees("==") || c.sees("<<") { // `kLimit + 1` is a value
		if l.unevaluated(ts); !s.isTyped() {
			return 0
		}
	}
	d := readDeclarator(c)
	return l.typeOf(&s, &d)
}

// parameters declares those of the open function. Only a definition binds their names.
func (l *lowerer) parameters(list lex.Tokens, isDefinition bool) {
	if len(list) == 1 && list[0].Text == "void" || !l.descend(list.At(0)) {
		return
	}
	defer l.ascend()
	split(list, func(ts lex.Tokens) {
		c := &cursor{Tokens: ts}
		if c.accept("this") {
			return
		}
		s := l.specifiers(c, nil, true)
		d := readDeclarator(c)
		c.until("=")
		written, p := c.since(0), ir.Param{Type: l.typeOf(&s, &d)}
		if d.variadic {
			p.Flags = ir.Variadic
		}
		if c.accept("=") {
			p.Flags |= ir.Omittable
			p.DefaultText = l.Excerpt(l.TextOf(ts[c.at:]))
			if own := l.Decl(l.Current()); own.IsNode() || own.Is(ir.Constructor) { // it runs for the function, or for its class
				p.Default = l.expressions(ts[c.at:])
			} else {
				p.Default = l.unevaluated(ts[c.at:])
			}
		}
		if !isDefinition {
			l.Namesake(d.name.text())
			l.Param(p)
			return
		}
		text := l.TextOf(written)
		if d.name.exists() {
			text = text[:d.name.At(0).Start-written[0].Start] + text[min(len(text), int(d.name.At(len(d.name.Tokens)-1).End()-written[0].Start)):]
		}
		p.TypeText = l.Excerpt(strings.TrimSpace(text))
		l.typed[l.Str(d.name.text())] = p.Type != 0
		binds := len(l.Binds)
		if l.Parameter(p, d.name.text()); len(l.Binds) > binds {
			l.Binds[binds].Flags |= access(&s, &d)
		}
	})
}

// typeParameters declares those of the open declaration. Values count, for their positions.
func (l *lowerer) typeParameters(list lex.Tokens) {
	split(list, func(ts lex.Tokens) {
		c := &cursor{Tokens: ts}
		declared := c.until("=")
		d := ir.Decl{Kind: ir.TypeParam}
		if last := declared.At(len(declared) - 1); last.Kind == lex.Identifier {
			d.Name, d.Pos = l.Str(last.Text), l.PosOf(last.Text)
		}
		if c.accept("=") {
			d.Type = l.typeID(ts[c.at:])
		}
		l.Open(d)
		l.Leave()
	})
}
