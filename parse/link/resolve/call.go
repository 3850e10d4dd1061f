package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// call is a Call or a New. The zero call has no arguments.
type call index.Expr

func (c call) expr() ir.Expr { return c.File.Exprs[c.ID] }

func (c call) arguments() []ir.ExprID {
	if c.File == nil {
		return nil
	}
	return c.File.List(c.expr().Items())
}

// callees returns what a call may run: functions, constructors, classes that have
// none, and things outside.
func (e *calls) callees(c call) value.Set {
	return e.cells.In(c.File, calleesOfCall, index.ExprKey(c.File, c.ID), func() value.Set {
		f, x := c.File, c.expr()
		var values value.Set
		switch {
		case x.Kind == ir.Call:
			values = e.types.concrete(e.readGetters(e.resolve(f, x.X(), callSpace)))
			if f.Rules.OpenOverloads || f.Rules.ExtensionFunctions || f.Rules.ArgumentNamespaces {
				values = e.overloads.openCallee(c, values)
			}
		case x.X() == 0:
			values = value.ClassesOf(e.types.expected(f, c.ID))
		case e.madeParameter(c) != nil:
			return nil
		case f.Rules.SeparateTypeNames || f.Exprs[x.X()].Kind == ir.Super || f.Exprs[x.X()].Kind == ir.SelfType:
			values = value.ClassesOf(e.types.concrete(e.types.typeOf(f, x.X())))
		default:
			values = e.types.concrete(e.eval(f, x.X()))
		}
		found := values.FlatMap(func(v *value.Value) value.Set {
			if x.Kind == ir.Call && f.Rules.CallConverts && v.Kind == value.Class {
				return v.Alone()
			}
			if x.Kind == ir.Call && f.Rules.UncallableVariables && v.Kind == value.Class {
				return nil // it is a field's value, read
			}
			return e.callables(v).FlatMap(func(fn *value.Value) value.Set { return e.implementedFor(fn, c) })
		})
		if f.Rules.Labels {
			found = e.overloads.rightlyLabelled(found.FlatMap(func(v *value.Value) value.Set { return e.overloads.addedConstructors(v, c) }), c)
		}
		if found = e.overloads.chooseOverloads(found, c); f.Rules.Overloading && f.Rules.Top != "" && !f.Rules.Labels {
			found = e.overloads.orInherited(found, c)
		}
		return e.overloads.chooseTwins(found, c)
	})
}

// madeParameter returns the type parameter that a New constructs, if it does. Which constructor runs is not known: `new T()`.
func (e *calls) madeParameter(c call) value.Set {
	if x := c.expr(); x.Kind == ir.New && c.File.Rules.GenericArity && c.File.Exprs[x.X()].Kind == ir.Name {
		if made := e.types.typeOf(c.File, x.X()); len(made) == 1 && made[0].Kind == value.TypeParam {
			return made
		}
	}
	return nil
}

// implementedFor returns, for a trait's method that is named through the trait and given
// its receiver as an argument, the method that the receiver's type has for it.
//
//	Store::save(&disk)  // reaches the save in `impl Store for Disk`
func (e *calls) implementedFor(fn *value.Value, c call) value.Set {
	if fn.Kind != value.Function || fn.Recv == nil || fn.Recv.Kind != value.Class || fn.Parent().Decl().Kind != ir.Trait || len(c.arguments()) == 0 || !takesSelfFirst(fn.Def) {
		return fn.Alone()
	}
	var found value.Set
	for _, receiver := range e.eval(c.File, c.arguments()[0]).FlatMap(e.widen).Filter(func(v *value.Value) bool { return v.Kind == value.Instance }) {
		for _, a := range e.members.attached(receiver, index.MembersNamed, fn.Def.Name()) {
			if _, ok := e.members.matchOwner(a.Def, receiver); ok && e.types.directBases(a.Def).Any(func(base *value.Value) bool { return base.Def == fn.Parent() }) {
				found = found.Union(e.members.bindTo(e.members.own(a.Def, fn.Def.Name(), callSpace), receiver, value.ClassesOf(receiver.Alone())[0]))
			}
		}
	}
	if len(found) == 0 {
		return fn.Alone()
	}
	return markOverloads(found)
}

func takesSelfFirst(fn index.Def) bool {
	params := fn.File.ParamsOf(fn.ID)
	return !fn.Decl().Is(ir.Static) || len(params) > 0 && fn.File.Exprs[params[0].Type].Kind == ir.SelfType
}

