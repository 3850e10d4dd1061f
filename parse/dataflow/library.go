package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// in returns what is in some places of a call.
func (a *arguments) in(places []place) (found []argument) {
	for _, p := range places {
		from, position := len(found), 0
		if p.position == theReceiver && a.hasReceiver {
			found = append(found, argument{operand: a.receiver, expr: -1})
		}
		for i, arg := range a.list {
			switch {
			case p.position == everyArgument, p.position == byName && arg.name == p.name, p.position == theLast && i == len(a.list)-1:
				found = append(found, arg)
			case p.position == byName && arg.isSpread:
				if named, isNamed := arg.find(keyOf(p.name)); isNamed {
					found = append(found, argument{operand: operand{value: named}})
				}
			case p.position >= 0 && arg.name == "" && (position == p.position || position > p.position && p.onward || arg.isSpread && position < p.position):
				found = append(found, arg)
			}
			if arg.name == "" {
				position++
			}
		}
		if p.members != nil {
			found = append(found[:from], membersOf(found[from:], p.members)...)
		}
	}
	return found
}

// membersOf returns what some arguments have, or may have, at the end of some keys.
func membersOf(all []argument, keys []key) (found []argument) {
	for _, arg := range all {
		holder := arg.along(keys[:len(keys)-1])
		if member, isListed := holder.find(keys[len(keys)-1]); isListed {
			found = append(found, argument{operand: operand{value: member}})
		} else if slices.ContainsFunc(holder.get().taints, func(t taint) bool { return t.form == itself }) {
			found = append(found, argument{operand: operand{value: holder.under(keys[len(keys)-1])}, expr: perhaps})
		}
	}
	return found
}

// perhaps stands for the expression of a member that an argument is not known to have.
const perhaps ir.ExprID = -2

// first returns what is in the first of some places that is filled.
func (a *arguments) first(places []place) operand {
	if found := a.in(places); len(found) > 0 {
		return found[0].operand
	}
	return operand{}
}

func valuesOf(all []argument) (values []*value) {
	for _, arg := range all {
		values = append(values, arg.value)
	}
	return values
}

// holds reports whether a call meets the conditions of a model.
func (r *run) holds(m *model, a *arguments) bool {
	isMet := func(c condition) bool {
		return slices.ContainsFunc(a.in(c.at), func(arg argument) bool {
			spelling := arg.get().spelling
			if arg.get().kind == unknown && arg.expr > 0 && !arg.hasTaints() {
				spelling = r.file.Spell(arg.expr)
			}
			return arg.expr != perhaps && arg.get().labels&c.Label == c.Label && c.text.MatchString(spelling)
		})
	}
	return !slices.ContainsFunc(m.when, func(c condition) bool { return c.Type == "" && !isMet(c) }) &&
		!slices.ContainsFunc(m.unless, func(c condition) bool { return c.Type == "" && isMet(c) })
}

// outside runs a call of a library, or of something that is not known.
func (r *run) outside(a *arguments) operand {
	if a.source != nil {
		return r.read(&meaning{variable: a.source})
	}
	isSink := r.sinkAll(a)
	i := slices.IndexFunc(a.models, func(m *model) bool { return m.Does != 0 && (!isSink || !m.isInferred || m.Sink != 0) && r.holds(m, a) })
	var result operand
	switch {
	case i >= 0:
		result = r.act(a.models[i], a)
	case isSink:
		r.callBack(a, nil)
	case r.file.Exprs[a.at].Kind == ir.New && len(a.list) > 0 && !slices.ContainsFunc(a.list, func(arg argument) bool { return arg.name == "" }):
		result.value = r.collected(r.file.List(r.file.Exprs[a.at].Items()))
	case a.record.isDeclared:
		result = r.accessColumn(a)
	default:
		result = r.pass(a)
	}
	if a.isHost && a.hasReceiver {
		result.at = hostOf(a.receiver.at)
	}
	if a.isPlain && result.hasTaints() {
		result.value = nil
	}
	if labels := a.receiver.get().labels; labels != 0 && a.hasReceiver {
		result.value = result.labelled(labels)
	}
	return result
}

// accessColumn runs a method of a stored record that no code declares.
func (r *run) accessColumn(a *arguments) operand {
	if name, isSet := strings.CutSuffix(r.file.LastName(a.at), "="); isSet || len(a.list) == 0 {
		return r.access(keyOf(name), a)
	}
	return operand{}
}

// ownData returns something made of a call's receiver. What a library's method gives for the receiver of the function at hand is not made of its fields.
func (r *run) ownData(a *arguments) []taint {
	if !a.hasReceiver || a.receiver.at == (ref{cell: 1}) {
		return nil
	}
	return a.receiver.addDerived(nil, a.method)
}

