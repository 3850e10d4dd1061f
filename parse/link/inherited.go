package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// inherited returns the members of a name that the first of some ancestors has.
func (e *evaluator) inherited(ancestry set, name string, sp space, static bool) set {
	var found, fallback set
	for _, a := range ancestry {
		if a.kind == module && found == nil { // spread into an object
			if exported := e.moduleMember(a, name, sp); exported != nil {
				return exported
			}
		}
		if a.kind != instance {
			continue
		}
		rules := a.file.rules
		own := e.own(a.sym, name, sp)
		if rules.SeparateStatics && own != nil {
			if own = own.filter(func(m *value) bool { return a.shows(m, static) }); len(own) == 0 {
				continue
			}
		}
		if own != nil && rules.ImplicitSelf && a != ancestry[0] && !a.is(isPart) && a.isPrivate(name) {
			continue // a private member is not inherited
		}
		if own != nil {
			own = present(e.seenThrough(own, a))
		}
		if attached := e.attachedMember(a, name, sp); own == nil || attached != nil && rules.SeparateMethodNames && (sp == callSpace) != own.any(isMethod) {
			own = attached
		} else if rules.Overloading && a.isContract() && !ancestry[0].isContract() && len(attached) > 0 {
			own = slices.Clip(attached).union(own.filter(func(required *value) bool { // a default meets the requirement
				return !attached.any(func(m *value) bool { return e.overrides(m, required) })
			}))
		} else if rules.Overloading && own.any(isDirectFunction) {
			own = slices.Clip(own).union(attached.filter(func(m *value) bool {
				return !own.any(func(declared *value) bool { return e.overrides(declared, m) || e.implementation(declared.sym) == m.sym })
			}))
		}
		switch {
		case own == nil:
			continue
		case rules.SeparateMethodNames && sp != typeSpace && (sp == callSpace) != own.any(isMethod):
			if fallback == nil {
				fallback = own
			}
			continue
		}
		own = preferring(own, func(m *value) bool {
			return m.kind != function || m.decl().Is(ir.Static) == static || rules.StaticTypes
		})
		isField := own.any(func(m *value) bool { return m.kind == flowing && m.index == fieldSlot })
		switch {
		case rules.Overloading && own.any(isDirectFunction):
			found = found.union(own.filter(func(m *value) bool {
				return !found.any(func(nearer *value) bool { return e.overrides(nearer, m) })
			}))
		case rules.OpenFields && isField && !e.isAnnotatedField(a.sym, name):
			found = found.union(own) // an ancestor may assign it too, or give its type
		case found != nil && !own.any(isDirectFunction) && e.isAnnotatedField(a.sym, name):
			return own
		case found != nil && !found.any(func(m *value) bool { return m.kind != flowing }):
			return found.union(own)
		case found != nil:
			return found
		default:
			return own
		}
	}
	if found == nil {
		return fallback
	}
	if found.any(isDirectFunction) && found[0].file != nil && found[0].file.rules.Overloading {
		return markOverloads(found)
	}
	return found
}

// shows reports whether a member of an ancestor is seen from the class, or from an instance.
func (ancestor *value) shows(m *value, static bool) bool {
	if !isDirectFunction(m) {
		return true
	} else if ancestor.is(classSide) {
		return static && !m.decl().Is(ir.Static)
	}
	return m.decl().Is(ir.Static) == static
}

// isPrivate reports whether every member of a name in the body of s is Internal.
func (s sym) isPrivate(name string) bool {
	return !slices.ContainsFunc(s.file.bound(s.decl().Body, name), func(en entry) bool { return s.file.binds[en.bind].Flags&ir.Internal == 0 })
}

func isDirectFunction(v *value) bool {
	return v.kind == function && !v.is(indirect) && v.decl().Name != 0
}

func isMethod(v *value) bool { return isDirectFunction(v) && !v.is(viaGetter) }

func preferring(s set, prefer func(*value) bool) set {
	if s.any(prefer) {
		return s.filter(prefer)
	}
	return s
}

func (e *evaluator) isAnnotatedField(s sym, name string) bool {
	return slices.ContainsFunc(s.file.bound(s.decl().Body, name), func(en entry) bool { return s.file.binds[en.bind].Type != 0 })
}

// own returns a member that is written in the body of a type or a namespace.
func (e *evaluator) own(s sym, name string, sp space) set {
	d := s.decl()
	if d.Kind == ir.Function {
		return nil
	}
	found := e.variable(s.file, s.file.bound(d.Body, name), use{}, sp)
	if found == nil && d.Kind == ir.Namespace {
		found = e.fromWildcards(s.file, d.Body, name, sp, nil)
	}
	if getter := s.file.rules.DescriptorMember; getter != "" && len(found) > 0 && int(s.file.bound(d.Body, name)[0].bind) < len(s.file.Binds) {
		found = present(found.flatMap(func(v *value) set {
			if v.isOurs() {
				if got := e.method(v, getter, nil); got != nil {
					return got
				}
			}
			return set{v}
		}))
	}
	if len(found) == 1 && found[0].kind == class && found[0].decl().Kind == ir.TypeParam && found[0].parent() == s && d.Kind == ir.Extension {
		return nil
	}
	return found
}

// seenThrough gives the members of an ancestor the type arguments that it has.
func (e *evaluator) seenThrough(members set, ancestor *value) set {
	return e.withEnvironment(members, e.environmentOf(ancestor, nil)).like(ancestor)
}

func (e *evaluator) withEnvironment(members set, env environment) set {
	if len(env.bindings) == 0 {
		return members
	}
	return members.flatMap(func(m *value) set {
		switch {
		case m.kind == class && m.decl().Kind == ir.TypeParam:
			return classesOf(env.find(m.sym, typeBinding))
		case m.kind == function && !m.is(indirect) && m.recv == nil && (m.isMember() || m.decl().Kind == ir.Variant),
			m.kind == class && m.decl().Kind == ir.Alias:
			seen := *m
			seen.env = env.bindings
			return one(seen)
		}
		return e.substitute(set{m}, env)
	})
}
