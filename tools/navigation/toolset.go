// Package navigation is the toolset that finds definitions, shows them, and follows their calls.
//
// Each answer that follows calls says which sites it could not follow, so an empty one with no
// such warning means none. Calls by reflection, and from outside the repository, are never seen.
package navigation

import "github.com/trailmark-mcp/trailmark/tools/tool"

// Tools returns the toolset, in the order in which it is listed.
func Tools() []*tool.Tool {
	return []*tool.Tool{searchCode, searchNodes, sourceOf, referencesTo, callersOf, calleesOf, ancestorsOf, reachableFrom, pathsBetween, unresolvedCalls}
}
