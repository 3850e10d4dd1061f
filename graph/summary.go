package graph

import (
	"maps"
	"slices"
	"strings"
)

// Summary is a graph in figures.
type Summary struct {
	TotalNodes       int            `json:"total_nodes"`
	Functions        int            `json:"functions"` // with methods
	Classes          int            `json:"classes"`   // with structs, interfaces, traits and enums
	Proxies          int            `json:"proxies"`
	CallEdges        int            `json:"call_edges"`
	Dependencies     []string       `json:"dependencies"` // imported from outside the repository, sorted
	Entrypoints      int            `json:"entrypoints"`
	Languages        []string       `json:"languages"` // sorted
	SourceFiles      int            `json:"source_files"`
	SourceFileCounts map[string]int `json:"source_file_counts"`
	CallResolution   Resolution     `json:"call_resolution"`
	SkippedFiles     Omissions      `json:"skipped_files"`
	ParseDiagnostics Omissions      `json:"parse_diagnostics"`
	Configuration    Configuration  `json:"configuration,omitzero"`
}

// Configuration says what the repository's own entrypoints.toml and links.toml did to a graph.
type Configuration struct {
	EntrypointsAdded      int      `json:"entrypoints_added"`
	EntrypointsOverridden int      `json:"entrypoints_overridden"`
	LinksAdded            int      `json:"links_added"`
	Downgraded            []string `json:"downgraded,omitempty"` // ids of detected entrypoints that now count as more trusted
	Problems              []string `json:"problems,omitempty"`   // each starts with its file and line
}

// Omissions counts what a graph does not cover.
type Omissions struct {
	Total    int            `json:"total"`
	ByReason map[string]int `json:"by_reason"`
	First    []Omission     `json:"first"` // a few, with one of each reason before a second of any
}

const omissionExamples = 5

// Summary returns the graph's figures. Its slices and maps are shared, and never nil.
func (g *Graph) Summary() Summary { return g.summary() }

func (g *Graph) summarize() Summary {
	s := Summary{
		TotalNodes:       g.NodeCount(),
		Dependencies:     []string{},
		Entrypoints:      len(g.parts.Entrypoints),
		Configuration:    g.parts.Configuration,
		SourceFiles:      len(g.parts.Files),
		SourceFileCounts: map[string]int{},
		CallResolution:   g.parts.Resolution,
		SkippedFiles:     CountOmissions(g.parts.Skipped),
		ParseDiagnostics: CountOmissions(g.parts.Diagnostics),
	}
	for _, n := range g.Nodes() {
		switch {
		case n.Kind.IsCallable():
			s.Functions++
		case n.Kind.IsType():
			s.Classes++
		case n.Kind == Proxy:
			s.Proxies++
		}
	}
	for e := range g.Edges() {
		switch {
		case e.Kind == Calls:
			s.CallEdges++
		case e.Kind == Imports && g.Node(e.To).IsExternal():
			s.Dependencies = append(s.Dependencies, strings.TrimPrefix(g.Node(e.To).ID, ExternalPrefix))
		}
	}
	slices.Sort(s.Dependencies)
	s.Dependencies = slices.Compact(s.Dependencies)
	for _, f := range g.parts.Files {
		s.SourceFileCounts[f.Language]++
	}
	s.Languages = slices.AppendSeq([]string{}, maps.Keys(s.SourceFileCounts))
	slices.Sort(s.Languages)
	return s
}

// CountOmissions counts some omissions by reason.
func CountOmissions(all []Omission) Omissions {
	o := Omissions{Total: len(all), ByReason: map[string]int{}, First: []Omission{}}
	var repeats []Omission
	for _, omission := range all {
		if o.ByReason[omission.Reason]++; o.ByReason[omission.Reason] == 1 {
			o.First = append(o.First, omission)
		} else if len(repeats) < omissionExamples {
			repeats = append(repeats, omission)
		}
	}
	o.First = append(o.First, repeats...)
	o.First = o.First[:min(len(o.First), omissionExamples)]
	return o
}
