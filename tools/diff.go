package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/config"
)

type diffArgs struct {
	BeforeSessionID string `json:"before_session_id" required:"true" doc:"The same id twice compares with when it was opened"`
	AfterSessionID  string `json:"after_session_id" required:"true" help:"The later side."`
	paged
}

var diffGraphs = define(Spec{
	Name: "diff_graphs", Set: Review, ReadOnly: true,
	Doc: "Compare two sessions' functions, calls, entrypoints and paths to sinks. Formatting is ignored.",
	Returns: "`before_session` and `after_session`, each with the `state` that was compared; `diff`, whose lists are paged as a whole; " +
		"and `counts`, their full sizes. See [review.md](review.md).",
}, func(ctx context.Context, c Caller, in diffArgs) (Answer, error) {
	before, err := c.Registry.Get(c.Client, in.BeforeSessionID)
	if err != nil {
		return Answer{}, fmt.Errorf("before_session_id: %w", err)
	}
	after, err := c.Registry.Get(c.Client, in.AfterSessionID)
	if err != nil {
		return Answer{}, fmt.Errorf("after_session_id: %w", err)
	}
	earlier, later, err := session.Sides(ctx, before, after)
	if err != nil {
		return Answer{}, err
	}
	comparison, err := session.Compare(ctx, earlier.State, later.State)
	if err != nil {
		return Answer{}, err
	}
	r := newReview(comparison, "diff_graphs", after.Info())
	if before.Info().Unverified || r.info.Unverified {
		r.warn("A snapshot is unverified: there is no record that trailmark wrote it here, so it may be forged.")
	}
	side := func(s *session.Session, state string) json.RawMessage {
		return merge(encode(describe(s.Info())), field("state", state))
	}
	was := map[string]string{"opened": " as it was opened", "snapshot": " as its snapshot has it"}[earlier.Name]
	l := r.diffList("from " + label(before.Info()) + was)
	l.subject = label(before.Info()) + was // not its id, which is new in each command
	l.about = merge(field("before_session", side(before, earlier.Name)), field("after_session", side(after, later.Name)), l.about)
	return r.page(in.paged, l)
})

// Diff is the whole difference between two states, for the command line.
type Diff struct {
	Answer
	NewEntrypoints int // added, on another route, or less trusted
	NewSinkPaths   int // from outside input
}

// WholeDiff lays out a comparison as diff_graphs does, but in one page. The names stand for its sides.
func WholeDiff(c *session.Comparison, before, after string) Diff {
	r := newReview(c, "", session.Info{Root: after})
	l := r.diffList("from " + before)
	var body strings.Builder
	values := make([]json.RawMessage, l.total)
	for i := range values {
		row := l.row(i)
		for _, line := range row.lines {
			body.WriteString(oneLine(line) + "\n")
		}
		values[i] = row.value
	}
	return Diff{Answer{
		Text:       strings.ToValidUTF8(heading(r.info, l.title, r.warnings)+l.preface+body.String(), "\uFFFD"),
		Structured: merge(field("before", before), field("after", after), field("warnings", append([]string{}, r.warnings...)), l.about, l.shape(0, values)),
	}, r.entrypoints.NewWaysIn(), r.exposure.FromOutside}
}

// review is a question about a comparison. Its graph is the later one.
type review struct {
	*query
	c           *session.Comparison
	entrypoints diff.Entrypoints
	exposure    diff.Exposure
}

func newReview(c *session.Comparison, tool string, info session.Info) *review {
	q := &query{Graph: c.After, tool: tool, state: c.Later, info: info, lines: map[string][]string{}}
	for _, notice := range c.Notices {
		q.warn("%s", notice)
	}
	if len(c.Configuration) > 0 {
		q.warn("The configuration changed; review that by hand. Both sides were read with the earlier one.")
	}
	if problems := c.Before.Configuration().Problems; len(problems) > 0 {
		q.warn("%s", firstFew(problems, 1))
	}
	if len(c.Unread) > 0 {
		q.warn("Incomplete: changed code could not be read in %s; review that by hand.", count(len(c.Unread), "path"))
	}
	return &review{q, c, c.Entrypoints(), c.Exposure()}
}

func (r *review) diffList(from string) list {
	nodes, x, before, after := r.c.Nodes(), r.exposure, r.c.Before, r.c.After
	added, removed := r.c.Edges()
	deltas := r.c.SummaryDelta()
	sections := slices.Concat([]section{
		r.unreadSection(), r.configurationSection(), r.routeSection("reachability.new_sink_paths", x.NewRoutes[:x.FromOutside]),
	}, r.entrypointSections("entrypoints."), []section{
		sectionOf("nodes.modified", "nodes modified", nodes.Modified, r.modifiedRow),
		sectionOf("nodes.added", "nodes added", nodes.Added, func(n graph.NodeID) row { return definitionRow(after.Node(n), r.arrival(n)) }),
		sectionOf("nodes.removed", "nodes removed", nodes.Removed, func(n graph.NodeID) row { return definitionRow(before.Node(n), r.departure(n)) }),
		sectionOf("reachability.newly_reachable_sinks", "sinks newly reachable", x.NewSinks, sinkRows(after)),
		sectionOf("reachability.no_longer_reachable_sinks", "sinks no longer reachable", x.LostSinks, sinkRows(before)),
		sectionOf("reachability.newly_reachable", "nodes newly reachable", x.NewNodes, idRows(after)),
		sectionOf("reachability.no_longer_reachable", "nodes no longer reachable", x.LostNodes, idRows(before)),
		sectionOf("edges.added", "edges added", added, linkRow),
		sectionOf("edges.removed", "edges removed", removed, linkRow),
	})
	l := sectioned("", sections, func(arrays json.RawMessage) json.RawMessage {
		return field("diff", merge(field("summary_delta", deltas), arrays))
	})
	l.title = count(l.total, "difference") + " " + from
	var totals []string
	for _, key := range slices.Sorted(maps.Keys(deltas)) {
		totals = append(totals, fmt.Sprintf("%s %d -> %d", key, deltas[key].Before, deltas[key].After))
	}
	if totals != nil {
		l.preface += "Totals: " + strings.Join(totals, ", ") + "\n"
	}
	return l
}

