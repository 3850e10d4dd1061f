package audit

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/parse/surface/urls"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type surfaceArgs struct {
	Query      string       `json:"query" doc:"Words of a method, path or id" help:"Keep those whose method, path and id have all these words, in any case, and the routes that take it as a name, such as GET /users/42."`
	Without    string       `json:"without" doc:"Keep those that never pass this function or decorator" help:"Keep the routes that never pass through this function, class, decorator or middleware, such as a login check."`
	TrustLevel *graph.Trust `json:"trust_level" help:"Keep only this level."`
	tool.Paged
	query.InSession
}

var attackSurface = query.Define(tool.Spec{
	Name: "attack_surface", Set: tool.Audit,
	Doc: "List entrypoints (routes, commands, consumers, main), most exposed first.",
	Returns: "Entrypoints: `node_id`, `kind`, `trust_level`, `asset_value`, `description`, `location`, and in `attributes` " +
		"the `framework`, `method`, `path`, `middleware` and `decorators`, or [those of a contract](entrypoints.md#solidity). A handler has a row for each route.",
}, func(q *query.Query, in surfaceArgs) (tool.Answer, error) {
	all, level := q.Graph.AttackSurface(), ""
	if len(all) == 0 {
		q.Warn(caveat.NoEntrypoints)
		caveat.Omissions(q, true)
	}
	caveat.Entrypoints(q)
	if in.TrustLevel != nil {
		all, level = slices.DeleteFunc(all, func(e graph.Entrypoint) bool { return e.Trust != *in.TrustLevel }), in.TrustLevel.String()
	}
	title := ""
	if text := strings.TrimSpace(in.Query); text != "" {
		if len(text) > query.MaxName {
			return tool.Answer{}, fmt.Errorf("the query is longer than %d bytes; pass a few words, or a route", query.MaxName)
		}
		all, title = matching(q, all, text), fmt.Sprintf(" matching %q", prose.Clip(text, prose.MaxEcho))
	}
	if name := strings.TrimSpace(in.Without); name != "" {
		var err error
		if all, err = without(q, all, name); err != nil {
			return tool.Answer{}, err
		}
		title += fmt.Sprintf(" without %q", prose.Clip(name, prose.MaxEcho))
		q.Warn("A route that is left out may pass through it only at times, or ignore its verdict.")
	}
	if slices.ContainsFunc(all, func(e graph.Entrypoint) bool { return e.Contract != nil }) && title == "" {
		q.Warn("Of contracts, subgraph %s has those that change state and check no caller; connect_subgraphs from entrypoints to %s, those that call out.",
			analysis.UnguardedSubgraph, analysis.ExternalCallsSubgraph)
	}
	caveat.Downgrades(q.Reply, q.Graph)
	levels := map[string]int{}
	for _, e := range all {
		levels[e.Trust.String()]++
	}
	return q.Page(in.Paged, tool.List{
		Title: prose.Count(len(all), "entrypoint") + title + prose.Parenthesized(prose.Tally(levels)), Subject: level + title, Total: len(all),
		About: tool.Field("by_trust_level", levels),
		Key:   func(i int) string { return q.Graph.Node(all[i].Node).ID + " " + all[i].Label() },
		Row:   rows.Entrypoints(q.Graph, all),
	})
})

// matching returns the entrypoints that a query asks for. If there are none, it says what there is.
func matching(q *query.Query, all []graph.Entrypoint, text string) []graph.Entrypoint {
	route, isRoute := q.Route(text)
	wanted := strings.Fields(strings.ToLower(text))
	found := slices.DeleteFunc(slices.Clone(all), func(e graph.Entrypoint) bool {
		spelled := strings.ToLower(e.Label() + " " + q.Graph.Node(e.Node).ID)
		return (!isRoute || !route.Fits(e)) && slices.ContainsFunc(wanted, func(word string) bool {
			if urls.IsMethod(word) && e.Method != "" { // or get would match get_user, and miss ANY
				return !(urls.Name{Method: strings.ToUpper(word)}).Takes(e)
			}
			return !strings.Contains(spelled, word)
		})
	})
	if len(found) == 0 && len(all) > 0 {
		q.Warn("Without the query there are %d. A route that was not detected is not listed: search_code finds a path in any file.", len(all))
		if near := rows.Labels(route.Near(all)); isRoute && len(near) > 0 {
			q.Warn("Near routes: %s.", strings.Join(near[:min(len(near), 5)], ", "))
		}
	}
	return found
}

// SurfaceTable lays out the whole attack surface for reading.
func SurfaceTable(g *graph.Graph) string {
	if len(g.Entrypoints()) == 0 {
		return caveat.NoEntrypoints + "\n"
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(prose.OneLine(cell), "\t", " ")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // a Builder never fails
	}
	line("TRUST", "KIND", "ASSET", "ENTRY", "NODE", "LOCATION")
	for _, e := range g.AttackSurface() {
		n := g.Node(e.Node)
		line(e.Trust.String(), e.Kind, e.AssetValue, e.Label(), n.ID, fmt.Sprintf("%s:%d", n.File, n.Span.Line))
	}
	_ = table.Flush()
	return b.String()
}

// SurfaceWarnings returns what the repository's configuration got wrong, or played down.
func SurfaceWarnings(g *graph.Graph) []string {
	reply := tool.Reply{Warnings: slices.Clone(g.Configuration().Problems)}
	caveat.Downgrades(&reply, g)
	for i, warning := range reply.Warnings {
		reply.Warnings[i] = prose.OneLine(warning)
	}
	return reply.Warnings
}
