// Package review is the toolset that compares two states of a repository.
//
// Both sides are read with the earlier one's configuration, so a change cannot hide itself. Changed
// code that could not be read is listed first, and never passes as no difference.
package review

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{diffGraphs, changeImpact}
}
