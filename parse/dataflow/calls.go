package dataflow

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// arguments is a call, with what it is given.
type arguments struct {
	*call
	receiver    operand
	hasReceiver bool
	list        []argument
}

type argument struct {
	operand
	expr     ir.ExprID
	name     string // a hole if it is computed
	isSpread bool
}

// key returns that of a named argument.
func (a argument) key() key {
	if a.name == hole {
		return anyKey
	}
	return keyOf(a.name)
}

func (r *run) argumentsOf(c *call) *arguments {
	f, a := r.file, &arguments{call: c}
	callee := calleeOf(f, c.at)
	if receiver := receiverOf(f, c.at); receiver != 0 {
		a.receiver, a.hasReceiver = r.eval(receiver), true
	} else if m := r.meaning(callee); f.Exprs[callee].Kind == ir.Super {
		a.receiver = r.readCell(0)
	} else if m.variable != nil && m.isPlain && f.Rules.ImplicitSelf {
		a.receiver = r.readCell(r.cellOf(m.variable))
	} else if f.Exprs[callee].Kind == ir.Path && f.Exprs[f.Exprs[callee].X()].Kind == ir.Super {
		a.receiver = r.readCell(0)
	}
	for _, id := range f.List(f.Exprs[c.at].Items()) {
		arg := argument{operand: r.eval(id), expr: f.Unnamed(id), isSpread: f.Exprs[id].Kind == ir.Spread}
		if x := f.Exprs[id]; x.Kind == ir.Pair {
			arg.name = cmp.Or(f.KeyText(x.X()), hole)
		}
		a.list = append(a.list, arg)
	}
	return a
}

func (r *run) call(c *call) operand {
	before := r.here
	defer func() { r.here = before }()
	a := r.argumentsOf(c)
	if c.site.Line != 0 {
		r.here.line = int32(c.site.Line) - int32(r.def.Decl().Span.Line)
	}
	l := r.links[c.at]
	if r.wired(l.wired, a); r.now == nil {
		return operand{}
	}
	for _, guess := range l.guesses {
		r.passDown(guess, r.byPosition(guess, a), graph.Uncertain)
	}
	targets := c.targets
	if callee := r.eval(calleeOf(r.file, c.at)); len(targets) == 0 && c.isUnknown && !a.hasReceiver {
		for _, known := range callee.get().functions {
			targets = append(targets, target{function: known})
		}
		r.sinkCallee(a, callee)
	}
	if len(targets) == 0 && !c.constructs || c.isOutside && c.models != nil || slices.ContainsFunc(c.models, func(m *model) bool { return m.Does != 0 }) {
		for i, t := range targets {
			if f := r.calleeAt(targets, i, l); f != nil {
				r.passDown(f, r.inputsOf(f, &t, a), c.confidence)
			}
		}
		return r.outside(a)
	}
	r.sinkAll(a)
	if c.constructs && len(targets) == 0 {
		return operand{value: r.construct(a)}
	}
	return r.callAll(targets, a, l)
}

// callAll runs each of some targets from the same state, and joins what comes of them.
func (r *run) callAll(targets []target, a *arguments, l links) (result operand) {
	var all gathering
	start, after := r.now, (*state)(nil)
	for i := range targets {
		if len(targets) > 1 {
			r.now = r.clone(start)
		}
		if result = r.callOne(&targets[i], r.calleeAt(targets, i, l), a, l); r.now != nil {
			all.add(result.value)
		}
		if len(targets) > 1 {
			r.merge(&after, r.now)
			r.now, result = after, operand{value: all.value}
		}
	}
	if r.now != nil && targets[0].constructs {
		for _, p := range result.get().parts {
			r.storeInRecord(a.record, p.key, p.value)
		}
	}
	return result
}

// calleeAt returns the function that one of a call's targets is, or its variant, or nil.
func (r *run) calleeAt(targets []target, i int, l links) *function {
	if i < len(l.variants) && l.variants[i] != nil {
		return l.variants[i]
	}
	return r.program.functions[targets[i].function]
}

func (r *run) callOne(t *target, f *function, a *arguments, l links) operand {
	if t.field != 0 {
		return r.access(t.field, a)
	}
	if f == nil {
		return operand{}
	}
	inputs := r.inputsOf(f, t, a)
	if l.spliced != nil {
		r.splice(l.spliced, f, inputs, a)
	}
	if all := r.program.functions[dispatchKey(t.function)]; l.isDispatched && all != nil {
		f = all
	}
	for _, in := range inputs {
		r.letEscape(in.value)
	}
	result := r.apply(f, inputs, a.confidence)
	if t.constructs && r.now != nil {
		return operand{value: inputs[0].value}
	}
	return result
}

