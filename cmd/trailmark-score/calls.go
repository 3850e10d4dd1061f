package main

import (
	"context"
	"fmt"
	"os"
	"path"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

// call is an edge as a tool reports it: each end is any line of a definition.
type call struct {
	from, to place
	line     int // of the call itself; zero if the tool does not say
}

// scanCalls returns the calls between the definitions of a folder. Requests over HTTP are
// left out, since no compiler sees them.
func scanCalls(ctx context.Context, folder string, guesses bool) ([]call, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	result, err := parse.Scan(ctx, root.FS(), parse.Options{}, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	var calls []call
	for e := range result.Graph.Edges() {
		from, to := result.Graph.Node(e.From), result.Graph.Node(e.To)
		if e.Kind == graph.Calls && e.Via == graph.Written && to.Kind != graph.Proxy && (guesses || e.Confidence != graph.Uncertain) {
			calls = append(calls, call{placeOf(from), placeOf(to), int(e.Site.Line)})
		}
	}
	return calls, nil
}

func placeOf(n *graph.Node) place {
	if n.Kind == graph.Module {
		return place{n.File, topLevel}
	}
	return place{n.File, int(n.Span.Line)}
}

// readCalls reads rows of CALLER_FILE CALLER_LINE CALLEE_FILE CALLEE_LINE [CALL_LINE].
func readCalls(name string) ([]call, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var calls []call
	err = eachRow(name, string(text), func(r *row) {
		c := call{from: place{path.Clean(r.text()), r.number()}, to: place{path.Clean(r.text()), r.number()}}
		if r.more() {
			c.line = r.number()
		}
		calls = append(calls, c)
	})
	return calls, err
}
