package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// typeOf returns the values that have the type an expression spells.
func (e *evaluator) typeOf(f *file, id ir.ExprID) set {
	if id == 0 {
		return nil
	}
	return e.memo(typeOfExpr, exprKey(f, id), func() set {
		switch x := f.Exprs[id]; x.Kind {
		case ir.Name, ir.Builtin, ir.Member, ir.Path, ir.Apply, ir.Declared:
			return e.instances(e.resolve(f, id, typeSpace))
		case ir.Narrowed, ir.Excluded, ir.Guarded:
			return e.typeOf(f, x.X())
		case ir.SelfType:
			return e.selfType(f, ir.ScopeID(x.A))
		case ir.Super:
			return e.selfType(f, ir.ScopeID(x.A)).flatMap(e.superclass)
		case ir.Union:
			return e.unionOf(f, x.Items(), e.typeOf)
		case ir.Operator:
			return slices.Clip(e.typeOf(f, x.X())).union(e.typeOf(f, x.Y()))
		case ir.Tuple:
			return e.tupleOf(f, x.Items(), e.typeOf)
		case ir.Pair:
			return e.typeOf(f, x.Y())
		case ir.Index:
			return e.indexedType(f, x)
		case ir.TypeOf, ir.Spread:
			return e.eval(f, x.X()).with(0, exact)
		case ir.Meta:
			return classesOf(e.typeOf(f, x.X()))
		case ir.String, ir.Integer, ir.Literal:
			return e.eval(f, id)
		}
		return e.instances(e.concrete(e.eval(f, id)))
	})
}

// indexedType is `T[K]` as a type: a generic type and its arguments, or a member's type.
func (e *evaluator) indexedType(f *file, x ir.Expr) set {
	if f.rules.TypesAreValues || f.rules.StaticTypes {
		return e.instances(e.apply(f, e.resolve(f, x.X(), typeSpace), typeArguments(f, x.Y())))
	}
	return e.item(e.typeOf(f, x.X()), e.typeOf(f, x.Y()))
}

func typeArguments(f *file, key ir.ExprID) []ir.ExprID {
	if x := f.Exprs[key]; x.Kind == ir.Tuple {
		return f.List(x.Items())
	}
	return []ir.ExprID{key}
}

// instances returns the values of some types.
func (e *evaluator) instances(types set) set {
	return types.flatMap(func(t *value) set {
		v := *t
		v.flags &^= exact | asClass
		switch {
		case t.kind == external:
			v.kind = foreign
		case t.kind == typeParam:
		case t.kind == function && (t.decl().Is(ir.Anonymous) || t.decl().Kind == ir.Variant):
			return set{t}
		case t.kind == function:
			v.kind, v.recv = instance, nil // a function used as a constructor
		case t.kind == instance && t.decl().Kind == ir.Object:
			return set{t}
		case t.kind != class:
			return nil
		case t.decl().Kind == ir.TypeParam:
			v = value{kind: typeParam, sym: t.sym}
		case t.decl().Kind == ir.Alias:
			return e.aliased(t)
		default:
			v.kind = instance
		}
		return one(v)
	})
}

// aliased returns the values of the type that an alias stands for.
func (e *evaluator) aliased(alias *value) set {
	f, d := alias.file, alias.decl()
	if d.Type == 0 && alias.recv != nil { // an associated type, known once its receiver is
		return one(value{kind: typeParam, sym: alias.sym, recv: alias.recv})
	}
	target := e.typeOf(f, d.Type)
	if len(alias.args) > 0 && len(e.typeParameters(alias.sym)) == 0 { // `List = list`, then List[int]
		return target.flatMap(func(v *value) set {
			applied := *v
			applied.args = alias.args
			return one(applied)
		})
	}
	return e.substitute(target, e.environmentOf(alias, alias.recv))
}

// classesOf returns the types of some values, as values themselves.
func classesOf(values set) set {
	return values.flatMap(func(v *value) set {
		t := *v
		t.origin = site{}
		switch v.kind {
		case instance:
			t.kind = class
		case foreign:
			t.kind = external
		case typeParam:
			t.flags |= asClass
		case function:
		default:
			return nil
		}
		return one(t)
	})
}

// apply gives type arguments to the generic types and functions among some values.
func (e *evaluator) apply(f *file, generics set, args []ir.ExprID) set {
	return generics.flatMap(func(g *value) set {
		if g.kind != class && g.kind != external && g.kind != function {
			return set{g}
		}
		v := *g
		v.args = nil
		var params set
		if g.file != nil {
			params = e.typeParameters(g.sym)
		}
		for _, arg := range args {
			position := len(v.args)
			if x := f.Exprs[arg]; x.Kind == ir.Pair && g.file != nil { // given by name
				name := f.Str(ir.Str(max(f.Exprs[x.X()].A, 0)))
				if position = slices.IndexFunc(params, func(p *value) bool { return p.sym.name() == name }); position < 0 {
					for _, alias := range e.declaredMember(g, g, name, typeSpace) {
						if alias.kind == class {
							v.env = append(slices.Clip(v.env), binding{alias.sym, typeBinding, e.typeOf(f, arg)})
						}
					}
					continue
				}
			}
			for len(v.args) <= position {
				v.args = append(v.args, nil)
			}
			v.args[position] = e.typeOf(f, arg)
		}
		return one(v)
	})
}

