package caveat

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// NoEntrypoints is the warning of an answer that rests on the entrypoints, if there are none.
const NoEntrypoints = "No entrypoint was detected. A library has none; for a framework that is not known, declare them in .trailmark/entrypoints.toml."

// Subgraph warns of what a subgraph leaves out.
func Subgraph(q *query.Query, s analysis.Subgraph) {
	NotesFault(q)
	switch {
	case strings.HasPrefix(s.Name, analysis.SinksPrefix) && len(s.Nodes) == 0:
		q.Warn("%s is empty. Only resolved calls of known APIs count; callers_of and unresolved_calls take any other name.", s.Name)
	case strings.HasPrefix(s.Name, analysis.EntrypointsSubgraph) && len(q.Graph.Entrypoints()) == 0:
		q.Warn(NoEntrypoints)
	case s.Name == analysis.UnreferencedSubgraph:
		q.Warn("What reflection or a framework that is not known calls may be among these. Subgraph unused has more, and says where each is mentioned.")
	case s.Name == analysis.MaybeUnusedSubgraph && len(s.Nodes) > 0:
		q.Warn("Most of these are live. Each row says what may use it.")
	case s.Name == analysis.UnusedSubgraph && len(s.Nodes) > 0:
		q.Warn("Other repositories, reflection or a framework that is not known may use these. Check a row with references_to before you delete it.")
	}
	SubgraphCuts(q, s.Name)
}

// SubgraphCuts warns of the bounds of the resolver that may make a subgraph of pre-analysis wrong.
func SubgraphCuts(q *query.Query, name string) {
	cut := q.Graph.CutCalls()
	switch name {
	case analysis.TaintedSubgraph, analysis.ReachableSubgraph, analysis.BoundarySubgraph:
		from := analysis.ReachableSubgraph
		if name == analysis.TaintedSubgraph {
			from = name
		}
		CutCalls(q, analysis.Within(cut, q.Overlay.Preanalysis().Subgraph(from).Nodes), "lead from entrypoints to more nodes")
		Entrypoints(q)
	case analysis.UnreferencedSubgraph:
		CutCalls(q, analysis.CutValueCalls(q.Graph, analysis.Usual), "run functions that count as unreferenced")
	case analysis.HighBlastSubgraph, analysis.CyclesSubgraph:
		CutCalls(q, cut, "add nodes to "+name)
	default:
		if strings.HasPrefix(name, analysis.EntrypointsSubgraph) {
			Entrypoints(q)
		}
	}
}

// NotesFault warns if the subgraphs of imports could not be read.
func NotesFault(q *query.Query) {
	if q.State.NotesFault != nil {
		q.Warn("Imports are left out: %v.", q.State.NotesFault)
	}
}

// Downgrades warns of the entrypoints that the repository's own configuration plays down.
func Downgrades(reply *tool.Reply, g *graph.Graph) {
	if ids := g.Configuration().Downgraded; len(ids) > 0 {
		reply.Warn("The repository's entrypoints.toml marks as more trusted than they were detected: %s.", prose.FirstFew(ids, 5))
	}
}
