package query

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
)

// FlowsTouching returns the flows that start at, pass through or end in some nodes, or in what these hold,
// each with the shortest trace that does. A library's function is touched by the flows that end at a call of it.
func (q *Query) FlowsTouching(sought session.FlowQuery, nodes []graph.NodeID) (*session.Flows, error) {
	g, touched := q.Graph, map[graph.NodeID]bool{}
	var calls []*graph.Edge
	var add func(graph.NodeID)
	add = func(n graph.NodeID) {
		if touched[n] {
			return
		}
		touched[n] = true
		for e := range g.Out(n) {
			if e.Kind == graph.Contains || e.Kind == graph.Dispatches {
				add(e.To)
			}
		}
	}
	for _, n := range nodes {
		switch node := g.Node(n); node.Kind {
		case graph.Proxy:
			calls = slices.AppendSeq(calls, g.In(n))
		case graph.Module:
			for _, each := range g.InFile(node.File) {
				add(each)
			}
		default:
			add(n)
		}
	}
	byLibrary := len(touched) == 0
	if !byLibrary {
		sought.Touching = func(n graph.NodeID) bool { return touched[n] }
	}
	found, err := q.State.Flows(q.ctx, sought)
	if err == nil && byLibrary {
		found.Keep(func(f *graph.Flow) bool {
			return slices.ContainsFunc(calls, func(e *graph.Edge) bool {
				return e.From == f.Sink.Node && f.Sink.Site.Line <= e.Site.Line && e.Site.Line <= f.Sink.Site.EndLine &&
					strings.HasSuffix(g.Node(e.To).ID, graph.LastSegment(f.Sink.Callee))
			})
		})
	}
	return found, err
}

// IsJoined reports whether the question crosses sessions, so that its graph is not its state's.
func (q *Query) IsJoined() bool { return q.joined != nil && len(q.joined.Members) > 1 }
