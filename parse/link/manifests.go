package link

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// InvalidManifest is the reason of a diagnostic for a manifest that a layout could not read.
// Imports that depend on it may then be taken for a library's.
const InvalidManifest = ir.InvalidManifest

// manifestFaults lists the faults that the layouts found, sorted by path.
func manifestFaults(x *index.Index) []graph.Omission {
	var faults []graph.Omission
	for _, fault := range x.ManifestFaults() {
		faults = append(faults, graph.Omission{Path: fault.Path, Line: fault.Line, Reason: InvalidManifest, Detail: fault.Cause})
	}
	slices.SortFunc(faults, func(a, b graph.Omission) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Detail, b.Detail))
	})
	return faults
}
