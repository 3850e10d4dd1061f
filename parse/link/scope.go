package link

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// space is the role in which a name is sought. One name may mean a different thing in each.
type space uint8

const (
	valueSpace space = iota
	callSpace
	typeSpace
	spaces = 3
)

// use is a place where a name is read. The zero use is outside the file's code.
type use struct {
	scope ir.ScopeID
	at    ir.ExprID
	plain bool // extension functions are sought as the functions they are, not through receivers
}

// A filter picks from what one level of a search found. If it picks nothing, the
// search goes on outward. The nil filter picks all.
type filter func(set) set

func (accept filter) apply(found set) set {
	if accept == nil || found == nil {
		return found
	}
	return accept(found)
}

// lookup returns what a name means at a use, or nil if nothing binds it.
func (e *evaluator) lookup(f *file, name ir.Str, u use, sp space) set {
	return e.search(f, name, u, sp, nil)
}

// search seeks a name from the scope of a use outward.
func (e *evaluator) search(f *file, name ir.Str, u use, sp space, accept filter) set {
	group := f.group(name)
	functions := 0 // how many the search has left
	asSelf := f.rules.ImplicitSelf
	for scope := u.scope; ; scope = f.Scopes[scope].Parent {
		s := &f.Scopes[scope]
		var found set
		if len(group) > 0 {
			found = e.lookupIn(f, inScope(group, scope), u, sp, functions)
		}
		if scope == 0 {
			return e.searchTop(f, name, u, sp, found, accept)
		}
		found = accept.apply(found)
		owner := sym{f, s.Decl}
		switch d := owner.decl(); {
		case s.Kind == ir.NamespaceScope && owner.isGuest(): // other files may add overloads, or a definition
			found = accept.apply(e.inUnit(f.unitAround(scope), f, f.Str(name), sp))
		case s.Kind == ir.NamespaceScope && d.Is(ir.Partial):
			found = e.onReceiver(f, e.declared(owner), name, u, sp, accept)
		case found != nil || !asSelf:
		case s.Kind == ir.MemberScope && sp == callSpace && f.rules.SeparateStatics:
			found, asSelf = e.onReceiver(f, e.self(f, u.scope), name, u, sp, accept), false
		case s.Kind == ir.MemberScope, s.Kind == ir.FunctionScope && owner.isAttached() && u.at > d.Owner:
			found = e.onReceiver(f, e.selfType(f, scope), name, u, sp, accept)
		case s.Kind == ir.FunctionScope && f.rules.ImplicitReceivers && sp != typeSpace && d.Kind == ir.Function:
			found = e.onReceiver(f, e.receiverOf(owner), name, u, sp, accept)
		}
		if found == nil && len(f.Wildcards) > 0 {
			found = e.fromWildcards(f, scope, f.Str(name), sp, accept)
		}
		if found != nil && !isDeclarationOnly(found) {
			return found
		}
		if s.Kind == ir.FunctionScope {
			functions++
		}
	}
}

// searchTop ends a search at the top scope, where the file itself has own.
func (e *evaluator) searchTop(f *file, name ir.Str, u use, sp space, own set, accept filter) set {
	if accept != nil {
		together := own.union(e.inUnit(f.unit, f, f.Str(name), sp))
		if found := accept.apply(together[:len(together):len(together)]); found != nil {
			return found
		}
		return e.beyondUnit(f, f.Str(name), sp, accept)
	}
	if own != nil && !isDeclarationOnly(own) {
		return own
	}
	outer := e.outer(f, f.Str(name), sp)
	if own != nil && !outer.any(isDefinition) {
		return own
	}
	if sp == valueSpace && f.rules.ImplicitReceivers && len(outer) > 0 && !outer.any(func(v *value) bool { return !v.is(viaGetter) || !v.isExtension() }) {
		if root := e.target(e.ask(question{asker: f, name: f.Str(name)})); root != nil { // no receiver took the property
			return root
		}
	}
	unknown := outer == nil || len(outer) == 1 && outer[0].kind == external && outer[0].name == f.Str(name)
	if unknown && sp == callSpace && f.rules.ImplicitSelf && u.scope != 0 { // a subtype or a library's base may have it
		if found := e.members(e.self(f, u.scope), f.Str(name), sp); found != nil {
			return found
		}
	}
	return outer
}

// lookupIn returns what the entries of one scope mean to a use that lies within
// that many functions of it.
func (e *evaluator) lookupIn(f *file, entries []entry, u use, sp space, functions int) set {
	if len(entries) == 0 {
		return nil
	}
	first := &f.binds[entries[0].bind]
	if f.Scopes[entries[0].home].Kind == ir.MemberScope {
		isTypeParam := first.Kind == ir.Define && f.Decls[f.Exprs[first.Value].A].Kind == ir.TypeParam
		inBody := f.rules.ClassBodyScope && (functions == 0 || functions == 1 && sp == typeSpace && first.Kind == ir.Define)
		if !isTypeParam && (!inBody || int(entries[0].bind) >= len(f.Binds)) {
			return nil
		}
	}
	if first.Kind == ir.Parameter && f.rules.ImplicitReceivers && e.isUnwanted(sym{f, ir.DeclID(f.Exprs[first.Value].A)}) {
		return nil
	}
	return e.variable(f, entries, u, sp)
}

// isUnwanted reports whether a function literal has only an implied parameter, for
// which the signature expected of it has no argument.
func (e *evaluator) isUnwanted(fn sym) bool {
	params := fn.file.ParamsOf(fn.id)
	if len(params) != 1 || params[0].Flags&ir.Omittable == 0 || params[0].DefaultText != 0 || !fn.decl().Is(ir.Anonymous) {
		return false
	}
	wanted := e.expectedSignatures(fn)
	return len(wanted) > 0 && !wanted.any(func(want *value) bool { return len(want.passedParameters()) > 0 })
}

// ofArity resolves the name of a type that is given that many type arguments.
func (e *evaluator) ofArity(f *file, id ir.ExprID, sp space, arity int) set {
	found := e.resolveName(f, id, sp)
	agrees := func(v *value) bool { return v.kind != class || len(v.declaredIn(v.file.typeParams)) == arity }
	if x := f.Exprs[id]; len(found) > 0 && !found.any(agrees) && x.Kind == ir.Name {
		farther := e.search(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, sp, func(level set) set {
			if level.any(agrees) {
				return level.filter(agrees)
			}
			return nil
		})
		if farther != nil {
			return farther
		}
	}
	return preferring(found, agrees)
}
