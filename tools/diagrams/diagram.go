package diagrams

import (
	"context"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio/export"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type diagramFormat string

func (diagramFormat) Names() []string { return []string{"mermaid", "png", "svg", "drawio", "dot"} }

type diagramArgs struct {
	Type          diagram.Type      `json:"type" default:"call-graph" help:"What to show."`
	Focus         string            `json:"focus" doc:"A name or route" help:"The name or route to centre on."`
	Subgraph      string            `json:"subgraph" help:"A named subgraph to draw, such as tainted."`
	Depth         int               `json:"depth" default:"2" min:"1" help:"Hops from the focus."`
	Direction     diagram.Direction `json:"direction" default:"TB" help:"Which way arrows point. LR suits many callers or callees."`
	Threshold     int               `json:"threshold" default:"10" help:"The least complexity, for type complexity."`
	MaxNodes      int               `json:"max_nodes" default:"40" min:"1" help:"The most boxes, up to 200; in a sequence, the most calls."`
	Format        diagramFormat     `json:"format" default:"mermaid" help:"Text, or a picture."`
	MinConfidence graph.Confidence  `json:"min_confidence" default:"inferred" help:"The least sure links to draw."`
	IncludeTests  bool              `json:"include_tests" default:"false" help:"Draw test code too."`
	Path          string            `json:"path" help:"Draw only this folder or glob, with its neighbours folded."`
	Exclude       string            `json:"exclude" doc:"Globs, with commas" help:"Leave out these folders or globs, separated by commas."`
	Base          string            `json:"base" default:"HEAD" help:"The git revision to compare with, for type change."`
	Links         string            `json:"links" doc:"URL prefix, or vscode" help:"Make each box open its source: a URL prefix, to which PATH#LLINE is added, or vscode."`
	query.Across
	query.InSession
}

// drawing is the structured answer of diagram.
type drawing struct {
	tool.Origin
	Type     diagram.Type  `json:"type"`
	Format   diagramFormat `json:"format"`
	Nodes    int           `json:"nodes"`
	Edges    int           `json:"edges"`
	Warnings []string      `json:"warnings,omitempty"`
	Source   string        `json:"source,omitempty"`
}

var drawDiagram = tool.Define(tool.Spec{
	Name: "diagram", Set: tool.Diagrams, ReadOnly: true, OpenWorld: true,
	Doc: "Draw code, data flows, a change or services, as text or an image.",
	Returns: "`source` for every format but png; an image for png, and a resource for svg; the counts of `nodes` and `edges`. " +
		"What was folded or left out is in `warnings`, and in the picture. See [diagrams.md](diagrams.md).",
}, func(ctx context.Context, c tool.Caller, in diagramArgs) (tool.Answer, error) {
	in.AcrossSessions = in.AcrossSessions || in.Type == diagram.Services
	q, err := query.Start(ctx, c, "diagram", in)
	if err != nil {
		return tool.Answer{}, err
	}
	view, err := buildView(q, in)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("[%s] %w", tool.Label(q.Info), err)
	}
	maskView(c.Mask(), &view)

	if view.IsCrowded() && in.Direction == "TB" {
		q.Warn("This is a wide picture; direction=LR may read better.")
	}

	var answer tool.Answer
	d := drawing{tool.OriginOf(q.Info), in.Type, in.Format, len(view.Nodes), len(view.Edges), slices.Concat(q.Warnings, view.Notes), ""}
	switch format := render.Format(in.Format); format {
	case render.PNG, render.SVG:
		picture, err := Draw(ctx, c, view.Mermaid(), format)
		if err != nil {
			return tool.Answer{}, fmt.Errorf("%w. The formats mermaid and dot are text, and need no drawing", err)
		}
		answer.Image, d.Warnings = &tool.Image{MIMEType: format.MIMEType(), Data: picture.Data}, append(d.Warnings, picture.Warnings...)
		if format == render.SVG {
			d.Source = string(picture.Data)
		}
	case "drawio":
		xml, warnings, err := export.Document(ctx, engine.Shared(), view)
		if err != nil {
			return tool.Answer{}, err
		}
		d.Source, d.Warnings = xml, append(d.Warnings, warnings...)
	case "dot":
		d.Source = view.DOT()
	default:
		d.Source = view.Mermaid()
	}
	title := fmt.Sprintf("%s: %s, %s", view.Title, prose.Count(d.Nodes, "node"), prose.Count(d.Edges, "edge"))
	answer.Text, answer.Structured = tool.Heading(q.Info, title, d.Warnings)+d.Source, tool.Encode(d)
	return answer, nil
})

// maskView hides tokens while a diagram's text is plain: each format escapes it, and a PNG has none.
func maskView(mask secret.Mask, v *diagram.View) {
	each := func(lists ...[]string) {
		for _, texts := range lists {
			for i := range texts {
				texts[i] = mask.Text(texts[i])
			}
		}
	}
	v.Title = mask.Text(v.Title)
	each(v.Notes, v.Groups)
	for i, n := range v.Nodes {
		v.Nodes[i].ID, v.Nodes[i].Label = mask.Text(n.ID), mask.Text(n.Label)
		v.Nodes[i].Place, v.Nodes[i].Link = mask.Text(n.Place), mask.Text(n.Link)
		each(n.Details, n.Members)
	}
	for i, e := range v.Edges {
		v.Edges[i].Label, v.Edges[i].When = mask.Text(e.Label), mask.Text(e.When)
	}
	for i, b := range v.Blocks {
		v.Blocks[i].Label = mask.Text(b.Label)
	}
}
