// Package audit is the toolset that shows where outside input arrives, and what it reaches.
//
// An entrypoint is a way for input to arrive at a function, and a sink is a call of a dangerous
// external API. To reach means by calls: a path does not show that any data flows along it. A flow does.
package audit

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{taintFlows, attackSurface, entrypointPathsTo, runPreanalysis, showSubgraph, connectSubgraphs}
}
