package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func useOf(f *index.File, id ir.ExprID) use { return use{scope: f.ScopeOf(id), at: id} }

// visibleExtensions returns the extension functions of a name that a use can see.
func (e *members) visibleExtensions(f *index.File, name ir.Str, u use) value.Set {
	var found value.Set
	listed := e.view.Listed(index.Listing{Kind: index.ExtensionFunctions, Name: f.Str(name)}, nil)
	for _, a := range listed {
		if a.IsVisibleEverywhere() && (a.File.Prelude || e.seesUnit(f, u.scope, a.Def)) {
			found = found.Union(e.declared(a.Def))
		}
	}
	if len(found) < len(listed) || len(e.view.Named(f, name)) > 0 { // imported by name, or declared around the use
		u.plain = true
		e.names.search(f, name, u, callSpace, func(level value.Set) value.Set {
			found = found.Union(level.Filter(func(v *value.Value) bool {
				return v.Kind == value.Function && v.IsExtension() && !found.Any(func(seen *value.Value) bool { return seen.Def == v.Def })
			}))
			return nil
		})
	}
	return found
}

// seesUnit reports whether the top-level names around s are in scope.
func (e *members) seesUnit(f *index.File, scope ir.ScopeID, s index.Def) bool {
	key := s.File.UnitAround(s.Decl().Scope)
	if key == f.UnitAround(scope) || slices.ContainsFunc(f.Ambient, func(t ir.Target) bool { return t.Unit == key }) {
		return true
	}
	return slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool {
		return f.Encloses(w.Scope, scope) && e.names.wildcardSources(f, w).Any(func(from *value.Value) bool {
			return from.Kind == value.Module && from.Name == key || from.Kind == value.Class && from.Def == e.view.Main(s.Parent())
		})
	})
}

// extensions returns the extension functions of a name that take one of some
// receivers, bound to it. With no receiver, a function that is alone is a fair inference.
//
//	fun String.slug() = …
//	title.slug()
func (e *members) extensions(f *index.File, name ir.Str, u use, receivers value.Set) value.Set {
	candidates := e.visibleExtensions(f, name, u)
	if len(candidates) == 0 {
		candidates = e.attachedFunctions(f, f.Str(name), u.scope, receivers).Filter(value.IsDirectFunction)
	}
	if len(candidates) == 0 {
		return nil
	}
	given := receivers.Filter(func(v *value.Value) bool {
		return v.Kind != value.Flowing && v.Kind != value.Class && v.Kind != value.Module
	})
	if len(given) < len(receivers) {
		given = given.Union(e.types.concrete(receivers).Filter(func(v *value.Value) bool { return v.Identity != 0 }))
	}
	if len(given) == 0 {
		if len(e.types.concrete(receivers)) > 0 || len(candidates) > 1 {
			return nil
		}
		given = value.Set{value.Seal(value.Value{Kind: value.Foreign, Name: "…()", Flags: value.Inferred | value.Loose})}
	}
	var found value.Set
	for _, receiver := range given {
		for _, fn := range candidates.Filter(func(fn *value.Value) bool { return len(fn.File.ParamsOf(fn.ID)) > 0 }) {
			want := e.types.typeOf(fn.File, fn.File.ParamsOf(fn.ID)[0].Type)
			isOurs := func(t *value.Value) bool { return t.IsOurs() }
			cost := e.overloads.cost(want, receiver.Alone())
			if cost >= costMisfit || receiver.IsOutside() && !receiver.Is(value.Loose) && want.Any(isOurs) {
				continue
			}
			// Whether one library's type is another's is not known.
			unsure := receiver.IsOutside() && receiver.File == nil && !want.Any(func(t *value.Value) bool { return t.Kind == value.TypeParam || value.SameType(t, receiver) })
			if unsure && fn.File.Prelude {
				continue
			}
			env := value.Environment{Bindings: fn.Env, Fixed: len(fn.Env)}
			e.types.unify(&env, want, receiver.Alone())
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

// onReceiver returns what a bare name means as a member or an extension of some receivers.
func (e *members) onReceiver(f *index.File, receivers value.Set, name ir.Str, u use, sp space, accept filter) value.Set {
	var found value.Set
	for _, r := range e.types.concrete(receivers) {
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
	isMethodHere := func(m *value.Value) bool { // a prelude repeats `size()` as a field, for the languages that have properties
		return value.IsMethod(m) || m.Kind == value.Variable && m.File.Prelude && !f.Rules.AccessorNames && len(e.view.Member(m.Def, f.Str(name))) > 1
	}
	if sp.isValue() && f.Rules.SeparateMethodNames && found.Any(isMethodHere) {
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
