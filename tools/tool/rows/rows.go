// Package rows shows the parts of a graph as rows of an answer, so that all tools show them alike.
//
// A row has a JSON value and lines of text, which say the same. A link is how a row was reached, a
// site is where that is written, and a remark is a word or two in brackets after a line. A row
// that quotes only some sites counts the rest.
//
// The JSON value is whole. The text leaves out what the row's id, or a line above it on the page,
// has said.
package rows

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Maker makes the rows of one answer about one graph.
type Maker struct {
	g       *graph.Graph
	overlay *notes.Overlay
	reply   *tool.Reply
	read    func(path string) ([]string, error)
	lines   map[string][]string // by path; nil for a file that cannot be shown
	spelled map[string]spelling // the ids that the page has, by what follows the module
}

// NewMaker returns one that quotes the lines that read gives, and warns in a reply where that fails.
func NewMaker(o *notes.Overlay, read func(path string) ([]string, error), reply *tool.Reply) *Maker {
	return &Maker{o.Graph(), o, reply, read, map[string][]string{}, map[string]spelling{}}
}

// Detail is how much of a node a row shows.
type Detail string

// The levels of detail.
const Brief, Full Detail = "brief", "full"

// Names lists the levels of detail.
func (Detail) Names() []string { return []string{string(Brief), string(Full)} }

// Listed is embedded by the arguments of a tool that lists nodes.
type Listed struct {
	Detail Detail `json:"detail" help:"full gives whole nodes, and the text of every call site."`
	tool.Paged
}

// BriefNode is a node cut to what places it.
type BriefNode struct {
	ID       string         `json:"id"`
	Kind     graph.NodeKind `json:"kind"`
	Location LineRange      `json:"location"`
}

// LineRange is where a node is.
type LineRange struct {
	FilePath  string `json:"file_path"`
	StartLine uint32 `json:"start_line"`
	EndLine   uint32 `json:"end_line"`
}

// Briefly returns what a brief row says of a node.
func Briefly(n *graph.Node) BriefNode {
	return BriefNode{n.ID, n.Kind, LineRange{n.File, n.Span.Line, n.Span.EndLine}}
}

// Node returns a node's row. The object facts, and the remarks, hold what the question adds.
func (m *Maker) Node(id graph.NodeID, d Detail, facts json.RawMessage, remarks ...string) tool.Row {
	n := m.g.Node(id)
	marks := struct {
		Test      bool `json:"test,omitempty"`
		Generated bool `json:"generated,omitempty"`
	}{n.Is(graph.Test), n.Is(graph.Generated)}
	if marks.Test {
		remarks = append(remarks, "test")
	}
	if marks.Generated {
		remarks = append(remarks, "generated")
	}
	m.spell(n.ID, true)
	line := strings.TrimSpace(n.ID+" "+Place(n)) + prose.Bracketed(remarks)
	if d != Full {
		return tool.Row{Value: tool.Merge(tool.Encode(Briefly(n)), tool.Encode(marks), facts), Lines: []string{line}}
	}
	whole := graphjson.NodeOf(m.g, id)
	return tool.Row{Value: tool.Merge(tool.Encode(whole), tool.Encode(marks), facts), Lines: append([]string{line}, detailLines(whole, n.Signature())...)}
}

// Nodes starts a list with a row for each node.
func (m *Maker) Nodes(title, subject string, nodes []graph.NodeID, row func(i int) tool.Row) tool.List {
	tests := 0
	for _, n := range nodes {
		if m.g.Node(n).Is(graph.Test) {
			tests++
		}
	}
	l := tool.List{Title: title, Subject: subject, Total: len(nodes), Row: row, Key: func(i int) string { return m.g.Node(nodes[i]).ID }}
	if tests > 0 {
		l.Title, l.About = fmt.Sprintf("%s, %d in tests", title, tests), tool.Field("in_tests", tests)
	}
	return l
}

func detailLines(n graphjson.Node, signature string) []string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, "  "+label+": "+text)
		}
	}
	add("signature", signature)
	add("doc", strings.Join(strings.Fields(n.Docstring), " "))
	add("raises", typeList(n.ExceptionTypes))
	if n.Complexity > 0 {
		var branches []string
		for _, b := range n.Branches {
			branches = append(branches, strings.TrimSpace(fmt.Sprintf("line %d %s", b.Location.StartLine, b.Condition)))
		}
		add("complexity", fmt.Sprint(n.Complexity))
		add("branches", strings.Join(branches, "; "))
	}
	return lines
}

func typeList(types []graph.Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Text()
	}
	return strings.Join(names, ", ")
}
