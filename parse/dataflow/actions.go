package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// from returns the data that the action of a model is about.
func (r *run) from(m *model, a *arguments) []argument {
	if m.from != nil {
		return a.in(m.from)
	}
	return a.in([]place{{position: theReceiver}, {position: everyArgument}})
}

// into returns what the action of a model changes.
func into(m *model, a *arguments) operand {
	if m.into != nil {
		return a.first(m.into)
	}
	return a.receiver
}

// act carries out the action of a model.
func (r *run) act(m *model, a *arguments) (result operand) {
	if m.Source != 0 && m.Does != flow.Reads {
		a.receiver, a.hasReceiver = operand{value: whole(slotOf(m.Source), nil).passed(r.here)}, true
	}
	from := r.from(m, a)
	var subject operand
	if len(from) > 0 {
		subject = from[0].operand
	}
	switch {
	case m.isSanitizer:
		return r.sanitize(m, a, from)
	case m.Does >= flow.Labels:
		return r.declare(m, a)
	case m.Does >= flow.Equals:
		return r.check(m, a, subject)
	case m.Does >= flow.Concatenates:
		result = r.actOnText(m, a, from, subject)
	case m.Does >= flow.Collects:
		result = r.actOnItems(m, a, from, subject)
	default:
		result = r.actOnWhole(m, a, from, subject)
	}
	if done := (mark{sets: m.Cleans, clears: m.Undoes}); m.Does == flow.Passes && m.into != nil {
		result.value = result.withPart(keyAt(m.into[0].position), result.marked(done))
	} else {
		result.value = result.marked(done).labelled(m.Label)
	}
	return result
}

// sanitize runs one of the repository's own sanitizers. One that names an argument, and whose result is not used, cleans that itself.
func (r *run) sanitize(m *model, a *arguments, from []argument) operand {
	rest := slices.DeleteFunc(a.in([]place{{position: theReceiver}, {position: everyArgument}}), func(arg argument) bool {
		return slices.ContainsFunc(from, func(cleaned argument) bool { return cleaned.expr == arg.expr })
	})
	for _, arg := range from {
		if m.from != nil && r.isDropped(a.at) {
			r.clean([]cleaning{{arg.at, mark{sets: m.Cleans}}})
		}
	}
	return operand{value: join(r.madeOf(from, a).marked(mark{sets: m.Cleans}), r.madeOf(rest, a))}
}

func (r *run) madeOf(from []argument, a *arguments) *value {
	var taints []taint
	for _, arg := range from {
		if arg.expr == -1 {
			taints = arg.addDerived(taints, a.method)
		} else {
			taints = arg.addDerived(taints, 0)
		}
	}
	return tainted(taints...)
}

func (r *run) actOnWhole(m *model, a *arguments, from []argument, subject operand) operand {
	switch m.Does {
	case flow.Passes:
		data := r.madeOf(from, a)
		return operand{value: join(data, r.callBack(a, data).derive(0))}
	case flow.Reflects:
		return operand{value: r.madeOf(from, a).mapped(func(t taint) taint { t.enclosure = t.enclosure.in(noField); return t })}
	case flow.Keeps:
		if m.Cleans|m.Undoes != 0 {
			subject.at = subject.at.view()
		}
		r.callBack(a, subject.under(anyKey))
		return subject
	case flow.Converts:
		converted := r.madeOf(from, a).marked(mark{sets: flow.Textual})
		if len(from) == 1 && subject.get().kind == text {
			converted = converted.sketched(subject.sketch).unsure()
		}
		if len(from) > 1 {
			return operand{value: converted}
		}
		return operand{value: converted, at: subject.at.view()}
	case flow.Reads:
		if m.Sources != nil {
			return operand{value: r.readSeveral(m.Sources, a)}
		}
		source := whole(slotOf(m.Source), nil).passed(r.here)
		if r.callBack(a, source); m.into != nil {
			r.fill(a.first(m.into), source)
		}
		return operand{value: source}
	case flow.Halts:
		r.now = nil
	default:
		if r.callBack(a, nil); a.receiver.get().isListener {
			r.callFunctions(a.receiver.functions, r.madeOf(a.list, a).passed(r.here))
		}
	}
	return operand{}
}

