package diagram

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// What a sequence can hold at a page's width, and the number of calls past which accessors are noise.
const readableMessages, readableLanes, briefMessages = 22, 6, 12

// need is how much a call would be missed from a sequence.
type need uint8

const (
	libraryCall need = iota
	accessor
	ordinary
	toQuery // it leads to a query that a library generates
	toSink
)

// candidate is a call that a sequence may show.
type candidate struct {
	*action
	caller *candidate
	depth  int
	need   need
	worth  float64
}

// sequence draws at most that many calls. A function's calls are shown once. Below the
// focus, harmless library calls are left out.
func (s *scene) sequence(room int) View {
	const mostCandidates = 5000
	own := analysis.WithConstructors(s.Graph, *s.Focus)
	root := &action{edge: &graph.Edge{To: *s.Focus}, callee: own[min(1, len(own)-1)], times: 1, kept: true}
	if overrides := s.overrides(root.callee); len(overrides) == 1 && s.Node(root.callee).Is(graph.Abstract) {
		root.callee = overrides[0]
	}
	all, expanded := []*candidate{{action: root}}, set{}
	var visited []graph.NodeID
	for i := 0; i < len(all) && len(all) < mostCandidates; i++ {
		if c := all[i]; c.depth < s.Depth && !expanded[c.callee] && (i == 0 || s.inFolder(c.callee)) && c.edge.Via != graph.ViaMiddleware && c.edge.Via != graph.ViaTemplate {
			expanded[c.callee], visited = true, append(visited, c.callee)
			c.body = s.actionsOf(c.callee, i == 0)
			eachCall(c.body, func(a *action) { all = append(all, &candidate{action: a, caller: c, depth: c.depth + 1}) })
		}
	}
	t := &transcript{scene: s, view: View{Title: fmt.Sprintf("Calls from %s, %s", s.name(*s.Focus), count(s.Depth, "level"))}, lanes: map[string]int{}}
	if minor, other := s.choose(all[1:], root, room); other > 0 {
		t.view.note("Left out for room: %s.", count(minor+other, "lesser call"))
	} else if minor > 0 {
		t.view.note("Left out for room: %s of accessors and libraries.", count(minor, "call"))
	}
	if open := analysis.GapsOf(s.Graph, visited, graph.Forward, s.Filter).Unresolved; open > 0 {
		t.view.note("Left out: %s.", count(open, "unresolved call"))
	}
	root.body, _ = pruned(root.body)
	t.view.Nodes = []Node{{Label: "caller", Group: NoGroup, Role: External}}
	t.call(root, place{})
	return t.view
}

// fewChoices is how many callees of one site a long sequence draws. Of more, one stands for all.
const fewChoices = 2

// retelling is what some calls have in common, of which a long sequence needs only one: the
// many callees of one site, or the calls of one function that the focus does not write itself.
type retelling struct {
	choice
	callee graph.NodeID
	is     bool
}

func (s *scene) retellingOf(c *candidate) retelling {
	switch {
	case c.choices > fewChoices:
		return retelling{choice: s.choiceOf(c.edge), is: true}
	case (c.depth > 1 || c.edge.Via != graph.Written) && s.sinkAt(c.edge) == "":
		return retelling{callee: c.callee, is: true}
	}
	return retelling{}
}

// isInward reports whether a call below the focus stays within its participant, and so tells nothing of who talks to whom.
func (s *scene) isInward(c *candidate) bool {
	return c.depth > 1 && c.need < toSink && s.laneOf(c.callee) == s.laneOf(c.caller.callee)
}

