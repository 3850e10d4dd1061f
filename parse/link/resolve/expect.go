package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func (e *types) expectedOfLiteral(s index.Def) value.Set {
	found := e.expected(s.File, s.File.Literals[s.ID])
	if s.Decl().Kind != ir.Object || !hasVariants(found) {
		return found
	}
	for _, en := range upTo(&e.cells, e.view.Members(s), maxItems, value.TooManyItems) {
		if b := &s.File.AllBinds[en.Bind]; s.File.IsTag(b.Value) {
			found = e.tagged(found, s.File.Str(b.Name), e.eval(s.File, b.Value), true)
		}
	}
	return found
}

// expected returns the type that an expression's place asks of it.
//
//	val onSave: (User) -> Unit = { it.store() }  // so `it` is a User
func (e *types) expected(f *index.File, id ir.ExprID) value.Set {
	p, ok := e.view.Place(index.Expr{File: f, ID: id})
	if !ok {
		return nil
	}
	return e.cells.Get(expectedOfExpr, index.ExprKey(f, id), func() value.Set {
		var found value.Set
		switch p.Kind {
		case index.InExpr:
			found = e.expectedWithin(f, ir.ExprID(p.Row), id)
		case index.InBind:
			found = e.expectedByBind(f, &f.Binds[p.Row])
		case index.InStore:
			if store := f.Stores[p.Row]; store.Type != 0 {
				found = e.typeOf(f, store.Type)
			} else {
				found = e.eval(f, store.Target)
			}
		case index.InReturn:
			if found = e.expectedResult(index.Def{File: f, ID: f.Returns[p.Row].Decl}); f.Returns[p.Row].Yield {
				found = e.containers.elements(found)
			}
		case index.InObject:
			found = e.expectedOfLiteral(index.Def{File: f, ID: ir.DeclID(p.Row)})
		}
		// Only a type is an expectation: another value that the place may hold is none.
		return e.concrete(found.Filter(func(v *value.Value) bool { return v.Kind != value.Flowing })).Filter(func(v *value.Value) bool {
			return v.Kind != value.Function && v.Kind != value.Instance || v.Kind == value.Function && v.Decl().Is(ir.Abstract) ||
				v.Kind == value.Instance && v.Decl().Kind != ir.Object
		})
	})
}

func (e *types) expectedByBind(f *index.File, b *ir.Bind) value.Set {
	owner := index.Def{File: f, ID: f.Scopes[b.Scope].Decl}
	switch {
	case b.Type != 0:
		return e.typeOf(f, b.Type)
	case b.Kind == ir.Assign:
		return e.names.lookup(f, b.Name, use{scope: b.Scope, at: b.At - 1}, valueSpace)
	case owner.Decl().Kind == ir.Object:
		return e.readGetters(e.members.of(e.expectedOfLiteral(owner), f.Str(b.Name), valueSpace))
	}
	return nil
}

func (e *types) expectedResult(fn index.Def) value.Set {
	found := e.typeOf(fn.File, fn.Decl().Type)
	if fn.Decl().Type == 0 {
		found = e.resultOfSignatures(fn)
	}
	if fn.Decl().Is(ir.Async) {
		return e.containers.unwrap(found)
	}
	return found
}

// resultOfSignatures returns the result that a literal's place expects of it.
func (e *types) resultOfSignatures(fn index.Def) value.Set {
	return e.expectedSignatures(fn).FlatMap(func(want *value.Value) value.Set {
		return e.substitute(e.typeOf(want.File, want.Decl().Type), e.environmentOf(want, want.Recv))
	})
}

// declaredResult returns the result of a function as it is written, there or on the name that it has.
//
//	const find: Finder = id => rows[id]  // what a Finder gives
func (e *types) declaredResult(fn index.Def) value.Set {
	f, d := fn.File, fn.Decl()
	if d.Type != 0 || f.Rules.FixedTypes || !d.IsNode() {
		return e.typeOf(f, d.Type)
	}
	if p, ok := e.view.Place(index.Expr{File: f, ID: f.Literals[fn.ID]}); ok && f.IsCast(p) {
		if found := e.resultOfSignatures(fn); !found.Any((*value.Value).IsOpen) {
			return found
		}
	}
	return nil
}

