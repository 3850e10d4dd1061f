package explorer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

type mermaidArgs struct {
	Picture string `json:"picture" required:"true" help:"The picture, as JSON."`
}

// picture is the Picture of page/picture.js.
type picture struct {
	Title     string            `json:"title"`
	Notes     []string          `json:"notes"`
	Direction diagram.Direction `json:"direction"`
	Boxes     []struct {
		Label   string   `json:"label"`
		Details []string `json:"details"`
		Role    string   `json:"role"`
	} `json:"boxes"`
	Arrows []struct {
		From   int    `json:"from"`
		To     int    `json:"to"`
		Label  string `json:"label"`
		Dashed bool   `json:"dashed"`
		Cycle  bool   `json:"cycle"`
	} `json:"arrows"`
}

var roles = map[string]diagram.Role{"outside": diagram.External, "more": diagram.Folded, "entry": diagram.Entrypoint, "sink": diagram.Sink}

// mermaidTool writes the very picture that is on the page, with the writer of all other diagrams.
func mermaidTool() *tool.Tool {
	return tool.Define(tool.Spec{Name: "mermaid", ReadOnly: true}, func(_ context.Context, _ tool.Caller, in mermaidArgs) (tool.Answer, error) {
		var p picture
		if err := json.Unmarshal([]byte(in.Picture), &p); err != nil {
			return tool.Answer{}, fmt.Errorf("the picture cannot be read: %w", err)
		}
		view, err := p.view()
		if err != nil {
			return tool.Answer{}, err
		}
		return tool.Answer{Structured: tool.Field("source", view.Mermaid())}, nil
	})
}

func (p picture) view() (diagram.View, error) {
	v := diagram.View{Type: diagram.CallGraph, Direction: p.Direction, Title: p.Title, Notes: p.Notes}
	if !slices.Contains(p.Direction.Names(), string(p.Direction)) || len(p.Boxes) > diagram.MaxNodes {
		return v, fmt.Errorf("a picture needs a direction, such as TB, and at most %d boxes", diagram.MaxNodes)
	}
	for _, b := range p.Boxes {
		v.Nodes = append(v.Nodes, diagram.Node{Label: b.Label, Details: b.Details, Group: diagram.NoGroup, Role: roles[b.Role], Focus: b.Role == "focus"})
	}
	for _, a := range p.Arrows {
		if min(a.From, a.To) < 0 || max(a.From, a.To) >= len(v.Nodes) {
			return v, fmt.Errorf("the arrow from %d to %d has no box at one end", a.From, a.To)
		}
		e := diagram.Edge{From: a.From, To: a.To, Label: a.Label}
		if a.Dashed {
			e.Confidence = graph.Inferred
		}
		if a.Cycle {
			e.Accent = diagram.InCycle
		}
		v.Edges = append(v.Edges, e)
	}
	return v, nil
}
