package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
)

type impactArgs struct {
	Base string `json:"base" default:"HEAD" help:"The git revision to compare with."`
	across
	paged
	inSession
}

var changeImpact = defineAction(Spec{
	Name: "change_impact", Set: Review, ReadOnly: true,
	Doc: "What changed since a git revision: functions, their callers, the entrypoints and tests affected, new paths to sinks.",
	Returns: "`unread`, `configuration`, `new_sink_paths`, `entrypoint_changes`, `changed`, `entrypoints`, `callers` and `tests`, paged as a whole; " +
		"`counts`, their full sizes; `base_commit`; `transitive_callers`, a count; `may_be_missing`. See [review.md](review.md).",
}, func(ctx context.Context, q *query, in impactArgs) (Answer, error) {
	base, commit, err := q.session.Revision(ctx, in.Base)
	if err != nil {
		return Answer{}, fmt.Errorf("base: %w", err)
	}
	comparison, err := q.compareWith(ctx, base)
	if err != nil {
		return Answer{}, err
	}
	r, im := newReview(comparison, q.tool, q.info), comparison.Impact()
	r.joined = q.joined
	for _, warning := range q.warnings {
		r.warn("%s", warning)
	}
	if gaps := im.Gaps; gaps.Unresolved+gaps.LessSure > 0 {
		r.warn("May be incomplete: the changed functions may also be the target of %s and %s; see unresolved_calls.",
			count(gaps.Unresolved, "unresolved call"), count(gaps.LessSure, "less sure call"))
	}
	changed := r.changesOf(im.Nodes)
	l := sectioned(fmt.Sprintf("%s changed since %s (%.12s), with %s outside tests",
		count(len(changed), "definition"), clip(in.Base, maxEcho), commit, count(im.Upstream, "transitive caller")),
		slices.Concat(
			[]section{r.unreadSection(), r.configurationSection(), r.routeSection("new_sink_paths", r.exposure.NewRoutes)},
			r.entrypointSections("entrypoint_changes."),
			[]section{
				sectionOf("changed", "changed", changed, change.row),
				sectionOf("entrypoints", "entrypoints affected", im.Entries, r.affectedRow),
				sectionOf("callers", "direct callers", im.Callers, r.affectedRow),
				sectionOf("tests", "tests affected", im.Tests, r.affectedRow),
			}),
		func(arrays json.RawMessage) json.RawMessage { return arrays })
	l.subject = commit
	l.about = merge(field("base_commit", commit), field("transitive_callers", im.Upstream), field("may_be_missing", im.Gaps), l.about)
	return r.page(in.paged, l)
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

func (c change) row() row {
	remarks := changeRemarks(c.changes)
	value := merge(encode(briefly(c.node)), field("change", c.how))
	if remarks != nil {
		value = merge(value, field("changes", remarks))
	}
	return c.move.mark(row{value: value, lines: []string{c.how + " " + c.node.ID + " " + place(c.node) + bracketed(remarks)}})
}

func (r *review) affectedRow(a diff.Affected) row {
	facts := struct {
		Distance   int    `json:"distance"`
		Reaches    string `json:"reaches"`
		Entrypoint *entry `json:"entrypoint,omitempty"`
	}{a.Distance, a.Cause, entryAt(r.Graph, a.Node)}
	how := "changed itself"
	if a.Distance > 0 {
		how = count(a.Distance, "hop") + " to " + a.Cause
	}
	return r.nodeRow(a.Node, brief, encode(facts), append(facts.Entrypoint.remarks(), how)...)
}
