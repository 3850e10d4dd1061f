package link

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// container returns a value of a builtin generic type.
func (e *evaluator) container(name string, args ...set) set {
	return e.builtinInstance(name).flatMap(func(v *value) set {
		made := *v
		made.args = args
		return one(made)
	})
}

// literal returns a builtin value. A container is known by where it was made, and
// its items are worked out when they are asked for.
func (e *evaluator) literal(f *file, id ir.ExprID) set {
	return e.builtinInstance(f.Str(ir.Str(f.Exprs[id].A))).flatMap(func(v *value) set {
		if v.kind != instance || len(e.typeParameters(v.sym)) == 0 {
			return set{v}
		}
		made := *v
		made.origin = site{f, id}
		return one(made)
	})
}

// typeArgumentsOf returns the type arguments of v. Those of a container that was
// made without any are what it was given and what is stored in it.
func (e *evaluator) typeArgumentsOf(v *value) []set {
	if len(v.args) > 0 || v.origin.file == nil || v.kind != instance {
		return v.args
	}
	args := make([]set, len(e.typeParameters(v.sym)))
	if len(args) > 1 {
		args[0] = e.written(v.origin, true)
	}
	if len(args) > 0 {
		args[len(args)-1] = e.written(v.origin, false).union(one(itemSlot(v.origin, everyKey)))
	}
	return args
}

// maxItems bounds how many items of a literal are looked at for their type.
const maxItems = 300

// written returns the items, or the keys, that a literal lists.
func (e *evaluator) written(at site, keys bool) set {
	f, x := at.file, at.file.Exprs[at.expr]
	if x.Kind != ir.Literal || x.Items() == 0 {
		return nil
	}
	key := exprKey(f, at.expr)
	if keys {
		key = ^key
	}
	return e.memo(itemsOfContainer, key, func() set {
		var found set
		items := f.List(x.Items())
		for _, item := range items[:min(len(items), maxItems)] {
			switch inner := f.Exprs[item]; {
			case inner.Kind == ir.Spread && len(e.typeParameters(e.eval(f, at.expr)[0].sym)) > 1:
				if from := e.eval(f, inner.X()); keys {
					found = found.union(e.keys(from))
				} else {
					found = found.union(e.item(from, nil))
				}
			case !keys:
				found = e.bounded(found.union(e.eval(f, item)))
			case inner.Kind == ir.Pair:
				found = e.bounded(found.union(e.eval(f, inner.X())))
			}
		}
		return e.bounded(found).with(indirect, 0)
	})
}

// asInstances returns a constant or a tuple as a value of a builtin type.
func (e *evaluator) asInstances(v *value) set {
	if v.kind != tuple {
		return e.widen(v)
	}
	return e.container(e.pass.file.rules.Sequence, e.elements(set{v})).like(v)
}

// within applies a container operation to each value. Where types are static, the
// functions that a container holds stand beside it, and pass through.
func (e *evaluator) within(containers set, of func(v *value) set) set {
	static := e.pass.file.rules.StaticTypes
	return containers.flatMap(func(v *value) set {
		if static && (v.kind == flowing && v.index != keyedSlot || v.kind == function && v.is(indirect)) {
			return set{v}
		}
		return e.concrete(set{v}).flatMap(func(v *value) set {
			if v.kind == constant {
				return e.widen(v).flatMap(of)
			}
			return of(v).like(v)
		})
	})
}

// field returns one of the fields through which a prelude describes a container.
func (e *evaluator) field(v *value, name string) set {
	for range maxDerefs {
		if v.kind != instance {
			return nil
		}
		if found := e.declaredMember(v, v, name, valueSpace); found != nil {
			return found.filter(func(m *value) bool { return m.kind != flowing || m.index != fieldSlot || !m.file.prelude })
		}
		next := e.concrete(e.behind(v))
		if len(next) == 0 {
			return nil
		}
		v = next[0]
	}
	return nil
}

