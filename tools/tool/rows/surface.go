package rows

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// maxDescription is the most bytes of a repository's own description that a row shows.
const maxDescription = 200

// Entrypoint returns the row of an entrypoint of any graph.
func Entrypoint(g *graph.Graph, e graph.Entrypoint) tool.Row { return entrypoint(g, e, classOf(e)) }

// Entrypoints returns the maker of the rows of a list. What a run of them have in common is a heading.
func Entrypoints(g *graph.Graph, all []graph.Entrypoint) func(i int) tool.Row {
	var heading, through []string
	common := commonMiddleware(all)
	return func(i int) tool.Row {
		r, class := entrypoint(g, all[i], nil), classOf(all[i])
		shared := common[strings.Join(class, ", ")]
		own := slices.DeleteFunc(slices.Clone(all[i].Middleware), func(id string) bool { return slices.Contains(shared, id) })
		if len(own) > 0 && slices.Equal(own, through) && slices.Equal(class, heading) {
			r.Lines[0] += " through the same"
		} else if len(own) > 0 {
			r.Lines[0] += " through " + middlewareNames(own)
		}
		if through = own; !slices.Equal(class, heading) {
			title := "# " + strings.Join(class, ", ")
			if len(shared) > 0 {
				title += "; each route through " + middlewareNames(shared)
			}
			heading, r.Lines = class, slices.Insert(r.Lines, 0, title)
		}
		return r
	}
}

// commonMiddleware returns, by heading, what all of several routes have. That is said once, so that what guards only some stands out.
func commonMiddleware(all []graph.Entrypoint) map[string][]string {
	common, counts := map[string][]string{}, map[string]int{}
	for _, e := range all {
		heading := strings.Join(classOf(e), ", ")
		if counts[heading]++; counts[heading] == 1 {
			common[heading] = slices.Clone(e.Middleware)
		} else {
			common[heading] = slices.DeleteFunc(common[heading], func(id string) bool { return !slices.Contains(e.Middleware, id) })
		}
	}
	maps.DeleteFunc(common, func(heading string, _ []string) bool { return counts[heading] == 1 })
	return common
}

// shownMiddleware is how many of a route's middleware its line names.
const shownMiddleware = 20

func middlewareNames(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = prose.Clip(cmp.Or(graph.Within(id), id), maxDescription)
	}
	return prose.FirstFew(names, shownMiddleware)
}

func classOf(e graph.Entrypoint) []string {
	class := []string{e.Trust.String(), e.Kind, e.AssetValue}
	if e.Framework != "" && e.Framework != e.Label() {
		class = append(class, e.Framework)
	}
	return class
}

func entrypoint(g *graph.Graph, e graph.Entrypoint, remarks []string) tool.Row {
	n := g.Node(e.Node)
	e.Description = prose.Clip(e.Description, maxDescription)
	switch {
	case e.File == n.File && e.Line != n.Span.Line:
		remarks = append(remarks, fmt.Sprint("registered at line ", e.Line))
	case e.File != n.File && e.File != "":
		remarks = append(remarks, fmt.Sprintf("registered at %s:%d", e.File, e.Line))
	}
	if e.Contract != nil {
		remarks = append(remarks, contractRemarks(e.Contract)...)
	}
	if e.Configured {
		remarks = append(remarks, "from entrypoints.toml")
	}
	line := fmt.Sprintf("%s: %s %s:%d%s", e.Label(), n.ID, File(n), n.Span.Line, prose.Bracketed(remarks))
	if e.Description != "" && (e.Configured || e.Path == "" && e.Contract == nil) { // that of a route only repeats it
		line += " " + e.Description
	}
	return tool.Row{Value: tool.Merge(tool.Encode(graphjson.EntrypointOf(g, e)), tool.Field("location", Briefly(n).Location)), Lines: []string{line}}
}

// contractRemarks says who overrides a contract's function, and what anyone can change through it.
func contractRemarks(c *graph.ContractEntry) (remarks []string) {
	if len(c.OverriddenBy) > 0 {
		remarks = append(remarks, "overridden by "+prose.FirstFew(c.OverriddenBy, 1))
	}
	return append(remarks, unguarded(c.Unguarded)...)
}

func unguarded(changes []string) []string {
	if len(changes) == 0 {
		return nil
	}
	return []string{"no caller check before " + prose.Clip(strings.Join(changes, " "), maxDescription)}
}