// pass runs a call of which nothing is known.
func (r *run) pass(a *arguments) operand {
	var given []taint
	var listeners []uint64
	for _, arg := range a.list {
		if given = arg.addDerived(given, 0); arg.get().isListener {
			listeners = append(listeners, arg.functions...)
		}
	}
	data := tainted(given...).marked(mark{sets: flow.Opaque, clears: flow.Canonical}).passed(r.here)
	all := join(tainted(r.ownData(a)...), data)
	if a.receiver.get().isListener {
		listeners = append(listeners, a.receiver.functions...)
		r.callFunctions(a.receiver.functions, data)
	}
	for _, arg := range a.list {
		if x := r.file.Exprs[arg.expr]; x.Kind == ir.Unary && x.Op == ir.AddressOf {
			r.fill(arg.operand, all)
		}
	}
	callee := r.eval(calleeOf(r.file, a.at))
	if !a.hasReceiver && callee.at.cell != 0 && r.def.Decl().Is(ir.Anonymous) { // `new Promise(resolve => resolve(text))`
		r.exits.result.add(data)
	}
	if data.hasTaints() && a.receiver.at.cell != 0 && a.hasReceiver && (a.builds || r.isDropped(a.at) && isOwn(a.receiver.value)) {
		r.store(a.receiver, []key{anyKey}, data, false)
	}
	if r.links[a.at].isGuessed && data.hasTaints() {
		r.send(destination{sink: unfollowed}, nil, data)
	}
	result := *join(all, r.callBack(a, join(a.receiver.under(anyKey), all)).derive(0)).get()
	if listeners != nil {
		result.functions, result.isListener = listeners, true
	}
	o := operand{value: result.seal()}
	if a.builds {
		o.at = a.receiver.at
	}
	return o
}

// isOwn reports whether an object was made by the function at hand, rather than given to it.
func isOwn(v *value) bool {
	return !slices.ContainsFunc(v.get().taints, func(t taint) bool { return t.form == itself })
}

// isDropped reports whether the result of a call is not used.
func (r *run) isDropped(call ir.ExprID) bool {
	s := r.file.Stmts[r.row]
	return s.Kind == ir.EvalStmt && s.Expr() == call
}

// fill adds data to an object, and to every part that it has.
func (r *run) fill(object operand, data *value) {
	if data.hasTaints() {
		r.store(object, nil, join(r.current(object), data.marked(mark{sets: flow.Opaque}).passed(r.here)), true)
	}
}

// callBack runs the functions among the arguments of a call with some data, and returns what they give.
func (r *run) callBack(a *arguments, data *value) *value {
	var results gathering
	for _, arg := range a.list {
		if functions := arg.get().functions; functions != nil {
			results.add(r.callFunctions(functions, data))
		}
	}
	return results.value
}

func (r *run) callFunctions(keys []uint64, data *value) *value {
	var results gathering
	for _, key := range keys {
		f := r.program.functions[key]
		if f == nil || r.now == nil || f.isRegistered {
			continue
		}
		inputs := make([]operand, len(f.body.parameters)+1)
		for i, p := range f.body.parameters {
			if p.flags&ir.Receiver == 0 && !f.book.merged.Failures.Has(p.name) {
				inputs[i+1].value = data
			}
		}
		before := r.now
		results.add(r.apply(f, inputs, graph.Certain).value)
		r.now = before // it need not be called, so what it never returns from goes on
	}
	return results.value
}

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

func (r *run) keyIn(m *model, a *arguments) key {
	if k := a.first(m.key).get().sketch; k.isSure {
		return k.asKey()
	}
	return anyKey
}

