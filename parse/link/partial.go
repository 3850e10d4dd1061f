package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// parts returns every declaration of a Partial type or namespace. The first stands for the whole.
func (e *evaluator) parts(s sym) set {
	self := one(value{kind: instance, sym: s})
	if !s.decl().Is(ir.Partial) {
		return self
	}
	parent, name, arity := e.holder(s), s.name(), len(s.declaredIn(s.file.typeParams))
	key := unitHash(s.file.unitAround(s.decl().Scope))
	if parent.id != 0 {
		key = parent.key()
	} else if s.decl().Owner != 0 {
		key = hashOf(s.file.ownerName(s))
	}
	found := e.memo(partsOfDecl, mix(mix(key, hashOf(name)), uint64(arity)), func() set {
		var found set
		add := func(part sym) {
			if part.decl().Is(ir.Partial) && (!s.file.rules.GenericArity || len(part.declaredIn(part.file.typeParams)) == arity) {
				found = append(found, seal(value{kind: instance, sym: part}))
			}
		}
		collect := func(holder sym) {
			e.touch(holder.file)
			for _, en := range holder.file.bound(holder.decl().Body, name) {
				if b := &holder.file.binds[en.bind]; b.Kind == ir.Define {
					add(sym{holder.file, ir.DeclID(holder.file.Exprs[b.Value].A)})
				}
			}
		}
		switch unit := s.file.unitAround(s.decl().Scope); {
		case parent.id != 0:
			for _, holder := range e.parts(parent) {
				collect(holder.sym)
			}
			for _, a := range e.attachedTo(&value{}, parent.name(), name) {
				if e.holder(a.sym) == parent {
					add(a.sym)
				}
			}
		case s.decl().Owner != 0:
			for _, a := range e.strays(s.file.ownerName(s), name) {
				add(a.sym)
			}
		default:
			for _, f := range e.binders(unit, name) {
				collect(sym{file: f})
			}
			for _, a := range slices.Compact(slices.Clone(e.guests(unit, name))) {
				collect(a.sym)
			}
		}
		slices.SortStableFunc(found, func(a, b *value) int { return cmp.Compare(a.remoteness(), b.remoteness()) })
		return found
	})
	if len(found) == 0 {
		return self
	}
	return found
}

// holder returns the whole of the type or namespace that s is a member of. Its id is
// zero if s is at the top of a unit, or has an Owner that nothing declares.
func (e *evaluator) holder(s sym) sym {
	if owner := s.decl().Owner; owner != 0 {
		for _, v := range e.resolve(s.file, owner, typeSpace).filter((*value).isOurs) {
			return v.sym
		}
	} else if parent := s.parent(); parent.id != 0 && !parent.isGuest() {
		return e.whole(parent)
	}
	return sym{file: s.file}
}

// strays returns the Partial declarations of a name whose Owner nothing declares.
func (e *evaluator) strays(owner, name string) []attachment {
	return slices.DeleteFunc(e.attachedTo(&value{}, owner, name), func(a attachment) bool {
		return !a.decl().Is(ir.Partial) || e.holder(a.sym).id != 0
	})
}

// remoteness ranks the parts of a type by how little each looks like its main declaration.
func (s sym) remoteness() int {
	d := s.decl()
	stem := strings.ReplaceAll(strings.TrimSuffix(path.Base(s.file.path), path.Ext(s.file.path)), "_", "")
	return 16*isOne(!d.IsNode()) + 8*isOne(s.file.Test) + 4*isOne(d.Kind == ir.Namespace) +
		2*isOne(!strings.EqualFold(stem, s.name())) + isOne(d.Bases == 0)
}

// whole returns the declaration that stands for all the parts of s.
func (e *evaluator) whole(s sym) sym {
	if !s.decl().Is(ir.Partial) {
		return s
	}
	return e.parts(s)[0].sym
}

// otherParts returns the parts of a whole beside itself, with its type parameters for theirs.
func (e *evaluator) otherParts(s sym) set {
	if !s.decl().Is(ir.Partial) || e.whole(s) != s {
		return nil
	}
	var others set
	for _, p := range e.parts(s)[1:] {
		others = append(others, seal(value{kind: instance, sym: p.sym, args: e.ownInstance(s).args, flags: isPart}))
	}
	return others
}

// implementation returns the function that a Stub stands for: one in its own scope,
// or for a member, one declared apart with its type as Owner. Without any, it is s.
func (e *evaluator) implementation(s sym) sym {
	if s = s.implementation(); !s.decl().Is(ir.Stub) || !s.isMember() || s.decl().Owner != 0 {
		return s
	}
	owner, stub := e.ownInstance(e.whole(s.parent())), seal(value{kind: function, sym: s})
	var candidates []sym
	for _, a := range e.attached(owner, s.memberName()) {
		if _, ok := e.matchOwner(a.sym, owner); ok && a.decl().Kind == ir.Function && len(a.file.ParamsOf(a.id)) == len(s.file.ParamsOf(s.id)) {
			if e.overrides(seal(value{kind: function, sym: a.sym}), stub) {
				return a.sym
			}
			candidates = append(candidates, a.sym)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return s
}

// memberName is the name under which a function is attached to its Owner.
func (s sym) memberName() string {
	if s.decl().Is(ir.Constructor) {
		return "\x00new"
	}
	return s.name()
}
