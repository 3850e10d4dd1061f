package c

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// A macro that lists fields is lowered as a struct, which those that use it embed:
//
//	#define HEADER  struct object *next; int marked;
//	struct table { HEADER int size; };

// directive lowers an #include or a #define.
func (l *lowerer) directive(d lex.Tokens) {
	if !d.Is(1, "define") || d.Kind(2) != lex.Identifier || !listsFields(d[3:]) {
		l.Directive(d, l.macroBody)
		return
	}
	defer l.Resume(l.Within(l.TextOf(d)))
	name, body, since := d[2].Text, d[3:], l.Progress()
	body.MatchBrackets()
	suffix := ";};"
	if body.Is(len(body)-1, ";") {
		suffix = "};"
	}
	members := l.fields(l.parse("struct s{", body, suffix, inFile).Child(0).Field("body"), members{})
	list := l.Open(ir.Decl{Kind: ir.Struct, Name: l.Str(name), Flags: ir.Anonymous | ir.Unbound})
	l.declareMembers(members)
	l.Leave()
	l.Bind(ir.Link, name, 0, l.Declared(list)).Flags = ir.Macro | ir.Internal | ir.Constant
	l.Sweep(body, since)
}

// listsFields reports whether the body of a macro without parameters is made of declarations
// that could be the members of a struct.
func listsFields(body lex.Tokens) bool {
	end := slices.IndexFunc(body, func(t lex.Token) bool { return t.Text == ";" })
	if end < 2 || !body[0].IsSpecifier() || !body[1].IsSpecifier() && !body[1].IsOneOf("*{") && !body.Is(2, "*") {
		return false
	}
	return !slices.ContainsFunc(body, func(t lex.Token) bool {
		return t.Kind == lex.StorageWord || t.Kind == lex.ControlWord && t.Text != "sizeof" || t.IsOneOf("=#.") || t.Text == "##" || t.Text == "->"
	})
}

// members is what the body of a struct holds.
type members struct {
	fields []field
	lists  []ir.ExprID // the macros among them
}

type field struct {
	name, written string
	typ           ir.ExprID
}

// fields adds those of the body of a struct or a union.
func (l *lowerer) fields(body syntax.Node, m members) members {
	if ts := l.tokensOf(body); body.Exists() {
		if ts.Is(0, "{") {
			ts = ts[1:]
		} else {
			ts = l.tokens // of a macro
		}
		for i, starts := 0, true; i < len(ts); i = ts.Skip(i) {
			t := &ts[i]
			isList := starts && t.Kind == lex.Identifier && t.Marks&lex.Hidden != 0 && !ts.IsApplied(i) && (ts.At(i+1).Line != t.Line || ts.Is(i+1, "}"))
			if starts = isList || t.Text == ";"; isList {
				m.lists = append(m.lists, l.Name(t.Text))
			}
		}
	}
	for n := range body.Children() {
		specifier := n.Field("type")
		switch {
		case n.Field("declarator").Text() != "":
		case specifier.Kind() == "type_identifier":
			m.lists = append(m.lists, l.Name(specifier.Text()))
			continue
		case !specifier.Field("name").Exists():
			m = l.fields(specifier.Field("body"), m) // an anonymous member
			continue
		}
		typ := l.specifier(specifier, "")
		l.Unevaluated(func() ir.ExprID { return l.Node(n.Find("bitfield_clause").Child(0)) })
		for declarator := range n.Fields("declarator") {
			if d := l.declarator(declarator, typ); d.name.Text() != "" {
				m.fields = append(m.fields, field{d.name.Text(), n.Text(), d.typ})
			}
		}
	}
	return m
}

// declareMembers fills the open struct.
func (l *lowerer) declareMembers(m members) {
	for _, f := range m.fields {
		if f.typ == 0 {
			f.typ = l.Union() // says nothing, but only a field with a type has a position
		}
		outer := l.Within(f.written)
		l.Bind(ir.Declare, f.name, f.typ, 0)
		l.Resume(outer)
	}
	for i, list := range m.lists {
		m.lists[i] = l.Spread(l.Cast(0, list))
	}
	l.AddBases(l.Current(), m.lists...)
}
