package link

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Prefixes under which the attachment tables also list extension functions, the
// subtypes and aliases of a type, and what a namespace adds to a unit.
const (
	extensionsOf = "\x00extension "
	subtypesOf   = "\x00subtype "
	guestsOf     = "\x00guest "
	aliasesOf    = "\x00alias "
)

// isExtension reports whether s is a function that is called as a member of its first parameter.
func (s sym) isExtension() bool {
	if !s.file.rules.ExtensionFunctions || s.decl().Kind != ir.Function {
		return false
	}
	params := s.file.ParamsOf(s.id)
	return len(params) > 0 && params[0].Flags&ir.Receiver != 0 && params[0].Type != 0
}

// useOf returns the scope of an expression: its site's, or else that of the last name before it.
func (f *file) useOf(id ir.ExprID) use {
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
func (e *evaluator) visibleExtensions(f *file, name ir.Str, u use) set {
	var found set
	listed := e.attachedTo(&value{}, extensionsOf+f.Str(name), "")
	for _, a := range listed {
		if a.isVisibleEverywhere() && (a.file.prelude || e.seesUnit(f, u.scope, a.sym)) {
			found = found.union(e.declared(a.sym))
		}
	}
	if len(found) < len(listed) || len(f.group(name)) > 0 { // imported by name, or declared around the use
		u.plain = true
		e.search(f, name, u, callSpace, func(level set) set {
			found = found.union(level.filter(func(v *value) bool {
				return v.kind == function && v.isExtension() && !found.any(func(seen *value) bool { return seen.sym == v.sym })
			}))
			return nil
		})
	}
	return found
}

// isVisibleEverywhere reports whether seeing the unit of an extension function is enough to call it.
func (s sym) isVisibleEverywhere() bool {
	d := s.decl()
	return !s.file.isLocal(d.Scope) && (!s.isMember() || d.Is(ir.Static)) && !d.Is(ir.Internal)
}

// seesUnit reports whether the top-level names around s are in scope.
func (e *evaluator) seesUnit(f *file, scope ir.ScopeID, s sym) bool {
	key := s.file.unitAround(s.decl().Scope)
	if key == f.unitAround(scope) || slices.ContainsFunc(f.ambient, func(t ir.Target) bool { return t.Unit == key }) {
		return true
	}
	return slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool {
		return f.encloses(w.Scope, scope) && e.wildcardSources(f, w).any(func(from *value) bool {
			return from.kind == module && from.name == key || from.kind == class && from.sym == e.whole(s.parent())
		})
	})
}

// extensions returns the extension functions of a name that take one of some
// receivers, bound to it. With no receiver, a function that is alone is a fair inference.
func (e *evaluator) extensions(f *file, name ir.Str, u use, receivers set) set {
	candidates := e.visibleExtensions(f, name, u)
	if len(candidates) == 0 {
		return nil
	}
	given := receivers.filter(func(v *value) bool { return v.kind != flowing && v.kind != class && v.kind != module })
	if len(given) < len(receivers) {
		given = given.union(e.concrete(receivers).filter(func(v *value) bool { return v.identity != 0 }))
	}
	if len(given) == 0 {
		if len(e.concrete(receivers)) > 0 || len(candidates) > 1 {
			return nil
		}
		given = set{seal(value{kind: foreign, name: "…()", flags: inferred | loose})}
	}
	var found set
	for _, receiver := range given {
		for _, fn := range candidates {
			want := e.typeOf(fn.file, fn.file.ParamsOf(fn.id)[0].Type)
			isOurs := func(t *value) bool { return t.isOurs() }
			cost := e.cost(want, set{receiver})
			if cost >= costMisfit || receiver.isOutside() && !receiver.is(loose) && want.any(isOurs) {
				continue
			}
			// Whether one library's type is another's is not known.
			unsure := receiver.isOutside() && receiver.file == nil && !want.any(func(t *value) bool { return t.kind == typeParam || sameType(t, receiver) })
			if unsure && fn.file.prelude {
				continue
			}
			env := environment{bindings: fn.env, fixed: len(fn.env)}
			e.unify(&env, want, set{receiver}, 0)
			bound := *fn
			bound.recv, bound.env, bound.flags = receiver, env.bindings, fn.flags|extending|overloaded|receiver.flags&inferred
			if unsure {
				bound.flags |= inferred
			}
			found = found.add(seal(bound))
		}
	}
	return found
}

