package review

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// newFlows returns the data flows that the earlier side lacks, and their section.
func (r *review) newFlows(d rows.Detail) (session.NewFlows, tool.Section, error) {
	section := tool.Section{Path: "new_flows", Title: "new flows"}
	found, err := r.c.NewFlows(r.Context(), session.UsualFlows)
	if err != nil {
		return found, section, err
	}
	caveat.HiddenFlows(r.Query, found.Flows)
	all := found.Flows.Flows.Flows
	section.Size = len(all)
	section.Key = func(i int) string { return all[i].Sink.ID }
	section.Row = func(i int) tool.Row { return r.Rows.Flow(found.Graph, &all[i], d).Row() }
	return found, section, nil
}

// offNewRoutes counts the new flows that end at a call which was there, and to which no new path leads.
func (r *review) offNewRoutes(found session.NewFlows) (count int) {
	routes := map[graph.NodeID][]diff.SinkRoute{}
	for _, route := range r.exposure.NewRoutes[:r.exposure.FromOutside] {
		routes[route.Sink.Node] = append(routes[route.Sink.Node], route)
	}
	for _, s := range found.AtKnownCalls {
		if !slices.ContainsFunc(routes[s.Node], func(route diff.SinkRoute) bool {
			return s.Site.Line <= route.Sink.Site.Line && route.Sink.Site.Line <= s.Site.EndLine
		}) {
			count++
		}
	}
	return count
}
