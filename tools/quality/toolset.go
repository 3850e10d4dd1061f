// Package quality is the toolset that lists functions by what their own code does: how much it
// branches, and what it raises. What their callees do is not counted.
package quality

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{complexityHotspots, functionsThatRaise}
}
