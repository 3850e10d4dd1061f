package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// members returns a member of each receiver, or nil if none has it.
func (e *evaluator) members(receivers set, name string, sp space) set {
	var found set
	for _, r := range receivers {
		targets := set{r}
		if r.kind == class && (r.decl().Kind == ir.TypeParam || r.decl().Kind == ir.Alias) {
			targets = classesOf(e.instances(targets))
			if len(targets) == 1 && targets[0].kind == typeParam {
				r = targets[0].with(0, asClass)
			}
		}
		targets = e.concrete(targets)
		if len(targets) == 0 && r.kind == typeParam {
			targets = e.builtinInstance(r.file.rules.Top)
		}
		for _, v := range targets {
			self := v
			if r.kind == typeParam {
				self = r
			}
			if m := e.member(v, self, name, sp, 0); m != nil {
				found = present(found.union(m.like(v)))
			}
		}
	}
	return found
}

const maxDerefs = 4

// member returns a member of v, or nil if it has none. Methods are bound to self.
func (e *evaluator) member(v, self *value, name string, sp space, derefs int) set {
	rules := e.pass.file.rules
	switch v.kind {
	case module:
		return e.moduleMember(v, name, sp)
	case external, foreign:
		if f := e.family.preludes[v.name]; f != nil && v.kind == external {
			if found := e.inFile(f, name, sp); found != nil {
				return found
			}
		}
		if name == rules.DefaultExport && v.kind == external {
			return set{v}
		}
		if found := e.attachedMember(v, name, sp); found != nil {
			return e.bindTo(found, v, self)
		}
		if found := e.extendedMember(v, self, name, sp); found != nil {
			return found
		}
		return e.externalMember(v, name)
	case constant, tuple:
		if i, ok := position(name); ok && v.kind == tuple {
			return present(e.part(set{v}, i))
		}
		return e.members(e.asInstances(v), name, sp)
	case function:
		return e.functionMember(v, name, sp)
	}
	if v.isBuiltin(rules.Null) {
		return nil
	}
	if found := e.visibleMember(v, self, name, sp); found != nil {
		return found
	}
	if found := e.stored(v, name); len(found) > 0 {
		return found
	}
	if v.kind == instance && derefs < maxDerefs {
		for _, target := range e.concrete(e.behind(v)) {
			if found := e.member(target, target, name, sp, derefs+1); found != nil {
				return found
			}
		}
	}
	if found := e.blanketMember(v, self, name, sp); found != nil {
		return found
	}
	found := e.undeclaredMember(v, self, name, sp)
	if v.is(isSelf) && !v.is(isSuper) && rules.OpenSelf && !found.any(func(m *value) bool { return m.kind != external }) {
		if below := e.memberOfSubtypes(v, v.sym, name, sp, 0); len(below) > 0 {
			return below.union(found)
		}
	}
	return found
}

// Past these bounds a type has too many kinds for its subtypes to say much.
const (
	maxSubtypes    = 32
	maxGenerations = 3
)

// memberOfSubtypes returns a member of the subtypes of base, for the Self v.
func (e *evaluator) memberOfSubtypes(v *value, base sym, name string, sp space, generation int) set {
	subtypes := e.attachedTo(v, subtypesOf+base.file.folded(base.name()), "")
	if len(subtypes) > maxSubtypes || generation == maxGenerations {
		return nil
	}
	var found set
	for _, a := range subtypes {
		subtype := e.ownInstance(e.whole(a.sym))
		i := slices.IndexFunc(e.ancestry(subtype.sym), func(ancestor *value) bool { return ancestor.sym == base })
		if i <= 0 {
			continue
		}
		if v.kind == class || e.ancestry(subtype.sym)[i].is(classSide) {
			subtype = classesOf(set{subtype})[0]
		}
		if own := e.declaredMember(subtype, subtype, name, sp); own != nil {
			found = found.union(own.with(inferred, 0))
		} else {
			found = found.union(e.memberOfSubtypes(v, subtype.sym, name, sp, generation+1))
		}
	}
	return found
}