func (e *types) expectedWithin(f *index.File, parent, child ir.ExprID) value.Set {
	switch x := f.Exprs[parent]; x.Kind {
	case ir.Cast:
		return e.typeOf(f, x.Y())
	case ir.Union, ir.Pair, ir.Binary, ir.Spread:
		return e.expected(f, parent)
	case ir.Literal:
		whole := e.expected(f, parent)
		if kind := f.Exprs[child].Kind; kind == ir.Spread {
			return whole
		} else if kind == ir.Pair && whole.Any(e.containers.isKeyed) {
			return e.containers.item(whole, e.eval(f, f.Exprs[child].X()))
		} else if kind == ir.Pair {
			return e.containers.item(whole, nil)
		}
		return e.containers.elements(whole)
	case ir.Tuple:
		return e.containers.part(e.expected(f, parent), slices.Index(f.List(x.Items()), child))
	}
	c := call{File: f, ID: parent}
	return e.calls.callees(c).FlatMap(func(callee *value.Value) value.Set {
		switch callee.Kind {
		case value.Class:
			for arg, name := range e.calls.fieldArguments(callee, c) {
				if arg == child {
					return e.members.of(e.instances(callee.Alone()), name, valueSpace)
				}
			}
		case value.Function:
			if x := c.expr(); x.Kind == ir.New && x.X() == 0 && callee.IsSignature() {
				return callee.Alone()
			}
			for arg, i := range matched(callee, c) {
				if arg == child && i >= 0 && !callee.Is(value.Wrapped) {
					return e.expectedArgument(callee, c, arg, i)
				}
			}
		}
		return nil
	})
}

func (e *types) expectedArgument(fn *value.Value, c call, arg ir.ExprID, i int) value.Set {
	written := fn.File.ParamsOf(fn.ID)[i].Type
	want := e.typeOf(fn.File, written)
	if written == 0 && !fn.File.Rules.FixedTypes { // const Card: FC<Props> = ({ title }) => …
		want = e.expectedParameter(fn.Def, i)
	}
	if !want.Any((*value.Value).IsOpen) {
		return want
	}
	if fn.Is(value.Constructs) {
		want = e.substitute(want, value.Environment{Bindings: fn.Env})
	}
	env := e.calls.bindCall(fn, c, arg)
	// What the call's own place expects of its result can settle the rest, as with `freeze({…})`.
	if !fn.Is(value.Constructs) {
		env.Fixed = len(env.Bindings)
		e.unify(&env, e.typeOf(fn.File, fn.Decl().Type), e.expected(c.File, c.ID))
	}
	return e.substitute(want.FlatMap(func(t *value.Value) value.Set {
		if t.Kind == value.TypeParam && env.Find(t.Def, value.TypeBinding) == nil {
			return e.bounds(t)
		}
		return t.Alone()
	}), env)
}

// expectedSignatures returns the function types that a literal's place expects.
func (e *types) expectedSignatures(fn index.Def) value.Set {
	var found value.Set
	for _, t := range e.expectedOfLiteral(fn) {
		if want := e.calls.signature(t); want != nil {
			found = found.Add(want)
		}
	}
	return found
}

// expectedParameter returns the type that a literal's place gives one of its parameters.
func (e *types) expectedParameter(fn index.Def, i int) value.Set {
	own := fn.File.ParamsOf(fn.ID)
	if own[0].Flags&ir.Receiver != 0 {
		i--
	}
	return e.expectedSignatures(fn).FlatMap(func(want *value.Value) value.Set {
		params := want.PassedParameters()
		position := i
		if last := len(params) - 1; position > last && last >= 0 && params[last].Flags&ir.Variadic != 0 {
			position = last
		}
		if position < 0 || position >= len(params) {
			return nil
		}
		return e.substitute(e.typeOf(want.File, params[position].Type), e.environmentOf(want, want.Recv)).Like(want)
	})
}
