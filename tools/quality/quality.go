package quality

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type hotspotsArgs struct {
	Threshold int `json:"threshold" default:"10" help:"The least complexity to list."`
	rows.Listed
	query.InSession
}

var complexityHotspots = query.Define(tool.Spec{
	Name: "complexity_hotspots", Set: tool.Quality, Returns: "Rows with `cyclomatic_complexity`.",
	Doc: "List functions by cyclomatic complexity, highest first.",
}, func(q *query.Query, in hotspotsArgs) (tool.Answer, error) {
	found := analysis.Hotspots(q.Graph, in.Threshold)
	title := fmt.Sprintf("%s of complexity %d or more", prose.Count(len(found), "function"), in.Threshold)
	return q.Page(in.Paged, q.Rows.Nodes(title, "", found, func(i int) tool.Row {
		if in.Detail == rows.Full {
			return q.Rows.Node(found[i], rows.Full, nil)
		}
		complexity := q.Graph.Node(found[i]).Complexity
		return q.Rows.Node(found[i], rows.Brief, tool.Field("cyclomatic_complexity", complexity), fmt.Sprint("complexity ", complexity))
	}))
})

type raiseArgs struct {
	ExceptionName string `json:"exception_name" required:"true" help:"A type's name, bare or qualified."`
	rows.Listed
	query.InSession
}

var functionsThatRaise = query.Define(tool.Spec{
	Name: "functions_that_raise", Set: tool.Quality, Returns: "Rows with `raises`, the types that matched.",
	Doc: "List functions whose own code raises, throws or panics with a type or its subtypes.",
}, func(q *query.Query, in raiseArgs) (tool.Answer, error) {
	name := prose.Clip(strings.TrimSpace(in.ExceptionName), query.MaxName)
	found := analysis.Raisers(q.Graph, name)
	if len(found) == 0 {
		q.Warn("The types raised here, most often first: %s.", cmp.Or(prose.FirstFew(analysis.RaisedTypes(q.Graph), 30), "none"))
	}
	q.Warn("Only explicit raises count, not those of callees or libraries; ancestors_of shows where one may spread.")
	title := fmt.Sprintf("%s raising %s or a subtype", prose.Count(len(found), "function"), name)
	return q.Page(in.Paged, q.Rows.Nodes(title, name, found, func(i int) tool.Row {
		var raises []string
		for _, t := range q.Graph.Raises(found[i]) {
			if t.Is(name) && !slices.Contains(raises, t.Name) {
				raises = append(raises, t.Name)
			}
		}
		return q.Rows.Node(found[i], in.Detail, tool.Field("raises", raises), "raises "+strings.Join(raises, " and "))
	}))
})
