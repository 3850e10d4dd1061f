package drawio

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"
)

// document is a parsed text, with what is wrong with it.
type document struct {
	tree      *node
	pages     []*page
	faults    []Diagnostic
	omitted   int // faults past maxDiagnostics
	nodeCount int
	inflated  int64
}

type page struct {
	index int
	id    string
	model *node // nil if the page is blank or unreadable
	cells []*cell
	byID  map[string]*cell
}

// cell is an mxCell, with the id and label that its wrapper may carry.
type cell struct {
	*node
	id, label string
	parent    *cell
}

func (c *cell) isVertex() bool { return c.get("vertex") == "1" }
func (c *cell) isEdge() bool   { return c.get("edge") == "1" }

func (c *cell) geometries() []*node {
	var found []*node
	for _, g := range c.elements("mxGeometry") {
		if g.get("as") == "geometry" {
			found = append(found, g)
		}
	}
	return found
}

// Validate checks a document. The result has no XML, unless a page was compressed: then
// it has the document with every page plain.
func Validate(text string) Result {
	d := load(text)
	r := d.result()
	if r.OK && d.inflated > 0 {
		r.XML = d.tree.String()
	}
	return r
}

// admit returns the text to parse, or why there is none.
func admit(text string) (string, []Diagnostic) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if n := utf8.RuneCountInString(text); n > MaxCharacters {
		return "", []Diagnostic{Errorf(InputTooLarge, "xml has %d characters, and the limit is %d; pass fewer pages, or compress them", n, MaxCharacters)}
	}
	if strings.TrimSpace(text) == "" {
		return "", []Diagnostic{Errorf(EmptyXML, "xml is empty; pass the text of a .drawio file")}
	}
	return text, nil
}

func load(text string) *document {
	d := &document{}
	if text, d.faults = admit(text); d.faults != nil {
		return d
	}
	p := parser{source: text, count: &d.nodeCount}
	tree, err := p.parse()
	if err != nil {
		d.fault(parseFault(err, p.cut))
		return d
	}
	d.read(tree)
	return d
}

func parseFault(err error, cut bool) Diagnostic {
	switch {
	case errors.Is(err, errDoctype):
		return Errorf(UnsupportedDoctype, "%v", err)
	case cut:
		return Errorf(XMLParseError, "%v; repair_drawio closes a document that was cut off", err)
	}
	return Errorf(XMLParseError, "%v", err)
}

func (d *document) fault(diagnostic Diagnostic) {
	if len(d.faults) < maxDiagnostics {
		d.faults = append(d.faults, diagnostic)
	} else {
		d.omitted++
	}
}

func (d *document) pageFault(p *page, diagnostic Diagnostic) {
	diagnostic.PageIndex, diagnostic.PageID = &p.index, fmt.Sprintf("%.80s", p.id)
	diagnostic.Message = fmt.Sprintf("page %d: %s", p.index, diagnostic.Message)
	d.fault(diagnostic)
}

func (d *document) result() Result {
	r := Report(d.faults...)
	if d.omitted > 0 {
		r.Diagnostics = append(r.Diagnostics, Diagnostic{Code: DiagnosticsOmitted, Severity: Info,
			Message: fmt.Sprintf("%d more errors are not listed; fix these and validate again", d.omitted)})
	}
	if d.pages != nil {
		r.Stats = &Stats{PageCount: len(d.pages)}
		for _, p := range d.pages {
			r.Stats.CellCount += len(p.cells)
		}
	}
	return r
}

func (d *document) read(tree *node) {
	d.tree = tree
	switch roots := tree.elements(""); {
	case len(roots) != 1:
		d.fault(Errorf(XMLParseError, "there are %d root elements; a document has one, <mxfile> or <mxGraphModel>", len(roots)))
	case roots[0].name == "mxGraphModel":
		d.pages = []*page{{model: roots[0]}}
		d.checkModel(d.pages[0])
	case roots[0].name != "mxfile":
		d.fault(Errorf(InvalidDocumentRoot, "the root is <%.40s>; it must be <mxfile> or <mxGraphModel>", roots[0].name))
	case roots[0].elements("diagram") == nil:
		d.fault(Errorf(InvalidDiagrams, "<mxfile> has no <diagram>; it needs one for each page"))
	default:
		for i, diagram := range roots[0].elements("diagram") {
			p := &page{index: i, id: diagram.get("id")}
			d.pages = append(d.pages, p)
			if d.readPage(p, diagram); p.model != nil {
				d.checkModel(p)
			}
		}
	}
}

// readPage finds a page's model, and puts that of a compressed page in place of its text.
func (d *document) readPage(p *page, diagram *node) {
	content := diagram
	if packed := diagram.content(); packed != "" && diagram.elements("") == nil {
		text, err := d.inflate(packed)
		if err != nil {
			d.pageFault(p, Errorf(InvalidDiagramModel, "%v", err))
			return
		}
		if content, err = (&parser{source: text, count: &d.nodeCount}).parse(); err != nil {
			d.pageFault(p, parseFault(fmt.Errorf("once inflated, %w", err), false))
			return
		}
	}
	models := content.elements("mxGraphModel")
	if len(models) != 1 {
		d.pageFault(p, Errorf(InvalidDiagramModel, "<diagram> holds %d <mxGraphModel>; it needs one, plain or compressed", len(models)))
		return
	}
	if p.model = models[0]; content != diagram {
		diagram.children = models
	}
}

func (d *document) inflate(packed string) (string, error) {
	const notPacked = "the text in <diagram> is not base64 of deflated, percent-encoded XML (%w); put a plain <mxGraphModel> there"
	deflated, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(packed), ""), "="))
	if err != nil {
		return "", fmt.Errorf(notPacked, err)
	}
	// Measuring first keeps a bomb from taking memory.
	size, err := io.Copy(io.Discard, io.LimitReader(flate.NewReader(bytes.NewReader(deflated)), MaxInflated+1-d.inflated))
	if d.inflated += size; d.inflated > MaxInflated {
		return "", fmt.Errorf("the compressed pages inflate to over %d MiB; split the document", MaxInflated>>20)
	}
	var encoded strings.Builder
	if err == nil {
		encoded.Grow(int(size))
		_, err = io.Copy(&encoded, flate.NewReader(bytes.NewReader(deflated)))
	}
	if err != nil {
		return "", fmt.Errorf(notPacked, err)
	}
	text, err := url.PathUnescape(encoded.String())
	if err != nil {
		return "", fmt.Errorf(notPacked, err)
	}
	return text, nil
}
