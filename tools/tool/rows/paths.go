package rows

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Paths starts a list with a row for each path.
func (m *Maker) Paths(paths analysis.Paths, ends string) tool.List {
	l := tool.List{
		Title: prose.Count(len(paths.Found), "path") + " " + ends, Subject: ends, Total: len(paths.Found), Aside: "hops",
		About: tool.Merge(tool.Field("truncated", paths.Cut || paths.Deeper), tool.Field("relaxed", paths.Relaxed)),
		Key:   func(i int) string { return strings.Join(m.pathIDs(paths.Found[i]), "\n") },
		Row:   func(i int) tool.Row { return m.path(i+1, paths.Found[i]) },
	}
	if paths.Cut {
		l.Title = "at least " + l.Title
	}
	return l
}

func (m *Maker) pathIDs(p analysis.Path) []string {
	ids := []string{m.g.Node(p.Start).ID}
	for _, h := range p.Hops {
		ids = append(ids, m.g.Node(h.Callee).ID)
	}
	return ids
}

// path lays out a path as a stack trace does: each node has the line at which it goes on, and the last its own.
func (m *Maker) path(number int, p analysis.Path) tool.Row {
	hops, lines := make([]Site, len(p.Hops)), make([]string, 0, len(p.Hops)+1)
	lead, remarks := fmt.Sprint(number, ". "), []string{prose.Count(len(p.Hops), "hop"), p.Confidence().String()}
	for i, h := range p.Hops {
		hops[i] = m.Site(h.Site)
		hops[i].Link = new(m.Link(h))
		lines = append(lines, lead+m.At(h.Site.From, hops[i].Line)+prose.Bracketed(remarks))
		lead, remarks = "  -> ", m.Remarks(*hops[i].Link)
	}
	lines = append(lines, lead+m.At(p.End(), m.g.Node(p.End()).Span.Line)+prose.Bracketed(remarks))
	return tool.Row{Value: tool.Encode(m.pathIDs(p)), Aside: tool.Encode(hops), Lines: lines}
}

// Route is a path's row, with how input arrives at its start, and the dangerous calls at its end.
func (m *Maker) Route(number int, p analysis.Path, sinks []graph.Sink) tool.Row {
	r, start, calls := m.path(number, p), EntryAt(m.g, p.Start), m.SinkCalls(sinks)
	if start != nil {
		r.Lines[0] = strings.TrimSuffix(r.Lines[0], "]") + "; " + strings.Join(start.Remarks(), ", ") + "]"
	}
	r.Lines = append(r.Lines, SinkLines(calls, "")...) // the finding, which a review quotes on its own
	r.Aside = tool.Merge(tool.Field("hops", r.Aside), tool.Encode(struct {
		Entrypoint *Entry     `json:"entrypoint,omitempty"`
		Sinks      []SinkCall `json:"sinks,omitempty"`
	}{start, calls}))
	return r
}
