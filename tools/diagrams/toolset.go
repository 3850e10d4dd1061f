// Package diagrams is the toolset that draws a graph, and checks, repairs and renders Mermaid.
//
// A diagram leaves the process only for a model or a Kroki server that the user has named, and
// then with the caller's tokens masked. Each repair is recorded in the journal.
package diagrams

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{drawDiagram, validateMermaid, fixMermaid, renderMermaid}
}
