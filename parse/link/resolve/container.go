package resolve

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// container returns a value of a builtin generic type.
func (e *containers) container(name string, args ...value.Set) value.Set {
	return e.names.builtinInstance(name).FlatMap(func(v *value.Value) value.Set {
		made := *v
		made.Args = args
		return value.One(made)
	})
}

// literal returns a builtin value. A container is known by where it was made, and
// its items are worked out when they are asked for.
func (e *containers) literal(f *index.File, id ir.ExprID) value.Set {
	return e.names.builtinInstance(f.Str(ir.Str(f.Exprs[id].A))).FlatMap(func(v *value.Value) value.Set {
		if v.Kind != value.Instance || len(e.types.typeParameters(v.Def)) == 0 {
			return v.Alone()
		}
		made := *v
		made.Origin = index.Expr{File: f, ID: id}
		return value.One(made)
	})
}

// typeArgumentsOf returns the type arguments of v. Those of a container that was
// made without any are what it was given and what is stored in it.
//
//	hooks = [load]; hooks.append(save)  # a list of load and save
func (e *containers) typeArgumentsOf(v *value.Value) []value.Set {
	if v.Is(value.Shortened) {
		e.cells.Cut(value.TooDeep)
	}
	if len(v.Args) > 0 || v.Origin.File == nil || v.Kind != value.Instance {
		return v.Args
	}
	args := make([]value.Set, len(e.types.typeParameters(v.Def)))
	if len(args) > 1 {
		args[0] = e.written(v.Origin, true)
	}
	if len(args) > 0 {
		args[len(args)-1] = e.written(v.Origin, false).Union(value.One(value.ItemSlot(v.Origin, value.ItemsSlot, "")))
	}
	return args
}

// maxItems bounds how many items of a literal are looked at for their type.
const maxItems = 300

// written returns the items, or the keys, that a literal lists.
func (e *containers) written(at index.Expr, keys bool) value.Set {
	f, x := at.File, at.File.Exprs[at.ID]
	if x.Kind != ir.Literal || x.Items() == 0 {
		return nil
	}
	key := index.ExprKey(f, at.ID)
	if keys {
		key = ^key
	}
	return e.cells.Get(itemsOfContainer, key, func() value.Set {
		var found value.Set
		items := f.List(x.Items())
		for _, item := range upTo(&e.cells, items, maxItems, value.TooManyItems) {
			switch inner := f.Exprs[item]; {
			case inner.Kind == ir.Spread && len(e.types.typeParameters(e.eval(f, at.ID)[0].Def)) > 1:
				if from := e.eval(f, inner.X()); keys {
					found = found.Union(e.keys(from))
				} else {
					found = found.Union(e.item(from, nil))
				}
			case !keys:
				found = e.flows.bounded(found.Union(e.eval(f, item)))
			case inner.Kind == ir.Pair:
				found = e.flows.bounded(found.Union(e.eval(f, inner.X())))
			}
		}
		return e.flows.bounded(found).With(value.Indirect, 0)
	})
}

// asInstances returns a constant or a tuple as a value of a builtin type.
func (e *containers) asInstances(v *value.Value) value.Set {
	if v.Kind != value.Tuple {
		return e.widen(v)
	}
	return e.container(e.view.File.Rules.Sequence, e.elements(v.Alone())).Like(v)
}

// within applies a container operation to each value. Where types are static, the
// functions that a container holds stand beside it, and pass through.
func (e *containers) within(containers value.Set, of func(v *value.Value) value.Set) value.Set {
	static := e.view.File.Rules.FixedTypes
	return containers.FlatMap(func(v *value.Value) value.Set {
		if static && (v.Kind == value.Flowing && v.Position > value.KeyedSlot || v.Kind == value.Function && v.Is(value.Indirect)) {
			return v.Alone()
		}
		return e.types.concrete(v.Alone()).FlatMap(func(v *value.Value) value.Set {
			if v.Kind == value.Constant {
				return e.widen(v).FlatMap(of)
			}
			return of(v).Like(v)
		})
	})
}

// field returns one of the fields through which a prelude describes a container.
func (e *containers) field(v *value.Value, name string) value.Set {
	for range maxDerefs {
		if v.Kind != value.Instance {
			return nil
		}
		if found := e.members.declaredMember(v, v, name, valueSpace); found != nil {
			return found.Filter(func(m *value.Value) bool {
				return !m.IsField() || !m.File.Prelude
			})
		}
		next := e.types.concrete(e.members.behind(v))
		if len(next) == 0 {
			return nil
		}
		v = next[0]
	}
	e.cells.Cut(value.TooDeep)
	return nil
}

// method returns the result of calling a method with at most one argument, or nil if v has none.
func (e *containers) method(v *value.Value, name string, arg value.Set) value.Set {
	if name == "" || v.Kind != value.Instance {
		return nil
	}
	return e.cells.Get(resultOfMethod, index.Mix(index.Mix(v.Hash, index.HashOf(name)), arg.Hash()), func() value.Set { return e.runMethod(v, name, arg) })
}

