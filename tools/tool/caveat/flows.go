package caveat

import (
	"encoding/json"
	"fmt"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// listedPlaces is how many hidden flows, and how many places that were not followed, a structured answer has.
const listedPlaces = 10

type hiddenFlow struct {
	ID       string          `json:"id"`
	Class    graph.FlowClass `json:"class"`
	Location rows.LineRange  `json:"location"`
	By       string          `json:"by"`
	Reason   string          `json:"reason,omitempty"`
}

// HiddenFlows warns of what flows.toml hid or got wrong, and returns the former as members for the structured answer.
func HiddenFlows(q *query.Query, found *session.Flows) json.RawMessage {
	if len(found.Problems) > 0 {
		q.Warn("%s", prose.FirstFew(found.Problems, 2))
	}
	if len(found.Hidden) == 0 {
		return nil
	}
	hidden, places := make([]hiddenFlow, len(found.Hidden)), make([]string, len(found.Hidden))
	for i, h := range found.Hidden {
		at := rows.LineRange{FilePath: found.Graph.Node(h.Sink.Node).File, StartLine: h.Sink.Site.Line, EndLine: h.Sink.Site.EndLine}
		if hidden[i] = (hiddenFlow{h.Sink.ID, h.Sink.Class, at, "accept", prose.Clip(h.Reason, prose.MaxEcho)}); h.Reason == "" {
			hidden[i].By = "sanitizer"
		}
		places[i] = fmt.Sprintf("%s at %s:%d (%s)", h.Sink.Class, at.FilePath, at.StartLine, hidden[i].By)
	}
	q.Warn("The repository's flows.toml hides %s: %s.", prose.Count(len(hidden), "flow"), prose.FirstFew(places, 3))
	return tool.Merge(tool.Field("hidden_total", len(hidden)), tool.Field("hidden", hidden[:min(len(hidden), listedPlaces)]))
}

// Flows warns of what a search for flows did not follow, and returns that as a member for the structured answer.
func Flows(q *query.Query, found *session.Flows) json.RawMessage {
	if found.Entrypoints == 0 {
		q.Warn("Nothing was examined. " + NoEntrypoints)
	}
	Downgrades(q.Reply, found.Graph)
	calls := make([]graph.Omission, len(found.Unfollowed))
	for i, s := range found.Unfollowed {
		calls[i] = graph.Omission{Path: found.Graph.Node(s.Node).File, Line: int(s.Line), Reason: "unresolved_call"}
	}
	places := func(all []graph.Omission) string {
		spelled := make([]string, len(all))
		for i, o := range all[:min(len(all), 3)] {
			spelled[i] = fmt.Sprint(o.Path, ":", o.Line)
		}
		return prose.FirstFew(spelled, 3)
	}
	if len(calls) > 0 {
		q.Warn("Not followed: untrusted data goes into %s whose target is only guessed, at %s; min_confidence=uncertain follows the guesses.",
			prose.Count(len(calls), "call"), places(calls))
	}
	if len(found.Cuts) > 0 {
		q.Warn("Not all followed: a bound cut the work on %s short, at %s. For the first, %s.", prose.Count(len(found.Cuts), "function"), places(found.Cuts), found.Cuts[0].Detail)
	}
	Entrypoints(q)
	if len(found.Flows.Flows) == 0 {
		Omissions(q, true)
	} else {
		isRead := map[string]bool{}
		for _, n := range found.Reached {
			isRead[found.Graph.Node(n).File] = true
		}
		unread(q, func(path string) bool { return isRead[path] })
	}
	return tool.Field("not_followed", struct {
		Calls  int              `json:"unresolved_calls"`
		Bounds int              `json:"bounds"`
		First  []graph.Omission `json:"first,omitempty"`
	}{len(calls), len(found.Cuts), append(calls[:min(len(calls), listedPlaces/2)], found.Cuts[:min(len(found.Cuts), listedPlaces/2)]...)})
}
