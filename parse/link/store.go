package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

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
		if callee.is(extending) {
			e.send(value{kind: flowing, sym: target}, e.carried(set{callee.recv}))
		}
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
	if x.Kind != ir.Member && x.Kind != ir.Index {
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
