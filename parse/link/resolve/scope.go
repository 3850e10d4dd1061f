package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// use is a place where a name is read. The zero use is outside the file's code.
type use struct {
	scope ir.ScopeID
	at    ir.ExprID
	plain bool // extension functions are sought as the functions they are, not through receivers
}

// A filter picks from what one level of a search found. If it picks nothing, the
// search goes on outward. The nil filter picks all.
type filter func(value.Set) value.Set

func (accept filter) apply(found value.Set) value.Set {
	if accept == nil || found == nil {
		return found
	}
	return accept(found)
}

// lookup returns what a name means at a use, or nil if nothing binds it.
func (e *names) lookup(f *index.File, name ir.Str, u use, sp space) value.Set {
	return e.search(f, name, u, sp, nil)
}

// search seeks a name from the scope of a use outward.
func (e *names) search(f *index.File, name ir.Str, u use, sp space, accept filter) value.Set {
	group := e.view.Named(f, name)
	functions := 0 // how many the search has left
	asSelf := f.Rules.ImplicitSelf
	var heir index.Def // the type in whose base the name is written
	for scope := u.scope; ; scope = f.Scopes[scope].Parent {
		s := &f.Scopes[scope]
		var found value.Set
		if len(group) > 0 {
			found = e.lookupIn(f, index.InScope(group, scope), u, sp, functions)
		}
		if scope == 0 {
			if heir.File != nil && f.Rules.ReopenedTypes {
				if inherited := accept.apply(e.members.inEarlierBases(heir, u.at, f.Str(name), sp)); inherited != nil {
					return inherited
				}
			}
			return e.searchTop(f, name, u, sp, found, accept)
		}
		found = accept.apply(found)
		owner := index.Def{File: f, ID: s.Decl}
		if asSelf && sp != callSpace && s.Kind == ir.MemberScope && spellsBase(owner, u.at) {
			heir = owner
		}
		// Where a body adds bases as it runs, those of the types around it are not sought either.
		uninherited := heir == owner || heir.File != nil && f.Rules.ReopenedTypes
		switch d := owner.Decl(); {
		case s.Kind == ir.NamespaceScope && owner.ReopensNamespace(): // other files may add overloads, or a definition
			found = accept.apply(e.cells.Get(namespacedByName+memo.Topic(sp), index.Mix(owner.Key(), uint64(name)), func() value.Set {
				return e.inUnitOrMacro(f.UnitAround(scope), f, f.Str(name), sp)
			}))
		case s.Kind == ir.NamespaceScope && d.Is(ir.Partial) && uninherited:
			found = accept.apply(e.members.nested(e.declared(owner), f.Str(name), sp))
		case s.Kind == ir.NamespaceScope && d.Is(ir.Partial):
			found = e.members.onReceiver(f, e.declared(owner), name, u, sp, accept)
		case found != nil || !asSelf:
		case s.Kind == ir.MemberScope && uninherited:
			found = accept.apply(e.members.nested(e.types.selfType(f, scope), f.Str(name), sp))
		case s.Kind == ir.MemberScope && sp == callSpace && f.Rules.SeparateStatics:
			found, asSelf = e.members.onReceiver(f, e.types.self(f, u.scope), name, u, sp, accept), false
		case s.Kind == ir.MemberScope, s.Kind == ir.FunctionScope && owner.IsAttached() && u.at > d.Owner:
			found = e.members.onReceiver(f, e.types.selfType(f, scope), name, u, sp, accept)
		case s.Kind == ir.FunctionScope && f.Rules.ImplicitReceivers && sp != typeSpace && d.Kind == ir.Function:
			found = e.members.onReceiver(f, e.types.receiverOf(owner), name, u, sp, accept)
		}
		if found == nil && f.HasWildcards(scope) {
			found = e.fromWildcards(f, scope, f.Str(name), sp, accept)
		}
		if found != nil && !onlyPrototypes(found) {
			return found
		}
		if s.Kind == ir.FunctionScope {
			functions++
		}
	}
}

