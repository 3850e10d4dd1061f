// Package export writes a view of a graph as a draw.io document that can be edited:
// modules are containers, and edges are attached to their boxes.
//
// Places and bends are those of the Mermaid engine's picture. Without the engine, boxes
// stand in rows and the editor routes the edges, which may then cross boxes.
package export

import (
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

const layer, margin = "1", 20

// What means nothing by its colour has those of drawio.DefaultTheme, so that a theme changes it.
const (
	font     = "html=1;fontFamily=Helvetica;fontSize=13;fontColor=#333333;"
	stroke   = "strokeColor=#2C3E50;"
	plainBox = "fillColor=#DAE8FC;strokeColor=#6C8EBF;"
	frame    = "container=1;collapsible=0;align=left;verticalAlign=top;spacingLeft=4;fillColor=#FFFFFF;strokeColor=#666666;"
)

// Document returns the XML of a view, and warnings about it.
func Document(ctx context.Context, e *engine.Engine, v diagram.View) (xml string, warnings []string, err error) {
	if v.Type == diagram.Sequence {
		return sequence(v), nil, nil
	}
	bare := v // a link would wrap its box in another element
	bare.Nodes = slices.Clone(v.Nodes)
	for i := range bare.Nodes {
		bare.Nodes[i].Link = ""
	}
	svg, err := e.SVG(ctx, bare.Mermaid())
	if errors.Is(err, engine.ErrMissing) {
		return write(v, inRows(v)), []string{"The boxes stand in plain rows, since there is no Mermaid engine; run trailmark setup for a better layout."}, nil
	}
	if err != nil {
		return "", nil, err
	}
	l, err := fromSVG(v, svg)
	if err != nil {
		return "", nil, fmt.Errorf("the diagram's layout cannot be read: %w", err)
	}
	return write(v, l), nil, nil
}

// sheet collects the cells of a page.
type sheet struct{ strings.Builder }

// markup returns lines of plain text as an HTML label.
func markup(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = html.EscapeString(diagram.OneLine(line))
	}
	return strings.Join(escaped, "<br>")
}

func (s *sheet) vertex(id, parent, label, style string, r rect) {
	fmt.Fprintf(s, `<mxCell id=%q value="%s" style=%q vertex="1" parent=%q><mxGeometry x="%.0f" y="%.0f" width="%.0f" height="%.0f" as="geometry"/></mxCell>`+"\n",
		id, drawio.EscapeXML(label), font+style, parent, r.x, r.y, r.width, r.height)
}

// linked writes a vertex that opens an address, if there is one.
func (s *sheet) linked(link, id, parent, label, style string, r rect) {
	if link == "" {
		s.vertex(id, parent, label, style, r)
		return
	}
	fmt.Fprintf(s, `<UserObject id=%q label="%s" link="%s"><mxCell style=%q vertex="1" parent=%q><mxGeometry x="%.0f" y="%.0f" width="%.0f" height="%.0f" as="geometry"/></mxCell></UserObject>`+"\n",
		id, drawio.EscapeXML(label), drawio.EscapeXML(link), font+style, parent, r.x, r.y, r.width, r.height)
}

// edge writes an arrow. along places its label, from -1 at the source to 1 at the target.
func (s *sheet) edge(i int, e diagram.Edge, parent, style string, along float64, bends []point) {
	label := ""
	if e.Label != "" {
		label = markup(e.Guarded())
	}
	colour := stroke
	if e.Accent != diagram.NoAccent {
		colour = "strokeWidth=2;strokeColor=" + e.Accent.Colour() + ";"
	}
	fmt.Fprintf(s, `<mxCell id="e%d" value="%s" style=%q edge="1" parent=%q source="n%d" target="n%d"><mxGeometry x="%.2f" relative="1" as="geometry">`,
		i, drawio.EscapeXML(label), font+colour+arrowStyle(e)+style, parent, e.From, e.To, along)
	if len(bends) > 0 {
		s.WriteString(`<Array as="points">`)
		for _, p := range bends {
			fmt.Fprintf(s, `<mxPoint x="%.0f" y="%.0f"/>`, p.x, p.y)
		}
		s.WriteString("</Array>")
	}
	s.WriteString("</mxGeometry></mxCell>\n")
}

