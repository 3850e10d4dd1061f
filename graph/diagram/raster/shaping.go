package raster

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// needsShaping reports whether a character's form or place may depend on those around it.
func needsShaping(r rune) bool {
	return r >= 0x300 && (unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r) ||
		unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Common))
}

// shaped is a glyph, and how far it stands from the pen, as shares of the font size.
type shaped struct {
	glyph
	dx, dy float64
}

// faceChooser gives the shaper the fonts that fonts.glyph would choose.
type faceChooser struct {
	*fonts
	bold, italic bool
	outlines     map[*font.Face]*sfnt.Font
	failed       bool
}

// ResolveFace returns the font that has a character.
func (c *faceChooser) ResolveFace(r rune) *font.Face {
	from := c.glyph(r, c.bold, c.italic).font
	face := c.shapingFace(from)
	if face == nil {
		c.failed = c.failed || from != nil
		from = c.face(0)
		face = c.shapingFace(from)
	}
	c.outlines[face] = from
	return face
}

// shapingFace reads the tables of a font that say how its glyphs join. It returns nil if they cannot be read.
func (f *fonts) shapingFace(of *sfnt.Font) *font.Face {
	face, known := f.shapers[of]
	if known || of == nil {
		return face
	}
	var source font.Resource
	if at := slices.Index(f.system, of); at >= 0 {
		source = f.files[at]
	} else {
		source = bytes.NewReader(ownFonts[slices.Index(f.faces[:], of)])
	}
	if faces, err := font.ParseTTC(source); err == nil && len(faces) > 0 {
		face = faces[0]
	}
	if f.shapers == nil {
		f.shapers = map[*sfnt.Font]*font.Face{}
	}
	f.shapers[of] = face
	return face
}

// shape returns the glyphs of a line from left to right, as a browser sets them on a page that runs that way.
func (f *fonts) shape(text []rune, bold, italic bool) (glyphs []shaped, ok bool) {
	chooser := &faceChooser{fonts: f, bold: bold, italic: italic, outlines: map[*font.Face]*sfnt.Font{}}
	runs := new(shaping.Segmenter).Split(shaping.Input{Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Size: fixed.I(glyphSize)}, chooser)
	if chooser.failed {
		return nil, false
	}
	backward := func(run shaping.Input) bool { return run.Direction.Progression() == di.TowardTopLeft }
	for i := 1; i < len(runs); i++ {
		run := runs[i]
		if digits := slices.IndexFunc(text[run.RunStart:run.RunEnd], func(r rune) bool { return unicode.IsSpace(r) || unicode.IsLetter(r) }); digits > 0 && backward(runs[i-1]) && !backward(run) {
			runs[i].RunEnd, run.RunStart = run.RunStart+digits, run.RunStart+digits
			runs = slices.Insert(runs, i+1, run)
		}
	}
	for start := 0; start < len(runs); start++ {
		end := start + 1
		// A number runs forward, and takes its place among the words that run backward.
		for backward(runs[start]) && end < len(runs) && (backward(runs[end]) || isNumber(text[runs[end].RunStart:runs[end].RunEnd])) {
			end++
		}
		slices.Reverse(runs[start:end])
		start = end - 1
	}
	var shaper shaping.HarfbuzzShaper
	for _, run := range runs {
		from := chooser.outlines[run.Face]
		for _, g := range shaper.Shape(run).Glyphs {
			outline, _ := from.LoadGlyph(&f.buffer, sfnt.GlyphIndex(g.GlyphID), fixed.I(glyphSize), nil) // one that has none is a gap
			glyphs = append(glyphs, shaped{glyph{char: text[g.TextIndex()], outline: slices.Clone(outline), advance: ems(g.Advance)}, ems(g.XOffset), -ems(g.YOffset)})
		}
	}
	return glyphs, true
}

func isNumber(text []rune) bool {
	return unicode.IsDigit(text[0]) && !slices.ContainsFunc(text, unicode.IsLetter)
}
