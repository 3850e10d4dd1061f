package resolve

import (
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
	if x := f.Exprs[id]; x.Kind == ir.Declared { // a third of all, and no more work than a cell
		return e.declared(index.Def{File: f, ID: ir.DeclID(x.A)})
	}
	compute := func() value.Set { return e.flows.bounded(e.evalOnce(f, id)) }
	if f != e.view.File {
		return e.cells.In(f, valueOfExpr, index.ExprKey(f, id), compute)
	}
	return e.cells.Dense(int(id), compute)
}

func (e *Evaluator) evalOnce(f *index.File, id ir.ExprID) value.Set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name, ir.Builtin, ir.Member, ir.Path, ir.Apply:
		return e.readGetters(e.resolve(f, id, valueSpace))
	case ir.Imported:
		return e.names.imported(f, x.A)
	case ir.Argument:
		return e.calls.parameter(index.Def{File: f, ID: ir.DeclID(x.A)}, int(x.B))
	case ir.Self:
		return e.types.self(f, ir.ScopeID(x.A))
	case ir.Super:
		return e.types.self(f, ir.ScopeID(x.A)).With(value.Super, 0)
	case ir.SelfType:
		return value.ClassesOf(e.types.selfType(f, ir.ScopeID(x.A)))
	case ir.Call, ir.New:
		return e.calls.result(call{File: f, ID: id})
	case ir.Pair:
		return e.eval(f, x.Y())
	case ir.Spread, ir.Elem:
		return e.containers.elements(e.eval(f, x.X()))
	case ir.Key:
		return e.containers.keys(e.eval(f, x.X()))
	case ir.String:
		if x.A < 0 || len(f.Str(ir.Str(x.A))) > maxConstant {
			return e.names.builtinInstance(f.Rules.String)
		}
		return value.One(value.Value{Kind: value.Constant, Name: f.Str(ir.Str(x.A))})
	case ir.Integer:
		return value.One(value.Value{Kind: value.Constant, Flags: value.Numeric, Name: strconv.Itoa(int(x.A))})
	case ir.Literal:
		return e.containers.literal(f, id)
	case ir.Tuple:
		return e.tupleOf(f, x.Items(), e.eval)
	case ir.Union:
		return e.unionOf(f, x.Items(), e.eval)
	case ir.Index:
		return e.containers.subscript(f, x)
	case ir.Part:
		return e.containers.part(e.eval(f, x.X()), int(x.B))
	case ir.Await:
		return e.containers.unwrap(e.eval(f, x.X()))
	case ir.Payload:
		return e.containers.payload(f, x)
	case ir.Scalar:
		return e.names.builtinInstance(f.Str(ir.Str(x.A)))
	case ir.Text:
		return e.joined(f, x.Items())
	case ir.Binary, ir.Unary:
		return e.operation(f, x)
	case ir.Cast:
		return e.types.typed(e.types.typeOf(f, x.Y()), func() value.Set { return e.eval(f, x.X()) })
	case ir.Narrowed, ir.Excluded:
		return e.types.tested(f, x)
	case ir.Guarded:
		return e.types.narrow(e.eval(f, x.X()), e.types.guardedType(call{File: f, ID: x.Y()}))
	case ir.TypeOf:
		return e.eval(f, x.X())
	case ir.Meta:
		return value.ClassesOf(e.types.typeOf(f, x.X()))
	}
	return nil
}

// resolve returns what a name or a member denotes in a space, getters unread. It
// is nil if there is no such name or member.
func (e *Evaluator) resolve(f *index.File, id ir.ExprID, sp space) value.Set {
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Apply && f.Rules.GenericArity:
		return e.types.apply(f, e.names.ofArity(f, x.X(), sp, len(f.List(x.Items()))), f.List(x.Items()))
	case x.Kind == ir.Apply:
		return e.types.apply(f, e.resolveName(f, x.X(), sp), f.List(x.Items()))
	case f.Rules.GenericArity:
		return e.names.ofArity(f, id, sp, 0)
	}
	return e.resolveName(f, id, sp)
}