// choose marks the calls to keep, each with those that lead to it, and counts the others.
func (s *scene) choose(calls []*candidate, root *action, room int) (minor, other int) {
	s.appraise(calls)
	slices.SortStableFunc(calls, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.need, a.need), first(a.depth == 1 && a.worth > 0, b.depth == 1 && b.worth > 0), cmp.Compare(b.worth, a.worth))
	})
	kept, lanes := 0, map[string]bool{s.laneOf(root.callee): true}
	told := map[retelling]bool{}
	for _, c := range calls {
		again := s.retellingOf(c)
		if again.is && told[again] && s.comfortable(room, briefMessages) < len(calls) || s.isInward(c) && s.comfortable(room, readableMessages) < len(calls) {
			continue
		}
		var chain []*candidate
		fresh := map[string]bool{}
		for above := c; !above.kept; above = above.caller {
			if chain = append(chain, above); !lanes[s.laneOf(above.callee)] {
				fresh[s.laneOf(above.callee)] = true
			}
		}
		most, mostLanes := s.comfortable(room, readableMessages), s.comfortable(room+1, readableLanes)
		if c.depth == 1 && kept < briefMessages { // a short sequence has room for the focus's own calls
			mostLanes++
		}
		if c.need == toSink || len(calls) <= briefMessages {
			most, mostLanes = room, room+1
		} else if c.need <= accessor && s.comfortable(room, briefMessages) < len(calls) {
			continue
		}
		if slices.ContainsFunc(chain[min(1, len(chain)):], func(link *candidate) bool { return link.choices > fewChoices && told[s.retellingOf(link)] }) {
			continue
		}
		if kept+len(chain) <= most && (len(fresh) == 0 || len(lanes)+len(fresh) <= mostLanes) {
			for _, link := range chain {
				link.kept, lanes[s.laneOf(link.callee)], told[s.retellingOf(link)] = true, true, true
			}
			kept += len(chain)
		}
	}
	for _, c := range calls {
		if !c.kept && c.need <= accessor {
			minor++
		} else if !c.kept {
			other++
		}
	}
	return minor, other
}

// appraise sets the need and the worth of each call.
func (s *scene) appraise(calls []*candidate) {
	var holders [2][]graph.NodeID
	for _, sink := range s.Sinks() {
		if holders[0] = append(holders[0], sink.Node); sink.Class != graph.DataSink {
			holders[1] = append(holders[1], sink.Node)
		}
	}
	needed := 0
	distance := [2]map[graph.NodeID]int{s.callersOf(holders[0]), s.callersOf(holders[1])}
	for _, c := range calls {
		n, callers := s.Node(c.callee), 0
		for e := range s.In(c.edge.To) {
			if e.Kind == graph.Calls && !s.tests.has(e.From) {
				callers++
			}
		}
		c.worth = float64(int(n.Complexity)+s.ownCalls(c.callee)+1) / float64(4+min(callers, 40)) / float64(c.depth)
		class := s.sinkAt(c.edge)
		switch {
		case c.edge.Via == graph.ViaMiddleware:
			c.need, c.worth = ordinary, 0
		case class == graph.DataSink:
			c.need = ordinary
		case class != "":
			c.need = toSink
		case distance[1][c.callee] > 0:
			c.need, c.worth = toSink, c.worth+1/float64(distance[1][c.callee])
		case distance[0][c.callee] > 0 || s.openFindings(c.callee) > 0:
			c.need = toQuery
		case n.Kind == graph.Proxy:
			c.need = libraryCall
		case s.isAccessor(c.callee) || n.Kind.IsType():
			c.need = accessor
		default:
			c.need = ordinary
		}
		if c.need >= toQuery {
			needed++
		}
	}
	for _, c := range calls { // where sinks are many, the label of the function that holds one is enough
		if needed > briefMessages/2 && c.depth > 1 && s.Node(c.callee).Kind == graph.Proxy {
			c.need = libraryCall
		}
	}
}

// ownCalls counts the calls that a function makes of the repository's code, and its overrides.
func (s *scene) ownCalls(n graph.NodeID) (calls int) {
	for e := range s.Out(n) {
		if e.Kind == graph.Calls && s.Node(e.To).Kind != graph.Proxy || e.Kind == graph.Dispatches {
			calls++
		}
	}
	return calls
}

// isAccessor reports whether a method does little more than get or set something.
func (s *scene) isAccessor(id graph.NodeID) bool {
	n := s.Node(id)
	return n.Is(graph.Getter) || n.Kind == graph.Method && !n.Is(graph.Abstract) && n.Complexity <= 3 && n.Span.EndLine-n.Span.Line < 9 && s.ownCalls(id) == 0 && !s.marked(id)
}

