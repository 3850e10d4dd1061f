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
	parent, name := s.parent(), s.name()
	key := s.file.unitHash
	if parent.id != 0 {
		key = e.whole(parent).key()
	}
	found := e.memo(partsOfDecl, mix(key, hashOf(name)), func() set {
		var found set
		collect := func(holder sym) {
			e.touch(holder.file)
			for _, en := range holder.file.bound(holder.decl().Body, name) {
				if b := &holder.file.binds[en.bind]; b.Kind == ir.Define && b.Flags&ir.Partial != 0 {
					found = append(found, seal(value{kind: instance, sym: sym{holder.file, ir.DeclID(holder.file.Exprs[b.Value].A)}}))
				}
			}
		}
		if parent.id != 0 {
			for _, holder := range e.parts(parent) {
				collect(holder.sym)
			}
		} else {
			for _, f := range e.binders(s.file.unit, name) {
				collect(sym{file: f})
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
