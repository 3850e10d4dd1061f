// Package render turns Mermaid text into a picture: in process, or on a Kroki server if
// one is configured. It never falls back from one to the other.
package render

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/kroki"
	"github.com/trailmark-mcp/trailmark/graph/diagram/raster"
)

// Format is a kind of picture.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
)

// Names lists the formats.
func (Format) Names() []string { return []string{string(PNG), string(SVG)} }

// MIMEType returns the format's media type.
func (f Format) MIMEType() string {
	if f == SVG {
		return "image/svg+xml"
	}
	return "image/png"
}

// Renderer draws with Kroki or, if that is nil, with Engine.
type Renderer struct {
	Engine *engine.Engine
	Kroki  *kroki.Client
}

// Picture is a drawn diagram.
type Picture struct {
	Format   Format
	Data     []byte
	Warnings []string
}

// Draw validates code and draws it. Kroki is sent nothing that is known to be invalid;
// with no engine, only the size can be checked first.
func (r Renderer) Draw(ctx context.Context, code string, format Format) (Picture, error) {
	code = strings.TrimPrefix(code, "\uFEFF")
	if r.Kroki != nil {
		return r.drawRemotely(ctx, code, format)
	}
	svg, err := r.Engine.SVG(ctx, code)
	if errors.Is(err, engine.ErrMissing) {
		err = fmt.Errorf("%w, or set KROKI_BASE_URL to draw on a Kroki server", err)
	}
	if err != nil || format == SVG {
		return Picture{Format: SVG, Data: svg}, err
	}
	drawn, err := raster.Draw(ctx, svg)
	return Picture{PNG, drawn.PNG, drawn.Warnings}, err
}

func (r Renderer) drawRemotely(ctx context.Context, code string, format Format) (Picture, error) {
	verdict, err := r.Engine.Validate(ctx, code)
	if err == nil {
		err = verdict.Err()
	}
	if err != nil && !errors.Is(err, engine.ErrMissing) {
		return Picture{}, err
	}
	data, err := r.Kroki.Draw(ctx, code, string(format))
	return Picture{Format: format, Data: data}, err
}
