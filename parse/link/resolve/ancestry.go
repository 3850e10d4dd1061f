package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// directBases returns the bases of a type, in terms of its own type parameters.
func (e *types) directBases(s index.Def) value.Set {
	f, d := s.File, s.Decl()
	var bases value.Set
	for _, base := range f.List(d.Bases) {
		if x := f.Exprs[base]; x.Kind == ir.Spread {
			bases = bases.Union(e.concrete(e.eval(f, x.X())))
		} else if x.Kind == ir.Meta {
			bases = bases.Union(e.typeOf(f, x.X()).With(value.ClassSide, 0))
		} else if found := e.typeOf(f, base); len(found) == 0 && !f.Rules.SeparateTypeNames {
			bases = bases.Union(e.instances(e.concrete(e.eval(f, base))))
		} else {
			bases = bases.Union(e.concrete(found))
		}
	}
	if d.Kind == ir.Extension {
		return bases.FlatMap(func(base *value.Value) value.Set { return value.Set{e.withAssociated(base, s)} })
	}
	self := e.ownInstance(s)
	for _, a := range e.members.attached(self, index.ExtensionsOf, "") {
		if a.Decl().Bases == 0 {
			continue
		}
		if env, ok := e.members.matchOwner(a.Def, self); ok {
			bases = bases.Union(e.substitute(e.directBases(a.Def), env).With(value.Extended, 0))
		}
	}
	return bases.Filter(func(v *value.Value) bool {
		return v.Kind == value.Foreign || v.Kind == value.Instance && (v.Def != s || v.Is(value.ClassSide)) || v.Kind == value.Module
	}).With(0, value.Exact|value.Self)
}

// withAssociated fills the type arguments that a base leaves out from the associated
// types of the same name in an Extension.
//
//	impl Iterator for Lines { type Item = String; }  // as if Iterator<String>
func (e *types) withAssociated(base *value.Value, extension index.Def) *value.Value {
	if base.Kind != value.Instance || len(base.Args) > 0 {
		return base
	}
	v := *base
	for _, p := range e.typeParameters(base.Def) {
		v.Args = append(v.Args, e.instances(e.members.own(extension, p.Def.Name(), typeSpace)))
	}
	return value.Seal(v)
}

// maxAncestors bounds the types in which a member is sought, the type itself among them.
const maxAncestors = 64

// ancestry returns a value of the type s, then of each of its ancestors in the
// order that members are sought, all in terms of its own type parameters.
func (e *types) ancestry(s index.Def) value.Set {
	found := e.cells.Get(ancestryOfDecl, s.Key(), func() value.Set {
		var lines []value.Set
		var bases value.Set
		self := e.ownInstance(s)
		for part := range e.view.PartsShaping(s) {
			if part == s {
				bases = e.directBases(s)
			} else {
				bases = bases.Union(e.substituteEach(e.directBases(part), e.environmentOf(asPart(self, part), nil)))
			}
		}
		for _, base := range bases {
			line := base.Alone()
			if base.Kind == value.Instance && base.Def != s {
				line = append(line, e.substituteEach(e.ancestry(base.Def)[1:], e.environmentOf(base, nil))...)
			}
			lines = append(lines, line.With(base.Flags&(value.Extended|value.Inferred|value.ClassSide), 0))
		}
		order := self.Alone()
		for _, v := range linearize(lines, s.File.Rules.MemberOrder) {
			if len(lines) == 1 && v.Def != s || !order.Any(func(seen *value.Value) bool { return value.SameDeclaration(seen, v) }) {
				order = append(order, v)
			}
		}
		order = upTo(&e.cells, order, maxAncestors, value.TooManyRelatedTypes)
		return order
	})
	if len(found) == 0 { // a base of s is being looked up among the members of s
		return value.One(value.Value{Kind: value.Instance, Def: s})
	}
	return found
}

// linearize merges the ancestries of a type's bases. The result may have repeats.
func linearize(lines []value.Set, order ir.MemberOrder) value.Set {
	if len(lines) == 1 {
		return lines[0]
	}
	var merged value.Set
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
		lines = slices.DeleteFunc(lines, func(line value.Set) bool { return len(line) == 0 })
		if len(lines) == 0 {
			break
		}
		// Take the first head that no other base still has to be put before.
		next := lines[max(0, slices.IndexFunc(lines, func(line value.Set) bool {
			return !slices.ContainsFunc(lines, func(other value.Set) bool {
				return other[1:].Any(func(v *value.Value) bool { return value.SameDeclaration(v, line[0]) })
			})
		}))][0]
		merged = append(merged, next)
		for i, line := range lines {
			if value.SameDeclaration(line[0], next) {
				lines[i] = line[1:]
			}
		}
	}
	if order == ir.ClassesFirst {
		return append(merged.Filter(func(v *value.Value) bool { return !v.IsContract() }), merged.Filter((*value.Value).IsContract)...)
	}
	return merged
}

func (e *types) superclass(v *value.Value) value.Set {
	if v.Kind != value.Instance {
		return nil
	}
	for _, base := range e.ancestry(v.Def)[1:] {
		if !base.IsContract() && !base.Is(value.ClassSide) {
			return base.Alone()
		}
	}
	return e.names.builtinInstance(v.File.Rules.Top)
}

// viewAs returns v as a value of t's type, with the type arguments that it then has,
// or nil if it is none.
func (e *types) viewAs(v, t *value.Value) *value.Value {
	if v.Kind == value.Constant || v.Kind == value.Tuple && t.Kind != value.Tuple {
		if wide := e.containers.asInstances(v); len(wide) > 0 {
			v = wide[0]
		}
	}
	if v.Kind != value.Instance && v.Kind != value.Foreign || t.Kind != value.Instance && t.Kind != value.Foreign {
		return nil
	}
	if value.SameType(v, t) {
		return v
	}
	if v.Kind == value.Instance {
		for _, a := range e.ancestry(v.Def)[1:] {
			if value.SameType(a, t) {
				return e.substituteEach(a.Alone(), e.environmentOf(v, nil))[0]
			}
		}
	}
	return nil
}