// access runs a generated method that reads a field, or sets it.
func (r *run) access(field key, a *arguments) operand {
	if len(a.list) == 0 {
		return r.field(a.receiver, field, &meaning{record: a.record})
	}
	stored := a.list[0].passed(r.here)
	r.store(a.receiver, []key{field}, stored, true)
	r.attach(a.list[0].operand, a.receiver.at.under(field))
	r.storeInRecord(a.record, field, stored)
	return operand{value: a.receiver.with([]key{field}, stored, true), at: a.receiver.at}
}

// get runs the getter of a member. One that returns nothing has no code, and stands for a field.
func (r *run) get(m *meaning, object operand, member key) operand {
	f := r.program.functions[m.getter.function]
	if f == nil || f.outcome != nil && !f.outcome.returns { // one that only raises is to be overridden
		return operand{}
	} else if f.outcome != nil && f.outcome.result.get().kind == null {
		return r.field(object, member.asDeclared(), m)
	}
	return r.apply(f, append([]operand{object}, make([]operand, len(f.body.parameters))...), graph.Certain)
}

// construct returns an instance of a class that has no constructor of its own.
func (r *run) construct(a *arguments) (made *value) {
	var rest []taint
	for i, arg := range a.list {
		field, v := a.fields[i], arg.passed(r.here)
		switch {
		case field == 0 && arg.name != "" && arg.name != hole && (a.record.class != 0 || r.file.Rules.FixedMembers):
			field = arg.key().asDeclared()
		case field == 0 && (arg.isSpread || a.record.isDeclared):
			made = merged(made, v)
			r.storeInRecords(a.record, v)
			continue
		case field == 0:
			rest = v.addDerived(rest, 0)
			continue
		}
		r.letEscape(v)
		r.storeInRecord(a.record, field, v)
		made = made.withPart(field, v)
	}
	return merged(tainted(rest...), made)
}

func (r *run) storeInRecords(class record, fields *value) {
	if r.program.isStored(class) {
		r.send(destination{slot: slot{kind: recordSlot, owner: class.class}}, nil, fields)
	}
}

// inputsOf returns what a call gives to each input of a function.
func (r *run) inputsOf(f *function, t *target, a *arguments) []operand {
	if len(t.inputs) != len(a.list) {
		return r.byPosition(f, a)
	}
	inputs := make([]operand, len(f.body.parameters)+1)
	if !t.constructs || !a.hasReceiver {
		inputs[0] = a.receiver
	}
	next := 1
	for i, arg := range a.list {
		if to := int(t.inputs[i]); arg.isSpread {
			spread(inputs, f, max(to, next), arg.value)
		} else if to >= 0 && to < len(inputs) {
			if give(inputs, f, to, arg); arg.name == "" && to > 0 {
				next = to + index.OneIf(f.body.parameters[to-1].flags&ir.Variadic == 0)
			}
		}
	}
	return inputs
}

// byPosition is inputsOf for a function that the resolver did not find.
func (r *run) byPosition(f *function, a *arguments) []operand {
	parameters := f.body.parameters
	inputs, next := make([]operand, len(parameters)+1), 0
	if inputs[0] = a.receiver; len(parameters) > 0 && parameters[0].flags&ir.Receiver != 0 {
		next++
	}
	for _, arg := range a.list {
		if named := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == arg.name || p.flags&ir.KeywordRest != 0 }); arg.name != "" && named >= 0 {
			give(inputs, f, named+1, arg)
		} else if arg.isSpread {
			spread(inputs, f, next+1, arg.value)
		} else if next < len(parameters) {
			if give(inputs, f, next+1, arg); parameters[next].flags&ir.Variadic == 0 {
				next++
			}
		}
	}
	return inputs
}

func give(inputs []operand, f *function, to int, arg argument) {
	switch {
	case to > 0 && f.body.parameters[to-1].flags&ir.KeywordRest != 0:
		inputs[to].value = inputs[to].withPart(arg.key(), arg.value)
	case to > 0 && f.body.parameters[to-1].flags&ir.Variadic != 0:
		if inputs[to].value == nil {
			inputs[to].value = listOf()
		}
		inputs[to].value = inputs[to].appended(arg.value)
	default:
		inputs[to] = arg.operand
	}
}

