package raster_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/graph/diagram/raster"
)

var keep = flag.String("keep", "", "save the pictures in this `folder`, to look at them")

func decode(t *testing.T, svg string) (image.Image, raster.Picture) {
	t.Helper()
	picture, err := raster.Draw(t.Context(), []byte(svg))
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(picture.PNG))
	if err != nil {
		t.Fatal(err)
	}
	return img, picture
}

// square draws a body on 100 by 100 units, which is 200 by 200 pixels.
func square(t *testing.T, body string) image.Image {
	t.Helper()
	img, _ := decode(t, `<svg viewBox="0 0 100 100">`+body+`</svg>`)
	return img
}

func hexAt(img image.Image, x, y int) string {
	r, g, b, _ := img.At(x, y).RGBA()
	return fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8)
}

// ink returns the bounds of all that differs from the top left corner.
func ink(img image.Image) (bounds image.Rectangle) {
	for y, paper := 0, img.At(0, 0); y < img.Bounds().Dy(); y++ {
		for x := range img.Bounds().Dx() {
			if img.At(x, y) != paper {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func TestColours(t *testing.T) {
	const full = `width="100" height="100"`
	const ramp = `<linearGradient id="g"><stop offset="0.4" stop-color="red"/><stop offset="60%" stop-color="blue"/></linearGradient>`
	for _, c := range []struct {
		body string
		x, y int
		want string
	}{
		{`<rect ` + full + ` fill="hsl(120, 100%, 25%)"/>`, 50, 50, "008000"},
		{`<g fill="#00f"><rect ` + full + ` style="fill: red !important"/></g>`, 50, 50, "ff0000"},
		{`<g opacity="0.4"><rect ` + full + ` fill="rgb(0 0 0 / 0.5)"/></g>`, 50, 50, "cccccc"},
		{`<g color="teal"><circle cx="50" cy="50" r="9" fill="currentColor"/></g>`, 50, 50, "008080"},
		{`<rect ` + full + ` rx="40"/>`, 3, 3, "ffffff"},
		{`<path d="M0,0L100,0L0,100" fill="none" stroke="red"/>`, 20, 20, "ffffff"},
		{`<polygon points="0,0 100,0 0,100" fill="red"/>`, 20, 20, "ff0000"},
		{`<line y1="50" x2="100" y2="50" stroke="red" stroke-width="4" stroke-dasharray="10"/>`, 25, 50, "ff0000"},
		{`<line y1="50" x2="100" y2="50" stroke="red" stroke-width="4" stroke-dasharray="10"/>`, 15, 50, "ffffff"},
		{`<rect width="40" height="10" transform="translate(50,0) rotate(90)"/>`, 45, 30, "000000"},
		{ramp + `<rect ` + full + ` fill="url(#g)"/>`, 10, 50, "ff0000"},
		{ramp + `<rect ` + full + ` fill="url(#g)"/>`, 90, 50, "0000ff"},
		{`<defs><rect ` + full + `/></defs>`, 50, 50, "ffffff"},
	} {
		if got := hexAt(square(t, c.body), 2*c.x, 2*c.y); got != c.want {
			t.Errorf("%s has %s at %d,%d, want %s", c.body, got, c.x, c.y, c.want)
		}
	}
}

func TestTextIsPlaced(t *testing.T) {
	// At size 20, "HH" is 29 units wide with bearings of 1.6, and 14 high.
	for attributes, want := range map[string]image.Rectangle{
		``:                             image.Rect(103, 72, 155, 100),
		`text-anchor="middle"`:         image.Rect(74, 72, 126, 100),
		`text-anchor="end"`:            image.Rect(45, 72, 97, 100),
		`dominant-baseline="hanging"`:  image.Rect(103, 101, 155, 129),
		`dy="1em"`:                     image.Rect(103, 112, 155, 140),
		`transform="rotate(90,50,50)"`: image.Rect(100, 103, 128, 155),
	} {
		got := ink(square(t, `<text x="50" y="50" font-size="20" `+attributes+`>H<tspan>H</tspan></text>`))
		if !got.In(want.Inset(-1)) || !want.Inset(1).In(got) {
			t.Errorf("with %s the text covers %v, want %v", attributes, got, want)
		}
	}
}

func TestLossesAreAdmitted(t *testing.T) {
	for svg, says := range map[string]string{
		`<svg viewBox="0 0 9 9"><text y="9">` + "\U0010FFFD" + `</text></svg>`: "No installed font",
		`<svg viewBox="0 0 9 9"><image href="a.png"/></svg>`:                   "not fetched",
		`<svg viewBox="0 0 90000 50"/>`:                                        "shrunk to 9%",
	} {
		img, picture := decode(t, svg)
		if !strings.Contains(strings.Join(picture.Warnings, "\n"), says) || img.Bounds().Dx() > raster.MaxSide {
			t.Errorf("%s gave %v and %q, want %q", svg, img.Bounds(), picture.Warnings, says)
		}
	}
	for _, svg := range []string{``, `<svg viewBox="0 0 9 9">`, `<svg/>`, `<svg viewBox="0 0 0 9"/>`} {
		if _, err := raster.Draw(t.Context(), []byte(svg)); err == nil {
			t.Errorf("%q was drawn", svg)
		}
	}
}

func TestEveryCommonTypeIsDrawn(t *testing.T) {
	e := enginetest.Engine(t)
	archive, err := txtar.ParseFile("testdata/types.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		svg, err := e.SVG(t.Context(), string(f.Data))
		if err != nil {
			t.Fatal(f.Name, err)
		}
		for _, unknown := range []string{"var(", "color-mix(", "<style", "<use", "<marker", "<foreignObject"} {
			if bytes.Contains(svg, []byte(unknown)) {
				t.Errorf("%s uses %s, which the rasteriser does not know", f.Name, unknown)
			}
		}
		img, picture := decode(t, string(svg))
		if drawn := ink(img); drawn.Dx() < picture.Width/3 || drawn.Dy() < picture.Height/3 {
			t.Errorf("%s covers only %v of %v", f.Name, drawn, img.Bounds())
		}
		if *keep != "" {
			if err := os.WriteFile(filepath.Join(*keep, f.Name+".png"), picture.PNG, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}
