package web

import (
	"strings"
)

// stretch is a half-open run of bytes of a template.
type stretch struct{ start, end int }

// tag opens or closes an element.
type tag struct {
	name       stretch
	attributes []attribute
	closes     bool // </p>
	empty      bool // <p />
}

// attribute is `name="value"`, or just one of the two: `disabled`, `{...rest}`.
type attribute struct {
	name, value stretch
	holes       []stretch // the expressions in the value, where braces hold them
	whole       bool      // the value is one hole
}

// holing is where the attributes of a language have expressions in braces.
type holing uint8

const (
	noHoles     holing = iota
	bareHoles          // href={link}
	quotedHoles        // also href="/users/{id}"
)

func (p *page) text(s stretch) string { return p.Source[s.start:s.end] }

func (p *page) rest() string { return p.Source[p.at:] }

func (p *page) sees(text string) bool { return strings.HasPrefix(p.rest(), text) }

const spaces = " \t\r\n\f"

func (p *page) trim(s stretch) stretch {
	s.start = s.end - len(strings.TrimLeft(p.text(s), spaces))
	s.end = s.start + len(strings.TrimRight(p.text(s), spaces))
	return s
}

// isBlank reports whether code has nothing but comments.
func (p *page) isBlank(s stretch) bool {
	for code := p.text(s); ; {
		switch code = strings.TrimLeft(code, spaces); {
		case strings.HasPrefix(code, "/*"):
			_, code, _ = strings.Cut(code[2:], "*/")
		case strings.HasPrefix(code, "//"):
			_, code, _ = strings.Cut(code, "\n")
		default:
			return code == ""
		}
	}
}

// seek moves to the next of some bytes, and reports whether there is one.
func (p *page) seek(bytes string) bool {
	i := strings.IndexAny(p.rest(), bytes)
	if i < 0 {
		i = len(p.rest())
	}
	p.at += i
	return p.at < len(p.Source)
}

func (p *page) skipSpaces() { p.at = len(p.Source) - len(strings.TrimLeft(p.rest(), spaces)) }

// enclosed moves past the opening that is here and its closing, and returns what they hold. If
// nothing closes it, that is reported, and the template has been read.
func (p *page) enclosed(opening, closing string) stretch {
	start := p.at + len(opening)
	length := strings.Index(p.Source[start:], closing)
	if length < 0 {
		return p.unclosed(p.at, opening)
	}
	p.at = start + length + len(closing)
	return stretch{start, start + length}
}

func (p *page) unclosed(at int, opening string) stretch {
	p.Diagnose(at, "nothing closes this "+opening)
	p.at = len(p.Source)
	return stretch{p.at, p.at}
}

// readTag reads what starts at a `<`. It reports false for a comment, and for a sign in text.
func (p *page) readTag(holes holing) (t tag, ok bool) {
	if p.sees("<!--") {
		p.enclosed("<!--", "-->")
		return t, false
	}
	start := p.at
	if p.at++; p.sees("/") {
		p.at, t.closes = p.at+1, true
	}
	if p.at == len(p.Source) || !isLetter(p.Source[p.at]) && !p.sees(">") {
		return t, false
	}
	t.name.start = p.at
	p.seek(spaces + "/>")
	for t.name.end = p.at; ; {
		switch p.skipSpaces(); {
		case p.at == len(p.Source):
			p.unclosed(start, "tag")
			return t, false
		case p.sees(">"):
			p.at++
			return t, true
		case p.sees("/"):
			p.at++
			t.empty = p.sees(">")
		default:
			t.attributes = append(t.attributes, p.readAttribute(holes))
		}
	}
}

func (p *page) readAttribute(holes holing) (a attribute) {
	if a.name = (stretch{p.at, p.at}); holes != noHoles && p.sees("{") {
		a.value = p.braced()
		a.holes, a.whole = []stretch{a.value}, true
		return a
	}
	p.at++
	p.seek(spaces + "/>=")
	a.name.end = p.at
	if p.skipSpaces(); !p.sees("=") {
		return a
	}
	p.at++
	p.skipSpaces()
	if holes == bareHoles && p.sees("`") {
		a.value = p.enclosed("`", "`")
		a.holes, a.whole = []stretch{{max(a.name.end, a.value.start-1), p.at}}, true
		return a
	}
	ends, quoted := spaces+">", p.sees(`"`) || p.sees("'")
	if quoted {
		ends, p.at = p.rest()[:1], p.at+1
	}
	if a.value.start = p.at; holes == quotedHoles || holes == bareHoles && !quoted {
		ends += "{"
	}
	for p.seek(ends) && p.sees("{") {
		if a.holes = append(a.holes, p.braced()); !quoted && p.sees("/>") {
			break
		}
	}
	if a.value.end = p.at; quoted && p.at < len(p.Source) {
		p.at++
	}
	a.whole = len(a.holes) == 1 && a.holes[0] == stretch{a.value.start + 1, a.value.end - 1}
	return a
}

func (p *page) find(t tag, name string) (attribute, bool) {
	for _, a := range t.attributes {
		if p.text(a.name) == name {
			return a, true
		}
	}
	return attribute{}, false
}

func (p *page) has(t tag, name string) bool {
	_, found := p.find(t, name)
	return found
}

func (p *page) valueOf(t tag, name string) string {
	a, _ := p.find(t, name)
	return p.text(a.value)
}

// rawText returns the content of an element that holds no markup, and passes its closing tag.
func (p *page) rawText(t tag) stretch {
	if t.empty {
		return stretch{p.at, p.at}
	}
	content := p.enclosed("", "</"+p.text(t.name))
	if p.at = content.end; p.at == len(p.Source) {
		return content
	}
	p.readTag(noHoles)
	return content
}

// nesting is the elements and blocks that are open, each with the glue that ends its code.
type nesting struct {
	open  []opened
	count map[string]int
}

type opened struct {
	name, ending string
	at           int
}

func (n *nesting) push(o opened) {
	if n.count == nil {
		n.count = map[string]int{}
	}
	n.open = append(n.open, o)
	n.count[o.name]++
}

// closeTo ends all but some number of the outermost.
func (n *nesting) closeTo(p *page, depth int) {
	for len(n.open) > depth {
		last := n.open[len(n.open)-1]
		n.open = n.open[:len(n.open)-1]
		n.count[last.name]--
		p.Glue(last.ending)
	}
}

// reach ends what is open within the innermost of a name, as HTML ends an `<li>`. It reports whether there is one.
func (n *nesting) reach(p *page, name string) bool {
	for n.count[name] > 0 && n.open[len(n.open)-1].name != name {
		n.closeTo(p, len(n.open)-1)
	}
	return n.count[name] > 0
}

// close ends the innermost of a name, and reports whether there is one.
func (n *nesting) close(p *page, name string) bool {
	found := n.reach(p, name)
	if found {
		n.closeTo(p, len(n.open)-1)
	}
	return found
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isCapital(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	voidElements = set("area base br col embed hr img input link meta param source track wbr")
	// elements are those of HTML, SVG and MathML, and so no components.
	elements = set(`a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption cite code col colgroup
		data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr
		html i iframe img input ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup option output p param
		picture pre progress q rp rt ruby s samp script search section select slot small source span strong style sub summary sup table tbody td
		template textarea tfoot th thead time title tr track u ul var video wbr
		svg animate circle clipPath defs desc ellipse filter foreignObject g image line linearGradient marker mask metadata path pattern polygon
		polyline radialGradient rect stop switch symbol text textPath tspan use view math mi mn mo mrow ms mtext`)
)
