package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// typeOf returns the values that have the type an expression spells.
func (e *types) typeOf(f *index.File, id ir.ExprID) value.Set {
	if id == 0 {
		return nil
	}
	return e.cells.In(f, typeOfExpr, index.ExprKey(f, id), func() value.Set {
		switch x := f.Exprs[id]; x.Kind {
		case ir.Name, ir.Builtin, ir.Member, ir.Path, ir.Apply, ir.Declared:
			found := e.resolve(f, id, typeSpace)
			if x.Kind == ir.Member && f.Rules.IndexedMembers && len(found) == 1 && found[0].Kind == value.Constant { // kind: Kind.Add
				return found
			}
			return e.instances(found)
		case ir.Narrowed, ir.Excluded, ir.Guarded:
			return e.typeOf(f, x.X())
		case ir.SelfType:
			return e.selfType(f, ir.ScopeID(x.A))
		case ir.Super:
			return e.selfType(f, ir.ScopeID(x.A)).FlatMap(e.superclass)
		case ir.Union:
			return e.unionOf(f, x.Items(), e.typeOf)
		case ir.Binary:
			return slices.Clip(e.typeOf(f, x.X())).Union(e.typeOf(f, x.Y()))
		case ir.Tuple:
			return e.tupleOf(f, x.Items(), e.typeOf)
		case ir.Pair:
			return e.typeOf(f, x.Y())
		case ir.Index:
			return e.indexedType(f, x)
		case ir.TypeOf, ir.Spread:
			return e.eval(f, x.X()).With(0, value.Exact)
		case ir.Meta:
			return value.ClassesOf(e.typeOf(f, x.X()))
		case ir.String, ir.Integer, ir.Literal, ir.Scalar, ir.Text:
			return e.eval(f, id)
		}
		return e.instances(e.concrete(e.eval(f, id)))
	})
}

// indexedType is `T[K]` as a type: a generic type and its arguments, or a member's type.
func (e *types) indexedType(f *index.File, x ir.Expr) value.Set {
	if f.Rules.TypesAreValues || f.Rules.SeparateTypeNames {
		return e.instances(e.apply(f, e.resolve(f, x.X(), typeSpace), typeArguments(f, x.Y())))
	}
	whole := e.typeOf(f, x.X())
	if found := e.containers.item(whole, e.typeOf(f, x.Y())); len(found) > 0 {
		return found
	}
	return whole.Filter((*value.Value).IsContract).FlatMap(e.containers.allMembers) // under any key
}

func typeArguments(f *index.File, key ir.ExprID) []ir.ExprID {
	if x := f.Exprs[key]; x.Kind == ir.Tuple {
		return f.List(x.Items())
	}
	return []ir.ExprID{key}
}

// instances returns the values of some types.
func (e *types) instances(types value.Set) value.Set {
	return types.FlatMap(func(t *value.Value) value.Set {
		v := *t
		v.Flags &^= value.Exact | value.AsClass
		switch {
		case t.Kind == value.External:
			v.Kind = value.Foreign
		case t.Kind == value.TypeParam || t.Kind == value.Foreign:
		case t.Kind == value.Function && (t.Decl().Is(ir.Anonymous) || t.Decl().Kind == ir.Variant):
			return t.Alone()
		case t.Kind == value.Function:
			v.Kind, v.Recv = value.Instance, nil // a function used as a constructor
		case t.Kind == value.Instance && t.Decl().Kind == ir.Object:
			return t.Alone()
		case t.Kind != value.Class:
			return nil
		case t.Decl().Kind == ir.TypeParam:
			return e.plain.Of(value.TypeParam, t.Def, 0).Alone()
		case t.Decl().Kind == ir.Alias:
			return e.aliased(t)
		case t.IsBare():
			return e.plain.Of(value.Instance, t.Def, v.Flags).Alone()
		default:
			v.Kind = value.Instance
		}
		return value.One(v)
	})
}

