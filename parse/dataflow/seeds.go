package dataflow

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// liveness says which entries lead to a function.
type liveness uint8

const (
	fromAny liveness = 1 << iota
	fromRemote
	fromTouching
	fromVariablePath // shifted by a choice
)

// choice says how much of a request's path its sender can choose.
type choice uint8

const (
	fixedPath  choice = iota
	laterParts        // it stays a local URL
	wholePath
)

// choiceIn returns that of an entry whose handler has some book.
func choiceIn(e *entry, b *book) choice {
	open := converted.ReplaceAllStringFunc(e.Path, func(part string) string {
		if m := converted.FindStringSubmatch(part); b.isPlain(m[1] + m[4]) {
			return "0"
		}
		return part
	})
	switch first := strings.IndexAny(open, "<{:*…(["); {
	case open == "" || first >= 0 && strings.Trim(open[:first], "/^") == "":
		return wholePath
	case first >= 0:
		return laterParts
	}
	return fixedPath
}

// enliven marks a function, and all that it leads to.
func (s *search) enliven(start *function, how liveness) {
	for stack := []*function{start}; len(stack) > 0; {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; f.isWanted && s.live[f.order]|how != s.live[f.order] {
			s.live[f.order] |= how
			stack = append(stack, s.calleesOf(f)...)
		}
	}
}

func (s *search) calleesOf(f *function) []*function {
	if s.MinConfidence == graph.Uncertain && f.guessed != nil {
		return slices.Concat(f.callees, f.guessed)
	}
	return f.callees
}

// seed makes the facts that hold from the start.
func (s *search) seed() {
	for i := range s.entries {
		e := &s.entries[i]
		how := fromAny
		if s.Touching(e.Node) {
			how |= fromTouching
		}
		if e.origin() == graph.Remote {
			if how |= fromRemote; e.handlers > 0 {
				how |= fromVariablePath << choiceIn(e, e.functions[0].book)
			}
		}
		s.found.Entrypoints++
		all, own := e.functions, e.handlers
		if at := s.functionAt(e.Node); at != nil {
			s.enliven(at, how)
			s.entriesAt[at] = append(s.entriesAt[at], i)
		}
		for position, f := range all {
			if s.enliven(f, how); f.outcome == nil {
				continue
			}
			s.entriesAt[f] = append(s.entriesAt[f], i)
			if position >= own || !s.isOwnJob(e) && !checksCaller(e) {
				s.seedInputs(i, f, position >= own)
			}
			if position < own {
				s.handles[handling{f, e.Framework}] = true
				continue
			}
			for _, later := range all {
				s.handOver(f, later)
			}
		}
	}
	for _, f := range s.wanted {
		s.index(f, f.outcome.outflows, nil)
	}
}

// isOwnJob reports whether an entry is a job that the repository itself starts. It then has only what it is given there.
func (s *search) isOwnJob(e *entry) bool {
	if e.Trust == graph.SemiTrustedExternal && !e.Configured {
		for edge := range s.graph.In(e.Node) {
			if edge.Via == graph.ViaJob && !s.graph.Node(edge.From).Is(graph.Test) {
				return true
			}
		}
	}
	return false
}

// checksCaller reports whether an entry is a contract's function that changes nothing unless its caller has some right.
func checksCaller(e *entry) bool {
	return e.Contract != nil && len(e.Contract.Unguarded) == 0 && !e.Configured
}

// converted finds a part of a route's path that has a type: `<int:id>`, `{id:int}`.
var converted = regexp.MustCompile(`<(\w+):(\w+)>|\{(\w+):(\w+)`)

// isInPath reports whether a parameter may be given a part of a route's path.
func isInPath(e *entry, p parameter) bool {
	isOpen := e.Path == "" || strings.ContainsAny(strings.ReplaceAll(e.Path, "(?", ""), "(…")
	return isOpen || strings.Contains(e.Path, p.name) || p.flags&(ir.Variadic|ir.KeywordRest) != 0 && strings.ContainsAny(e.Path, "<{")
}

