package link

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// InvalidManifest is the reason of a diagnostic for a manifest that a layout could not read.
// Imports that depend on it may then be taken for a library's.
const InvalidManifest = "invalid manifest"

// manifestFaults lists the faults that the layouts found, sorted by path.
func (x *index) manifestFaults() []graph.Omission {
	var faults []graph.Omission
	for _, fam := range x.families {
		if reader, ok := fam.layout.(ir.ManifestReader); ok {
			for _, fault := range reader.Faults() {
				faults = append(faults, graph.Omission{Path: fault.Path, Line: fault.Line, Reason: InvalidManifest, Detail: fault.Cause})
			}
		}
	}
	slices.SortFunc(faults, func(a, b graph.Omission) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Detail, b.Detail))
	})
	return faults
}
