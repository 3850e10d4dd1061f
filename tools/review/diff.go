package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type diffArgs struct {
	BeforeSessionID string `json:"before_session_id" required:"true" doc:"The same id twice compares with when it was opened"`
	AfterSessionID  string `json:"after_session_id" required:"true" help:"The later side."`
	tool.Paged
}

var diffGraphs = tool.Define(tool.Spec{
	Name: "diff_graphs", Set: tool.Review, ReadOnly: true,
	Doc: "Compare two sessions' functions, calls, entrypoints and paths to sinks.",
	Returns: "`before_session` and `after_session`, each with the `state` that was compared; `diff`, whose lists are paged as a whole; " +
		"and `counts`, their full sizes. See [review.md](review.md).",
}, func(ctx context.Context, c tool.Caller, in diffArgs) (tool.Answer, error) {
	before, err := c.Registry.Get(c.Client, in.BeforeSessionID)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("before_session_id: %w", err)
	}
	after, err := c.Registry.Get(c.Client, in.AfterSessionID)
	if err != nil {
		return tool.Answer{}, fmt.Errorf("after_session_id: %w", err)
	}
	earlier, later, err := session.Sides(ctx, before, after)
	if err != nil {
		return tool.Answer{}, err
	}
	comparison, err := session.Compare(ctx, earlier.State, later.State)
	if err != nil {
		return tool.Answer{}, err
	}
	r := newReview(query.OfComparison(ctx, comparison, "diff_graphs", after.Info()), comparison)
	if before.Info().Unverified || r.Info.Unverified {
		r.Warn("A snapshot is unverified: there is no record that trailmark wrote it here, so it may be forged.")
	}
	side := func(s *session.Session, state string) json.RawMessage {
		return tool.Merge(tool.Encode(tool.SessionOf(s.Info())), tool.Field("state", state))
	}
	was := map[string]string{"opened": " as it was opened", "snapshot": " as its snapshot has it"}[earlier.Name]
	l, err := r.diffList("from " + tool.Label(before.Info()) + was)
	if err != nil {
		return tool.Answer{}, err
	}
	l.Subject = tool.Label(before.Info()) + was // not its id, which is new in each command
	l.About = tool.Merge(tool.Field("before_session", side(before, earlier.Name)), tool.Field("after_session", side(after, later.Name)), l.About)
	return r.Page(in.Paged, l)
})

// Diff is the whole difference between two states, for the command line.
type Diff struct {
	tool.Answer
	NewEntrypoints int // added, on another route, or less trusted
	NewSinkPaths   int // from outside input; with flows, also the calls that were there, and that its data newly reaches
	NewFlows       int
}

// WholeDiff lays out a comparison as diff_graphs does, but in one page, and with its new flows if they are wanted.
// The names stand for its sides.
func WholeDiff(ctx context.Context, c *session.Comparison, before, after string, withFlows bool) (Diff, error) {
	r := newReview(query.OfComparison(ctx, c, "", session.Info{Root: after}), c)
	d := Diff{NewEntrypoints: r.entrypoints.NewWaysIn(), NewSinkPaths: r.exposure.FromOutside}
	var first []tool.Section
	if withFlows {
		found, section, err := r.newFlows(rows.Full)
		if err != nil {
			return Diff{}, err
		}
		first, d.NewFlows, d.NewSinkPaths = []tool.Section{section}, section.Size, d.NewSinkPaths+r.offNewRoutes(found)
	}
	l, err := r.diffList("from "+before, first...)
	if err != nil {
		return Diff{}, err
	}
	d.Answer = r.Whole(l)
	d.Structured = tool.Merge(tool.Field("before", before), tool.Field("after", after), d.Structured)
	return d, nil
}

// review is a question about a comparison. Its graph is the later one.
type review struct {
	*query.Query
	c           *session.Comparison
	entrypoints diff.Entrypoints
	exposure    diff.Exposure
}

func newReview(q *query.Query, c *session.Comparison) *review {
	caveat.Comparison(q, c)
	return &review{q, c, c.Entrypoints(), c.Exposure()}
}

