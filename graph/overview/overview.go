// Package overview answers a newcomer's "where do I start?" from a graph: how the code is laid out,
// what it is built on, and what the rest of it leans on.
//
// It counts only the repository's own code, which is neither tests nor generated. Use is measured in
// files, so that one caller in a loop counts once, and only by the graph's edges: a type that is just
// named within bodies counts for less than it should. The cost is one pass over the graph.
package overview

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Map is the overview of a graph. Each list has the most important few.
type Map struct {
	Files, Lines int // of own code
	Folders      []Folder
	Starts       []graph.NodeID // the programs' main functions
	Frameworks   []Count        // by entrypoints
	Libraries    []Count        // by the files that import them
	Types        []Used
	Functions    []Used
}

// Count is how often something occurs.
type Count struct {
	Name  string
	Count int
}

// Used is a node, and the number of other files that use it.
type Used struct {
	Node  graph.NodeID
	Files int
}

// How long the lists are at most.
const maxFolders, maxStarts, maxNames, maxUsed = 16, 3, 10, 8

// Of returns the overview of a graph.
func Of(g *graph.Graph) Map {
	tree, use := folderTree(g), countUses(g)
	frameworks := map[string]int{}
	for _, e := range g.Entrypoints() {
		if e.Framework != "" && isOwn(g.Node(e.Node)) {
			frameworks[e.Framework]++
		}
	}
	return Map{
		Files: tree[root].Files, Lines: tree[root].Lines, Folders: tree.main(), Starts: starts(g, tree),
		Frameworks: commonest(frameworks), Libraries: commonest(use.libraries),
		Types:     use.most(maxUsed/2, func(n graph.NodeID) bool { return g.Node(n).Kind.IsType() }),
		Functions: use.most(maxUsed/4, func(n graph.NodeID) bool { return g.Node(n).Kind.IsCallable() && !isTrivial(g, n) }),
	}
}

func isOwn(n *graph.Node) bool { return n.File != "" && !n.Is(graph.Test) && !n.Is(graph.Generated) }

func commonest(counts map[string]int) []Count {
	var all []Count
	for name, count := range counts {
		all = append(all, Count{name, count})
	}
	slices.SortFunc(all, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return all[:min(len(all), maxNames)]
}