// aliased returns the values of the type that an alias stands for.
func (e *types) aliased(alias *value.Value) value.Set {
	f, d := alias.File, alias.Decl()
	if d.Type == 0 && alias.Recv != nil { // an associated type, known once its receiver is
		return value.One(value.Value{Kind: value.TypeParam, Def: alias.Def, Recv: alias.Recv})
	}
	target := e.typeOf(f, d.Type)
	if len(alias.Args) > 0 && len(e.typeParameters(alias.Def)) == 0 { // `List = list`, then List[int]
		return target.FlatMap(func(v *value.Value) value.Set {
			applied := *v
			applied.Args = alias.Args
			return value.One(applied)
		})
	}
	return e.substitute(target, e.environmentOf(alias, alias.Recv))
}

// apply gives type arguments to the generic types and functions among some values.
func (e *types) apply(f *index.File, generics value.Set, args []ir.ExprID) value.Set {
	return generics.FlatMap(func(g *value.Value) value.Set {
		if g.Kind != value.Class && g.Kind != value.External && g.Kind != value.Function {
			return g.Alone()
		}
		v := *g
		v.Args = nil
		var params value.Set
		if g.File != nil {
			params = e.typeParameters(g.Def)
		}
		for _, arg := range args {
			position := len(v.Args)
			if x := f.Exprs[arg]; x.Kind == ir.Pair && g.File != nil { // given by name
				name := f.Str(ir.Str(max(f.Exprs[x.X()].A, 0)))
				if position = slices.IndexFunc(params, func(p *value.Value) bool { return p.Def.Name() == name }); position < 0 {
					for _, alias := range e.members.declaredMember(g, g, name, typeSpace) {
						if alias.Kind == value.Class {
							v.Env = append(slices.Clip(v.Env), value.Binding{Def: alias.Def, Position: value.TypeBinding, To: e.typeOf(f, arg)})
						}
					}
					continue
				}
			}
			for len(v.Args) <= position {
				v.Args = append(v.Args, nil)
			}
			v.Args[position] = e.typeOf(f, arg)
		}
		return value.One(v)
	})
}

func mayBeGeneric(s index.Def) bool {
	d := s.Decl()
	return s.File.Rules.ImplicitTypeParams && d.Kind != ir.Function && (d.Bases != 0 || d.Type != 0) || len(s.DeclaredIn(s.File.TypeParams)) > 0
}

// typeParameters returns the type parameters of a declaration, in order.
func (e *types) typeParameters(s index.Def) value.Set {
	if !mayBeGeneric(s) {
		return nil
	}
	return e.cells.Get(paramsOfDecl, s.Key(), func() value.Set {
		own, d := s.DeclaredIn(s.File.TypeParams), s.Decl()
		var params value.Set
		for _, id := range own {
			params = append(params, e.plain.Of(value.TypeParam, index.Def{File: s.File, ID: id}, 0))
		}
		if len(own) > 0 {
			return params
		}
		// The base that mentions the most, such as Generic[K, V], gives the order.
		for _, base := range append(slices.Clip(s.File.List(d.Bases)), d.Type) {
			if mentioned := mentionedParameters(nil, e.typeOf(s.File, base)); len(mentioned) >= len(params) {
				params = mentioned.Union(params)
			} else {
				params = params.Union(mentioned)
			}
		}
		return params
	})
}

func mentionedParameters(found, in value.Set) value.Set {
	for _, v := range in {
		if v.Kind == value.TypeParam {
			found = found.Add(v.With(0, v.Flags))
		}
		for _, arg := range v.Args {
			found = mentionedParameters(found, arg)
		}
	}
	return found
}

// ownInstance returns a value of a type as its own methods see it.
func (e *types) ownInstance(s index.Def) *value.Value {
	if !mayBeGeneric(s) {
		return e.plain.Of(value.Instance, s, 0)
	}
	v := value.Value{Kind: value.Instance, Def: s}
	made := e.cells.In(s.File, instanceOfDecl, s.Key(), func() value.Set {
		if s.Decl().Kind != ir.Function {
			for _, p := range e.typeParameters(s) {
				v.Args = append(v.Args, p.Alone())
			}
		}
		return value.One(v)
	})
	if len(made) == 0 { // its type parameters are being read from its bases
		return value.Seal(value.Value{Kind: value.Instance, Def: s})
	}
	return made[0]
}

