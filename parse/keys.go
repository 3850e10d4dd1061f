package parse

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// CacheKeys returns what a scan of the same files would seek in a Cache. A result that was restored has none.
func (r *Result) CacheKeys() []ir.FileKey {
	keys := make([]ir.FileKey, 0, len(r.preludes)+len(r.files))
	for _, f := range slices.Concat(r.preludes, r.files) {
		if f.language != nil && f.Skipped == "" {
			keys = append(keys, f.FileKey)
		}
	}
	return keys
}
