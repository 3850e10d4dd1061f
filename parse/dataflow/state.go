package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// state is what the variables of a function hold at some point. Nil stands for a point that is never reached.
type state struct {
	cells     []cell // first the inputs, then the variables as they are met
	sendsData bool   // the response is known to be no HTML
}

type cell struct {
	value *value
	note  *note
	// version tells apart the assignments to the variable. With zero, it has had none.
	version int32
	isSet   bool // or else it has what the variable starts with
}

// note is what is known of a variable beside its value.
type note struct {
	alias ref // where its value was taken from
	proof *proof
}

// ref is a part of a variable, while that keeps one version. The zero ref is none.
type ref struct {
	cell    int32 // one more than its position
	version int32
	path    path
	// isView says that the value is only another form of what is there, so a test of it holds for that, but a change does not.
	isView bool
	// only, if it is not zero, is the harms that such a test can rule out.
	only flow.Harm
}

func (r ref) under(k key) ref {
	var fits bool
	if r.path, fits = r.path.with(k); !fits || r.cell == 0 || r.isView {
		return ref{}
	}
	return r
}

func (r ref) view() ref {
	r.isView = r.cell != 0
	return r
}

// operand is an expression that has been evaluated.
type operand struct {
	*value
	at    ref
	proof *proof
}

func (r *run) clone(s *state) *state {
	if s == nil {
		return nil
	}
	r.work += len(s.cells) / 16
	return &state{slices.Clone(s.cells), s.sendsData}
}

func (r *run) cellIn(s *state, i int) cell {
	if i < len(s.cells) && s.cells[i].isSet {
		return s.cells[i]
	}
	return cell{value: r.starts[i]}
}

func (s *state) set(i int, c cell) {
	if i >= len(s.cells) {
		s.cells = append(s.cells, make([]cell, i+1-len(s.cells))...)
	}
	c.isSet = true
	s.cells[i] = c
}

// merge adds the ways of one state to another, which it changes, and reports whether that learnt anything.
func (r *run) merge(into **state, from *state) (grew bool) {
	if from == nil {
		return false
	} else if *into == nil {
		*into = r.clone(from)
		return true
	}
	s := *into
	r.work += max(len(s.cells), len(from.cells)) / 8
	for i := range max(len(s.cells), len(from.cells)) {
		if i >= len(s.cells) || i >= len(from.cells) || s.cells[i] != from.cells[i] {
			grew = r.mergeCell(s, i, r.cellIn(from, i)) || grew
		}
	}
	s.sendsData = s.sendsData && from.sendsData
	return grew
}

func (r *run) mergeCell(s *state, i int, other cell) (grew bool) {
	own := r.cellIn(s, i)
	switch isLocal := r.starts[i] == nil; {
	case own == other:
		return false
	case isLocal && !other.isSet: // it is declared on one way only
		return false
	case isLocal && !own.isSet:
		s.set(i, other)
		return true
	}
	r.work += 1 + int(own.value.get().weight+other.value.get().weight)/4
	both := cell{value: join(own.value, other.value), note: own.note, version: own.version}
	if own.version != other.version {
		both.note, both.version = nil, r.nextVersion()
	}
	s.set(i, both)
	return both.value != own.value
}

func (r *run) nextVersion() int32 {
	r.versions++
	return r.versions
}

// cellOf returns the position of a variable's cell.
func (r *run) cellOf(v *variable) int {
	i, ok := r.cells[v]
	if !ok {
		i = len(r.starts)
		var start *value
		if v.owner != r.def.ID {
			start = join(whole(v.down, nil), whole(v.up, nil))
		}
		r.cells[v], r.starts, r.variables = i, append(r.starts, start), append(r.variables, v)
	}
	return i
}

func (r *run) readCell(i int) operand {
	c := r.cellIn(r.now, i)
	o := operand{value: c.value, at: ref{cell: int32(i) + 1, version: c.version}}
	if c.note != nil {
		o.proof = c.note.proof
	}
	return o
}

// put gives a cell new contents, which the handlers around may then see.
func (r *run) put(i int, c cell) {
	if v := r.variables[i]; v != nil && (v.owner != r.def.ID || r.escaped[v]) {
		c.value = c.value.unsure()
	}
	r.now.set(i, c)
	for _, try := range r.tries {
		if try.raised != nil {
			r.mergeCell(try.raised, i, r.now.cells[i])
		}
	}
}

// assign gives a variable a new value.
func (r *run) assign(v *variable, o operand) {
	c := cell{value: o.value, version: r.nextVersion()}
	if v.isPlain && c.value.hasTaints() {
		c.value = nil
	}
	if o.at.cell != 0 || o.proof != nil {
		c.note = &note{o.at, o.proof}
	}
	r.put(r.cellOf(v), c)
	r.publish(v, nil, c.value)
}

// attach says that a local variable, which has no other name yet, is now also a part of another.
func (r *run) attach(o operand, part ref) {
	if i := int(o.at.cell - 1); i >= r.inputs && o.at == (ref{cell: o.at.cell, version: o.at.version}) && part.cell != 0 && part.cell != o.at.cell {
		if c := r.cellIn(r.now, i); c.note == nil && c.version == o.at.version && c.value.get().kind == unknown {
			c.note = &note{alias: part}
			r.now.set(i, c)
		}
	}
}

// publish passes what was stored in a variable to the other functions that can see it.
func (r *run) publish(v *variable, keys []key, stored *value) {
	switch {
	case v == nil:
	case v.owner != r.def.ID:
		r.write(v.up, keys, stored)
	case r.escaped[v]:
		r.send(destination{slot: v.down}, keys, stored)
	}
}

// maxAliases is how many assignments are followed back to another name of an object.
const maxAliases = 4

// eachAlias calls visit with a ref, and with those that its variable was assigned from, while they hold.
func (r *run) eachAlias(at ref, throughViews bool, visit func(i int, c cell, at ref)) {
	for range maxAliases {
		if at.cell == 0 || at.isView && !throughViews {
			return
		}
		c := r.cellIn(r.now, int(at.cell-1))
		if c.version != at.version {
			return
		}
		if visit(int(at.cell-1), c, at); c.note == nil {
			return
		}
		next, fits := c.note.alias, true
		if next.only |= at.only; next.isView && at.path[0] != 0 && at.only == 0 {
			return
		} else if !next.isView {
			next.path, fits = next.path.with(at.path.keys()...)
		}
		if at = next; !fits {
			return
		}
	}
}

// store puts a value at the end of some keys of an object, under every name that it is known to have.
func (r *run) store(object operand, keys []key, stored *value, isCertain bool) {
	isInput := false
	r.eachAlias(object.at, false, func(i int, c cell, at ref) {
		all := append(at.path.keys(), keys...)
		c.value = c.value.with(all, stored, isCertain)
		r.put(i, c)
		r.publish(r.variables[i], all, stored)
		isInput = isInput || i < r.inputs
	})
	for _, t := range object.get().taints {
		all := append(t.path.keys(), keys...)
		switch {
		case t.form != itself || t.from.kind == sourceSlot:
		case t.from.kind != inputSlot:
			r.write(t.from, all, stored)
		case !isInput:
			c := r.cellIn(r.now, int(t.from.number))
			c.value = c.value.with(all, stored, false)
			r.put(int(t.from.number), c)
		}
	}
}

// current returns what the place of an operand holds by now.
func (r *run) current(o operand) *value {
	if o.at.cell != 0 && !o.at.isView {
		if c := r.cellIn(r.now, int(o.at.cell-1)); c.version == o.at.version {
			return c.value.along(o.at.path.keys())
		}
	}
	return o.value
}
