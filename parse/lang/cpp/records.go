package cpp

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// record is the class whose members are being lowered.
type record struct {
	name   string
	bases  []string
	public bool
}

// head locates the parts of a class's definition.
type head struct {
	name  name
	bases lex.Tokens
	brace int
}

// recordHead reads from the class, struct, union or enum at i, and reports whether one is defined.
func recordHead(ts lex.Tokens, i int) (h head, ok bool) {
	if i++; ts.Kind(i) == lex.TagWord { // enum class
		i++
	}
	if ts.Kind(i) == lex.TypeWord && ts.Is(i+1, "{") { // the prelude declares the keyword types
		return head{name: name{ts[i : i+1], 0, 1}, brace: i + 1}, true
	}
	for range maxSpecifierNames {
		i = attributeEnd(ts, i)
		n := nameAt(ts, i, false)
		if !n.exists() {
			break
		}
		switch i += len(n.Tokens); {
		case n.Is(0, "final") && h.name.exists():
		case n.isMacro() && ts.Is(i, "("):
			i = ts.Skip(i)
		case !h.name.exists() || h.name.isMacro() || lex.Macroness(h.name.text()) > 0 && !n.isMacro():
			h.name = n
		case !n.isMacro():
			return h, false // a variable of the type
		}
	}
	if ts.Is(i, ":") {
		start := i + 1
		for i < len(ts) && !ts[i].IsOneOf("{;") {
			i = max(anglesEnd(ts, i, false), ts.Skip(i))
		}
		h.bases = ts[start:i]
	}
	h.brace = i
	return h, ts.Is(i, "{")
}

// record lowers the definition at the cursor, and returns its type.
func (l *lowerer) record(c *cursor, h head, s *specifiers) ir.ExprID {
	start, keyword := c.at, c.token().Text
	c.at = h.brace
	body := braces(c)
	braced := c.since(h.brace)
	text := h.name.text()
	if text == "" && s.has("typedef") && c.token().Kind == lex.Identifier {
		text = c.token().Text
	}
	if text == "" && c.sees(";") && keyword != "enum" { // its members are those of the scope around
		l.items(body)
		return 0
	}
	first := l.first
	if first == nil || l.inBody {
		first = c.At(start)
	}
	d := ir.Decl{Kind: ir.Struct, Name: l.Str(text), Pos: l.PosOf(text), Flags: l.visibility(), Span: lex.SpanOf(first, c.previous()), Doc: l.Doc(l.DocBefore(first))}
	switch keyword {
	case "class":
		d.Kind = ir.Class
	case "enum":
		d.Kind = ir.Enum
	}
	if text == "" {
		d.Flags |= ir.Anonymous
	} else if len(h.name.arguments()) > 0 { // a specialisation
		d.Flags |= ir.Unbound
	}
	if outer := h.name.qualifier(); outer.exists() && d.Flags&ir.Unbound == 0 {
		l.Open(ir.Decl{Kind: ir.Extension, Owner: l.name(outer.plain()), Span: d.Span})
		defer l.Leave()
		d.Flags &^= ir.Internal
	}
	id := l.Open(d)
	if d.Kind == ir.Enum {
		l.Decl(id).BodyHash = body.Hash()
		members := l.enumerators(body)
		for _, made := range l.MadeEnumerators(braced) {
			members = append(members, enumerator{Enumerator: made, Tokens: lex.Tokens{*made.Written}})
		}
		l.bindEnumerators(id, members)
		if l.Leave(); c.Kind(start+1) != lex.TagWord {
			l.bindEnumerators(id, members)
			for i := range members { // they only stand for those within
				l.Binds[len(l.Binds)-1-i].Pos = 0
			}
		}
		return l.Declared(id)
	}
	around := l.region
	l.class, l.rest, l.inBody, l.externC = &record{name: text, public: keyword != "class"}, &lex.Digest{}, false, false
	l.inLocalClass = l.inLocalClass || around.inBody
	l.rest.Add(c.Tokens[start:h.brace])
	l.typeParameters(s.template)
	l.bases(id, h.bases, s.template)
	l.items(body)
	l.Decl(id).BodyHash = l.rest.Sum()
	l.Leave()
	l.region = around
	return l.Declared(id)
}

type enumerator struct {
	lex.Enumerator
	lex.Tokens
	value ir.ExprID
}

func (l *lowerer) enumerators(body lex.Tokens) (all []enumerator) {
	for c := (&cursor{Tokens: body}); !c.done(); c.at++ {
		if ts := c.until(","); ts.Kind(0) == lex.Identifier && !ts.Is(1, "(") {
			e := enumerator{Enumerator: lex.Enumerator{Name: ts[0].Text, Written: &ts[0]}, Tokens: ts}
			if equals := attributeEnd(ts, 1); ts.Is(equals, "=") {
				e.value = l.unevaluated(ts[equals+1:])
			}
			all = append(all, e)
		}
	}
	return all
}

func (l *lowerer) bindEnumerators(enum ir.DeclID, all []enumerator) {
	typ := l.Declared(enum)
	for _, e := range all {
		outer := l.Within(l.TextOf(e.Tokens))
		b := l.Bind(ir.Declare, e.Name, typ, e.value)
		b.Flags, b.Pos = ir.Static|ir.Constant|l.privacy(), l.PosOf(e.Written.Text)
		l.Resume(outer)
	}
}

// bases lowers a base clause. A base is sought outside the class, and its arguments inside.
func (l *lowerer) bases(class ir.DeclID, list, template lex.Tokens) {
	height := l.Height()
	split(list, func(ts lex.Tokens) {
		for len(ts) > 0 && (ts[0].Kind == lex.ControlWord || ts[0].Kind == lex.QualifierWord) {
			ts = ts[1:]
		}
		n := nameAt(ts, 0, false)
		if slices.ContainsFunc(template, func(t lex.Token) bool { return n.Is(0, t.Text) }) {
			l.Push(l.name(n))
		} else {
			l.Push(l.outside(n))
		}
		l.class.bases = append(l.class.bases, n.text())
	})
	l.Decl(class).Bases = l.List(l.Pop(height)...)
}
