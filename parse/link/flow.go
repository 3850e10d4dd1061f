package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A slot is a place that values flow into from anywhere in the program. It is named
// by the hash of a flowing value with no flags, whose index says what it is:
//
//	0, 1, …    that parameter of the function sym
//	fieldSlot  the member called name of the type, object, function or module sym
//	receiverSlot  the implicit receiver of the function literal sym
//	keyedSlot  the items under the key name of the container made at origin
type slot uint64

const (
	fieldSlot    = -2
	keyedSlot    = -3
	receiverSlot = -4
)

// Keys of a container's slots, beside the constant ones.
const (
	anyKey   = "\x00?" // what is stored under a key that is not known
	everyKey = "\x00*" // all that is stored
)

func itemSlot(origin site, key string) value {
	return value{kind: flowing, origin: origin, index: keyedSlot, name: key}
}

func (v *value) slot() slot {
	if v.flags == 0 {
		return slot(v.hash)
	}
	plain := *v
	plain.flags = 0
	plain.finish()
	return slot(plain.hash)
}

// flow is a value that a pass sends into a slot. It may be another slot's placeholder.
type flow struct {
	into  slot
	value *value
}

// flows is what each slot is sent, by all passes together.
type flows map[slot]*inflow

type inflow struct {
	values    set
	hash      uint64
	constants int
}

func (t flows) hash(s slot) uint64 {
	if in := t[s]; in != nil {
		return in.hash
	}
	return 0
}

func newFlows(passes []*pass) flows {
	table := flows{}
	for _, p := range passes {
		for _, part := range p.outputs() {
			for _, f := range part.flows {
				in := table[f.into]
				if in == nil {
					in = &inflow{}
					table[f.into] = in
				}
				// One value past the bound says that there are too many.
				if f.value.kind == constant && in.constants > maxConstants {
					continue
				}
				if len(in.values) <= maxSet && !in.values.has(f.value) {
					in.constants += isOne(f.value.kind == constant)
					in.values, in.hash = append(in.values, f.value), mix(in.hash, f.value.hash)
				}
			}
		}
	}
	return table
}

// reading is a slot that a pass read, and the hash of what it held.
type reading struct {
	slot slot
	hash uint64
}

// slotMask is a rough set of slots: two masks that do not meet have no slot in common.
type slotMask [4]uint64

func maskOf(s slot) (m slotMask) {
	m[s>>62] = 1 << (s >> 56 & 63)
	return m
}

func (m slotMask) or(o slotMask) slotMask {
	return slotMask{m[0] | o[0], m[1] | o[1], m[2] | o[2], m[3] | o[3]}
}
func (m slotMask) meets(o slotMask) bool { return m[0]&o[0]|m[1]&o[1]|m[2]&o[2]|m[3]&o[3] != 0 }

// agrees reports whether every slot that p read holds the same in table.
func (p *pass) agrees(table flows) bool {
	return !slices.ContainsFunc(p.readings, func(r reading) bool { return table.hash(r.slot) != r.hash })
}

// Past this many slots behind it, a slot is a thoroughfare, and knowing what passes says nothing.
const maxSlots = 64

// content returns the values that reach a slot, directly or through others.
func (e *evaluator) content(placeholder *value) set {
	start := placeholder.slot()
	return e.memo(contentOfSlot, uint64(start), func() set {
		var found set
		queue := []slot{start}
		for next := 0; next < len(queue); next++ {
			e.pass.readings = append(e.pass.readings, reading{queue[next], e.table.hash(queue[next])})
			e.read = e.read.or(maskOf(queue[next]))
			in := e.table[queue[next]]
			if in == nil {
				continue
			}
			for _, v := range in.values {
				if v.kind != flowing {
					if e.touchAll(v); e.mayUse(v) {
						found = found.add(v)
					}
				} else if s := slot(v.hash); !slices.Contains(queue, s) {
					queue = append(queue, s)
				}
			}
			if len(queue) > maxSlots || len(found) == maxSet {
				return nil
			}
		}
		return e.bounded(found)
	})
}

// mayUse reports whether the pass's file is to know of a value that is inferred. What
// tests define is kept from other code, where it would make paths that no user can take.
func (e *evaluator) mayUse(v *value) bool { return v.file == nil || !v.file.Test || e.pass.file.Test }

func (e *evaluator) touchAll(v *value) {
	e.touch(v.file)
	e.touch(v.origin.file)
	for _, arg := range v.args {
		for _, part := range arg {
			e.touchAll(part)
		}
	}
	for _, b := range v.env {
		e.touch(b.file)
		for _, part := range b.to {
			e.touchAll(part)
		}
	}
	if v.recv != nil {
		e.touchAll(v.recv)
	}
}

// send makes values flow into the slot of a placeholder.
func (e *evaluator) send(into value, values set) {
	if len(values) == 0 {
		return
	}
	into.finish()
	to := slot(into.hash)
	null := e.pass.file.rules.Null
	for _, v := range values {
		switch {
		case v.kind == typeParam:
			e.send(into, e.bounds(v))
		case v.kind == flowing:
			e.emit(flow{to, v.with(0, v.flags)})
		case v.isPlain() && e.read != (slotMask{}):
			// It would say only that a call is a library's, and cost a round to say it.
		case !v.isSignature() && !v.isBuiltin(null):
			e.emit(flow{to, v.with(inferred|indirect, isSelf|isSuper)})
		}
	}
}

// isPlain reports whether v is a library's value that leads to nothing of ours.
func (v *value) isPlain() bool {
	return v.identity == 0 && (v.kind == foreign || v.kind == instance && v.file.prelude) && v.origin.file == nil && len(v.args) == 0
}

// carries reports whether values of a declared type are told apart by more than
// their type: functions, containers of them, and what the Watcher tracks.
func (e *evaluator) carries(declared set) bool {
	return declared.any(func(v *value) bool {
		switch v.kind {
		case function, class:
			return true
		case typeParam:
			return v.is(asClass)
		case external:
			return v.identity != 0
		case foreign:
			return e.tracks(v) || !e.pass.file.rules.StaticTypes && v.typeName() == "Callable"
		case instance:
			if v.file.prelude && len(v.args) > 0 && e.carries(v.args[len(v.args)-1]) {
				return true
			}
			return e.tracks(v) || len(e.memo(callableOfDecl, v.key(), func() set {
				plain := seal(value{kind: instance, sym: v.sym})
				if !v.file.rules.FunctionalInterfaces && e.signature(plain) != nil || e.carries(e.underlying(plain)) {
					return set{plain}
				}
				return nil
			})) > 0
		}
		return false
	})
}

// carried returns the values that a declared type does not describe.
func (e *evaluator) carried(values set) set {
	static := e.pass.file.rules.StaticTypes
	return values.flatMap(func(v *value) set {
		switch {
		case v.kind == flowing:
			return set{v}
		case v.kind == function && !v.isSignature() && (!static || !v.decl().Is(ir.Anonymous)), v.identity != 0,
			!static && (v.kind == class || v.kind == instance && v.origin.file != nil && len(v.args) == 0):
			return set{v.with(inferred|indirect, 0)}
		}
		return nil
	})
}