func (r *review) diffList(from string, first ...tool.Section) (tool.List, error) {
	nodes, x, before, after := r.c.Nodes(), r.exposure, r.c.Before, r.c.After
	added, removed := r.c.Edges()
	r.admitCuts(nodes)
	symbols, err := r.c.SymbolEdits(r.Context())
	if errors.Is(err, session.ErrSourceChanged) {
		if err = nil; slices.ContainsFunc(nodes.Modified, func(m diff.Modified) bool { return !after.Node(m.Node).Kind.IsCallable() }) {
			r.Warn("The earlier text is not at hand, so a changed field or constant shows only on its type or module; change_impact lists it, with its users.")
		}
	}
	deltas := r.c.SummaryDelta()
	sections := slices.Concat(first, []tool.Section{
		r.unreadSection(), r.configurationSection(), r.routeSection("reachability.new_sink_paths", x.NewRoutes[:x.FromOutside]),
	}, r.entrypointSections("entrypoints."), []tool.Section{
		tool.SectionOf("nodes.modified", "nodes modified", nodes.Modified, r.modifiedRow),
		tool.SectionOf("nodes.added", "nodes added", nodes.Added, func(n graph.NodeID) tool.Row { return definitionRow(after.Node(n), r.arrival(n)) }),
		tool.SectionOf("nodes.removed", "nodes removed", nodes.Removed, func(n graph.NodeID) tool.Row { return definitionRow(before.Node(n), r.departure(n)) }),
		tool.SectionOf("symbols", "fields, constants and variables", symbols, func(e session.Edit) tool.Row { return symbolChange(e).row() }),
		tool.SectionOf("reachability.newly_reachable_sinks", "sinks newly reachable", x.NewSinks, sinkRows(after)),
		tool.SectionOf("reachability.no_longer_reachable_sinks", "sinks no longer reachable", x.LostSinks, sinkRows(before)),
		tool.SectionOf("reachability.newly_reachable", "nodes newly reachable", x.NewNodes, idRows(after)),
		tool.SectionOf("reachability.no_longer_reachable", "nodes no longer reachable", x.LostNodes, idRows(before)),
		tool.SectionOf("edges.added", "edges added", added, linkRow),
		tool.SectionOf("edges.removed", "edges removed", removed, linkRow),
	})
	l := tool.Sectioned("", sections, func(arrays json.RawMessage) json.RawMessage {
		return tool.Field("diff", tool.Merge(tool.Field("summary_delta", deltas), arrays))
	})
	l.Title = prose.Count(l.Total, "difference") + " " + from
	var totals []string
	for _, key := range slices.Sorted(maps.Keys(deltas)) {
		totals = append(totals, fmt.Sprintf("%s %d -> %d", key, deltas[key].Before, deltas[key].After))
	}
	if totals != nil {
		l.Preface += "Totals: " + strings.Join(totals, ", ") + "\n"
	}
	return l, err
}

// admitCuts warns of the calls that a bound cut short, by which more may reach the changed code than is listed.
func (r *review) admitCuts(d diff.Nodes) {
	changed := slices.Clone(d.Added)
	for _, m := range d.Modified {
		changed = append(changed, m.Node)
	}
	if len(r.Graph.CutCalls()) == 0 {
		return
	}
	upstream := analysis.Upstream(r.Graph, changed, analysis.Usual)
	isAkin := session.InFamilyOf(r.Graph, upstream)
	sites := slices.DeleteFunc(analysis.CutCallsTo(r.Graph, upstream, analysis.Usual), func(e *graph.Edge) bool { return !isAkin(r.Graph.Node(e.From).File) })
	caveat.CutCalls(r.Query, sites, "lead to the changed code")
}

func (r *review) unreadSection() tool.Section {
	return tool.SectionOf("unread", "changed but not read", r.c.Unread, func(u session.Unread) tool.Row {
		line := u.Path
		if u.Line > 0 {
			line += fmt.Sprint(":", u.Line)
		}
		line += " (" + u.Side + "): " + u.Reason
		if u.Detail != "" {
			line += " [" + u.Detail + "]"
		}
		return tool.Row{Value: tool.Encode(u), Lines: []string{line}}
	})
}

func (r *review) configurationSection() tool.Section {
	return tool.SectionOf("configuration", "configuration changed", r.c.Configuration, func(c config.Change) tool.Row {
		return tool.Row{Value: tool.Encode(c), Lines: []string{c.Path + " " + c.Change}}
	})
}

// routeSection finds the path of a route only when its row is shown.
func (r *review) routeSection(path string, routes []diff.SinkRoute) tool.Section {
	pathOf := diff.RouteFinder(r.Graph)
	return tool.Section{Path: path, Title: "new paths to sinks", Size: len(routes),
		Key: func(i int) string {
			return fmt.Sprint(r.Graph.Node(routes[i].Entry).ID, graphjson.SinkOf(r.Graph, routes[i].Sink))
		},
		Row: func(i int) tool.Row {
			route := r.Rows.Route(i+1, pathOf(routes[i]), []graph.Sink{routes[i].Sink})
			return tool.Row{Value: tool.Merge(tool.Field("path", route.Value), route.Aside), Lines: route.Lines}
		},
	}
}

