package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// members returns a member of each receiver, or nil if none has it.
func (e *evaluator) members(receivers set, name string, sp space) set {
	if isCrowd(e.concrete(receivers)) {
		return nil
	}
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
			m := e.memo(boundByName+topic(sp), mix(mix(v.hash, self.hash), hashOf(name)), func() set { return e.member(v, self, name, sp, 0).like(v) })
			if m != nil {
				found = present(found.union(m))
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
		if found := e.attachedMember(e.instances(set{v})[0], name, sp); found != nil {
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
		if i <= 0 || !e.mayUse(subtype) {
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
	if v.origin.file != nil && len(v.args) == 0 && v == self && !members.any(func(m *value) bool { return !isMethod(m) }) {
		return members.flatMap(func(m *value) set { // what the container holds is worked out only if a result needs it
			bound := *m
			bound.recv, bound.flags = v, m.flags|deferred
			return one(bound)
		})
	}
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
