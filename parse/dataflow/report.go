package dataflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// The bounds of one finding: its steps, its guards, and the facts and functions in which its entrypoints are sought.
const maxSteps, maxGuards, maxVisits = 60, 20, 20_000

// candidate is a sink of a function, with the best of the ways to it in all its variants.
type candidate struct {
	sink
	in  *function
	hit *hit
}

// candidatesIn returns the sinks of the variants of one function, each once, in the order of the code.
func (s *search) candidatesIn(variants []*function) (found []candidate) {
	at := map[sink]int{}
	for _, f := range variants {
		for i, each := range f.outcome.sinks {
			name := hitName{f, int32(i) + 1}
			if s.live[f.order] == 0 || each.framework != "" && !s.handles[handling{f, each.framework}] || each.isGated && !s.opened[name] {
				continue
			}
			known, isKnown := at[sink{at: each.at, class: each.class}]
			switch h := s.hits[name]; {
			case !isKnown:
				at[sink{at: each.at, class: each.class}], found = len(found), append(found, candidate{each, f, h})
			case found[known].hit == nil:
				found[known] = candidate{each, f, h}
			case h != nil:
				found[known].hit.offer(h.best, h.way, h.before...)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(a.line, b.line) })
	return found
}

// reportCut says so if a bound cut the work on some variant of a function.
func (s *search) reportCut(variants []*function) {
	for _, f := range variants {
		reason := f.outcome.cut
		if s.crowded[f] {
			reason = "it passes on too many kinds of data"
		}
		if reason != "" && s.touched[f] || (strings.HasSuffix(reason, "work") || reason == Fault) && s.live[f.order] != 0 {
			s.found.Cuts = append(s.found.Cuts, graph.Omission{Path: f.def.File.Path, Line: int(f.def.Decl().Span.Line), Reason: graph.BoundReached, Detail: reason})
			return
		}
	}
}

func (s *search) report() {
	seen, probes := map[uint64]int{}, map[string]bool{}
	for rest := s.wanted; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].def == rest[0].def {
			count++
		}
		variants := rest[:count]
		if rest = rest[count:]; slices.ContainsFunc(variants, func(f *function) bool { return s.live[f.order] != 0 }) {
			s.found.Reached = append(s.found.Reached, variants[0].node)
		}
		s.reportCut(variants)
		all, harmed := s.candidatesIn(variants), flow.Harm(0)
		for _, c := range all {
			if !c.probes && c.hit != nil {
				harmed |= 1 << c.class
			}
		}
		for _, c := range all {
			if c.probes && harmed&(1<<c.class) != 0 {
				continue
			}
			described := describe(c.in, c.sink)
			id := index.Mix(index.Mix(index.HashOf(s.graph.Node(c.in.node).ID), uint64(c.class)), described.Spelling)
			seen[id]++
			described.ID = fmt.Sprintf("%012x", index.Mix(id, uint64(seen[id]))>>16)
			if s.found.Sinks = append(s.found.Sinks, described); c.hit != nil {
				s.addFlow(described, c.hit)
				probes[described.ID] = c.probes
			}
		}
	}
	s.dropProbes(probes)
	for _, e := range s.leftOut {
		at := s.graph.Node(e.Node)
		s.found.Cuts = append(s.found.Cuts, graph.Omission{
			Path: at.File, Line: int(at.Span.Line), Reason: graph.BoundReached, Detail: "its input is local and it leads to too much code; add the origin local to examine it",
		})
	}
	slices.SortStableFunc(s.found.Flows, func(a, b graph.Flow) int {
		return cmp.Or(cmp.Compare(a.Sink.Class, b.Sink.Class), cmp.Compare(a.Confidence, b.Confidence), cmp.Compare(a.Origin, b.Origin),
			strings.Compare(s.graph.Node(a.Sink.Node).File, s.graph.Node(b.Sink.Node).File), cmp.Compare(a.Sink.Site.Line, b.Sink.Site.Line))
	})
	s.found.Unfollowed = slices.SortedFunc(maps.Keys(s.unfollowed), func(a, b graph.FlowStep) int {
		return cmp.Or(s.graph.Order(a.Node, b.Node), cmp.Compare(a.Line, b.Line))
	})
}