// isSlight reports whether a method is an accessor, or is declared for accessors alone.
func (s *scene) isSlight(n graph.NodeID) bool {
	if !s.Node(n).Is(graph.Abstract) {
		return s.isAccessor(n)
	}
	overrides := s.overrides(n)
	return overrides != nil && !slices.ContainsFunc(overrides, func(o graph.NodeID) bool { return !s.isAccessor(o) })
}

// callersOf returns what leads to some nodes by written calls, each with one more than its distance.
func (s *scene) callersOf(nodes []graph.NodeID) map[graph.NodeID]int {
	distance := map[graph.NodeID]int{}
	for _, n := range nodes {
		distance[n] = 1
	}
	for ; len(nodes) > 0; nodes = nodes[1:] {
		for e := range s.In(nodes[0]) {
			if (e.Kind == graph.Calls && e.Via != graph.ViaMiddleware || e.Kind == graph.Dispatches) && e.Confidence <= s.Filter.MinConfidence && distance[e.From] == 0 && s.shows(e.From) {
				distance[e.From], nodes = distance[nodes[0]]+1, append(nodes, e.From)
			}
		}
	}
	return distance
}

// transcript is a sequence under construction.
type transcript struct {
	*scene
	view  View
	lanes map[string]int
}

// place is where in a sequence an action stands.
type place struct {
	lane, depth int
	when        string // the innermost block of its function
}

func (t *transcript) block(kind BlockKind, label string, at place) {
	t.view.Blocks = append(t.view.Blocks, Block{Before: len(t.view.Edges), Depth: at.depth, Lane: at.lane, Kind: kind, Label: label})
}

// guards reports whether an action is a choice of one arm, which leaves.
func (a *action) guards() bool {
	if a.kind != graph.ChoiceStep || len(a.arms) != 1 {
		return false
	}
	last := a.arms[0].actions[len(a.arms[0].actions)-1]
	return last.kind != graph.CallStep && last.arms == nil
}

func (t *transcript) write(actions []*action, at place, isArm bool) {
	for i, a := range actions {
		switch rest := actions[i+1:]; {
		case a.kind == graph.CallStep:
			t.call(a, at)
		case a.arms == nil && isArm:
			t.block(Leave, map[graph.StepKind]string{graph.ReturnStep: "return", graph.RaiseStep: "fail", graph.SkipStep: "skip the rest"}[a.kind], at)
		case a.arms == nil:
		case a.guards() && !slices.ContainsFunc(actions[:i], (*action).guards) && !slices.ContainsFunc(rest, (*action).guards) &&
			slices.ContainsFunc(rest, func(a *action) bool { return a.kind == graph.CallStep }) && !slices.ContainsFunc(rest, func(a *action) bool { return a.manner != "" }):
			if last := rest[len(rest)-1]; !isArm && last.kind != graph.CallStep && last.arms == nil {
				rest = rest[:len(rest)-1]
			}
			t.construct(&action{kind: a.kind, arms: []arm{a.arms[0], {isElse: true, actions: rest}}}, at)
			return
		default:
			t.construct(a, at)
		}
	}
}

// secondOperand matches the text that a branch has where an operator may skip it.
var secondOperand = regexp.MustCompile(`^(&&|\|\||\?[?:]|and\b|or\b)`)

