package explorer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// maxRelated is the most that one list of a declaration holds.
const maxRelated = 2000

type declarationArgs struct {
	Name string `json:"name" help:"Any name that the tools take."`
	Path string `json:"path" help:"In place of a name: the file whose module is meant."`
	query.InSession
}

// declaration says what a name means, and what lies around and within that.
type declaration struct {
	Node        *member         `json:"node"` // nil for a file that is not in the graph
	Owner       *rows.BriefNode `json:"owner,omitempty"`
	Signature   string          `json:"signature,omitempty"`
	Complexity  int32           `json:"complexity,omitempty"`
	Entrypoints []string        `json:"entrypoints,omitempty"`
	Dangerous   []string        `json:"dangerous,omitempty"` // the ids of the callees that are sinks
	Members     []member        `json:"members,omitempty"`
	Bases       []member        `json:"bases,omitempty"` // what it extends, implements or overrides
	Heirs       []member        `json:"heirs,omitempty"` // what does so to it
}

type member struct {
	rows.BriefNode
	Name   string   `json:"name"`
	Nested bool     `json:"nested,omitempty"` // within the one before it
	Test   bool     `json:"test,omitempty"`
	Entry  bool     `json:"entry,omitempty"`
	Sinks  []string `json:"sinks,omitempty"` // the classes of its dangerous calls
}

func declarationTool() *tool.Tool {
	return query.Define(tool.Spec{Name: "declaration"}, func(q *query.Query, in declarationArgs) (tool.Answer, error) {
		var d declaration
		n, found, err := meant(q, in)
		if found {
			d, err = describe(q, n)
		}
		return q.Answer("", "", tool.Encode(d)), err
	})
}

func meant(q *query.Query, in declarationArgs) (n graph.NodeID, found bool, err error) {
	if in.Name == "" {
		if nodes := q.Graph.InFile(in.Path); len(nodes) > 0 && in.Path != "" {
			return nodes[0], true, nil
		}
		return 0, false, nil
	}
	n, err = q.Find(in.Name)
	return n, err == nil, err
}

func describe(q *query.Query, n graph.NodeID) (d declaration, err error) {
	g, node := q.Graph, q.Graph.Node(n)
	d = declaration{Node: new(memberOf(g, n)), Signature: node.Signature(), Complexity: node.Complexity, Entrypoints: rows.Labels(g.EntrypointsAt(n))}
	if owner := g.Node(g.Owner(n)); owner != node && owner.Kind != graph.Module {
		d.Owner = new(rows.Briefly(owner))
	}
	for _, s := range g.SinksIn(n) {
		if s.Class != graph.DataSink {
			d.Dangerous = append(d.Dangerous, graph.ExternalPrefix+s.Callee)
		}
	}
	d.Bases, d.Heirs = relatives(q, n, graph.Forward), relatives(q, n, graph.Backward)
	if node.File != "" && !node.Kind.IsSymbol() {
		d.Members, err = members(q, n)
	}
	return d, err
}

func memberOf(g *graph.Graph, n graph.NodeID) member {
	m := plainMember(g.Node(n))
	m.Entry = len(g.EntrypointsAt(n)) > 0
	for _, s := range g.SinksIn(n) {
		if s.Class != graph.DataSink && !slices.Contains(m.Sinks, s.Class) {
			m.Sinks = append(m.Sinks, s.Class)
		}
	}
	return m
}

func plainMember(n *graph.Node) member {
	return member{BriefNode: rows.Briefly(n), Name: n.Name, Test: n.Is(graph.Test)}
}

// relatives returns what a type or a method derives from or, going backward, what derives from it.
func relatives(q *query.Query, n graph.NodeID, d graph.Direction) []member {
	var found []graph.NodeID
	for _, side := range []graph.Direction{graph.Forward, graph.Backward} {
		for e := range q.Graph.At(n, side) {
			derives := (e.Kind == graph.Inherits || e.Kind == graph.Implements) && side == d || e.Kind == graph.Dispatches && side != d
			if derives && e.Confidence <= analysis.Usual.MinConfidence {
				found = append(found, e.From+e.To-n)
			}
		}
	}
	slices.SortFunc(found, q.Graph.Order)
	found = slices.Compact(found)
	q.Graph.SortTestsLast(found)
	var all []member
	for _, other := range found {
		all = append(all, memberOf(q.Graph, other))
	}
	return firstMembers(q, all, "related declarations")
}

// members returns all that a module declares, or what another node holds, in the order of the source.
// A type's methods count wherever they are written.
func members(q *query.Query, n graph.NodeID) ([]member, error) {
	g, node := q.Graph, q.Graph.Node(n)
	code, err := q.Code()
	if err != nil {
		return nil, err
	}
	var all []member
	if node.Kind == graph.Module {
		for _, inner := range g.InFile(node.File)[1:] {
			all = append(all, memberOf(g, inner))
		}
	} else {
		for e := range g.Out(n) {
			if e.Kind == graph.Contains {
				all = append(all, memberOf(g, e.To))
			}
		}
	}
	for _, symbol := range code.DeclaredIn(node.File) {
		if node.Kind == graph.Module || graph.Member(symbol.ID) == fmt.Sprint(graph.Member(node.ID), ".", symbol.Name) {
			all = append(all, plainMember(symbol))
		}
	}
	elsewhere := func(m member) string {
		if m.Location.FilePath == node.File {
			return ""
		}
		return m.Location.FilePath
	}
	slices.SortStableFunc(all, func(a, b member) int {
		return cmp.Or(cmp.Compare(elsewhere(a), elsewhere(b)), cmp.Compare(a.Location.StartLine, b.Location.StartLine))
	})
	if node.Kind == graph.Module {
		markNested(all)
		all = slices.DeleteFunc(all, func(m member) bool { return m.Nested && m.Kind == graph.Field }) // their types list them
	}
	return firstMembers(q, all, "declarations"), nil
}

func markNested(sorted []member) {
	var end uint32
	for i, m := range sorted {
		if sorted[i].Nested = m.Location.EndLine <= end; !m.Kind.IsSymbol() && m.Kind != graph.Namespace {
			end = max(end, m.Location.EndLine)
		}
	}
}

func firstMembers(q *query.Query, all []member, what string) []member {
	if len(all) > maxRelated {
		q.Warn("Of %d %s, only the first %d are listed; the search finds the rest.", len(all), what, maxRelated)
	}
	return all[:min(len(all), maxRelated)]
}
