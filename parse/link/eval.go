package link

import (
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// eval returns what an expression may be. The result can hold placeholders: use
// concrete before looking into its values.
func (e *evaluator) eval(f *file, id ir.ExprID) set {
	if id == 0 {
		return nil
	}
	compute := func() set { return e.bounded(e.evalOnce(f, id)) }
	if f != e.pass.file {
		return e.memo(valueOfExpr, exprKey(f, id), compute)
	}
	if e.ownCells[id] == 0 {
		e.ownCells[id] = e.newCell()
	}
	return e.fill(e.ownCells[id], compute)
}

func (e *evaluator) evalOnce(f *file, id ir.ExprID) set {
	switch x := f.Exprs[id]; x.Kind {
	case ir.Name, ir.Builtin, ir.Member, ir.Path, ir.Apply:
		return e.readGetters(e.resolve(f, id, valueSpace))
	case ir.Imported:
		return e.imported(f, x.A)
	case ir.Declared:
		return e.declared(sym{f, ir.DeclID(x.A)})
	case ir.Argument:
		return e.parameter(sym{f, ir.DeclID(x.A)}, int(x.B))
	case ir.Self:
		return e.self(f, ir.ScopeID(x.A))
	case ir.Super:
		return e.self(f, ir.ScopeID(x.A)).with(isSuper, 0)
	case ir.SelfType:
		return classesOf(e.selfType(f, ir.ScopeID(x.A)))
	case ir.Call, ir.New:
		return e.result(call{f, id})
	case ir.Pair:
		return e.eval(f, x.Y())
	case ir.Spread, ir.Elem:
		return e.elements(e.eval(f, x.X()))
	case ir.Key:
		return e.keys(e.eval(f, x.X()))
	case ir.String:
		if x.A < 0 || len(f.Str(ir.Str(x.A))) > maxConstant {
			return e.builtinInstance(f.rules.String)
		}
		return one(value{kind: constant, name: f.Str(ir.Str(x.A))})
	case ir.Integer:
		return one(value{kind: constant, flags: numeric, name: strconv.Itoa(int(x.A))})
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
		return e.typed(e.typeOf(f, x.Y()), func() set { return e.eval(f, x.X()) })
	case ir.Narrowed:
		return e.narrow(e.eval(f, x.X()), e.typeOf(f, x.Y()))
	case ir.Excluded:
		return e.exclude(e.eval(f, x.X()), e.typeOf(f, x.Y()))
	case ir.Guarded:
		return e.narrow(e.eval(f, x.X()), e.guardedType(call{f, x.Y()}))
	case ir.TypeOf:
		return e.eval(f, x.X())
	case ir.Meta:
		return classesOf(e.typeOf(f, x.X()))
	}
	return nil
}

// resolve returns what a name or a member denotes in a space, getters unread. It
// is nil if there is no such name or member.
func (e *evaluator) resolve(f *file, id ir.ExprID, sp space) set {
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Apply && f.rules.GenericArity:
		return e.apply(f, e.ofArity(f, x.X(), sp, len(f.List(x.Items()))), f.List(x.Items()))
	case x.Kind == ir.Apply:
		return e.apply(f, e.resolveName(f, x.X(), sp), f.List(x.Items()))
	case f.rules.GenericArity:
		return e.ofArity(f, id, sp, 0)
	}
	return e.resolveName(f, id, sp)
}

