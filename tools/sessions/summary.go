package sessions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

var graphSummary = query.Define(tool.Spec{
	Name: "graph_summary", Set: tool.Sessions,
	Doc:     "Where to start: main folders, frameworks, most used types and functions; counts, and what the scan left out.",
	Returns: "A summary, and `map`: see [navigating.md](navigating.md#where-to-start). `dependencies` holds as many as fit, and `dependency_count` counts them all.",
}, func(q *query.Query, _ query.InSession) (tool.Answer, error) {
	const someDependencies, allDependencies = 300, 3000
	answer := func(dependencyBytes int, m *repositoryMap) tool.Answer {
		s := fitSummary(q.Graph.Summary(), dependencyBytes)
		return q.Answer("summary", s.text()+m.text(), tool.Merge(tool.Encode(s), tool.Field("map", m)))
	}
	m := mapOf(q.Graph, tool.DefaultBytes-len(answer(someDependencies, &repositoryMap{}).Structured))
	// The first half of the alphabet tells no more than the map's libraries, so the list is whole or short.
	if whole := answer(allDependencies, &m); len(whole.Structured) <= tool.DefaultBytes && fitSummary(q.Graph.Summary(), allDependencies).isWhole() {
		return whole, nil
	}
	return answer(someDependencies, &m), nil
})

// summary is a graph's summary, cut to fit an answer.
type summary struct {
	graph.Summary
	DependencyCount int `json:"dependency_count"`
}

func (s summary) isWhole() bool { return len(s.Dependencies) == s.DependencyCount }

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
			o.First[i].Detail = prose.Clip(o.First[i].Detail, prose.MaxEcho)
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
		fmt.Fprintf(&b, "%-14s%s\n", label, prose.OneLine(fmt.Sprintf(format, args...)))
	}
	line("Files", "%d (%s)", s.SourceFiles, prose.Tally(s.SourceFileCounts))
	line("Definitions", "%s, %s", prose.Count(s.Functions, "function"), prose.Count(s.Classes, "type"))
	line("Graph", "%s (%d for external or unresolved callees), %s", prose.Count(s.TotalNodes, "node"), s.Proxies, prose.Count(s.CallEdges, "call edge"))
	r := s.CallResolution
	share := func(n int) string { return fmt.Sprintf("%d (%.1f%%)", n, 100*float64(n)/float64(max(r.CallSites, 1))) }
	line("Call sites", "%d: %s resolved, %s external, %s unresolved", r.CallSites, share(r.Resolved), share(r.External), share(r.Unresolved))
	line("Entrypoints", "%d", s.Entrypoints)
	if c := s.Configuration; c.EntrypointsAdded+c.EntrypointsOverridden+c.LinksAdded+len(c.Problems) > 0 {
		line("Configuration", "added %s and %s, and overrode %d", prose.Count(c.EntrypointsAdded, "entrypoint"), prose.Count(c.LinksAdded, "link"), c.EntrypointsOverridden)
		if len(c.Downgraded) > 0 {
			line("", "downgraded: %s", strings.Join(c.Downgraded, ", "))
		}
		for _, problem := range c.Problems {
			line("", "%s", problem)
		}
	}
	if s.DependencyCount > 0 {
		names := slices.Concat(s.Dependencies, make([]string, s.DependencyCount-len(s.Dependencies)))
		line("Dependencies", "%d: %s", s.DependencyCount, prose.FirstFew(names, len(s.Dependencies)))
	}
	omissions := func(label string, o graph.Omissions) {
		if o.Total == 0 {
			line(label, "none")
			return
		}
		line(label, "%d (%s)", o.Total, prose.Tally(o.ByReason))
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
