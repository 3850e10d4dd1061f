// Package files is the toolset that lists and reads the files of the project, or of a GitHub repository.
//
// No path leads outside the tree that is read. Files that may hold secrets are refused, and a
// listing counts those that it leaves out, unless the user has allowed them.
package files

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{listFiles, readFile}
}
