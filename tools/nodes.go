package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/search"
)

type searchArgs struct {
	Query     string          `json:"query" required:"true" help:"Plain text, compared with ids and names."`
	MatchMode search.Mode     `json:"match_mode" default:"contains" help:"Only contains ignores case."`
	Kind      *graph.NodeKind `json:"kind" help:"Keep only this kind. Unresolved proxies are found only with proxy."`
	listed
	inSession
}

var searchNodes = defineQuery(Spec{
	Name: "search_nodes", Set: Navigation, Returns: "Rows.",
	Doc: "Find functions, types, modules and external callees by part of their name or id, best match first.",
}, func(q *query, in searchArgs) (Answer, error) {
	var kinds []graph.NodeKind
	noun, shown := "node", clip(in.Query, maxEcho)
	if in.Kind != nil {
		kinds, noun = append(kinds, *in.Kind), in.Kind.String()+" node"
	}
	found := search.Nodes(q.Graph, in.Query, in.MatchMode, kinds...)
	if len(found) == 0 {
		if near := q.Near(shown); len(near) > 0 {
			q.warn("Near matches, of any kind: %s.", q.ListIDs(near, 5))
		}
		q.warn("The query is plain text, not a pattern. Variables and fields are not nodes.")
		q.admitOmissions(true)
	}
	title := fmt.Sprintf("%s matching %q", count(len(found), noun), shown)
	return q.page(in.paged, q.nodeList(title, in.Query, found, func(i int) row { return q.nodeRow(found[i], in.Detail, nil) }))
})

type hotspotsArgs struct {
	Threshold int `json:"threshold" default:"10" help:"The least complexity to list."`
	listed
	inSession
}

var complexityHotspots = defineQuery(Spec{
	Name: "complexity_hotspots", Set: Quality, Returns: "Rows with `cyclomatic_complexity`.",
	Doc: "List functions by cyclomatic complexity, highest first.",
}, func(q *query, in hotspotsArgs) (Answer, error) {
	found := analysis.Hotspots(q.Graph, in.Threshold)
	title := fmt.Sprintf("%s of complexity %d or more", count(len(found), "function"), in.Threshold)
	return q.page(in.paged, q.nodeList(title, "", found, func(i int) row {
		if in.Detail == full {
			return q.nodeRow(found[i], full, nil)
		}
		complexity := q.Node(found[i]).Complexity
		return q.nodeRow(found[i], brief, field("cyclomatic_complexity", complexity), fmt.Sprint("complexity ", complexity))
	}))
})

type raiseArgs struct {
	ExceptionName string `json:"exception_name" required:"true" help:"A type's name, bare or qualified."`
	listed
	inSession
}

var functionsThatRaise = defineQuery(Spec{
	Name: "functions_that_raise", Set: Quality, Returns: "Rows with `raises`, the types that matched.",
	Doc: "List functions whose own code raises, throws or panics with a type or its subtypes.",
}, func(q *query, in raiseArgs) (Answer, error) {
	name := clip(strings.TrimSpace(in.ExceptionName), maxName)
	found := analysis.Raisers(q.Graph, name)
	if len(found) == 0 {
		q.warn("The types raised here, most often first: %s.", cmp.Or(firstFew(analysis.RaisedTypes(q.Graph), 30), "none"))
	}
	q.warn("Only explicit raises count, not those of callees or libraries; ancestors_of shows where one may spread.")
	title := fmt.Sprintf("%s raising %s or a subtype", count(len(found), "function"), name)
	return q.page(in.paged, q.nodeList(title, name, found, func(i int) row {
		var raises []string
		for _, t := range q.Raises(found[i]) {
			if t.Is(name) && !slices.Contains(raises, t.Name) {
				raises = append(raises, t.Name)
			}
		}
		return q.nodeRow(found[i], in.Detail, field("raises", raises), "raises "+strings.Join(raises, " and "))
	}))
})