// spread gives the items of a list or a mapping to the inputs from one on that have nothing yet.
func spread(inputs []operand, f *function, from int, items *value) {
	for to := from; to < len(inputs); to++ {
		p := f.body.parameters[to-1]
		named, isNamed := items.find(keyOf(p.name))
		switch {
		case p.flags&(ir.Variadic|ir.KeywordRest) != 0:
			inputs[to].value = merged(inputs[to].value, items.shuffledIfList())
		case inputs[to].value != nil || p.flags&ir.Receiver != 0:
		case isNamed:
			inputs[to].value = named
		case items.get().items > 0:
			inputs[to].value = items.under(keyAt(to - from))
		default:
			inputs[to].value = items.under(keyOf(p.name).asItem())
		}
	}
}

// passDown sends the inputs of a call to those of its function that lead anywhere.
func (r *run) passDown(f *function, inputs []operand, confidence graph.Confidence) {
	for i, in := range inputs {
		if !in.hasTaints() || confidence != graph.Uncertain && (f.outcome == nil || f.outcome.leaks&leakOf(i) == 0) {
			continue
		}
		r.send(destination{slot: slot{kind: inputSlot, owner: f.key, number: int32(i)}}, nil, doubted(in.value, confidence))
	}
}

func doubted(v *value, confidence graph.Confidence) *value {
	if confidence == graph.Certain {
		return v
	}
	return v.mapped(func(t taint) taint { t.confidence = max(t.confidence, confidence); return t })
}

// apply runs a function by its summary. It leaves in the inputs what they hold afterwards.
func (r *run) apply(f *function, inputs []operand, confidence graph.Confidence) operand {
	if f.outcome == nil { // it is in a cycle with the function at hand, and has not run yet
		return operand{}
	}
	r.passDown(f, inputs, confidence)
	s, on := &f.outcome.summary, substitution{r, inputs, confidence}
	if s.raised != nil {
		r.raise(on.value(s.raised))
	}
	if !s.returns {
		r.now = nil
		return operand{}
	}
	result := operand{value: on.value(s.result), proof: on.proof(&s.proof)}
	if taints := s.result.get().taints; len(taints) == 1 && taints[0].from.kind == inputSlot && taints[0].form == itself && int(taints[0].from.number) < len(inputs) {
		result.at = inputs[taints[0].from.number].at
		for _, k := range taints[0].path.keys() {
			result.at = result.at.under(k)
		}
	}
	for _, w := range s.writes {
		r.takeWrite(w.to, on.value(w.value))
	}
	after := make([]*value, len(s.changes))
	for i, c := range s.changes {
		after[i] = on.value(c.value)
	}
	for i, c := range s.changes {
		if c.input < len(inputs) {
			r.storeChange(inputs[c.input], c.value, after[i])
			inputs[c.input].value = after[i]
		}
	}
	r.now.sendsData = r.now.sendsData || s.sendsData
	return result
}

// storeChange gives an argument what a callee has left in it. That is now, in the callee's terms left.
func (r *run) storeChange(object operand, left, now *value) {
	if len(left.get().taints) != 1 || left.taints[0].mark != (mark{}) || left.labels != 0 {
		r.store(object, nil, now, true)
		return
	}
	for _, p := range left.parts { // it is the same object, with other parts
		stored, _ := now.find(p.key)
		r.store(object, []key{p.key}, stored, true)
	}
}

// ownerOf returns the variable of the function at hand that a slot is of, or nil.
func (r *run) ownerOf(s slot) *variable {
	if s.kind != sharedSlot || s.number == 0 {
		return nil
	}
	for v := range r.escaped { // at most one fits
		if v.down.owner == s.owner {
			return v
		}
	}
	return nil
}

// takeWrite carries out what a closure stored in a variable of the function at hand, or of one around it.
func (r *run) takeWrite(to slot, stored *value) {
	v := r.ownerOf(to)
	if v == nil {
		if r.def.Decl().Is(ir.Anonymous) {
			r.write(to, nil, stored)
		}
		return
	}
	i := r.cellOf(v)
	c := r.cellIn(r.now, i)
	c.value = join(c.value, stored)
	r.put(i, c)
}