func (e *Evaluator) resolveName(f *index.File, id ir.ExprID, sp space) value.Set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name:
		return e.names.lookup(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, sp)
	case ir.Builtin:
		return e.names.builtin(f.Str(ir.Str(x.A)), sp)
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
	found := e.members.of(receivers, f.Str(name), sp)
	if f.Rules.ScopedContracts && sp == callSpace && x.Kind == ir.Member {
		found = e.members.inScope(found, f, f.ScopeOf(id))
	}
	if found.Any(func(v *value.Value) bool { return v.Kind != value.External }) {
		return found
	}
	if f.Rules.ExtensionFunctions && sp.isValue() {
		if property := usableAs(e.members.extensions(f, name, useOf(f, id), receivers), sp); property != nil {
			return e.overloads.choose(property, call{})
		}
	}
	if f.Rules.ReopenedTypes {
		if undeclared, ok := e.view.Undeclared(f, f.LastName(x.X()), f.Str(name)); ok {
			return e.declared(undeclared)
		}
	}
	return found
}

// receivers returns the values that a Member or a Path is sought in.
func (e *Evaluator) receivers(f *index.File, x ir.Expr, sp space) value.Set {
	if x.Kind != ir.Path && sp != typeSpace {
		return e.eval(f, x.X())
	}
	found := e.resolve(f, x.X(), typeSpace)
	if len(found) > 1 && found.Any(func(v *value.Value) bool { return v.Kind == value.Class && v.Decl().Kind == ir.Namespace }) {
		// type Exit = Success | Failure; namespace Exit { interface Proto {} }  // Exit.Proto is the namespace's
		return found.Filter(func(v *value.Value) bool { return v.Kind != value.Class || v.Decl().Kind != ir.Alias })
	}
	return found
}

// readGetters runs the getters among the values of a member.
func (e *Evaluator) readGetters(s value.Set) value.Set {
	if !s.Any(func(v *value.Value) bool { return v.Is(value.ViaGetter) }) {
		return s
	}
	return s.FlatMap(func(v *value.Value) value.Set {
		switch {
		case !v.Is(value.ViaGetter):
			return v.Alone()
		case v.IsSetter():
			return nil
		}
		return e.calls.resultOf(v, call{})
	})
}

func (e *Evaluator) declared(s index.Def) value.Set {
	if s.ID == 0 || s.ReopensNamespace() {
		return value.One(value.Value{Kind: value.Module, Name: s.File.UnitAround(s.Decl().Body)})
	}
	switch d := s.Decl(); d.Kind {
	case ir.Object:
		return e.plain.Of(value.Instance, s, value.Exact).Alone()
	case ir.Function, ir.Variant:
		if d.Is(ir.Getter | ir.Setter) {
			return e.plain.Of(value.Function, s, value.ViaGetter).Alone()
		}
		return e.plain.Of(value.Function, s, 0).Alone()
	}
	return e.plain.Of(value.Class, e.view.Main(s), 0).Alone()
}

func (e *Evaluator) unionOf(f *index.File, items ir.List, of func(*index.File, ir.ExprID) value.Set) value.Set {
	var out value.Set
	for _, item := range f.List(items) {
		out = out.Union(of(f, item))
	}
	return out
}

func (e *Evaluator) tupleOf(f *index.File, items ir.List, of func(*index.File, ir.ExprID) value.Set) value.Set {
	list := upTo(&e.cells, f.List(items), value.MaxSet, value.TooManyItems)
	v := value.Value{Kind: value.Tuple, Args: make([]value.Set, len(list))}
	for i := range v.Args {
		v.Args[i] = of(f, list[i])
	}
	return value.One(v)
}

// widen turns a constant into a value of its type.
func (e *Evaluator) widen(v *value.Value) value.Set {
	switch {
	case v.Kind != value.Constant:
		return v.Alone()
	case v.Is(value.Numeric):
		return e.names.builtinInstance(e.view.File.Rules.Integer).Like(v)
	}
	return e.names.builtinInstance(e.view.File.Rules.String).Like(v)
}
