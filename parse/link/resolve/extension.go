package resolve

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// useOf returns the scope of an expression: its site's, or else that of the last name before it.
func useOf(f *index.File, id ir.ExprID) use {
	if i, ok := slices.BinarySearchFunc(f.Sites, id, func(s ir.Site, id ir.ExprID) int { return cmp.Compare(s.Expr, id) }); ok {
		return use{scope: f.Sites[i].Scope, at: id}
	}
	for at := id; at > 0; at-- {
		switch x := f.Exprs[at]; x.Kind {
		case ir.Name:
			return use{scope: ir.ScopeID(x.B), at: id}
		case ir.Self, ir.Super:
			return use{scope: ir.ScopeID(x.A), at: id}
		}
	}
	return use{at: id}
}

// visibleExtensions returns the extension functions of a name that a use can see.
func (e *Evaluator) visibleExtensions(f *index.File, name ir.Str, u use) value.Set {
	var found value.Set
	listed := e.view.Listed(index.Listing{Kind: index.ExtensionFunctions, Name: f.Str(name)}, nil)
	for _, a := range listed {
		if a.IsVisibleEverywhere() && (a.File.Prelude || e.seesUnit(f, u.scope, a.Def)) {
			found = found.Union(e.declared(a.Def))
		}
	}
	if len(found) < len(listed) || len(f.Named(name)) > 0 { // imported by name, or declared around the use
		u.plain = true
		e.search(f, name, u, callSpace, func(level value.Set) value.Set {
			found = found.Union(level.Filter(func(v *value.Value) bool {
				return v.Kind == value.Function && v.IsExtension() && !found.Any(func(seen *value.Value) bool { return seen.Def == v.Def })
			}))
			return nil
		})
	}
	return found
}

// seesUnit reports whether the top-level names around s are in scope.
func (e *Evaluator) seesUnit(f *index.File, scope ir.ScopeID, s index.Def) bool {
	key := s.File.UnitAround(s.Decl().Scope)
	if key == f.UnitAround(scope) || slices.ContainsFunc(f.Ambient, func(t ir.Target) bool { return t.Unit == key }) {
		return true
	}
	return slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool {
		return f.Encloses(w.Scope, scope) && e.wildcardSources(f, w).Any(func(from *value.Value) bool {
			return from.Kind == value.Module && from.Name == key || from.Kind == value.Class && from.Def == e.view.Main(s.Parent())
		})
	})
}

// extensions returns the extension functions of a name that take one of some
// receivers, bound to it. With no receiver, a function that is alone is a fair inference.
func (e *Evaluator) extensions(f *index.File, name ir.Str, u use, receivers value.Set) value.Set {
	candidates := e.visibleExtensions(f, name, u)
	if len(candidates) == 0 {
		return nil
	}
	given := receivers.Filter(func(v *value.Value) bool {
		return v.Kind != value.Flowing && v.Kind != value.Class && v.Kind != value.Module
	})
	if len(given) < len(receivers) {
		given = given.Union(e.concrete(receivers).Filter(func(v *value.Value) bool { return v.Identity != 0 }))
	}
	if len(given) == 0 {
		if len(e.concrete(receivers)) > 0 || len(candidates) > 1 {
			return nil
		}
		given = value.Set{value.Seal(value.Value{Kind: value.Foreign, Name: "…()", Flags: value.Inferred | value.Loose})}
	}
	var found value.Set
	for _, receiver := range given {
		for _, fn := range candidates {
			want := e.typeOf(fn.File, fn.File.ParamsOf(fn.ID)[0].Type)
			isOurs := func(t *value.Value) bool { return t.IsOurs() }
			cost := e.cost(want, value.Set{receiver})
			if cost >= costMisfit || receiver.IsOutside() && !receiver.Is(value.Loose) && want.Any(isOurs) {
				continue
			}
			// Whether one library's type is another's is not known.
			unsure := receiver.IsOutside() && receiver.File == nil && !want.Any(func(t *value.Value) bool { return t.Kind == value.TypeParam || value.SameType(t, receiver) })
			if unsure && fn.File.Prelude {
				continue
			}
			env := value.Environment{Bindings: fn.Env, Fixed: len(fn.Env)}
			e.unify(&env, want, value.Set{receiver}, 0)
			bound := *fn
			bound.Recv, bound.Env, bound.Flags = receiver, env.Bindings, fn.Flags|value.Extending|value.Overloaded|receiver.Flags&value.Inferred
			if unsure {
				bound.Flags |= value.Inferred
			}
			found = found.Add(value.Seal(bound))
		}
	}
	return found
}

