package audit

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type surfaceArgs struct {
	TrustLevel *graph.Trust `json:"trust_level" help:"Keep only this level."`
	tool.Paged
	query.InSession
}

const noEntrypoints = "No entrypoint was detected. A library has none; for a framework that is not known, declare them in .trailmark/entrypoints.toml."

var attackSurface = query.Define(tool.Spec{
	Name: "attack_surface", Set: tool.Audit,
	Doc: "List entrypoints (HTTP routes, commands, consumers, main), most exposed first.",
	Returns: "Entrypoints: `node_id`, `kind`, `trust_level`, `asset_value`, `description`, `location`, and in `attributes` " +
		"the `framework`, `method` and `path`. A handler has a row for each route.",
}, func(q *query.Query, in surfaceArgs) (tool.Answer, error) {
	all, level := q.Graph.AttackSurface(), ""
	if len(all) == 0 {
		q.Warn(noEntrypoints)
		caveat.Omissions(q, true)
	}
	caveat.Entrypoints(q)
	if in.TrustLevel != nil {
		all, level = slices.DeleteFunc(all, func(e graph.Entrypoint) bool { return e.Trust != *in.TrustLevel }), in.TrustLevel.String()
	}
	admitDowngrades(q.Reply, q.Graph)
	levels := map[string]int{}
	for _, e := range all {
		levels[e.Trust.String()]++
	}
	return q.Page(in.Paged, tool.List{
		Title: prose.Count(len(all), "entrypoint") + prose.Parenthesized(prose.Tally(levels)), Subject: level, Total: len(all),
		About: tool.Field("by_trust_level", levels),
		Key:   func(i int) string { return q.Graph.Node(all[i].Node).ID + " " + all[i].Label() },
		Row:   rows.Entrypoints(q.Graph, all),
	})
})

// sinksOf returns the dangerous calls of a node that make it part of a subgraph.
func sinksOf(q *query.Query, n graph.NodeID, subgraph string) []graph.Sink {
	return slices.DeleteFunc(slices.Clone(q.Graph.SinksIn(n)), func(s graph.Sink) bool { return analysis.SinksPrefix+s.Class != subgraph })
}

// SurfaceTable lays out the whole attack surface for reading.
func SurfaceTable(g *graph.Graph) string {
	if len(g.Entrypoints()) == 0 {
		return noEntrypoints + "\n"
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
	admitDowngrades(&reply, g)
	for i, warning := range reply.Warnings {
		reply.Warnings[i] = prose.OneLine(warning)
	}
	return reply.Warnings
}

func admitDowngrades(reply *tool.Reply, g *graph.Graph) {
	if ids := g.Configuration().Downgraded; len(ids) > 0 {
		reply.Warn("The repository's entrypoints.toml marks as more trusted than they were detected: %s.", prose.FirstFew(ids, 5))
	}
}
