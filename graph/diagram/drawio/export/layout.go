package export

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
)

type point struct{ x, y float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y} }

// placed returns where a point of the picture is on the page.
func (p point) placed() point { return point{math.Round(p.x) + margin, math.Round(p.y) + margin} }

type rect struct {
	point
	width, height float64
}

// port returns the style that attaches an edge to the box, where it is nearest to p.
func (r rect) port(end string, p point) string {
	part := func(offset, size float64) float64 { return min(max(offset/size, 0), 1) }
	return fmt.Sprintf("%[1]sX=%.4[2]g;%[1]sY=%.4[3]g;", end, part(p.x-r.x, r.width), part(p.y-r.y, r.height))
}

// route is an edge's path from its source. It is empty if the editor is to find one.
type route struct {
	points []point
	label  float64 // from -1 at the source to 1 at the target
}

// layout places a view's parts on the page, each by its position in the view.
type layout struct {
	caption       rect
	nodes, groups []rect
	routes        []route
}

func newLayout(v diagram.View) layout {
	return layout{nodes: make([]rect, len(v.Nodes)), groups: make([]rect, len(v.Groups)), routes: make([]route, len(v.Edges))}
}

// element is what we read of an SVG group.
type element struct {
	ID        string    `xml:"data-id,attr"`
	Syntax    string    `xml:"data-ast,attr"`
	Class     string    `xml:"class,attr"`
	Transform string    `xml:"transform,attr"`
	Groups    []element `xml:"g"`
	Paths     []struct {
		D string `xml:"d,attr"`
	} `xml:"path"`
	Rects []struct {
		X      float64 `xml:"x,attr"`
		Y      float64 `xml:"y,attr"`
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `xml:"rect"`
}

type picture struct {
	boxes  map[string]rect
	edges  map[string][]element // by their ends
	labels map[string]point     // by edge id
}

func (p picture) collect(e element, origin point) {
	if shift := numbers(e.Transform); len(shift) == 2 {
		origin = point{origin.x + shift[0], origin.y + shift[1]}
	}
	switch kind, _, _ := strings.Cut(e.Class, " "); {
	case (kind == "node" || kind == "cluster") && e.Rects != nil:
		r := e.Rects[0]
		p.boxes[e.ID] = rect{point{origin.x + r.X, origin.y + r.Y}.placed(), math.Round(r.Width), math.Round(r.Height)}
	case kind == "edge" && e.Paths != nil:
		p.edges[e.Syntax] = append(p.edges[e.Syntax], e)
	case kind == "edgeLabel" && e.Rects != nil:
		r := e.Rects[0]
		p.labels[e.ID] = point{origin.x + r.X + r.Width/2, origin.y + r.Y + r.Height/2}.placed()
	}
	for _, child := range e.Groups {
		p.collect(child, origin)
	}
}

func fromSVG(v diagram.View, svg []byte) (layout, error) {
	var root element
	if err := xml.NewDecoder(bytes.NewReader(svg)).Decode(&root); err != nil {
		return layout{}, err
	}
	p := picture{map[string]rect{}, map[string][]element{}, map[string]point{}}
	p.collect(root, point{})
	l := newLayout(v)
	var missing []string
	box := func(id string) rect {
		if p.boxes[id].width == 0 {
			missing = append(missing, id)
		}
		return p.boxes[id]
	}
	if l.caption = p.boxes["caption"]; l.caption.width == 0 {
		l.caption = box("note0")
	}
	for i := range v.Nodes {
		l.nodes[i] = box(fmt.Sprint("n", i))
	}
	for i := range v.Groups {
		l.groups[i] = box(fmt.Sprint("g", i))
	}
	if missing != nil {
		return l, fmt.Errorf("the picture has no box %s", missing[0])
	}
	for i, e := range v.Edges {
		// A class diagram names the base first.
		reversed := (v.Type == diagram.ClassHierarchy || v.Type == diagram.Containment) && e.Kind != graph.Contains
		ends := fmt.Sprintf("e:n%d>n%d", e.From, e.To)
		if reversed {
			ends = fmt.Sprintf("e:n%d>n%d", e.To, e.From)
		}
		if len(p.edges[ends]) == 0 {
			continue
		}
		drawn := p.edges[ends][0]
		p.edges[ends], l.routes[i].points = p.edges[ends][1:], corners(drawn.Paths[0].D)
		if reversed {
			slices.Reverse(l.routes[i].points)
		}
		if at, ok := p.labels[drawn.ID]; ok {
			l.routes[i].label = along(l.routes[i].points, at)
		}
	}
	return l, nil
}

func numbers(text string) (values []float64) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune("0123456789.-", r) }) {
		if value, err := strconv.ParseFloat(field, 64); err == nil {
			values = append(values, value)
		}
	}
	return values
}

// corners returns the ends and bends of a path of straight lines and rounded corners.
func corners(path string) []point {
	var points []point
	add := func(p point) {
		n := len(points)
		switch {
		case n > 0 && points[n-1] == p:
		case n > 1 && (points[n-2].x == p.x && points[n-1].x == p.x || points[n-2].y == p.y && points[n-1].y == p.y):
			points[n-1] = p
		default:
			points = append(points, p)
		}
	}
	for command := range strings.FieldsFuncSeq(path, unicode.IsLetter) {
		values := numbers(command)
		if len(values) < 2 {
			continue
		}
		p := point{values[len(values)-2], values[len(values)-1]}.placed()
		if n := len(points); n > 1 && points[n-2].x == points[n-1].x {
			add(point{points[n-1].x, p.y})
		} else if n > 1 {
			add(point{p.x, points[n-1].y})
		}
		add(p)
	}
	return points
}

// along returns where a route comes nearest to p, from -1 to 1.
func along(points []point, p point) float64 {
	distance := func(a, b point) float64 { return math.Hypot(a.x-b.x, a.y-b.y) }
	var length, at float64
	least := math.Inf(1)
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		nearest := point{min(max(p.x, min(a.x, b.x)), max(a.x, b.x)), min(max(p.y, min(a.y, b.y)), max(a.y, b.y))}
		if d := distance(p, nearest); d < least {
			least, at = d, length+distance(a, nearest)
		}
		length += distance(a, b)
	}
	return 2*at/max(length, 1) - 1
}