// callables returns what calling v runs.
func (e *calls) callables(v *value.Value) value.Set {
	switch v.Kind {
	case value.External:
		return v.Alone()
	case value.Tuple:
		if v.Is(value.Accessed) {
			return v.Alone()
		}
	case value.Function:
		wrapper := e.view.NamingCall(v.Def)
		if wrapper == 0 {
			return v.Alone()
		}
		// The wrapper's declared result says what a call takes and gives; the node is still the function's.
		if typed := e.types.concrete(e.eval(v.File, wrapper)).FlatMap(func(w *value.Value) value.Set {
			if w.Kind == value.Function && !w.IsSignature() {
				return nil
			}
			return e.callables(w).Filter(func(fn *value.Value) bool { return fn.Kind == value.Function })
		}); len(typed) > 0 {
			return typed.Add(v.With(value.Wrapped, 0))
		}
		return v.Alone()
	case value.Foreign:
		called := *v
		called.Kind, called.Flags = value.External, v.Flags|value.Indirect
		return value.One(called)
	case value.Class:
		if kind := v.Decl().Kind; kind == ir.Alias || kind == ir.TypeParam {
			return value.ClassesOf(e.types.concrete(e.types.instances(v.Alone()))).FlatMap(func(t *value.Value) value.Set {
				if t.Kind == value.Class && t.Decl().Kind == ir.Alias {
					return nil
				}
				return e.callables(t)
			})
		}
		return e.constructors(v)
	case value.Instance:
		if name := v.File.Rules.CallMember; name != "" {
			found := e.cells.Get(calleesOfCall, v.Hash, func() value.Set {
				return e.types.concrete(e.members.declaredMember(v, v, name, callSpace)).Filter(func(m *value.Value) bool { return m.Kind == value.Function }).Like(v)
			})
			if len(found) > 0 {
				return found
			}
		}
		if under := e.types.underlying(v); len(under) > 0 {
			return under.Filter(func(m *value.Value) bool { return m.Kind == value.Function })
		}
		if deref := v.File.Rules.DerefMember; deref != "" {
			return e.types.concrete(e.members.behind(v)).Filter(func(m *value.Value) bool { return m.Kind == value.Function })
		}
		if v.File.Prelude && !v.IsBuiltin(v.File.Rules.Null) && !v.Is(value.Inferred) {
			return value.One(value.Value{Kind: value.External, Name: v.ExternalName(), Flags: value.Indirect | value.Loose})
		}
	}
	return nil
}

// constructors returns the constructors that make a value of a class, own or
// inherited, or the class if it has none.
func (e *calls) constructors(t *value.Value) value.Set {
	return e.cells.Get(constructorsOfClass, t.Hash, func() value.Set { return e.findConstructors(t) })
}

func (e *calls) findConstructors(t *value.Value) value.Set {
	var found value.Set
	for i, a := range e.types.ancestry(t.Def) {
		own := i == 0
		if !own && (len(found) > 0 || !t.File.Rules.InheritedConstructors) {
			break
		}
		if a.Kind != value.Instance {
			continue
		}
		holders := slices.Collect(e.view.PartsShaping(a.Def))
		for _, extension := range e.members.attached(a, index.ExtensionsOf, "") {
			if len(e.view.Constructors(extension.Def)) == 0 {
				continue
			}
			if _, ok := e.members.matchOwner(extension.Def, a); ok {
				holders = append(holders, extension.Def)
			}
		}
		for _, holder := range holders {
			for _, id := range e.view.Constructors(holder) {
				v := value.Value{Kind: value.Function, Def: index.Def{File: holder.File, ID: id}, Recv: t, Flags: value.Constructs | t.Flags&value.Inferred}
				if holder.IsPart() && holder != t.Def {
					v.Env = e.types.environmentOf(asPart(a, holder), nil).Bindings
				} else if !own {
					v.Env = e.types.environmentOf(a, nil).Bindings
				}
				if !own {
					v.Flags |= value.Inherits
				}
				found = append(found, value.Seal(v))
			}
		}
	}
	isStub := func(v *value.Value) bool { return v.Decl().Is(ir.Stub) }
	switch {
	case len(found) == 0:
		return t.Alone()
	case t.File.Rules.Overloading:
		return markOverloads(found)
	case found.Any(isStub):
		return markOverloads(found.Filter(isStub))
	}
	return found
}

// signature returns the function that a value of a callable type stands for, or nil.
//
//	type Handler func(Request)          // its underlying function type
//	interface Runnable { void run(); }  // its one abstract method
func (e *calls) signature(t *value.Value) *value.Value {
	if t.Kind == value.Function {
		return t
	}
	if t.Kind != value.Instance {
		return nil
	}
	if t.File.Rules.FunctionalInterfaces {
		return e.soleAbstractMethod(t)
	}
	if t.File.Rules.CallMember != "" && !t.IsContract() {
		return nil
	}
	for _, fn := range e.callables(t) {
		if fn.Kind == value.Function {
			return fn
		}
	}
	return nil
}

func (e *calls) soleAbstractMethod(t *value.Value) *value.Value {
	if !t.IsContract() {
		return nil
	}
	for _, a := range e.types.ancestry(t.Def) {
		if a.Kind != value.Instance {
			continue
		}
		var names []string
		for _, en := range e.view.Roster(a.Def) {
			if b := &a.File.AllBinds[en.Bind]; b.Kind == ir.Define && b.Flags&ir.Abstract != 0 && a.File.Decls[a.File.Exprs[b.Value].A].Kind == ir.Function {
				names = append(names, a.File.Str(b.Name))
			}
		}
		if len(names) > 1 {
			return nil
		} else if len(names) == 1 {
			for _, m := range e.members.declaredMember(t, t, names[0], callSpace) {
				if m.Kind == value.Function && m.Decl().Is(ir.Abstract) {
					return m
				}
			}
		}
	}
	return nil
}
