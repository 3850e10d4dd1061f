package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

var runPreanalysis = defineAction(Spec{
	Name: "run_preanalysis", Set: Audit, Idempotent: true,
	Doc: "Count blast radius, taint, trust boundaries, sinks, cycles and unused code, each a subgraph.",
	Returns: "`blast_radius`, `entrypoints`, `privilege_boundaries`, `taint_propagation`, `sinks` and `structure`; see [audit.md](audit.md). " +
		"The results follow edits by themselves, so this is needed only for the figures, or if the session was opened without them.",
}, func(ctx context.Context, q *query, _ inSession) (Answer, error) {
	r, err := q.session.Preanalyse(ctx)
	if err != nil {
		return Answer{}, err
	}
	if r.Entrypoints.Total == 0 {
		q.warn(noEntrypoints)
	}
	q.admitDowngrades()
	blast, widest := r.BlastRadius, ""
	if blast.AtLeast {
		widest = "at least "
	}
	text := fmt.Sprintf("Entrypoints   %d%s, which reach %s: entrypoints, entrypoint_reachable\n",
		r.Entrypoints.Total, parenthesized(tally(r.Entrypoints.ByTrustLevel)), count(r.Entrypoints.ReachableNodes, "node")) +
		fmt.Sprintf("Taint         %s reached from %s (by calls, not data flow): tainted\n",
			count(r.TaintPropagation.TaintedNodes, "node"), count(r.TaintPropagation.TaintSources, "source")) +
		fmt.Sprintf("Boundaries    %s at calls between levels of trust: privilege_boundary\n", count(r.PrivilegeBoundaries.BoundaryNodes, "node")) +
		fmt.Sprintf("Sinks         %s: sinks:<class>\n", tally(r.Sinks)) +
		fmt.Sprintf("Blast radius  %d of %d nodes reach %d or more, the widest %s%d: high_blast_radius\n",
			blast.HighBlastCount, blast.AnnotatedNodes, blast.Threshold, widest, blast.MaxRadius) +
		fmt.Sprintf("Structure     %s, %s: cycles, unreferenced\n", count(r.Structure.Cycles, "call cycle"), count(r.Structure.Unreferenced, "unreferenced function"))
	return q.answer("pre-analysis, with the names of its subgraphs", text, encode(r)), nil
})

const preanalysisSkipped = "pre-analysis was skipped for this session; call run_preanalysis"

// subgraph returns one of the subgraphs that the session offers, and warns of what it leaves out.
func (q *query) subgraph(name string) (analysis.Subgraph, error) {
	q.admitNotesFault()
	s, err := q.overlay.Subgraph(clip(strings.TrimSpace(name), maxName))
	if err == nil && !q.info.PreanalysisRan && !slices.ContainsFunc(q.overlay.Subgraphs(false), func(other analysis.Subgraph) bool { return other.Name == s.Name }) {
		err = fmt.Errorf("subgraph %q is not offered, since %s", s.Name, preanalysisSkipped)
	}
	switch {
	case err != nil:
	case strings.HasPrefix(s.Name, analysis.SinksPrefix) && len(s.Nodes) == 0:
		q.warn("%s is empty. Only resolved calls of known APIs count; callers_of and unresolved_calls take any other name.", s.Name)
	case strings.HasPrefix(s.Name, analysis.EntrypointsSubgraph) && len(q.Entrypoints()) == 0:
		q.warn(noEntrypoints)
	case s.Name == analysis.UnreferencedSubgraph:
		q.warn("What the runtime, a framework or reflection calls may be among these.")
	}
	return s, err
}

// ranked returns nodes with those that outside input reaches first, and tests last or not at all.
func (q *query) ranked(nodes []graph.NodeID, tests bool) []graph.NodeID {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n graph.NodeID) bool { return !tests && q.Node(n).Is(graph.Test) })
	p := q.overlay.Preanalysis()
	rank := func(n graph.NodeID) int {
		switch trust := p.Trust(n); {
		case q.Node(n).Is(graph.Test):
			return 3
		case trust&(1<<graph.UntrustedExternal) != 0:
			return 0
		case trust.Tainted():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int { return cmp.Compare(rank(a), rank(b)) })
	return nodes
}

// exposedRow is a node's row that says whether outside input reaches it.
func (q *query) exposedRow(n graph.NodeID, d detail) row {
	facts := struct {
		Entrypoint *entry `json:"entrypoint,omitempty"`
		Tainted    bool   `json:"tainted,omitempty"`
	}{entryAt(q.Graph, n), q.overlay.Preanalysis().Trust(n).Tainted()}
	remarks := facts.Entrypoint.remarks()
	if facts.Tainted {
		remarks = append(remarks, "tainted")
	}
	return q.nodeRow(n, d, encode(facts), remarks...)
}

type subgraphArgs struct {
	Name string `json:"name" help:"A subgraph; without one, the names are listed."`
	listed
	inSession
}

var showSubgraph = defineQuery(Spec{
	Name: "subgraph", Set: Audit,
	Doc: "List the named node sets (tainted, sinks:exec, unreferenced, sarif:error...), or the nodes of one.",
	Returns: "`name` and `size` of each; given a name, rows, with those that are `tainted` first. " +
		"A row has `entrypoint` if it is one and, in a subgraph of sinks, its dangerous calls in `sinks`.",
}, func(q *query, in subgraphArgs) (Answer, error) {
	if in.Name == "" {
		return q.page(in.paged, q.subgraphList())
	}
	s, err := q.subgraph(in.Name)
	if err != nil {
		return Answer{}, err
	}
	nodes := q.ranked(s.Nodes, true)
	return q.page(in.paged, q.nodeList(count(len(nodes), "node")+" in "+s.Name, s.Name, nodes, func(i int) row {
		r := q.exposedRow(nodes[i], in.Detail)
		if calls := q.sinkCalls(q.sinksOf(nodes[i], s.Name)); calls != nil {
			r.value, r.lines = merge(r.value, field("sinks", calls)), append(r.lines, sinkLines(calls)...)
		}
		return r
	}))
})

func (q *query) subgraphList() list {
	if q.admitNotesFault(); !q.info.PreanalysisRan {
		q.warn("Only those of imports are listed, since %s.", preanalysisSkipped)
	}
	all := q.overlay.Subgraphs(q.info.PreanalysisRan)
	return list{
		title: count(len(all), "subgraph") + ", with their sizes", total: len(all),
		key: func(i int) string { return all[i].Name },
		row: func(i int) row {
			name, size := all[i].Name, len(all[i].Nodes)
			return row{value: merge(field("name", name), field("size", size)), lines: []string{fmt.Sprint(name, " ", size)}}
		},
	}
}
