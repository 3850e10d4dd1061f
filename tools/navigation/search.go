package navigation

import (
	"fmt"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/search"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type searchArgs struct {
	Query     string          `json:"query" required:"true" help:"Plain text, compared with ids and names."`
	MatchMode search.Mode     `json:"match_mode" default:"contains" help:"Only contains ignores case."`
	Kind      *graph.NodeKind `json:"kind" help:"Keep only this kind. Unresolved proxies are found only with proxy."`
	rows.Listed
	query.InSession
}

var searchNodes = query.Define(tool.Spec{
	Name: "search_nodes", Set: tool.Navigation, Returns: "Rows.",
	Doc: "Find functions, types, modules and external callees by part of their name or id, best match first.",
}, func(q *query.Query, in searchArgs) (tool.Answer, error) {
	var kinds []graph.NodeKind
	noun, shown := "node", prose.Clip(in.Query, prose.MaxEcho)
	if in.Kind != nil {
		kinds, noun = append(kinds, *in.Kind), in.Kind.String()+" node"
	}
	found := search.Nodes(q.Graph, in.Query, in.MatchMode, kinds...)
	if len(found) == 0 {
		if near := q.Graph.Near(shown); len(near) > 0 {
			q.Warn("Near matches, of any kind: %s.", q.Graph.ListIDs(near, 5))
		}
		q.Warn("The query is plain text, not a pattern. Variables and fields are not nodes.")
		caveat.Omissions(q, true)
	}
	title := fmt.Sprintf("%s matching %q", prose.Count(len(found), noun), shown)
	return q.Page(in.Paged, q.Rows.Nodes(title, in.Query, found, func(i int) tool.Row { return q.Rows.Node(found[i], in.Detail, nil) }))
})
