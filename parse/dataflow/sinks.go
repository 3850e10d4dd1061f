package dataflow

import (
	"maps"
	"math/bits"
	slashed "path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// unfollowed is the sink of data that goes to a call whose callee is only guessed.
const unfollowed = -1

// sinkAll sends the data of a call to the sinks that its models make of it, and reports whether there are any.
func (r *run) sinkAll(a *arguments) (isSink bool) {
	for _, m := range a.models {
		if m.Sink != 0 && r.holds(m, a) && (m.gate == nil || a.first(m.gate).hasTaints()) {
			isSink = r.sinkBy(m, a, sink{at: a.at, line: r.here.line, isGated: m.gate != nil}) && m.gate == nil || isSink
		}
	}
	return isSink
}

// splice sends the arguments that a library pastes into the statement that a method stands for. Each of
// some paths starts with the name of a parameter, or else with a field of the only one.
func (r *run) splice(paths []string, method *function, inputs []operand, a *arguments) {
	pasted := &arguments{call: a.call}
	for _, each := range paths {
		names := strings.Split(each, ".")
		at := slices.IndexFunc(method.body.parameters, func(p parameter) bool { return p.name == names[0] || p.label == names[0] })
		for i := range method.body.parameters {
			if v := inputs[i+1].value; i == at || at < 0 {
				for _, name := range names[index.OneIf(at >= 0):] {
					v = v.under(keyOf(name))
				}
				pasted.list = append(pasted.list, argument{operand: operand{value: v}})
			}
		}
	}
	r.sinkBy(splicing, pasted, sink{at: a.at, line: r.here.line})
}

var splicing = newModel(&flow.Model{Sink: flow.SQL, Takes: "*", Form: flow.AsWhole})

// sinkCallee sends what is called, if that may be the whole name of a function.
func (r *run) sinkCallee(a *arguments, callee operand) {
	if r.book.has(flow.CallsTexts) && r.file.Exprs[calleeOf(r.file, a.at)].Kind == ir.Name && callee.hasTaints() && strings.Trim(callee.spelling, hole) == "" {
		r.sinkBy(calling, &arguments{call: a.call, list: []argument{{operand: callee}}}, sink{at: a.at, line: r.here.line})
	}
}

var calling = newModel(&flow.Model{Modules: flow.AnyModule, Sink: flow.Eval, Takes: "0", Form: flow.AsMarkup})

// sinkReturn sends what the function at hand returns to the sinks that it would be, were the function a handler.
func (r *run) sinkReturn(id ir.ExprID, result *value) {
	if len(r.book.returns) == 0 || !result.hasTaints() || !r.mayHandle {
		return
	}
	a := &arguments{list: []argument{{operand: operand{value: result}, expr: id}}}
	for _, framework := range slices.Sorted(maps.Keys(r.book.returns)) {
		for _, m := range r.book.returns[framework] {
			if r.holds(m, a) && m.fitsTypes(func(c condition) bool { return slices.ContainsFunc(r.body.traits, c.Type.Matches) }) {
				r.sinkBy(m, a, sink{at: id, line: r.here.line, framework: framework})
			}
		}
	}
}

// sinkAssigned applies the model of an assignment to a member, and returns what is stored.
func (r *run) sinkAssigned(m *model, target ir.ExprID, stored *value) *value {
	a := &arguments{list: []argument{{operand: operand{value: stored}, expr: r.file.StoreTo(target).Value}}}
	if !r.holds(m, a) {
		return stored
	}
	r.sinkBy(m, a, sink{at: target, line: r.here.line})
	r.now.sendsData = r.now.sendsData || m.Does == flow.SendsData
	return stored.labelled(m.Label)
}

func (r *run) sinkBy(m *model, a *arguments, at sink) (isSink bool) {
	taken := a.in(m.takes)
	at.probes, at.firstLine = m.Probes, min(r.firstLine, at.line)
	for classes := m.Sink; classes != 0 && len(taken) > 0; classes &= classes - 1 {
		if at.class = graph.FlowClass(bits.TrailingZeros32(uint32(classes))); at.class == graph.HTMLFlow && r.writesData() {
			continue
		}
		i := slices.Index(r.found.sinks, at)
		if r.work += len(r.found.sinks) / 16; i < 0 {
			i, r.found.sinks = len(r.found.sinks), append(r.found.sinks, at)
		}
		s := sinking{r, destination{sink: int32(i) + 1}, m.isInferred}
		if s.take(m, taken); at.isGated {
			s.to.isGate = true
			s.sink(a.first(m.gate).value, noPart, 0)
		}
	}
	return len(taken) > 0
}

// writesData reports whether what the code at hand prints is known to be no HTML.
func (r *run) writesData() bool {
	return r.now.sendsData || r.file.Language.IsTemplate() && r.book.merged.PlainFiles.Matches(slashed.Base(r.file.Path))
}

// sinking is the sending of some values to one sink.
type sinking struct {
	*run
	to         destination
	isInferred bool
}

func (s sinking) take(m *model, taken []argument) {
	switch m.Form {
	case flow.AsCommand:
		s.command(taken)
		return
	case flow.AsFormat:
		s.sink(s.format(taken[0].value, taken[1:]), anyPart, 0)
		return
	}
	for _, arg := range taken {
		switch m.Form {
		case flow.AsText:
			s.sink(arg.value, ownItems, 0)
		case flow.AsBody:
			s.sink(arg.value, noPart, 0)
		case flow.AsMarkup:
			s.sink(arg.value, noPart, flow.Opaque)
		case flow.AsFilter:
			s.filter(arg.value, m)
		default:
			s.sink(arg.value, anyPart, 0)
		}
	}
}

// sink sends those parts of a value that count.
func (s sinking) sink(v *value, counted depth, unless flow.Harm) {
	to := s.to
	to.depth, to.unless = counted, unless
	for _, t := range v.get().taints {
		if t.mark.sets&(unless|1<<s.found.sinks[to.sink-1].class) != 0 {
			continue
		}
		if s.isInferred {
			t.confidence = max(t.confidence, graph.Inferred)
		}
		o := outflow{taint: t, to: to}
		for _, p := range v.parts {
			if p.key != anyKey && t.form == itself {
				o.except = append(o.except, p.key)
			}
		}
		s.emit(o)
	}
	for _, p := range v.get().parts {
		if counted == anyPart || counted == ownItems && (p.key == anyKey || v.items > 0) {
			s.sink(p.value, counted, unless)
		}
	}
	if v.get().isCut {
		s.found.cut = "a value has too many sources"
	}
}

// filter sends the parts of a query that may be objects, and all that is under a key whose value is run.
func (s sinking) filter(v *value, m *model) {
	s.sink(tainted(v.get().taints...), anyPart, flow.Textual|flow.Opaque)
	for _, p := range v.get().parts {
		isAt := func(places []place) bool {
			return slices.ContainsFunc(places, func(at place) bool { return keyOf(at.name).is(p.key) })
		}
		if isAt(m.key) {
			s.sink(p.value, anyPart, 0)
		} else if !isAt(m.into) {
			s.filter(p.value, m)
		}
	}
}

// command sends a program and its arguments. An argument of a fixed program that is no shell counts only if it may be an option.
func (s sinking) command(taken []argument) {
	var words []*value
	for _, arg := range taken {
		items, _ := arg.elements()
		for i := 0; arg.get().items == 0; i++ {
			item, isListed := arg.find(keyAt(i))
			if !isListed {
				break
			}
			items = append(items, item)
		}
		if rest, isListed := arg.find(anyKey); isListed {
			items = append(items, rest)
		}
		if words = append(words, items...); len(arg.get().taints) > 0 || arg.get().parts == nil && arg.get().items == 0 {
			words = append(words, arg.sketchedAlone())
		}
	}
	var unless flow.Harm
	for i, word := range words {
		s.sink(word, anyPart, unless)
		program := strings.ToLower(slashed.Base(strings.ReplaceAll(word.get().spelling, `\`, "/")))
		switch isFixed := word.get().kind == text && !strings.ContainsAny(program, hole+" "); {
		case i > 0 && unless != 0 && word.get().spelling == "--" && word.isWhole(), i == 0 && isFixed && s.book.merged.Harmless.Matches(program):
			return
		case i == 0 && isFixed && !s.book.merged.Shells.Matches(program):
			unless = flow.Prefixed
		}
	}
}

// sketchedAlone returns v without its parts.
func (v *value) sketchedAlone() *value {
	return value{taints: v.get().taints, sketch: v.get().sketch}.seal()
}
