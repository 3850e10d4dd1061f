package diagram

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diff"
)

// Since is a comparison whose later side is the graph that is drawn.
type Since struct {
	*diff.Comparison
	Base string // as the user named it
}

// What a picture of a change can hold at a page's width.
const readableChanges, readableRoutes, readableContext = 12, 4, 4

// edit is a definition that changed. Its nodes are of Before and of After, and one that it lacks is none.
type edit struct {
	was, now graph.NodeID
	role     Role
	detail   string
	weight   int
}

const none graph.NodeID = -1

// changeDrawing is a view of a change under construction.
type changeDrawing struct {
	*flowDrawing
	most int
	gone map[string]int // the boxes of what was removed or moved, by the id that it had
}

// change draws, as room allows: new flows, the definitions that changed, the entrypoints above those, and the calls that came and went.
func (s *scene) change(most int) View {
	d := &changeDrawing{s.newFlowDrawing("Changes since " + clip(s.Since.Base)), most, map[string]int{}}
	edits, tests := d.edits()
	d.addFlows(most/2, s.comfortable(most, readableSinks/3), "new flow")
	var drawn []edit
	for _, e := range edits {
		if _, has := d.boxes[flowBox{node: e.now}]; has || len(drawn) < s.comfortable(most, readableChanges) && len(d.view.Nodes) < most-most/4 {
			d.addEdit(e)
			drawn = append(drawn, e)
		}
	}
	context := len(d.view.Nodes) + s.comfortable(most, readableContext)
	for _, role := range []Role{Modified, Added} {
		for _, e := range drawn {
			if e.role == role {
				d.addCallees(e, min(context, most-most/8))
			}
		}
	}
	undrawn := 0
	for _, e := range drawn {
		undrawn += d.addCalls(e)
	}
	d.addRoutes(drawn)
	for _, e := range edits { // one that found no room may have come in as a route or a callee
		if _, has := d.boxes[flowBox{node: e.now}]; has && !slices.Contains(drawn, e) {
			d.addEdit(e)
			drawn = append(drawn, e)
		}
	}
	d.describeAll()
	switch {
	case len(edits) == 0 && tests == 0:
		d.view.note("No definition changed.")
	case len(drawn) < len(edits):
		d.view.note("%d of %s are drawn, the largest first.", len(drawn), count(len(edits), "change"))
	}
	if undrawn > 0 {
		d.view.note("Left out: %s of other code.", count(undrawn, "new or removed call"))
	}
	if tests > 0 {
		d.view.note("Left out: %s in tests.", count(tests, "change"))
	}
	return d.view
}

// edits lists what changed, the weightiest first. A type or a module stands for a change only if none of its file's functions does.
func (d *changeDrawing) edits() (edits []edit, tests int) {
	c, nodes := d.Since, d.Since.Definitions()
	for _, m := range nodes.Modified {
		e := edit{was: m.Was, now: m.Node, role: Modified, detail: "modified"}
		if m.Changes.Signature != nil {
			e.detail, e.weight = "new signature", 3
		}
		edits = append(edits, e)
	}
	for _, n := range nodes.Added {
		e := edit{was: none, now: n, role: Added, detail: "added", weight: 2}
		if was, moved := c.MovedFrom(n); moved {
			if e.was, e.role, e.detail = was, Modified, "was "+c.Before.Node(was).Name; c.Before.Node(was).Name == d.Node(n).Name {
				e.detail = "moved from " + briefPath(c.Before.Node(was).File)
			}
		}
		edits = append(edits, e)
	}
	for _, n := range nodes.Removed {
		if _, moved := c.MovedTo(n); !moved {
			edits = append(edits, edit{was: n, now: none, role: Removed, detail: "removed", weight: 2})
		}
	}
	for _, way := range c.Entrypoints().Added {
		if !slices.ContainsFunc(edits, func(e edit) bool { return e.now == way.Node }) {
			edits = append(edits, edit{was: none, now: way.Node, role: Route, detail: "new entrypoint"})
		}
	}
	var near set
	if d.Focus != nil {
		near = setOf(d.neighbourhood(new(selection)))
	}
	explained, formerTests := map[string]bool{}, findTestCode(c.Before)
	for _, e := range edits {
		if n := d.nodeOf(e); n.Kind.IsCallable() {
			explained[n.File] = true
		}
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		n := d.nodeOf(e)
		if !n.Kind.IsCallable() && explained[n.File] || d.excludes(n.File) || d.Folder != nil && !d.Folder.Has(n.File) || near != nil && !near[e.now] || d.subgraph != nil && !d.members[e.now] {
			return true
		}
		isTest := d.Filter.SkipTests && (e.now == none && formerTests.has(e.was) || e.now != none && d.tests.has(e.now))
		if isTest {
			tests++
		}
		return isTest
	})
	for i, e := range edits {
		came, went := d.callChanges(e)
		if edits[i].weight += len(came) + len(went) + min(int(d.nodeOf(e).Complexity)/2, 4); d.nodeOf(e).Is(graph.Generated) ||
			e.was != none && e.now != none && c.Before.Node(e.was).BodyHash == d.Node(e.now).BodyHash { // it only moved
			edits[i].weight = 0
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return b.weight - a.weight })
	return edits, tests
}

