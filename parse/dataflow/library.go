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
	case a.looksUp:
		own := tainted(r.ownData(a)...)
		result.value = join(own, r.callBack(a, own))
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

// callFunctions runs some functions with data for each parameter that takes any. The last stands for the rest.
func (r *run) callFunctions(keys []uint64, data ...*value) *value {
	var results gathering
	for _, key := range keys {
		f := r.program.functions[key]
		if f == nil || r.now == nil || f.isRegistered {
			continue
		}
		inputs, next := make([]operand, len(f.body.parameters)+1), 0
		for i, p := range f.body.parameters {
			if p.flags&ir.Receiver == 0 && !f.book.merged.Failures.Has(p.name) && (len(f.body.parameters) == 1 || !f.book.merged.Counters.Has(p.name)) {
				inputs[i+1].value, next = data[next], min(next+1, len(data)-1)
			}
		}
		before := r.now
		results.add(r.apply(f, inputs, graph.Certain).value)
		r.now = before // it need not be called, so what it never returns from goes on
	}
	return results.value
}