// typeParameters returns the type parameters of a declaration, in order.
func (e *evaluator) typeParameters(s sym) set {
	own, d := s.declaredIn(s.file.typeParams), s.decl()
	if len(own) == 0 && (!s.file.rules.ImplicitTypeParams || d.Kind == ir.Function || d.Bases == 0 && d.Type == 0) {
		return nil
	}
	return e.memo(paramsOfDecl, s.key(), func() set {
		var params set
		for _, id := range own {
			params = append(params, seal(value{kind: typeParam, sym: sym{s.file, id}}))
		}
		if len(own) > 0 {
			return params
		}
		// The base that mentions the most, such as Generic[K, V], gives the order.
		for _, base := range append(slices.Clip(s.file.List(d.Bases)), d.Type) {
			if mentioned := mentionedParameters(nil, e.typeOf(s.file, base)); len(mentioned) >= len(params) {
				params = mentioned.union(params)
			} else {
				params = params.union(mentioned)
			}
		}
		return params
	})
}

func mentionedParameters(found, in set) set {
	for _, v := range in {
		if v.kind == typeParam {
			found = found.add(v.with(0, v.flags))
		}
		for _, arg := range v.args {
			found = mentionedParameters(found, arg)
		}
	}
	return found
}

// ownInstance returns a value of a type as its own methods see it.
func (e *evaluator) ownInstance(s sym) *value {
	v := value{kind: instance, sym: s}
	if s.decl().Kind != ir.Function {
		for _, p := range e.typeParameters(s) {
			v.args = append(v.args, set{p})
		}
	}
	return seal(v)
}

// bounds returns what is known of the values of a type parameter.
func (e *evaluator) bounds(p *value) set {
	f, d := p.file, p.decl()
	found := e.memo(ancestryOfDecl, p.key(), func() set {
		found := e.unionOf(f, d.Bases, e.typeOf)
		if owner := p.parent(); d.Bases == 0 && owner.decl().Owner != 0 && owner.decl().Kind == ir.Function {
			// A receiver's type parameters have the bounds of those of its type.
			position := slices.Index(owner.declaredIn(f.typeParams), p.id)
			for _, t := range e.typeOf(f, owner.decl().Owner) {
				if t.kind == instance && position < len(e.typeParameters(t.sym)) {
					found = found.union(set{e.typeParameters(t.sym)[position]})
				}
			}
		}
		if len(found) == 0 {
			found = e.typeOf(f, d.Type)
		}
		return e.concrete(found)
	})
	if p.is(asClass) {
		found = classesOf(found)
	}
	return found.like(p)
}

// concrete replaces the placeholders among some values by what they stand for.
func (e *evaluator) concrete(s set) set {
	if !s.any(func(v *value) bool { return v.kind == typeParam || v.kind == flowing }) {
		return s
	}
	return s.flatMap(func(v *value) set {
		switch v.kind {
		case typeParam:
			return e.bounds(v)
		case flowing:
			return e.content(v)
		}
		return set{v}
	})
}

// directBases returns the bases of a type, in terms of its own type parameters.
func (e *evaluator) directBases(s sym) set {
	f, d := s.file, s.decl()
	var bases set
	for _, base := range f.List(d.Bases) {
		if x := f.Exprs[base]; x.Kind == ir.Spread {
			bases = bases.union(e.concrete(e.eval(f, x.X())))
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
	return bases.filter(func(v *value) bool { return v.kind == foreign || v.kind == instance && v.sym != s || v.kind == module }).with(0, exact|isSelf)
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
		bases := e.directBases(s)
		for _, base := range bases {
			line := set{base}
			if base.kind == instance {
				line = append(line, e.substituteEach(e.ancestry(base.sym)[1:], e.environmentOf(base, nil))...)
			}
			lines = append(lines, line.with(base.flags&(extended|inferred), 0))
		}
		order := set{e.ownInstance(s)}
		for _, v := range linearize(lines, s.file.rules.MemberOrder) {
			if len(order) < maxAncestors && !order.any(func(seen *value) bool { return sameDeclaration(seen, v) }) {
				order = append(order, v)
			}
		}
		return order
	})
	if len(found) == 0 { // a base of s is being looked up among the members of s
		return set{seal(value{kind: instance, sym: s})}
	}
	return found
}

func sameDeclaration(a, b *value) bool { return a.sym == b.sym && a.name == b.name }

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
		if !base.isContract() {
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

// underlying returns the values of the type that v's type is defined over, if any.
func (e *evaluator) underlying(v *value) set {
	if v.kind != instance || v.decl().Type == 0 || v.decl().Kind == ir.Function {
		return nil
	}
	return e.memo(resultOfDecl, v.hash, func() set {
		found := e.substitute(e.typeOf(v.file, v.decl().Type), e.environmentOf(v, nil)).like(v)
		return found.flatMap(func(next *value) set {
			if deeper := e.underlying(next); len(deeper) > 0 {
				return deeper
			}
			return set{next}
		}).filter(func(next *value) bool { return next.kind != instance || next.decl().Type == 0 })
	})
}
