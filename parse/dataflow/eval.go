package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

var noMeaning meaning

func (f *function) meaning(id ir.ExprID) *meaning {
	if at := int(f.reading.ofExpr[id]); at != 0 && at <= len(f.body.meanings) && f.body.meanings[at-1].at == int32(id) {
		return &f.body.meanings[at-1]
	}
	return &noMeaning
}

// callAt returns the reading of a Call or a New of the function's own, or nil.
func (f *function) callAt(id ir.ExprID) *call {
	if at := int(f.reading.ofExpr[id]); at != 0 && at <= len(f.body.calls) && f.body.calls[at-1].at == id {
		return &f.body.calls[at-1]
	}
	return nil
}

// eval returns what an expression gave when it last ran.
func (r *run) eval(id ir.ExprID) operand {
	i := int(id - r.first)
	if kind := r.file.Exprs[id].Kind; i < 0 || i >= len(r.operands) || kind == ir.String || kind == ir.Integer || kind == ir.Scalar || kind == ir.Literal && r.file.Exprs[id].B == 0 {
		return operand{value: constantOf(r.file, id)} // constants are shared, so they may have been written in code that never runs
	}
	if !r.isEvaluated[i] && r.now != nil {
		r.isEvaluated[i] = true
		if r.operands[i] = r.evaluate(id); r.operands[i].at.cell == 0 {
			r.operands[i].value = r.pooled(r.operands[i].value, uint64(i+1))
		}
		r.work += 1 + int(r.operands[i].get().weight)/4
	}
	return r.operands[i]
}

func constantOf(f *index.File, id ir.ExprID) *value {
	switch x := f.Exprs[id]; {
	case x.Kind == ir.String && x.A >= 0:
		return constant(textOf(f.Str(ir.Str(x.A))))
	case x.Kind == ir.Integer:
		return constant(numberOf(int64(x.A)))
	case x.Kind == ir.Scalar:
		return constant(scalarOf(f.Str(ir.Str(x.B))))
	case x.Kind == ir.Literal && x.B == 0:
		return listOf()
	}
	return nil
}

func (r *run) values(list ir.List) (values []*value) {
	for _, id := range r.file.List(list) {
		values = append(values, r.eval(id).value)
	}
	return values
}

func (r *run) evaluate(id ir.ExprID) operand {
	switch x := r.file.Exprs[id]; x.Kind {
	case ir.Name, ir.Self, ir.Super, ir.Path:
		return r.named(id)
	case ir.Member:
		return r.member(id)
	case ir.Argument:
		if position := int(x.B); ir.DeclID(x.A) == r.def.ID {
			return r.readCell(inputOf(position, r.body.parameters[position].flags))
		}
	case ir.Call, ir.New:
		if c := r.callAt(id); c != nil {
			return r.repeated(c, r.call(c))
		}
	case ir.Declared:
		return operand{value: r.declared(ir.DeclID(x.A))}
	case ir.Index:
		return r.item(r.eval(x.X()), r.eval(x.Y()).get().sketch)
	case ir.Part:
		return r.item(r.eval(x.X()), numberOf(int64(x.B)))
	case ir.Elem, ir.Payload:
		return operand{value: r.eval(x.X()).under(anyKey).unsure()}
	case ir.Key:
		return operand{value: r.eval(x.X()).inherent(theKeys)}
	case ir.Pair:
		return r.eval(x.Y())
	case ir.Spread, ir.Await, ir.Excluded, ir.Guarded:
		return r.eval(x.X())
	case ir.Cast, ir.Narrowed:
		return r.cast(id)
	case ir.Literal, ir.Tuple:
		return operand{value: r.collected(r.file.List(x.Items()))}
	case ir.Text:
		return operand{value: r.book.concatenated(r.values(x.Items())...)}
	case ir.Union:
		return r.union(x)
	case ir.Unary:
		return r.unary(x)
	case ir.Binary:
		return r.binary(x)
	}
	return operand{}
}

