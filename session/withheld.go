package session

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// withheld stands for text that is left out of the graph.
const withheld = "…"

// withoutSecrets returns a graph without the text that it quotes from credential files, such as
// .env.js. Their functions and calls stay, since such code runs like any other.
func withoutSecrets(root string, g *graph.Graph) *graph.Graph {
	var nodes []graph.NodeID
	for _, f := range g.Files() {
		if secret.IsFile(root + "/" + f.Path) {
			nodes = append(nodes, g.InFile(f.Path)...)
		}
	}
	if nodes == nil {
		return g
	}
	x := g.Extend()
	x.Nodes = slices.Clone(x.Nodes)
	for _, n := range nodes {
		if node := g.Node(n); node.Describe != nil {
			plain := *node
			plain.Describe = func() graph.Detail { return withoutQuotes(node.Describe()) }
			x.Nodes[n] = &plain
		}
	}
	return x.Graph()
}

func withoutQuotes(d graph.Detail) graph.Detail {
	d.Docstring, d.Parameters, d.Branches = "", slices.Clone(d.Parameters), slices.Clone(d.Branches)
	for i, p := range d.Parameters {
		if p.Default != "" {
			d.Parameters[i].Default = withheld
		}
	}
	for i := range d.Branches {
		d.Branches[i].Condition = withheld
	}
	return d
}