func (e *evaluator) resolveName(f *file, id ir.ExprID, sp space) set {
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

func (e *evaluator) resolveMember(f *file, id ir.ExprID, sp space) set {
	x := f.Exprs[id]
	receivers, name := e.receivers(f, x, sp), ir.Str(x.B)
	found := e.members(receivers, f.Str(name), sp)
	if found.any(func(v *value) bool { return v.kind != external }) {
		return found
	}
	if f.rules.ExtensionFunctions && sp == valueSpace {
		if property := usableAs(e.extensions(f, name, f.useOf(id), receivers), sp); property != nil {
			return e.choose(property, call{})
		}
	}
	if f.rules.SeparateStatics {
		for _, stray := range e.strays(f.LastName(x.X()), f.Str(name)) {
			return e.declared(stray.sym)
		}
	}
	return found
}

// receivers returns the values that a Member or a Path is sought in.
func (e *evaluator) receivers(f *file, x ir.Expr, sp space) set {
	if x.Kind == ir.Path || sp == typeSpace {
		return e.resolve(f, x.X(), typeSpace)
	}
	return e.eval(f, x.X())
}

// readGetters runs the getters among the values of a member.
func (e *evaluator) readGetters(s set) set {
	if !s.any(func(v *value) bool { return v.is(viaGetter) }) {
		return s
	}
	return s.flatMap(func(v *value) set {
		switch {
		case !v.is(viaGetter):
			return set{v}
		case v.isSetter():
			return nil
		}
		return e.resultOf(v, call{})
	})
}

func (e *evaluator) declared(s sym) set {
	if s.id == 0 || s.isGuest() {
		return one(value{kind: module, name: s.file.unitAround(s.decl().Body)})
	}
	switch d := s.decl(); d.Kind {
	case ir.Object:
		return one(value{kind: instance, sym: s, flags: exact})
	case ir.Function, ir.Variant:
		v := value{kind: function, sym: s}
		if d.Is(ir.Getter | ir.Setter) {
			v.flags = viaGetter
		}
		return one(v)
	}
	return one(value{kind: class, sym: e.whole(s)})
}

func (e *evaluator) unionOf(f *file, items ir.List, of func(*file, ir.ExprID) set) set {
	var out set
	for _, item := range f.List(items) {
		out = out.union(of(f, item))
	}
	return out
}

func (e *evaluator) tupleOf(f *file, items ir.List, of func(*file, ir.ExprID) set) set {
	list := f.List(items)
	v := value{kind: tuple, args: make([]set, min(len(list), maxSet))}
	for i := range v.args {
		v.args[i] = of(f, list[i])
	}
	return one(v)
}

// self returns the receiver in a scope.
func (e *evaluator) self(f *file, scope ir.ScopeID) set {
	if f.rules.ImplicitReceivers {
		if found := e.implicitReceiver(f, scope); found != nil {
			return found
		}
	}
	method, _ := f.enclosing(scope)
	d := &f.Decls[method]
	if d.Is(ir.Static) && d.Owner != 0 && f.rules.OpenFields {
		return e.eval(f, d.Owner)
	}
	if d.Is(ir.Static) || method == 0 && f.rules.SeparateStatics {
		return classesOf(e.selfType(f, scope))
	}
	return e.selfType(f, scope)
}

func (e *evaluator) selfType(f *file, scope ir.ScopeID) set {
	method, owner := f.enclosing(scope)
	s := sym{f, owner}
	if owner == 0 {
		s.id = method
	}
	switch d := s.decl(); {
	case d.Kind == ir.Function && d.Owner == 0 && s.id != 0 && e.receiverOf(s) != nil:
		return e.receiverOf(s)
	case d.Owner != 0 && !d.Is(ir.Partial):
		return e.typeOf(f, d.Owner).with(isSelf, 0)
	case s.id == 0 || d.Kind == ir.Function && d.Is(ir.Anonymous):
		return nil
	}
	return set{e.ownInstance(e.whole(s)).with(isSelf, 0)}
}

// typed returns a declared type, with what is known of the value where the type
// alone cannot say which function or which router it is. With no type, it is the value.
func (e *evaluator) typed(declared set, actual func() set) set {
	if e.saysNothing(declared) {
		if len(declared) > 0 && e.pass.file.rules.StaticTypes {
			return declared
		}
		return actual()
	}
	if e.carries(declared) {
		return slices.Clip(declared).union(e.carried(actual()))
	}
	return declared
}

// saysNothing reports whether a declared type leaves the value open.
func (e *evaluator) saysNothing(declared set) bool {
	rules := e.pass.file.rules
	return !declared.any(func(v *value) bool { return !v.isBuiltin(rules.Null) && !v.isBuiltin(rules.Top) })
}

func (v *value) isBuiltin(name string) bool {
	return v.kind == instance && v.file.prelude && name != "" && v.sym.name() == name
}

// narrow keeps the values that are of a type; if none is, the type is all that is known.
func (e *evaluator) narrow(values, to set) set {
	if len(to) == 0 {
		return values
	}
	declared := values.filter(func(v *value) bool { return v.kind != flowing })
	return to.flatMap(func(t *value) set {
		kept := declared.filter(func(v *value) bool { return e.isA(v, t) })
		if len(kept) == 0 {
			return set{t}
		}
		return kept
	})
}

func (e *evaluator) exclude(values, types set) set {
	return values.filter(func(v *value) bool { return !types.any(func(t *value) bool { return e.isA(v, t) }) })
}

func (e *evaluator) isA(v, t *value) bool { return e.viewAs(v, t) != nil }

func (e *evaluator) guardedType(c call) set {
	if c.expr().Kind != ir.Call {
		return nil
	}
	return e.callees(c).flatMap(func(fn *value) set {
		if fn.kind != function || !fn.decl().Is(ir.Guard) {
			return nil
		}
		return e.substitute(e.typeOf(fn.file, fn.decl().Type), e.bindCall(fn, c, -1))
	})
}

// widen turns a constant into a value of its type.
func (e *evaluator) widen(v *value) set {
	switch {
	case v.kind != constant:
		return set{v}
	case v.is(numeric):
		return e.builtinInstance(e.pass.file.rules.Integer).like(v)
	}
	return e.builtinInstance(e.pass.file.rules.String).like(v)
}