// read returns what the variable of a meaning holds, or its field.
func (r *run) read(m *meaning) operand {
	o := r.readCell(r.cellOf(m.variable))
	if m.field != 0 {
		field := r.field(o, m.field, m)
		if m.isScript {
			field.value = o.under(m.field)
		}
		return field
	}
	if m.known != nil && r.cellIn(r.now, r.cellOf(m.variable)).version == 0 {
		o.value = o.sketched(m.known.sketch)
	}
	if m.variable.owner == nobody && m.variable.down.kind != sharedSlot {
		o.value = o.passed(r.here)
	}
	return o
}

func (r *run) named(id ir.ExprID) operand {
	switch m := r.meaning(id); {
	case m.getter != nil:
		return r.get(m, r.readCell(r.cellOf(m.variable)), keyOf(r.file.LastName(id)))
	case m.isPlain || m.variable == nil:
		return operand{value: m.known}
	default:
		if r.moveTo(r.file.Positions[id]); m.variable.isPlain && m.field == 0 && m.variable.owner != r.def.ID {
			return operand{}
		}
		return r.read(m)
	}
}

func (r *run) member(id ir.ExprID) operand {
	m, x := r.meaning(id), r.file.Exprs[id]
	switch {
	case m.getter != nil:
		return r.get(m, r.eval(x.X()), keyOf(r.file.LastName(id)))
	case m.variable != nil || m.isPlain || m.known.get().functions != nil:
		return r.named(id)
	}
	object := r.eval(x.X())
	o := r.field(object, m.keyOf(r.file.Str(ir.Str(x.B))), m)
	if m.cleans != 0 {
		o = operand{value: object.derive(0).marked(mark{sets: m.cleans | flow.Textual})}
	}
	if m.isHost {
		o.at = hostOf(object.at)
	}
	return o
}

// hostOf returns the ref through which a test of a URL's host holds for the URL.
func hostOf(url ref) ref {
	url.only = flow.URLs
	return url.view()
}

// field returns that of an object, with what its meaning adds.
func (r *run) field(object operand, k key, m *meaning) operand {
	o := operand{value: object.value.under(k).unsure(), at: object.at.under(k)}
	if _, isListed := object.find(k); !isListed {
		if m.known != nil {
			o.value = o.sketched(m.known.sketch)
		}
		if r.program.isStored(m.record) {
			kept := taint{trail{from: slot{kind: recordSlot, owner: m.record.class}, path: path{k}}, (*step)(nil).to(r.here, nil, false)}
			o.value = join(o.value, tainted(kept))
		}
		if m.isText {
			o.value = o.marked(mark{sets: flow.Textual})
		}
	}
	return o
}

func (r *run) item(container operand, at sketch) operand {
	if n, isNumber := at.asNumber(); isNumber && at.isSure && container.get().isSure && container.kind == text {
		if n >= 0 && n < int64(len(container.spelling)) && container.spelling[n] < 0x80 && isASCII(container.spelling[:n]) {
			return operand{value: constant(textOf(container.spelling[n : n+1]))}
		}
	}
	k := at.asKey()
	if !at.isSure {
		k = anyKey
	}
	o := operand{value: container.value.under(k).unsure()}
	if k != anyKey {
		o.at = container.at.under(k)
	}
	return o
}

func isASCII(s string) bool {
	return !slices.ContainsFunc([]byte(s), func(c byte) bool { return c >= 0x80 })
}

// declared returns the value of an object literal, a function literal, or a class that is written in place.
func (r *run) declared(id ir.DeclID) *value {
	switch kind := r.file.Decls[id].Kind; {
	case kind == ir.Object:
		return r.objects[id]
	case kind == ir.Function:
		return value{functions: []uint64{index.Def{File: r.file, ID: id}.Key()}}.seal()
	case !r.file.Decls[id].Is(ir.Anonymous | ir.Unbound):
		return nil
	}
	listener := value{isListener: true}
	for _, method := range methodsOf(r.file, id) {
		listener.functions = append(listener.functions, index.Def{File: r.file, ID: method}.Key())
	}
	return listener.seal()
}

