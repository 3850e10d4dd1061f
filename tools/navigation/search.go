package navigation

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/search"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type searchArgs struct {
	Query     string          `json:"query" required:"true" help:"Plain text, compared with ids and names."`
	MatchMode search.Mode     `json:"match_mode" default:"contains" help:"Only contains ignores case."`
	Kind      *graph.NodeKind `json:"kind" help:"Keep only this kind. Unresolved proxies are found only with proxy."`
	rows.Listed
	query.InSession
}

var searchNodes = query.Define(tool.Spec{
	Name: "search_nodes", Set: tool.Navigation, Returns: "Rows.",
	Doc: "Find declarations, modules and external callees by part of a name or id.",
}, func(q *query.Query, in searchArgs) (tool.Answer, error) {
	var kinds []graph.NodeKind
	noun, shown := "node", prose.Clip(in.Query, prose.MaxEcho)
	if in.Kind != nil {
		kinds, noun = append(kinds, *in.Kind), in.Kind.String()+" node"
	}
	if in.Kind == nil || in.Kind.IsSymbol() {
		if err := addMatchingSymbols(q, in.Query, search.Ranker(in.Query, in.MatchMode, kinds...)); err != nil && (in.Kind != nil || q.Context().Err() != nil) {
			return tool.Answer{}, err
		} else if err != nil {
			q.Warn("Only functions, types and modules were searched: %v.", err)
		}
	}
	found := search.Nodes(q.Graph, in.Query, in.MatchMode, kinds...)
	if len(found) == 0 {
		if near := q.Graph.Near(shown); len(near) > 0 {
			q.Warn("Near matches, of any kind: %s.", q.Graph.ListIDs(near, 5))
		}
		q.Warn("The query is plain text, not a pattern. Locals have no name; search_code finds any word.")
		caveat.Undeclared(q, in.Query)
	}
	title := fmt.Sprintf("%s matching %q", prose.Count(len(found), noun), shown)
	return q.Page(in.Paged, q.Rows.Nodes(title, in.Query, found, func(i int) tool.Row { return q.Rows.Node(found[i], in.Detail, nil) }))
})

// maxSymbols bounds the symbols that one search lists beside those of exactly its name.
const maxSymbols = 20_000

func addMatchingSymbols(q *query.Query, text string, rank func(*graph.Node) (int, bool)) error {
	return q.AddSymbols(func(code *session.Code) (found []*graph.Node) {
		last := graph.LastSegment(text)
		word := strings.ToLower(graph.Word(last))
		for n := range code.Declared(func(text string) bool { return strings.Contains(strings.ToLower(text), word) }) {
			if _, ok := rank(n); !ok {
				continue
			} else if found = append(found, n); len(found) > maxSymbols {
				q.Warn("Over %d fields, constants and variables match, and not all are listed; lengthen the query.", maxSymbols)
				return append(found, code.Named(last)...)
			}
		}
		return found
	})
}
