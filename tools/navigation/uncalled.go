package navigation

import (
	"encoding/json"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/refs"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// addOtherWaysIn adds to a list of callers what else may run a node: the routes and jobs that
// lead to it and, only if it has no caller, the places that mention it.
func addOtherWaysIn(q *query.Query, l *tool.List, n graph.NodeID, f analysis.Filter) {
	const most = 10
	if labels := rows.Labels(q.Graph.EntrypointsAt(n)); len(labels) > 0 {
		l.Preface = prose.OneLine("It is an entrypoint: "+prose.FirstFew(labels, most)) + "\n"
		l.About = tool.Merge(l.About, tool.Field("entrypoints", labels[:min(len(labels), most)]), tool.Field("total_entrypoints", len(labels)))
	}
	if kind := q.Graph.Node(n).Kind; l.Total == 0 && (kind.IsCallable() || kind.IsSymbol()) {
		l.About = tool.Merge(l.About, countMentions(q, n, f))
	}
}

func countMentions(q *query.Query, n graph.NodeID, f analysis.Filter) json.RawMessage {
	found, err := refs.Of(q, n, refs.Scope{Filter: f})
	if err != nil {
		q.Warn("Its mentions were not counted (%v); see references_to.", err)
		return nil
	}
	r := references{q, n, found}
	text := "Its name has " + r.mentionTitle()
	if len(r.Mentions) > 0 {
		text += ", as at " + rows.Site{FilePath: r.Mentions[0].File, Line: r.Mentions[0].Line}.Position()
	}
	if len(r.Uses) > 0 {
		text += ", and " + prose.Count(len(r.Uses), "other use") + ", such as imports"
	}
	if len(r.Mentions)+len(r.Uses) > 0 {
		text += "; see references_to"
	}
	q.Warn("%s.", text)
	return tool.Field("mentions", tool.Merge(tool.Field("total", len(r.Mentions)), tool.Field("by_where", r.mentionCounts())))
}
