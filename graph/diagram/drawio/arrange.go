package drawio

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

const (
	grid         = 10
	rowTolerance = 20 // between the centres of shapes in one row
	fallbackGap  = 20 // in a row whose shapes overlap
)

func (c *cell) geometry() *node { return c.geometries()[0] }

func (n *node) number(name string) float64 {
	value, _ := number(n.get(name)) // the document is valid, and what is absent is zero
	return value
}

func (n *node) setNumber(name string, value float64) bool {
	value = math.Round(value*100)/100 + 0 // adding zero turns -0 into 0
	return value != n.number(name) && n.set(name, strconv.FormatFloat(value, 'f', -1, 64))
}

// isFree reports whether a vertex has a position of its own. Ports, edge labels and the
// rows of tables and lists are placed by their parents.
func (c *cell) isFree() bool {
	if !c.isVertex() || c.geometry().get("relative") == "1" {
		return false
	}
	parent := c.parent.style()
	return parent.get("childLayout") == "" && parent.get("shape") != "tableRow"
}

func snapToGrid(p *page, touched func(*cell)) {
	for _, c := range p.cells {
		var placed []*node
		if c.isFree() {
			placed = append(placed, c.geometry())
		} else if c.isEdge() {
			placed = slices.DeleteFunc(c.geometry().elements("mxPoint"), func(n *node) bool { return n.get("as") == "offset" })
			for _, list := range c.geometry().elements("Array") {
				placed = append(placed, list.elements("mxPoint")...)
			}
		}
		for _, n := range placed {
			for _, axis := range [...]string{"x", "y"} {
				if n.setNumber(axis, math.Round(n.number(axis)/grid)*grid) {
					touched(c)
				}
			}
		}
	}
}

func removeWaypoints(p *page, touched func(*cell)) {
	for _, c := range p.cells {
		if c.isEdge() {
			g := c.geometry()
			before := len(g.children)
			g.children = slices.DeleteFunc(g.children, func(n *node) bool { return n.name == "Array" && n.get("as") == "points" })
			if len(g.children) < before {
				touched(c)
			}
		}
	}
}

type box struct {
	*cell
	left, width, middle, height float64
}

func (b box) covers(other box) bool {
	return b.left <= other.left && other.left+other.width <= b.left+b.width && b.height >= other.height && b.width > other.width
}

// spaceRows evens the gaps in each row of siblings. A row's ends stay where they are.
func spaceRows(p *page, touched func(*cell)) {
	siblings := map[*cell][]box{}
	for _, c := range p.cells {
		if c.isFree() && c.isShape() {
			g := c.geometry()
			siblings[c.parent] = append(siblings[c.parent], box{c, g.number("x"), g.number("width"), g.number("y") + g.number("height")/2, g.number("height")})
		}
	}
	for _, boxes := range siblings {
		slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(a.middle, b.middle) })
		for len(boxes) > 0 {
			n := 1
			for n < len(boxes) && boxes[n].middle-boxes[0].middle <= rowTolerance {
				n++
			}
			spaceRow(boxes[:n], touched)
			boxes = boxes[n:]
		}
	}
}

func spaceRow(boxes []box, touched func(*cell)) {
	slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Or(cmp.Compare(a.left, b.left), cmp.Compare(b.width, a.width)) })
	var row []box
	var filled float64
	for i, b := range boxes {
		if i+1 == len(boxes) || !b.covers(boxes[i+1]) { // a backdrop is no member of the row on it
			row, filled = append(row, b), filled+b.width
		}
	}
	if len(row) < 3 {
		return
	}
	last, x := row[len(row)-1], row[0].left
	gap := (last.left + last.width - x - filled) / float64(len(row)-1)
	if gap < 0 {
		gap = fallbackGap
	}
	for _, b := range row {
		if b.geometry().setNumber("x", x) {
			touched(b.cell)
		}
		x += b.width + gap
	}
}