func (r *review) unreadSection() section {
	return sectionOf("unread", "changed but not read", r.c.Unread, func(u session.Unread) row {
		line := u.Path
		if u.Line > 0 {
			line += fmt.Sprint(":", u.Line)
		}
		line += " (" + u.Side + "): " + u.Reason
		if u.Detail != "" {
			line += " [" + u.Detail + "]"
		}
		return row{value: encode(u), lines: []string{line}}
	})
}

func (r *review) configurationSection() section {
	return sectionOf("configuration", "configuration changed", r.c.Configuration, func(c config.Change) row {
		return row{value: encode(c), lines: []string{c.Path + " " + c.Change}}
	})
}

// routeSection finds the path of a route only when its row is shown.
func (r *review) routeSection(path string, routes []diff.SinkRoute) section {
	pathOf := diff.RouteFinder(r.query.Graph)
	return section{path, "new paths to sinks", len(routes),
		func(i int) string {
			return fmt.Sprint(r.Node(routes[i].Entry).ID, graphjson.SinkOf(r.query.Graph, routes[i].Sink))
		},
		func(i int) row {
			route := r.routeRow(i+1, pathOf(routes[i]), []graph.Sink{routes[i].Sink})
			return row{value: merge(field("path", route.value), route.aside), lines: route.lines}
		},
	}
}

func (r *review) entrypointSections(prefix string) []section {
	d := r.entrypoints
	return []section{
		sectionOf(prefix+"added", "entrypoints added", d.Added, func(e graph.Entrypoint) row { return entrypointRow(r.c.After, e) }),
		sectionOf(prefix+"modified", "entrypoints modified", d.Modified, func(m diff.Change[graph.Entrypoint]) row {
			id, changes := r.Node(m.After.Node).ID, diff.EntrypointChanges(m.Before, m.After)
			var remarks []string
			for _, key := range slices.Sorted(maps.Keys(changes)) {
				remarks = append(remarks, fmt.Sprintf("%s %s -> %s", key, changes[key].Before, changes[key].After))
			}
			return row{value: merge(field("node_id", id), field("changes", changes)), lines: []string{m.After.Label() + ": " + id + bracketed(remarks)}}
		}),
		sectionOf(prefix+"removed", "entrypoints removed", d.Removed, func(e graph.Entrypoint) row { return entrypointRow(r.c.Before, e) }),
		sectionOf(prefix+"moved", "entrypoints moved", d.Moved, func(m diff.Change[graph.Entrypoint]) row {
			was := r.c.Before.Node(m.Before.Node).ID
			return row{value: merge(encode(graphjson.EntrypointOf(r.query.Graph, m.After)), field(movedFrom, was)),
				lines: []string{m.After.Label() + ": " + r.Node(m.After.Node).ID + " [moved from " + was + "]"}}
		}),
	}
}

func (r *review) modifiedRow(m diff.Modified) row {
	n := r.Node(m.Node)
	return row{value: merge(field("id", n.ID), field("changes", m.Changes)), lines: []string{n.ID + " " + place(n) + bracketed(changeRemarks(m.Changes))}}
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
func (m move) mark(r row) row {
	if m.key != "" {
		r.value = merge(r.value, field(m.key, m.id))
		r.lines[0] += " [" + strings.ReplaceAll(m.key, "_", " ") + " " + m.id + "]"
	}
	return r
}

func definitionRow(n *graph.Node, m move) row {
	return m.mark(row{value: merge(field("id", n.ID), field("name", n.Name), field("kind", n.Kind), field("file", n.File)),
		lines: []string{strings.TrimSpace(n.ID + " " + place(n))}})
}

func idRows(g *graph.Graph) func(graph.NodeID) row {
	return func(n graph.NodeID) row { return row{value: encode(g.Node(n).ID), lines: []string{g.Node(n).ID}} }
}

func sinkRows(g *graph.Graph) func(graph.Sink) row {
	return func(s graph.Sink) row {
		n := g.Node(s.Node)
		return row{value: encode(graphjson.SinkOf(g, s)), lines: []string{fmt.Sprintf("%s: %s in %s at %s:%d", s.Class, s.Callee, n.ID, n.File, s.Site.Line)}}
	}
}

func linkRow(l diff.Link) row {
	line := fmt.Sprintf("%s %s %s", l.Source, l.Kind, l.Target)
	if l.Confidence != graph.Certain {
		line += " [" + l.Confidence.String() + "]"
	}
	return row{value: encode(l), lines: []string{line}}
}
