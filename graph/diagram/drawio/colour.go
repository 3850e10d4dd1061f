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

// legible is the least contrast at which a label is left as it is.
const legible = 3

// backdrops returns the colour behind each label. It follows containers, and does not
// see a shape that merely lies under another.
func (p *page) backdrops() map[*cell]colour {
	inside := map[*cell]colour{nil: colourOr(p.model.get("background"), white)} // what a cell's children lie on
	behind := map[*cell]colour{}
	for _, c := range p.cells {
		var line []*cell
		for a := c; ; a = a.parent {
			if _, known := inside[a]; known {
				break
			}
			line = append(line, a)
		}
		for _, a := range slices.Backward(line) {
			inside[a], behind[a] = a.surfaces(inside[a.parent])
		}
	}
	return behind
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

// contrasts returns how well each label stands out.
func (p *page) contrasts() map[*cell]float64 {
	found := map[*cell]float64{}
	for c, backdrop := range p.backdrops() {
		if c.isLabelled() {
			found[c] = contrast(colourOr(c.style().get("fontColor"), black), backdrop)
		}
	}
	return found
}

// keepLegible recolours the labels that a change has made hard to read, such as white
// text whose dark fill is gone.
func (p *page) keepLegible(before map[*cell]float64, touched func(*cell)) {
	backdrops := p.backdrops()
	for c, now := range p.contrasts() {
		if now < legible && now < before[c] {
			pen := black
			if contrast(white, backdrops[c]) > contrast(black, backdrops[c]) {
				pen = white
			}
			c.restyle(func(s *style) { s.set("fontColor", pen.String()) })
			touched(c)
		}
	}
}
