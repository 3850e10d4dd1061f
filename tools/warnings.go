package tools

import (
	"cmp"
	"encoding/json"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// admitGaps warns of what a traversal from n that passed through other nodes may have
// missed, and returns the counts as a member for the structured answer.
func (q *query) admitGaps(n graph.NodeID, passed []graph.NodeID, d graph.Direction, f analysis.Filter, empty bool) json.RawMessage {
	gaps := analysis.GapsOf(q.Graph, append(analysis.WithConstructors(q.Graph, n), passed...), d, f)
	sites, node := count(gaps.Unresolved, "unresolved call"), q.Node(n)
	switch {
	case gaps.Unresolved > 0 && d == graph.Forward && len(passed) == 0:
		q.warn("May be incomplete: it makes %s; see unresolved_calls name=%s.", sites, node.ID)
	case gaps.Unresolved > 0 && d == graph.Forward:
		q.warn("May be incomplete: these functions make %s; see unresolved_calls.", sites)
	case gaps.Unresolved > 0 && len(passed) == 0:
		q.warn("May be incomplete: %s of this name; see unresolved_calls name=%s.", sites, analysis.CalledName(q.Graph, n))
	case gaps.Unresolved > 0:
		q.warn("May be incomplete: %s of these functions' names; see unresolved_calls.", sites)
	case empty && d == graph.Backward && node.Kind != graph.Module:
		q.warn("There are 0 unresolved calls of this name. Calls from outside the repository, by reflection or by the runtime are not seen.")
	}
	if gaps.LessSure > 0 {
		q.warn("Less sure links at %s are hidden; min_confidence=uncertain shows them.", count(gaps.LessSure, "call site"))
	}
	if gaps.Inferred > 0 {
		q.warn("The targets of %s are inferred from values; others, such as function literals, may be called there too.", count(gaps.Inferred, "call site"))
	}
	q.explainScope(n, d, f, empty)
	q.admitOmissions(empty)
	return field("may_be_missing", gaps)
}

// explainScope warns where a question means less than its asker may think.
func (q *query) explainScope(n graph.NodeID, d graph.Direction, f analysis.Filter, empty bool) {
	switch node := q.Node(n); {
	case node.Kind == graph.Module:
		q.warn("A module stands for its top-level code, not for its functions or its importers.")
	case node.Kind.IsType():
		q.warn("A type stands for its construction, not for its methods or other uses.")
	case d == graph.Forward && node.Kind == graph.Proxy:
		q.warn("Its code is not in the repository, so its callees are unknown.")
	case d == graph.Forward && node.Is(graph.Abstract):
		q.warn("It has no body. Its implementations: %s.", cmp.Or(q.ListIDs(q.overrides(n), 10), "none"))
	}
	if heirs := analysis.Heirs(q.Graph, n); d == graph.Backward && len(heirs) > 0 {
		q.warn("Subclasses inherit the constructor; ask for their callers too: %s.", q.ListIDs(heirs, 5))
	}
	if empty && f.SkipTests {
		q.warn("Tests were left out.")
	}
}

func (q *query) overrides(n graph.NodeID) []graph.NodeID {
	var found []graph.NodeID
	for e := range q.Out(n) {
		if e.Kind == graph.Dispatches {
			found = append(found, e.To)
		}
	}
	return found
}

// admitOmissions warns of code that the graph does not cover. Most of what is skipped is
// no loss, so that is mentioned only where an empty answer might be taken as proof.
func (q *query) admitOmissions(empty bool) {
	if len(q.Diagnostics()) > 0 {
		q.warn("Code may be missing around %s; see graph_summary.", count(len(q.Diagnostics()), "syntax error"))
	}
	if empty && len(q.Skipped()) > 0 {
		q.warn("The scan skipped %s (%s); see graph_summary.", count(len(q.Skipped()), "path"), tally(q.Summary().SkippedFiles.ByReason))
	}
}
