package raster

import (
	"strings"

	"github.com/srwiley/rasterx"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Liberation Sans's measures, as shares of the font size.
const ascent, descent, xHeight = 0.905, 0.212, 0.528

// typesetter sets one text element. Glyphs wait in chunk until its width is known, since
// the anchor shifts all that follow one absolute position.
type typesetter struct {
	*painter
	x, y  float64
	chunk []placed
}

type placed struct {
	glyph
	x, y  float64
	style *style
}

func (p *painter) text(e *element, s style) {
	t := &typesetter{painter: p}
	t.span(e, s)
	t.flush()
}

func (t *typesetter) span(e *element, s style) {
	if e.attrs["x"] != "" || e.attrs["y"] != "" {
		t.flush()
	}
	t.x = length(e.attrs["x"], s.fontSize, t.x) + length(e.attrs["dx"], s.fontSize, 0)
	t.y = length(e.attrs["y"], s.fontSize, t.y) + length(e.attrs["dy"], s.fontSize, 0)
	for _, child := range e.children {
		switch child.name {
		case "":
			t.run(child.text, &s)
		case "tspan", "a":
			t.span(child, s.within(child))
		}
	}
}

func (t *typesetter) run(text string, s *style) {
	bold := strings.HasPrefix(s.weight, "bold") || length(s.weight, 0, 0) >= 600
	italic := s.slant == "italic" || s.slant == "oblique"
	if strings.ContainsFunc(text, needsShaping) {
		glyphs, ok := t.fonts.shape([]rune(strings.NewReplacer("\n", " ", "\t", " ").Replace(text)), bold, italic)
		for _, g := range glyphs {
			t.chunk = append(t.chunk, placed{g.glyph, t.x + g.dx*s.fontSize, t.y + (g.dy+baselineDrop(s.baseline))*s.fontSize, s})
			t.x += g.advance * s.fontSize
		}
		if ok {
			return
		}
		t.warn("A font cannot be read in full, so some text is not shaped: its letters stand apart, from left to right. Use svg.")
	}
	for _, r := range text {
		if r == '\n' || r == '\t' {
			r = ' '
		}
		if r == ' ' && s.space != "preserve" && (len(t.chunk) == 0 || t.chunk[len(t.chunk)-1].char == ' ') {
			continue
		}
		g := t.fonts.glyph(r, bold, italic)
		if len(t.chunk) > 0 {
			t.x += t.fonts.kern(t.chunk[len(t.chunk)-1].glyph, g) * s.fontSize
		}
		t.chunk = append(t.chunk, placed{g, t.x, t.y + baselineDrop(s.baseline)*s.fontSize, s})
		t.x += g.advance * s.fontSize
	}
}

// baselineDrop returns how far below the given position the letters stand.
func baselineDrop(baseline string) float64 {
	switch baseline {
	case "middle":
		return xHeight / 2
	case "central":
		return (ascent - descent) / 2
	case "hanging":
		return 0.8 * ascent
	case "text-before-edge", "text-top":
		return ascent
	case "text-after-edge", "text-bottom", "ideographic":
		return -descent
	}
	return 0
}

func (t *typesetter) flush() {
	if len(t.chunk) == 0 {
		return
	}
	var shift float64
	switch first := t.chunk[0]; first.style.anchor {
	case "middle":
		shift = (first.x - t.x) / 2
	case "end":
		shift = first.x - t.x
	}
	if first := t.chunk[0]; first.style.backing != nil {
		size := first.style.fontSize
		t.filler.Clear()
		rasterx.AddRect(first.x+shift, first.y-ascent*size, t.x+shift, first.y+descent*size, 0, &rasterx.MatrixAdder{Adder: t.filler, M: first.style.matrix})
		t.filler.SetColor(first.style.backing)
		t.filler.Draw()
	}
	for _, g := range t.chunk {
		size := g.style.fontSize / glyphSize
		t.filler.Clear()
		g.trace(&rasterx.MatrixAdder{Adder: t.filler, M: g.style.matrix.Translate(g.x+shift, g.y).Scale(size, size)})
		t.paint(t.filler, g.style.fill, g.style.fillOpacity, *g.style)
	}
	t.chunk = t.chunk[:0]
}

// trace gives the outline of the glyph, and of its underline or strike, at glyphSize.
func (g placed) trace(to rasterx.Adder) {
	for i, segment := range g.outline {
		switch at := segment.Args; segment.Op {
		case sfnt.SegmentOpMoveTo:
			if i > 0 {
				to.Stop(true)
			}
			to.Start(at[0])
		case sfnt.SegmentOpLineTo:
			to.Line(at[0])
		case sfnt.SegmentOpQuadTo:
			to.QuadBezier(at[0], at[1])
		case sfnt.SegmentOpCubeTo:
			to.CubeBezier(at[0], at[1], at[2])
		}
	}
	if len(g.outline) > 0 {
		to.Stop(true)
	}
	if top := 0.1 * glyphSize; g.style.decoration == "underline" || g.style.decoration == "line-through" {
		if g.style.decoration == "line-through" {
			top = -0.3 * glyphSize
		}
		rasterx.AddRect(0, top, g.advance*glyphSize, top+0.07*glyphSize, 0, to)
	}
}

// glyphSize is the font size at which outlines are kept: large, so that fixed point loses nothing.
const glyphSize = 1024

func ems(v fixed.Int26_6) float64 { return units(v) / glyphSize }
