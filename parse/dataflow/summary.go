package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// outcome is all that a run finds. It holds no position but those of spots and expressions, and never changes.
type outcome struct {
	summary
	outflows []outflow
	sinks    []sink
	cut      string // what a bound left out
}

// summary is the part of an outcome that callers depend on.
type summary struct {
	result, raised *value
	changes        []change
	writes         []write
	// proof is that of the result. Its refs are of inputs.
	proof proof
	// leaks has a bit for each input that some outflow comes from. The last stands for all the rest.
	leaks     uint64
	returns   bool
	sendsData bool
	// isCoarse says that the function took much work. Its values are then light, so that its callers take less.
	isCoarse bool
	digest   uint64
}

func leakOf(input int) uint64 { return 1 << min(input, 63) }

// change is what an input holds when the function returns, if that is not what it came with.
type change struct {
	input int
	value *value
}

// write is what a closure stores in a variable of a function around it.
type write struct {
	to    slot
	value *value
}

// outflow takes the data of a taint to a path of a slot, or to a sink.
type outflow struct {
	taint
	to     destination
	except []key // the parts of the data that have been replaced
}

type destination struct {
	slot slot // of an input, its owner is the key of its function
	path path
	// sink is one more than a position among the outcome's sinks, if the data goes to one.
	sink int32
	// depth says which parts of the data count at a sink.
	depth depth
	// unless is what makes the data harmless there, beside being clean for the sink's class.
	unless flow.Harm
	isGate bool
}

type depth uint8

const (
	anyPart depth = iota
	ownItems
	noPart
)

type outflowName struct {
	trail
	destination
}

// sink is a place where data of one class would do harm.
type sink struct {
	at ir.ExprID // a call, or a member or an item that is assigned to; for a return, its value
	// It starts on the first of these lines, or later. They are as in a spot.
	firstLine, line int32
	class           graph.FlowClass
	probes          bool
	isGated         bool // it is one only if the response reaches its gate
	// framework is set for a return. It is a sink only in that framework's handlers.
	framework string
}

// exits is what holds where a function ends.
type exits struct {
	state, whenTrue, whenFalse *state
	result                     gathering
	yielded, raised            *value
}

// send passes a value down, to what lies at some keys below a destination.
func (r *run) send(to destination, keys []key, v *value) {
	if room := maxDepth - to.path.len(); len(keys) > room {
		v = value{taints: v.addMerged(nil, 0, slices.Clip(keys[room:])), isCut: v.get().isCut}.seal()
	}
	to.path, _ = to.path.with(keys...)
	var except []key
	for _, p := range v.get().parts {
		if r.send(to, []key{p.key}, p.value); p.key != anyKey {
			except = append(except, p.key)
		}
	}
	for _, t := range v.get().taints {
		if t.form != itself {
			r.emit(outflow{taint: t, to: to})
		} else if t.from != to.slot || t.path != to.path {
			r.emit(outflow{t, to, except})
		}
	}
	if v.get().isCut {
		r.found.cut = "a value has too many sources"
	}
}

func (r *run) emit(o outflow) {
	name := outflowName{o.trail, o.to}
	if r.work++; r.sent[name] {
		return
	}
	if r.sent == nil {
		r.sent = map[outflowName]bool{}
	}
	r.sent[name] = o.except == nil
	o.step = o.step.to(r.here, nil, false)
	if r.found.outflows = append(r.found.outflows, o); o.from.kind == inputSlot {
		r.found.leaks |= leakOf(int(o.from.number))
	}
}

