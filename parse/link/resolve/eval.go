package resolve

import (
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// eval returns what an expression may be. The result can hold placeholders: use
// concrete before looking into its values.
func (e *Evaluator) eval(f *index.File, id ir.ExprID) value.Set {
	if id == 0 {
		return nil
	}
	compute := func() value.Set { return e.bounded(e.evalOnce(f, id)) }
	if f != e.view.File {
		return e.cells.Get(valueOfExpr, index.ExprKey(f, id), compute)
	}
	return e.cells.Dense(int(id), compute)
}

func (e *Evaluator) evalOnce(f *index.File, id ir.ExprID) value.Set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name, ir.Builtin, ir.Member, ir.Path, ir.Apply:
		return e.readGetters(e.resolve(f, id, valueSpace))
	case ir.Imported:
		return e.imported(f, x.A)
	case ir.Declared:
		return e.declared(index.Def{File: f, ID: ir.DeclID(x.A)})
	case ir.Argument:
		return e.parameter(index.Def{File: f, ID: ir.DeclID(x.A)}, int(x.B))
	case ir.Self:
		return e.self(f, ir.ScopeID(x.A))
	case ir.Super:
		return e.self(f, ir.ScopeID(x.A)).With(value.Super, 0)
	case ir.SelfType:
		return value.ClassesOf(e.selfType(f, ir.ScopeID(x.A)))
	case ir.Call, ir.New:
		return e.result(call{File: f, ID: id})
	case ir.Pair:
		return e.eval(f, x.Y())
	case ir.Spread, ir.Elem:
		return e.elements(e.eval(f, x.X()))
	case ir.Key:
		return e.keys(e.eval(f, x.X()))
	case ir.String:
		if x.A < 0 || len(f.Str(ir.Str(x.A))) > maxConstant {
			return e.builtinInstance(f.Rules.String)
		}
		return value.One(value.Value{Kind: value.Constant, Name: f.Str(ir.Str(x.A))})
	case ir.Integer:
		return value.One(value.Value{Kind: value.Constant, Flags: value.Numeric, Name: strconv.Itoa(int(x.A))})
	case ir.Literal:
		return e.literal(f, id)
	case ir.Tuple:
		return e.tupleOf(f, x.Items(), e.eval)
	case ir.Union:
		return e.unionOf(f, x.Items(), e.eval)
	case ir.Index:
		return e.subscript(f, x)
	case ir.Part:
		return e.part(e.eval(f, x.X()), int(x.B))
	case ir.Await:
		return e.unwrap(e.eval(f, x.X()))
	case ir.Payload:
		return e.payload(f, x)
	case ir.Scalar:
		return e.builtinInstance(f.Str(ir.Str(x.A)))
	case ir.Text:
		return e.joined(f, x.Items())
	case ir.Binary, ir.Unary:
		return e.operation(f, x)
	case ir.Cast:
		return e.typed(e.typeOf(f, x.Y()), func() value.Set { return e.eval(f, x.X()) })
	case ir.Narrowed:
		return e.narrow(e.eval(f, x.X()), e.typeOf(f, x.Y()))
	case ir.Excluded:
		return e.exclude(e.eval(f, x.X()), e.typeOf(f, x.Y()))
	case ir.Guarded:
		return e.narrow(e.eval(f, x.X()), e.guardedType(call{File: f, ID: x.Y()}))
	case ir.TypeOf:
		return e.eval(f, x.X())
	case ir.Meta:
		return value.ClassesOf(e.typeOf(f, x.X()))
	}
	return nil
}

// resolve returns what a name or a member denotes in a space, getters unread. It
// is nil if there is no such name or member.
func (e *Evaluator) resolve(f *index.File, id ir.ExprID, sp space) value.Set {
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Apply && f.Rules.GenericArity:
		return e.apply(f, e.ofArity(f, x.X(), sp, len(f.List(x.Items()))), f.List(x.Items()))
	case x.Kind == ir.Apply:
		return e.apply(f, e.resolveName(f, x.X(), sp), f.List(x.Items()))
	case f.Rules.GenericArity:
		return e.ofArity(f, id, sp, 0)
	}
	return e.resolveName(f, id, sp)
}

func (e *Evaluator) resolveName(f *index.File, id ir.ExprID, sp space) value.Set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name:
		return e.lookup(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, sp)
	case ir.Builtin:
		return e.builtin(f.Str(ir.Str(x.A)), sp)
	case ir.Member, ir.Path:
		return e.resolveMember(f, id, sp)
	case ir.Narrowed, ir.Excluded, ir.Guarded:
		if sp == typeSpace {
			return e.resolve(f, x.X(), sp)
		}
	}
	return e.eval(f, id)
}

func (e *Evaluator) resolveMember(f *index.File, id ir.ExprID, sp space) value.Set {
	x := f.Exprs[id]
	receivers, name := e.receivers(f, x, sp), ir.Str(x.B)
	found := e.members(receivers, f.Str(name), sp)
	if found.Any(func(v *value.Value) bool { return v.Kind != value.External }) {
		return found
	}
	if f.Rules.ExtensionFunctions && sp.isValue() {
		if property := usableAs(e.extensions(f, name, useOf(f, id), receivers), sp); property != nil {
			return e.choose(property, call{})
		}
	}
	if f.Rules.SeparateStatics {
		if undeclared, ok := e.view.Undeclared(f.LastName(x.X()), f.Str(name)); ok {
			return e.declared(undeclared)
		}
	}
	return found
}

// receivers returns the values that a Member or a Path is sought in.
func (e *Evaluator) receivers(f *index.File, x ir.Expr, sp space) value.Set {
	if x.Kind == ir.Path || sp == typeSpace {
		return e.resolve(f, x.X(), typeSpace)
	}
	return e.eval(f, x.X())
}

