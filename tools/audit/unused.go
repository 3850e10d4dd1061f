package audit

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

func showUnused(q *query.Query, name string, in rows.Listed) (tool.Answer, error) {
	found, err := q.Unused(name)
	if err != nil {
		return tool.Answer{}, err
	}
	dead, nodes := found.Rows, found.Nodes
	caveat.Subgraph(q, analysis.Subgraph{Name: name, Nodes: nodes})
	l := q.Rows.Nodes(prose.Count(len(nodes), "node")+" in "+name, name, nodes, func(i int) tool.Row { return deadRow(q, nodes[i], dead[i], in.Detail) })
	if name == analysis.UnusedSubgraph {
		if l.About = tool.Merge(l.About, tool.Field(analysis.MaybeUnusedSubgraph, len(found.Others))); len(found.Others) > 0 {
			q.Warn("Subgraph %s has %d more, with no known use but a mention or another sign of one: %s.",
				analysis.MaybeUnusedSubgraph, len(found.Others), prose.FirstFew(found.Others, 3))
		}
	}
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