// readSeveral returns a tuple of some sources, and gives them to the callbacks of a call.
func (r *run) readSeveral(sources []flow.Source, a *arguments) *value {
	var items []*value
	for _, s := range sources {
		items = append(items, whole(slotOf(s), nil).passed(r.here))
	}
	for _, arg := range a.list {
		r.callFunctions(arg.get().functions, items...)
	}
	return listOf(items...)
}

// namesCleaner reports whether an argument names a library's function that gives nothing of its data: `map(int, texts)`.
func (r *run) namesCleaner(arg argument) bool {
	name := r.file.LastName(arg.expr)
	if arg.get().kind == text {
		name = arg.spelling
	}
	return !arg.hasTaints() && slices.ContainsFunc(slices.Concat(r.book.ofModules[name], r.book.byName[strings.ToLower(name)]), func(m *model) bool { return m.Does == flow.Drops })
}

func (r *run) save(a *arguments, from []argument) {
	for _, arg := range from {
		if arg.name != "" {
			r.storeInRecord(a.record, arg.key(), arg.value)
		} else {
			r.storeInRecords(a.record, arg.value)
		}
	}
}

func (r *run) actOnText(m *model, a *arguments, from []argument, subject operand) operand {
	switch m.Does {
	case flow.Concatenates:
		return operand{value: r.book.concatenated(valuesOf(from)...)}
	case flow.Writes:
		if m.key != nil {
			return r.writeTo(into(m, a), r.format(a.first(m.key).value, from))
		}
		return r.writeTo(into(m, a), valuesOf(from)...)
	case flow.Formats:
		return operand{value: r.format(a.first(m.key).value, from)}
	case flow.JoinsBy:
		items, known := subject.elements()
		if !known || len(subject.taints) > 0 {
			first, isListed := subject.find(keyAt(0))
			if items = []*value{subject.under(anyKey)}; isListed && !first.hasTaints() {
				items = []*value{first, items[0]}
			}
		}
		var parts []*value
		for _, item := range items {
			parts = append(parts, a.first(m.key).value, item)
		}
		return operand{value: r.book.concatenated(parts[min(1, len(parts)):]...)}
	case flow.JoinsPaths:
		return operand{value: r.joinedPath(valuesOf(from)...)}
	case flow.Prepares:
		return operand{value: subject.derive(0).sketched(a.first(m.key).get().sketch), at: subject.at.view()}
	case flow.Replaces, flow.ReplacesPattern, flow.ReplacesFirst:
		by := a.first(m.into).value
		rest := r.madeOf(from, a).marked(r.book.markOfReplacing(a.first(m.key).get().sketch, by.get().sketch, m.Does))
		if r.callBack(a, nil); subject.get().kind == text && by.hasTaints() { // a template of the program's own is filled in
			before, _, _ := strings.Cut(subject.spelling, a.first(m.key).get().spelling)
			by = r.book.concatenated(constant(textOf(before)), by)
		}
		return operand{value: join(rest, by.derive(0))}
	}
	return operand{value: subject.unsure()}
}

func (r *run) format(format *value, from []argument) *value {
	var values []*value
	var named *value
	for _, arg := range from {
		if items, isList := arg.elements(); isList && len(from) == 1 {
			values = items
		} else if arg.name != "" {
			named = named.withPart(arg.key(), arg.value)
		} else if values = append(values, arg.value); arg.isSpread {
			named = merged(named, arg.value)
		}
	}
	return r.book.formatted(format, values, named)
}