// receiverOf returns the receiver that a function declares, or that its place expects it to have.
func (e *Evaluator) receiverOf(fn index.Def) value.Set {
	if fn.IsExtension() {
		return value.Present(e.argument(fn, 0))
	}
	if !fn.Decl().Is(ir.Anonymous | ir.Unbound) {
		return nil
	}
	var found value.Set
	for _, want := range e.expectedSignatures(fn) {
		if params := want.File.ParamsOf(want.ID); want.IsSignature() && len(params) > 0 && params[0].Flags&ir.Receiver != 0 {
			found = value.Present(found.Union(e.substitute(e.typeOf(want.File, params[0].Type), e.environmentOf(want, want.Recv))))
		}
	}
	if e.carries(found) {
		found = found.Add(value.Seal(value.Value{Kind: value.Flowing, Def: fn, Position: value.ReceiverSlot}))
	}
	return found
}

// implicitReceiver returns the receiver of the nearest function around a scope that
// has one, short of the method that gives the scope its Self.
func (e *Evaluator) implicitReceiver(f *index.File, scope ir.ScopeID) value.Set {
	for s := (index.Def{File: f, ID: f.Scopes[scope].Decl}); s.Decl().Kind == ir.Function; s = s.Parent() {
		if found := e.receiverOf(s); found != nil || s.IsMember() {
			return found
		}
	}
	return nil
}

// onReceiver returns what a bare name means as a member or an extension of some receivers.
func (e *Evaluator) onReceiver(f *index.File, receivers value.Set, name ir.Str, u use, sp space, accept filter) value.Set {
	var found value.Set
	for _, r := range e.concrete(receivers) {
		switch r.Kind {
		case value.Instance, value.Class:
			if m := e.visibleMember(r, r, f.Str(name), sp); m != nil {
				found = value.Present(found.Union(m))
			}
		case value.Foreign, value.External:
			found = found.Union(e.member(r, r, f.Str(name), sp, 0).Filter(func(m *value.Value) bool { return m.Kind != value.External }))
			if len(found) == 0 {
				found = nil
			}
		}
	}
	if sp.isValue() && f.Rules.SeparateMethodNames && found.Any(value.IsMethod) {
		found = nil
	}
	if found = accept.apply(found); found != nil || !f.Rules.ImplicitReceivers || sp == typeSpace || u.plain || len(receivers) == 0 {
		return found
	}
	return accept.apply(usableAs(e.extensions(f, name, u, receivers), sp))
}

// usableAs keeps the methods among some functions for a call, and the getters for a value.
func usableAs(functions value.Set, sp space) value.Set {
	if found := functions.Filter(func(fn *value.Value) bool { return fn.Is(value.ViaGetter) == sp.isValue() }); len(found) > 0 {
		return found
	}
	return nil
}

// fits reports whether a call can be a call of v.
func (e *Evaluator) fits(v *value.Value, c call) bool {
	return e.callables(v).Any(func(fn *value.Value) bool {
		if fn.Kind == value.External {
			return v.Kind != value.Instance
		}
		return fn.Kind != value.Function || takes(fn, c) && e.callCost(fn, c) < costMisfit
	})
}

// fitting returns a filter for the meanings of a name that a call can be a call of.
func (e *Evaluator) fitting(c call, typeArguments func(value.Set) value.Set) filter {
	return func(level value.Set) value.Set {
		found := typeArguments(e.concrete(e.readGetters(level))).Filter(func(v *value.Value) bool {
			lacksReceiver := v.Kind == value.Function && c.File.Rules.ImplicitReceivers && v.IsExtension() && !v.Is(value.Extending)
			return !lacksReceiver && e.fits(v, c)
		})
		if len(found) == 0 {
			return nil
		}
		return markOverloads(found)
	}
}

// openCallee returns what the callee of a call means where a name or a member that
// does not fit gives way to one farther off, or to an extension function.
func (e *Evaluator) openCallee(c call, usual value.Set) value.Set {
	f, id := c.File, c.File.Plain(c.expr().X())
	typeArguments := func(s value.Set) value.Set { return s }
	if x := f.Exprs[id]; x.Kind == ir.Apply {
		id, typeArguments = f.Plain(x.X()), func(s value.Set) value.Set { return e.apply(f, s, f.List(x.Items())) }
	}
	accept := e.fitting(c, typeArguments)
	var found value.Set
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Name && f.Rules.OpenOverloads:
		found = e.search(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, callSpace, accept)
	case x.Kind == ir.Member && f.Rules.ExtensionFunctions && !usual.Any(func(v *value.Value) bool { return v.Kind != value.External && e.fits(v, c) }):
		found = accept.apply(usableAs(e.extensions(f, ir.Str(x.B), useOf(f, c.ID), e.eval(f, x.X())), callSpace))
	}
	if x := f.Exprs[id]; len(found) == 0 && x.Kind == ir.Name && f.Rules.ArgumentNamespaces && !usual.Any(isDefinition) {
		found = e.byArguments(c, f.Str(ir.Str(x.A)))
	}
	if len(found) == 0 {
		return usual
	}
	return found
}