func (r *run) cast(id ir.ExprID) operand {
	x := r.file.Exprs[id]
	o := r.eval(x.X())
	switch {
	case x.X() == 0 && r.file.Exprs[x.Y()].Kind == ir.Declared:
		return operand{value: r.declared(ir.DeclID(r.file.Exprs[x.Y()].A))}
	case r.meaning(id).isPlain && o.hasTaints():
		return operand{proof: o.proof}
	case r.file.LastName(x.Y()) == r.file.Rules.String && (x.Kind == ir.Narrowed || !r.book.has(flow.IgnoresAnnotations)) && !r.file.Rules.FixedTypes:
		o.value = o.marked(mark{sets: flow.Textual})
	}
	return o
}

// collected returns the list or the mapping of some items.
func (r *run) collected(ids []ir.ExprID) *value {
	var items []*value
	var rest *value
	for _, id := range ids {
		switch x, v := r.file.Exprs[id], r.eval(id).value; x.Kind {
		case ir.Pair:
			rest = rest.withPart(r.keyOfPair(x), v)
		case ir.Spread:
			if more, known := v.elements(); known && len(v.taints) == 0 {
				items = append(items, more...)
			} else {
				rest = merged(rest, v.shuffledIfList())
			}
		default:
			if rest == nil {
				items = append(items, v)
			} else {
				rest = rest.with([]key{anyKey}, v, false)
			}
		}
	}
	if rest == nil && (len(items) != 1 || !r.isRepeated(ids[0])) {
		return listOf(items...)
	} else if rest == nil {
		return listWith(items[0])
	}
	for i, item := range items {
		rest = rest.withPart(keyAt(i), item)
	}
	return rest
}

func (v *value) shuffledIfList() *value {
	if _, isList := v.find(keyAt(0)); isList {
		return v.shuffled()
	}
	return v
}

// isRepeated reports whether an item stands for all that a loop, which has just ended, made of it: `[f(x) for x in xs]`.
func (r *run) isRepeated(item ir.ExprID) bool { return item < r.afterLoop && item >= r.inLoop }

func (r *run) keyOfPair(pair ir.Expr) key {
	if k := r.eval(pair.X()).get().sketch; k.isSure {
		return k.asKey()
	} else if name := r.file.LastName(pair.X()); r.file.Exprs[pair.X()].Kind == ir.Name && r.meaning(pair.X()) == &noMeaning && isCapitalised(name) {
		return keyOf(name).asItem() // a library's constant
	}
	return anyKey
}

func (r *run) union(x ir.Expr) operand {
	var all gathering
	for _, id := range r.file.List(x.Items()) {
		if x.A == 0 {
			all.add(r.eval(id).value)
		} else if given, ok := r.given[id]; ok {
			all.add(given)
		}
	}
	for _, id := range r.file.List(x.Items()) { // a constant may be given to another construct too
		delete(r.given, id)
	}
	return operand{value: all.value}
}

func (r *run) unary(x ir.Expr) operand {
	o := r.eval(x.X())
	switch x.Op {
	case ir.Not:
		not := operand{proof: r.condition(x.X()).proof.negated()}
		if holds, known := o.get().holds(); known {
			not.value = constant(truthOf(!holds))
		}
		return not
	case ir.Negate, ir.Complement:
		if x.Op == ir.Negate {
			return operand{value: constant(folded(ir.Subtract, numberOf(0), o.get().sketch))}
		}
		return operand{}
	case ir.AddressOf:
		r.eachAlias(o.at, false, func(i int, c cell, _ ref) { c.value = c.value.unsure(); r.put(i, c) })
		return operand{value: o.unsure(), at: o.at}
	case ir.Dereference:
		return o
	}
	return operand{value: o.sketched(sketch{})}
}

