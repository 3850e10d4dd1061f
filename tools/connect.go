package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

type depthLimit struct {
	MaxDepth int `json:"max_depth" default:"20" min:"1" help:"The most hops in a path."`
}

type entrypointPathsArgs struct {
	aboutNode
	depthLimit
	filtered
	paged
	inSession
}

const connectionResult = "Lists of ids. `details` has, for each path, its `hops`, the `entrypoint` where it starts at one, and the `sinks` that it ends in. " +
	"`truncated` and `relaxed` are as for `paths_between`."

var entrypointPathsTo = defineQuery(Spec{
	Name: "entrypoint_paths_to", Set: Audit,
	Doc:     "List call paths from entrypoints to a function: can outside input reach it?",
	Returns: connectionResult + " One path from each entrypoint comes before a second from any.",
}, func(q *query, in entrypointPathsArgs) (Answer, error) {
	n, err := q.findEnd(in.Name, graph.Backward)
	if err != nil {
		return Answer{}, err
	}
	targets := analysis.WithConstructors(q.Graph, n)
	found := analysis.Connect(q.Graph, q.EntryNodes(), targets, in.filter(), in.MaxDepth)
	l := q.connectionList(found, "from entrypoints to "+q.Node(n).ID, in.depthLimit, in.filtered, q.SinksIn)
	if len(q.Entrypoints()) == 0 {
		q.warn(noEntrypoints)
	} else if len(found.Found)+found.Shortest == 0 {
		q.explainScope(n, graph.Backward, in.filter(), true)
		l.about = merge(l.about, field("may_be_missing", q.explainNoConnection(targets, in.filter())))
	}
	return q.page(in.paged, l)
})

type connectArgs struct {
	Source string `json:"source" required:"true" doc:"Such as entrypoints"`
	Target string `json:"target" required:"true" doc:"Such as sinks:exec or sinks:sql"`
	depthLimit
	filtered
	paged
	inSession
}

var connectSubgraphs = defineQuery(Spec{
	Name: "connect_subgraphs", Set: Audit,
	Doc: "List call paths from one named subgraph into another, such as routes that reach a shell.",
	Returns: connectionResult + " The first `pairs` paths join each connected pair of ends once: one from each source, " +
		"then one to each further target, then the rest. Other routes follow.",
}, func(q *query, in connectArgs) (Answer, error) {
	source, err := q.subgraph(in.Source)
	if err != nil {
		return Answer{}, fmt.Errorf("source: %w", err)
	}
	target, err := q.subgraph(in.Target)
	if err != nil {
		return Answer{}, fmt.Errorf("target: %w", err)
	}
	sources, targets := q.ranked(source.Nodes, in.IncludeTests), q.ranked(target.Nodes, in.IncludeTests)
	found := analysis.Connect(q.Graph, sources, targets, in.filter(), in.MaxDepth)
	l := q.connectionList(found, fmt.Sprintf("from %s to %s", source.Name, target.Name), in.depthLimit, in.filtered,
		func(n graph.NodeID) []graph.Sink { return q.sinksOf(n, target.Name) })
	ends := [2]map[graph.NodeID]bool{{}, {}}
	for _, p := range found.Found {
		ends[0][p.Start], ends[1][p.End()] = true, true
	}
	l.title += fmt.Sprintf(", joining %d of %s and %d of %s", len(ends[0]), count(len(sources), "source"), len(ends[1]), count(len(targets), "target"))
	l.about = merge(l.about, field("pairs", found.Pairs), field("sources_connected", len(ends[0])), field("targets_connected", len(ends[1])))
	if len(sources) > 0 && len(ends[1]) < len(targets) && !found.PairsCut {
		missed := slices.DeleteFunc(targets, func(n graph.NodeID) bool { return ends[1][n] })
		l.about = merge(l.about, field("may_be_missing", q.explainNoConnection(missed, in.filter())))
	}
	return q.page(in.paged, l)
})

// connectionList starts a list with a row for each path. Each ends by naming what sinksAt gives for its last node.
func (q *query) connectionList(c analysis.Connections, ends string, depth depthLimit, f filtered, sinksAt func(graph.NodeID) []graph.Sink) list {
	paths := c.Paths
	if paths.Cut && !c.PairsCut {
		q.warn("The first %d join every pair of ends that is within %s. The other routes that follow were cut short.", c.Pairs, count(depth.MaxDepth, "hop"))
		paths.Cut, paths.Deeper = false, false
	}
	q.explainPaths(paths, pathsArgs{MaxDepth: depth.MaxDepth, filtered: f})
	q.admitDowngrades()
	l := q.pathList(c.Paths, ends)
	l.aside, l.row = "details", func(i int) row { return q.routeRow(i+1, c.Found[i], sinksAt(c.Found[i].End())) }
	return l
}

// routeRow is a path's row, with how input arrives at its start, and the dangerous calls at its end.
func (q *query) routeRow(number int, p analysis.Path, sinks []graph.Sink) row {
	r, start, calls := q.pathRow(number, p), entryAt(q.Graph, p.Start), q.sinkCalls(sinks)
	if start != nil {
		r.lines[0] = strings.TrimSuffix(r.lines[0], "]") + "; " + strings.Join(start.remarks(), ", ") + "]"
	}
	r.lines = append(r.lines, sinkLines(calls)...)
	r.aside = merge(field("hops", r.aside), encode(struct {
		Entrypoint *entry     `json:"entrypoint,omitempty"`
		Sinks      []sinkCall `json:"sinks,omitempty"`
	}{start, calls}))
	return r
}

// explainNoConnection says why targets that no path reached may be reachable all the same.
func (q *query) explainNoConnection(targets []graph.NodeID, f analysis.Filter) analysis.Gaps {
	gaps := analysis.GapsOf(q.Graph, analysis.Upstream(q.Graph, targets, f), graph.Backward, f)
	if gaps.Unresolved+gaps.LessSure > 0 {
		q.warn("A target with no path may still be reachable: it or its callers may be called by %s and %s. See unresolved_calls, and min_confidence=uncertain.",
			count(gaps.Unresolved, "unresolved call"), count(gaps.LessSure, "less sure call"))
	} else {
		q.warn("A target with no path may still be reachable: reflection, and calls that libraries make (such as to middleware), are not seen.")
	}
	q.admitOmissions(false)
	return gaps
}
