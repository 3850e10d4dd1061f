package graph_test

import (
	"fmt"
	"log"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// The graph needs no parser: its data may come from any program, or from graphjson.Read.
func Example() {
	g := graph.New(graph.Data{
		Nodes: []*graph.Node{
			{ID: "app:main", Name: "main", Kind: graph.Function},
			{ID: "app:run", Name: "run", Kind: graph.Function},
			{ID: "store:save", Name: "save", Kind: graph.Function},
		},
		Edges: []graph.Edge{{From: 0, To: 1, Kind: graph.Calls}, {From: 1, To: 2, Kind: graph.Calls}},
	})
	save, err := g.Find("save")
	if err != nil {
		log.Fatal(err)
	}
	ancestors, _ := analysis.Reach(g, save, graph.Backward, analysis.Filter{}, 5)
	for _, a := range ancestors {
		fmt.Println(g.Node(a.Node).ID)
	}
	// Output:
	// app:run
	// app:main
}
