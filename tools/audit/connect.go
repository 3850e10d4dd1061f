package audit

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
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
	Doc:     "List call paths from entrypoints to a function: can outside input reach it?",
	Returns: connectionResult + " One path from each entrypoint comes before a second from any.",
}, func(q *query.Query, in entrypointPathsArgs) (tool.Answer, error) {
	n, err := q.FindEnd(in.Name, graph.Backward)
	if err != nil {
		return tool.Answer{}, err
	}
	targets := analysis.WithConstructors(q.Graph, n)
	found := analysis.Connect(q.Graph, q.Graph.EntryNodes(), targets, in.Filter(), in.MaxDepth)
	l := connectionList(q, found, "from entrypoints to "+q.Graph.Node(n).ID, in.depthLimit, in.Filtered, q.Graph.SinksIn)
	if len(q.Graph.Entrypoints()) == 0 {
		q.Warn(noEntrypoints)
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
	Doc: "List call paths from one named subgraph into another, such as routes that reach a shell.",
	Returns: connectionResult + " The first `pairs` paths join each connected pair of ends once: one from each source, " +
		"then one to each further target, then the rest. Other routes follow.",
}, func(q *query.Query, in connectArgs) (tool.Answer, error) {
	source, err := subgraph(q, in.Source)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("source: %w", err)
	}
	target, err := subgraph(q, in.Target)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("target: %w", err)
	}
	sources, targets := q.Rows.ByExposure(source.Nodes, in.IncludeTests), q.Rows.ByExposure(target.Nodes, in.IncludeTests)
	found := analysis.Connect(q.Graph, sources, targets, in.Filter(), in.MaxDepth)
	l := connectionList(q, found, fmt.Sprintf("from %s to %s", source.Name, target.Name), in.depthLimit, in.Filtered,
		func(n graph.NodeID) []graph.Sink { return sinksOf(q, n, target.Name) })
	caveat.MorePaths(q, sources, targets, in.Filter())
	ends := [2]map[graph.NodeID]bool{{}, {}}
	for _, p := range found.Found {
		ends[0][p.Start], ends[1][p.End()] = true, true
	}
	l.Title += fmt.Sprintf(", joining %d of %s and %d of %s", len(ends[0]), prose.Count(len(sources), "source"), len(ends[1]), prose.Count(len(targets), "target"))
	l.About = tool.Merge(l.About, tool.Field("pairs", found.Pairs), tool.Field("sources_connected", len(ends[0])), tool.Field("targets_connected", len(ends[1])))
	if len(sources) > 0 && len(ends[1]) < len(targets) && !found.PairsCut {
		missed := slices.DeleteFunc(targets, func(n graph.NodeID) bool { return ends[1][n] })
		l.About = tool.Merge(l.About, tool.Field("may_be_missing", caveat.NoConnection(q, missed, in.Filter())))
	}
	return q.Page(in.Paged, l)
})

// connectionList starts a list with a row for each path. Each ends by naming what sinksAt gives for its last node.
func connectionList(q *query.Query, c analysis.Connections, ends string, depth depthLimit, f query.Filtered, sinksAt func(graph.NodeID) []graph.Sink) tool.List {
	paths := c.Paths
	if paths.Cut && !c.PairsCut {
		q.Warn("The first %d join every pair of ends that is within %s. The other routes that follow were cut short.", c.Pairs, prose.Count(depth.MaxDepth, "hop"))
		paths.Cut, paths.Deeper = false, false
	}
	caveat.Paths(q, paths, f.Filter(), depth.MaxDepth)
	admitDowngrades(q.Reply, q.Graph)
	l := q.Rows.Paths(c.Paths, ends)
	l.Aside, l.Row = "details", func(i int) tool.Row { return q.Rows.Route(i+1, c.Found[i], sinksAt(c.Found[i].End())) }
	return l
}
