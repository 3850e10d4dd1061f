package resolve

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fewAncestors is how many are searched again for each type that has them.
const fewAncestors = 3

// inAncestry returns the members of a name that the first of some ancestors has. What a type only
// inherits is sought once for all that have the same ancestors, as a suite's test classes do.
func (e *members) inAncestry(ancestry value.Set, name string, sp space, static bool) value.Set {
	if len(ancestry) <= fewAncestors || e.inherited(ancestry[:1], 0, name, sp, static) != nil {
		return e.inherited(ancestry, 0, name, sp, static)
	}
	key := index.Mix(index.Mix(ancestry[1:].Hash(), index.HashOf(name)), uint64(2*index.OneIf(static)+index.OneIf(ancestry[0].IsContract())))
	return e.cells.Get(inheritedByName+memo.Topic(sp), key, func() value.Set { return e.inherited(ancestry, 1, name, sp, static) })
}

// inherited is inAncestry, for the ancestors past the first few that are skipped.
func (e *members) inherited(ancestry value.Set, skipped int, name string, sp space, static bool) value.Set {
	var found, fallback value.Set
	for i, a := range e.declaring(ancestry[skipped:], name) {
		if a.Kind == value.Module && found == nil { // spread into an object
			if exported := e.moduleMember(a, name, sp); exported != nil {
				return exported
			}
		}
		if a.Kind != value.Instance {
			continue
		}
		rules := a.File.Rules
		own := e.own(a.Def, name, sp)
		if rules.SeparateStatics && own != nil {
			if own = own.Filter(func(m *value.Value) bool { return shows(a, m, static) }); len(own) == 0 {
				continue
			}
		}
		if own != nil && rules.ImplicitSelf && skipped+i > 0 && e.view.IsPrivate(a.Def, name) {
			continue // a bare name passes over a base's private member, and may find an outer one
		}
		if own != nil {
			own = value.Present(e.seenThrough(own, a))
		}
		if attached := e.attachedMember(a, name, sp); own == nil || attached != nil && rules.SeparateMethodNames && (sp == callSpace) != own.Any(value.IsMethod) {
			own = attached
		} else if rules.Overloading && a.IsContract() && !ancestry[0].IsContract() && len(attached) > 0 {
			own = slices.Clip(attached).Union(own.Filter(func(required *value.Value) bool { // a default meets the requirement
				return !attached.Any(func(m *value.Value) bool { return e.overloads.overrides(m, required) })
			}))
		} else if rules.Overloading && own.Any(value.IsDirectFunction) {
			own = slices.Clip(own).Union(attached.Filter(func(m *value.Value) bool {
				return !own.Any(func(declared *value.Value) bool {
					return e.overloads.overrides(declared, m) || e.implementation(declared.Def) == m.Def
				})
			}))
		}
		switch {
		case own == nil:
			continue
		case rules.SeparateMethodNames && sp != typeSpace && (sp == callSpace) != own.Any(value.IsMethod):
			if fallback == nil {
				fallback = own
			}
			continue
		}
		own = value.Preferring(own, func(m *value.Value) bool {
			return m.Kind != value.Function || m.Decl().Is(ir.Static) == static || rules.FixedMembers
		})
		isField := own.Any(func(m *value.Value) bool { return m.IsField() })
		switch {
		case sp == symbolSpace && !rules.FixedMembers && own.Any(isOnlyAssigned):
			found = found.Union(own) // an ancestor may declare it
		case sp == symbolSpace && found.Any(isOnlyAssigned):
			return found.Union(own)
		case rules.Overloading && own.Any(value.IsDirectFunction):
			found = found.Union(own.Filter(func(m *value.Value) bool {
				return !found.Any(func(nearer *value.Value) bool { return e.overloads.overrides(nearer, m) })
			}))
		case !rules.FixedMembers && isField && !e.isAnnotatedField(a.Def, name):
			found = found.Union(own) // an ancestor may assign it too, or give its type
		case a.File.Prelude && found.Any((*value.Value).IsOurs) && e.isAnnotatedField(a.Def, name): // a library's type says less than a class of ours
			return found.Union(own.With(value.Inferred, 0))
		case found != nil && !own.Any(value.IsDirectFunction) && e.isAnnotatedField(a.Def, name):
			return own
		case found != nil && !found.Any(func(m *value.Value) bool { return m.Kind != value.Flowing }):
			return found.Union(own)
		case found != nil:
			return found
		default:
			return own
		}
	}
	if found == nil {
		return fallback
	}
	if found.Any(value.IsDirectFunction) && found[0].File != nil && found[0].File.Rules.Overloading {
		return markOverloads(found)
	}
	return found
}

