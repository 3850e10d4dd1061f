package caveat

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// unknownKeys warns where a framework may run some nodes for sites that have no edge to them, and reports whether it did.
func unknownKeys(q *query.Query, visited []graph.NodeID, f analysis.Filter, empty bool) (warned bool) {
	g := q.Graph
	if len(g.Terminals()) == 0 {
		return false
	}
	isVisited, channels := map[graph.NodeID]bool{}, map[string]bool{}
	for _, n := range visited {
		isVisited[n] = true
	}
	var keyless, crossing, blind *graph.Terminal
	for i, t := range g.Terminals() {
		if t.Asks || !isVisited[t.Node] {
			continue
		}
		if channels[t.Channel] = true; t.Key == "" {
			keyless = cmp.Or(keyless, &g.Terminals()[i])
		} else if t.Via.Crosses() && empty {
			crossing = cmp.Or(crossing, &g.Terminals()[i])
		}
	}
	sites := 0
	for i, t := range g.Terminals() {
		if t.Asks && t.Key == "" && channels[t.Channel] && (!f.SkipTests || !g.Node(t.Node).Is(graph.Test)) {
			sites, blind = sites+1, cmp.Or(blind, &g.Terminals()[i])
		}
	}
	if blind != nil {
		q.Warn("May be incomplete: the key of %s (%s) could not be computed, the first at %s:%d; see unresolved_calls name=%s.",
			prose.Count(sites, "call"), blind.Channel, g.Node(blind.Node).File, blind.Site.Line, g.Node(blind.Node).ID)
	}
	if keyless != nil {
		q.Warn("May be incomplete: %s is registered (%s) under a key that could not be computed.", g.Node(keyless.Node).ID, keyless.Channel)
	} else if crossing != nil {
		q.Warn("It serves %s (%s). Its callers may be in another repository: open that, and ask with across_sessions=true.", crossing.Key, crossing.Channel)
	}
	return blind != nil || keyless != nil || crossing != nil
}
