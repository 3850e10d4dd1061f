package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/connect"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

var runPreanalysis = query.DefineAction(tool.Spec{
	Name: "run_preanalysis", Set: tool.Audit, Idempotent: true,
	Doc: "Count blast radius, taint, trust boundaries, sinks, cycles and unused code.",
	Returns: "`blast_radius`, `entrypoints`, `privilege_boundaries`, `taint_propagation`, `sinks` and `structure`; see [audit.md](audit.md). " +
		"The results follow edits by themselves, so this is needed only for the figures, or if the session was opened without them.",
}, func(ctx context.Context, q *query.Query, _ query.InSession) (tool.Answer, error) {
	r, err := q.Session.Preanalyse(ctx)
	if err != nil {
		return tool.Answer{}, err
	}
	if r.Entrypoints.Total == 0 {
		q.Warn(caveat.NoEntrypoints)
	}
	caveat.Downgrades(q.Reply, q.Graph)
	caveat.SubgraphCuts(q, analysis.ReachableSubgraph)
	caveat.SubgraphCuts(q, analysis.UnreferencedSubgraph)
	blast, widest := r.BlastRadius, ""
	if blast.AtLeast {
		widest = "at least "
	}
	text := fmt.Sprintf("Entrypoints   %d%s, which reach %s: entrypoints, entrypoint_reachable\n",
		r.Entrypoints.Total, prose.Parenthesized(prose.Tally(r.Entrypoints.ByTrustLevel)), prose.Count(r.Entrypoints.ReachableNodes, "node")) +
		fmt.Sprintf("Taint         %s reached from %s (by calls, not data flow): tainted\n",
			prose.Count(r.TaintPropagation.TaintedNodes, "node"), prose.Count(r.TaintPropagation.TaintSources, "source")) +
		fmt.Sprintf("Boundaries    %s at calls between levels of trust: privilege_boundary\n", prose.Count(r.PrivilegeBoundaries.BoundaryNodes, "node")) +
		fmt.Sprintf("Sinks         %s: sinks:<class>\n", prose.Tally(r.Sinks)) +
		fmt.Sprintf("Blast radius  %d of %d nodes reach %d or more, the widest %s%d: high_blast_radius\n",
			blast.HighBlastCount, blast.AnnotatedNodes, blast.Threshold, widest, blast.MaxRadius) +
		fmt.Sprintf("Structure     %s, %s: cycles, unreferenced\n", prose.Count(r.Structure.Cycles, "call cycle"), prose.Count(r.Structure.Unreferenced, "unreferenced function"))
	return q.Answer("pre-analysis, with the names of its subgraphs", text, tool.Encode(r)), nil
})

type subgraphArgs struct {
	Name string `json:"name" help:"A subgraph; without one, the names are listed."`
	rows.Listed
	query.InSession
}

var showSubgraph = query.Define(tool.Spec{
	Name: "subgraph", Set: tool.Audit,
	Doc: "List the named node sets (tainted, sinks:exec, unused, sarif:error...), or the nodes of one.",
	Returns: "`name` and `size` of each; given a name, rows, with those that are `tainted` first. " +
		"A row has `entrypoint` if it is one and, in a subgraph of sinks, its dangerous calls in `sinks`. " +
		"For the rows of `unused` and `maybe_unused`, whose sizes are null in the list, see [audit.md](audit.md#dead-code).",
}, func(q *query.Query, in subgraphArgs) (tool.Answer, error) {
	if in.Name == "" {
		return q.Page(in.Paged, subgraphList(q))
	}
	if name := strings.ToLower(strings.TrimSpace(in.Name)); slices.Contains(analysis.DeadSubgraphs, name) {
		return showUnused(q, name, in.Listed)
	}
	s, err := q.Subgraph(in.Name)
	if err != nil {
		return tool.Answer{}, err
	}
	caveat.Subgraph(q, s)
	nodes := q.Rows.ByExposure(s.Nodes, true)
	return q.Page(in.Paged, q.Rows.Nodes(prose.Count(len(nodes), "node")+" in "+s.Name, s.Name, nodes, func(i int) tool.Row {
		r := q.Rows.Exposed(nodes[i], in.Detail)
		if calls := q.Rows.SinkCalls(connect.SinksOf(q.Graph, nodes[i], s.Name)); calls != nil {
			r.Value, r.Lines = tool.Merge(r.Value, tool.Field("sinks", calls)), append(r.Lines, rows.SinkLines(calls, calls[0].FilePath)...)
		}
		return r
	}))
})

func subgraphList(q *query.Query) tool.List {
	if caveat.NotesFault(q); !q.Info.PreanalysisRan {
		q.Warn("Only those of imports are listed, since %s.", query.PreanalysisSkipped)
	}
	all := q.Overlay.Subgraphs(q.Info.PreanalysisRan)
	if q.Info.PreanalysisRan {
		for _, name := range analysis.DeadSubgraphs {
			all = append(all, analysis.Subgraph{Name: name})
		}
		slices.SortStableFunc(all, func(a, b analysis.Subgraph) int { return strings.Compare(a.Name, b.Name) })
	}
	return tool.List{
		Title: prose.Count(len(all), "subgraph") + ", with their sizes", Total: len(all),
		Key: func(i int) string { return all[i].Name },
		Row: func(i int) tool.Row {
			name, size := all[i].Name, len(all[i].Nodes)
			if slices.Contains(analysis.DeadSubgraphs, name) {
				return tool.Row{Value: tool.Merge(tool.Field("name", name), tool.Field("size", (*int)(nil))), Lines: []string{name + " (worked out on request)"}}
			}
			return tool.Row{Value: tool.Merge(tool.Field("name", name), tool.Field("size", size)), Lines: []string{fmt.Sprint(name, " ", size)}}
		},
	}
}
