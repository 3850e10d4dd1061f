package caveat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// CutCalls warns of calls that a bound cut short, if there are any. The sentence ends with what they may do.
func CutCalls(q *query.Query, sites []*graph.Edge, may string) {
	if len(sites) > 0 {
		q.Warn("A bound left %s unresolved, as at %s, which may %s; see unresolved_calls.",
			prose.Count(len(sites), "call"), q.Rows.Site(sites[0]).Position(), may)
	}
}

// MorePaths warns of the bounds that may hide paths from sources to targets, beside those that were found.
func MorePaths(q *query.Query, sources, targets []graph.NodeID, f analysis.Filter) {
	CutCalls(q, analysis.CutCallsBetween(q.Graph, sources, targets, f), "lead to more paths")
	if slices.ContainsFunc(q.Graph.Diagnostics(), isBound) {
		boundsOnCalls(q, analysis.Downstream(q.Graph, sources, f), graph.Forward)
	}
}

// anyBound starts the warning that covers every bound.
const anyBound = "Entrypoints or calls"

// Entrypoints warns, in an answer that rests on the entrypoints, of the bounds that may hide some.
func Entrypoints(q *query.Query) {
	bounds(q, anyBound, func(graph.Omission) bool { return true })
}

// boundsOnCalls warns of the bounds, other than those of calls, that may hide hops from some nodes.
//
// One that is reported of a type may cost any call in its family of languages, and one of a whole file those that follow values.
// One within a body costs only the routes and requests that are written there: a hop from that body, or to a handler.
func boundsOnCalls(q *query.Query, visited []graph.NodeID, d graph.Direction) {
	g := q.Graph
	isTold := slices.ContainsFunc(q.Warnings, func(warning string) bool { return strings.HasPrefix(warning, anyBound) })
	if isTold || !slices.ContainsFunc(g.Diagnostics(), isBound) {
		return
	}
	seen, servesRoute := map[graph.NodeID]bool{}, false
	for _, n := range visited {
		seen[n] = true
		servesRoute = servesRoute || slices.ContainsFunc(g.EntrypointsAt(n), func(e graph.Entrypoint) bool { return e.Method != "" })
	}
	related := session.InFamilyOf(g, visited)
	byValues := slices.ContainsFunc(visited, func(n graph.NodeID) bool { return restsOnValues(g, n, d) })
	bounds(q, "Calls", func(o graph.Omission) bool {
		line := uint32(o.Line)
		costsAny := line == 0 && byValues || line > 0 && slices.ContainsFunc(g.InFile(o.Path), func(n graph.NodeID) bool {
			return g.Node(n).Kind.IsType() && g.Node(n).Span.Line == line
		})
		return costsAny && related(o.Path) || d == graph.Backward && servesRoute ||
			d == graph.Forward && slices.ContainsFunc(g.Innermost(o.Path, line, line), func(n graph.NodeID) bool { return seen[n] })
	})
}

// restsOnValues reports whether a node's hops could differ if more values were followed: its calls are not
// all certain or, going backward, it is a value itself, or some call of its name is inferred.
func restsOnValues(g *graph.Graph, n graph.NodeID, d graph.Direction) bool {
	nodes := []graph.NodeID{n}
	if d == graph.Backward {
		if g.Node(n).Kind.IsType() || g.Node(n).Is(graph.Constructor) {
			return true
		}
		nodes = g.Named(g.Node(n).ID)
	}
	for _, other := range nodes {
		for e := range g.At(other, d) {
			if e.Kind == graph.Calls && e.Confidence != graph.Certain || e.Kind == graph.References && other == n && d == graph.Backward {
				return true
			}
		}
	}
	return false
}

func isBound(o graph.Omission) bool { return o.Reason == graph.BoundReached }

func bounds(q *query.Query, what string, bears func(graph.Omission) bool) {
	var places []string
	for _, o := range q.Graph.Diagnostics() {
		if isBound(o) && bears(o) {
			places = append(places, strings.TrimSuffix(fmt.Sprint(o.Path, ":", o.Line), ":0"))
		}
	}
	if places != nil {
		q.Warn("%s may be missing, since the resolver reached a bound at %s; see graph_summary.", what, prose.FirstFew(places, 1))
	}
}
