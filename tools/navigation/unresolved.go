package navigation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type unresolvedArgs struct {
	Name string `json:"name" doc:"The name called, or where to look"`
	tool.Paged
	query.InSession
}

var unresolvedCalls = query.Define(tool.Spec{
	Name: "unresolved_calls", Set: tool.Navigation,
	Doc: "List unbound calls, with reason and candidates: what other answers may miss.",
	Returns: "Sites with `caller`, `callee`, `reason` and `candidates`, and an `explanation` if the reason is a bound. " +
		"Calls of the name come first; then, for a function that is passed or stored, the calls of function values that a bound cut short; then calls inside it.",
}, func(q *query.Query, in unresolvedArgs) (tool.Answer, error) {
	sites, scope, err := unresolvedFor(q, strings.TrimSpace(in.Name))
	if err != nil {
		return tool.Answer{}, err
	}
	return q.Page(in.Paged, tool.List{
		Title: prose.Count(len(sites), "unresolved call") + scope, Subject: in.Name, Total: len(sites),
		About: tool.Field("scope", strings.TrimSpace(scope)),
		Key:   func(i int) string { return fmt.Sprint(q.Graph.Node(sites[i].From).ID, sites[i].Site) },
		Row:   func(i int) tool.Row { return unresolvedRow(q, sites[i]) },
	})
})

// unresolvedFor returns the sites that call name or lie in it, and says which they are.
func unresolvedFor(q *query.Query, name string) (sites []*graph.Edge, scope string, err error) {
	if name == "" {
		return analysis.Unresolved(q.Graph), " in the repository", nil
	}
	sites = analysis.UnresolvedNamed(q.Graph, name)
	n, err := q.Find(name)
	switch {
	case err != nil && len(sites) == 0:
		return nil, "", err
	case err != nil:
		if errors.Is(err, graph.ErrAmbiguous) {
			q.Warn("Several nodes have this name; pass an id to look inside one.")
		}
		return sites, " of " + name, nil
	}
	if len(sites) == 0 && q.Graph.Node(n).Kind != graph.Module {
		name = analysis.CalledName(q.Graph, n)
		sites = analysis.UnresolvedNamed(q.Graph, name)
	}
	listed := map[*graph.Edge]bool{}
	unlisted := func(more []*graph.Edge) []*graph.Edge {
		more = slices.DeleteFunc(more, func(e *graph.Edge) bool { return listed[e] })
		for _, e := range more {
			listed[e] = true
		}
		return more
	}
	sites, id := unlisted(sites), q.Graph.Node(n).ID
	byValue := unlisted(analysis.CutCallsTo(q.Graph, analysis.WithConstructors(q.Graph, n), analysis.Usual))
	inside := unlisted(analysis.UnresolvedIn(q.Graph, n))
	switch {
	case len(byValue) > 0:
		scope = fmt.Sprintf(" (%d of the name %s, %d of function values that may be it, then %d inside %s)", len(sites), name, len(byValue), len(inside), id)
	case len(sites) > 0:
		scope = fmt.Sprintf(" (%d of the name %s, then %d inside %s)", len(sites), name, len(inside), id)
	default:
		scope = fmt.Sprintf(" inside %s, and none of that name", id)
	}
	return slices.Concat(sites, byValue, inside), scope, nil
}

// bounds says what each reason that names a bound means.
var bounds = map[graph.Reason]string{
	graph.TooManyValues:       "more values flow there than are followed",
	graph.TooManyItems:        "a literal has more items than are followed",
	graph.TooManyAssignments:  "a variable has more assignments, or a function more returns, than are followed",
	graph.TooManySources:      "more parameters and fields feed it than are followed",
	graph.TooManyDeclarations: "the name has more declarations than are looked at",
	graph.TooManyRelatedTypes: "the type has more ancestors or subtypes than are looked at",
	graph.TooDeep:             "types or definitions are nested deeper than is followed",
	graph.TooMuchWork:         "it takes more work than one call is given",
}

func unresolvedRow(q *query.Query, e *graph.Edge) tool.Row {
	caller, at := q.Graph.Node(e.From), q.Rows.Site(e)
	at.Text = q.Rows.Quote(at)
	callee := strings.TrimPrefix(q.Graph.Node(e.To).ID, graph.UnresolvedPrefix)
	candidates := []string{}
	for _, n := range analysis.Candidates(q.Graph, e) {
		candidates = append(candidates, q.Graph.Node(n).ID)
	}
	remarks := []string{cmp.Or(e.Reason.String(), "unresolved")}
	if caller.Is(graph.Test) {
		remarks = append(remarks, "test")
	}
	lines := []string{callee + " in " + q.Rows.At(e.From, at.Line) + prose.Bracketed(remarks) + ": " + at.Text}
	explanation := ""
	if e.Reason.IsBound() {
		explanation = bounds[e.Reason] + ", so it may have more callees than callees_of lists"
		lines = append(lines, "  "+explanation)
	}
	if len(candidates) > 0 {
		names := make([]string, len(candidates))
		for i, id := range candidates {
			names[i] = q.Rows.Recall(id)
		}
		lines = append(lines, "  may be "+strings.Join(names, ", "))
	}
	return tool.Row{Lines: lines, Value: tool.Encode(struct {
		Callee string `json:"callee"`
		Caller string `json:"caller"`
		rows.Site
		Reason      graph.Reason `json:"reason"`
		Explanation string       `json:"explanation,omitempty"`
		Candidates  []string     `json:"candidates"`
		Test        bool         `json:"test,omitempty"`
	}{callee, caller.ID, at, e.Reason, explanation, candidates, caller.Is(graph.Test)})}
}