// Labels spells how input arrives by some entrypoints, each way once: "GET /a", or "Celery task".
func Labels(all []graph.Entrypoint) (labels []string) {
	seen := map[string]bool{}
	for _, e := range all {
		label := e.Label()
		if e.Path == "" && e.Description != "" && !e.Configured && e.Contract == nil {
			label = e.Description
		}
		if label = prose.Clip(label, maxDescription); !seen[label] {
			seen[label], labels = true, append(labels, label)
		}
	}
	return labels
}

// routesAt spells how input arrives at a node: "GET /a, POST /a". It is empty if none does.
func routesAt(g *graph.Graph, n graph.NodeID) string {
	var labels []string
	for _, e := range g.EntrypointsAt(n) {
		labels = append(labels, e.Label())
	}
	return prose.FirstFew(slices.Compact(labels), 3)
}

// Entry is how input arrives at the start of a path.
type Entry struct {
	Routes string      `json:"routes"`
	Trust  graph.Trust `json:"trust_level"` // the least trusted
}

// EntryAt returns nil for a node that is no entrypoint.
func EntryAt(g *graph.Graph, n graph.NodeID) *Entry {
	if at := g.EntrypointsAt(n); len(at) > 0 {
		return &Entry{routesAt(g, n), at[0].Trust}
	}
	return nil
}

// Remarks spells the routes, and any level of trust but the lowest.
func (e *Entry) Remarks() []string {
	switch {
	case e == nil:
		return nil
	case e.Trust == graph.UntrustedExternal:
		return []string{e.Routes}
	}
	return []string{e.Routes, e.Trust.String()}
}

// SinkCall is a dangerous call, with its source line.
type SinkCall struct {
	Class  string `json:"class"`
	Callee string `json:"callee"`
	Site
}

// quotedSinks is how many of a function's dangerous calls a brief row shows.
const quotedSinks = 3

// SinkCalls quotes the first few of some dangerous calls of one function. The rest are the last one's more_lines.
func (m *Maker) SinkCalls(sinks []graph.Sink) []SinkCall {
	var calls []SinkCall
	for _, s := range sinks {
		switch last := len(calls) - 1; {
		case len(calls) < quotedSinks:
			at := Site{FilePath: m.g.Node(s.Node).File, Line: s.Site.Line, col: s.Site.Col}
			at.Text = m.Quote(at)
			calls = append(calls, SinkCall{s.Class, s.Callee, at})
		case len(calls[last].MoreLines) < numberedSites:
			calls[last].MoreLines = append(calls[last].MoreLines, s.Site.Line)
		default:
			calls[last].Unlisted++
		}
	}
	return calls
}

// SinkLines returns dangerous calls as they appear under the function that makes them, without a path that is understood.
func SinkLines(calls []SinkCall, understood string) []string {
	var lines []string
	for _, c := range calls {
		at := c.Lines(understood)
		at[0] = fmt.Sprintf("  => %s: %s at %s", c.Class, c.Callee, strings.TrimSpace(at[0]))
		lines = append(lines, at...)
	}
	return lines
}

// ByExposure returns nodes with those that outside input reaches first, and tests last or not at all.
func (m *Maker) ByExposure(nodes []graph.NodeID, tests bool) []graph.NodeID {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n graph.NodeID) bool { return !tests && m.g.Node(n).Is(graph.Test) })
	p := m.overlay.Preanalysis()
	rank := func(n graph.NodeID) int {
		switch trust := p.Trust(n); {
		case m.g.Node(n).Is(graph.Test):
			return 3
		case trust&(1<<graph.UntrustedExternal) != 0:
			return 0
		case trust.Tainted():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int { return cmp.Compare(rank(a), rank(b)) })
	return nodes
}

// Exposed is a node's row that says whether outside input reaches it.
func (m *Maker) Exposed(n graph.NodeID, d Detail) tool.Row {
	facts := struct {
		Entrypoint *Entry   `json:"entrypoint,omitempty"`
		Tainted    bool     `json:"tainted,omitempty"`
		Unguarded  []string `json:"unguarded_changes,omitempty"`
	}{Entrypoint: EntryAt(m.g, n), Tainted: m.overlay.Preanalysis().Trust(n).Tainted()}
	remarks := facts.Entrypoint.Remarks()
	if at := m.g.EntrypointsAt(n); at != nil && at[0].Contract != nil {
		facts.Unguarded = at[0].Contract.Unguarded
		remarks = append(remarks, unguarded(facts.Unguarded)...)
	} else if facts.Tainted {
		remarks = append(remarks, "tainted")
	}
	return m.Node(n, d, tool.Encode(facts), remarks...)
}
