// Package sessions is the toolset that opens, describes, saves and closes repositories.
//
// A session is one client's hold on one repository. A live one follows edits; a frozen one stays
// at a revision or a snapshot. A scan that outlasts its call goes on, and the answer says so.
package sessions

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{openRepository, currentRepository, closeRepository, saveSnapshot, graphSummary}
}
