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
//	keyedSlot  the items under the key name of the container made at origin
type slot uint64

const (
	fieldSlot = -2
	keyedSlot = -3
)

// Keys of a container's slots, beside the constant ones.
const (
	anyKey   = "\x00?" // what is stored under a key that is not known
	everyKey = "\x00*" // all that is stored
)

func itemSlot(origin site, key string) value {
	return value{kind: flowing, origin: origin, index: keyedSlot, name: key}
}

func (v *value) slot() slot { return slot(v.with(0, v.flags).hash) }

// flow is a value that a pass sends into a slot. It may be another slot's placeholder.
type flow struct {
	into  slot
	value *value
}

// flows is what each slot is sent, by all passes together.
type flows map[slot]*inflow

type inflow struct {
	values set
	hash   uint64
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
				if len(in.values) <= maxSet && !in.values.has(f.value) {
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

// agrees reports whether every slot that p read holds the same in table.
func (p *pass) agrees(table flows) bool {
	return !slices.ContainsFunc(p.readings, func(r reading) bool { return table.hash(r.slot) != r.hash })
}

// Past these bounds a slot is a thoroughfare, and knowing what passes says nothing.
const (
	maxSlots = 400
	maxTypes = 12
)

// content returns the values that reach a slot, directly or through others.
func (e *evaluator) content(placeholder *value) set {
	start := placeholder.slot()
	return e.memo(contentOfSlot, uint64(start), func() set {
		e.volatile = true
		var found set
		queue := []slot{start}
		for next := 0; next < len(queue); next++ {
			e.pass.readings = append(e.pass.readings, reading{queue[next], e.table.hash(queue[next])})
			in := e.table[queue[next]]
			if in == nil {
				continue
			}
			for _, v := range in.values {
				if v.kind != flowing {
					found = found.add(v)
				} else if s := slot(v.hash); !slices.Contains(queue, s) {
					queue = append(queue, s)
				}
			}
			if len(queue) > maxSlots || len(found) == maxSet {
				return nil
			}
		}
		for _, v := range found {
			e.touchAll(v)
		}
		return fewTypes(e.fewConstants(found))
	})
}

// fewTypes drops the instances of a set that has too many types of them.
func fewTypes(s set) set {
	var types set
	for _, v := range s {
		if v.kind == instance && !types.any(func(t *value) bool { return t.sym == v.sym }) {
			types = append(types, v)
		}
	}
	if len(types) > maxTypes {
		return s.filter(func(v *value) bool { return v.kind == function || v.kind == class })
	}
	return s
}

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
	to := slot(seal(into).hash)
	null := e.pass.file.rules.Null
	for _, v := range values {
		switch {
		case v.kind == typeParam:
			e.send(into, e.bounds(v))
		case v.kind == flowing:
			e.emit(flow{to, v.with(0, v.flags)})
		case !v.isSignature() && !v.isBuiltin(null):
			e.emit(flow{to, v.with(inferred|indirect, isSelf|isSuper)})
		}
	}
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

// stored returns what is stored in a member that the type of v does not declare.
func (e *evaluator) stored(v *value, name string) set {
	if !e.pass.file.rules.OpenFields {
		return nil
	}
	var found set
	for _, owner := range e.owners(v) {
		found = found.union(e.content(seal(value{kind: flowing, sym: owner, index: fieldSlot, name: name})))
	}
	return found
}

// owners returns the declarations whose slots hold the members of v, its own first.
func (e *evaluator) owners(v *value) []sym {
	switch {
	case v.kind == module:
		if u := e.family.units[v.name]; u != nil {
			e.touch(u.files[0])
			return []sym{{file: u.files[0]}}
		}
	case v.isOutside():
	case v.kind == function:
		return []sym{v.sym}
	case v.kind == instance || v.kind == class:
		var owners []sym
		for _, a := range e.ancestry(v.sym) {
			if a.kind == instance && !a.isOutside() {
				owners = append(owners, a.sym)
			}
		}
		return owners
	}
	return nil
}

// outflow returns what of an expression flows into a place, which may have a declared type.
func (e *evaluator) outflow(f *file, id ir.ExprID, typed bool) set {
	if typed || f.rules.StaticTypes {
		return e.carried(e.eval(f, id))
	}
	return e.eval(f, id)
}

// passArguments sends the arguments of a call to the parameters of a callee.
func (e *evaluator) passArguments(callee *value, c call) {
	switch {
	case callee.kind == class && !callee.file.prelude:
		for arg, name := range e.fieldArguments(callee, c) {
			e.storeMember(callee, name, e.carried(e.eval(c.file, arg)))
		}
	case callee.kind != function || callee.is(wrapped):
	case callee.file.prelude:
		if args := c.arguments(); callee.recv != nil && len(args) > 0 && slices.Contains(c.file.rules.Collectors, callee.sym.name()) {
			e.storeItem(callee.recv, nil, e.eval(c.file, args[len(args)-1]))
		}
	default:
		target := e.implementation(callee.sym)
		if target != callee.sym {
			callee = seal(value{kind: function, sym: target, recv: callee.recv, flags: callee.flags})
		}
		params := target.file.ParamsOf(target.id)
		for arg, i := range callee.matched(c) {
			if i >= 0 {
				e.send(value{kind: flowing, sym: target, index: int32(i)}, e.outflow(c.file, arg, !e.saysNothing(e.declaredOnly(target, &params[i]))))
			}
		}
	}
}

// declaredOnly returns a parameter's declared type where that decides what flows into it.
func (e *evaluator) declaredOnly(fn sym, p *ir.Param) set {
	if fn.file.rules.StaticTypes {
		return nil
	}
	return e.typeOf(fn.file, p.Type)
}

// store sends an assigned value to its target.
func (e *evaluator) store(f *file, target, source ir.ExprID) {
	values := e.outflow(f, source, false)
	if len(values) == 0 {
		return
	}
	x := f.Exprs[f.Plain(target)]
	if f.rules.StaticTypes { // a variable, a field and the containers in them share one slot
		for _, v := range e.eval(f, target) {
			if v.kind == flowing && v.index == fieldSlot {
				e.send(*v.with(0, v.flags), values)
			}
		}
		return
	}
	for _, holder := range e.concrete(e.eval(f, x.X())) {
		if x.Kind == ir.Member {
			e.storeMember(holder, f.Str(ir.Str(x.B)), values)
		} else {
			e.storeItem(holder, e.concrete(e.eval(f, x.Y())), values)
		}
	}
}

// storeMember sends values to every declaration of a member in the ancestry of
// holder, or to its own type if there is none.
func (e *evaluator) storeMember(holder *value, name string, values set) {
	if len(values) == 0 {
		return
	}
	owners := e.owners(holder)
	declaring := slices.DeleteFunc(slices.Clone(owners), func(s sym) bool { return len(s.file.bound(s.decl().Body, name)) == 0 })
	if len(declaring) == 0 && len(owners) > 0 {
		declaring = owners[:1]
	}
	for _, s := range declaring {
		if holder.is(isSelf) && s == holder.sym && len(s.file.bound(s.decl().Body, name)) > 0 && s.file == e.pass.file && s.decl().Kind != ir.Function {
			continue // the field's own binds say as much
		}
		if e.isAnnotatedField(s, name) {
			e.send(value{kind: flowing, sym: s, index: fieldSlot, name: name}, e.carried(values))
		} else {
			e.send(value{kind: flowing, sym: s, index: fieldSlot, name: name}, values)
		}
	}
}

func (e *evaluator) storeItem(holder *value, keys, values set) {
	known := len(keys) > 0 && !keys.any(func(k *value) bool { return k.kind != constant })
	names := []string{anyKey}
	if known {
		names = names[:0]
		for _, k := range keys {
			names = append(names, k.name)
		}
	}
	if holder.origin.file != nil {
		for _, name := range append(names, everyKey) {
			e.send(itemSlot(holder.origin, name), values)
		}
	} else if holder.kind == instance && holder.decl().Kind == ir.Object || known && e.pass.file.rules.IndexedMembers {
		for _, name := range names {
			e.storeMember(holder, name, values)
		}
	}
}
