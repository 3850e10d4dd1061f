package config

import (
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Memo remembers which rules each node of a graph matched, so that in the graph after an edit
// they are tried only on the nodes that the two do not share. The zero value is ready, and is
// safe for concurrent use.
type Memo struct {
	mu    sync.Mutex
	text  string    // of the file that has the rules
	nodes []verdict // by number
}

type verdict struct {
	node  *graph.Node
	rules string // a byte for each that matches: its position among the rules
}

// match returns, for each of the tags in a text that is a rule, the functions that it matches.
func (m *Memo) match(g *graph.Graph, text string, tags []tag) [][]graph.NodeID {
	matches := make([][]graph.NodeID, len(tags))
	var rules []int
	for i, t := range tags {
		if t.node.text == "" {
			rules = append(rules, i)
		}
	}
	if rules == nil {
		return matches
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.text != text {
		m.text, m.nodes = text, nil
	}
	m.nodes = append(m.nodes, make([]verdict, max(0, g.IDLimit()-len(m.nodes)))...)
	var file string
	var inFile []byte // the rules that allow it, since nodes come file by file
	for n, node := range g.Nodes() {
		v := &m.nodes[n]
		if v.node != node {
			if *v = (verdict{node: node}); !node.Kind.IsCallable() || node.Is(graph.Test) {
				continue
			}
			if node.File != file || inFile == nil {
				file, inFile = node.File, []byte{}
				for i, rule := range rules {
					if t := tags[rule]; t.file == nil || t.file.MatchString(file) {
						inFile = append(inFile, byte(i))
					}
				}
			}
			for j, i := range inFile {
				if tags[rules[i]].fits(node) {
					v.rules += string(inFile[j : j+1])
				}
			}
		}
		for _, i := range []byte(v.rules) {
			matches[rules[i]] = append(matches[rules[i]], n)
		}
	}
	return matches
}
