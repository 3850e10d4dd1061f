package parse_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/parse"
)

// Any file system can be scanned, with no session or server. The program's main must
// start with parse.ServeIfWorker.
func ExampleScan() {
	files := fstest.MapFS{"app.py": {Data: []byte("def save(): ...\n\ndef run():\n    save()\n")}}
	result, err := parse.Scan(context.Background(), files, parse.Options{}, nil)
	if err != nil {
		log.Fatal(err)
	}
	g := result.Graph
	save, err := g.Find("save")
	if err != nil {
		log.Fatal(err)
	}
	for _, caller := range analysis.Neighbors(g, save, graph.Backward, analysis.Filter{}) {
		fmt.Println(g.Node(caller.Node).ID)
	}
	// Output: app:run
}
