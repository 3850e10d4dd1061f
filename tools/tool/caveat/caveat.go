// Package caveat words what an answer about calls may be missing.
//
// Agents act on an answer without checking it, so an empty one must mean none, or say why it may
// not. A caveat is such a warning: one sentence that counts what was not followed, and names the
// call that shows it. One that cannot bear on an answer is left out, so that the others are read.
package caveat

import (
	"cmp"
	"encoding/json"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// Traversal warns of what a traversal from n that passed through other nodes may have
// missed, and returns the counts as a member for the structured answer.
func Traversal(q *query.Query, n graph.NodeID, passed []graph.NodeID, d graph.Direction, f analysis.Filter, empty bool) json.RawMessage {
	visited := append(analysis.WithConstructors(q.Graph, n), passed...)
	gaps := analysis.GapsOf(q.Graph, visited, d, f)
	open := gaps.Unresolved - gaps.ByValue
	isWired := d == graph.Backward && unknownKeys(q, visited, f, empty)
	sites, node := prose.Count(open, "unresolved call"), q.Graph.Node(n)
	switch {
	case open > 0 && d == graph.Forward && len(passed) == 0:
		q.Warn("May be incomplete: it makes %s; see unresolved_calls name=%s.", sites, node.ID)
	case open > 0 && d == graph.Forward:
		q.Warn("May be incomplete: these functions make %s; see unresolved_calls.", sites)
	case open > 0 && len(passed) == 0:
		q.Warn("May be incomplete: %s of this name; see unresolved_calls name=%s.", sites, analysis.CalledName(q.Graph, n))
	case open > 0:
		q.Warn("May be incomplete: %s of these functions' names; see unresolved_calls.", sites)
	case empty && !isWired && gaps.ByValue == 0 && d == graph.Backward && node.Kind != graph.Module:
		q.Warn("There are 0 unresolved calls of this name. Calls from outside the repository, by reflection or by the runtime are not seen.")
	}
	values := prose.Count(gaps.ByValue, "call")
	if gaps.ByValue > 0 && len(passed) == 0 {
		q.Warn("May be incomplete: it is passed or stored, and a bound left %s of function values unresolved; see unresolved_calls name=%s.", values, node.ID)
	} else if gaps.ByValue > 0 {
		q.Warn("May be incomplete: some of these functions are passed or stored, and a bound left %s of function values unresolved; see unresolved_calls.", values)
	}
	if gaps.LessSure > 0 {
		q.Warn("Less sure links at %s are hidden; min_confidence=uncertain shows them.", prose.Count(gaps.LessSure, "call site"))
	}
	if gaps.Inferred > 0 {
		q.Warn("The targets of %s are inferred from values; others, such as function literals, may be called there too.", prose.Count(gaps.Inferred, "call site"))
	}
	Scope(q, n, d, f, empty)
	omissionsOnCalls(q, visited, d, f)
	if empty && d == graph.Backward && node.Kind != graph.Module {
		skippedCallers(q, n)
	}
	boundsOnCalls(q, visited, d)
	return tool.Field("may_be_missing", gaps)
}

// Scope warns where a question means less than its asker may think.
func Scope(q *query.Query, n graph.NodeID, d graph.Direction, f analysis.Filter, empty bool) {
	switch node := q.Graph.Node(n); {
	case node.Kind == graph.Module:
		q.Warn("A module stands for its top-level code, not for its functions; references_to lists its importers.")
	case node.Kind.IsType():
		q.Warn("A type stands for its construction, not for its methods; references_to lists all its uses.")
	case d == graph.Forward && node.Kind == graph.Proxy:
		q.Warn("Its code is not in the repository, so its callees are unknown.")
	case d == graph.Forward && node.Is(graph.Abstract):
		q.Warn("It has no body. Its implementations: %s.", cmp.Or(q.Graph.ListIDs(overrides(q, n), 10), "none"))
	}
	if heirs := analysis.Heirs(q.Graph, n); d == graph.Backward && len(heirs) > 0 {
		q.Warn("Subclasses inherit the constructor; ask for their callers too: %s.", q.Graph.ListIDs(heirs, 5))
	}
	if empty && f.SkipTests {
		q.Warn("Tests were left out.")
	}
}

func overrides(q *query.Query, n graph.NodeID) []graph.NodeID {
	var found []graph.NodeID
	for e := range q.Graph.Out(n) {
		if e.Kind == graph.Dispatches {
			found = append(found, e.To)
		}
	}
	return found
}
