package caveat

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/text"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// Unsearched warns of the text files and folders that an answer did not look into, where their
// paths pass a test. It names no credential file.
func Unsearched(q *query.Query, skipped []graph.Omission, within func(path string) bool) {
	var reasons []string
	paths := map[string][]string{}
	for _, o := range skipped {
		if !within(o.Path) {
			continue
		}
		if paths[o.Reason] == nil {
			reasons = append(reasons, o.Reason)
		}
		paths[o.Reason] = append(paths[o.Reason], prose.Clip(o.Path, prose.MaxEcho))
	}
	for i, reason := range reasons {
		which := prose.FirstFew(paths[reason], 2)
		if reason == text.Secret {
			which = prose.Count(len(paths[reason]), "file")
		}
		reasons[i] = which + prose.Parenthesized(reason)
	}
	if reasons != nil {
		q.Warn("Not searched: %s.", strings.Join(reasons, "; "))
	}
}