// writeTo adds texts to the end of a buffer, which stays the same object.
func (r *run) writeTo(buffer operand, texts ...*value) operand {
	old := r.current(buffer)
	before := constant(sketch{spelling: hole, kind: text})
	if old.get().kind == text {
		before = constant(old.sketch)
	} else if old.get().weight == 0 {
		before = constant(textOf(""))
	}
	added := r.book.concatenated(append([]*value{before}, texts...)...).passed(r.here)
	now := *old.get()
	now.sketch, now.taints = added.get().sketch, slices.Clone(now.taints)
	for _, t := range added.get().taints {
		now.taints, _ = withTaint(now.taints, t)
	}
	now.isSure = false
	buffer.value = now.seal()
	r.store(buffer, nil, buffer.value, true)
	return buffer
}

// check runs a test of some data.
func (r *run) check(m *model, a *arguments, data operand) operand {
	other := a.first(m.key)
	switch m.Does {
	case flow.Equals:
		if known := folded(ir.Equal, data.get().sketch, other.get().sketch); known.spelling == "true" {
			return operand{value: constant(known)}
		}
		return operand{proof: r.compared(ir.Equal, data, other)}
	case flow.IsAmong:
		if m.Form == flow.AsWhole { // it gives a position
			return operand{value: constant(sketch{kind: number, spelling: hole}), proof: among(data, other.value)}
		}
		return operand{value: constant(folded(ir.In, data.get().sketch, other.get().sketch)), proof: among(data, other.value)}
	case flow.Finds, flow.MatchesStart, flow.MatchesWhole:
		if m.key == nil {
			other = data
		}
		passed, failed := r.book.markOfMatch(other.get().sketch, m.Does)
		groups := data.derive(0).marked(passed)
		if m.into != nil {
			r.fill(a.first(m.into), groups)
		}
		p := proving(data, passed, failed)
		if p == nil {
			p = &proof{}
		}
		return operand{value: groups, proof: p}
	case flow.StartsWith, flow.IsInside:
		known := mark{sets: r.book.markAfter(other.get().sketch).sets & flow.URLs}
		if !other.get().isWhole() {
			known.sets = 0
		}
		if !other.get().isWhole() || strings.Trim(other.spelling, `./\`) != "" {
			known.sets |= flow.Confined
		}
		return operand{proof: r.confining(data, known)}
	case flow.Proves:
		return operand{proof: proving(data, mark{sets: m.Cleans}, mark{})}
	case flow.Suspects:
		return operand{proof: proving(data, mark{}, mark{sets: m.Cleans})}
	case flow.Inspects:
		if m.from != nil {
			return operand{proof: r.proofIn(m, a)}
		}
	case flow.Asserts:
		if holds, _ := r.proofIn(m, a).sides(); m.Cleans == 0 {
			r.clean(holds)
		} else {
			r.clean([]cleaning{{data.at, mark{sets: m.Cleans}}})
		}
	}
	return operand{}
}

// proofIn returns that of the data of a test, taken as a condition.
func (r *run) proofIn(m *model, a *arguments) *proof {
	if from := r.from(m, a); len(from) > 0 && from[0].expr > 0 {
		return r.condition(from[0].expr).proof
	}
	return nil
}

// confining returns the proof of a test of a prefix. If what was tested is canonical, it also holds for what that was made of.
func (r *run) confining(data operand, known mark) *proof {
	if known.sets&flow.Confined != 0 && data.hasTaints() && !data.isTainted(func(t *taint) bool { return t.mark.sets&flow.Canonical == 0 }) {
		known.sets |= flow.File
	}
	return proving(data, known, mark{})
}

// declare carries out an action that changes what is known of an object, or of the response.
func (r *run) declare(m *model, a *arguments) operand {
	switch m.Does {
	case flow.SendsData:
		r.now.sendsData = true
	case flow.Labels:
		if object := into(m, a); m.Label != flow.Responds && object.at.cell != 0 {
			r.store(operand{at: object.at}, nil, r.current(object).labelled(m.Label), true)
		}
		if m.Label == flow.Responds && r.now.sendsData {
			return operand{}
		} else if m.Label == flow.Responds {
			return operand{value: whole(slotOf(flow.TheResponse), nil).labelled(m.Label)}
		}
		return operand{value: (*value)(nil).labelled(m.Label)}
	}
	return operand{}
}
