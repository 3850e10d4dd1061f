package drawio

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// node is an element or, with no name, whatever lies between elements. It keeps its
// source, so that writing it changes only the attributes that were set.
type node struct {
	name       string
	attributes []attribute
	children   []*node
	text       string // decoded, of character data
	tail       string // the source after the last attribute; all of it, if this is no element
	end        string // the source of the end tag
	offset     int    // where it starts in the source
}

type attribute struct {
	name, value string
	source      string // with the white space before it
}

func (n *node) lookup(name string) (string, bool) {
	for _, a := range n.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

func (n *node) get(name string) string {
	value, _ := n.lookup(name)
	return value
}

// set reports whether the value is a new one.
func (n *node) set(name, value string) bool {
	if n.get(name) == value {
		return false
	}
	fresh := attribute{name, value, " " + name + `="` + EscapeXML(value) + `"`}
	if i := slices.IndexFunc(n.attributes, func(a attribute) bool { return a.name == name }); i >= 0 {
		n.attributes[i] = fresh
	} else {
		n.attributes = append(n.attributes, fresh)
	}
	return true
}

// elements returns the child elements with a name, or all of them for "".
func (n *node) elements(name string) []*node {
	var found []*node
	for _, child := range n.children {
		if child.name != "" && (name == "" || child.name == name) {
			found = append(found, child)
		}
	}
	return found
}

func (n *node) content() string {
	var b strings.Builder
	for _, child := range n.children {
		b.WriteString(child.text)
	}
	return strings.TrimSpace(b.String())
}

func (n *node) write(b *strings.Builder) {
	if n.name != "" {
		b.WriteString("<" + n.name)
	}
	for _, a := range n.attributes {
		b.WriteString(a.source)
	}
	b.WriteString(n.tail)
	for _, child := range n.children {
		child.write(b)
	}
	b.WriteString(n.end)
}

func (n *node) String() string {
	var b strings.Builder
	n.write(&b)
	return b.String()
}

// EscapeXML returns text as the value of an attribute.
func EscapeXML(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
	return b.String()
}

var errDoctype = errors.New("a DOCTYPE or other declaration is not allowed, since it can define entities; remove it")

// parser builds a tree. After a failure it holds what it had read.
type parser struct {
	source  string
	count   *int    // of the nodes in all pages together
	lenient bool    // an end tag also closes the open elements inside its own
	open    []*node // the document, then the elements that have not ended
	read    int     // the end of the last whole token
	cut     bool    // the source ends inside a token or an element
	closed  int     // how many end tags leniency supplied
}

func (p *parser) parse() (*node, error) {
	document := &node{}
	p.open = []*node{document}
	decoder := xml.NewDecoder(strings.NewReader(p.source))
	// The source is text already, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	for {
		token, err := decoder.RawToken()
		switch syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); {
		case errors.Is(err, io.EOF) && len(p.open) == 1:
			return document, nil
		case errors.Is(err, io.EOF):
			p.cut, err = true, fmt.Errorf("the text ends inside <%.40s>", p.open[len(p.open)-1].name)
		case isSyntax:
			p.cut, err = strings.HasPrefix(syntax.Msg, "unexpected EOF"), fmt.Errorf("%.120s", syntax.Msg)
		case err == nil:
			end := int(decoder.InputOffset())
			err = p.add(token, p.source[p.read:end])
			p.read = end
		}
		if err != nil {
			line, column := decoder.InputPos()
			return document, fmt.Errorf("line %d, column %d: %w", line, column, err)
		}
	}
}

func (p *parser) add(token xml.Token, source string) error {
	parent, n := p.open[len(p.open)-1], &node{tail: source, offset: p.read}
	if _, ends := token.(xml.EndElement); !ends {
		if *p.count++; *p.count > maxNodes {
			return fmt.Errorf("there are over %d elements and texts; split the document", maxNodes)
		}
	}
	switch token := token.(type) {
	case xml.Directive:
		return errDoctype
	case xml.EndElement:
		return p.close(qualified(token.Name), source)
	case xml.CharData:
		if n.text = string(token); len(p.open) == 1 && strings.TrimSpace(n.text) != "" {
			return fmt.Errorf("the text %.30q is outside the root element", strings.TrimSpace(n.text))
		}
	case xml.StartElement:
		if len(p.open) > maxDepth {
			return fmt.Errorf("elements are nested over %d deep", maxDepth)
		}
		if err := n.start(token); err != nil {
			return err
		}
		p.open = append(p.open, n)
	}
	parent.children = append(parent.children, n)
	return nil
}

// start splits the source of a start tag, which is in tail, among the attributes.
func (n *node) start(tag xml.StartElement) error {
	n.name = qualified(tag.Name)
	n.tail = n.tail[1+len(n.name):]
	seen := make(map[xml.Name]bool, 8)
	for _, a := range tag.Attr {
		if seen[a.Name] {
			return fmt.Errorf("<%.40s> has the attribute %.40s twice", n.name, a.Name.Local)
		}
		seen[a.Name] = true
		opening := strings.IndexAny(n.tail, `"'`)
		end := opening + 2 + strings.IndexByte(n.tail[opening+1:], n.tail[opening])
		if n.tail[0] > ' ' {
			return fmt.Errorf("<%.40s> needs a space before the attribute %.40s", n.name, a.Name.Local)
		}
		n.attributes = append(n.attributes, attribute{qualified(a.Name), a.Value, n.tail[:end]})
		n.tail = n.tail[end:]
	}
	return nil
}

func (p *parser) close(name, source string) error {
	last := len(p.open) - 1
	at := last
	for p.lenient && at > 0 && p.open[at].name != name {
		at--
	}
	switch {
	case last == 0 || at == 0:
		return fmt.Errorf("</%.40s> closes nothing", name)
	case p.open[at].name != name:
		return fmt.Errorf("</%.40s> comes while <%.40s> is open", name, p.open[at].name)
	}
	p.closeDownTo(at + 1)
	p.open[at].end, p.open = source, p.open[:at]
	return nil
}

// closeDownTo supplies end tags until only depth nodes are open.
func (p *parser) closeDownTo(depth int) {
	for _, n := range p.open[depth:] {
		n.end = "</" + n.name + ">"
		p.closed++
	}
	p.open = p.open[:depth]
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
