// Package drawio is the toolset that checks, repairs, styles and generates draw.io documents.
//
// Each answer is a report with ok and diagnostics, and one that is not ok is a failure. Only
// generate_drawio uses the network, and it returns XML only if that is complete and valid.
package drawio

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{listDrawioOptions, validateDrawio, repairDrawio, styleDrawio, generateDrawio}
}
