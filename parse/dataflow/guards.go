package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// proof is what follows for some data if a value holds as a condition, and if it does not.
type proof struct{ holds, fails []cleaning }

type cleaning struct {
	at   ref
	mark mark
}

// maxCleanings is the most that one side of a proof has.
const maxCleanings = 32

func proving(data operand, holds, fails mark) *proof {
	if data.at.cell == 0 || holds == (mark{}) && fails == (mark{}) {
		return nil
	}
	p := &proof{}
	if holds != (mark{}) {
		p.holds = []cleaning{{data.at, holds}}
	}
	if fails != (mark{}) {
		p.fails = []cleaning{{data.at, fails}}
	}
	return p
}

func (p *proof) sides() (holds, fails []cleaning) {
	if p == nil {
		return nil, nil
	}
	return p.holds, p.fails
}

func (p *proof) negated() *proof {
	if p == nil {
		return nil
	}
	return &proof{p.fails, p.holds}
}

// common returns what follows from either of two lists.
func common(a, b []cleaning) (both []cleaning) {
	for _, x := range a {
		for _, y := range b {
			if x.at.cell == y.at.cell && x.at.version == y.at.version && x.at.path == y.at.path && len(both) < maxCleanings {
				x.at.only |= y.at.only
				both = append(both, cleaning{x.at, x.mark.either(y.mark)})
			}
		}
	}
	return both
}

// and returns the proof of `a && b`.
func and(a, b *proof) *proof {
	if a == nil && b == nil {
		return nil
	}
	firstHolds, firstFails := a.sides()
	secondHolds, secondFails := b.sides()
	holds := slices.Concat(firstHolds, secondHolds)
	return &proof{holds[:min(len(holds), maxCleanings)], common(firstFails, slices.Concat(firstHolds, secondFails))}
}

// emptiness returns the proof of a value as a condition: what does not hold is empty, and so harmless.
func emptiness(o operand) *proof {
	if o.proof != nil || !o.hasTaints() {
		return o.proof
	}
	return proving(o, mark{}, harmless)
}

func (r *run) logical(op ir.Op, a, b operand) operand {
	holds, known := a.get().holds()
	if known && op != ir.Coalesce && holds == (op == ir.Or) {
		return a
	} else if known && (op != ir.Coalesce || a.kind == null) {
		return b
	}
	var o operand
	switch op {
	case ir.And:
		o.proof = and(emptiness(a), emptiness(b))
	case ir.Or:
		o.proof = and(emptiness(a).negated(), emptiness(b).negated()).negated()
	}
	if second, known := b.get().holds(); known && op != ir.Coalesce && second == (op == ir.Or) && b.kind == truth && !a.hasTaints() {
		o.value = b.value
	} else if op == ir.And && r.file.Rules.OperandsAsResults {
		o.value = join(b.value, nil)
	} else if op == ir.Coalesce || r.file.Rules.OperandsAsResults {
		o.value = join(a.value, b.value).unsure()
	}
	return o
}

// isTrusted reports whether a value is of the program's own: a constant, a global, or a field of the receiver.
func isTrusted(v *value) bool {
	return !v.isTainted(func(t *taint) bool { return t.from.kind != sharedSlot && t.from != input(0) })
}

// compared returns the proof of a comparison.
func (r *run) compared(op ir.Op, a, b operand) *proof {
	if op != ir.In && op != ir.Matches && (a.get().isWhole() && !b.get().isWhole() || a.at.cell == 0 && a.proof == nil) {
		if op == ir.Less || op == ir.GreaterOrEqual {
			return nil
		}
		a, b = b, a
	}
	var p *proof
	n, isNumber := b.get().asNumber()
	switch {
	case op == ir.Matches && a.get().isWhole():
		return r.matched(b, a.value, flow.Finds)
	case op == ir.Matches:
		return r.matched(a, b.value, flow.Finds)
	case op == ir.In:
		return among(a, b.value)
	case op == ir.Less || op == ir.GreaterOrEqual: // `names.indexOf(name) >= 0`
		if isNumber && n == 0 && a.get().kind == number {
			p = a.proof
		}
		if op == ir.Less {
			return p.negated()
		}
		return p
	case a.proof != nil && b.get().isSure: // `check(name) == nil`, `matches(name) === 1`
		if p = a.proof.negated(); b.spelling == "true" || isNumber && n == 1 {
			p = a.proof
		} else if isNumber && a.get().kind == number && n != -1 || b.kind == text {
			p = nil
		}
	case isTrusted(b.value):
		p = proving(a, harmless, mark{})
	case isTrusted(a.value):
		p = proving(b, harmless, mark{})
	}
	if op == ir.NotEqual {
		return p.negated()
	}
	return p
}

// among returns the proof that some data is in a collection.
func among(data operand, collection *value) *proof {
	if !isTrusted(collection) {
		return nil
	}
	return proving(data, harmless, mark{})
}

