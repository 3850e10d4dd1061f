package review

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type impactArgs struct {
	Base string `json:"base" default:"HEAD" help:"The git revision to compare with."`
	query.Across
	tool.Paged
	query.InSession
}

var changeImpact = query.DefineAction(tool.Spec{
	Name: "change_impact", Set: tool.Review, ReadOnly: true,
	Doc: "What changed since a git revision: functions, their callers, the entrypoints and tests affected, new paths to sinks.",
	Returns: "`unread`, `configuration`, `new_sink_paths`, `entrypoint_changes`, `changed`, `entrypoints`, `callers` and `tests`, paged as a whole; " +
		"`counts`, their full sizes; `base_commit`; `transitive_callers`, a count; `may_be_missing`. See [review.md](review.md).",
}, func(ctx context.Context, q *query.Query, in impactArgs) (tool.Answer, error) {
	base, commit, err := q.Session.Revision(ctx, in.Base)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("base: %w", err)
	}
	comparison, later, err := q.Since(ctx, base)
	if err != nil {
		return tool.Answer{}, err
	}
	r, im := newReview(later, comparison), comparison.Impact()
	for _, warning := range q.Warnings {
		r.Warn("%s", warning)
	}
	if gaps := im.Gaps; gaps.Unresolved+gaps.LessSure > 0 {
		r.Warn("May be incomplete: the changed functions may also be the target of %s and %s; see unresolved_calls.",
			prose.Count(gaps.Unresolved, "unresolved call"), prose.Count(gaps.LessSure, "less sure call"))
	}
	r.admitCuts(im.Nodes)
	changed := r.changesOf(im.Nodes)
	l := tool.Sectioned(fmt.Sprintf("%s changed since %s (%.12s), with %s outside tests",
		prose.Count(len(changed), "definition"), prose.Clip(in.Base, prose.MaxEcho), commit, prose.Count(im.Upstream, "transitive caller")),
		slices.Concat(
			[]tool.Section{r.unreadSection(), r.configurationSection(), r.routeSection("new_sink_paths", r.exposure.NewRoutes)},
			r.entrypointSections("entrypoint_changes."),
			[]tool.Section{
				tool.SectionOf("changed", "changed", changed, change.row),
				tool.SectionOf("entrypoints", "entrypoints affected", im.Entries, r.affectedRow),
				tool.SectionOf("callers", "direct callers", im.Callers, r.affectedRow),
				tool.SectionOf("tests", "tests affected", im.Tests, r.affectedRow),
			}),
		func(arrays json.RawMessage) json.RawMessage { return arrays })
	l.Subject = commit
	l.About = tool.Merge(tool.Field("base_commit", commit), tool.Field("transitive_callers", im.Upstream), tool.Field("may_be_missing", im.Gaps), l.About)
	return r.Page(in.Paged, l)
})

// change is a definition that was modified, added or removed.
type change struct {
	node    *graph.Node
	how     string
	changes diff.NodeChanges
	move    move
}

// changesOf lists a difference by definition, with test code last.
func (r *review) changesOf(d diff.Nodes) []change {
	var code, tests []change
	add := func(c change) {
		if c.node.Is(graph.Test) {
			tests = append(tests, c)
		} else {
			code = append(code, c)
		}
	}
	for _, m := range d.Modified {
		add(change{node: r.c.After.Node(m.Node), how: "modified", changes: m.Changes})
	}
	for _, n := range d.Added {
		add(change{node: r.c.After.Node(n), how: "added", move: r.arrival(n)})
	}
	for _, n := range d.Removed {
		add(change{node: r.c.Before.Node(n), how: "removed", move: r.departure(n)})
	}
	return append(code, tests...)
}

func (c change) row() tool.Row {
	remarks := changeRemarks(c.changes)
	value := tool.Merge(tool.Encode(rows.Briefly(c.node)), tool.Field("change", c.how))
	if remarks != nil {
		value = tool.Merge(value, tool.Field("changes", remarks))
	}
	return c.move.mark(tool.Row{Value: value, Lines: []string{c.how + " " + c.node.ID + " " + rows.Place(c.node) + prose.Bracketed(remarks)}})
}

func (r *review) affectedRow(a diff.Affected) tool.Row {
	facts := struct {
		Distance   int         `json:"distance"`
		Reaches    string      `json:"reaches"`
		Entrypoint *rows.Entry `json:"entrypoint,omitempty"`
	}{a.Distance, a.Cause, rows.EntryAt(r.Graph, a.Node)}
	how := "changed itself"
	if a.Distance > 0 {
		how = prose.Count(a.Distance, "hop") + " to " + a.Cause
	}
	return r.Rows.Node(a.Node, rows.Brief, tool.Encode(facts), append(facts.Entrypoint.Remarks(), how)...)
}
