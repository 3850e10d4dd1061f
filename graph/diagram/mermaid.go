package diagram

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
)

// EscapeMermaid returns text that Mermaid shows as it is, wherever a label may stand:
// between quotes, after "as", or in a message.
func EscapeMermaid(text string) string {
	text = OneLine(text)
	word := func(i int) bool {
		return i >= 0 && i < len(text) && ('a' <= text[i]|0x20 && text[i]|0x20 <= 'z' || '0' <= text[i] && text[i] <= '9')
	}
	var b strings.Builder
	for i, r := range text {
		keep := word(i) || strings.ContainsRune(" .,/()", r) || r == '_' && word(i-1) && word(i+1) ||
			r >= utf8.RuneSelf && r != 'ﬂ' && r != '¶' // those two mark entities inside Mermaid
		// Even in quotes, "direction" and white space start a statement that swallows the line.
		if start := i - len("direction"); start >= 0 && strings.TrimSpace(string(r)) == "" && strings.EqualFold(text[start:i], "direction") {
			keep = false
		}
		if keep {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

func mermaidLines(lines []string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = EscapeMermaid(line)
	}
	return strings.Join(escaped, "<br>")
}

// writer collects statements, one a line.
type writer struct{ strings.Builder }

func (w *writer) line(indent int, format string, args ...any) {
	w.WriteString(strings.Repeat("  ", indent))
	fmt.Fprintf(w, format+"\n", args...)
}

// Mermaid returns the view as Mermaid text.
func (v View) Mermaid() string {
	w := new(writer)
	switch {
	case v.Type == Sequence:
		v.sequenceDiagram(w)
	case (v.Type == ClassHierarchy || v.Type == Containment) && v.Spacers == nil: // only flowcharts have invisible links
		v.classDiagram(w)
	default:
		v.flowchart(w)
	}
	return w.String()
}

// eachNode writes the nodes, those of a group between an opening and a closing line.
func (v View) eachNode(w *writer, open func(group int), closing string, node func(indent, i int)) {
	for group := range v.Groups {
		open(group)
		for _, i := range v.InGroup(group) {
			node(2, i)
		}
		w.line(1, "%s", closing)
	}
	for _, i := range v.InGroup(NoGroup) {
		node(1, i)
	}
}

func (v View) flowchart(w *writer) {
	direction, captionLink := v.Direction, "caption ~~~ n%d"
	if v.Type == ClassHierarchy { // a flowchart's arrows cannot point against its direction
		direction, captionLink = direction[1:]+direction[:1], "n%d ~~~ caption"
	}
	w.line(0, "flowchart %s", direction)
	w.line(1, `caption["%s"]`, mermaidLines(v.Caption()))
	v.eachNode(w, func(group int) {
		w.line(1, `subgraph g%d["%s"]`, group, EscapeMermaid(v.Groups[group]))
	}, "end", func(indent, i int) {
		w.line(indent, `n%d["%s"]`, i, mermaidLines(v.Nodes[i].Lines()))
	})
	for _, e := range v.Edges {
		arrow := [...]string{graph.Certain: "-->", graph.Inferred: "-.->", graph.Uncertain: "-..->"}[e.Confidence]
		if e.Kind == graph.Implements {
			e.Label = strings.TrimSpace(e.Label + " implements")
		}
		if e.Label != "" {
			arrow += `|"` + EscapeMermaid(e.Label) + `"|`
		}
		w.line(1, "n%d %s n%d", e.From, arrow, e.To)
	}
	for _, s := range v.Spacers {
		from, to := v.along(s.Before, s.After)
		w.line(1, "n%d ~~~ n%d", from, to)
	}
	for _, head := range v.heads() {
		w.line(1, captionLink, head)
	}

	var used []Style
	wearers := map[Style][]string{}
	for i, n := range v.Nodes {
		if !slices.Contains(used, n.Style()) {
			used = append(used, n.Style())
		}
		wearers[n.Style()] = append(wearers[n.Style()], fmt.Sprint("n", i))
	}
	for _, style := range used {
		w.line(1, "classDef %s %s", style.Name, style.css())
		w.line(1, "class %s %s", strings.Join(wearers[style], ","), style.Name)
	}
	for group := range v.Groups { // the page colours arrows and titles, so a frame lets it show through
		w.line(1, "style g%d fill:none,stroke:%s", group, GroupStroke)
	}
	for i, e := range v.Edges {
		if e.Accent != NoAccent {
			w.line(1, "linkStyle %d stroke:%s,stroke-width:2px", i, e.Accent.Colour())
		}
	}
	w.line(1, "style caption fill:#ffffff,stroke:#cbd5e1,stroke-width:1px,color:%s,white-space:nowrap", TextColour) // Mermaid 11 would wrap it narrow
	v.links(w, `click n%d href "%s"`)
}

// links writes a statement for each box that has one. An address holds nothing that Mermaid reads.
func (v View) links(w *writer, statement string) {
	for i, n := range v.Nodes {
		if n.Link != "" {
			w.line(1, statement, i, n.Link)
		}
	}
}

func (s Style) css() string {
	text := fmt.Sprintf("fill:%s,stroke:%s,stroke-width:%dpx,color:%s", s.Fill, s.Stroke, s.Width, TextColour)
	if s.Dashed {
		text += ",stroke-dasharray:4 3"
	}
	return text
}

func (v View) classDiagram(w *writer) {
	w.line(0, "classDiagram")
	w.line(1, "direction %s", v.Direction)
	v.eachNode(w, func(group int) {
		w.line(1, `namespace g%d["%s"] {`, group, EscapeMermaid(v.Groups[group]))
	}, "}", func(indent, i int) {
		w.line(indent, `class n%d["%s"]`, i, EscapeMermaid(v.Nodes[i].Label))
	})
	for i, n := range v.Nodes {
		if n.Folded == 0 && n.Kind != graph.Class && n.Kind != graph.Struct {
			w.line(1, "<<%s>> n%d", strings.Replace(n.Kind.String(), "proxy", "external", 1), i)
		}
		for _, line := range n.Heading()[1:] { // with brackets, it would be set among the methods
			w.line(1, "n%d : %s", i, literalBrackets(EscapeMermaid(line)))
		}
		for _, line := range n.Members {
			list := max(0, strings.LastIndexByte(line, '('))
			w.line(1, "n%d : %s%s", i, literalBrackets(EscapeMermaid(line[:list])), EscapeMermaid(line[list:]))
		}
	}
	for _, e := range v.Edges {
		statement := fmt.Sprintf("n%d <|-- n%d", e.To, e.From)
		switch e.Kind {
		case graph.Implements:
			statement = fmt.Sprintf("n%d <|.. n%d", e.To, e.From)
		case graph.Contains:
			statement = fmt.Sprintf("n%d *-- n%d", e.From, e.To)
		}
		if e.Label != "" {
			statement += " : " + EscapeMermaid(e.Label)
		}
		w.line(1, "%s", statement)
	}
	for i, n := range v.Nodes {
		w.line(1, "style n%d %s", i, n.Style().css())
	}
	if heads := v.heads(); heads != nil { // a note that is for nothing drifts to a corner
		w.line(1, `note for n%d "%s"`, heads[len(heads)/2], mermaidLines(v.Caption()))
	} else {
		w.line(1, `note "%s"`, mermaidLines(v.Caption()))
	}
	v.links(w, `click n%d href "%s"`)
}

func literalBrackets(escaped string) string {
	return strings.ReplaceAll(strings.ReplaceAll(escaped, "(", "#40;"), ")", "#41;")
}

func (v View) sequenceDiagram(w *writer) {
	w.line(0, "sequenceDiagram")
	for i, n := range v.Nodes {
		w.line(1, "participant n%d as %s", i, EscapeMermaid(n.Label))
	}
	place := "right of n0" // a note over two lanes is no wider than they are
	if len(v.Nodes) > 2 {
		place = fmt.Sprint("over n0,n", len(v.Nodes)-1)
	}
	w.line(1, "Note %s: %s", place, mermaidLines(v.Caption()))
	var active []int
	indent, blocks := 1, v.Blocks
	leave := func(depth int) {
		for ; len(active) > depth; active = active[:len(active)-1] {
			indent--
			w.line(indent, "deactivate n%d", active[len(active)-1])
		}
	}
	blocksBefore := func(edge int) {
		for ; len(blocks) > 0 && blocks[0].Before == edge; blocks = blocks[1:] {
			b := blocks[0]
			switch leave(b.Depth); b.Kind {
			case Leave:
				w.line(indent, "Note over n%d: %s", b.Lane, EscapeMermaid(b.Label))
			case End:
				indent--
				w.line(indent, "end")
			case Else:
				w.line(indent-1, "else %s", EscapeMermaid(b.Label))
			default:
				w.line(indent, "%s %s", b.Kind, EscapeMermaid(b.Label))
				indent++
			}
		}
	}
	for i, e := range v.Edges {
		blocksBefore(i)
		leave(e.Depth)
		arrow := "->>"
		if e.Confidence != graph.Certain {
			arrow = "-->>"
		}
		if e.Role >= Entrypoint { // a tint, since the page chooses the colour of the text
			rgb, _ := hex.DecodeString(styles[e.Role].Stroke[1:])
			w.line(indent, "rect rgba(%d,%d,%d,0.18)", rgb[0], rgb[1], rgb[2])
		}
		w.line(indent, "n%d%sn%d: %s", e.From, arrow, e.To, EscapeMermaid(e.Label))
		if e.Role >= Entrypoint {
			w.line(indent, "end")
		}
		if i+1 < len(v.Edges) && v.Edges[i+1].Depth > e.Depth {
			w.line(indent, "activate n%d", e.To)
			active, indent = append(active, e.To), indent+1
		}
	}
	blocksBefore(len(v.Edges))
	leave(0)
	v.links(w, "link n%d: Source @ %s")
}
