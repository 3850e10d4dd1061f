package diff

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// NewFlow is a flow of After that Before lacks.
type NewFlow struct {
	ID          string
	AtKnownCall bool // Before makes the call at which it ends
}

// flowKey is what two flows must share to be one. Parts that are left zero do not count.
type flowKey struct {
	class    graph.FlowClass
	callee   string
	node     graph.NodeID // of Before
	spelling uint64
}

// NewFlows returns those of the flows of After that none of Before's became. A flow is followed
// through edits of its call, through moves, and into or out of a helper, and each has one successor
// at most. It is new if its data is less trusted than it was, or comes from a further entrypoint.
func (c *Comparison) NewFlows(before *graph.Flows, after []graph.Flow) (found []NewFlow) {
	handlers := map[graph.NodeID][]graph.NodeID{}
	for _, h := range c.handlers() {
		handlers[h.After] = append(handlers[h.After], h.Before)
	}
	isOld, isTaken := make([]bool, len(after)), make([]bool, len(before.Flows))
	for _, like := range []struct{ node, spelling bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		keyOf := func(s graph.FlowSink, node graph.NodeID) flowKey {
			k := flowKey{class: s.Class, callee: graph.LastSegment(s.Callee)}
			if like.node {
				k.node = node
			}
			if like.spelling {
				k.spelling = s.Spelling
			}
			return k
		}
		waiting := map[flowKey][]int{}
		for i, f := range before.Flows {
			if k := keyOf(f.Sink, f.Sink.Node); !isTaken[i] {
				waiting[k] = append(waiting[k], i)
			}
		}
		for i := range after {
			now := &after[i]
			k := keyOf(now.Sink, c.origin[now.Sink.Node])
			at := slices.IndexFunc(waiting[k][:min(len(waiting[k]), maxNamesakes)], func(j int) bool {
				was := &before.Flows[j]
				mayBe := like.node || like.spelling || c.origin[now.Sink.Node] == absent || c.fate[was.Sink.Node] == absent
				return !isOld[i] && mayBe && was.Origin <= now.Origin && c.feedersStay(was, now, handlers)
			})
			if at >= 0 {
				isOld[i], isTaken[waiting[k][at]] = true, true
				waiting[k][at] = waiting[k][0]
				waiting[k] = waiting[k][1:]
			}
		}
	}
	known := map[flowKey]bool{}
	for _, s := range before.Sinks {
		known[flowKey{class: s.Class, callee: s.Callee, node: s.Node}] = true
	}
	for i, f := range after {
		if was := c.origin[f.Sink.Node]; !isOld[i] {
			isSame := was != absent && c.Before.Node(was).BodyHash == c.After.Node(f.Sink.Node).BodyHash
			found = append(found, NewFlow{f.Sink.ID, f.Sink.Callee != graph.Returned && (isSame || known[flowKey{class: f.Sink.Class, callee: f.Sink.Callee, node: was}])})
		}
	}
	return found
}

// feedersStay reports whether each entrypoint that feeds a flow fed an earlier one, given the nodes of Before
// that each handler stands for. A flow that starts in middleware is no newer for one more route behind that.
func (c *Comparison) feedersStay(was, now *graph.Flow, handlers map[graph.NodeID][]graph.NodeID) bool {
	fed, source := map[graph.NodeID]bool{}, c.After.Node(now.Trace[0].Node).ID
	for _, e := range was.Entrypoints {
		fed[e.Node] = true
	}
	return was.EntrypointsCut || !slices.ContainsFunc(now.Entrypoints, func(e graph.Entrypoint) bool {
		return !slices.Contains(e.Middleware, source) && !slices.ContainsFunc(handlers[e.Node], func(n graph.NodeID) bool { return fed[n] })
	})
}
