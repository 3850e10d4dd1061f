// Package notes is the toolset that adds, imports, lists and clears annotations.
//
// A finding is an annotation of the kind finding or audit_note. An orphan is listed under the id
// that its node had. Where the stored notes cannot be read, a question fails rather than list none.
package notes

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{annotateNode, annotationsOf, nodesWithAnnotation, clearAnnotations, listFindings, augmentFindings}
}