func (d *changeDrawing) nodeOf(e edit) *graph.Node {
	if e.now == none {
		return d.Since.Before.Node(e.was)
	}
	return d.Node(e.now)
}

// callees returns the surest hop to each callee of a node of either side, by the id that the callee has now.
func (d *changeDrawing) callees(g *graph.Graph, n graph.NodeID) map[string]analysis.Hop {
	hops := map[string]analysis.Hop{}
	if n == none || g.Node(n).Kind.IsType() {
		return hops
	}
	for _, next := range analysis.Neighbors(g, n, graph.Forward, analysis.Filter{MinConfidence: d.Filter.MinConfidence}) {
		id := g.Node(next.Node).ID
		if g != d.Graph {
			if now, moved := d.Since.MovedTo(next.Node); moved {
				id = d.Node(now).ID
			}
		}
		if g.Node(next.Node).Kind != graph.Proxy || d.dangerous[id] {
			hops[id] = next.Hops[0]
		}
	}
	return hops
}

// callChanges returns the ids of the callees that an edit gained and lost.
func (d *changeDrawing) callChanges(e edit) (came, went []string) {
	if e.role == Route {
		return nil, nil
	}
	before, after := d.callees(d.Since.Before, e.was), d.callees(d.Graph, e.now)
	only := func(own, other map[string]analysis.Hop) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(own)), func(id string) bool { _, has := other[id]; return has })
	}
	return only(after, before), only(before, after)
}

func (d *changeDrawing) addEdit(e edit) {
	at := len(d.view.Nodes)
	if n := d.nodeOf(e); e.now == none {
		d.gone[n.ID], d.view.Nodes = at, append(d.view.Nodes, Node{Kind: n.Kind, Label: clip(cmp.Or(graph.Member(n.ID), topLevel)), Group: d.view.frame(n.File)})
	} else {
		at = d.boxOf(flowBox{node: e.now})
	}
	box := &d.view.Nodes[at]
	if box.Role, box.Details = e.role, []string{clip(e.detail)}; e.now == none && d.Since.Before.EntrypointsAt(e.was) != nil {
		box.Details = append(box.Details, clip(entrypointDetail(d.Since.Before.EntrypointsAt(e.was))))
	}
}

// boxWithID returns the box of a callee. One that did not change gets a box while there are fewer than some.
func (d *changeDrawing) boxWithID(id string, most int) (int, bool) {
	if at, has := d.gone[id]; has {
		return at, true
	}
	found := d.WithID(id)
	if len(found) == 0 || !d.shows(found[0]) {
		return 0, false
	}
	if at, has := d.boxes[flowBox{node: found[0]}]; has || len(d.view.Nodes) >= most {
		return at, has
	}
	at := d.boxOf(flowBox{node: found[0]})
	if d.Node(found[0]).Kind == graph.Proxy {
		d.view.Nodes[at].Role = Sink
	}
	return at, true
}

func (d *changeDrawing) join(e Edge) {
	if e.From != e.To && len(d.view.Edges) < maxEdges-MaxNodes-1 && !slices.ContainsFunc(d.view.Edges, func(known Edge) bool { return known.From == e.From && known.To == e.To }) {
		d.view.Edges = append(d.view.Edges, e)
	}
}

// addCallees gives boxes, while there are fewer than some, to the unchanged code that an edit has begun or ceased to call. Accessors get none.
func (d *changeDrawing) addCallees(e edit, most int) {
	came, went := d.callChanges(e)
	hops := d.callees(d.Since.Before, e.was)
	maps.Copy(hops, d.callees(d.Graph, e.now))
	ids := slices.Concat(came, went)
	slices.SortStableFunc(ids, func(a, b string) int { return first(d.dangerous[a], d.dangerous[b]) })
	for _, id := range ids {
		h, found := hops[id], d.WithID(id)
		isGiven := e.role == Added && h.Site.Via == graph.ViaMiddleware // every new route has it
		if d.dangerous[id] && !d.hasFlowAt(e.now) || !d.dangerous[id] && !h.Dispatched() && h.Site.Kind == graph.Calls && len(found) > 0 && !d.isSlight(found[0]) && !isGiven {
			d.boxWithID(id, most)
		}
	}
}