// behind returns the values whose members v shows as its own when it has none of a name.
func (e *evaluator) behind(v *value) set {
	if v.decl().Kind == ir.Object {
		return e.expectedOfLiteral(v.sym)
	}
	if deref := v.file.rules.DerefMember; deref != "" {
		if target := e.declaredMember(v, v, deref, typeSpace); target != nil {
			return e.instances(target)
		}
	}
	return e.underlying(v)
}

// undeclaredMember returns a member that a library, or every type, may have.
func (e *evaluator) undeclaredMember(v, self *value, name string, sp space) set {
	rules := v.file.rules
	if rules.Top != "" {
		for _, top := range e.builtinInstance(rules.Top) {
			if top.kind == instance && top.sym != v.sym {
				if found := e.declaredMember(top, self, name, sp); found != nil {
					return found
				}
			}
		}
	}
	if sp != typeSpace && v.kind == instance {
		if item := e.declaredMember(v, v, ir.ItemField, valueSpace); item != nil && rules.IndexedMembers &&
			len(inScope(v.file.members, v.decl().Body)) <= 2 { // a record, whose members are its items
			return item
		}
	}
	for i, a := range e.ancestry(v.sym) {
		if v.identity != 0 {
			known := *a
			known.identity = v.identity
			a = seal(known)
		}
		declaresNothing := a.kind == instance && len(inScope(a.file.members, a.decl().Body)) == 0 && i > 0
		if a.isOutside() && !declaresNothing && !a.is(extended) && (i > 0 || !v.is(isSuper)) {
			if a.isBuiltin(rules.Top) || !rules.StaticTypes && a.kind == instance && i > 0 && a.identity == 0 {
				return e.externalMember(a.with(loose, 0), name)
			}
			return e.externalMember(a.with(v.flags&inferred, 0), name)
		}
	}
	for _, a := range e.ancestry(v.sym) {
		if a.isOutside() && (a.is(extended) || v.is(isSuper)) {
			return e.externalMember(a.with(loose, 0), name)
		}
	}
	return nil
}

const maxExternalName = 100

// externalMember names a member of something outside.
func (e *evaluator) externalMember(v *value, name string) set {
	rules := e.pass.file.rules
	owner := e.nameOf(v)
	if len(owner) > maxExternalName {
		owner, _, _ = strings.Cut(owner, "(")
		owner = strings.ToValidUTF8(owner[:min(len(owner), maxExternalName)], "") + "()…"
	}
	m := value{kind: external, name: owner + rules.Separator + name, identity: v.identity, flags: v.flags & (loose | inferred)}
	if v.kind == foreign || v.kind == instance {
		m.recv = v
	} else if v.recv != nil {
		m.recv = v
		m.flags |= looseUnless(v.identity != 0 || rules.StaticTypes && !v.recv.holdsOurs()) // a field of a library's value may hold anything
	}
	return one(m)
}

// holdsOurs reports whether a type argument of v is of the repository.
func (v *value) holdsOurs() bool {
	return slices.ContainsFunc(v.args, func(arg set) bool {
		return arg.any(func(a *value) bool { return a.isOurs() || a.holdsOurs() })
	})
}

func (v *value) isOurs() bool {
	return (v.kind == instance || v.kind == class) && !v.file.prelude && v.decl().Kind != ir.Object
}

func (e *evaluator) moduleMember(m *value, name string, sp space) set {
	rules := e.pass.file.rules
	found := e.memo(memberByName+topic(sp), mix(m.hash, hashOf(name)), func() set {
		found := e.inUnit(m.name, nil, name, sp)
		if len(found) > 0 || strings.HasPrefix(m.name, "\x00") {
			return found
		}
		if _, path, ok := strings.Cut(m.name, namespaceMark); ok && found == nil { // the rest of it is a library's
			outside := seal(value{kind: external, name: strings.ReplaceAll(path, namespaceMark, rules.Separator)})
			return e.member(outside, outside, name, sp, 0)
		}
		if child := e.target(e.ask(question{unit: m.name, name: name})); child != nil {
			return child
		}
		if found != nil || name != rules.DefaultExport {
			return found
		}
		return set{m}.union(e.inUnit(m.name, nil, ir.WholeModule, valueSpace))
	})
	if found == nil && rules.OpenFields {
		if stored := e.stored(m, name); len(stored) > 0 {
			return stored
		}
	}
	return found
}