// method returns the result of calling a method with at most one argument, or nil if v has none.
func (e *evaluator) method(v *value, name string, arg set) set {
	if name == "" || v.kind != instance {
		return nil
	}
	found := e.declaredMember(v, v, name, callSpace)
	if found == nil {
		return nil
	}
	wanted := func(fn *value) set {
		if params := fn.passedParameters(); len(params) > 0 {
			return e.typeOf(fn.file, params[0].Type)
		}
		return nil
	}
	fitting := preferring(found.filter(isDirectFunction), func(fn *value) bool { return e.cost(wanted(fn), arg) < costMisfit })
	return present(fitting.flatMap(func(fn *value) set {
		env := e.environmentOf(fn, nil)
		e.unify(&env, wanted(fn), arg, 0)
		bound := *fn
		bound.env, bound.flags = env.bindings, fn.flags&^deferred
		return e.resultOf(seal(bound), call{})
	}))
}

// elements returns what iterating over some values gives.
func (e *evaluator) elements(containers set) set {
	return e.within(containers, func(v *value) set {
		if v.kind == tuple {
			return flatten(v.args)
		}
		if yielded := e.yielded(v, 1); yielded != nil {
			return yielded
		}
		if found := e.field(v, ir.ElemField); len(found) > 0 || v.kind != instance {
			return found.union(e.opaquePart(v))
		}
		rules := v.file.rules
		iterators := e.method(v, rules.IterateMember, nil)
		if iterators == nil {
			iterators = set{v}
		}
		return e.concrete(iterators).flatMap(func(it *value) set {
			if found := e.field(it, ir.ElemField); len(found) > 0 {
				return found
			}
			return e.unwrap(e.method(it, rules.NextMember, nil))
		})
	})
}

func flatten(sets []set) set {
	var out set
	for _, s := range sets {
		out = out.union(s)
	}
	return out
}

// opaquePart returns what is known of a part of a library's value: its last type
// argument, or that it is the library's too.
func (e *evaluator) opaquePart(v *value) set {
	rules := e.pass.file.rules
	switch {
	case v.kind != foreign && v.kind != external:
		return nil
	case len(v.args) > 0:
		return v.args[len(v.args)-1].with(inferred, 0)
	case rules.ClosedLibraries && len(v.name) < maxExternalName:
		return one(value{kind: foreign, name: v.name + "[]", flags: v.flags & loose})
	}
	return nil
}

// yielded returns a parameter of the callback of a function that is ranged over.
func (e *evaluator) yielded(v *value, i int) set {
	if !e.pass.file.rules.IterableFunctions {
		return nil
	}
	for depth := range 2 {
		fn := e.signature(v)
		if fn == nil {
			return nil
		}
		params, position := fn.passedParameters(), i*depth
		if position >= len(params) {
			return nil
		}
		types := e.substitute(e.typeOf(fn.file, params[position].Type), e.environmentOf(fn, nil))
		if depth == 1 || len(types) == 0 {
			return types
		}
		v = types[0]
	}
	return nil
}

func (e *evaluator) keys(containers set) set {
	return e.within(containers, func(v *value) set {
		if yielded := e.yielded(v, 0); yielded != nil {
			return yielded
		}
		return e.field(v, ir.KeyField)
	})
}

