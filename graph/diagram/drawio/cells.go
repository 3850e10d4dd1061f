package drawio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (d *document) cellFault(p *page, c *cell, code Code, attribute, format string, args ...any) {
	fault := Errorf(code, "cell %.80q %s", c.id, fmt.Sprintf(format, args...))
	fault.CellID, fault.Attribute = fmt.Sprintf("%.80s", c.id), attribute
	d.pageFault(p, fault)
}

// checkModel reads a page's cells, and checks each and their links.
func (d *document) checkModel(p *page) {
	roots := p.model.elements("root")
	if len(roots) != 1 {
		d.pageFault(p, Errorf(InvalidGraphRoot, "<mxGraphModel> has %d <root>; it needs one", len(roots)))
		return
	}
	p.byID = map[string]*cell{}
	for i, element := range roots[0].elements("") {
		d.readCell(p, i, element)
	}
	for _, c := range p.cells {
		c.parent = p.byID[c.get("parent")]
		d.checkCell(p, c)
	}
	d.checkBase(p)
	d.checkAncestry(p)
}

func (d *document) readCell(p *page, position int, element *node) {
	c := &cell{node: element, id: element.get("id"), label: element.get("value")}
	inner := element.elements("mxCell")
	switch wraps := element.name == "object" || element.name == "UserObject"; {
	case wraps && len(inner) == 1:
		c.node, c.label = inner[0], element.get("label")
		own := c.get("id")
		if c.id = cmp.Or(c.id, own); own != "" && own != c.id {
			d.cellFault(p, c, AmbiguousCellID, "id", "wraps an <mxCell> with the id %.80q; keep only the wrapper's", own)
		}
	case element.name != "mxCell":
		d.pageFault(p, Errorf(InvalidGraphCell, "element %d of <root> is <%.40s> with %d <mxCell>; it must be an <mxCell>, or an <object> or <UserObject> around one",
			position+1, element.name, len(inner)))
		return
	}
	if c.elements("mxCell") != nil {
		d.cellFault(p, c, InvalidGraphCell, "", "has an <mxCell> inside it; make that a child of <root>, with a parent attribute")
	}
	switch {
	case strings.TrimSpace(c.id) == "":
		fault := Errorf(MissingCellID, "element %d of <root> has no id; give it one that is unique in the page", position+1)
		fault.Attribute = "id"
		d.pageFault(p, fault)
	case p.byID[c.id] != nil:
		d.cellFault(p, c, DuplicateCellID, "id", "is defined twice; ids must be unique in a page")
	default:
		p.byID[c.id] = c
	}
	p.cells = append(p.cells, c)
}

func (d *document) checkCell(p *page, c *cell) {
	for _, link := range [...]string{"parent", "source", "target"} {
		if id := c.get(link); id != "" && p.byID[id] == nil {
			d.cellFault(p, c, DanglingCellReference, link, "has the %s %.80q, which is not in the page", link, id)
		}
	}
	if c.isVertex() && c.isEdge() {
		d.cellFault(p, c, InvalidCellType, "", "is both a vertex and an edge; keep one")
	}
	geometries := c.geometries()
	if (c.isVertex() || c.isEdge()) && len(geometries) != 1 {
		d.cellFault(p, c, InvalidCellGeometry, "", `has %d <mxGeometry as="geometry">; it needs one`, len(geometries))
	}
	for _, g := range geometries {
		d.checkNumbers(p, c, g)
	}
}

// checkNumbers checks a geometry, and the points and rectangles in it.
func (d *document) checkNumbers(p *page, c *cell, n *node) {
	for _, name := range [...]string{"x", "y", "width", "height"} {
		text, given := n.lookup(name)
		switch value, ok := number(text); {
		case given && !ok:
			d.cellFault(p, c, InvalidGeometryValue, name, "has %s=%.40q in <%.40s>; it must be a finite number", name, text, n.name)
		case value < 0 && (name == "width" || name == "height"):
			d.cellFault(p, c, InvalidGeometryValue, name, "has %s=%.40q; a size cannot be negative", name, text)
		}
	}
	for _, child := range n.elements("") {
		d.checkNumbers(p, c, child)
	}
}

// number reads a finite decimal number.
func number(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	return value, true
}

// checkBase finds the root cell and a layer. Every other cell needs a parent.
func (d *document) checkBase(p *page) {
	structural := func(c *cell) bool { return !c.isVertex() && !c.isEdge() }
	var root *cell
	if i := slices.IndexFunc(p.cells, func(c *cell) bool { return structural(c) && c.get("parent") == "" }); i >= 0 {
		root = p.cells[i]
	}
	if root == nil || !slices.ContainsFunc(p.cells, func(c *cell) bool { return structural(c) && c.parent == root }) {
		d.pageFault(p, Errorf(InvalidBaseCells, `<root> needs a root cell and a layer, such as <mxCell id="0"/><mxCell id="1" parent="0"/>`))
	}
	for _, c := range p.cells {
		if c != root && c.get("parent") == "" {
			d.cellFault(p, c, MissingParent, "parent", "has no parent; name its layer or container")
		}
	}
}

// checkAncestry reports each cycle of parents once.
func (d *document) checkAncestry(p *page) {
	reachedFrom := make(map[*cell]*cell, len(p.cells))
	for _, start := range p.cells {
		c := start
		for ; c != nil && reachedFrom[c] == nil; c = c.parent {
			reachedFrom[c] = start
		}
		if c != nil && reachedFrom[c] == start {
			d.cellFault(p, c, CyclicParent, "parent", "is its own ancestor; its parents must lead to a layer")
		}
	}
}
