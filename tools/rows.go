package tools

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
)

// detail is how much of a node a row shows.
type detail string

const brief, full detail = "brief", "full"

// Names lists the levels of detail.
func (detail) Names() []string { return []string{string(brief), string(full)} }

// listed is embedded by the arguments of a tool that lists nodes.
type listed struct {
	Detail detail `json:"detail" help:"full gives whole nodes, and the text of every call site."`
	paged
}

// briefNode is a node cut to what places it.
type briefNode struct {
	ID       string         `json:"id"`
	Kind     graph.NodeKind `json:"kind"`
	Location lineRange      `json:"location"`
}

type lineRange struct {
	FilePath  string `json:"file_path"`
	StartLine uint32 `json:"start_line"`
	EndLine   uint32 `json:"end_line"`
}

func briefly(n *graph.Node) briefNode {
	return briefNode{n.ID, n.Kind, lineRange{n.File, n.Span.Line, n.Span.EndLine}}
}

// place describes a node after its id: "method store.go:10-14".
func place(n *graph.Node) string {
	if n.Kind == graph.Proxy {
		return "" // the id says it all
	}
	if n.Is(graph.Binary) {
		return "binary function"
	}
	text := fmt.Sprintf("%s %s:%d", n.Kind, n.File, n.Span.Line)
	if n.Span.EndLine > n.Span.Line {
		text += fmt.Sprintf("-%d", n.Span.EndLine)
	}
	return text
}

// subject names the node that a question is about, within a title.
func subject(n *graph.Node) string {
	if n.Kind == graph.Proxy {
		return n.ID
	}
	return n.ID + " (" + place(n) + ")"
}

// nodeRow returns a node's row. The object facts, and the remarks, hold what the question adds.
func (q *query) nodeRow(id graph.NodeID, d detail, facts json.RawMessage, remarks ...string) row {
	n := q.Node(id)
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
	line := strings.TrimSpace(n.ID+" "+place(n)) + bracketed(remarks)
	if d != full {
		return row{value: merge(encode(briefly(n)), encode(marks), facts), lines: []string{line}}
	}
	whole := graphjson.NodeOf(q.Graph, id)
	return row{value: merge(encode(whole), encode(marks), facts), lines: append([]string{line}, detailLines(whole, n.Signature())...)}
}

func bracketed(remarks []string) string {
	if len(remarks) == 0 {
		return ""
	}
	return " [" + strings.Join(remarks, ", ") + "]"
}

// nodeList starts a list with a row for each node.
func (q *query) nodeList(title, subject string, nodes []graph.NodeID, row func(i int) row) list {
	tests := 0
	for _, n := range nodes {
		if q.Node(n).Is(graph.Test) {
			tests++
		}
	}
	l := list{title: title, subject: subject, total: len(nodes), row: row, key: func(i int) string { return q.Node(nodes[i]).ID }}
	if tests > 0 {
		l.title, l.about = fmt.Sprintf("%s, %d in tests", title, tests), field("in_tests", tests)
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