// receiverOf returns the receiver that a function declares, or that its place expects it to have.
func (e *evaluator) receiverOf(fn sym) set {
	if fn.isExtension() {
		return present(e.argument(fn, 0))
	}
	if !fn.decl().Is(ir.Anonymous | ir.Unbound) {
		return nil
	}
	var found set
	for _, want := range e.expectedSignatures(fn) {
		if params := want.file.ParamsOf(want.id); want.isSignature() && len(params) > 0 && params[0].Flags&ir.Receiver != 0 {
			found = present(found.union(e.substitute(e.typeOf(want.file, params[0].Type), e.environmentOf(want, want.recv))))
		}
	}
	if e.carries(found) {
		found = found.add(seal(value{kind: flowing, sym: fn, index: receiverSlot}))
	}
	return found
}

// implicitReceiver returns the receiver of the nearest function around a scope that
// has one, short of the method that gives the scope its Self.
func (e *evaluator) implicitReceiver(f *file, scope ir.ScopeID) set {
	for s := (sym{f, f.Scopes[scope].Decl}); s.decl().Kind == ir.Function; s = s.parent() {
		if found := e.receiverOf(s); found != nil || s.isMember() {
			return found
		}
	}
	return nil
}

// onReceiver returns what a bare name means as a member or an extension of some receivers.
func (e *evaluator) onReceiver(f *file, receivers set, name ir.Str, u use, sp space, accept filter) set {
	var found set
	for _, r := range e.concrete(receivers) {
		switch r.kind {
		case instance, class:
			if m := e.visibleMember(r, r, f.Str(name), sp); m != nil {
				found = present(found.union(m))
			}
		case foreign, external:
			found = found.union(e.member(r, r, f.Str(name), sp, 0).filter(func(m *value) bool { return m.kind != external }))
			if len(found) == 0 {
				found = nil
			}
		}
	}
	if sp == valueSpace && f.rules.SeparateMethodNames && found.any(isMethod) {
		found = nil
	}
	if found = accept.apply(found); found != nil || !f.rules.ImplicitReceivers || sp == typeSpace || u.plain || len(receivers) == 0 {
		return found
	}
	return accept.apply(usableAs(e.extensions(f, name, u, receivers), sp))
}

// usableAs keeps the methods among some functions for a call, and the getters for a value.
func usableAs(functions set, sp space) set {
	if found := functions.filter(func(fn *value) bool { return fn.is(viaGetter) == (sp == valueSpace) }); len(found) > 0 {
		return found
	}
	return nil
}

// fits reports whether a call can be a call of v.
func (e *evaluator) fits(v *value, c call) bool {
	return e.callables(v).any(func(fn *value) bool {
		if fn.kind == external {
			return v.kind != instance
		}
		return fn.kind != function || fn.takes(c) && e.callCost(fn, c) < costMisfit
	})
}

// fitting returns a filter for the meanings of a name that a call can be a call of.
func (e *evaluator) fitting(c call, typeArguments func(set) set) filter {
	return func(level set) set {
		found := typeArguments(e.concrete(e.readGetters(level))).filter(func(v *value) bool {
			lacksReceiver := v.kind == function && c.file.rules.ImplicitReceivers && v.isExtension() && !v.is(extending)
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
func (e *evaluator) openCallee(c call, usual set) set {
	f, id := c.file, c.file.Plain(c.expr().X())
	typeArguments := func(s set) set { return s }
	if x := f.Exprs[id]; x.Kind == ir.Apply {
		id, typeArguments = f.Plain(x.X()), func(s set) set { return e.apply(f, s, f.List(x.Items())) }
	}
	accept := e.fitting(c, typeArguments)
	var found set
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Name && f.rules.OpenOverloads:
		found = e.search(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, callSpace, accept)
	case x.Kind == ir.Member && f.rules.ExtensionFunctions && !usual.any(func(v *value) bool { return v.kind != external && e.fits(v, c) }):
		found = accept.apply(usableAs(e.extensions(f, ir.Str(x.B), f.useOf(c.id), e.eval(f, x.X())), callSpace))
	}
	if x := f.Exprs[id]; len(found) == 0 && x.Kind == ir.Name && f.rules.ArgumentNamespaces && !usual.any(isDefinition) {
		found = e.byArguments(c, f.Str(ir.Str(x.A)))
	}
	if len(found) == 0 {
		return usual
	}
	return found
}
