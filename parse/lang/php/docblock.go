package php

import (
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// docblock is a `/** … */` comment, cut into its tags.
type docblock struct {
	node syntax.Node
	tags []tag
}

// tag is `@name text`. The prefixes of analysers are left off its name.
type tag struct {
	name, text string
	precise    bool // it had such a prefix
}

// docblockOf reads the docblock just before n, or just after its attributes.
func docblockOf(n syntax.Node) docblock {
	comment := n.Field("attributes").Next()
	if comment.Kind() != "comment" {
		comment = n.Previous()
	}
	for comment.Kind() == "comment" && !strings.HasPrefix(comment.Text(), "/**") {
		comment = comment.Previous()
	}
	if comment.Kind() != "comment" {
		return docblock{}
	}
	return readDocblock(comment)
}

func readDocblock(comment syntax.Node) docblock {
	doc, text := docblock{node: comment}, comment.Text()
	if !strings.Contains(text, "@") {
		return doc
	}
	continued := false
	for line := range strings.Lines(strings.TrimSuffix(text, "*/")) {
		line = strings.TrimSpace(strings.TrimLeft(line, " \t/*"))
		if !strings.HasPrefix(line, "@") {
			if continued {
				last := &doc.tags[len(doc.tags)-1]
				last.text += " " + line
				continued = isUnclosed(last.text)
			}
			continue
		}
		for more := true; more; { // one line may hold several
			var rest string
			line, rest, more = strings.Cut(line[1:], " @")
			end := strings.IndexAny(line+" ", " \t(")
			name := strings.TrimPrefix(strings.TrimPrefix(line[:end], "phpstan-"), "psalm-")
			doc.tags = append(doc.tags, tag{name, strings.TrimSpace(line[end:]), len(name) < end})
			line, continued = "@"+rest, isUnclosed(line)
		}
	}
	return doc
}

func isUnclosed(text string) bool {
	const maxTag = 4096
	opened := strings.Count(text, "(") + strings.Count(text, "{") + strings.Count(text, "<")
	closed := strings.Count(text, ")") + strings.Count(text, "}") + strings.Count(text, ">") - strings.Count(text, "=>")
	return opened > closed && len(text) < maxTag
}

// all yields the text of each tag whose name starts so.
func (d docblock) all(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range d.tags {
			if strings.HasPrefix(t.name, prefix) && !yield(t.text) {
				return
			}
		}
	}
}

// documented returns the type that a tag gives a variable, or that it gives alone.
func (l *lowerer) documented(d docblock, name, variable string) (typ ir.ExprID, text string) {
	for _, t := range d.tags {
		if t.name != name || typ != 0 && !t.precise || variable != "" && name != "var" && !strings.Contains(t.text, variable) {
			continue
		}
		if found, written, subject := l.typeAndVariable(t.text, d.node); found != 0 && (variable == "" || subject == variable || subject == "" && name == "var") {
			typ, text = found, written
		}
	}
	return typ, text
}

// typeAndVariable reads `Type $name` or `$name Type`.
func (l *lowerer) typeAndVariable(text string, at syntax.Node) (typ ir.ExprID, written, variable string) {
	p := typeParser{lowerer: l, text: text, at: at}
	if strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "$this") {
		variable = p.word()
	}
	start := p.rest()
	typ = p.union()
	written = strings.TrimSpace(start[:len(start)-len(p.text)])
	if p.text = strings.TrimLeft(p.text, " \t&."); variable == "" && strings.HasPrefix(p.text, "$") {
		variable = p.word()
	}
	return typ, written, variable
}

// templates declares the type parameters and the aliases that a docblock lists.
func (l *lowerer) templates(d docblock) {
	outer := len(l.class.types)
	for _, t := range d.tags {
		p, kind := typeParser{lowerer: l, text: t.text, at: d.node}, ir.TypeParam
		switch t.name {
		case "template", "template-covariant", "template-contravariant":
		case "type":
			kind = ir.Alias
		case "import-type": // an alias of another class's, which is not followed
			l.class.types = append(l.class.types, namedType{name: p.word()})
			continue
		default:
			continue
		}
		name := p.word()
		if kind == ir.Alias {
			p.take("=")
			typ := p.union()
			l.class.types = append(l.class.types, namedType{name, typ})
			continue
		}
		if name == "" || slices.ContainsFunc(l.class.types[outer:], func(t namedType) bool { return t.name == name }) {
			continue
		}
		id := l.Open(ir.Decl{Kind: kind, Name: l.Str(name), Pos: l.PosOf(name)})
		if p.take("of ") || p.take("as ") {
			if bound := p.union(); bound != 0 {
				l.Decl(id).Bases = l.List(bound)
			}
		}
		l.Leave()
		l.class.types = append(l.class.types, namedType{name, l.Declared(id)})
	}
}

// magicMembers declares the members of a class that only its docblock lists.
func (l *lowerer) magicMembers(d docblock, written func(name string) bool) {
	for text := range d.all("property") {
		if typ, _, name := l.typeAndVariable(text, d.node); name != "" && typ != 0 {
			l.Bind(ir.Declare, name, typ, 0)
		}
	}
	for text := range d.all("method") {
		p, flags := typeParser{lowerer: l, text: text, at: d.node}, ir.Stub
		var result ir.ExprID
		if p.take("static ") {
			flags |= ir.Static
			result = l.SelfType()
		}
		if ahead := p; ahead.word() == "" || !strings.HasPrefix(ahead.text, "(") {
			result = p.union()
		}
		if name := p.word(); name != "" && !written(name) {
			l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(name), Pos: l.PosOf(name), Flags: flags, Type: result})
			l.Leave()
		}
	}
}

// annotations pushes the tags that name a class and take arguments, as `@Route("/a")` does.
func (l *lowerer) annotations(d docblock) {
	for _, t := range d.tags {
		if t.name != "" && t.name[0] >= 'A' && t.name[0] <= 'Z' && strings.HasPrefix(t.text, "(") {
			p := typeParser{lowerer: l, text: t.text[1:], at: d.node}
			class := l.className(t.name, d.node)
			annotation := l.New(class, p.annotationItems(")")...)
			l.Push(annotation)
		}
	}
}

// annotationItems reads `"a", key="b", other={"c"}` up to a closing bracket.
func (p *typeParser) annotationItems(closing string) []ir.ExprID {
	mark := p.Height()
	for p.depth++; p.depth < maxTypeDepth && !p.take(closing) && p.text != ""; p.take(",") {
		before, key := len(p.text), *p
		name := key.word()
		if name != "" && key.take("=") {
			p.text = key.text
		}
		var value ir.ExprID
		if text, ok := p.quoted(); ok {
			value = p.String(text)
		} else if p.take("{") {
			value = p.Literal(arrayType, p.annotationItems("}")...)
		} else if p.word(); len(p.text) == before {
			p.text = p.text[min(1, before):]
		}
		if name != "" {
			value = p.Named("$"+name, value)
		}
		p.Push(value)
	}
	p.depth--
	return p.Pop(mark)
}
