package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

var graphSummary = defineQuery(Spec{
	Name: "graph_summary", Set: Sessions,
	Doc:     "Count a repository's files, definitions and resolved calls, and say what the scan left out.",
	Returns: "A summary. `dependencies` holds as many as fit, and `dependency_count` counts them all.",
}, func(q *query, _ inSession) (Answer, error) {
	s := fitSummary(q.Summary(), 3000)
	return q.answer("summary", s.text(), encode(s)), nil
})

// summary is a graph's summary, cut to fit an answer.
type summary struct {
	graph.Summary
	DependencyCount int `json:"dependency_count"`
}

func fitSummary(whole graph.Summary, dependencyBytes int) summary {
	s := summary{whole, len(whole.Dependencies)}
	for i, name := range s.Dependencies {
		if dependencyBytes -= len(name) + len(`"",`); dependencyBytes < 0 {
			s.Dependencies = s.Dependencies[:i]
			break
		}
	}
	for _, o := range []*graph.Omissions{&s.SkippedFiles, &s.ParseDiagnostics} {
		o.First = slices.Clone(o.First)
		for i := range o.First {
			o.First[i].Detail = clip(o.First[i].Detail, maxEcho)
		}
	}
	const listedIDs, listedProblems = 10, 5
	c := &s.Configuration
	if len(c.Downgraded) > listedIDs {
		c.Downgraded = append(c.Downgraded[:listedIDs:listedIDs], fmt.Sprintf("and %d more", len(c.Downgraded)-listedIDs))
	}
	c.Problems = c.Problems[:min(len(c.Problems), listedProblems)]
	return s
}

// SummaryText lays out a summary for reading, with the first few dependencies.
func SummaryText(s graph.Summary) string { return fitSummary(s, 70).text() }

func (s summary) text() string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-14s%s\n", label, oneLine(fmt.Sprintf(format, args...)))
	}
	line("Files", "%d (%s)", s.SourceFiles, tally(s.SourceFileCounts))
	line("Definitions", "%s, %s", count(s.Functions, "function"), count(s.Classes, "type"))
	line("Graph", "%s (%d for external or unresolved callees), %s", count(s.TotalNodes, "node"), s.Proxies, count(s.CallEdges, "call edge"))
	r := s.CallResolution
	share := func(n int) string { return fmt.Sprintf("%d (%.1f%%)", n, 100*float64(n)/float64(max(r.CallSites, 1))) }
	line("Call sites", "%d: %s resolved, %s external, %s unresolved", r.CallSites, share(r.Resolved), share(r.External), share(r.Unresolved))
	line("Entrypoints", "%d", s.Entrypoints)
	if c := s.Configuration; c.EntrypointsAdded+c.EntrypointsOverridden+c.LinksAdded+len(c.Problems) > 0 {
		line("Configuration", "added %s and %s, and overrode %d", count(c.EntrypointsAdded, "entrypoint"), count(c.LinksAdded, "link"), c.EntrypointsOverridden)
		if len(c.Downgraded) > 0 {
			line("", "downgraded: %s", strings.Join(c.Downgraded, ", "))
		}
		for _, problem := range c.Problems {
			line("", "%s", problem)
		}
	}
	if s.DependencyCount > 0 {
		names := slices.Concat(s.Dependencies, make([]string, s.DependencyCount-len(s.Dependencies)))
		line("Dependencies", "%d: %s", s.DependencyCount, firstFew(names, len(s.Dependencies)))
	}
	omissions := func(label string, o graph.Omissions) {
		if o.Total == 0 {
			line(label, "none")
			return
		}
		line(label, "%d (%s)", o.Total, tally(o.ByReason))
		for _, first := range o.First {
			line("", "%s", omissionText(first))
		}
	}
	omissions("Skipped", s.SkippedFiles)
	omissions("Partly parsed", s.ParseDiagnostics)
	return b.String()
}

func omissionText(o graph.Omission) string {
	text := o.Path
	if o.Line > 0 {
		text += fmt.Sprint(":", o.Line)
	}
	if text += ": " + o.Reason; o.Detail != "" {
		text += " (" + o.Detail + ")"
	}
	return text
}

// tally spells counts, the greatest first: "3 go, 1 python".
func tally(counts map[string]int) string {
	parts := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, key := range parts {
		parts[i] = fmt.Sprint(counts[key], " ", key)
	}
	return strings.Join(parts, ", ")
}
