package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// directBases returns the bases of a type, in terms of its own type parameters.
func (e *evaluator) directBases(s sym) set {
	f, d := s.file, s.decl()
	var bases set
	for _, base := range f.List(d.Bases) {
		if x := f.Exprs[base]; x.Kind == ir.Spread {
			bases = bases.union(e.concrete(e.eval(f, x.X())))
		} else if x.Kind == ir.Meta {
			bases = bases.union(e.typeOf(f, x.X()).with(classSide, 0))
		} else if found := e.typeOf(f, base); len(found) == 0 && !f.rules.StaticTypes {
			bases = bases.union(e.instances(e.concrete(e.eval(f, base))))
		} else {
			bases = bases.union(e.concrete(found))
		}
	}
	if d.Kind == ir.Extension {
		return bases.flatMap(func(base *value) set { return set{e.withAssociated(base, s)} })
	}
	self := e.ownInstance(s)
	for _, a := range e.attached(self, "") {
		if env, ok := e.matchOwner(a.sym, self); ok {
			bases = bases.union(e.substitute(e.directBases(a.sym), env).with(extended, 0))
		}
	}
	return bases.filter(func(v *value) bool {
		return v.kind == foreign || v.kind == instance && (v.sym != s || v.is(classSide)) || v.kind == module
	}).with(0, exact|isSelf)
}

// withAssociated fills the type arguments that a base leaves out from the associated
// types of the same name in an Extension.
func (e *evaluator) withAssociated(base *value, extension sym) *value {
	if base.kind != instance || len(base.args) > 0 {
		return base
	}
	v := *base
	for _, p := range e.typeParameters(base.sym) {
		v.args = append(v.args, e.instances(e.own(extension, p.sym.name(), typeSpace)))
	}
	return seal(v)
}

const maxAncestors = 64

// ancestry returns a value of the type s, then of each of its ancestors in the
// order that members are sought, all in terms of its own type parameters.
func (e *evaluator) ancestry(s sym) set {
	found := e.memo(ancestryOfDecl, s.key(), func() set {
		var lines []set
		bases, others := e.directBases(s), e.otherParts(s)
		for _, other := range others {
			bases = bases.union(e.substituteEach(e.directBases(other.sym), e.environmentOf(other, nil)))
		}
		for _, base := range bases {
			line := set{base}
			if base.kind == instance && base.sym != s {
				line = append(line, e.substituteEach(e.ancestry(base.sym)[1:], e.environmentOf(base, nil))...)
			}
			lines = append(lines, line.with(base.flags&(extended|inferred|classSide), isPart))
		}
		order := append(set{e.ownInstance(s)}, others...)
		for _, v := range linearize(lines, s.file.rules.MemberOrder) {
			if len(order)-len(others) < maxAncestors && !order.any(func(seen *value) bool { return sameDeclaration(seen, v) }) {
				order = append(order, v)
			}
		}
		return order
	})
	if len(found) == 0 { // a base of s is being looked up among the members of s
		return one(value{kind: instance, sym: s})
	}
	return found
}

func sameDeclaration(a, b *value) bool {
	return a.sym == b.sym && a.name == b.name && a.is(classSide) == b.is(classSide)
}

// linearize merges the ancestries of a type's bases. The result may have repeats.
func linearize(lines []set, order ir.MemberOrder) set {
	if len(lines) == 1 {
		return lines[0]
	}
	var merged set
	if order == ir.Shallowest {
		for depth := range maxAncestors {
			for _, line := range lines {
				if depth < len(line) {
					merged = append(merged, line[depth])
				}
			}
		}
		return merged
	}
	for {
		lines = slices.DeleteFunc(lines, func(line set) bool { return len(line) == 0 })
		if len(lines) == 0 {
			break
		}
		// Take the first head that no other base still has to be put before.
		next := lines[max(0, slices.IndexFunc(lines, func(line set) bool {
			return !slices.ContainsFunc(lines, func(other set) bool {
				return other[1:].any(func(v *value) bool { return sameDeclaration(v, line[0]) })
			})
		}))][0]
		merged = append(merged, next)
		for i, line := range lines {
			if sameDeclaration(line[0], next) {
				lines[i] = line[1:]
			}
		}
	}
	if order == ir.ClassesFirst {
		return append(merged.filter(func(v *value) bool { return !v.isContract() }), merged.filter((*value).isContract)...)
	}
	return merged
}

// isContract reports whether v is of a type that others implement.
func (v *value) isContract() bool {
	return v.file != nil && (v.decl().Kind == ir.Interface || v.decl().Kind == ir.Trait)
}

func (e *evaluator) superclass(v *value) set {
	if v.kind != instance {
		return nil
	}
	for _, base := range e.ancestry(v.sym)[1:] {
		if !base.isContract() && !base.is(isPart|classSide) {
			return set{base}
		}
	}
	return e.builtinInstance(v.file.rules.Top)
}

// viewAs returns v as a value of t's type, with the type arguments that it then has,
// or nil if it is none.
func (e *evaluator) viewAs(v, t *value) *value {
	if v.kind == constant || v.kind == tuple && t.kind != tuple {
		if wide := e.asInstances(v); len(wide) > 0 {
			v = wide[0]
		}
	}
	if v.kind != instance && v.kind != foreign || t.kind != instance && t.kind != foreign {
		return nil
	}
	if sameType(v, t) {
		return v
	}
	if v.kind == instance {
		for _, a := range e.ancestry(v.sym)[1:] {
			if sameType(a, t) {
				return e.substituteEach(set{a}, e.environmentOf(v, nil))[0]
			}
		}
	}
	return nil
}
