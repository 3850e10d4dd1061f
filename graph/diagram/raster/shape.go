package raster

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/srwiley/oksvg"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
)

// outline returns the path of a shape in its own units; none for any other element.
func outline(e *element) rasterx.Path {
	var path rasterx.Path
	switch e.name {
	case "rect":
		x, y, w, h := e.number("x"), e.number("y"), e.number("width"), e.number("height")
		rx, ry := length(e.attrs["rx"], w, e.number("ry")), length(e.attrs["ry"], h, e.number("rx"))
		if w > 0 && h > 0 {
			rasterx.AddRoundRect(x, y, x+w, y+h, min(rx, w/2), min(ry, h/2), 0, rasterx.RoundGap, &path)
		}
	case "circle", "ellipse":
		if r := e.number("r"); r+e.number("rx") > 0 {
			rasterx.AddEllipse(e.number("cx"), e.number("cy"), r+e.number("rx"), r+e.number("ry"), 0, &path)
		}
	case "line":
		return compile(fmt.Sprintf("M%f,%fL%f,%f", e.number("x1"), e.number("y1"), e.number("x2"), e.number("y2")))
	case "polyline":
		return compile("M" + e.attrs["points"])
	case "polygon":
		return compile("M" + e.attrs["points"] + "Z")
	case "path":
		return compile(e.attrs["d"])
	}
	return path
}

func compile(data string) rasterx.Path {
	var cursor oksvg.PathCursor
	_ = cursor.CompilePath(data) // SVG draws a path up to its first fault
	return cursor.Path
}

func (p *painter) shape(path rasterx.Path, s style) {
	if len(path) == 0 {
		return
	}
	p.filler.Clear()
	path.AddTo(&rasterx.MatrixAdder{Adder: p.filler, M: s.matrix})
	p.paint(p.filler, s.fill, s.fillOpacity, s)
	if s.stroke == "" || s.stroke == "none" || s.strokeWidth <= 0 {
		return
	}

	ends, join, gap := rasterx.ButtCap, rasterx.Miter, rasterx.FlatGap
	switch s.lineCap {
	case "round":
		ends = rasterx.RoundCap
	case "square":
		ends = rasterx.SquareCap
	}
	if s.lineJoin == "round" {
		join, gap = rasterx.Round, rasterx.RoundGap
	}
	p.dasher.Clear()
	p.dasher.SetStroke(fixed.Int26_6(min(s.strokeWidth*s.scale(), MaxSide)*64), fixed.I(4), ends, ends, gap, join, s.dashPixels(), 0)
	path.AddTo(&rasterx.MatrixAdder{Adder: p.dasher, M: s.matrix})
	p.paint(&p.dasher.Filler, s.stroke, s.strokeOpacity, s)
}

// dashPixels returns the dash pattern, or none if it is too fine to see.
func (s style) dashPixels() []float64 {
	dashes, period := numbers(s.dashes), 0.0
	for i := range dashes {
		dashes[i] = max(0, dashes[i]*s.scale())
		period += dashes[i]
	}
	if period < 1 {
		return nil
	}
	return dashes
}

// paint fills the outline that filler holds.
func (p *painter) paint(filler *rasterx.Filler, paint string, opacity float64, s style) {
	opacity *= s.opacity
	if strings.EqualFold(paint, "currentColor") {
		paint = s.colour
	}
	if id, ok := strings.CutPrefix(paint, "url(#"); ok {
		if e := p.gradients[strings.TrimSuffix(id, ")")]; e != nil {
			filler.SetColor(gradient(e, filler.GetPathExtent(), s.matrix, opacity))
			filler.Draw()
		}
	} else if c, ok := parseColour(paint); ok && c.A > 0 {
		filler.SetColor(faded(c, opacity))
		filler.Draw()
	}
}

type stop struct {
	offset float64
	colour color.NRGBA
}

// gradient returns the colours of a linear gradient on a shape that covers extent.
func gradient(e *element, extent fixed.Rectangle26_6, matrix rasterx.Matrix2D, opacity float64) rasterx.ColorFunc {
	if e.attrs["gradientUnits"] != "userSpaceOnUse" {
		size := extent.Max.Sub(extent.Min)
		matrix = rasterx.Identity.Translate(units(extent.Min.X), units(extent.Min.Y)).Scale(max(1, units(size.X)), max(1, units(size.Y)))
	}
	x1, y1 := length(e.attrs["x1"], 1, 0), length(e.attrs["y1"], 1, 0)
	dx, dy := length(e.attrs["x2"], 1, 1)-x1, length(e.attrs["y2"], 1, 0)-y1
	var stops []stop
	for _, child := range e.children {
		if c, ok := parseColour(child.attrs["stop-color"]); ok {
			stops = append(stops, stop{length(child.attrs["offset"], 1, 0), faded(c, opacity*length(child.attrs["stop-opacity"], 1, 1))})
		}
	}
	fromPixels := matrix.Invert()
	return func(px, py int) color.Color {
		x, y := fromPixels.Transform(float64(px)+0.5, float64(py)+0.5)
		return colourAt(stops, ((x-x1)*dx+(y-y1)*dy)/(dx*dx+dy*dy))
	}
}

func colourAt(stops []stop, t float64) (c color.NRGBA) {
	for i, next := range stops {
		switch {
		case t < next.offset && i == 0:
			return next.colour
		case t < next.offset:
			share := (t - stops[i-1].offset) / (next.offset - stops[i-1].offset)
			mix := func(from, to uint8) uint8 { return uint8(math.Round(float64(from)*(1-share) + float64(to)*share)) }
			return color.NRGBA{mix(c.R, next.colour.R), mix(c.G, next.colour.G), mix(c.B, next.colour.B), mix(c.A, next.colour.A)}
		}
		c = next.colour
	}
	return c
}

func units(v fixed.Int26_6) float64 { return float64(v) / 64 }
