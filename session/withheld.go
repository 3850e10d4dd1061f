package session

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// withheld stands for text that is left out of the graph.
const withheld = "…"

// withoutSecrets returns data without the text that it quotes from credential files, such as
// .env.js. Their functions and calls stay, since such code runs like any other.
func withoutSecrets(root string, data graph.Data) graph.Data {
	files := map[string]bool{}
	for _, f := range data.Files {
		if secret.IsFile(root + "/" + f.Path) {
			files[f.Path] = true
		}
	}
	if len(files) == 0 {
		return data
	}
	data.Nodes = slices.Clone(data.Nodes)
	for i, n := range data.Nodes {
		if files[n.File] && n.Describe != nil {
			plain := *n
			plain.Describe = func() graph.Detail { return withoutQuotes(n.Describe()) }
			data.Nodes[i] = &plain
		}
	}
	return data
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
