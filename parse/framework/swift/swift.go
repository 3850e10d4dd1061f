// Package swift holds the frameworks of Swift.
package swift

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	foundation,
	vapor,
	swiftUI,
	uiKit,
	argumentParser,
	xcTest,
}, databases, interpreters)

const swift fw.Words = "swift"