// dropProbes leaves out those of some sinks whose source also reaches one that does more.
func (s *search) dropProbes(isProbe map[string]bool) {
	type start struct {
		graph.FlowStep
		class graph.FlowClass
	}
	harms, dropped := map[start]bool{}, map[string]bool{}
	for _, f := range s.found.Flows {
		if !isProbe[f.Sink.ID] {
			harms[start{f.Trace[0], f.Sink.Class}] = true
		}
	}
	s.found.Flows = slices.DeleteFunc(s.found.Flows, func(f graph.Flow) bool {
		dropped[f.Sink.ID] = isProbe[f.Sink.ID] && harms[start{f.Trace[0], f.Sink.Class}]
		return dropped[f.Sink.ID]
	})
	s.found.Sinks = slices.DeleteFunc(s.found.Sinks, func(at graph.FlowSink) bool { return dropped[at.ID] })
}

func describe(f *function, at sink) graph.FlowSink {
	file, described := f.def.File, graph.FlowSink{Node: f.node, Class: at.class, Callee: graph.Returned, Spelling: spellingHash(f.def.File, at.at, 0)}
	if kind := file.Exprs[at.at].Kind; at.framework == "" && (kind == ir.Member || kind == ir.Index) {
		described.Callee = file.Spell(at.at)
	} else if at.framework == "" {
		described.Callee, described.Site = file.Spell(calleeOf(file, at.at)), graph.Span(f.body.calls[f.reading.ofExpr[at.at]-1].site)
	}
	if top := int32(f.def.Decl().Span.Line); described.Site.Line == 0 {
		described.Site = graph.Span{Line: uint32(top + at.firstLine), EndLine: uint32(top + at.line)}
	}
	for id := at.at; at.framework == "" && id != 0; {
		if line, col := file.LineCol(file.Positions[id]); line != 0 && (line < described.Site.Line || line == described.Site.Line && col < described.Site.Col) {
			described.Site.Line, described.Site.Col = line, col
		}
		if x := file.Exprs[id]; x.Kind.Operands()[0] == ir.ExprOperand && (x.Kind != ir.New || id != at.at) {
			id = x.X()
		} else {
			id = 0
		}
	}
	return described
}

// maxSpelledDepth is how much of a call its id depends on.
const maxSpelledDepth = 6

// spellingHash returns a hash of the names and constants of an expression.
func spellingHash(f *index.File, id ir.ExprID, depth int) uint64 {
	x := f.Exprs[f.Plain(id)]
	h := uint64(x.Kind)
	for i, operand := range [...]int32{x.A, x.B} {
		switch is := x.Kind.Operands()[i]; {
		case is == ir.StrOperand && operand >= 0:
			h = index.Mix(h, index.HashOf(f.Str(ir.Str(operand))))
		case depth == maxSpelledDepth:
		case is == ir.ExprOperand:
			h = index.Mix(h, spellingHash(f, ir.ExprID(operand), depth+1))
		case is == ir.ListOperand:
			for _, item := range f.List(ir.List(operand)) {
				h = index.Mix(h, spellingHash(f, item, depth+1))
			}
		}
	}
	return h
}

func (s *search) stepAt(at spot) graph.FlowStep {
	f := s.functions[at.function]
	return graph.FlowStep{Node: f.node, Line: uint32(max(1, int32(f.def.Decl().Span.Line)+at.line))}
}

