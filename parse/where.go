package parse

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Where says what sort of text lies at each of some rising offsets of a file.
func (r *Result) Where(path string, _ []byte, offsets []int) []graph.Where {
	where := graph.InCode
	if r.languageOf(path) == nil {
		where = graph.InDoc
	}
	return slices.Repeat([]graph.Where{where}, len(offsets))
}
