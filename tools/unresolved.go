package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

type unresolvedArgs struct {
	Name string `json:"name" doc:"The name called, or the function, class or file to look in"`
	paged
	inSession
}

var unresolvedCalls = defineQuery(Spec{
	Name: "unresolved_calls", Set: Navigation,
	Doc:     "List call sites that could not be bound, with the reason and candidates: what other answers may miss.",
	Returns: "Sites with `caller`, `callee`, `reason` and `candidates`. Calls of the name come before calls inside it.",
}, func(q *query, in unresolvedArgs) (Answer, error) {
	sites, scope, err := q.unresolvedFor(strings.TrimSpace(in.Name))
	if err != nil {
		return Answer{}, err
	}
	return q.page(in.paged, list{
		title: count(len(sites), "unresolved call") + scope, subject: in.Name, total: len(sites),
		about: field("scope", strings.TrimSpace(scope)),
		key:   func(i int) string { return fmt.Sprint(q.Node(sites[i].From).ID, sites[i].Site) },
		row:   func(i int) row { return q.unresolvedRow(sites[i]) },
	})
})

// unresolvedFor returns the sites that call name or lie in it, and says which they are.
func (q *query) unresolvedFor(name string) (sites []*graph.Edge, scope string, err error) {
	if name == "" {
		return analysis.Unresolved(q.Graph), " in the repository", nil
	}
	sites = analysis.UnresolvedNamed(q.Graph, name)
	n, err := q.find(name)
	switch {
	case err != nil && len(sites) == 0:
		return nil, "", err
	case err != nil:
		if errors.Is(err, graph.ErrAmbiguous) {
			q.warn("Several nodes have this name; pass an id to look inside one.")
		}
		return sites, " of " + name, nil
	}
	if len(sites) == 0 && q.Node(n).Kind != graph.Module {
		name = analysis.CalledName(q.Graph, n)
		sites = analysis.UnresolvedNamed(q.Graph, name)
	}
	named := make(map[*graph.Edge]bool, len(sites))
	for _, e := range sites {
		named[e] = true
	}
	inside := slices.DeleteFunc(analysis.UnresolvedIn(q.Graph, n), func(e *graph.Edge) bool { return named[e] })
	if len(sites) == 0 {
		return inside, fmt.Sprintf(" inside %s, and none of that name", q.Node(n).ID), nil
	}
	scope = fmt.Sprintf(" (%d of the name %s, then %d inside %s)", len(sites), name, len(inside), q.Node(n).ID)
	return append(sites, inside...), scope, nil
}

func (q *query) unresolvedRow(e *graph.Edge) row {
	caller, at := q.Node(e.From), q.siteOf(e)
	at.Text = q.sourceLine(at)
	callee := strings.TrimPrefix(q.Node(e.To).ID, graph.UnresolvedPrefix)
	candidates := []string{}
	for _, n := range analysis.Candidates(q.Graph, e) {
		candidates = append(candidates, q.Node(n).ID)
	}
	remarks := []string{cmp.Or(e.Reason.String(), "unresolved")}
	if caller.Is(graph.Test) {
		remarks = append(remarks, "test")
	}
	lines := append([]string{callee + " in " + caller.ID + bracketed(remarks)}, at.lines()...)
	if len(candidates) > 0 {
		lines = append(lines, "  may be "+strings.Join(candidates, ", "))
	}
	return row{lines: lines, value: encode(struct {
		Callee string `json:"callee"`
		Caller string `json:"caller"`
		site
		Reason     graph.Reason `json:"reason"`
		Candidates []string     `json:"candidates"`
		Test       bool         `json:"test,omitempty"`
	}{callee, caller.ID, at, e.Reason, candidates, caller.Is(graph.Test)})}
}