func (r *run) matched(data operand, pattern *value, test flow.Action) *proof {
	passed, failed := r.book.markOfMatch(pattern.get().sketch, test)
	return proving(data, passed, failed)
}

// condition returns an expression as a condition. An item that holds is there, so its key is among those of its container.
func (r *run) condition(id ir.ExprID) operand {
	o, x := r.eval(id), r.file.Exprs[r.file.Plain(id)]
	if x.Kind == ir.Index && o.proof == nil && r.eval(x.Y()).hasTaints() {
		o.proof = among(r.eval(x.Y()), r.eval(x.X()).value)
	}
	return o
}

// presenceBefore returns the proof that the item is there which was read last, but for the names that it is assigned to.
func (r *run) presenceBefore(id ir.ExprID) *proof {
	for id--; id > r.first && r.file.Exprs[id].Kind == ir.Name; {
		id--
	}
	if r.file.Exprs[id].Kind != ir.Index {
		return nil
	}
	return r.condition(id).proof
}

// test goes on where a condition holds, and returns the state where it does not.
func (r *run) test(condition ir.ExprID) (failed *state) {
	o := r.condition(condition)
	if holds, known := o.get().holds(); known && holds {
		return nil
	} else if known {
		failed, r.now = r.now, nil
		return failed
	}
	r.noteGuards(condition, 0)
	holds, fails := o.proof.sides()
	passed, tries := r.now, r.tries
	r.now, r.tries = r.clone(passed), nil // a handler learns nothing of it
	r.clean(fails)
	failed, r.now = r.now, passed
	r.clean(holds)
	r.tries = tries
	return failed
}

func (r *run) clean(list []cleaning) {
	for _, each := range list {
		r.eachAlias(each.at, true, func(i int, c cell, at ref) {
			m := each.mark
			if at.only != 0 {
				m.sets &= at.only
			}
			r.change(i, c, at.path, func(old *value) *value { return old.marked(m) })
		})
	}
}

// change replaces a part of a cell by what is now known of the same thing.
func (r *run) change(i int, c cell, at path, know func(*value) *value) {
	if old := c.value.along(at.keys()); old.hasTaints() {
		c.value = c.value.with(at.keys(), know(old), true)
		r.now.set(i, c)
	}
}

// maxGuardDepth is how deep in a condition the data that it tests is sought.
const maxGuardDepth = 12

// noteGuards adds a test to the way of the data that it looks at. One for nothing but presence is none.
func (r *run) noteGuards(id ir.ExprID, depth int) {
	id = r.file.Plain(id)
	switch x := r.file.Exprs[id]; {
	case depth > maxGuardDepth:
	case x.Kind == ir.Unary && x.Op == ir.Not:
		r.noteGuards(x.X(), depth+1)
	case x.Kind == ir.Binary && x.Op.IsShortCircuit():
		r.noteGuards(x.X(), depth+1)
		r.noteGuards(x.Y(), depth+1)
	case x.Kind == ir.Binary && x.Op.IsTest() && x.Op != ir.IsA:
		for side, own := range [...]ir.ExprID{x.X(), x.Y()} {
			if other := r.eval([...]ir.ExprID{x.Y(), x.X()}[side]).get(); other.kind == null || other.isWhole() && other.spelling == "" || other.kind == number || other.kind == truth {
				r.noteGuards(own, depth+1)
			} else {
				r.noteGuarded(own, depth+1)
			}
		}
	case x.Kind == ir.Await:
		r.noteGuards(x.X(), depth+1)
	case x.Kind == ir.Call:
		if at := int(r.reading.ofExpr[id]); at == 0 || at > len(r.body.calls) || slices.ContainsFunc(r.body.calls[at-1].models, func(m *model) bool { return m.Does == flow.Inspects || m.Cleans&flow.Shapes != 0 || m.Sink != 0 }) {
			return
		}
		for _, arg := range append([]ir.ExprID{receiverOf(r.file, id)}, r.file.List(x.Items())...) {
			r.noteGuarded(arg, depth+1)
		}
	}
}

func (r *run) noteGuarded(id ir.ExprID, depth int) {
	o := r.eval(id)
	if o.at.cell == 0 {
		r.noteGuards(id, depth)
	} else if o.at.cell == 1 && o.at.path[0] == 0 { // the receiver, whose method is the test
		return
	}
	r.eachAlias(o.at, true, func(i int, c cell, at ref) {
		if i >= r.inputs || at == o.at {
			r.change(i, c, at.path, func(old *value) *value {
				guarded := *old
				guarded.taints = slices.Clone(old.taints)
				for i := range guarded.taints {
					guarded.taints[i].step = guarded.taints[i].step.to(r.here, nil, true)
				}
				return &guarded
			})
		}
	})
}
