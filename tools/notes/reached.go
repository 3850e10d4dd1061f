package notes

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// markReached gives each open finding that has a line the first flow that ends in its node, and passes that line.
// Without such a finding it seeks no flows.
func markReached(q *query.Query, placed map[graph.NodeID][]graphjson.Annotation) error {
	isOpen, isWanted := func(a graphjson.Annotation) bool { return a.Line > 0 && !a.Resolved }, false
	for _, all := range placed {
		isWanted = isWanted || slices.ContainsFunc(all, isOpen)
	}
	if !isWanted {
		return nil
	}
	found, err := q.State.Flows(q.Context(), session.UsualFlows)
	if errors.Is(err, session.ErrSourceChanged) {
		q.Warn("The source has changed since the snapshot, so the findings that a flow reaches are not marked.")
		return nil
	} else if err != nil {
		return err
	}
	caveat.HiddenFlows(q, found)
	for _, f := range found.Flows.Flows {
		for i, a := range placed[f.Sink.Node] {
			isOnTrace := f.Sink.Site.Line <= a.Line && a.Line <= f.Sink.Site.EndLine || slices.Contains(f.Trace, graph.FlowStep{Node: f.Sink.Node, Line: a.Line})
			if isOpen(a) && a.Flow == nil && isOnTrace {
				placed[f.Sink.Node][i].Flow = &graphjson.FlowMark{ID: f.Sink.ID, Class: f.Sink.Class}
			}
		}
	}
	for _, all := range placed {
		slices.SortStableFunc(all, func(a, b graphjson.Annotation) int { return reachedFirst(a.Flow != nil, b.Flow != nil) })
	}
	return nil
}

func reachedFirst(a, b bool) int {
	rank := map[bool]int{false: 1}
	return rank[a] - rank[b]
}

// isReached reports whether a flow reaches one of the notes of a node, which markReached has put first.
func isReached(all []graphjson.Annotation) bool { return len(all) > 0 && all[0].Flow != nil }

func flowRemark(f *graphjson.FlowMark) string {
	return fmt.Sprintf("reached by %s flow %s", f.Class, f.ID)
}