// subscript evaluates `x[k]`.
func (e *evaluator) subscript(f *file, x ir.Expr) set {
	values := e.eval(f, x.X())
	isGeneric := func(v *value) bool {
		return v.kind == class && v.decl().Kind != ir.Enum || v.kind == function && !v.is(indirect) && len(e.typeParameters(v.sym)) > 0 ||
			v.kind == external && !f.rules.StaticTypes && isTypeName(v.name)
	}
	if values.any(isGeneric) && (f.rules.TypesAreValues || f.rules.StaticTypes) {
		return e.apply(f, values.filter(isGeneric), typeArguments(f, x.Y()))
	}
	if key := f.Exprs[x.Y()].Kind; f.rules.IndexedMembers && (key == ir.Name || key == ir.Member) {
		computed := "[" + strings.ReplaceAll(f.spell(x.Y()), ".", "·") + "]" // the name of a member that is declared under this very key
		if found := e.concrete(values).flatMap(func(v *value) set {
			if !v.isOurs() && (v.kind != instance || v.decl().Kind != ir.Object) {
				return nil
			}
			return e.declaredMember(v, v, computed, valueSpace).like(v)
		}); len(found) > 0 {
			return e.readGetters(found)
		}
	}
	if f.rules.StaticTypes && f.rules.IndexMember == "" { // the key does not change the type
		return e.item(values, nil)
	}
	return e.item(values, e.concrete(e.eval(f, x.Y())))
}

// item returns what indexing some values by any of the given keys gives.
func (e *evaluator) item(containers, given set) set {
	keys := given
	if keys.any(func(k *value) bool { return k.kind != constant }) {
		keys = nil
	}
	return e.within(containers, func(v *value) set {
		rules := e.pass.file.rules
		switch {
		case v.kind == tuple && keys == nil:
			return flatten(v.args)
		case v.kind == tuple:
			return keys.flatMap(func(k *value) set {
				i, _ := strconv.Atoi(k.name)
				return e.part(set{v}, i)
			})
		case keys != nil && v.kind == instance && v.origin.file != nil && len(v.args) == 0:
			return keys.flatMap(func(k *value) set { return e.itemAt(v, k) })
		case rules.IndexedMembers && keys.any(func(k *value) bool { return !k.is(numeric) }):
			return keys.flatMap(func(k *value) set { return e.readGetters(e.members(set{v}, k.name, valueSpace)) })
		case v.kind == instance && v.decl().Kind == ir.Object:
			return e.allMembers(v)
		}
		if found := e.field(v, ir.ItemField); found != nil {
			return found
		}
		if found := e.method(v, rules.IndexMember, given); found != nil {
			return found
		}
		if rules.Sequence == "" { // arrays and pointers are erased
			return set{v}
		}
		return e.opaquePart(v)
	})
}

// allMembers returns the value of any member of an object literal or an interface.
func (e *evaluator) allMembers(v *value) set {
	found := one(value{kind: flowing, sym: v.sym, index: fieldSlot, name: anyKey})
	members := inScope(v.file.members, v.decl().Body)
	for _, en := range members[:min(len(members), maxItems)] {
		found = found.union(e.declaredMember(v, v, v.file.Str(v.file.binds[en.bind].Name), valueSpace))
	}
	return e.bounded(e.readGetters(found)).with(inferred|indirect, 0)
}

// itemAt returns what a container holds under a constant key.
func (e *evaluator) itemAt(v, key *value) set {
	f, x := v.origin.file, v.origin.file.Exprs[v.origin.expr]
	found := one(itemSlot(v.origin, key.name)).add(seal(itemSlot(v.origin, anyKey)))
	if x.Kind != ir.Literal {
		return found
	}
	items := f.List(x.Items())
	i, err := strconv.Atoi(key.name)
	if i < 0 {
		i += len(items)
	}
	for at, item := range items[:min(len(items), maxItems)] {
		switch inner := f.Exprs[item]; inner.Kind {
		case ir.Spread:
			return e.field(v, ir.ItemField)
		case ir.Pair:
			if listed := e.concrete(e.eval(f, inner.X())); len(listed) == 0 || listed.any(func(k *value) bool {
				return k.kind != constant || k.name == key.name && k.is(numeric) == key.is(numeric)
			}) {
				found = found.union(e.eval(f, item))
			}
		default:
			if err == nil && at == i {
				found = found.union(e.eval(f, item))
			}
		}
	}
	return found.with(indirect, 0)
}

func position(name string) (int, bool) {
	if name == "" || name[0] > '9' {
		return 0, false
	}
	i, err := strconv.Atoi(name)
	return i, err == nil
}
