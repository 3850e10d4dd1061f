package tools

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
)

type surfaceArgs struct {
	TrustLevel *graph.Trust `json:"trust_level" help:"Keep only this level."`
	paged
	inSession
}

const noEntrypoints = "No entrypoint was detected. A library has none; for a framework that is not known, declare them in .trailmark/entrypoints.toml."

var attackSurface = defineQuery(Spec{
	Name: "attack_surface", Set: Audit,
	Doc: "List entrypoints (HTTP routes, commands, consumers, main), most exposed first.",
	Returns: "Entrypoints: `node_id`, `kind`, `trust_level`, `asset_value`, `description`, `location`, and in `attributes` " +
		"the `framework`, `method` and `path`. A handler has a row for each route.",
}, func(q *query, in surfaceArgs) (Answer, error) {
	all, level := q.AttackSurface(), ""
	if len(all) == 0 {
		q.warn(noEntrypoints)
		q.admitOmissions(true)
	}
	if in.TrustLevel != nil {
		all, level = slices.DeleteFunc(all, func(e graph.Entrypoint) bool { return e.Trust != *in.TrustLevel }), in.TrustLevel.String()
	}
	q.admitDowngrades()
	levels := map[string]int{}
	for _, e := range all {
		levels[e.Trust.String()]++
	}
	return q.page(in.paged, list{
		title: count(len(all), "entrypoint") + parenthesized(tally(levels)), subject: level, total: len(all),
		about: field("by_trust_level", levels),
		key:   func(i int) string { return q.Node(all[i].Node).ID + " " + all[i].Label() },
		row:   func(i int) row { return entrypointRow(q.Graph, all[i]) },
	})
})

func (q *query) admitDowngrades() {
	if ids := q.Configuration().Downgraded; len(ids) > 0 {
		q.warn("The repository's entrypoints.toml marks as more trusted than they were detected: %s.", firstFew(ids, 5))
	}
}

func parenthesized(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// maxDescription is the most bytes of a repository's own description that a row shows.
const maxDescription = 200

func entrypointRow(g *graph.Graph, e graph.Entrypoint) row {
	n := g.Node(e.Node)
	e.Description = clip(e.Description, maxDescription)
	remarks := []string{e.Trust.String(), e.Kind, e.AssetValue}
	if e.Framework != "" && e.Framework != e.Label() {
		remarks = append(remarks, e.Framework)
	}
	if e.File != "" {
		remarks = append(remarks, fmt.Sprintf("registered at %s:%d", e.File, e.Line))
	}
	if e.Configured {
		remarks = append(remarks, "from entrypoints.toml")
	}
	line := fmt.Sprintf("%s: %s %s:%d%s", e.Label(), n.ID, n.File, n.Span.Line, bracketed(remarks))
	if e.Description != "" && (e.Configured || e.Path == "") { // that of a route only repeats it
		line += " " + e.Description
	}
	return row{value: merge(encode(graphjson.EntrypointOf(g, e)), field("location", briefly(n).Location)), lines: []string{line}}
}

// routesAt spells how input arrives at a node: "GET /a, POST /a". It is empty if none does.
func routesAt(g *graph.Graph, n graph.NodeID) string {
	var labels []string
	for _, e := range g.EntrypointsAt(n) {
		labels = append(labels, e.Label())
	}
	return firstFew(slices.Compact(labels), 3)
}

// entry is how input arrives at the start of a path.
type entry struct {
	Routes string      `json:"routes"`
	Trust  graph.Trust `json:"trust_level"` // the least trusted
}

// entryAt returns nil for a node that is no entrypoint.
func entryAt(g *graph.Graph, n graph.NodeID) *entry {
	if at := g.EntrypointsAt(n); len(at) > 0 {
		return &entry{routesAt(g, n), at[0].Trust}
	}
	return nil
}

// remarks spells the routes, and any level of trust but the lowest.
func (e *entry) remarks() []string {
	switch {
	case e == nil:
		return nil
	case e.Trust == graph.UntrustedExternal:
		return []string{e.Routes}
	}
	return []string{e.Routes, e.Trust.String()}
}

// sinkCall is a dangerous call, with its source line.
type sinkCall struct {
	Class  string `json:"class"`
	Callee string `json:"callee"`
	site
}

// quotedSinks is how many of a function's dangerous calls a brief row shows.
const quotedSinks = 3

// sinkCalls quotes the first few of some dangerous calls of one function. The rest are the last one's more_lines.
func (q *query) sinkCalls(sinks []graph.Sink) []sinkCall {
	var calls []sinkCall
	for _, s := range sinks {
		switch last := len(calls) - 1; {
		case len(calls) < quotedSinks:
			at := site{FilePath: q.Node(s.Node).File, Line: s.Site.Line, col: s.Site.Col}
			at.Text = q.sourceLine(at)
			calls = append(calls, sinkCall{s.Class, s.Callee, at})
		case len(calls[last].MoreLines) < numberedSites:
			calls[last].MoreLines = append(calls[last].MoreLines, s.Site.Line)
		default:
			calls[last].Unlisted++
		}
	}
	return calls
}

// sinksOf returns the dangerous calls of a node that make it part of a subgraph.
func (q *query) sinksOf(n graph.NodeID, subgraph string) []graph.Sink {
	return slices.DeleteFunc(slices.Clone(q.SinksIn(n)), func(s graph.Sink) bool { return analysis.SinksPrefix+s.Class != subgraph })
}

func sinkLines(calls []sinkCall) []string {
	var lines []string
	for _, c := range calls {
		at := c.lines()
		at[0] = fmt.Sprintf("  => %s: %s at %s", c.Class, c.Callee, strings.TrimSpace(at[0]))
		lines = append(lines, at...)
	}
	return lines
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
			cells[i] = strings.ReplaceAll(oneLine(cell), "\t", " ")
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
	q := &query{Graph: g, warnings: slices.Clone(g.Configuration().Problems)}
	q.admitDowngrades()
	for i, warning := range q.warnings {
		q.warnings[i] = oneLine(warning)
	}
	return q.warnings
}