func (s *sheet) caption(v diagram.View, r rect) {
	s.vertex("caption", layer, markup(v.Caption()...), "text;fillColor=none;strokeColor=none;align=left;verticalAlign=middle;", r)
}

func (s *sheet) document(v diagram.View) string {
	return `<mxfile host="trailmark"><diagram id="page" name="` + drawio.EscapeXML(diagram.OneLine(v.Title)) + `">` +
		`<mxGraphModel grid="1" gridSize="10" page="0"><root>` + "\n" + `<mxCell id="0"/><mxCell id="1" parent="0"/>` + "\n" +
		s.String() + "</root></mxGraphModel></diagram></mxfile>\n"
}

func boxStyle(n diagram.Node) string {
	if n.Role == diagram.Plain && !n.Focus {
		return plainBox
	}
	s := n.Style()
	style := fmt.Sprintf("fillColor=%s;strokeColor=%s;strokeWidth=%d;", s.Fill, s.Stroke, s.Width)
	if s.Dashed {
		style += "dashed=1;"
	}
	return style
}

func arrowStyle(e diagram.Edge) string {
	switch {
	case e.Kind == graph.Inherits:
		return "endArrow=block;endFill=0;endSize=10;"
	case e.Kind == graph.Implements:
		return "endArrow=block;endFill=0;endSize=10;dashed=1;"
	case e.Kind == graph.Contains:
		return "startArrow=diamond;startFill=1;startSize=10;endArrow=none;"
	case e.Confidence == graph.Inferred:
		return "endArrow=block;endFill=1;dashed=1;"
	case e.Confidence == graph.Uncertain:
		return "endArrow=block;endFill=1;dashed=1;dashPattern=1 4;"
	}
	return "endArrow=block;endFill=1;"
}

// heading returns the lines of a box above its members.
func heading(v diagram.View, n diagram.Node) []string {
	lines := n.Heading()
	if (v.Type == diagram.ClassHierarchy || v.Type == diagram.Containment) && n.Folded == 0 && n.Kind != graph.Class && n.Kind != graph.Struct {
		return append([]string{"«" + strings.Replace(n.Kind.String(), "proxy", "external", 1) + "»"}, lines...)
	}
	return lines
}

func write(v diagram.View, l layout) string {
	s := &sheet{}
	s.caption(v, l.caption)
	within := func(group int) (string, point) {
		if group == diagram.NoGroup {
			return layer, point{}
		}
		return fmt.Sprint("g", group), l.groups[group].point
	}
	for i, name := range v.Groups {
		s.vertex(fmt.Sprint("g", i), layer, markup(name), frame, l.groups[i])
	}
	for i, n := range v.Nodes {
		parent, origin := within(n.Group)
		label := markup(heading(v, n)...)
		if n.Members != nil {
			label += `<hr size="1"><div style="text-align:left">` + markup(n.Members...) + "</div>"
		}
		box := l.nodes[i]
		box.point = box.minus(origin)
		s.linked(n.Link, fmt.Sprint("n", i), parent, label, "rounded=1;absoluteArcSize=1;arcSize=8;"+boxStyle(n), box)
	}
	for i, e := range v.Edges {
		parent, origin := layer, point{}
		if group := v.Nodes[e.From].Group; group == v.Nodes[e.To].Group { // so that its bends move with the module
			parent, origin = within(group)
		}
		style, route := "edgeStyle=orthogonalEdgeStyle;rounded=1;labelBackgroundColor=#ffffff;", l.routes[i]
		var bends []point
		if last := len(route.points) - 1; last > 0 {
			style += l.nodes[e.From].port("exit", route.points[0]) + l.nodes[e.To].port("entry", route.points[last])
			for _, p := range route.points[1:last] {
				bends = append(bends, p.minus(origin))
			}
		}
		s.edge(i, e, parent, style, route.label, bends)
	}
	return s.document(v)
}
