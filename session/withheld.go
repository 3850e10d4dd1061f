package session

import (
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// withheld stands for text that is left out of the graph.
const withheld = "…"

// secretFiles remembers which files of a root's last graph are named as credential files.
type secretFiles struct {
	mu     sync.Mutex
	files  []graph.SourceFile
	secret map[string]bool
}

// among returns the paths of the credential files among some that are sorted by path.
func (m *secretFiles) among(root string, files []graph.SourceFile) (paths []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.files
	for _, f := range files {
		for len(known) > 0 && known[0].Path < f.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].Path == f.Path {
			if known = known[1:]; m.secret[f.Path] {
				paths = append(paths, f.Path)
			}
		} else if secret.IsFile(root + "/" + f.Path) {
			paths = append(paths, f.Path)
		}
	}
	m.files, m.secret = files, map[string]bool{}
	for _, path := range paths {
		m.secret[path] = true
	}
	return paths
}

// withoutSecrets returns a graph without the text that it quotes from credential files, such as
// .env.js. Their functions and calls stay, since such code runs like any other.
func withoutSecrets(root string, g *graph.Graph, memo *secretFiles) *graph.Graph {
	var nodes []graph.NodeID
	for _, path := range memo.among(root, g.Files()) {
		nodes = append(nodes, g.InFile(path)...)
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
