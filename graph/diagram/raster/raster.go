// Package raster turns the SVG that package engine draws into PNG.
//
// It is no general SVG reader. It knows shapes, paths, linear gradients, transforms and
// positioned text, styled by attributes with literal colours. It leaves out shadows and
// blend modes, never fetches an image, and gives a group's opacity to each member.
//
// Text is set in Liberation Sans, which has the widths that Mermaid lays out with; other
// characters come from the system's fonts. Right-to-left and joined scripts are shaped, one
// stretch of a style at a time.
package raster

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log/slog"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/srwiley/rasterx"
)

// A picture has two pixels for each unit of the SVG, or as many as these bounds allow.
const (
	MaxPixels = 16_000_000
	MaxSide   = 8000 // the most that image-reading models accept
	bestScale = 2.0
	// smallScale is where Mermaid's 14-unit text gets hard to read.
	smallScale = 0.6
)

// Picture is a drawn PNG.
type Picture struct {
	PNG           []byte
	Width, Height int
	Warnings      []string // what a viewer would otherwise take for the diagram's own fault
}

// Draw rasterises svg. The picture is opaque.
func Draw(ctx context.Context, svg []byte) (picture Picture, err error) {
	root, err := parse(svg)
	if err != nil {
		return Picture{}, fmt.Errorf("the SVG cannot be read: %w", err)
	}
	box := numbers(root.attrs["viewBox"])
	if len(box) != 4 || !(box[2] > 0 && box[3] > 0) || math.IsInf(box[2]*box[3], 0) {
		return Picture{}, errors.New("the diagram has no size; add a node to it")
	}
	scale := min(bestScale, math.Sqrt(MaxPixels/(box[2]*box[3])), MaxSide/max(box[2], box[3]))
	width, height := max(1, int(box[2]*scale)), max(1, int(box[3]*scale))

	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(canvas, canvas.Bounds(), image.NewUniform(background(root)), image.Point{}, draw.Src)
	p := newPainter(canvas, root)
	if scale < smallScale {
		p.warn(fmt.Sprintf("The diagram was shrunk to %.0f%% to fit a PNG; draw less, or use svg.", scale*100))
	}
	defer func() {
		if cause := recover(); cause != nil { // fixed-point geometry overflows on absurd coordinates
			slog.Error("drawing a PNG panicked", "cause", cause, "stack", string(debug.Stack()))
			picture, err = Picture{}, fmt.Errorf("the diagram cannot be drawn as PNG (%v); use svg", cause)
		}
	}()
	defer p.fonts.close()
	if err := p.element(ctx, root, initialStyle(rasterx.Identity.Scale(scale, scale).Translate(-box[0], -box[1]))); err != nil {
		return Picture{}, err
	}
	for _, title := range p.titles {
		title()
	}
	if missing := p.fonts.missing; len(missing) > 0 {
		p.warn(fmt.Sprintf("No installed font has %q, so boxes stand in; install one, such as Noto Sans CJK, or use svg.", string(missing[:min(len(missing), 8)])))
	}

	var out bytes.Buffer
	if err := png.Encode(&out, canvas); err != nil {
		return Picture{}, err
	}
	return Picture{out.Bytes(), width, height, p.warnings}, nil
}

// background returns the colour that the SVG asks for, or else white.
func background(root *element) color.Color {
	if c, ok := parseColour(root.attrs["background-color"]); ok && c.A == 0xFF {
		return c
	}
	return color.White
}

// element is an XML element, or with no name a stretch of text.
type element struct {
	name     string
	attrs    map[string]string // with the declarations of its style attribute laid over them
	children []*element
	text     string
}

func parse(svg []byte) (*element, error) {
	decoder, open := xml.NewDecoder(bytes.NewReader(svg)), []*element{{}}
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, attrs: attributes(token.Attr)}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.CharData:
			parent.children = append(parent.children, &element{text: string(token)})
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return parent, nil
			}
		}
	}
}

func attributes(list []xml.Attr) map[string]string {
	attrs := make(map[string]string, len(list))
	for _, a := range list {
		attrs[a.Name.Local] = a.Value
	}
	for declaration := range strings.SplitSeq(attrs["style"], ";") {
		if property, value, ok := strings.Cut(declaration, ":"); ok {
			attrs[strings.TrimSpace(property)] = strings.TrimSpace(strings.TrimSuffix(value, "!important"))
		}
	}
	return attrs
}

// number returns a length attribute, or zero.
func (e *element) number(name string) float64 { return length(e.attrs[name], 0, 0) }

// painter draws one picture.
type painter struct {
	canvas    *image.RGBA
	titles    []func() // of frames; drawn last, on a backing, so that no arrow strikes them out
	filler    *rasterx.Filler
	dasher    *rasterx.Dasher
	gradients map[string]*element // by id
	fonts     fonts
	warnings  []string
}

func newPainter(canvas *image.RGBA, root *element) *painter {
	// The scanner sizes its buffer to each shape, so it starts with the least.
	scanner := rasterx.NewScannerGV(1, 1, canvas, canvas.Bounds())
	p := &painter{canvas: canvas, filler: rasterx.NewFiller(1, 1, scanner), dasher: rasterx.NewDasher(1, 1, scanner), gradients: map[string]*element{}}
	p.findGradients(root)
	return p
}

func (p *painter) findGradients(e *element) {
	if e.name == "linearGradient" {
		p.gradients[e.attrs["id"]] = e
	}
	for _, child := range e.children {
		p.findGradients(child)
	}
}

func (p *painter) warn(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

func (p *painter) element(ctx context.Context, e *element, inherited style) error {
	if e.name == "" || e.attrs["display"] == "none" || ctx.Err() != nil {
		return ctx.Err()
	}
	switch s := inherited.within(e); e.name {
	case "svg", "g", "a":
		for _, child := range e.children {
			if err := p.element(ctx, child, s); err != nil {
				return err
			}
		}
	case "text":
		if strings.Contains(e.attrs["class"], "cluster-label") {
			x, y := s.matrix.Transform(e.number("x"), e.number("y"))
			s.backing = p.canvas.At(int(x), int(y))
			p.titles = append(p.titles, func() { p.text(e, s) })
		} else {
			p.text(e, s)
		}
	case "image":
		p.warn("Linked images are not fetched, so the PNG leaves them out; svg keeps the links.")
	default:
		p.shape(outline(e), s)
	}
	return nil
}
