package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// PreanalysisSkipped is the reason for leaving out what pre-analysis makes, and the way to get it.
const PreanalysisSkipped = "pre-analysis was skipped for this session; call run_preanalysis"

// Subgraph returns one of the subgraphs that the session offers.
func (q *Query) Subgraph(name string) (analysis.Subgraph, error) {
	name = prose.Clip(strings.TrimSpace(name), MaxName)
	if name := strings.ToLower(name); slices.Contains(analysis.DeadSubgraphs, name) {
		found, err := q.Unused(name)
		return analysis.NewSubgraph(q.Graph, name, found.Nodes), err
	}
	s, err := q.Overlay.Subgraph(name, analysis.DeadSubgraphs...)
	if err == nil && !q.Info.PreanalysisRan && !slices.ContainsFunc(q.Overlay.Subgraphs(false), func(other analysis.Subgraph) bool { return other.Name == s.Name }) {
		err = fmt.Errorf("subgraph %q is not offered, since %s", s.Name, PreanalysisSkipped)
	}
	return s, err
}

// DeadCode is one of analysis.DeadSubgraphs.
type DeadCode struct {
	Rows   []session.Dead
	Nodes  []graph.NodeID // of each row
	Others []string       // the ids in the other one
}

// Unused returns such a subgraph of the query's own repository. It adds the symbols to its Graph.
func (q *Query) Unused(name string) (found DeadCode, _ error) {
	texts, err := q.Session.Texts(q.ctx, q.State)
	if err != nil {
		return found, err
	}
	all, err := texts.Unused(q.ctx)
	if err != nil {
		return found, err
	}
	for _, d := range all {
		if (d.Doubt != "") == (name == analysis.MaybeUnusedSubgraph) {
			found.Rows = append(found.Rows, d)
		} else {
			found.Others = append(found.Others, d.Node.ID)
		}
	}
	err = q.extend(func(code *session.Code, x *graph.Extension) error {
		for _, d := range found.Rows {
			code.Add(x, d.Node)
			n, _ := x.Find(d.Node.ID)
			found.Nodes = append(found.Nodes, n)
		}
		return nil
	})
	return found, err
}

// plainSubgraphs are those whose names a function or a module may well have.
var plainSubgraphs = []string{
	analysis.HighBlastSubgraph, analysis.EntrypointsSubgraph, analysis.ReachableSubgraph, analysis.BoundarySubgraph,
	analysis.TaintedSubgraph, analysis.CyclesSubgraph, analysis.UnreferencedSubgraph, analysis.UnusedSubgraph, analysis.MaybeUnusedSubgraph,
}

// subgraphMark starts a name that means a subgraph, whatever else has it.
const subgraphMark = "subgraph:"

// End is one end of some paths: a node, or else the nodes of a subgraph.
type End struct {
	Node     graph.NodeID
	Subgraph *analysis.Subgraph
}

// FindEnds is FindEnd for a name that may also be that of a subgraph. A function, a type or a module comes first.
func (q *Query) FindEnds(name string, d graph.Direction) (End, error) {
	name = prose.Clip(strings.TrimSpace(name), MaxName)
	matches := q.Graph.Matches(name)
	family, _, _ := strings.Cut(strings.ToLower(name), ":")
	isUsual := slices.Contains(plainSubgraphs, name) || strings.HasPrefix(name, analysis.SinksPrefix) || strings.HasPrefix(name, analysis.EntrypointsPrefix)
	var noSubgraph error
	if len(matches) == 1 && isUsual {
		q.Warn("%q was read as %s; for the subgraph, pass %s%[1]s.", name, q.Graph.Node(matches[0]).ID, subgraphMark)
	} else if len(matches) == 0 || isUsual {
		s, err := q.Subgraph(strings.TrimPrefix(name, subgraphMark))
		if err == nil && len(matches) > 0 {
			q.Warn("%q was read as the subgraph; it could also mean %s.", name, q.Graph.ListIDs(matches, 5))
		}
		if err == nil || !errors.Is(err, graph.ErrNotFound) {
			return End{Subgraph: &s}, err
		}
		noSubgraph = err
	}
	n, err := q.FindEnd(name, d)
	if errors.Is(err, graph.ErrNotFound) && noSubgraph != nil && slices.Contains(subgraphFamilies, family) {
		err = noSubgraph
	}
	return End{Node: n}, err
}

// subgraphFamilies start the names that are more likely a mistyped subgraph than a mistyped id.
var subgraphFamilies = []string{"subgraph", "sinks", "sink", "entrypoints", "sarif", "weaudit", "binary"}