func (t *transcript) construct(a *action, at place) {
	const longest = 44
	if a.kind == graph.TryStep && len(a.arms) == 1 {
		t.write(a.arms[0].actions, at, false)
		return
	}
	var skipped []string // the conditions of arms that show nothing
	opened := false
	for i, way := range a.arms {
		kind, label := Alt, cmp.Or(strings.Join(strings.Fields(way.label), " "), "in some cases")
		switch {
		case a.kind == graph.LoopStep:
			kind, label = Loop, cmp.Or(strings.Join(strings.Fields(way.label), " "), "repeatedly")
		case a.kind == graph.ClosureStep:
			kind, label = Opt, cmp.Or(a.manner, "callback")
		case a.kind == graph.TryStep && i == 0:
			label = "try"
		case way.isElse && a.kind == graph.TryStep:
			label = "on failure"
		case way.isElse:
			label = "otherwise"
		case secondOperand.MatchString(label):
			label = "if needed"
		}
		shows := false
		if eachCall(way.actions, func(*action) { shows = true }); !shows && a.kind == graph.ChoiceStep {
			skipped = append(skipped, label)
			continue
		} else if !shows && i > 0 {
			continue
		}
		if label == at.when && label == "if needed" && len(a.arms) == 1 { // one more operator of the same expression
			t.write(way.actions, at, true)
			return
		}
		if way.isElse && skipped != nil {
			label = "unless " + strings.Join(skipped, ", ")
		}
		if opened {
			kind = Else
		}
		if runes := []rune(label); len(runes) > longest {
			label = string(runes[:longest-1]) + "…"
		}
		opened = true
		t.block(kind, label, at)
		t.write(way.actions, place{at.lane, at.depth, label}, a.kind != graph.ClosureStep)
	}
	t.block(End, "", at)
}

func (t *transcript) call(c *action, at place) {
	to, label := t.lane(c.callee)
	var remarks []string
	remark := func(holds bool, text string) {
		if holds {
			remarks = append(remarks, text)
		}
	}
	remark(c.times > 1, fmt.Sprint(c.times, " sites"))
	remark(c.manner != "", c.manner)
	remark(c.edge.Via != graph.Written, c.edge.Via.String())
	remark(c.choices > 1, fmt.Sprint("one of ", c.choices))
	remark(c.edge.Dynamic && c.callee == c.edge.To && t.overrides(c.callee) != nil, "or an override")
	remark(c.edge.Confidence == graph.Uncertain, c.edge.Confidence.String())
	callee := t.box(c.callee)
	if class := t.sinkAt(c.edge); t.Node(c.callee).Kind == graph.Proxy {
		if callee.Role = External; class == graph.DataSink {
			callee.Details = []string{query}
		} else if class != "" {
			callee.Role, callee.Details = Sink, []string{class}
		}
	} else if callee.Role == Sink && slices.ContainsFunc(c.body, func(a *action) bool { return a.kind == graph.CallStep && t.sinkAt(a.edge) != "" }) {
		callee.Role, callee.Details = Plain, nil // the call that it makes says so
	}
	if remarks = append(remarks, callee.Details...); remarks != nil {
		label += " – " + strings.Join(remarks, ", ")
	}
	lane := &t.view.Nodes[to]
	lane.Role, lane.Focus = max(lane.Role, callee.Role), lane.Focus || at.depth == 0
	t.view.Edges = append(t.view.Edges, Edge{From: at.lane, To: to, Kind: graph.Calls, Confidence: c.edge.Confidence, Label: label, Depth: at.depth, Role: callee.Role, When: at.when})
	t.write(c.body, place{lane: to, depth: at.depth + 1}, false)
}

// laneOf returns the key of the participant that receives a call: the callee's type, or else its module.
func (s *scene) laneOf(callee graph.NodeID) string {
	if owner := s.Node(s.typeOf(callee)); owner.Kind.IsType() {
		return owner.ID
	}
	return s.Node(callee).File
}

// lane returns that participant, and the callee's name within it.
func (t *transcript) lane(callee graph.NodeID) (int, string) {
	n, owner, key := t.Node(callee), t.Node(t.typeOf(callee)), t.laneOf(callee)
	box, name := Node{Kind: graph.Module, Label: clip(briefPath(n.File)), Link: t.linkTo(n.File, 0), Group: NoGroup}, t.box(callee).Label
	switch {
	case n.File == "":
		box.Kind, box.Label, name = graph.Proxy, "libraries", clipTo(path.Base(name), maxLabel*2/3)
	case owner.Kind.IsType():
		box.ID, box.Kind, box.Label, box.Link, name = owner.ID, owner.Kind, t.name(t.typeOf(callee)), t.linkTo(owner.File, owner.Span.Line), clip(n.Name)
	}
	if _, known := t.lanes[key]; !known {
		t.lanes[key], t.view.Nodes = len(t.view.Nodes), append(t.view.Nodes, box)
	}
	return t.lanes[key], name
}