// searchTop ends a search at the top scope, where the file itself has own.
func (e *names) searchTop(f *index.File, name ir.Str, u use, sp space, own value.Set, accept filter) value.Set {
	if accept != nil {
		together := own.Union(e.inUnit(f.Unit, f, f.Str(name), sp))
		if found := accept.apply(together[:len(together):len(together)]); found != nil {
			return found
		}
		return e.beyondUnit(f, f.Str(name), sp, accept)
	}
	if own != nil && !onlyPrototypes(own) {
		if f.Rules.TextualInclusion && !f.Rules.Overloading {
			return e.withReplacements(f, f.Str(name), sp, own)
		}
		return own
	}
	outer := e.outer(f, f.Str(name), sp)
	if own != nil && !outer.Any(isDefinition) {
		return own
	}
	if sp.isValue() && f.Rules.ImplicitReceivers && len(outer) > 0 && !outer.Any(func(v *value.Value) bool { return !v.Is(value.ViaGetter) || !v.IsExtension() }) {
		if root := e.target(e.view.Root(f, f.Str(name))); root != nil { // no receiver took the property
			return root
		}
	}
	unknown := outer == nil || len(outer) == 1 && outer[0].Kind == value.External && outer[0].Name == f.Str(name)
	if unknown && sp == typeSpace && f.Rules.TextualInclusion && f.Rules.ImplicitSelf && u.scope != 0 {
		if base := e.baseNamed(f, u.scope, f.Str(name)); len(base) > 0 {
			return base
		}
	}
	if unknown && sp == callSpace && f.Rules.ImplicitSelf && u.scope != 0 && (outer == nil || !isLibraryType(f, outer[0])) { // a subtype or a library's base may have it
		if found := e.members.of(e.types.self(f, u.scope), f.Str(name), sp); found != nil {
			return found
		}
	}
	return outer
}

// baseNamed returns the ancestor of a name, which the methods of a class know without its namespace.
//
//	struct Quiet : log::Printer { void print() { Printer::print(); } };
func (e *names) baseNamed(f *index.File, scope ir.ScopeID, name string) value.Set {
	if method, _ := f.Enclosing(scope); method == 0 {
		return nil
	}
	return e.types.selfType(f, scope).Filter((*value.Value).IsOurs).FlatMap(func(self *value.Value) value.Set {
		return value.ClassesOf(e.types.ancestry(self.Def)[1:].Filter(func(a *value.Value) bool { return a.IsOurs() && a.Def.Name() == name }))
	})
}

// lookupIn returns what the entries of one scope mean to a use that lies within
// that many functions of it.
func (e *names) lookupIn(f *index.File, entries []index.Entry, u use, sp space, functions int) value.Set {
	if len(entries) == 0 {
		return nil
	}
	e.view.Enter(f, entries)
	first := &f.AllBinds[entries[0].Bind]
	if f.Scopes[entries[0].Home].Kind == ir.MemberScope {
		isTypeParam := first.Kind == ir.Define && f.Decls[f.Exprs[first.Value].A].Kind == ir.TypeParam
		inBody := f.Rules.ClassBodyScope && (functions == 0 || functions == 1 && sp == typeSpace && first.Kind == ir.Define)
		if !isTypeParam && (!inBody || int(entries[0].Bind) >= len(f.Binds)) {
			return nil
		}
	}
	if first.Kind == ir.Parameter && f.Rules.ImpliedParameter && e.isUnwanted(index.Def{File: f, ID: ir.DeclID(f.Exprs[first.Value].A)}) {
		return nil
	}
	return e.variable(f, entries, u, sp)
}

// isUnwanted reports whether a function literal has only an implied parameter, for
// which the signature expected of it has no argument.
func (e *names) isUnwanted(fn index.Def) bool {
	params := fn.File.ParamsOf(fn.ID)
	if len(params) != 1 || params[0].Flags&ir.Omittable == 0 || params[0].DefaultText != 0 || !fn.Decl().Is(ir.Anonymous) {
		return false
	}
	wanted := e.types.expectedSignatures(fn)
	return len(wanted) > 0 && !wanted.Any(func(want *value.Value) bool { return len(want.PassedParameters()) > 0 })
}

// ofArity resolves the name of a type that is given that many type arguments.
func (e *names) ofArity(f *index.File, id ir.ExprID, sp space, arity int) value.Set {
	found := e.resolveName(f, id, sp)
	agrees := func(v *value.Value) bool {
		return v.Kind != value.Class || len(v.DeclaredIn(v.File.TypeParams)) == arity
	}
	if x := f.Exprs[id]; len(found) > 0 && !found.Any(agrees) && x.Kind == ir.Name {
		farther := e.search(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, sp, func(level value.Set) value.Set {
			if level.Any(agrees) {
				return level.Filter(agrees)
			}
			return nil
		})
		if farther != nil {
			return farther
		}
	}
	return value.Preferring(found, agrees)
}