func (r *run) binary(x ir.Expr) operand {
	a, b := r.eval(x.X()), r.eval(x.Y())
	if x.Op.IsShortCircuit() {
		return r.logical(x.Op, r.condition(x.X()), r.condition(x.Y()))
	} else if known := folded(x.Op, a.get().sketch, b.get().sketch); known.kind != unknown {
		return operand{value: constant(known)}
	}
	switch x.Op {
	case ir.Equal, ir.NotEqual, ir.In, ir.Matches, ir.Less, ir.GreaterOrEqual:
		return operand{proof: r.compared(x.Op, a, b)}
	case ir.Add:
		return operand{value: r.sum(a.value, b.value)}
	case ir.Divide:
		if a.get().kind != number && b.get().kind != number {
			return operand{value: r.joinedPath(a.value, b.value)}
		}
	case ir.Remainder:
		if values, isTuple := b.elements(); isTuple {
			return operand{value: r.book.formatted(a.value, values, nil)}
		} else if b.get().kind != number {
			return operand{value: r.book.formatted(a.value, []*value{b.value}, b.value)}
		}
	case ir.BitOr:
		return operand{value: merged(a.value, b.value)}
	case ir.ShiftLeft:
		if b.get().kind != number && b.hasTaints() {
			return r.appendTo(a, b.value)
		}
	case ir.OtherOp: // a slice
		return operand{value: a.shuffled().sketched(sketch{})}
	}
	return operand{}
}

func (r *run) sum(a, b *value) *value {
	first, isList := a.elements()
	second, isOtherList := b.elements()
	switch {
	case isList && isOtherList:
		return listOf(append(first, second...)...)
	case isList || isOtherList || len(a.get().parts)+len(b.get().parts) > 0 && a.get().kind != text && b.get().kind != text:
		return a.with([]key{anyKey}, b.under(anyKey), false)
	case !a.hasTaints() && !b.hasTaints() && a.get().kind != text && b.get().kind != text:
		return nil
	}
	return r.book.concatenated(a, b)
}

func (r *run) joinedPath(parts ...*value) *value {
	var all value
	for i, p := range parts {
		m := mark{sets: flow.Textual, clears: flow.Opaque}
		if i > 0 {
			m.clears |= flow.Canonical
		}
		if i > 0 && parts[0].get().kind == text {
			m = r.book.markAfter(parts[0].then(textOf("/")))
		}
		all.taints = p.marked(m).addDerived(all.taints, 0)
	}
	return all.seal()
}

// appendTo adds an item to a list, and returns that.
func (r *run) appendTo(list operand, item *value) operand {
	item = item.passed(r.here)
	if old := r.current(list); old.get().items > 0 && len(old.taints) == 0 {
		list.value = old.appended(item)
		r.store(operand{at: list.at}, nil, list.value, true)
	} else {
		r.store(list, []key{anyKey}, item, false)
		list.value = old.appended(item)
	}
	return list
}

// storeTo runs an assignment to anything but a name.
func (r *run) storeTo(target ir.ExprID, stored *value) {
	target = r.file.Plain(target)
	x, m := r.file.Exprs[target], r.meaning(target)
	if r.letEscape(stored); m.isPlain {
		stored = nil
	}
	if m.variable != nil && m.field == 0 {
		r.assign(m.variable, operand{value: stored})
		return
	}
	object, keys := r.eval(x.X()), []key{anyKey}
	if m.assigned != nil {
		stored = r.sinkAssigned(m.assigned, target, stored)
	}
	switch {
	case x.Kind == ir.Member:
		keys[0] = m.keyOf(r.file.Str(ir.Str(x.B)))
		r.storeInRecord(m.record, keys[0], stored)
	case x.Kind == ir.Index && x.Y() == 0:
		r.appendTo(object, stored)
		return
	case x.Kind == ir.Index:
		keys[0] = r.keyOfPair(ir.Expr{A: x.B})
	default:
		keys = nil
	}
	if r.store(object, keys, stored, true); object.at.cell == 0 {
		r.storeInPart(x.X(), keys, stored)
	}
}

// storeInPart stores in an object that is no variable: one that is being made, or an item whose key is not known.
func (r *run) storeInPart(id ir.ExprID, keys []key, stored *value) {
	id = r.file.Plain(id)
	switch x := r.file.Exprs[id]; x.Kind {
	case ir.Index:
		r.store(r.eval(x.X()), append([]key{anyKey}, keys...), stored, false)
	case ir.New, ir.Call, ir.Literal:
		if i := int(id - r.first); i >= 0 && i < len(r.operands) {
			r.operands[i].value = r.operands[i].with(keys, stored, true)
		}
	}
}

func (r *run) storeInRecord(class record, field key, stored *value) {
	if r.program.isStored(class) {
		r.send(destination{slot: slot{kind: recordSlot, owner: class.class}}, []key{field}, stored)
	}
}
