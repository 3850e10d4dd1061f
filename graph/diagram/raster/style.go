package raster

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"
	"github.com/srwiley/rasterx"
)

// style is what an element inherits.
type style struct {
	matrix rasterx.Matrix2D // from the element's units to pixels

	fill, stroke, colour                string
	opacity, fillOpacity, strokeOpacity float64
	strokeWidth                         float64
	dashes, lineCap, lineJoin           string

	fontSize                            float64
	weight, slant                       string
	anchor, baseline, decoration, space string
	backing                             color.Color // behind text; nil for none
}

func initialStyle(matrix rasterx.Matrix2D) style {
	return style{matrix: matrix, fill: "black", colour: "black", opacity: 1, fillOpacity: 1, strokeOpacity: 1, strokeWidth: 1, fontSize: 16}
}

// within returns the style inside e.
func (s style) within(e *element) style {
	for _, property := range []struct {
		name  string
		value *string
	}{
		{"fill", &s.fill}, {"stroke", &s.stroke}, {"color", &s.colour},
		{"stroke-dasharray", &s.dashes}, {"stroke-linecap", &s.lineCap}, {"stroke-linejoin", &s.lineJoin},
		{"font-weight", &s.weight}, {"font-style", &s.slant}, {"text-anchor", &s.anchor},
		{"dominant-baseline", &s.baseline}, {"text-decoration", &s.decoration}, {"space", &s.space},
	} {
		if value := e.attrs[property.name]; value != "" && value != "inherit" {
			*property.value = value
		}
	}
	s.fontSize = length(e.attrs["font-size"], s.fontSize, s.fontSize)
	s.strokeWidth = length(e.attrs["stroke-width"], s.fontSize, s.strokeWidth)
	s.opacity *= length(e.attrs["opacity"], 1, 1)
	s.fillOpacity = length(e.attrs["fill-opacity"], 1, s.fillOpacity)
	s.strokeOpacity = length(e.attrs["stroke-opacity"], 1, s.strokeOpacity)
	s.matrix = transformed(s.matrix, e.attrs["transform"])
	return s
}

// scale returns the pixels in one unit.
func (s style) scale() float64 {
	return math.Sqrt(math.Abs(s.matrix.A*s.matrix.D - s.matrix.B*s.matrix.C))
}

// length reads a CSS length, in which em and 100% stand for whole.
func length(text string, whole, otherwise float64) float64 {
	text = strings.TrimSpace(text)
	digits := strings.TrimRight(text, "emprtx%")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return otherwise
	}
	switch text[len(digits):] {
	case "em":
		return value * whole
	case "%":
		return value * whole / 100
	case "rem":
		return value * 16
	case "pt":
		return value * 4 / 3
	}
	return value
}

// numbers reads a list of lengths, parted by commas or spaces.
func numbers(text string) []float64 {
	var list []float64
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		list = append(list, length(field, 0, 0))
	}
	return list
}

func transformed(m rasterx.Matrix2D, transform string) rasterx.Matrix2D {
	for step := range strings.SplitSeq(transform, ")") {
		name, list, _ := strings.Cut(step, "(")
		given := numbers(list)
		if len(given) == 0 {
			continue
		}
		var v [6]float64
		copy(v[:], given)
		switch strings.Trim(name, ", ") {
		case "translate":
			m = m.Translate(v[0], v[1])
		case "scale":
			m = m.Scale(v[0], given[len(given)-1])
		case "rotate":
			m = m.Translate(v[1], v[2]).Rotate(v[0]*math.Pi/180).Translate(-v[1], -v[2])
		case "matrix":
			m = m.Mult(rasterx.Matrix2D{A: v[0], B: v[1], C: v[2], D: v[3], E: v[4], F: v[5]})
		}
	}
	return m
}

func parseColour(text string) (color.NRGBA, bool) {
	c, err := csscolorparser.Parse(text)
	r, g, b, a := c.RGBA255()
	return color.NRGBA{r, g, b, a}, err == nil
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(math.Round(float64(c.A) * max(0, min(1, opacity))))
	return c
}