// heldAt returns what an entry gives to the parameter of a function at a position.
func heldAt(e *entry, f *function, position int, isMiddleware bool) flow.Source {
	p := f.body.parameters[position]
	isRequest := p.holds == flow.TheRequest || p.holds == flow.TheOpenRequest
	listed := f.book.parameters[e.Framework]
	switch {
	case len(listed) > 0 && listed[0] == flow.PathPart:
		if !isRequest && !e.Configured && !isInPath(e, p) {
			return 0
		} else if isRequest {
			return p.holds
		}
	case listed != nil && p.holds != 0 && !p.isAnnotated && !isMiddleware && (!isRequest || position != 0):
		return listed[min(position, len(listed)-1)]
	case isRequest:
		return p.holds
	case e.Configured && e.Framework == "" && p.flags&ir.Receiver == 0 && !p.isPlain:
		return flow.RemoteData
	case f.book.has(flow.PassesRequestFirst) && e.Method != "" && !p.isAnnotated:
		if position == 0 && p.holds != 0 {
			return flow.TheRequest
		}
		return 0
	case isMiddleware && (p.flags&(ir.Variadic|ir.KeywordRest) != 0 || !p.isTyped):
		return 0
	}
	for _, m := range converted.FindAllStringSubmatch(e.Path, -1) {
		if m[2] == p.name && f.book.isPlain(m[1]) || m[3] == p.name && f.book.isPlain(m[4]) {
			return 0
		}
	}
	if p.holds == flow.RemoteData && !p.isTyped && (strings.Contains(e.Path, p.name+">") || strings.Contains(e.Path, "{"+p.name+"}")) {
		return flow.RemoteText
	}
	return p.holds
}

func (s *search) seedInputs(at int, f *function, isMiddleware bool) {
	e := &s.entries[at]
	add := func(number int, where path, holds flow.Source, line uint32) {
		if f.outcome.leaks&leakOf(number) != 0 || isMiddleware {
			known := factName{slot: slot{kind: inputSlot, owner: f.key, number: int32(number)}, path: where, holds: holds, origin: e.origin(), choice: choiceIn(e, f.book)}
			known.isTouching = s.Touching(e.Node)
			if seeded := s.add(known, nil, &way{source: graph.FlowStep{Node: f.node, Line: line}}); seeded != nil {
				seeded.entries = append(seeded.entries, at)
			}
		}
	}
	for position, p := range f.body.parameters {
		if holds := heldAt(e, f, position, isMiddleware); holds != 0 {
			add(position+1, path{}, holds, p.line)
		}
	}
	if e.origin() == graph.Remote && f.def.IsMember() {
		for _, name := range f.book.merged.Request.Names.List() {
			add(0, path{keyOf(name)}, f.book.requestNamed(name), f.def.Decl().Span.Line)
		}
		for _, field := range f.body.bound {
			add(0, path{field}, flow.RemoteData, f.def.Decl().Span.Line)
		}
		for _, name := range f.book.own[e.Framework].List() {
			add(0, path{keyOf(name)}, flow.RemoteText, f.def.Decl().Span.Line)
		}
	}
}

// handOver lets a handler see what its middleware has stored in the request, in the response and in their common receiver.
// That goes through one slot for each input of the middleware, so the work grows with the handlers and the parts, not with their product.
func (s *search) handOver(middleware, handler *function) {
	if pair := [2]*function{middleware, handler}; middleware == handler || s.handedOver[pair] {
		return
	}
	isFirst := !s.handedOver[[2]*function{middleware}]
	s.handedOver[[2]*function{middleware, handler}], s.handedOver[[2]*function{middleware}] = true, true
	isRequest := func(p parameter) bool { return p.holds == flow.TheRequest || p.holds == flow.TheOpenRequest }
	for _, c := range middleware.outcome.changes {
		left, to := slot{kind: handedSlot, owner: middleware.key, number: int32(c.input)}, c.input
		if isFirst {
			r := s.newRun(middleware)
			for _, p := range c.value.get().parts {
				r.send(destination{slot: left}, []key{p.key}, p.value)
			}
			s.index(middleware, r.found.outflows, nil)
		}
		if at := slices.IndexFunc(handler.body.parameters, isRequest); to > 0 && at >= 0 && isRequest(middleware.body.parameters[to-1]) {
			to = at + 1
		}
		onward := outflow{taint: taint{trail: trail{from: left}}, to: destination{slot: slot{kind: inputSlot, owner: handler.key, number: int32(to)}}}
		s.index(middleware, []outflow{onward}, handler)
	}
}

// index files some outflows of a function by where they come from, and seeds the sources that they read.
func (s *search) index(f *function, outflows []outflow, handler *function) {
	how := s.live[f.order]
	for i := range outflows {
		from := outflows[i].from
		readsLocal := from.kind == sourceSlot && flow.Source(from.number) == flow.LocalData
		if how == 0 && (!readsLocal || f.def.ID != 0) {
			continue
		}
		if from.kind == inputSlot || from.kind == sourceSlot {
			from.owner = f.key
		}
		s.outflows[from], s.room = append(s.outflows[from], placed{f, &outflows[i], handler, outflows[i].object()[0]}), s.room+roomPerOutflow
		if known := (factName{slot: from, holds: flow.Source(from.number), choice: choice(max(0, bits.Len8(uint8(how/fromVariablePath))-1)), isTouching: how&fromTouching != 0}); readsLocal {
			known.origin = graph.Local
			s.add(known, nil, &way{})
		} else if from.kind == sourceSlot && (how&fromRemote != 0 || known.holds == flow.PeerData) {
			s.add(known, nil, &way{})
		}
	}
}
