package review

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/session"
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
	Doc: "What a change since a git revision breaks, the test files to run, the routes and callers affected, new flows to sinks.",
	Returns: "`broken`, `new_flows`, `test_files`, `entrypoints`, `unread`, `configuration`, `new_sink_paths`, `entrypoint_changes`, `changed`, `uncovered`, `callers` and `tests`, " +
		"paged as a whole; `counts`, their full sizes; `base_commit`; `transitive_callers`, a count; `may_be_missing`. See [review.md](review.md).",
}, func(ctx context.Context, q *query.Query, in impactArgs) (tool.Answer, error) {
	r, im, commit, err := reviewSince(ctx, q, in.Base)
	if err != nil {
		return tool.Answer{}, err
	}
	changed, files := r.changesOf(im), r.testFilesOf(im.Tests)
	missing, err := r.admitGaps(q, im, changed)
	if err != nil {
		return tool.Answer{}, err
	}
	flows := tool.Section{Path: "new_flows"}
	if len(changed) > 0 || !r.c.IsEmpty() { // the same files have the same flows, which are costly to find
		if _, flows, err = r.newFlows(rows.Brief); err != nil {
			return tool.Answer{}, err
		}
	}
	callers := prose.Count(im.Upstream, "transitive caller")
	if im.Upstream == 0 {
		callers = "no known caller"
	}
	l := tool.Sectioned(fmt.Sprintf("%s changed since %s (%.12s), with %s outside tests",
		prose.Count(len(changed), "definition"), prose.Clip(in.Base, prose.MaxEcho), commit, callers),
		slices.Concat(
			[]tool.Section{
				r.brokenSection(im.Breaks), flows,
				tool.SectionOf("test_files", "test files to run", files, testFile.row),
				tool.SectionOf("entrypoints", "entrypoints affected", im.Entries, r.affectedRow),
				r.unreadSection(), r.configurationSection(), r.routeSection("new_sink_paths", r.exposure.NewRoutes),
			},
			r.entrypointSections("entrypoint_changes."),
			[]tool.Section{
				tool.SectionOf("changed", "changed", changed, change.row),
				tool.SectionOf("uncovered", "changed outside the graph", r.c.Uncovered, uncoveredRow),
				tool.SectionOf("callers", "direct callers", im.Callers, r.affectedRow),
				tool.SectionOf("tests", "tests affected", im.Tests, r.affectedRow),
			}),
		func(arrays json.RawMessage) json.RawMessage { return arrays })
	l.Subject = commit
	l.About = tool.Merge(tool.Field("base_commit", commit), tool.Field("transitive_callers", im.Upstream), tool.Field("may_be_missing", missing), l.About)
	return r.Page(in.Paged, l)
})

// reviewSince compares the state of a query with a git revision.
func reviewSince(ctx context.Context, q *query.Query, revision string) (r *review, im *session.Impact, commit string, err error) {
	base, commit, err := q.Session.Revision(ctx, revision)
	if err != nil {
		return nil, nil, "", fmt.Errorf("base: %w", err)
	}
	comparison, later, err := q.Since(ctx, base)
	if err != nil {
		return nil, nil, "", err
	}
	im, err = comparison.Impact(ctx)
	if err != nil {
		return nil, nil, "", err
	}
	r = newReview(later.Over(im.Graph), comparison)
	for _, warning := range q.Warnings {
		r.Warn("%s", warning)
	}
	return r, im, commit, nil
}

func (r *review) brokenSection(breaks []session.Break) tool.Section {
	return tool.Section{Path: "broken", Title: "broken", Size: len(breaks),
		Key: func(i int) string { return fmt.Sprint(breaks[i].Place, breaks[i].Cause.ID) },
		Row: func(i int) tool.Row {
			b := breaks[i]
			text, reason := r.Rows.QuoteAt(b.Place), cmp.Or(graph.Member(b.Cause.ID), b.Cause.File)+" "+b.Why
			remarks := []string{b.What, reason}
			if !b.Sure {
				remarks[0] += ", may be broken"
			}
			return tool.Row{Lines: []string{fmt.Sprintf("%s:%d: %s [%s]", b.File, b.Line, text, strings.Join(remarks, ": "))}, Value: tool.Encode(struct {
				FilePath string `json:"file_path"`
				Line     uint32 `json:"line"`
				Text     string `json:"text,omitempty"`
				ID       string `json:"id"`
				Role     string `json:"role"`
				Cause    string `json:"cause"`
				Reason   string `json:"reason"`
				Sure     bool   `json:"sure"`
				Test     bool   `json:"test,omitempty"`
			}{b.File, b.Line, text, b.Holder.ID, b.What, b.Cause.ID, reason, b.Sure, b.Holder.Is(graph.Test)})}
		},
	}
}

func route(distance int, cause string) string {
	if distance == 0 {
		return "changed itself"
	}
	return prose.Count(distance, "hop") + " to " + cause
}

func uncoveredRow(c session.FileChange) tool.Row {
	return tool.Row{Value: tool.Encode(c), Lines: []string{c.Path + " " + c.Change}}
}

// change is a definition that was modified, added or removed.
type change struct {
	node    *graph.Node
	how     string
	remarks []string
	move    move
}

// changesOf lists a difference by definition, with test code last.
func (r *review) changesOf(d *session.Impact) []change {
	var code, tests []change
	add := func(c change) {
		if c.node.Is(graph.Test) {
			tests = append(tests, c)
		} else {
			code = append(code, c)
		}
	}
	for _, e := range d.Symbols {
		add(symbolChange(e))
	}
	for _, m := range d.Modified {
		add(change{node: r.c.After.Node(m.Node), how: "modified", remarks: changeRemarks(m.Changes)})
	}
	for _, n := range d.Added {
		add(change{node: r.c.After.Node(n), how: "added", move: r.arrival(n)})
	}
	for _, n := range d.Removed {
		add(change{node: r.c.Before.Node(n), how: "removed", move: r.departure(n)})
	}
	return append(code, tests...)
}

func symbolChange(e session.Edit) change {
	c := change{node: cmp.Or(e.Now, e.Was), how: "modified"}
	switch {
	case e.Was == nil:
		c.how, c.move.key = "added", movedFrom
	case e.Now == nil:
		c.how, c.move.key = "removed", movedTo
	}
	if e.Other == nil {
		c.move = move{}
	} else {
		c.move.id = e.Other.ID
	}
	for _, aspect := range e.Aspects {
		c.remarks = append(c.remarks, string(aspect))
	}
	return c
}

func (c change) row() tool.Row {
	remarks := c.remarks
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
	return r.Rows.Node(a.Node, rows.Brief, tool.Encode(facts), append(facts.Entrypoint.Remarks(), route(a.Distance, a.Cause))...)
}
