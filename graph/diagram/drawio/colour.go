package drawio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// colour is red, green and blue, from 0 to 255.
type colour [3]float64

var white, black = colour{255, 255, 255}, colour{}

// parseColour reads #rgb, #rrggbb, or the light one of light-dark(a, b).
func parseColour(text string) (colour, bool) {
	if pair, ok := strings.CutPrefix(text, "light-dark("); ok {
		text, _, _ = strings.Cut(pair, ",")
	}
	digits, ok := strings.CutPrefix(strings.TrimSpace(text), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	n, err := strconv.ParseUint(digits, 16, 24)
	return colour{float64(n >> 16), float64(n >> 8 & 255), float64(n & 255)}, ok && len(digits) == 6 && err == nil
}

func colourOr(text string, fallback colour) colour {
	if c, ok := parseColour(text); ok {
		return c
	}
	return fallback
}

func (c colour) String() string {
	return fmt.Sprintf("#%02X%02X%02X", int(math.Round(c[0])), int(math.Round(c[1])), int(math.Round(c[2])))
}

// over returns the colour as it looks on a backdrop, at an opacity from 0 to 1.
func (c colour) over(backdrop colour, opacity float64) colour {
	for i := range c {
		c[i] = c[i]*opacity + backdrop[i]*(1-opacity)
	}
	return c
}

// contrast returns the ratio that WCAG defines, from 1 to 21.
func contrast(a, b colour) float64 {
	luminance := func(c colour) float64 {
		sum := 0.05
		for i, weight := range [...]float64{0.2126, 0.7152, 0.0722} {
			if v := c[i] / 255; v <= 0.04045 {
				sum += weight * v / 12.92
			} else {
				sum += weight * math.Pow((v+0.055)/1.055, 2.4)
			}
		}
		return sum
	}
	x, y := luminance(a), luminance(b)
	return max(x, y) / min(x, y)
}

// The least contrasts at which a label and a line are left as they are.
const legible, visible = 4.5, 3

// mostUnderlays bounds how many of the shapes before a cell are tried for one that lies under it.
const mostUnderlays = 300

// backdrops returns the colour behind each label, and that under each cell. It follows containers,
// and sees a shape of the same container that lies under a cell's centre.
func (p *page) backdrops() (behind, under map[*cell]colour) {
	type underlay struct {
		x, y, width, height float64
		body                colour
	}
	inside := map[*cell]colour{nil: colourOr(p.model.get("background"), white)} // what a cell's children lie on
	behind, under = map[*cell]colour{}, map[*cell]colour{}
	shapes := map[*cell][]underlay{}
	for _, c := range p.cells {
		var line []*cell
		for a := c; ; a = a.parent {
			if _, known := inside[a]; known {
				break
			}
			line = append(line, a)
		}
		for _, a := range slices.Backward(line) {
			under[a] = inside[a.parent]
			if !a.isVertex() || a.geometry().get("relative") == "1" {
				inside[a], behind[a] = a.surfaces(under[a])
				continue
			}
			g, earlier := a.geometry(), shapes[a.parent]
			own := underlay{x: g.number("x"), y: g.number("y"), width: g.number("width"), height: g.number("height")}
			for _, u := range earlier[max(0, len(earlier)-mostUnderlays):] {
				if x, y := own.x+own.width/2, own.y+own.height/2; u.x <= x && x < u.x+u.width && u.y <= y && y < u.y+u.height {
					under[a] = u.body
				}
			}
			inside[a], behind[a] = a.surfaces(under[a])
			if own.body = inside[a]; a.isShape() {
				shapes[a.parent] = append(earlier, own)
			}
		}
	}
	return behind, under
}

// surfaces returns the colours behind a cell's children and behind its label.
func (c *cell) surfaces(under colour) (body, label colour) {
	s := c.style()
	body, label = under, under
	if fill := s.get("fillColor"); c.isShape() && fill != "none" && fill != "inherit" && (fill != "" || !s.bare()) {
		opacity, given := number(s.get("fillOpacity"))
		if !given {
			opacity = 100
		}
		if s.get("sketch") == "1" && s.get("fillStyle") != "solid" { // strokes, with gaps between them
			opacity *= 0.3
		}
		body = colourOr(fill, white).over(under, min(max(opacity/100, 0), 1))
		if cmp.Or(s.get("verticalLabelPosition"), "middle") == "middle" && cmp.Or(s.get("labelPosition"), "center") == "center" {
			label = body
		}
		if slices.Contains(s, "swimlane") || s.get("shape") == "swimlane" || s.get("shape") == "table" { // only the head is filled
			body = colourOr(s.get("swimlaneFillColor"), under)
		}
	}
	return body, colourOr(s.get("labelBackgroundColor"), label)
}

// mark is the label or the line of a cell, by the style key of its colour.
type mark struct {
	cell *cell
	key  string
}

// standing is what a mark lies on, and how well it stands out from that.
type standing struct {
	backdrop colour
	contrast float64
}

// contrasts returns the standing of each label, of each edge, and of each outline that is all there is to see of its shape.
func (p *page) contrasts() map[mark]standing {
	found := map[mark]standing{}
	behind, under := p.backdrops()
	for _, c := range p.cells {
		s := c.style()
		add := func(key string, backdrop colour) {
			found[mark{c, key}] = standing{backdrop, contrast(colourOr(s.get(key), black), backdrop)}
		}
		if c.isLabelled() {
			add("fontColor", behind[c])
		}
		if s.get("strokeColor") == "none" || !c.isEdge() && !c.isShape() {
			continue
		}
		add("strokeColor", under[c])
		if body, _ := c.surfaces(under[c]); contrast(body, under[c]) > found[mark{c, "strokeColor"}].contrast {
			found[mark{c, "strokeColor"}] = standing{under[c], contrast(body, under[c])}
		}
	}
	return found
}

// keepLegible recolours the labels and lines that a change has made hard to see, such as
// white text whose dark fill is gone, or a black arrow on a page that is now dark.
func (p *page) keepLegible(before map[mark]standing, touched func(*cell)) {
	for m, now := range p.contrasts() {
		pen := black
		if contrast(white, now.backdrop) > contrast(black, now.backdrop) {
			pen = white
		}
		// On a light page, a pale line is a theme's choice.
		if now.contrast < before[m].contrast && (m.key == "fontColor" && now.contrast < legible || pen == white && now.contrast < visible) {
			m.cell.restyle(func(s *style) { s.set(m.key, pen.String()) })
			touched(m.cell)
		}
	}
}