// readGetters runs the getters among the values of a member.
func (e *Evaluator) readGetters(s value.Set) value.Set {
	if !s.Any(func(v *value.Value) bool { return v.Is(value.ViaGetter) }) {
		return s
	}
	return s.FlatMap(func(v *value.Value) value.Set {
		switch {
		case !v.Is(value.ViaGetter):
			return value.Set{v}
		case v.IsSetter():
			return nil
		}
		return e.resultOf(v, call{})
	})
}

func (e *Evaluator) declared(s index.Def) value.Set {
	if s.ID == 0 || s.ReopensNamespace() {
		return value.One(value.Value{Kind: value.Module, Name: s.File.UnitAround(s.Decl().Body)})
	}
	switch d := s.Decl(); d.Kind {
	case ir.Object:
		return value.One(value.Value{Kind: value.Instance, Def: s, Flags: value.Exact})
	case ir.Function, ir.Variant:
		v := value.Value{Kind: value.Function, Def: s}
		if d.Is(ir.Getter | ir.Setter) {
			v.Flags = value.ViaGetter
		}
		return value.One(v)
	}
	return value.One(value.Value{Kind: value.Class, Def: e.view.Main(s)})
}

func (e *Evaluator) unionOf(f *index.File, items ir.List, of func(*index.File, ir.ExprID) value.Set) value.Set {
	var out value.Set
	for _, item := range f.List(items) {
		out = out.Union(of(f, item))
	}
	return out
}

func (e *Evaluator) tupleOf(f *index.File, items ir.List, of func(*index.File, ir.ExprID) value.Set) value.Set {
	list := upTo(e, f.List(items), value.MaxSet, value.TooManyItems)
	v := value.Value{Kind: value.Tuple, Args: make([]value.Set, len(list))}
	for i := range v.Args {
		v.Args[i] = of(f, list[i])
	}
	return value.One(v)
}

// self returns the receiver in a scope.
func (e *Evaluator) self(f *index.File, scope ir.ScopeID) value.Set {
	if f.Rules.ImplicitReceivers {
		if found := e.implicitReceiver(f, scope); found != nil {
			return found
		}
	}
	method, _ := f.Enclosing(scope)
	d := &f.Decls[method]
	if d.Is(ir.Static) && d.Owner != 0 && f.Rules.OpenFields {
		return e.eval(f, d.Owner)
	}
	if d.Is(ir.Static) || method == 0 && f.Rules.SeparateStatics {
		return value.ClassesOf(e.selfType(f, scope))
	}
	return e.selfType(f, scope)
}

func (e *Evaluator) selfType(f *index.File, scope ir.ScopeID) value.Set {
	method, owner := f.Enclosing(scope)
	s := index.Def{File: f, ID: owner}
	if owner == 0 {
		s.ID = method
	}
	switch d := s.Decl(); {
	case d.Kind == ir.Function && d.Owner == 0 && s.ID != 0 && e.receiverOf(s) != nil:
		return e.receiverOf(s)
	case d.Owner != 0 && !d.Is(ir.Partial):
		return e.typeOf(f, d.Owner).With(value.Self, 0)
	case s.ID == 0 || d.Kind == ir.Function && d.Is(ir.Anonymous):
		return nil
	}
	return value.Set{e.ownInstance(e.view.Main(s)).With(value.Self, 0)}
}

// typed returns a declared type, with what is known of the value where the type
// alone cannot say which function or which router it is. With no type, it is the value.
func (e *Evaluator) typed(declared value.Set, actual func() value.Set) value.Set {
	if e.saysNothing(declared) {
		if len(declared) > 0 && e.view.File.Rules.StaticTypes {
			return declared
		}
		return actual()
	}
	if e.carries(declared) {
		return slices.Clip(declared).Union(e.carried(actual()))
	}
	return declared
}

// saysNothing reports whether a declared type leaves the value open.
func (e *Evaluator) saysNothing(declared value.Set) bool {
	rules := e.view.File.Rules
	return !declared.Any(func(v *value.Value) bool { return !v.IsBuiltin(rules.Null) && !v.IsBuiltin(rules.Top) })
}

// narrow keeps the values that are of a type; if none is, the type is all that is known.
func (e *Evaluator) narrow(values, to value.Set) value.Set {
	if len(to) == 0 {
		return values
	}
	declared := values.Filter(func(v *value.Value) bool { return v.Kind != value.Flowing })
	return to.FlatMap(func(t *value.Value) value.Set {
		kept := declared.Filter(func(v *value.Value) bool { return e.isA(v, t) })
		if len(kept) == 0 {
			return value.Set{t}
		}
		return kept
	})
}

func (e *Evaluator) exclude(values, types value.Set) value.Set {
	return values.Filter(func(v *value.Value) bool { return !types.Any(func(t *value.Value) bool { return e.isA(v, t) }) })
}

func (e *Evaluator) isA(v, t *value.Value) bool { return e.viewAs(v, t) != nil }

func (e *Evaluator) guardedType(c call) value.Set {
	if c.expr().Kind != ir.Call {
		return nil
	}
	return e.callees(c).FlatMap(func(fn *value.Value) value.Set {
		if fn.Kind != value.Function || !fn.Decl().Is(ir.Guard) {
			return nil
		}
		return e.substitute(e.typeOf(fn.File, fn.Decl().Type), e.bindCall(fn, c, -1))
	})
}

// widen turns a constant into a value of its type.
func (e *Evaluator) widen(v *value.Value) value.Set {
	switch {
	case v.Kind != value.Constant:
		return value.Set{v}
	case v.Is(value.Numeric):
		return e.builtinInstance(e.view.File.Rules.Integer).Like(v)
	}
	return e.builtinInstance(e.view.File.Rules.String).Like(v)
}
