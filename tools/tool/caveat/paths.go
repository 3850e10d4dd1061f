package caveat

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// Paths warns where the paths that were found are not all that there are, or less sure than was asked.
func Paths(q *query.Query, paths analysis.Paths, f analysis.Filter, maxDepth int) {
	if paths.Relaxed {
		q.Warn("No path holds at min_confidence=%s. What follows rests on less sure links: check each marked hop in the source.", f.MinConfidence)
	}
	switch {
	case paths.Shortest > maxDepth:
		q.Warn("The shortest path has %d hops; raise max_depth to see it.", paths.Shortest)
	case paths.Cut:
		q.Warn("The search was cut short: these are the shortest paths, and there may be many more.")
	case paths.Deeper:
		q.Warn("Paths longer than max_depth=%d may exist.", maxDepth)
	}
}

// NoPath says why there may be a path from src to dst, though none was found.
func NoPath(q *query.Query, src, dst graph.NodeID, f analysis.Filter) analysis.Gaps {
	f.MinConfidence = graph.Uncertain
	visited := analysis.Downstream(q.Graph, analysis.WithConstructors(q.Graph, src), f)
	gaps := analysis.GapsOf(q.Graph, visited, graph.Forward, f)
	q.Warn("Uncertain links were tried too. Reflection, and calls that libraries make, are not seen.")
	if gaps.Unresolved+gaps.Inferred > 0 {
		q.Warn("A path may still exist: the code that src reaches has %s and %s, whose targets may not all be known.",
			prose.Count(gaps.Unresolved, "unresolved call"), prose.Count(gaps.Inferred, "inferred call"))
	}
	if back := analysis.PathsBetween(q.Graph, dst, src, f, 1); back.Shortest > 0 {
		q.Warn("There is a path the other way; swap src and dst to see it.")
	}
	Scope(q, src, graph.Forward, f, true)
	Scope(q, dst, graph.Backward, f, true)
	omissionsOnCalls(q, visited, graph.Forward, f)
	skipped(q, anyPath)
	boundsOnCalls(q, visited, graph.Forward)
	return gaps
}

// NoFurther says why sources may reach more targets than they were found to.
func NoFurther(q *query.Query, sources []graph.NodeID, f analysis.Filter) analysis.Gaps {
	visited := analysis.Downstream(q.Graph, sources, f)
	gaps := analysis.GapsOf(q.Graph, visited, graph.Forward, f)
	if gaps.Unresolved+gaps.LessSure+gaps.Inferred > 0 {
		q.Warn("A target with no path may still be reachable: the code that src reaches has %s and %s, whose targets may not all be known.",
			prose.Count(gaps.Unresolved, "unresolved call"), prose.Count(gaps.Inferred, "inferred call"))
	} else {
		q.Warn(unseenCalls)
	}
	omissionsOnCalls(q, visited, graph.Forward, f)
	return gaps
}

const unseenCalls = "A target with no path may still be reachable: reflection, and calls that libraries make (such as to middleware), are not seen."

// NoConnection says why targets that no path reached may be reachable all the same.
func NoConnection(q *query.Query, targets []graph.NodeID, f analysis.Filter) analysis.Gaps {
	visited := analysis.Upstream(q.Graph, targets, f)
	gaps := analysis.GapsOf(q.Graph, visited, graph.Backward, f)
	if gaps.Unresolved+gaps.LessSure > 0 {
		q.Warn("A target with no path may still be reachable: it or its callers may be called by %s and %s. See unresolved_calls, and min_confidence=uncertain.",
			prose.Count(gaps.Unresolved, "unresolved call"), prose.Count(gaps.LessSure, "less sure call"))
	} else {
		q.Warn(unseenCalls)
	}
	omissionsOnCalls(q, visited, graph.Backward, f)
	return gaps
}
