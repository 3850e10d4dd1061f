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
		case ir.Binary:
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
		case ir.String, ir.Integer, ir.Literal, ir.Scalar, ir.Text:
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
	whole := e.typeOf(f, x.X())
	if found := e.item(whole, e.typeOf(f, x.Y())); len(found) > 0 {
		return found
	}
	return whole.filter((*value).isContract).flatMap(e.allMembers) // under any key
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
		case t.kind == typeParam || t.kind == foreign:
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
	made := e.memo(instanceOfDecl, s.key(), func() set {
		if s.decl().Kind != ir.Function {
			for _, p := range e.typeParameters(s) {
				v.args = append(v.args, set{p})
			}
		}
		return one(v)
	})
	if len(made) == 0 { // its type parameters are being read from its bases
		return seal(value{kind: instance, sym: s})
	}
	return made[0]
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