// addCalls draws the calls of an edit to what is drawn, and counts those that came or went and lead to no box.
func (d *changeDrawing) addCalls(e edit) (undrawn int) {
	from := d.gone[d.nodeOf(e).ID]
	if e.now != none {
		from = d.boxes[flowBox{node: e.now}]
	}
	came, went := d.callChanges(e)
	for side, hops := range []map[string]analysis.Hop{d.callees(d.Graph, e.now), d.callees(d.Since.Before, e.was)} {
		for _, id := range slices.Sorted(maps.Keys(hops)) {
			h := hops[id]
			arrow := Edge{From: from, Kind: h.Site.Kind, Confidence: h.Confidence, Label: strings.TrimSpace(edgeLabel(h.Site.Kind, h.Confidence) + " " + viaLabel(h.Site.Via))}
			if slices.Contains([][]string{came, went}[side], id) {
				arrow.Accent = NewCall + Accent(side)
			} else if side == 1 {
				continue
			}
			var has bool
			if arrow.To, has = d.boxWithID(id, 0); has && (arrow.Accent != NoAccent || d.view.Nodes[arrow.To].Role != Plain) {
				d.join(arrow)
			} else if arrow.Accent != NoAccent && !h.Dispatched() && (!d.dangerous[id] || !d.hasFlowAt(e.now)) {
				undrawn++
			}
		}
	}
	return undrawn
}

func (d *changeDrawing) hasFlowAt(n graph.NodeID) bool {
	return slices.ContainsFunc(d.Flows, func(f graph.Flow) bool { return f.Sink.Node == n })
}

// addRoutes joins the nearest entrypoints to the changes that they lead to, first one for each change.
func (d *changeDrawing) addRoutes(edits []edit) {
	type approach struct {
		entry, changed, through graph.NodeID
		distance, turn          int
		confidence              graph.Confidence
	}
	changed, entries := set{}, set{}
	for _, e := range edits {
		changed[e.now] = true
	}
	var found []approach
	for _, e := range edits {
		if e.now == none {
			continue
		}
		if ways := d.EntrypointsAt(e.now); ways != nil {
			d.ways[e.now] = ways
		}
		walk, seen, turn := analysis.NewWalk(d.Graph, graph.Backward, d.Filter), set{e.now: true}, 0
		for queue := []approach{{entry: e.now, changed: e.now}}; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			walk.Hops(at.entry, func(h analysis.Hop) {
				from := h.Site.From
				if seen[from] || !d.shows(from) || d.registers(link{to: at.entry, kind: h.Site.Kind, confidence: h.Confidence, wired: h.Site.Via}) {
					return
				}
				next := approach{from, e.now, at.entry, at.distance + 1, turn, max(at.confidence, h.Confidence)}
				if seen[from] = true; changed[from] {
					found = append(found, approach{from, e.now, at.entry, next.distance, -1, next.confidence})
				} else if d.EntrypointsAt(from) != nil {
					found, entries[from], turn = append(found, next), true, turn+1
				} else {
					queue = append(queue, next)
				}
			})
		}
	}
	slices.SortStableFunc(found, func(a, b approach) int { return cmp.Or(a.turn-b.turn, a.distance-b.distance) })
	most, shown := min(d.most, len(d.view.Nodes)+d.comfortable(d.most, readableRoutes)), set{}
	for _, a := range found {
		_, has := d.boxes[flowBox{node: a.entry}]
		if !has && len(d.view.Nodes) >= most {
			continue
		}
		e := Edge{From: d.boxOf(flowBox{node: a.entry}), To: d.boxes[flowBox{node: a.changed}], Kind: graph.Calls, Confidence: a.confidence}
		if entries[a.entry] {
			shown[a.entry], d.ways[a.entry] = true, d.EntrypointsAt(a.entry)
		}
		if a.distance > 1 {
			if e.Label = "via " + clipTo(d.Node(a.through).Name, maxLabel/2); d.view.leads(e.From, e.To) {
				continue
			}
		}
		d.join(e)
	}
	if len(entries) > len(shown) {
		d.view.note("Left out: %s above these changes.", count(len(entries)-len(shown), "more entrypoint"))
	}
}

// leads reports whether arrows that were not removed lead from one box to another.
func (v View) leads(from, to int) bool {
	seen := map[int]bool{from: true}
	for queue := []int{from}; len(queue) > 0 && !seen[to]; queue = queue[1:] {
		for _, e := range v.Edges {
			if e.From == queue[0] && !seen[e.To] && e.Accent != GoneCall {
				seen[e.To], queue = true, append(queue, e.To)
			}
		}
	}
	return seen[to]
}
