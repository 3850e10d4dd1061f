package diagram

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// dotLabel quotes lines. Graphviz reads backslashes and HTML entities even within quotes.
func dotLabel(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape.Replace(OneLine(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}

// DOT returns the view as a Graphviz graph. The calls of a sequence are numbered.
func (v View) DOT() string {
	w := new(writer)
	w.line(0, "digraph trailmark {")
	w.line(1, `graph [rankdir=%s, bgcolor=white, labelloc=t, fontname="Helvetica", label=%s];`, v.Direction, dotLabel(v.Caption()...))
	w.line(1, `node [shape=box, fontname="Helvetica", fontcolor=%q];`, TextColour)
	w.line(1, `edge [fontname="Helvetica", fontsize=11];`)
	v.eachNode(w, func(group int) {
		w.line(1, "subgraph cluster_g%d {", group)
		w.line(2, "graph [color=%q, label=%s];", GroupStroke, dotLabel(v.Groups[group]))
	}, "}", func(indent, i int) {
		look, style := v.Nodes[i].Style(), "filled"
		if look.Dashed {
			style += ",dashed"
		}
		var link string
		if v.Nodes[i].Link != "" {
			link = ", URL=" + dotLabel(v.Nodes[i].Link)
		}
		w.line(indent, "n%d [label=%s, style=%q, fillcolor=%q, color=%q, penwidth=%d%s];", i, dotLabel(v.Nodes[i].Lines()...), style, look.Fill, look.Stroke, look.Width, link)
	})
	for i, e := range v.Edges {
		style := [...]string{graph.Certain: "solid", graph.Inferred: "dashed", graph.Uncertain: "dotted"}[e.Confidence]
		var more string
		switch e.Kind {
		case graph.Inherits, graph.Implements: // written from the base, which puts that first
			if e.From, e.To, more = e.To, e.From, ", dir=back, arrowtail=empty"; e.Kind == graph.Implements {
				style = "dashed"
			}
		case graph.Contains:
			more = ", dir=back, arrowtail=diamond"
		}
		if v.Type == Sequence {
			e.Label = fmt.Sprintf("%d. %s", i+1, e.Guarded())
		}
		if e.Accent != NoAccent {
			more += fmt.Sprintf(", color=%q, penwidth=2", e.Accent.Colour())
		}
		if e.Label != "" {
			more += ", label=" + dotLabel(e.Label)
		}
		w.line(1, "n%d -> n%d [style=%s%s];", e.From, e.To, style, more)
	}
	for _, s := range v.Spacers {
		w.line(1, "n%d -> n%d [style=invis];", s.Before, s.After)
	}
	w.line(0, "}")
	return w.String()
}
