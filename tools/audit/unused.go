package audit

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

func showUnused(q *query.Query, in rows.Listed) (tool.Answer, error) {
	dead, nodes, err := q.Unused()
	if err != nil {
		return tool.Answer{}, err
	}
	caveat.Subgraph(q, analysis.Subgraph{Name: analysis.UnusedSubgraph, Nodes: nodes})
	title, doubtful := prose.Count(len(nodes), "node")+" in "+analysis.UnusedSubgraph, 0
	if first := slices.IndexFunc(dead, func(d session.Dead) bool { return d.Doubt != "" }); first >= 0 {
		doubtful = len(dead) - first
		title += fmt.Sprintf(", of which the last %d may be used", doubtful)
	}
	l := q.Rows.Nodes(title, analysis.UnusedSubgraph, nodes, func(i int) tool.Row { return deadRow(q, nodes[i], dead[i], in.Detail) })
	l.About = tool.Merge(l.About, tool.Field("may_be_used", doubtful))
	return q.Page(in.Paged, l)
}

func deadRow(q *query.Query, n graph.NodeID, d session.Dead, detail rows.Detail) tool.Row {
	type place struct {
		FilePath string      `json:"file_path"`
		Line     uint32      `json:"line"`
		Where    graph.Where `json:"where"`
	}
	facts := struct {
		UsedBy       []string `json:"used_by,omitempty"`
		Mentions     int      `json:"mentions,omitempty"`
		FirstMention *place   `json:"first_mention,omitempty"`
		MayBeUsed    string   `json:"may_be_used,omitempty"`
	}{Mentions: len(d.Mentions), MayBeUsed: d.Doubt}
	var remarks []string
	if d.ByDeadCode {
		facts.UsedBy, remarks = append(facts.UsedBy, "dead code"), append(remarks, "used by dead code")
	}
	if d.ByTests {
		facts.UsedBy, remarks = append(facts.UsedBy, "tests"), append(remarks, "used by tests")
	}
	if len(d.Mentions) > 0 {
		m := d.Mentions[0]
		facts.FirstMention = &place{m.File, m.Line, m.Where}
		if remarks = append(remarks, prose.Count(len(d.Mentions), "mention")); d.Doubt == "" && m.Where >= graph.InComment {
			remarks[len(remarks)-1] += " in comments or docs"
		}
	}
	if d.Doubt != "" {
		remarks = append(remarks, "may be used: "+d.Doubt)
	}
	return q.Rows.Node(n, detail, tool.Encode(facts), remarks...)
}