// isOnlyAssigned reports whether a symbol is a field that nothing declares but a store: `self.size = 0`.
func isOnlyAssigned(v *value.Value) bool {
	return v.Kind == value.Variable && int(v.Position) >= len(v.File.Binds)
}

// shows reports whether a member of an ancestor is seen from the class, or from an instance.
func shows(ancestor *value.Value, m *value.Value, static bool) bool {
	if !value.IsDirectFunction(m) {
		return true
	} else if ancestor.Is(value.ClassSide) {
		return static && !m.Decl().Is(ir.Static)
	}
	return m.Decl().Is(ir.Static) == static
}

func (e *members) isAnnotatedField(s index.Def, name string) bool {
	return slices.ContainsFunc(e.view.Member(s, name), func(en index.Entry) bool { return s.File.AllBinds[en.Bind].Type != 0 })
}

// own returns a member that is written in the body of a type or a namespace.
func (e *members) own(s index.Def, name string, sp space) value.Set {
	d := s.Decl()
	if d.Kind == ir.Function {
		return nil
	}
	found := e.names.variable(s.File, e.view.Member(s, name), use{}, sp)
	if found == nil && d.Kind == ir.Namespace {
		found = e.names.fromWildcards(s.File, d.Body, name, sp, nil)
	}
	if getter := s.File.Rules.DescriptorMember; getter != "" && len(found) > 0 && int(e.view.Member(s, name)[0].Bind) < len(s.File.Binds) {
		found = value.Present(found.FlatMap(func(v *value.Value) value.Set { return e.described(v, s, getter) }))
	}
	if len(found) == 1 && found[0].Kind == value.Class && found[0].Decl().Kind == ir.TypeParam && found[0].Parent() == s && d.Kind == ir.Extension {
		return nil
	}
	return found
}

// seenThrough gives the members of an ancestor the type arguments that it has.
func (e *members) seenThrough(members value.Set, ancestor *value.Value) value.Set {
	return e.withEnvironment(members, e.types.environmentOf(ancestor, nil)).Like(ancestor)
}

func (e *members) withEnvironment(members value.Set, env value.Environment) value.Set {
	if len(env.Bindings) == 0 {
		return members
	}
	return members.FlatMap(func(m *value.Value) value.Set {
		switch {
		case m.Kind == value.Class && m.Decl().Kind == ir.TypeParam:
			return value.ClassesOf(env.Find(m.Def, value.TypeBinding))
		case m.Kind == value.Function && !m.Is(value.Indirect) && m.Recv == nil && (m.IsMember() || m.Decl().Kind == ir.Variant),
			m.Kind == value.Class && m.Decl().Kind == ir.Alias:
			seen := *m
			seen.Env = env.Bindings
			return value.One(seen)
		}
		return e.types.substitute(m.Alone(), env)
	})
}

// declaring yields each ancestor with its position, and after it those of its other parts
// that may bind a name.
func (e *members) declaring(ancestry value.Set, name string) iter.Seq2[int, *value.Value] {
	return func(yield func(int, *value.Value) bool) {
		for i, a := range ancestry {
			if a.Kind != value.Instance || !a.IsPart() {
				if !yield(i, a) {
					return
				}
				continue
			}
			for part := range e.view.PartsBinding(a.Def, name) {
				if !yield(i, asPart(a, part)) {
					return
				}
			}
		}
	}
}

// asPart returns v as one of the parts of its type sees it.
func asPart(v *value.Value, part index.Def) *value.Value {
	if part == v.Def {
		return v
	}
	seen := *v
	seen.Def = part
	return value.Seal(seen)
}

// allParts yields every part of each of some types.
func (e *members) allParts(types value.Set) iter.Seq[*value.Value] {
	return func(yield func(*value.Value) bool) {
		for _, t := range types.Filter(func(t *value.Value) bool { return t.Kind == value.Instance }) {
			for part := range e.view.Parts(t.Def) {
				if !yield(asPart(t, part)) {
					return
				}
			}
		}
	}
}

// described returns what reading a field of a class gives, if the field holds v. A descriptor of ours
// whose getter is a library's keeps its own members.
//
//	class Order(Model): open_ones = OpenOrders()  # an OpenOrders, and a Manager[Order]
func (e *members) described(v *value.Value, class index.Def, getter string) value.Set {
	if !v.IsOurs() && (v.Origin.File == nil || v.Origin.File.Exprs[v.Origin.ID].Kind != ir.Call) {
		return v.Alone()
	}
	got := e.containers.method(v, getter, e.types.ownInstance(class).With(0, value.Self).Alone())
	switch {
	case got == nil:
		return v.Alone()
	case v.IsOurs() && got.Any(func(g *value.Value) bool { return g.IsOutside() && e.types.isA(v, g.With(0, g.Flags)) }):
		return got.With(value.Inferred, 0).Add(v)
	}
	return got
}
