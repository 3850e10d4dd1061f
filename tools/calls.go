package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// aboutNode is embedded by the arguments of a tool that is asked about one node.
type aboutNode struct {
	Name string `json:"name" required:"true" doc:"Id, name, Type.method or path:line"`
}

// filtered is embedded by the arguments of a tool that follows calls.
type filtered struct {
	MinConfidence graph.Confidence `json:"min_confidence" default:"inferred" help:"The least sure links to follow."`
	IncludeTests  bool             `json:"include_tests" default:"true" help:"false neither lists test code nor passes through it."`
	across
}

func (f filtered) filter() analysis.Filter {
	return analysis.Filter{MinConfidence: f.MinConfidence, SkipTests: !f.IncludeTests}
}

type neighborArgs struct {
	aboutNode
	filtered
	listed
	inSession
}

type reachArgs struct {
	aboutNode
	MaxDepth int `json:"max_depth" min:"1" help:"The most hops; by default there is no limit."`
	filtered
	listed
	inSession
}

const (
	neighborResult = "Rows with `via`, `confidence` and `call_sites`; `node`; `may_be_missing`."
	reachResult    = "Rows with `distance`, `through` (the previous node), `via`, `call_sites` and the route's `confidence`; `node`; `may_be_missing`."
)

var callersOf = defineQuery(Spec{
	Name: "callers_of", Set: Navigation, Returns: neighborResult,
	Doc: "List who directly calls or references a function or class, also through interfaces, with call sites.",
}, func(q *query, in neighborArgs) (Answer, error) { return q.neighbors(in, graph.Backward, "caller") })

var calleesOf = defineQuery(Spec{
	Name: "callees_of", Set: Navigation, Returns: neighborResult,
	Doc: "List what a function directly calls or references, with call sites.",
}, func(q *query, in neighborArgs) (Answer, error) { return q.neighbors(in, graph.Forward, "callee") })

var ancestorsOf = defineQuery(Spec{
	Name: "ancestors_of", Set: Navigation, Returns: reachResult,
	Doc: "List transitive callers, nearest first: what a change may affect.",
}, func(q *query, in reachArgs) (Answer, error) { return q.reach(in, graph.Backward, "transitive caller") })

var reachableFrom = defineQuery(Spec{
	Name: "reachable_from", Set: Navigation, Returns: reachResult,
	Doc: "List transitive callees, nearest first: all that a function may run.",
}, func(q *query, in reachArgs) (Answer, error) { return q.reach(in, graph.Forward, "transitive callee") })

// findEnd resolves the name from which calls are followed. An exact id wins, so "compose"
// is the module before the function compose:compose. Where that would give an empty
// answer that is easily taken for the function's, the function is meant, if there is one only.
func (q *query) findEnd(name string, d graph.Direction) (graph.NodeID, error) {
	warned := len(q.warnings)
	n, err := q.find(name)
	if err != nil || q.Node(n).Kind != graph.Module {
		return n, err
	}
	others := q.Namesakes(strings.TrimSpace(name), n)
	if len(others) > 0 && len(analysis.Neighbors(q.Graph, n, d, analysis.Filter{MinConfidence: graph.Uncertain})) == 0 {
		if functions := slices.DeleteFunc(slices.Clone(others), func(n graph.NodeID) bool { return q.Node(n).Kind == graph.Module }); len(functions) == 1 {
			q.warnings = q.warnings[:warned] // it was not read as the module after all
			q.warn("The module %s has no calls to report, so %q was read as %s.", q.Node(n).File, name, q.Node(functions[0]).ID)
			return functions[0], nil
		}
		return 0, fmt.Errorf("%q names the module %s, which has no calls to report; pass one of %s",
			name, q.Node(n).File, q.ListIDs(others, 10))
	}
	return n, nil
}

func (q *query) neighbors(in neighborArgs, d graph.Direction, noun string) (Answer, error) {
	n, err := q.findEnd(in.Name, d)
	if err != nil {
		return Answer{}, err
	}
	found := analysis.Neighbors(q.Graph, n, d, in.filter())
	nodes := make([]graph.NodeID, len(found))
	for i := range found {
		nodes[i] = found[i].Node
	}
	l := q.callList(n, noun, nodes, func(i int) row {
		how, sites := q.linkOf(found[i].Hops[0]), q.sitesOf(found[i].Hops, in.Detail)
		r := q.nodeRow(nodes[i], in.Detail, merge(encode(how), field("call_sites", sites)), how.remarks()...)
		for _, s := range sites {
			r.lines = append(r.lines, s.lines()...)
		}
		return r
	})
	l.about = merge(l.about, q.admitGaps(n, nil, d, in.filter(), len(found) == 0))
	return q.page(in.paged, l)
}

func (q *query) reach(in reachArgs, d graph.Direction, noun string) (Answer, error) {
	n, err := q.findEnd(in.Name, d)
	if err != nil {
		return Answer{}, err
	}
	found, deeper := analysis.Reach(q.Graph, n, d, in.filter(), in.MaxDepth)
	var nodes, passed []graph.NodeID
	for _, r := range found {
		if nodes = append(nodes, r.Node); r.Distance != in.MaxDepth {
			passed = append(passed, r.Node)
		}
	}
	if deeper {
		q.warn("More lie beyond max_depth=%d.", in.MaxDepth)
	}
	l := q.callList(n, noun, nodes, func(i int) row { return q.reachedRow(found[i], d, in.Detail) })
	l.about = merge(l.about, field("truncated", deeper), q.admitGaps(n, passed, d, in.filter(), len(found) == 0))
	return q.page(in.paged, l)
}

func (q *query) reachedRow(r analysis.Reached, d graph.Direction, level detail) row {
	hop := r.Hop
	hop.Confidence = r.Confidence
	how, at := q.linkOf(hop), q.siteOf(hop.Site)
	through, relation := q.Node(hop.Callee).ID, "to"
	if d == graph.Forward {
		through, relation = q.Node(hop.Site.From).ID, "from"
	}
	at.Text = q.sourceLine(at)
	facts := struct {
		Distance int    `json:"distance"`
		Through  string `json:"through"`
		link
		CallSites []site `json:"call_sites"`
	}{r.Distance, through, how, []site{at}}
	result := q.nodeRow(r.Node, level, encode(facts), slices.Insert(how.remarks(), 0, count(r.Distance, "hop"))...)
	result.lines = append(result.lines, fmt.Sprintf("  %s %s at %s: %s", relation, through, at.position(), at.Text))
	return result
}

// callList starts the list of the callers or callees of n.
func (q *query) callList(n graph.NodeID, noun string, nodes []graph.NodeID, row func(int) row) list {
	title := count(len(nodes), noun) + " of " + subject(q.Node(n))
	about := field("node", briefly(q.Node(n)))
	if len(analysis.WithConstructors(q.Graph, n)) > 1 {
		title += " with its constructors"
		about = merge(about, field("with_constructors", true))
	}
	l := q.nodeList(title, q.Node(n).ID, nodes, row)
	l.about = merge(about, l.about)
	return l
}