func (r *review) entrypointSections(prefix string) []tool.Section {
	d := r.entrypoints
	return []tool.Section{
		tool.SectionOf(prefix+"added", "entrypoints added", d.Added, func(e graph.Entrypoint) tool.Row { return rows.Entrypoint(r.c.After, e) }),
		tool.SectionOf(prefix+"modified", "entrypoints modified", d.Modified, func(m diff.Change[graph.Entrypoint]) tool.Row {
			id, changes := r.Graph.Node(m.After.Node).ID, diff.EntrypointChanges(m.Before, m.After)
			var remarks []string
			for _, key := range slices.Sorted(maps.Keys(changes)) {
				remarks = append(remarks, fmt.Sprintf("%s %s -> %s", key, changes[key].Before, changes[key].After))
			}
			return tool.Row{Value: tool.Merge(tool.Field("node_id", id), tool.Field("changes", changes)), Lines: []string{m.After.Label() + ": " + id + prose.Bracketed(remarks)}}
		}),
		tool.SectionOf(prefix+"removed", "entrypoints removed", d.Removed, func(e graph.Entrypoint) tool.Row { return rows.Entrypoint(r.c.Before, e) }),
		tool.SectionOf(prefix+"moved", "entrypoints moved", d.Moved, func(m diff.Change[graph.Entrypoint]) tool.Row {
			was := r.c.Before.Node(m.Before.Node).ID
			return tool.Row{Value: tool.Merge(tool.Encode(graphjson.EntrypointOf(r.Graph, m.After)), tool.Field(movedFrom, was)),
				Lines: []string{m.After.Label() + ": " + r.Graph.Node(m.After.Node).ID + " [moved from " + was + "]"}}
		}),
	}
}

func (r *review) modifiedRow(m diff.Modified) tool.Row {
	n := r.Graph.Node(m.Node)
	return tool.Row{Value: tool.Merge(tool.Field("id", n.ID), tool.Field("changes", m.Changes)), Lines: []string{n.ID + " " + rows.Place(n) + prose.Bracketed(changeRemarks(m.Changes))}}
}

func changeRemarks(c diff.NodeChanges) []string {
	var remarks []string
	if c.Body != nil {
		remarks = append(remarks, "body")
	}
	return slices.Concat(remarks, changeRemark("kind", c.Kind), changeRemark("complexity", c.Complexity),
		changeRemark("raises", c.ExceptionTypes), changeRemark("signature", c.Signature))
}

func changeRemark[T any](name string, c *diff.Change[T]) []string {
	if c == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s was %v, now %v", name, c.Before, c.After)}
}

const movedFrom, movedTo = "moved_from", "moved_to"

// move says where an added definition came from, or a removed one went. It is zero for any other.
type move struct{ key, id string }

func (r *review) arrival(now graph.NodeID) move {
	if was, moved := r.c.MovedFrom(now); moved {
		return move{movedFrom, r.c.Before.Node(was).ID}
	}
	return move{}
}

func (r *review) departure(was graph.NodeID) move {
	if now, moved := r.c.MovedTo(was); moved {
		return move{movedTo, r.c.After.Node(now).ID}
	}
	return move{}
}

// mark adds the move to a row of one line.
func (m move) mark(r tool.Row) tool.Row {
	if m.key != "" {
		r.Value = tool.Merge(r.Value, tool.Field(m.key, m.id))
		r.Lines[0] += " [" + strings.ReplaceAll(m.key, "_", " ") + " " + m.id + "]"
	}
	return r
}

func definitionRow(n *graph.Node, m move) tool.Row {
	return m.mark(tool.Row{Value: tool.Merge(tool.Field("id", n.ID), tool.Field("name", n.Name), tool.Field("kind", n.Kind), tool.Field("file", n.File)),
		Lines: []string{strings.TrimSpace(n.ID + " " + rows.Place(n))}})
}

func idRows(g *graph.Graph) func(graph.NodeID) tool.Row {
	return func(n graph.NodeID) tool.Row {
		return tool.Row{Value: tool.Encode(g.Node(n).ID), Lines: []string{g.Node(n).ID}}
	}
}

func sinkRows(g *graph.Graph) func(graph.Sink) tool.Row {
	return func(s graph.Sink) tool.Row {
		n := g.Node(s.Node)
		return tool.Row{Value: tool.Encode(graphjson.SinkOf(g, s)), Lines: []string{fmt.Sprintf("%s: %s in %s at %s:%d", s.Class, s.Callee, n.ID, n.File, s.Site.Line)}}
	}
}

func linkRow(l diff.Link) tool.Row {
	line := fmt.Sprintf("%s %s %s", l.Source, l.Kind, l.Target)
	if l.Confidence != graph.Certain {
		line += " [" + l.Confidence.String() + "]"
	}
	return tool.Row{Value: tool.Encode(l), Lines: []string{line}}
}
