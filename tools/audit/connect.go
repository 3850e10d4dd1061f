package audit

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/connect"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type depthLimit struct {
	MaxDepth int `json:"max_depth" default:"20" min:"1" help:"The most hops in a path."`
}

type entrypointPathsArgs struct {
	query.AboutNode
	depthLimit
	query.Filtered
	tool.Paged
	query.InSession
}

const connectionResult = "Lists of ids. `details` has, for each path, its `hops`, the `entrypoint` where it starts at one, and the `sinks` that it ends in. " +
	"`truncated` and `relaxed` are as for `paths_between`."

var entrypointPathsTo = query.Define(tool.Spec{
	Name: "entrypoint_paths_to", Set: tool.Audit,
	Doc:     "List call paths from entrypoints to a function: can input reach it?",
	Returns: connectionResult + " One path from each entrypoint comes before a second from any.",
}, func(q *query.Query, in entrypointPathsArgs) (tool.Answer, error) {
	n, err := q.FindEnd(in.Name, graph.Backward)
	if err != nil {
		return tool.Answer{}, err
	}
	targets := analysis.WithConstructors(q.Graph, n)
	found := analysis.Connect(q.Graph, q.Graph.EntryNodes(), targets, in.Filter(), in.MaxDepth)
	l := connect.List(q, found, "from entrypoints to "+q.Graph.Node(n).ID, in.Filter(), in.MaxDepth, func(end graph.NodeID) []graph.Sink {
		return slices.SortedStableFunc(slices.Values(q.Graph.SinksIn(end)), func(a, b graph.Sink) int { // only the first few are quoted
			return slices.Index(graph.SinkClasses, a.Class) - slices.Index(graph.SinkClasses, b.Class)
		})
	})
	if len(q.Graph.Entrypoints()) == 0 {
		q.Warn(caveat.NoEntrypoints)
	} else if len(found.Found)+found.Shortest == 0 {
		caveat.Scope(q, n, graph.Backward, in.Filter(), true)
		l.About = tool.Merge(l.About, tool.Field("may_be_missing", caveat.NoConnection(q, targets, in.Filter())))
	} else {
		caveat.CutCalls(q, analysis.CutCallsBetween(q.Graph, q.Graph.EntryNodes(), targets, in.Filter()), "lead to more paths")
	}
	caveat.Entrypoints(q)
	return q.Page(in.Paged, l)
})

type connectArgs struct {
	Source string `json:"source" required:"true" doc:"Such as entrypoints"`
	Target string `json:"target" required:"true" doc:"Such as sinks:exec or sinks:sql"`
	depthLimit
	query.Filtered
	tool.Paged
	query.InSession
}

var connectSubgraphs = query.Define(tool.Spec{
	Name: "connect_subgraphs", Set: tool.Audit,
	Doc: "List call paths from one named subgraph into another.",
	Returns: connectionResult + " The first `pairs` paths join each connected pair of ends once: one from each source, " +
		"then one to each further target, then the rest. Other routes follow.",
}, func(q *query.Query, in connectArgs) (tool.Answer, error) {
	source, err := q.Subgraph(in.Source)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("source: %w", err)
	}
	target, err := q.Subgraph(in.Target)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("target: %w", err)
	}
	return q.Page(in.Paged, connect.Between(q, query.End{Subgraph: &source}, query.End{Subgraph: &target}, in.Filter(), in.MaxDepth))
})