// pooled returns a value in which, wherever there are many, the taints that are the same for every caller have become one.
// They go to a slot of their own, so nothing is lost. The name tells that slot from the function's others.
func (r *run) pooled(v *value, name uint64) *value {
	if v.get().weight <= maxUnpooled {
		return v
	}
	isCommon := func(t taint) bool {
		return t.from.kind == recordSlot && t.path[0] != 0 || t.form != itself && (t.from.isStore() || t.from.kind == pooledSlot || t.from.kind == sharedSlot && !t.from.isCaptured())
	}
	less, pool := *v, slot{kind: pooledSlot, owner: index.Mix(r.key, name)}
	if own := slices.DeleteFunc(slices.Clone(v.taints), isCommon); len(v.taints)-len(own) > maxUnpooled {
		for _, t := range v.taints {
			if isCommon(t) && t.from != pool {
				r.emit(outflow{taint: t, to: destination{slot: pool}})
			}
		}
		less.taints = append(own, taint{trail: trail{from: pool, form: derived}})
	}
	differs := len(less.taints) != len(v.taints)
	for i, p := range v.parts {
		if inner := r.pooled(p.value, index.Mix(name, uint64(p.key))); inner != p.value {
			less.parts, differs = slices.Clone(less.parts), true
			less.parts[i].value = inner
		}
	}
	if !differs {
		return v
	}
	return less.seal()
}

const maxUnpooled = 3

// write stores in a slot that belongs to no run of the function at hand.
func (r *run) write(to slot, keys []key, v *value) {
	if to.kind == sourceSlot || !v.hasTaints() {
		return
	}
	if to.kind == sharedSlot && to.number == 1 { // only its owner writes down
		to.number = 2
	}
	if r.send(destination{slot: to}, keys, v); to.kind != sharedSlot || to.number != 2 {
		return
	}
	i := slices.IndexFunc(r.found.writes, func(w write) bool { return w.to == to })
	if i < 0 {
		i, r.found.writes = len(r.found.writes), append(r.found.writes, write{to: to})
	}
	r.found.writes[i].value = r.found.writes[i].value.with(keys, v, false)
}

func (r *run) returns(id ir.ExprID) {
	o := r.eval(id)
	if id == 0 {
		o.value = constant(sketch{kind: null, spelling: "null"})
	}
	o.value = o.passed(r.here)
	r.letEscape(o.value)
	r.sinkReturn(id, o.value)
	r.leave(o)
}

// leave ends the function on the current way.
func (r *run) leave(result operand) {
	e := &r.exits
	r.wired(r.closing, nil)
	if r.now == nil {
		return
	}
	e.result.add(result.value)
	all := r.now
	holds, fails := result.proof.sides()
	isNull, isFalse := result.get().kind == null, result.get().kind == truth && result.spelling == "false"
	isTrue := result.get().kind == truth && !isFalse || r.givesErrors && !isNull && result.proof == nil
	for _, side := range []struct {
		to      **state
		follows []cleaning
		isRuled bool
	}{{&e.state, nil, false}, {&e.whenTrue, holds, isNull || isFalse}, {&e.whenFalse, fails, isTrue}} {
		if r.now = all; side.isRuled {
			continue
		} else if side.follows != nil {
			r.now = r.clone(all)
			r.clean(side.follows)
		}
		r.merge(side.to, &state{r.now.cells[:min(len(r.now.cells), r.inputs)], r.now.sendsData})
	}
	r.now = nil
}

func (r *run) finish() *outcome {
	e, s := &r.exits, &r.found.summary
	s.result, s.raised, s.returns = e.result.value, e.raised, e.state != nil || r.def.Decl().Is(ir.Abstract) || r.isSpent()
	if e.yielded != nil {
		s.result = e.yielded
	}
	if r.body.isPlain && s.result.hasTaints() {
		s.result = nil
	}
	s.isCoarse = r.work > r.easyWork() || r.outcome != nil && r.outcome.isCoarse
	most := s.mostWeight(r.function)
	s.result, s.raised = r.pooled(s.result, 0).lightened(most), tainted(s.raised.get().taints[:min(fewTaints, len(s.raised.get().taints))]...)
	s.sendsData = e.state != nil && e.state.sendsData
	for i := 0; i < r.inputs && e.state != nil; i++ {
		if !r.starts[i].hasTaints() {
			continue
		}
		if now := pruned(r.cellIn(e.state, i).value, r.starts[i]); now != r.starts[i] {
			s.changes = append(s.changes, change{i, r.pooled(now, uint64(i+1)<<32).lightened(most)})
		}
		if e.whenTrue != nil && e.whenFalse != nil {
			at := ref{cell: int32(i) + 1}
			s.proof.holds = addCleanings(s.proof.holds, at, r.cellIn(e.whenTrue, i).value)
			s.proof.fails = addCleanings(s.proof.fails, at, r.cellIn(e.whenFalse, i).value)
		}
	}
	s.seal(r.function)
	return r.found
}

