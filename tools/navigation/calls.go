package navigation

import (
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

type neighborArgs struct {
	query.AboutNode
	query.Filtered
	rows.Listed
	query.InSession
}

type reachArgs struct {
	query.AboutNode
	MaxDepth int `json:"max_depth" min:"1" help:"The most hops; by default there is no limit."`
	query.Filtered
	rows.Listed
	query.InSession
}

const (
	neighborResult = "Rows with `via`, `confidence` and `call_sites`; `node`; `may_be_missing`."
	reachResult    = "Rows with `distance`, `through` (the previous node), `via`, `call_sites` and the route's `confidence`; `node`; `may_be_missing`."
	waysInResult   = " `entrypoints` has the first routes or jobs that run it. With no rows, `mentions` (`total`, `by_where`) counts the other places that spell its name."
)

var callersOf = query.Define(tool.Spec{
	Name: "callers_of", Set: tool.Navigation, Returns: neighborResult + waysInResult,
	Doc: "List direct callers of a function or class, also by reference or interface, with call sites.",
}, func(q *query.Query, in neighborArgs) (tool.Answer, error) {
	return neighbors(q, in, graph.Backward, "caller")
})

var calleesOf = query.Define(tool.Spec{
	Name: "callees_of", Set: tool.Navigation, Returns: neighborResult,
	Doc: "List what a function directly calls or references, with call sites.",
}, func(q *query.Query, in neighborArgs) (tool.Answer, error) {
	return neighbors(q, in, graph.Forward, "callee")
})

var ancestorsOf = query.Define(tool.Spec{
	Name: "ancestors_of", Set: tool.Navigation, Returns: reachResult + waysInResult,
	Doc: "List transitive callers, nearest first: what a change may affect.",
}, func(q *query.Query, in reachArgs) (tool.Answer, error) {
	return reach(q, in, graph.Backward, "transitive caller")
})

var reachableFrom = query.Define(tool.Spec{
	Name: "reachable_from", Set: tool.Navigation, Returns: reachResult,
	Doc: "List transitive callees, nearest first: all that a function may run.",
}, func(q *query.Query, in reachArgs) (tool.Answer, error) {
	return reach(q, in, graph.Forward, "transitive callee")
})

func neighbors(q *query.Query, in neighborArgs, d graph.Direction, noun string) (tool.Answer, error) {
	n, err := q.FindEnd(in.Name, d)
	if err != nil {
		return tool.Answer{}, err
	}
	found := analysis.Neighbors(q.Graph, n, d, in.Filter())
	nodes := make([]graph.NodeID, len(found))
	for i := range found {
		nodes[i] = found[i].Node
	}
	l := callList(q, n, noun, nodes, func(i int) tool.Row {
		how, sites := q.Rows.Link(found[i].Hops[0]), q.Rows.Sites(found[i].Hops, in.Detail)
		r := q.Rows.Node(nodes[i], in.Detail, tool.Merge(tool.Encode(how), tool.Field("call_sites", sites)), q.Rows.Remarks(how)...)
		caller := nodes[i]
		if d == graph.Forward {
			caller = n
		}
		for _, s := range sites {
			r.Lines = append(r.Lines, s.Lines(q.Graph.Node(caller).File)...)
		}
		return r
	})
	if d == graph.Forward && len(found) > 0 {
		l.Title += ", with the lines in it that call each"
	}
	if d == graph.Backward {
		addOtherWaysIn(q, &l, n, in.Filter())
	}
	l.About = tool.Merge(l.About, caveat.Traversal(q, n, nil, d, in.Filter(), len(found) == 0))
	return q.Page(in.Paged, l)
}

func reach(q *query.Query, in reachArgs, d graph.Direction, noun string) (tool.Answer, error) {
	n, err := q.FindEnd(in.Name, d)
	if err != nil {
		return tool.Answer{}, err
	}
	found, deeper := analysis.Reach(q.Graph, n, d, in.Filter(), in.MaxDepth)
	var nodes, passed []graph.NodeID
	for _, r := range found {
		if nodes = append(nodes, r.Node); r.Distance != in.MaxDepth {
			passed = append(passed, r.Node)
		}
	}
	if deeper {
		q.Warn("More lie beyond max_depth=%d.", in.MaxDepth)
	}
	l := callList(q, n, noun, nodes, func(i int) tool.Row { return reachedRow(q, found[i], d, in.Detail) })
	if d == graph.Backward {
		addOtherWaysIn(q, &l, n, in.Filter())
	}
	l.About = tool.Merge(l.About, tool.Field("truncated", deeper), caveat.Traversal(q, n, passed, d, in.Filter(), len(found) == 0))
	return q.Page(in.Paged, l)
}

func reachedRow(q *query.Query, r analysis.Reached, d graph.Direction, level rows.Detail) tool.Row {
	hop := r.Hop
	hop.Confidence = r.Confidence
	how, at := q.Rows.Link(hop), q.Rows.Site(hop.Site)
	through := hop.Callee
	if d == graph.Forward {
		through = hop.Site.From
	}
	at.Text = q.Rows.Quote(at)
	facts := struct {
		Distance int    `json:"distance"`
		Through  string `json:"through"`
		rows.Link
		CallSites []rows.Site `json:"call_sites"`
	}{r.Distance, q.Graph.Node(through).ID, how, []rows.Site{at}}
	result := q.Rows.Node(r.Node, level, tool.Encode(facts), slices.Insert(q.Rows.Remarks(how), 0, prose.Count(r.Distance, "hop"))...)
	site := fmt.Sprint(at.Line)
	if d == graph.Forward {
		site = "from " + q.Rows.At(through, at.Line)
	} else if r.Distance > 1 {
		site += " to " + q.Rows.Recall(facts.Through)
	}
	result.Lines = append(result.Lines, "  "+site+": "+at.Text)
	return result
}

// callList starts the list of the callers or callees of n.
func callList(q *query.Query, n graph.NodeID, noun string, nodes []graph.NodeID, row func(int) tool.Row) tool.List {
	title := prose.Count(len(nodes), noun) + " of " + rows.Subject(q.Graph.Node(n))
	q.Rows.Titled(q.Graph.Node(n))
	about := tool.Field("node", rows.Briefly(q.Graph.Node(n)))
	if len(analysis.WithConstructors(q.Graph, n)) > 1 {
		title += " with its constructors"
		about = tool.Merge(about, tool.Field("with_constructors", true))
	}
	l := q.Rows.Nodes(title, q.Graph.Node(n).ID, nodes, row)
	l.About = tool.Merge(about, l.About)
	return l
}