// letEscape says that code out of sight may run the closures that a value is. Their variables may then hold what they store.
func (r *run) letEscape(v *value) {
	for _, key := range v.get().functions {
		if f := r.program.functions[key]; f != nil && f.def.File == r.file {
			for _, captured := range r.body.captures[f.def.ID] {
				i := r.cellOf(captured)
				if c := r.cellIn(r.now, i); f.outcome != nil && slices.ContainsFunc(f.outcome.writes, func(w write) bool { return w.to == captured.up }) {
					c.value = join(c.value, whole(captured.up, nil))
					r.put(i, c)
				}
			}
		}
	}
}

// dispatch is the run of a function that stands for all the methods that may run in the place of one.
func (r *run) dispatch() *outcome {
	for _, f := range r.implementations {
		r.now = &state{}
		inputs := make([]operand, len(f.body.parameters)+1)
		for i := range min(len(inputs), r.inputs) {
			inputs[i] = r.readCell(i)
		}
		confidence := graph.Inferred
		if len(r.implementations) == 1 {
			confidence = graph.Certain
		}
		if result := r.apply(f, inputs, confidence); r.now != nil {
			r.leave(result)
		}
	}
	if len(r.implementations) == 0 { // it is taken for a library's
		var made []taint
		for i := range r.inputs {
			made = r.readCell(i).addDerived(made, 0)
		}
		r.send(destination{sink: unfollowed}, nil, tainted(made...))
		r.leave(operand{value: tainted(made...)})
	} else if r.exits.state == nil { // those that only raise are to be overridden
		r.now = &state{}
		r.leave(operand{})
	}
	r.found.cut = r.cutDispatch
	return r.finish()
}

// wired runs the functions that a framework runs for a call. With no call, it does so as the function at hand ends.
func (r *run) wired(wires []wire, a *arguments) {
	for _, w := range wires {
		if r.now == nil {
			return
		}
		before := r.now
		inputs := r.wiredInputs(w, a)
		if w.via == graph.Written {
			r.now = r.clone(before)
			r.apply(w.to, inputs, graph.Certain)
			if len(wires) > 1 || r.now == nil { // one of several, or one that ends the script
				r.merge(&r.now, before)
			}
		} else {
			r.passDown(w.to, inputs, graph.Inferred)
		}
	}
}

func (r *run) wiredInputs(w wire, a *arguments) []operand {
	parameters := w.to.body.parameters
	asOne := r.book.merged.ViewModel.List()
	switch {
	case a == nil && len(asOne) > 0:
		return []operand{{value: r.readCell(0).withPart(keyOf(asOne[0]), r.readCell(0).value)}}
	case w.via == graph.Written || a == nil:
		return append([]operand{r.readCell(0)}, make([]operand, len(parameters))...)
	case !r.program.graph.Node(w.to.node).Kind.IsCallable(): // a template, whose names are those of its caller's receiver and of all that is passed
		names := r.readCell(0).value
		if i := slices.IndexFunc(a.models, func(m *model) bool { return m.Does == flow.Shows }); i >= 0 && len(a.list) > 1 {
			return []operand{{value: names.withPart(r.keyIn(a.models[i], a), a.first(a.models[i].from).value)}}
		}
		for _, arg := range a.list {
			if arg.name != "" {
				names = merged(names, arg.value.shuffledIfList().sketched(sketch{}).onlyParts()).withPart(arg.key(), arg.value)
			} else if arg.get().kind != text && len(asOne) > 0 {
				names = names.withPart(keyOf(asOne[0]), arg.value)
			} else if arg.get().kind != text {
				names = merged(names, arg.value)
			}
		}
		return []operand{{value: names}}
	}
	payload := *a
	wanted := len(slices.DeleteFunc(slices.Clone(parameters), func(p parameter) bool { return p.flags&ir.Receiver != 0 }))
	if len(a.list) > 0 && (a.list[0].get().kind == text && a.list[0].isWhole() && w.via != graph.ViaJob || len(a.list) > wanted && !a.list[0].hasTaints()) {
		payload.list = a.list[1:] // the key
	}
	if payload.receiver = (operand{}); len(a.list) == 1 && a.list[0].get().parts != nil && w.via == graph.ViaJob {
		payload.receiver = a.list[0].operand // a job that holds its own data
	}
	return r.byPosition(w.to, &payload)
}

// onlyParts returns the members that v is known to have: `locals: {name: name}`.
func (v *value) onlyParts() *value { return value{parts: v.get().parts}.seal() }
