package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// call is one message of a sequence, with those that its callee then sends.
type call struct {
	wired      graph.Via
	callee     graph.NodeID
	confidence graph.Confidence
	dynamic    bool
	times      int // in a row
	choices    int // the functions that its site may call, of which one runs
	calls      []*call
}

// sequence draws at most that many calls. Room goes to the nearer levels first, and a
// function's calls are shown once. Below the focus, harmless library calls are left out.
func (s *scene) sequence(room int) View {
	own := analysis.WithConstructors(s.Graph, *s.Focus)
	root := &call{callee: own[min(1, len(own)-1)], times: 1}
	expanded, omitted := set{}, 0
	var visited []graph.NodeID
	for level, depth := []*call{root}, 0; len(level) > 0 && depth < s.Depth; depth++ {
		var next []*call
		for _, c := range level {
			if expanded[c.callee] {
				continue
			}
			expanded[c.callee], visited = true, append(visited, c.callee)
			c.calls = s.callsInOrder(c.callee, depth == 0)
			all := len(c.calls)
			if all > room {
				c.calls = slices.DeleteFunc(c.calls, func(c *call) bool { return s.Node(c.callee).Kind == graph.Proxy && !s.marked(c.callee) })
			}
			if len(c.calls) > room && depth > 0 { // part of a body would pass for the whole
				c.calls = nil
			}
			c.calls = c.calls[:min(len(c.calls), room)]
			room, omitted, next = room-len(c.calls), omitted+all-len(c.calls), append(next, c.calls...)
		}
		level = next
	}

	t := &transcript{scene: s, view: View{Title: fmt.Sprintf("Calls from %s in source order, %s", s.name(*s.Focus), count(s.Depth, "level"))}, lanes: map[string]int{}}
	t.view.Nodes = []Node{{Label: "caller", Group: NoGroup, Role: External}}
	t.write(0, root, 0)
	if omitted > 0 {
		t.view.Notes = append(t.view.Notes, fmt.Sprintf("Left out for room: %s.", count(omitted, "call")))
	}
	if open := analysis.GapsOf(s.Graph, visited, graph.Forward, s.Filter).Unresolved; open > 0 {
		t.view.Notes = append(t.view.Notes, fmt.Sprintf("Left out: %s.", count(open, "unresolved call")))
	}
	return t.view
}

func (s *scene) callsInOrder(from graph.NodeID, withLibraries bool) []*call {
	var sites []*graph.Edge
	for e := range s.Out(from) {
		callee := s.Node(e.To)
		if e.Kind == graph.Calls && e.Confidence <= s.Filter.MinConfidence && s.admits(e.To) &&
			(callee.Kind != graph.Proxy || callee.IsExternal() && (withLibraries || s.marked(e.To))) {
			sites = append(sites, e)
		}
	}
	slices.SortStableFunc(sites, func(a, b *graph.Edge) int {
		return cmp.Or(cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
	})
	choices := map[graph.Span]int{}
	for _, e := range sites {
		if e.Via == graph.Written || e.Via == graph.ViaHTTP { // a framework runs all that it finds
			choices[e.Site]++
		}
	}
	var calls []*call
	for _, e := range sites {
		if last := len(calls) - 1; last >= 0 && calls[last].callee == e.To && calls[last].confidence == e.Confidence && calls[last].wired == e.Via {
			calls[last].times++
		} else {
			calls = append(calls, &call{callee: e.To, confidence: e.Confidence, dynamic: e.Dynamic && s.overridden(e.To), times: 1, choices: choices[e.Site], wired: e.Via})
		}
	}
	return calls
}

func (s *scene) overridden(method graph.NodeID) bool {
	for e := range s.Out(method) {
		if e.Kind == graph.Dispatches {
			return true
		}
	}
	return false
}

// transcript is a sequence under construction.
type transcript struct {
	*scene
	view  View
	lanes map[string]int
}

func (t *transcript) write(from int, c *call, depth int) {
	to, label := t.lane(c.callee)
	var remarks []string
	if c.times > 1 {
		remarks = append(remarks, fmt.Sprint(c.times, " sites"))
	}
	if c.wired != graph.Written {
		remarks = append(remarks, c.wired.String())
	}
	if c.choices > 1 && (c.wired == graph.Written || c.wired == graph.ViaHTTP) {
		remarks = append(remarks, fmt.Sprint("one of ", c.choices))
	}
	if c.dynamic {
		remarks = append(remarks, "or an override")
	}
	if c.confidence != graph.Certain {
		remarks = append(remarks, c.confidence.String())
	}
	callee := t.box(c.callee)
	if remarks = append(remarks, callee.Details...); remarks != nil {
		label += " – " + strings.Join(remarks, ", ")
	}
	lane := &t.view.Nodes[to]
	lane.Role, lane.Focus = max(lane.Role, callee.Role), lane.Focus || depth == 0
	t.view.Edges = append(t.view.Edges, Edge{From: from, To: to, Kind: graph.Calls, Confidence: c.confidence, Label: label, Depth: depth, Role: callee.Role})
	for _, next := range c.calls {
		t.write(to, next, depth+1)
	}
}

// lane returns the participant that receives a call, which is the callee's type or else its
// module, and the callee's name within it.
func (t *transcript) lane(callee graph.NodeID) (int, string) {
	n, owner := t.Node(callee), t.Node(t.typeOf(callee))
	key, box, name := n.File, Node{Kind: graph.Module, Label: clipPath(n.File), Group: NoGroup}, t.box(callee).Label
	switch {
	case n.File == "":
		key, box.Kind, box.Label = "", graph.Proxy, outside
	case owner.Kind.IsType():
		key, box.ID, box.Kind, box.Label, name = owner.ID, owner.ID, owner.Kind, t.name(t.typeOf(callee)), clip(n.Name)
	}
	if _, known := t.lanes[key]; !known {
		t.lanes[key], t.view.Nodes = len(t.view.Nodes), append(t.view.Nodes, box)
	}
	return t.lanes[key], name
}