func (e *evaluator) functionMember(fn *value, name string, sp space) set {
	if name == e.pass.file.rules.CallMember {
		return set{fn}
	}
	if found := e.stored(fn, name); len(found) > 0 {
		return found
	}
	if wrapper := fn.wrapper(); wrapper != 0 {
		if found := e.members(e.concrete(e.eval(fn.file, wrapper)).filter(func(v *value) bool { return v.kind != function }), name, sp); found != nil {
			return found
		}
	}
	if fn.file.rules.StaticTypes {
		return nil
	}
	return one(value{kind: external, name: "function" + fn.file.rules.Separator + name, flags: loose})
}

// wrapper returns the call whose value the name of a function has: its Wrapper, or
// the application of its outermost decorator.
func (s sym) wrapper() ir.ExprID {
	f, d := s.file, s.decl()
	applied := d.Wrapper
	for at, n := f.declared[s.id], len(f.List(d.Decorators)); n > 0 && f.places[at].kind == inExpr; n-- {
		at = ir.ExprID(f.places[at].index)
		applied = at
	}
	return applied
}

// declaredMember returns a member that the type of v declares or inherits.
func (e *evaluator) declaredMember(v, self *value, name string, sp space) set {
	key := mix(mix(v.key(), hashOf(name)), uint64(v.flags&isSuper)<<1|uint64(v.kind))
	particular := v.file.rules.SeparateMethodNames && len(e.typeArgumentsOf(v)) > 0 && len(e.attached(v, name)) > 0
	if particular { // an Extension may be for some type arguments only
		key = mix(v.hash, hashOf(name))
	}
	found := e.memo(memberByName+topic(sp), key, func() set {
		ancestry := e.ancestry(v.sym)
		if v.is(isSuper) {
			ancestry = ancestry[1:].filter(func(a *value) bool { return !a.is(isPart) })
		} else if particular {
			ancestry = append(e.instancesOrSelf(v.with(0, v.flags)), ancestry[1:]...)
		}
		return e.inherited(ancestry, name, sp, v.kind == class)
	})
	if len(found) == 0 {
		return found
	}
	if particular {
		return present(e.bindTo(found, seal(value{kind: v.kind, sym: v.sym}), self))
	}
	return present(e.bindTo(found, v, self))
}

// bindTo makes members of v's type into members of v.
func (e *evaluator) bindTo(members set, v, self *value) set {
	env := e.environmentOf(v, self)
	return members.flatMap(func(m *value) set {
		unbound := m.kind == function && m.recv == nil && !m.is(indirect) && (m.isMember() || m.decl().Kind == ir.Variant)
		if !unbound && (m.kind != class || m.decl().Kind != ir.Alias) {
			return e.substitute(set{m}, env)
		}
		if m.kind == class { // an associated type may have been given by name
			if given := env.find(m.sym, typeBinding); given != nil {
				return classesOf(given)
			}
		}
		bound := *e.substituteEach(set{m}, env)[0]
		bound.recv = self
		if self.kind == typeParam && v.kind == class {
			bound.recv = self.with(asClass, 0)
		}
		return one(bound)
	})
}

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
		if entries := a.file.bound(a.decl().Body, name); own != nil && rules.ImplicitSelf && a != ancestry[0] && !a.is(isPart) &&
			!slices.ContainsFunc(entries, func(en entry) bool { return a.file.binds[en.bind].Flags&ir.Internal == 0 }) {
			continue // a private member is not inherited
		}
		if own != nil {
			own = present(e.seenThrough(own, a))
		}
		if attached := e.attachedMember(a, name, sp); own == nil || attached != nil && rules.SeparateMethodNames && (sp == callSpace) != own.any(isMethod) {
			own = attached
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
