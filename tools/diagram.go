package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio/export"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
)

type diagramFormat string

func (diagramFormat) Names() []string { return []string{"mermaid", "png", "svg", "drawio", "dot"} }

type diagramArgs struct {
	Type          diagram.Type      `json:"type" default:"call-graph" help:"What to show."`
	Focus         string            `json:"focus" doc:"Name of the node to centre on"`
	Subgraph      string            `json:"subgraph" help:"A named subgraph to draw, such as tainted."`
	Depth         int               `json:"depth" default:"2" min:"1" help:"Hops from the focus."`
	Direction     diagram.Direction `json:"direction" default:"TB" help:"Which way arrows point. LR suits many callers or callees."`
	Threshold     int               `json:"threshold" default:"10" help:"The least complexity, for type complexity."`
	MaxNodes      int               `json:"max_nodes" default:"40" min:"1" help:"The most boxes, up to 200; in a sequence, the most calls."`
	Format        diagramFormat     `json:"format" default:"mermaid" help:"Text, or a picture."`
	MinConfidence graph.Confidence  `json:"min_confidence" default:"inferred" help:"The least sure links to draw."`
	IncludeTests  bool              `json:"include_tests" default:"false" help:"Draw test code too."`
	across
	inSession
}

// drawing is the structured answer of diagram.
type drawing struct {
	origin
	Type     diagram.Type  `json:"type"`
	Format   diagramFormat `json:"format"`
	Nodes    int           `json:"nodes"`
	Edges    int           `json:"edges"`
	Warnings []string      `json:"warnings,omitempty"`
	Source   string        `json:"source,omitempty"`
}

var drawDiagram = define(Spec{
	Name: "diagram", Set: Diagrams, ReadOnly: true, OpenWorld: true,
	Doc: "Draw calls, classes, imports, complexity or entrypoint paths, as text or an image.",
	Returns: "`source` for every format but png; an image for png, and a resource for svg; the counts of `nodes` and `edges`. " +
		"What was folded or left out is in `warnings`, and in the picture. See [diagrams.md](diagrams.md).",
}, func(ctx context.Context, c Caller, in diagramArgs) (Answer, error) {
	q, err := c.query(ctx, "diagram", in)
	if err != nil {
		return Answer{}, err
	}
	view, err := q.view(in)
	if err != nil {
		return Answer{}, fmt.Errorf("[%s] %w", label(q.info), err)
	}
	maskView(c.Mask(), &view)

	if len(view.Spacers) > len(view.Nodes)/3 && len(view.Edges) > len(view.Nodes)/2 && in.Direction == "TB" {
		q.warn("This is a wide picture; direction=LR may read better.")
	}

	var answer Answer
	d := drawing{originOf(q.info), in.Type, in.Format, len(view.Nodes), len(view.Edges), slices.Concat(q.warnings, view.Notes), ""}
	switch format := render.Format(in.Format); format {
	case render.PNG, render.SVG:
		picture, err := c.draw(ctx, view.Mermaid(), format)
		if err != nil {
			return Answer{}, fmt.Errorf("%w. The formats mermaid and dot are text, and need no drawing", err)
		}
		answer.Image, d.Warnings = &Image{MIMEType: format.MIMEType(), Data: picture.Data}, append(d.Warnings, picture.Warnings...)
		if format == render.SVG {
			d.Source = string(picture.Data)
		}
	case "drawio":
		xml, warnings, err := export.Document(ctx, engine.Shared(), view)
		if err != nil {
			return Answer{}, err
		}
		d.Source, d.Warnings = xml, append(d.Warnings, warnings...)
	case "dot":
		d.Source = view.DOT()
	default:
		d.Source = view.Mermaid()
	}
	title := fmt.Sprintf("%s: %s, %s", view.Title, count(d.Nodes, "node"), count(d.Edges, "edge"))
	answer.Text, answer.Structured = heading(q.info, title, d.Warnings)+d.Source, encode(d)
	return answer, nil
})

func (q *query) view(in diagramArgs) (diagram.View, error) {
	r := diagram.Request{
		Type: in.Type, Direction: in.Direction, Depth: in.Depth, Threshold: in.Threshold, MaxNodes: in.MaxNodes,
		Filter: analysis.Filter{MinConfidence: in.MinConfidence, SkipTests: !in.IncludeTests},
	}
	if in.Focus != "" {
		focus, err := q.find(in.Focus)
		if err != nil {
			return diagram.View{}, fmt.Errorf("focus: %w", err)
		}
		r.Focus = &focus
	}
	if in.Subgraph != "" {
		subgraph, err := q.overlay.Subgraph(clip(in.Subgraph, maxName))
		if err != nil {
			return diagram.View{}, err
		}
		r.Subgraph = &subgraph
	}
	return diagram.Build(q.overlay, r)
}
