package navigation

import (
	"fmt"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/connect"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type pathsArgs struct {
	Src      string `json:"src" required:"true" doc:"A name, or a subgraph"`
	Dst      string `json:"dst" required:"true" doc:"A name, or a subgraph such as sinks:sql"`
	MaxDepth int    `json:"max_depth" default:"20" min:"1" help:"The most hops in a path."`
	query.Filtered
	tool.Paged
	query.InSession
}

var pathsBetween = query.Define(tool.Spec{
	Name: "paths_between", Set: tool.Navigation,
	Doc: "List call paths from src to dst, shortest first.",
	Returns: "Lists of ids. `hops` has, for each path, the site, `via` and `confidence` of each hop. " +
		"`truncated` says that the search stopped at a bound, and `relaxed` that only less sure paths exist. " +
		"With a subgraph at either end, the answer is that of `connect_subgraphs`.",
}, func(q *query.Query, in pathsArgs) (tool.Answer, error) {
	from, err := q.FindEnds(in.Src, graph.Forward)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("src: %w", err)
	}
	to, err := q.FindEnds(in.Dst, graph.Backward)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("dst: %w", err)
	}
	if from.Subgraph != nil || to.Subgraph != nil {
		return q.Page(in.Paged, connect.Between(q, from, to, in.Filter(), in.MaxDepth))
	}
	src, dst := from.Node, to.Node
	paths := analysis.PathsBetween(q.Graph, src, dst, in.Filter(), in.MaxDepth)
	caveat.Paths(q, paths, in.Filter(), in.MaxDepth)
	ends := fmt.Sprintf("from %s to %s", q.Graph.Node(src).ID, q.Graph.Node(dst).ID)
	l := q.Rows.Paths(paths, ends)
	l.About = tool.Merge(tool.Field("src", q.Graph.Node(src).ID), tool.Field("dst", q.Graph.Node(dst).ID), l.About)
	if len(paths.Found) == 0 && paths.Shortest == 0 {
		l.About = tool.Merge(l.About, tool.Field("may_be_missing", caveat.NoPath(q, src, dst, in.Filter())))
	} else {
		caveat.MorePaths(q, analysis.WithConstructors(q.Graph, src), analysis.WithConstructors(q.Graph, dst), in.Filter())
	}
	return q.Page(in.Paged, l)
})
