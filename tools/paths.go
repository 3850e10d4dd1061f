package tools

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

type pathsArgs struct {
	Src      string `json:"src" required:"true" doc:"Name of the caller"`
	Dst      string `json:"dst" required:"true" doc:"Name of the callee"`
	MaxDepth int    `json:"max_depth" default:"20" min:"1" help:"The most hops in a path."`
	filtered
	paged
	inSession
}

var pathsBetween = defineQuery(Spec{
	Name: "paths_between", Set: Navigation,
	Doc: "List call paths from src to dst, shortest first.",
	Returns: "Lists of ids. `hops` has, for each path, the site, `via` and `confidence` of each hop. " +
		"`truncated` says that the search stopped at a bound, and `relaxed` that only less sure paths exist.",
}, func(q *query, in pathsArgs) (Answer, error) {
	src, err := q.findEnd(in.Src, graph.Forward)
	if err != nil {
		return Answer{}, fmt.Errorf("src: %w", err)
	}
	dst, err := q.findEnd(in.Dst, graph.Backward)
	if err != nil {
		return Answer{}, fmt.Errorf("dst: %w", err)
	}
	paths := analysis.PathsBetween(q.Graph, src, dst, in.filter(), in.MaxDepth)
	q.explainPaths(paths, in)
	ends := fmt.Sprintf("from %s to %s", q.Node(src).ID, q.Node(dst).ID)
	l := q.pathList(paths, ends)
	l.about = merge(field("src", q.Node(src).ID), field("dst", q.Node(dst).ID), l.about)
	if len(paths.Found) == 0 && paths.Shortest == 0 {
		l.about = merge(l.about, field("may_be_missing", q.explainNoPath(src, dst, in.filter())))
	}
	return q.page(in.paged, l)
})

func (q *query) explainPaths(paths analysis.Paths, in pathsArgs) {
	if paths.Relaxed {
		q.warn("No path holds at min_confidence=%s. What follows rests on less sure links: check each marked hop in the source.", in.MinConfidence)
	}
	switch {
	case paths.Shortest > in.MaxDepth:
		q.warn("The shortest path has %d hops; raise max_depth to see it.", paths.Shortest)
	case paths.Cut:
		q.warn("The search was cut short: these are the shortest paths, and there may be many more.")
	case paths.Deeper:
		q.warn("Paths longer than max_depth=%d may exist.", in.MaxDepth)
	}
}

func (q *query) explainNoPath(src, dst graph.NodeID, f analysis.Filter) analysis.Gaps {
	f.MinConfidence = graph.Uncertain
	visited := analysis.WithConstructors(q.Graph, src)
	reached, _ := analysis.Reach(q.Graph, src, graph.Forward, f, 0)
	for _, r := range reached {
		visited = append(visited, r.Node)
	}
	gaps := analysis.GapsOf(q.Graph, visited, graph.Forward, f)
	q.warn("Uncertain links were tried too. Reflection, and calls that libraries make, are not seen.")
	if gaps.Unresolved+gaps.Inferred > 0 {
		q.warn("A path may still exist: the code that src reaches has %s and %s, whose targets may not all be known.",
			count(gaps.Unresolved, "unresolved call"), count(gaps.Inferred, "inferred call"))
	}
	if back := analysis.PathsBetween(q.Graph, dst, src, f, 1); back.Shortest > 0 {
		q.warn("There is a path the other way; swap src and dst to see it.")
	}
	q.explainScope(src, graph.Forward, f, true)
	q.explainScope(dst, graph.Backward, f, true)
	q.admitOmissions(true)
	return gaps
}

// pathList starts a list with a row for each path.
func (q *query) pathList(paths analysis.Paths, ends string) list {
	l := list{
		title: count(len(paths.Found), "path") + " " + ends, subject: ends, total: len(paths.Found), aside: "hops",
		about: merge(field("truncated", paths.Cut || paths.Deeper), field("relaxed", paths.Relaxed)),
		key:   func(i int) string { return strings.Join(q.pathIDs(paths.Found[i]), "\n") },
		row:   func(i int) row { return q.pathRow(i+1, paths.Found[i]) },
	}
	if paths.Cut {
		l.title = "at least " + l.title
	}
	return l
}

func (q *query) pathIDs(p analysis.Path) []string {
	ids := []string{q.Node(p.Start).ID}
	for _, h := range p.Hops {
		ids = append(ids, q.Node(h.Callee).ID)
	}
	return ids
}

func (q *query) pathRow(number int, p analysis.Path) row {
	ids, hops := q.pathIDs(p), make([]site, len(p.Hops))
	lines := []string{fmt.Sprintf("%d. %s [%s, %s]", number, ids[0], count(len(p.Hops), "hop"), p.Confidence())}
	for i, h := range p.Hops {
		hops[i] = q.siteOf(h.Site)
		hops[i].link = new(q.linkOf(h))
		lines = append(lines, fmt.Sprintf("  -> %s at %s%s", ids[i+1], hops[i].position(), bracketed(hops[i].remarks())))
	}
	return row{encode(ids), encode(hops), lines}
}
