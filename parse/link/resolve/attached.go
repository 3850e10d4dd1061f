package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// attached returns what is declared apart from the type of v, or from a namesake of it. The
// name is that of a member, for the kind of listing that takes one.
//
//	func (s *Store) Save() {}       // a member of Store, in any file of its package
//	extension Store: Codable { … }  // an Extension of Store
func (e *members) attached(v *value.Value, kind index.ListingKind, name string) []index.Listed {
	found := e.view.Listed(index.Listing{Kind: kind, Owner: v.TypeName(), Name: name}, v.File)
	for _, alias := range e.aliasNames(v) {
		found = append(found, e.view.Listed(index.Listing{Kind: kind, Owner: alias, Name: name}, v.File)...)
	}
	return found
}

// aliasNames returns the other names under which the type of v may be extended, and theirs.
//
//	type Matrix<T> = Grid<T, 2>;  impl<T> Matrix<T> { … }  // in another file
func (e *members) aliasNames(v *value.Value) []string {
	if !e.view.File.Rules.AliasedOwners {
		return nil
	}
	names := []string{v.TypeName()}
	for i := 0; i < len(names); i++ {
		for _, alias := range e.view.Listed(index.Listing{Kind: index.AliasesOf, Owner: names[i]}, v.File) {
			if len(names) > maxAncestors {
				e.cells.Cut(value.TooManyRelatedTypes)
				return names[1:]
			} else if !slices.Contains(names, alias.Name()) {
				names = append(names, alias.Name())
			}
		}
	}
	return names[1:]
}

// attachedMember returns the members of a name that are declared apart from v's type.
// Those of the type alone hide those that implement a contract.
//
//	impl Disk { fn save(&self) {} }            // disk.save() means this one
//	impl Store for Disk { fn save(&self) {} }
func (e *members) attachedMember(v *value.Value, name string, sp space) value.Set {
	if v.File != nil && !e.view.File.Rules.AliasedOwners && !e.view.MayHaveAttached(v.Def) {
		return nil
	}
	var inherent, implemented value.Set
	for _, a := range e.attached(v, index.MembersNamed, name) {
		env, ok := e.matchOwner(a.Def, v)
		if !ok {
			continue
		}
		members := e.declared(a.Def)
		if a.Decl().Kind == ir.Extension {
			if members = e.own(a.Def, name, sp); e.view.IsPrivate(a.Def, name) && a.File != e.asker() {
				continue
			}
		} else if sp == typeSpace && a.Decl().Kind == ir.Function {
			continue
		}
		if members == nil {
			continue
		}
		if members = e.withEnvironment(members, env); a.Decl().Bases == 0 || a.Decl().Kind != ir.Extension || a.File.Rules.Overloading {
			inherent = value.Present(inherent.Union(members))
		} else {
			implemented = value.Present(implemented.Union(members))
		}
	}
	if inherent != nil {
		if e.view.File.Rules.Overloading || e.view.File.Rules.Ownership && !areVariants(inherent) {
			return markOverloads(inherent)
		}
		return inherent
	}
	return markOverloads(implemented)
}

// matchOwner reports whether v is of the Owner of s, and how that binds the type
// parameters of s.
func (e *members) matchOwner(s index.Def, v *value.Value) (env value.Environment, ok bool) {
	for _, owner := range e.types.typeOf(s.File, s.Decl().Owner) {
		if owner.Kind == value.TypeParam {
			ok = e.meetsBounds(v, owner, 0) != unmet
		} else if ok = (owner.Kind == value.Instance || owner.Kind == value.Foreign) && value.SameType(owner, v); ok {
			ok = e.argumentsAgree(owner, v)
		}
		if ok {
			if owner.Open {
				e.types.unify(&env, owner.Alone(), v.Alone())
			}
			return env, true
		}
	}
	return env, false
}

// argumentsAgree reports whether no type argument of two values is known to differ.
func (e *members) argumentsAgree(a, b *value.Value) bool {
	for i := range min(len(a.Args), len(b.Args)) {
		x, y := a.Args[i], b.Args[i]
		if len(x) != 1 || len(y) != 1 || x[0].Kind != value.Instance || y[0].Kind != value.Instance {
			continue
		}
		isLiteral := x[0].File.Prelude && slices.Contains(y[0].File.Rules.Primitives[y[0].TypeName()], x[0].TypeName()) && y[0].IsBuiltin(y[0].File.Rules.Integer) && !y[0].File.Rules.Overloading
		if x[0].Def != y[0].Def && !isLiteral || !e.argumentsAgree(x[0], y[0]) {
			return false
		}
	}
	return true
}

// extendedMember returns a member that a library's value has through a contract that
// the repository implements for it.
//
//	trait Slug { fn slug(&self) {} }
//	impl Slug for PathBuf {}  // path.slug() reaches Slug::slug
func (e *members) extendedMember(v, self *value.Value, name string, sp space) value.Set {
	if v.Kind != value.Foreign || e.view.File.Rules.UnitMembers {
		return nil
	}
	for _, a := range e.attached(v, index.ExtensionsOf, "") {
		if env, ok := e.matchOwner(a.Def, v); ok {
			for _, base := range e.types.substitute(e.types.directBases(a.Def), env).Filter((*value.Value).IsOurs) {
				if found := e.declaredMember(base, self, name, sp); found != nil {
					return found
				}
			}
		}
	}
	return e.blanketMember(v, self, name, sp)
}

// implementation returns the function that a Stub stands for: one in its own scope, or for a
// member, one declared apart with its type as Owner. Without any, it is s.
//
//	class Store { void save(); };  // store.h
//	void Store::save() { … }       // store.cc: calls reach this one
func (e *members) implementation(s index.Def) index.Def {
	if !s.Decl().Is(ir.Stub) {
		return s
	}
	known := e.implementations.Place(s.Key())
	if *known == 0 {
		*known = int32(s.Implementation().ID)
	}
	if s.ID = ir.DeclID(*known); !s.Decl().Is(ir.Stub) || !s.IsMember() || s.Decl().Owner != 0 {
		return s
	}
	return append(e.definitionsApart(s), s)[0]
}

// definitionsApart returns those of the prototype of a member: one for each build.
func (e *members) definitionsApart(s index.Def) []index.Def {
	owner, stub := e.types.ownInstance(e.view.Main(s.Parent())), value.Seal(value.Value{Kind: value.Function, Def: s})
	kind, name := index.MembersNamed, s.Name()
	if s.Decl().Is(ir.Constructor) {
		kind, name = index.ConstructorsOf, ""
	}
	var candidates, alike []index.Def
	for _, a := range e.attached(owner, kind, name) {
		if _, ok := e.matchOwner(a.Def, owner); ok && a.Decl().Kind == ir.Function && len(a.File.ParamsOf(a.ID)) == len(s.File.ParamsOf(s.ID)) {
			if e.overloads.overrides(value.Seal(value.Value{Kind: value.Function, Def: a.Def}), stub) {
				alike = append(alike, a.Def)
			}
			candidates = append(candidates, a.Def)
		}
	}
	if alike != nil {
		return e.likeliestDefinitions(s, alike)
	} else if len(candidates) == 1 {
		return candidates
	}
	return nil
}