func (e *containers) runMethod(v *value.Value, name string, arg value.Set) value.Set {
	found := e.members.declaredMember(v, v, name, callSpace)
	if found == nil {
		return nil
	}
	wanted := func(fn *value.Value) value.Set {
		if params := fn.PassedParameters(); len(params) > 0 {
			return e.types.typeOf(fn.File, params[0].Type)
		}
		return nil
	}
	fitting := value.Preferring(found.Filter(value.IsDirectFunction), func(fn *value.Value) bool { return e.overloads.cost(wanted(fn), arg) < costMisfit })
	return value.Present(fitting.FlatMap(func(fn *value.Value) value.Set {
		env := e.types.environmentOf(fn, nil)
		e.types.unify(&env, wanted(fn), arg)
		bound := *fn
		bound.Env, bound.Flags = env.Bindings, fn.Flags&^value.Deferred
		return e.calls.resultOf(value.Seal(bound), call{})
	}))
}

// elements returns what iterating over some values gives.
func (e *containers) elements(containers value.Set) value.Set {
	return e.within(containers, func(v *value.Value) value.Set {
		if v.Kind == value.Tuple {
			return value.Flatten(v.Args)
		}
		if yielded := e.yielded(v, 1); yielded != nil {
			return yielded
		}
		if found := e.field(v, ir.ElemField); len(found) > 0 || v.Kind != value.Instance {
			return found.Union(e.opaquePart(v))
		}
		rules := v.File.Rules
		iterators := e.method(v, rules.IterateMember, nil)
		if iterators == nil {
			iterators = v.Alone()
		}
		return e.types.concrete(iterators).FlatMap(func(it *value.Value) value.Set {
			if found := e.field(it, ir.ElemField); len(found) > 0 {
				return found
			}
			return e.unwrap(e.method(it, rules.NextMember, nil))
		})
	})
}

// opaquePart returns what is known of a part of a library's value: its last type
// argument, or that it is the library's too.
func (e *containers) opaquePart(v *value.Value) value.Set {
	rules := e.view.File.Rules
	switch {
	case v.Kind != value.Foreign && v.Kind != value.External:
		return nil
	case len(v.Args) > 0:
		return v.Args[len(v.Args)-1].With(value.Inferred, 0)
	case rules.ClosedLibraries && len(v.Name) < maxExternalName:
		return value.One(value.Value{Kind: value.Foreign, Name: v.Name + "[]", Flags: v.Flags & value.Loose})
	}
	return nil
}

// yielded returns a parameter of the callback of a function that is ranged over.
//
//	func Keys(yield func(Key) bool)
//	for k := range Keys { … }  // k is a Key
func (e *containers) yielded(v *value.Value, i int) value.Set {
	if !e.view.File.Rules.IterableFunctions {
		return nil
	}
	for depth := range 2 {
		fn := e.calls.signature(v)
		if fn == nil {
			return nil
		}
		params, position := fn.PassedParameters(), i*depth
		if position >= len(params) {
			return nil
		}
		types := e.types.substitute(e.types.typeOf(fn.File, params[position].Type), e.types.environmentOf(fn, nil))
		if depth == 1 || len(types) == 0 {
			return types
		}
		v = types[0]
	}
	return nil
}

func (e *containers) keys(containers value.Set) value.Set {
	return e.within(containers, func(v *value.Value) value.Set {
		if yielded := e.yielded(v, 0); yielded != nil {
			return yielded
		}
		return e.field(v, ir.KeyField)
	})
}

// subscript evaluates `x[k]`.
func (e *containers) subscript(f *index.File, x ir.Expr) value.Set {
	values := e.eval(f, x.X())
	isGeneric := func(v *value.Value) bool {
		return v.Kind == value.Class && v.Decl().Kind != ir.Enum || v.Kind == value.Function && !v.Is(value.Indirect) && len(e.types.typeParameters(v.Def)) > 0 ||
			v.Kind == value.External && !f.Rules.SeparateTypeNames && isTypeName(v.Name)
	}
	if values.Any(isGeneric) && (f.Rules.TypesAreValues || f.Rules.SeparateTypeNames) {
		return e.types.apply(f, values.Filter(isGeneric), typeArguments(f, x.Y()))
	}
	if f.Rules.FixedTypes && len(values) == 1 && values[0].IsOutside() && values[0].File == nil {
		switch asked := e.calls.classGiven(f, x.Y()); {
		case len(asked) == 0:
		case values[0].Kind == value.External && f.Rules.CallConverts: // `do.Invoke[Store]`
			return e.types.apply(f, values, typeArguments(f, x.Y()))
		default: // `provider[Model::class.java]`
			return value.One(value.Value{Kind: value.Foreign, Name: values[0].Name + "[]", Args: []value.Set{asked}, Flags: value.Holding | value.Loose})
		}
	}
	if key := f.Exprs[x.Y()].Kind; f.Rules.IndexedMembers && (key == ir.Name || key == ir.Member) {
		computed := "[" + strings.ReplaceAll(f.Spell(x.Y()), ".", "·") + "]" // the name of a member that is declared under this very key
		if found := e.types.concrete(values).FlatMap(func(v *value.Value) value.Set {
			if !v.IsOurs() && (v.Kind != value.Instance || v.Decl().Kind != ir.Object) {
				return nil
			}
			return e.members.declaredMember(v, v, computed, valueSpace).Like(v)
		}); len(found) > 0 {
			return e.readGetters(found)
		}
	}
	if f.Rules.FixedTypes && f.Rules.IndexMember == "" { // the key does not change the type
		return e.item(values, nil)
	}
	return e.item(values, e.types.concrete(e.eval(f, x.Y())))
}

