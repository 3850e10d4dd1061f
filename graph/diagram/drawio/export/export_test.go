package export

import (
	"encoding/xml"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func view(kind diagram.Type, direction diagram.Direction) diagram.View {
	v := diagram.View{Type: kind, Direction: direction, Title: `a "title" & <b>`, Groups: []string{"<store>", "app"}}
	for i, label := range []string{`operator<<`, `<img src=x onerror="y">`, "a&amp;b", "保存", "end"} {
		v.Nodes = append(v.Nodes, diagram.Node{Kind: graph.Class, Label: label, Group: [...]int{0, 0, 1, 1, diagram.NoGroup}[i]})
	}
	for i, ends := range [][2]int{{2, 0}, {0, 1}, {2, 3}, {3, 4}, {1, 2}, {4, 4}} {
		v.Edges = append(v.Edges, diagram.Edge{From: ends[0], To: ends[1], Label: fmt.Sprintf("<%d>", i), Depth: i % 2})
		if kind == diagram.ClassHierarchy {
			v.Edges[i].Kind = graph.Inherits
		}
	}
	return v
}

type cell struct {
	ID       string `xml:"id,attr"`
	Value    string `xml:"value,attr"`
	Parent   string `xml:"parent,attr"`
	Source   string `xml:"source,attr"`
	Target   string `xml:"target,attr"`
	Geometry struct {
		X      float64 `xml:"x,attr"`
		Y      float64 `xml:"y,attr"`
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `xml:"mxGeometry"`
}

func TestDocumentsHoldTheView(t *testing.T) {
	missing := engine.New(func() ([]byte, error) { return nil, engine.ErrMissing }, engine.DefaultTimeout)
	for _, kind := range []diagram.Type{diagram.CallGraph, diagram.ClassHierarchy, diagram.Sequence} {
		for _, direction := range []diagram.Direction{"TB", "RL"} {
			v := view(kind, direction)
			t.Run(fmt.Sprint(kind, direction, "engine"), func(t *testing.T) { check(t, enginetest.Engine(t), v, false) })
			t.Run(fmt.Sprint(kind, direction, "rows"), func(t *testing.T) { check(t, missing, v, kind != diagram.Sequence) })
		}
	}
}

func check(t *testing.T, e *engine.Engine, v diagram.View, warns bool) {
	text, warnings, err := Document(t.Context(), e, v)
	var file struct {
		Cells []cell `xml:"diagram>mxGraphModel>root>mxCell"`
	}
	if r := drawio.Validate(text); err != nil || !r.OK || xml.Unmarshal([]byte(text), &file) != nil || (warnings != nil) != warns {
		t.Fatalf("%v, %v, %v\n%s", err, warnings, r.Diagnostics, text)
	}
	byID := map[string]cell{}
	for _, c := range file.Cells {
		byID[c.ID] = c
	}
	var boxes []rect
	for i, n := range v.Nodes {
		c := byID[fmt.Sprint("n", i)]
		if strings.Contains(c.Value, "<") || html.UnescapeString(c.Value) != n.Label {
			t.Errorf("%q is shown as %q", n.Label, c.Value)
		}
		g, outer := c.Geometry, byID[c.Parent].Geometry
		if n.Group != diagram.NoGroup && v.Type != diagram.Sequence &&
			(c.Parent != fmt.Sprint("g", n.Group) || g.X < 0 || g.Y < 0 || g.X+g.Width > outer.Width || g.Y+g.Height > outer.Height) {
			t.Errorf("%+v is not inside its module %+v", c, outer)
		}
		box := rect{point{g.X + outer.X, g.Y + outer.Y}, g.Width, g.Height}
		if slices.ContainsFunc(boxes, func(b rect) bool {
			return b.x < box.x+box.width && box.x < b.x+b.width && b.y < box.y+box.height && box.y < b.y+b.height
		}) {
			t.Errorf("%q overlaps another box", n.Label)
		}
		boxes = append(boxes, box)
	}
	for i, e := range v.Edges {
		if c := byID[fmt.Sprint("e", i)]; c.Source != fmt.Sprint("n", e.From) || c.Target != fmt.Sprint("n", e.To) || c.Value != html.EscapeString(e.Label) {
			t.Errorf("%+v became %+v", e, c)
		}
	}
	if dark := drawio.Restyle(text, drawio.Styling{Theme: "dark"}).XML; strings.Contains(dark, "#DAE8FC") || strings.Contains(dark, "#2C3E50") {
		t.Error("a theme does not change the plain colours")
	}
}

func TestRoutesRunFromSourceToTarget(t *testing.T) {
	for _, kind := range []diagram.Type{diagram.CallGraph, diagram.ClassHierarchy} {
		v := view(kind, "TB")
		svg, err := enginetest.Engine(t).SVG(t.Context(), v.Mermaid())
		if err != nil {
			t.Fatal(err)
		}
		l, err := fromSVG(v, svg)
		if err != nil {
			t.Fatal(err)
		}
		near := func(r rect, p point) bool { // an arrow's head lies between
			return p.x > r.x-20 && p.x < r.x+r.width+20 && p.y > r.y-20 && p.y < r.y+r.height+20
		}
		for i, e := range v.Edges {
			if p := l.routes[i].points; len(p) < 2 || !near(l.nodes[e.From], p[0]) || !near(l.nodes[e.To], p[len(p)-1]) {
				t.Errorf("%s: the route %v does not join %v to %v", kind, p, l.nodes[e.From], l.nodes[e.To])
			}
		}
		if !slices.ContainsFunc(l.routes, func(r route) bool { return r.label != 0 }) || slices.ContainsFunc(l.routes, func(r route) bool { return r.label*r.label == 1 }) {
			t.Errorf("%s: the labels are not where the picture has them: %v", kind, l.routes)
		}
	}
}
