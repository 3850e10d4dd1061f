package web

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
)

// Expressions may hold markup, so all markup is written as an expression: an array of what it runs.
func writeAstro(p *page) {
	p.extension, p.component = ".ts", ecmascript.Component{Props: "Astro.props", PropsType: "Props", SeesScript: true}
	for p.skipSpaces(); p.sees("<!--"); p.skipSpaces() {
		p.enclosed("<!--", "-->")
	}
	if p.sees("---") {
		p.write("", p.enclosed("---", "\n---"), "\n;")
	}
	p.startMarkup()
	a := astro{page: p}
	for p.at < len(p.Source) {
		p.Glue("[")
		a.markup()
		p.Glue("];")
	}
	for _, s := range a.scripts { // each is a module of the browser's
		p.Glue("{")
		if source, found := p.find(s.tag, "src"); found && strings.HasPrefix(p.text(source.value), ".") {
			p.Glue("import ")
			p.key(p.text(source.value), source.value)
			p.Glue(";")
		}
		p.script(s.tag, s.content)
		p.Glue("}")
	}
}

type astro struct {
	*page
	depth   int // of expressions in markup
	scripts []astroScript
}

type astroScript struct {
	tag
	content stretch
}

// maxNesting bounds how deep markup and expressions lie within each other.
const maxNesting = 200

// markup writes the items of an array for one element, or for the text up to the next tag.
func (a *astro) markup() {
	var within nesting
	for a.seek("<{") {
		if a.sees("{") {
			a.Glue("[")
			a.expression()
			a.Glue("\n],")
			continue
		}
		t, ok := a.readTag(bareHoles)
		switch name := a.text(t.name); {
		case !ok:
		case t.closes:
			within.close(a.page, name)
		case name == "script":
			a.element(t)
			a.scripts = append(a.scripts, astroScript{t, a.rawText(t)})
		case name == "style" || a.has(t, "is:raw"):
			a.element(t)
			a.rawText(t)
		default:
			if a.element(t); !t.empty && !voidElements[name] {
				within.push(opened{name: name})
			}
		}
		if len(within.open) == 0 {
			return
		}
	}
}

func (a *astro) element(t tag) {
	name := a.text(t.name)
	isComponent := (isCapital(name) || strings.Contains(name, ".")) && a.isPath(t.name) && name != "Fragment"
	switch {
	case name == "Astro.self":
		a.Glue(ecmascript.Tag, "(")
		a.Respell(ecmascript.Self, t.name.start, t.name.end)
		a.Glue(",{")
	case isComponent:
		a.write(ecmascript.Tag+"(", t.name, ",{")
	}
	for _, each := range t.attributes {
		if a.text(each.name) == "set:html" && each.whole && !a.isBlank(each.holes[0]) && !isComponent {
			a.write(ir.Unescaped+"((", each.holes[0], "\n)),")
			continue
		} else if isComponent {
			a.prop(each.name, each)
			continue
		}
		for _, hole := range each.holes {
			a.write("[", hole, "\n],")
		}
	}
	if isComponent {
		a.Glue("}),")
	}
}

// expression writes the code in the braces that are here, with the elements in it.
func (a *astro) expression() {
	opening := a.at
	if a.depth++; a.depth > maxNesting {
		a.Diagnose(opening, "nested too deeply")
		a.at = len(a.Source)
	}
	defer func() { a.depth-- }()
	c, copied, afterElement := cursor{src: a.Source, at: a.at + 1}, a.at+1, false
	for c.at < len(c.src) {
		rest := c.src[c.at:]
		inTemplate := len(c.open) > 0 && c.open[len(c.open)-1] == '`'
		switch {
		case len(c.open) == 0 && rest[0] == '}':
			a.Copy(copied, c.at)
			a.at = c.at + 1
			return
		case !inTemplate && (!c.operand || afterElement) && len(rest) > 1 && rest[0] == '<' && (isLetter(rest[1]) || rest[1] == '>' || rest[1] == '!'):
			if a.Copy(copied, c.at); afterElement { // elements may stand side by side
				a.Glue("+")
			}
			a.at = c.at
			a.Glue("[")
			a.markup()
			a.Glue("]")
			c.at, copied, c.operand, afterElement = a.at, a.at, true, true
		default:
			afterElement = afterElement && rest[0] <= ' '
			c.step()
		}
	}
	a.unclosed(opening, "{")
}