// easyWork returns how much a run may take before its summary is coarse.
func (r *run) easyWork() int {
	if r.isPressed {
		return 250 + 5*len(r.operands)
	}
	return 8000 + 50*len(r.operands)
}

// mostWeight bounds each value of a function's summary by the size of its code, so that summaries do not grow on their way up.
func (s *summary) mostWeight(f *function) int32 {
	if s.isCoarse {
		return coarseWeight
	}
	return leastWeight + int32(sizeOf(f.def))/2
}

const leastWeight, coarseWeight = 48, 8

// pruned returns a value without the parts that are as its taints say. If it is like another, it returns that.
func pruned(v, like *value) *value {
	if v == like || v == nil {
		return v
	}
	less := *v
	less.parts = nil
	for _, p := range v.parts {
		inherent := v.inherent(p.key)
		if own := pruned(p.value, inherent); own != inherent || inherent == nil && len(v.taints) == 0 {
			less.parts = append(less.parts, part{p.key, own})
		}
	}
	if like != nil && less.parts == nil && less.labels == 0 && coversAll(v.taints, like.taints) && coversAll(like.taints, v.taints) {
		return like
	}
	return less.seal()
}

// addCleanings adds what the tests on the way to an exit have shown of a part of an input, which has some value there.
func addCleanings(list []cleaning, at ref, v *value) []cleaning {
	m := harmless
	for _, t := range v.get().taints {
		m = m.either(t.mark)
		if t.from != input(int(at.cell-1)) || t.form != itself {
			return list
		}
	}
	if m.sets != 0 && len(list) < maxCleanings {
		list = append(list, cleaning{at, mark{sets: m.sets}})
	}
	for _, p := range v.get().parts {
		if inner := at.under(p.key); inner.cell != 0 && p.key != anyKey {
			list = addCleanings(list, inner, p.value)
		}
	}
	return list
}

func (s *summary) seal(f *function) {
	h := index.Mix(index.Mix(s.result.digest(), s.raised.digest()), s.leaks)
	h = index.Mix(h, uint64(index.OneIf(s.returns)<<1|index.OneIf(s.sendsData)))
	for _, c := range s.changes {
		h = index.Mix(index.Mix(h, uint64(c.input)), c.value.digest())
	}
	for _, w := range s.writes {
		h = index.Mix(index.Mix(h, w.to.owner), w.value.digest())
	}
	for side, list := range [...][]cleaning{s.proof.holds, s.proof.fails} {
		for _, c := range list {
			h = index.Mix(index.Mix(h, uint64(side)), (&trail{from: input(int(c.at.cell)), path: c.at.path, mark: c.mark}).digest())
		}
	}
	s.digest = index.Mix(h, f.body.signature())
}

// absorb adds what an earlier run of a function in a cycle found, and reports whether s says more than that.
func (s *summary) absorb(earlier *summary, f *function) (grew bool) {
	widen := func(now **value, old *value) {
		if s.isCoarse && !earlier.isCoarse {
			return
		} else if both := join(old, *now); both.get().weight <= 2*s.mostWeight(f) {
			*now, grew = both, grew || both != old
		} else if *now = old; !old.get().isCut {
			*now = join(old, &value{isCut: true})
		}
	}
	widen(&s.result, earlier.result)
	widen(&s.raised, earlier.raised)
	for i := range s.changes {
		at := slices.IndexFunc(earlier.changes, func(c change) bool { return c.input == s.changes[i].input })
		if grew = grew || at < 0; at >= 0 {
			widen(&s.changes[i].value, earlier.changes[at].value)
		}
	}
	grew = grew || s.leaks&^earlier.leaks != 0 || s.returns != earlier.returns || len(s.writes) > len(earlier.writes)
	s.leaks |= earlier.leaks
	s.seal(f)
	return grew
}