// item returns what indexing some values by any of the given keys gives.
func (e *containers) item(containers, given value.Set) value.Set {
	keys := given
	if keys.Any(func(k *value.Value) bool { return k.Kind != value.Constant }) {
		keys = nil
	}
	return e.within(containers, func(v *value.Value) value.Set {
		rules := e.view.File.Rules
		switch {
		case v.Kind == value.Tuple && keys == nil:
			return value.Flatten(v.Args)
		case v.Kind == value.Tuple:
			return keys.FlatMap(func(k *value.Value) value.Set {
				i, _ := strconv.Atoi(k.Name)
				return e.part(v.Alone(), i)
			})
		case keys != nil && v.Kind == value.Instance && v.Origin.File != nil && len(v.Args) == 0:
			return keys.FlatMap(func(k *value.Value) value.Set { return e.itemAt(v, k) })
		case keys.Any(func(k *value.Value) bool { return !k.Is(value.Numeric) }) && (rules.IndexedMembers || e.isKeyed(v)):
			return keys.FlatMap(func(k *value.Value) value.Set { return e.readGetters(e.members.of(v.Alone(), k.Name, valueSpace)) })
		case v.Kind == value.Instance && v.Decl().Kind == ir.Object:
			return e.allMembers(v)
		}
		if found := e.field(v, ir.ItemField); found != nil {
			return found
		}
		if found := e.method(v, rules.IndexMember, given); found != nil {
			return found
		}
		if rules.Sequence == "" { // arrays and pointers are erased
			return v.Alone()
		}
		return e.opaquePart(v)
	})
}

// isKeyed reports whether the items of v are the fields that its type declares.
//
//	class Row(TypedDict): size: int
//	row["size"]
func (e *containers) isKeyed(v *value.Value) bool {
	return v.Kind == value.Instance && v.IsOurs() && !v.File.Rules.FixedMembers && e.members.declaredMember(v, v, ir.KeyedField, valueSpace) != nil
}

// allMembers returns the value of any member of an object literal or an interface.
func (e *containers) allMembers(v *value.Value) value.Set {
	found := value.One(value.Value{Kind: value.Flowing, Def: v.Def, Position: value.FieldSlot})
	members := e.view.Members(v.Def)
	for _, en := range upTo(&e.cells, members, maxItems, value.TooManyItems) {
		found = found.Union(e.members.declaredMember(v, v, v.File.Str(v.File.AllBinds[en.Bind].Name), valueSpace))
	}
	return e.flows.bounded(e.readGetters(found)).With(value.Inferred|value.Indirect, 0)
}

// itemAt returns what a container holds under a constant key.
//
//	table = {"get": load, "put": save}; table["get"]()  # runs load alone
func (e *containers) itemAt(v, key *value.Value) value.Set {
	f, x := v.Origin.File, v.Origin.File.Exprs[v.Origin.ID]
	found := value.One(value.ItemSlot(v.Origin, value.KeyedSlot, key.Name)).Add(value.Seal(value.ItemSlot(v.Origin, value.UnkeyedSlot, "")))
	if x.Kind != ir.Literal {
		return found
	}
	items := f.List(x.Items())
	i, err := strconv.Atoi(key.Name)
	if i < 0 {
		i += len(items)
	}
	for at, item := range upTo(&e.cells, items, maxItems, value.TooManyItems) {
		switch inner := f.Exprs[item]; inner.Kind {
		case ir.Spread:
			return e.field(v, ir.ItemField)
		case ir.Pair:
			if listed := e.types.concrete(e.eval(f, inner.X())); len(listed) == 0 || listed.Any(func(k *value.Value) bool {
				return k.Kind != value.Constant || k.Name == key.Name && k.Is(value.Numeric) == key.Is(value.Numeric)
			}) {
				found = found.Union(e.eval(f, item))
			}
		default:
			if err == nil && at == i {
				found = found.Union(e.eval(f, item))
			}
		}
	}
	return found.With(value.Indirect, 0)
}

func position(name string) (int, bool) {
	if name == "" || name[0] > '9' {
		return 0, false
	}
	i, err := strconv.Atoi(name)
	return i, err == nil
}
