package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// action is a step of a sequence: a call with what its callee then does, an exit, or a construct.
type action struct {
	kind graph.StepKind
	arms []arm

	edge    *graph.Edge
	callee  graph.NodeID // the edge's target, or the one method that implements that
	choices int          // the functions that its site may call, of which one runs
	times   int          // in a row
	manner  string       // how it runs, if not at once
	body    []*action
	kept    bool
}

type arm struct {
	label   string
	isElse  bool
	actions []*action
}

// manners are the words that start a statement whose call does not run where it is written.
var manners = map[string]string{"defer": "deferred", "go": "concurrent"}

// scribe turns the outline of one function into actions.
type scribe struct {
	*scene
	lines    []string
	sites    map[[2]uint32][]*graph.Edge // by line and column
	deferred []*action
}

// actionsOf returns what a function does, in the order that it runs. What its outline
// lacks comes in the order of the source, but middleware first.
func (s *scene) actionsOf(n graph.NodeID, withLibraries bool) []*action {
	w := &scribe{scene: s, sites: map[[2]uint32][]*graph.Edge{}}
	var middleware, written []*graph.Edge
	for e := range s.Out(n) {
		switch callee := s.Node(e.To); {
		case e.Kind != graph.Calls || e.Confidence > s.Filter.MinConfidence || !s.shows(e.To):
		case callee.Kind == graph.Struct: // a literal, which runs no code
		case callee.Kind == graph.Proxy && (!callee.IsExternal() || !withLibraries && s.sinkAt(e) == ""):
		case e.Via == graph.ViaMiddleware:
			middleware = append(middleware, e)
		default:
			written = append(written, e)
			w.sites[startOf(e.Site)] = append(w.sites[startOf(e.Site)], e)
		}
	}
	var steps []graph.Step
	if s.Outline != nil && written != nil {
		if w.lines = s.linesOf(n); w.lines != nil { // a file that is withheld may have credentials in its conditions
			steps = s.Outline(s.Node(n))
		}
	}
	actions := append(w.calls(middleware), w.actions(steps)...)
	slices.SortStableFunc(written, func(a, b *graph.Edge) int {
		return cmp.Or(cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
	})
	for _, e := range written {
		actions = append(actions, w.callsAt(e.Site)...)
	}
	slices.Reverse(w.deferred)
	return append(actions, w.deferred...)
}

// linesOf returns the lines of a node's file, or nil if they cannot be read.
func (s *scene) linesOf(n graph.NodeID) []string {
	if s.Lines == nil {
		return nil
	}
	lines, _ := s.Lines(s.Node(n).File)
	return lines
}

func startOf(site graph.Span) [2]uint32 { return [2]uint32{site.Line, site.Col} }

// sinkAt returns the class of the sink that a call of a library is, or nothing.
func (s *scene) sinkAt(e *graph.Edge) string {
	for _, sink := range s.SinksIn(e.From) {
		if s.Node(e.To).ID == graph.ExternalPrefix+sink.Callee && (sink.Site.Line == 0 || sink.Site.Line <= e.Site.Line && e.Site.Line <= max(sink.Site.Line, sink.Site.EndLine)) {
			return sink.Class
		}
	}
	return ""
}

func (w *scribe) callsAt(site graph.Span) []*action {
	edges := w.sites[startOf(site)]
	delete(w.sites, startOf(site))
	return w.calls(edges)
}

// choice is what the calls have in common of which only one runs.
type choice struct {
	from graph.NodeID
	site graph.Span
	via  graph.Via
	hook string // a library calls each hook of the one object that it is handed
}

func (s *scene) choiceOf(e *graph.Edge) choice {
	c := choice{from: e.From, site: graph.Span{Line: e.Site.Line, Col: e.Site.Col}, via: e.Via}
	if e.Via == graph.ViaHook {
		c.hook = s.Node(e.To).Name
	}
	return c
}

func (w *scribe) calls(edges []*graph.Edge) (calls []*action) {
	choices := map[choice]int{}
	for _, e := range edges {
		choices[w.choiceOf(e)]++
	}
	for _, e := range edges {
		call := &action{edge: e, callee: e.To, times: 1}
		if e.Via == graph.Written || e.Via == graph.ViaHTTP || e.Via == graph.ViaHook { // else a framework runs all that it finds
			call.choices = choices[w.choiceOf(e)]
		}
		if overrides := w.overrides(e.To); e.Dynamic && len(overrides) == 1 && w.Node(e.To).Is(graph.Abstract) {
			call.callee = overrides[0]
		}
		calls = append(calls, call)
	}
	return calls
}

func (s *scene) overrides(method graph.NodeID) (found []graph.NodeID) {
	for e := range s.Out(method) {
		if e.Kind == graph.Dispatches && s.shows(e.To) {
			found = append(found, e.To)
		}
	}
	return found
}

func (w *scribe) mannerAt(line uint32) string {
	if line == 0 || int(line) > len(w.lines) {
		return ""
	}
	word, rest, _ := strings.Cut(strings.TrimSpace(w.lines[line-1]), " ")
	if strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "(") { // a variable or a function of that name
		return ""
	}
	return manners[word]
}

func (w *scribe) actions(steps []graph.Step) (actions []*action) {
	for i, step := range steps {
		own, manner := []*action{{kind: step.Kind}}, w.mannerAt(step.Site.Line)
		if step.Kind == graph.CallStep {
			if own = w.callsAt(step.Site); i+1 < len(steps) && steps[i+1].Site.Line == step.Site.Line { // an argument runs at once
				manner = ""
			}
		}
		for _, a := range step.Arms {
			own[0].arms = append(own[0].arms, arm{a.Condition, !a.Tested, w.actions(a.Steps)})
		}
		for _, a := range own {
			a.manner = manner
		}
		if manner == manners["defer"] {
			w.deferred = append(w.deferred, own...)
		} else {
			actions = append(actions, own...)
		}
	}
	return actions
}

// eachCall visits the calls of some actions, and not those of their callees.
func eachCall(actions []*action, visit func(*action)) {
	for _, a := range actions {
		if a.kind == graph.CallStep {
			visit(a)
		}
		for _, way := range a.arms {
			eachCall(way.actions, visit)
		}
	}
}

// pruned returns the calls that are kept, with repeats joined, and the constructs and exits that bear on them.
func pruned(actions []*action) (left []*action, hasCalls bool) {
	for _, a := range actions {
		switch last := len(left) - 1; {
		case a.kind == graph.CallStep && !a.kept:
		case a.kind == graph.CallStep && last >= 0 && left[last].kind == graph.CallStep && left[last].callee == a.callee && left[last].manner == a.manner &&
			left[last].edge.Confidence == a.edge.Confidence && left[last].edge.Via == a.edge.Via:
			left[last].times++
		case a.kind == graph.CallStep:
			a.body, _ = pruned(a.body)
			left, hasCalls = append(left, a), true
		case a.arms == nil:
			left = append(left, a)
		default:
			used := 0
			for i := range a.arms {
				var has bool
				if a.arms[i].actions, has = pruned(a.arms[i].actions); has {
					used = i + 1
				}
			}
			if a.arms = a.arms[:used]; used > 0 {
				left, hasCalls = append(left, a), true
			}
		}
	}
	return left, hasCalls
}
