package notes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// BinaryPrefix starts the name of the subgraph of an artifact.
const BinaryPrefix = "binary:"

// Subgraphs returns, sorted by name, those of imports and, if asked, those of pre-analysis.
func (o *Overlay) Subgraphs(preanalysis bool) []analysis.Subgraph {
	all := maps.Clone(o.placed().subgraphs)
	if preanalysis {
		for s := range o.Preanalysis().Subgraphs() {
			all[s.Name] = s
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b analysis.Subgraph) int { return strings.Compare(a.Name, b.Name) })
}

// Subgraph returns the one with a name, or an error that lists the names, with any others that the caller offers.
func (o *Overlay) Subgraph(name string, others ...string) (analysis.Subgraph, error) {
	if s, imported := o.placed().subgraphs[name]; imported {
		return s, nil
	}
	names := slices.Clone(others)
	for _, s := range o.Subgraphs(true) {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return analysis.Subgraph{}, fmt.Errorf("subgraph %q was %w; use one of %s", name, graph.ErrNotFound, strings.Join(names[:min(len(names), 60)], ", "))
}

// importedSubgraphs returns those of the placed notes and of the binary nodes.
func importedSubgraphs(g *graph.Graph, notes map[graph.NodeID][]*Note) map[string]analysis.Subgraph {
	members := map[string][]graph.NodeID{}
	for n, list := range notes {
		for _, note := range list {
			for _, name := range note.Subgraphs {
				members[name] = append(members[name], n)
			}
		}
	}
	for n, node := range g.Nodes() {
		if node.Is(graph.Binary) {
			name := BinaryPrefix + node.ArtifactKey()
			members[name] = append(members[name], n)
		}
	}
	subgraphs := map[string]analysis.Subgraph{}
	for name, nodes := range members {
		subgraphs[name] = analysis.NewSubgraph(g, name, nodes)
	}
	return subgraphs
}