func (s *search) addFlow(at graph.FlowSink, h *hit) {
	found := graph.Flow{Sink: at, Origin: h.best.origin, Confidence: h.best.confidence}
	var ways []*way
	w := h.way
	for ; w.from != nil; w = w.from.way {
		if len(ways) == maxSteps && w.early != nil {
			w, found.TraceCut = w.early, true
		}
		if ways = append(ways, w); isRequest(w.from.holds) { // the source is where the request is read
			break
		}
	}
	if w.source.Line != 0 {
		found.Trace = append(found.Trace, w.source)
	}
	for _, w := range slices.Backward(ways) {
		s.addSteps(&found, w.by.step, len(ways) > maxSteps/8 || h.way.length > maxSteps)
	}
	if len(found.Trace) > maxSteps {
		found.Trace, found.TraceCut = slices.Delete(found.Trace, maxSteps/2, len(found.Trace)-maxSteps/2), true
	}
	found.Entrypoints, found.EntrypointsCut = s.entrypointsBefore(h.before)
	s.found.Flows = append(s.found.Flows, found)
}

// addSteps adds a way to a trace. If that is long, the ways through helpers are left out.
func (s *search) addSteps(found *graph.Flow, last *step, isLong bool) {
	var steps []*step
	for each := last; each != nil; each = each.before {
		steps = append(steps, each)
	}
	add := func(to *[]graph.FlowStep, at graph.FlowStep) {
		if n := len(*to); n == 0 || (*to)[n-1].Line != at.Line || s.graph.Node((*to)[n-1].Node).File != s.graph.Node(at.Node).File {
			*to = append(*to, at)
		}
	}
	for _, each := range slices.Backward(steps) {
		at := s.stepAt(each.spot)
		if each.isGuard && len(found.Guards) < maxGuards && !slices.Contains(found.Guards, at) {
			found.Guards = append(found.Guards, at)
		}
		if !each.isGuard && s.functions[each.function].implementations == nil {
			add(&found.Trace, at)
		}
		if each.within != nil && isLong && each.within.length > maxSteps/8 {
			found.TraceCut = true
		} else if each.within != nil {
			s.addSteps(found, each.within, isLong)
		}
	}
}

// entrypointsBefore returns those whose input leads to some facts.
func (s *search) entrypointsBefore(facts []*fact) (found []graph.Entrypoint, isCut bool) {
	entries, seen := map[int]bool{}, map[*fact]bool{}
	var readers []*function
	anyEntry := facts[0].origin == graph.Local
	for stack := slices.Clone(facts); len(stack) > 0 && !isCut; isCut = len(seen) > maxVisits {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[f] {
			continue
		}
		seen[f], stack = true, append(stack, f.before...)
		for _, at := range f.entries {
			entries[at] = true
		}
		if readers = append(readers, f.handlers...); f.slot.kind == sourceSlot {
			readers, anyEntry = append(readers, s.functions[f.slot.owner]), anyEntry || f.holds == flow.PeerData
		}
	}
	for visited := map[*function]bool{}; len(readers) > 0 && !isCut; isCut = len(visited) > maxVisits {
		f := readers[len(readers)-1]
		if readers = readers[:len(readers)-1]; visited[f] {
			continue
		}
		visited[f] = true
		for _, caller := range s.callersOf(f) {
			if !f.isRegistered || !caller.isRegistered || caller.mayHandle { // a wrapper seems to call all that it wraps
				readers = append(readers, caller)
			}
		}
		for _, at := range s.entriesAt[f] {
			entries[at] = entries[at] || anyEntry || s.entries[at].origin() == graph.Remote
		}
	}
	for _, at := range slices.Sorted(maps.Keys(entries)) {
		if entries[at] {
			found = append(found, s.entries[at].Entrypoint)
		}
	}
	return found, isCut
}

func (s *search) callersOf(f *function) []*function {
	if s.callers == nil {
		s.callers = make([][]*function, len(s.wanted))
		for _, caller := range s.wanted {
			for _, callee := range s.calleesOf(caller) {
				if known := s.callers[callee.order]; s.live[caller.order] != 0 && (known == nil || known[len(known)-1] != caller) {
					s.callers[callee.order] = append(known, caller)
				}
			}
		}
	}
	return s.callers[f.order]
}