// bounds returns what is known of the values of a type parameter.
//
//	<T extends Shape> void draw(T x) { x.area(); }  // Shape.area
func (e *types) bounds(p *value.Value) value.Set {
	f, d := p.File, p.Decl()
	found := e.cells.Get(ancestryOfDecl, p.Key(), func() value.Set {
		found := e.unionOf(f, d.Bases, e.typeOf)
		if owner := p.Parent(); d.Bases == 0 && owner.Decl().Owner != 0 && owner.Decl().Kind == ir.Function {
			// A receiver's type parameters have the bounds of those of its type.
			position := slices.Index(owner.DeclaredIn(f.TypeParams), p.ID)
			for _, t := range e.typeOf(f, owner.Decl().Owner) {
				if t.Kind == value.Instance && position < len(e.typeParameters(t.Def)) {
					found = found.Union(value.Set{e.typeParameters(t.Def)[position]})
				}
			}
		}
		if len(found) == 0 {
			found = e.typeOf(f, d.Type)
		}
		return e.concrete(found)
	})
	if p.Recv != nil && p.Recv.Kind == value.TypeParam {
		found = slices.Clip(found).Union(e.associatedBounds(p.Recv, p.Def.Name()))
	}
	if p.Is(value.AsClass) {
		found = value.ClassesOf(found)
	}
	return found.Like(p)
}

// associatedBounds returns those that a type parameter puts on its associated type of a name.
//
//	fn total<G: Graph>(g: G) where G::Weight: Measure { G::Weight::zero(); }  // Measure::zero
func (e *types) associatedBounds(owner *value.Value, name string) value.Set {
	return e.cells.Get(ancestryOfDecl, index.Mix(owner.Key(), index.HashOf(name)), func() (found value.Set) {
		f := owner.File
		for _, base := range f.List(owner.Decl().Bases) {
			if x := f.Exprs[base]; x.Kind == ir.Apply && x.X() == 0 {
				for _, bound := range f.List(x.Items()) {
					if f.Exprs[bound].Kind == ir.Pair && f.KeyText(f.Exprs[bound].X()) == name {
						found = found.Union(e.concrete(e.typeOf(f, bound)))
					}
				}
			}
		}
		return found
	})
}

// concrete replaces the placeholders among some values by what they stand for.
func (e *types) concrete(s value.Set) value.Set {
	if !s.Any(func(v *value.Value) bool { return v.Kind == value.TypeParam || v.Kind == value.Flowing }) {
		return s
	}
	found := s.FlatMap(func(v *value.Value) value.Set {
		switch v.Kind {
		case value.TypeParam:
			return e.bounds(v)
		case value.Flowing:
			return e.flows.content(v.Slot())
		}
		return v.Alone()
	})
	if found.IsFull() {
		e.cells.Cut(value.TooManyValues)
	}
	return found
}

// underlying returns the values of the type that v's type is defined over, if any.
func (e *types) underlying(v *value.Value) value.Set {
	if v.Kind != value.Instance || v.Decl().Type == 0 || v.Decl().Kind == ir.Function {
		return nil
	}
	return e.cells.Get(resultOfDecl, v.Hash, func() value.Set {
		found := e.substitute(e.typeOf(v.File, v.Decl().Type), e.environmentOf(v, nil)).Like(v)
		return found.FlatMap(func(next *value.Value) value.Set {
			if deeper := e.underlying(next); len(deeper) > 0 {
				return deeper
			}
			return next.Alone()
		}).Filter(func(next *value.Value) bool { return next.Kind != value.Instance || next.Decl().Type == 0 })
	})
}