func (r *run) actOnItems(m *model, a *arguments, from []argument, subject operand) operand {
	object := into(m, a)
	switch m.Does {
	case flow.Collects:
		return operand{value: r.collected(r.file.List(r.file.Exprs[a.at].Items()))}
	case flow.Gets:
		item := r.item(subject, a.first(m.key).get().sketch)
		if r.book.members[a.method.asItem()] != 0 && r.book.merged.Request.Names.Has(strings.TrimLeft(spellReceiver(r.file, a.at), "$")) {
			item.value = join(item.value, subject.inherent(a.method)) // `request.get(name)`
		}
		if fallback := a.in(m.into); len(fallback) > 0 {
			item.value = join(item.value, fallback[0].value)
		}
		return item
	case flow.Puts:
		r.letEscape(subject.value)
		r.store(object, []key{r.keyIn(m, a)}, subject.passed(r.here), true)
		if k := r.keyIn(m, a); k != anyKey {
			r.attach(subject, object.at.under(k))
		}
		return operand{value: object.with([]key{r.keyIn(m, a)}, subject.value, true), at: object.at}
	case flow.Appends:
		for _, item := range from {
			if item.isSpread {
				r.store(object, []key{anyKey}, item.value.under(anyKey).passed(r.here), false)
			} else {
				object = r.appendTo(object, item.value)
			}
		}
		return object
	case flow.Extends:
		for _, more := range from {
			object = r.extend(object, more)
		}
		return object
	case flow.Appended:
		list := object.value
		for _, item := range from {
			if item.isSpread {
				list = r.sum(list.with([]key{anyKey}, nil, false), item.onlyItems())
			} else {
				list = list.appended(item.value)
			}
		}
		return operand{value: list}
	case flow.Merges:
		return operand{value: mergedAll(from)}
	case flow.Removes:
		return r.remove(object, a.first(m.key).get().sketch)
	case flow.Fills:
		for _, each := range a.in(m.into) {
			r.fill(each.operand, r.madeOf(from, a))
		}
	case flow.Maps:
		return operand{value: r.mapItems(m, a, subject)}
	case flow.Saves:
		if m.isInferred && a.record.class == 0 {
			return r.pass(a)
		}
		r.save(a, from)
		fallthrough // it gives the record
	case flow.Loads:
		var rows *value
		if a.record.isDeclared && m.Key == "@" {
			rows = whole(slot{kind: recordSlot, owner: a.record.class}, nil).passed(r.here)
		}
		return operand{value: join(rows, r.callBack(a, rows))}
	case flow.Validates:
		return operand{value: r.validated(m, a, subject)}
	}
	return operand{}
}

func mergedAll(mappings []argument) (all *value) {
	for _, more := range mappings {
		if more.name != "" {
			all = all.withPart(keyOf(more.name), more.value)
		} else if _, isList := more.find(keyAt(0)); isList || more.isSpread {
			all = join(all, more.shuffled())
		} else {
			all = merged(all, more.value)
		}
	}
	return all
}

// onlyItems returns a list of the items of v.
func (v *value) onlyItems() *value {
	if v.get().items > 0 && len(v.taints) == 0 {
		return v
	}
	return value{parts: []part{{anyKey, v.under(anyKey)}}}.seal()
}

func (r *run) extend(object operand, more argument) operand {
	if items, known := more.elements(); known && len(more.taints) == 0 {
		for _, item := range items {
			object = r.appendTo(object, item)
		}
		return object
	}
	added := more.passed(r.here).shuffledIfList()
	if more.name != "" {
		added = (*value)(nil).withPart(keyOf(more.name), added)
	}
	object.value = merged(r.current(object), added)
	r.store(object, nil, object.value, true)
	return object
}

func (r *run) remove(list operand, at sketch) operand {
	old := r.current(list)
	items, known := old.elements()
	n, isNumber := at.asNumber()
	if known && isNumber && at.isSure && n >= 0 && n < int64(len(items)) && len(old.taints) == 0 {
		removed := items[n]
		r.store(operand{at: list.at}, nil, listOf(slices.Delete(items, int(n), int(n)+1)...), true)
		return operand{value: removed}
	} else if _, isList := old.find(keyAt(0)); isList {
		r.store(operand{at: list.at}, nil, old.shuffled(), true)
		at = sketch{}
	}
	return operand{value: r.item(list, at).value}
}

// mapItems returns what the callback of a call makes of the items of a collection, or of the value of a promise.
func (r *run) mapItems(m *model, a *arguments, subject operand) *value {
	data := subject.value
	if m.Form != flow.AsWhole {
		data = data.under(anyKey)
	}
	var made *value
	if slices.ContainsFunc(a.list, func(arg argument) bool { return arg.get().functions != nil }) {
		made = r.callBack(a, data)
	} else if !slices.ContainsFunc(a.list, r.namesCleaner) {
		made = data.derive(0)
	}
	if m.Form == flow.AsWhole || made == nil {
		return made
	}
	return value{parts: []part{{anyKey, made}}}.seal()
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
			r.storeInRecord(a.record, keyOf(arg.name), arg.value)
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
			named = named.withPart(keyOf(arg.name), arg.value)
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
	case flow.Asserts:
		if holds, _ := data.proof.sides(); m.Cleans == 0 {
			r.clean(holds)
		} else {
			r.clean([]cleaning{{data.at, mark{sets: m.Cleans}}})
		}
	}
	return operand{}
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
