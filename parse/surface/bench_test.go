package surface

import (
	"fmt"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
)

// BenchmarkNothingToFind is what every edit costs on a million edges. One sink makes it read them all.
func BenchmarkNothingToFind(b *testing.B) {
	for _, language := range []string{"go", "python", "java", "c"} {
		b.Run(language, func(b *testing.B) {
			data := plainGraph(language)
			for b.Loop() {
				Detect(&data, nil, nil)
			}
		})
	}
}

func plainGraph(language string) graph.Data {
	const files, perFile, proxies, edges = 4000, 30, 5000, 1_000_000
	var data graph.Data
	for f := range files {
		path := fmt.Sprintf("pkg/file%05d", f)
		data.Files = append(data.Files, graph.SourceFile{Path: path, Language: language})
		nodes := make([]graph.Node, perFile)
		for i := range nodes {
			nodes[i] = graph.Node{Name: fmt.Sprint("function", f*i), File: path, Kind: graph.Function}
			if i%10 == 1 {
				nodes[i].Kind = graph.Class
			} else if i%2 == 0 {
				nodes[i].Kind = graph.Method
			}
			data.Nodes = append(data.Nodes, &nodes[i])
		}
		nodes[0].Kind = graph.Module
	}
	for i := range proxies {
		data.Nodes = append(data.Nodes, &graph.Node{ID: fmt.Sprintf("%slibrary.name%05d", graph.ExternalPrefix, i), Kind: graph.Proxy})
	}
	callable := len(data.Nodes)
	for _, name := range []string{"open", "os.Open"} {
		data.Nodes = append(data.Nodes, &graph.Node{ID: graph.ExternalPrefix + name, Kind: graph.Proxy})
	}
	for i := range edges {
		e := graph.Edge{From: graph.NodeID(i * files * perFile / edges), To: graph.NodeID(i * 7919 % callable)}
		if i%8 == 0 {
			e.Kind, e.To = graph.Contains, e.From
		}
		data.Edges = append(data.Edges, e)
	}
	return data
}
