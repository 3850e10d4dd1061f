package link

import (
	"cmp"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// anyMember asks attached for every member.
const anyMember = "*"

// attached returns the members of a name that are declared apart from a type of v's name.
func (e *evaluator) attached(v *value, name string) []attachment {
	found := e.attachedTo(v, v.typeName(), name)
	if e.pass.file.rules.AliasedOwners {
		for _, alias := range e.attachedTo(v, aliasesOf+v.typeName(), "") {
			found = append(found, e.attachedTo(v, alias.sym.name(), name)...)
		}
	}
	return found
}

func (e *evaluator) attachedTo(v *value, owner, name string) []attachment {
	from, table := e.pass.file, e.family.attached
	if from.rules.UnitMembers {
		if v.file == nil {
			return nil
		}
		from, table = v.file, e.family.units[v.file.unit].attached
	}
	e.depend(nameDependency(mix(from.attachmentSpace(), hashOf(owner)), name))
	var found []attachment
	for _, a := range table[owner] {
		if a.name == name || name == anyMember && a.name != "" {
			if e.touch(a.file); a.file.sees(e.pass.file) && (v.file == nil || a.file.sees(v.file)) {
				found = append(found, a)
			}
		}
	}
	return found
}

// blanketMember returns a member that v has by meeting the bounds of an Extension of
// every type, from that Extension or from what it implements.
func (e *evaluator) blanketMember(v, self *value, name string, sp space) set {
	var found set
	for _, a := range e.attachedTo(v, anyOwner, "") {
		env, ok := e.matchOwner(a.sym, v)
		if !ok {
			continue
		}
		if own := e.own(a.sym, name, sp); own != nil {
			found = found.union(e.bindTo(e.withEnvironment(own, env), v, self))
			continue
		}
		for _, base := range e.substitute(e.directBases(a.sym), env) {
			if base.isOurs() {
				found = found.union(e.declaredMember(base, self, name, sp))
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return markOverloads(found)
}

// attachedMember returns the members of a name that are declared apart from v's type.
// Those of the type alone hide those that implement a contract.
func (e *evaluator) attachedMember(v *value, name string, sp space) set {
	var inherent, implemented set
	for _, a := range e.attached(v, name) {
		env, ok := e.matchOwner(a.sym, v)
		if !ok {
			continue
		}
		members := e.declared(a.sym)
		if a.decl().Kind == ir.Extension {
			if members = e.own(a.sym, name, sp); a.file != e.pass.file && a.isPrivate(name) {
				continue
			}
		} else if sp == typeSpace && a.decl().Kind == ir.Function {
			continue
		}
		if members == nil {
			continue
		}
		if members = e.withEnvironment(members, env); a.decl().Bases == 0 || a.decl().Kind != ir.Extension || a.file.rules.Overloading {
			inherent = present(inherent.union(members))
		} else {
			implemented = present(implemented.union(members))
		}
	}
	if inherent != nil {
		if e.pass.file.rules.Overloading {
			return markOverloads(inherent)
		}
		return inherent
	}
	return markOverloads(implemented)
}

// matchOwner reports whether v is of the Owner of s, and how that binds the type
// parameters of s.
func (e *evaluator) matchOwner(s sym, v *value) (env environment, ok bool) {
	for _, owner := range e.typeOf(s.file, s.decl().Owner) {
		if owner.kind == typeParam {
			bounds := e.bounds(owner)
			// A known type that lacks the member may meet a library's bound unseen.
			ok = !bounds.any(func(b *value) bool {
				return !e.isA(v, b) && (!b.isOutside() || b.kind == function || v.kind != instance)
			})
		} else if ok = (owner.kind == instance || owner.kind == foreign) && sameType(owner, v); ok {
			ok = e.argumentsAgree(owner, v)
		}
		if ok {
			if owner.open {
				e.unify(&env, set{owner}, set{v}, 0)
			}
			return env, true
		}
	}
	return env, false
}

// argumentsAgree reports whether no type argument of two values is known to differ.
func (e *evaluator) argumentsAgree(a, b *value) bool {
	for i := range min(len(a.args), len(b.args)) {
		if x, y := a.args[i], b.args[i]; len(x) == 1 && len(y) == 1 && x[0].kind == instance && y[0].kind == instance && x[0].sym != y[0].sym {
			return false
		}
	}
	return true
}

// extendedMember returns a member that a library's value has through a contract that
// the repository implements for it.
func (e *evaluator) extendedMember(v, self *value, name string, sp space) set {
	if v.kind != foreign || e.pass.file.rules.UnitMembers {
		return nil
	}
	for _, a := range e.attached(v, "") {
		if env, ok := e.matchOwner(a.sym, v); ok {
			for _, base := range e.substitute(e.directBases(a.sym), env).filter((*value).isOurs) {
				if found := e.declaredMember(base, self, name, sp); found != nil {
					return found
				}
			}
		}
	}
	return e.blanketMember(v, self, name, sp)
}

func (f *file) indexExtension(s sym) {
	owner := f.ownerName(s)
	list := append(f.attachments[owner], attachment{sym: s})
	for _, en := range inScope(f.members, s.decl().Body) {
		if b := &f.binds[en.bind]; b.Kind != ir.Define || f.Decls[f.Exprs[b.Value].A].Kind != ir.TypeParam {
			list = append(list, attachment{f.Str(b.Name), s})
		}
	}
	put(&f.attachments, owner, list)
}

// anyOwner is the owner's name of an Extension of every type that meets a bound.
const anyOwner = "*"

// ownerName returns the name that the Owner of s was declared under, seeing through
// the aliases of this file.
func (f *file) ownerName(s sym) string {
	name, scope := f.LastName(s.decl().Owner), s.decl().Body
	for range 3 {
		var found []entry
		for ; len(found) == 0 && scope != 0; scope = f.Scopes[scope].Parent {
			found = f.bound(scope, name)
		}
		if len(found) == 0 {
			found = f.bound(0, name)
		}
		if len(found) != 1 {
			break
		}
		b := &f.binds[found[0].bind]
		meant := b.Value
		if b.Kind == ir.Define {
			d := &f.Decls[f.Exprs[b.Value].A]
			if d.Kind == ir.TypeParam {
				return anyOwner
			} else if d.Kind != ir.Alias {
				break
			}
			meant = d.Type
		} else if b.Kind != ir.Link || f.LastName(meant) == f.rules.DefaultExport {
			break
		}
		name = cmp.Or(f.LastName(meant), name)
	}
	return name
}
