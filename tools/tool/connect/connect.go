// Package connect lists the call paths between sets of nodes, with how input arrives at the start
// of each and the dangerous calls at its end.
package connect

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

// side is the nodes at one end.
type side struct {
	name  string
	nodes []graph.NodeID
}

func sideOf(q *query.Query, end query.End, d graph.Direction, f analysis.Filter) side {
	if end.Subgraph == nil {
		caveat.Scope(q, end.Node, d, f, false)
		return side{q.Graph.Node(end.Node).ID, analysis.WithConstructors(q.Graph, end.Node)}
	}
	caveat.Subgraph(q, *end.Subgraph)
	return side{end.Subgraph.Name, q.Rows.ByExposure(end.Subgraph.Nodes, !f.SkipTests)}
}

// Between starts the list of the paths between two ends.
func Between(q *query.Query, src, dst query.End, f analysis.Filter, maxDepth int) tool.List {
	source, target := sideOf(q, src, graph.Forward, f), sideOf(q, dst, graph.Backward, f)
	found := analysis.Connect(q.Graph, source.nodes, target.nodes, f, maxDepth)
	l := List(q, found, fmt.Sprintf("from %s to %s", source.name, target.name), f, maxDepth,
		func(n graph.NodeID) []graph.Sink { return SinksOf(q.Graph, n, target.name) })
	caveat.MorePaths(q, source.nodes, target.nodes, f)
	starts, ends := map[graph.NodeID]bool{}, map[graph.NodeID]bool{}
	for _, p := range found.Found {
		starts[p.Start], ends[p.End()] = true, true
	}
	l.Title += fmt.Sprintf(", joining %d of %s and %d of %s", len(starts), prose.Count(len(source.nodes), "source"), len(ends), prose.Count(len(target.nodes), "target"))
	l.About = tool.Merge(tool.Field("src", source.name), tool.Field("dst", target.name), l.About,
		tool.Field("pairs", found.Pairs), tool.Field("sources_connected", len(starts)), tool.Field("targets_connected", len(ends)))
	switch {
	case len(source.nodes) == 0 || len(ends) == len(target.nodes) || found.PairsCut:
	case src.Subgraph == nil:
		l.About = tool.Merge(l.About, tool.Field("may_be_missing", caveat.NoFurther(q, source.nodes, f)))
	default:
		missed := slices.DeleteFunc(target.nodes, func(n graph.NodeID) bool { return ends[n] })
		l.About = tool.Merge(l.About, tool.Field("may_be_missing", caveat.NoConnection(q, missed, f)))
	}
	return l
}

// List starts a list with a row for each path. Each ends by naming what sinksAt gives for its last node.
func List(q *query.Query, c analysis.Connections, ends string, f analysis.Filter, maxDepth int, sinksAt func(graph.NodeID) []graph.Sink) tool.List {
	paths := c.Paths
	if paths.Cut && !c.PairsCut {
		q.Warn("The first %d join every pair of ends that is within %s. The other routes that follow were cut short.", c.Pairs, prose.Count(maxDepth, "hop"))
		paths.Cut, paths.Deeper = false, false
	}
	caveat.Paths(q, paths, f, maxDepth)
	caveat.Downgrades(q.Reply, q.Graph)
	l := q.Rows.Paths(c.Paths, ends)
	l.Aside, l.Row = "details", func(i int) tool.Row { return q.Rows.Route(i+1, c.Found[i], sinksAt(c.Found[i].End())) }
	return l
}

// SinksOf returns the dangerous calls of a node that make it part of a subgraph.
func SinksOf(g *graph.Graph, n graph.NodeID, subgraph string) []graph.Sink {
	return slices.DeleteFunc(slices.Clone(g.SinksIn(n)), func(s graph.Sink) bool { return !analysis.HasSink(subgraph, s) })
}
