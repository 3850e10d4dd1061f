package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Subgraph is a named set of nodes: one that pre-analysis or an import made.
type Subgraph struct {
	Name      string
	Nodes     []NodeID // in the graph's order; shared, so not to be changed
	sortedIDs func() []string
}

// BinaryPrefix starts the name of the subgraph of an artifact.
const BinaryPrefix = "binary:"

// newSubgraph takes over nodes, which may hold repeats.
func (g *Graph) newSubgraph(name string, nodes []NodeID) Subgraph {
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	return Subgraph{name, nodes, sync.OnceValue(func() []string {
		ids := convert(nodes, func(n NodeID) string { return g.Nodes[n].ID })
		slices.Sort(ids)
		return ids
	})}
}

// Subgraphs returns, sorted by name, those of imports and, if asked, those of pre-analysis.
func (g *Graph) Subgraphs(preanalysis bool) []Subgraph {
	all := maps.Clone(g.notes().subgraphs)
	if preanalysis {
		maps.Copy(all, g.Preanalysis().subgraphs)
	}
	return slices.SortedFunc(maps.Values(all), func(a, b Subgraph) int { return strings.Compare(a.Name, b.Name) })
}

// Subgraph returns the one with a name, or an error that lists the names.
func (g *Graph) Subgraph(name string) (Subgraph, error) {
	if s, imported := g.notes().subgraphs[name]; imported {
		return s, nil
	}
	var names []string
	for _, s := range g.Subgraphs(true) {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Subgraph{}, fmt.Errorf("subgraph %q was %w; use one of %s", name, ErrNotFound, strings.Join(names[:min(len(names), 60)], ", "))
}

// importedSubgraphs returns those of the placed notes and of the binary nodes.
func (g *Graph) importedSubgraphs(notes map[NodeID][]*Note) map[string]Subgraph {
	members := map[string][]NodeID{}
	for n, list := range notes {
		for _, note := range list {
			for _, name := range note.Subgraphs {
				members[name] = append(members[name], n)
			}
		}
	}
	for n, node := range g.Nodes {
		if node.Is(Binary) {
			key, _, _ := strings.Cut(strings.TrimPrefix(node.ID, binaryIDPrefix), ":")
			members[BinaryPrefix+key] = append(members[BinaryPrefix+key], NodeID(n))
		}
	}
	subgraphs := map[string]Subgraph{}
	for name, nodes := range members {
		subgraphs[name] = g.newSubgraph(name, nodes)
	}
	return subgraphs
}
