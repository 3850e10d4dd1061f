package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// aboutNode is embedded by the arguments of a tool that is asked about one node.
type aboutNode struct {
	Name string `json:"name" required:"true" doc:"Id, name, Type.method or path:line"`
}

// filtered is embedded by the arguments of a tool that follows calls.
type filtered struct {
	MinConfidence graph.Confidence `json:"min_confidence" default:"inferred" help:"The least sure links to follow."`
	IncludeTests  bool             `json:"include_tests" default:"true" help:"false neither lists test code nor passes through it."`
}

func (f filtered) filter() graph.Filter {
	return graph.Filter{MinConfidence: f.MinConfidence, SkipTests: !f.IncludeTests}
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

func (q *query) neighbors(in neighborArgs, d graph.Direction, noun string) (Answer, error) {
	n, err := q.find(in.Name)
	if err != nil {
		return Answer{}, err
	}
	found := q.Neighbors(n, d, in.filter())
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
	n, err := q.find(in.Name)
	if err != nil {
		return Answer{}, err
	}
	found, deeper := q.Reach(n, d, in.filter(), in.MaxDepth)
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

func (q *query) reachedRow(r graph.Reached, d graph.Direction, level detail) row {
	hop := r.Hop
	hop.Confidence = r.Confidence
	how, at := q.linkOf(hop), q.siteOf(hop.Site)
	through, relation := q.Nodes[hop.Callee].ID, "to"
	if d == graph.Forward {
		through, relation = q.Nodes[hop.Site.From].ID, "from"
	}
	at.Text = q.sourceLine(at.FilePath, hop.Site.Site)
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
	title := count(len(nodes), noun) + " of " + subject(q.Nodes[n])
	about := field("node", briefly(q.Nodes[n]))
	if constructors := q.WithConstructors(n)[1:]; len(constructors) > 0 {
		title += " and its " + count(len(constructors), "constructor")
		about = merge(about, field("with_constructors", true))
	}
	l := q.nodeList(title, q.Nodes[n].ID, nodes, row)
	l.about = merge(about, l.about)
	return l
}

// admitGaps warns of what a traversal from n that passed through other nodes may have
// missed, and returns the counts as a member for the structured answer.
func (q *query) admitGaps(n graph.NodeID, passed []graph.NodeID, d graph.Direction, f graph.Filter, empty bool) json.RawMessage {
	gaps := q.Gaps(append(q.WithConstructors(n), passed...), d, f)
	sites, node := count(gaps.Unresolved, "unresolved call"), q.Nodes[n]
	switch {
	case gaps.Unresolved > 0 && d == graph.Forward && len(passed) == 0:
		q.warn("May be incomplete: it makes %s; see unresolved_calls name=%s.", sites, node.ID)
	case gaps.Unresolved > 0 && d == graph.Forward:
		q.warn("May be incomplete: these functions make %s; see unresolved_calls.", sites)
	case gaps.Unresolved > 0 && len(passed) == 0:
		q.warn("May be incomplete: %s of this name; see unresolved_calls name=%s.", sites, q.CalledName(n))
	case gaps.Unresolved > 0:
		q.warn("May be incomplete: %s of these functions' names; see unresolved_calls.", sites)
	case empty && d == graph.Backward:
		q.warn("There are 0 unresolved calls of this name. Calls from outside the repository, by reflection or by the runtime are not seen.")
	}
	if gaps.LessSure > 0 {
		q.warn("min_confidence=%s hides less sure links at %s; min_confidence=uncertain shows them.", f.MinConfidence, count(gaps.LessSure, "call site"))
	}
	q.explainScope(n, d, f, empty)
	q.admitOmissions(empty)
	return field("may_be_missing", gaps)
}

// explainScope warns where a question means less than its asker may think.
func (q *query) explainScope(n graph.NodeID, d graph.Direction, f graph.Filter, empty bool) {
	switch node := q.Nodes[n]; {
	case node.Kind == graph.Module:
		q.warn("A module stands for its top-level code, not for its functions or its importers.")
	case node.Kind.IsType():
		q.warn("A type stands for its construction, not for its methods or other uses.")
	case d == graph.Forward && node.Kind == graph.Proxy:
		q.warn("Its code is not in the repository, so its callees are unknown.")
	case d == graph.Forward && node.Is(graph.Abstract):
		q.warn("It has no body. Its implementations: %s.", cmp.Or(q.ListIDs(q.overrides(n), 10), "none"))
	}
	if heirs := q.Heirs(n); d == graph.Backward && len(heirs) > 0 {
		q.warn("Subclasses inherit the constructor; ask for their callers too: %s.", q.ListIDs(heirs, 5))
	}
	if empty && f.SkipTests {
		q.warn("Tests were left out.")
	}
}

func (q *query) overrides(n graph.NodeID) []graph.NodeID {
	var found []graph.NodeID
	for e := range q.Out(n) {
		if e.Kind == graph.Dispatches {
			found = append(found, e.To)
		}
	}
	return found
}

// admitOmissions warns of code that the graph does not cover. Most of what is skipped is
// no loss, so that is mentioned only where an empty answer might be taken as proof.
func (q *query) admitOmissions(empty bool) {
	if len(q.Diagnostics) > 0 || empty && len(q.Skipped) > 0 {
		q.warn("The scan had %s and %s; see graph_summary.", count(len(q.Diagnostics), "parse problem"), count(len(q.Skipped), "skipped path"))
	}
}
