package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// binding says what a placeholder stands for: a type parameter, or with a position,
// the argument of an untyped parameter. The second makes `def same(x): return x`
// as precise as a generic function.
type binding struct {
	sym
	position int32
	to       set
}

const typeBinding = -1

// environment is the bindings in force for a receiver or a call.
type environment struct {
	bindings []binding
	self     *value
	fixed    int // how many of the bindings inference must leave alone
}

func (env *environment) find(s sym, position int32) set {
	for _, b := range env.bindings {
		if b.sym == s && b.position == position {
			return present(b.to)
		}
	}
	return nil
}

// infer adds to what a type parameter is known to be.
func (env *environment) infer(param sym, to set) {
	to = to.with(0, exact)
	for i, b := range env.bindings {
		if b.sym == param && b.position == typeBinding {
			if i >= env.fixed {
				env.bindings[i].to = slices.Clip(b.to).union(to)
			}
			return
		}
	}
	if len(to) > 0 {
		env.bindings = append(slices.Clip(env.bindings), binding{param, typeBinding, to})
	}
}

// environmentOf returns what the type parameters of v's declaration, and those
// around it, are bound to.
func (e *evaluator) environmentOf(v, self *value) environment {
	env := environment{bindings: slices.Clip(v.env), self: self}
	if v.file == nil || v.kind == module {
		return env
	}
	if v.is(deferred) && v.recv != nil {
		env.bindings = slices.Clip(e.substituteWithin(v, e.environmentOf(v.recv, nil)).env)
	}
	args := e.typeArgumentsOf(v)
	for i, p := range e.typeParameters(v.sym) {
		if i < len(args) && (len(args[i]) > 0 || v.kind == instance) {
			env.bindings = append(env.bindings, binding{p.sym, typeBinding, args[i]})
		} else if p.decl().Type != 0 && v.kind != function && (v.kind == instance || v.decl().Kind == ir.Alias) {
			env.bindings = append(env.bindings, binding{p.sym, typeBinding, e.substitute(e.typeOf(p.file, p.decl().Type), env)})
		}
	}
	env.fixed = len(env.bindings)
	return env
}

// substitute replaces the placeholders that env binds.
func (e *evaluator) substitute(s set, env environment) set {
	if len(env.bindings) == 0 && env.self == nil || !s.any((*value).isOpen) {
		return s
	}
	return s.flatMap(func(v *value) set {
		switch {
		case !v.open:
			return set{v}
		case v.kind == typeParam:
			to := env.find(v.sym, typeBinding)
			if to == nil && v.recv != nil {
				if owners := e.substitute(set{v.recv}, env); !owners.has(v.recv) && len(owners) > 0 {
					to = e.instances(e.members(owners, v.sym.name(), typeSpace))
				}
			}
			if to == nil || len(to) == 0 && v.decl().Bases != 0 {
				return set{v}
			} else if v.is(asClass) {
				to = classesOf(to)
			}
			return to.like(v)
		case v.kind == flowing:
			if to := env.find(v.sym, v.index); to != nil {
				return to.with(inferred|indirect, 0)
			}
			return set{v}
		case v.is(isSelf) && env.self != nil:
			if self := e.asSelf(v, env.self); self != nil {
				return self
			}
			v = v.with(0, isSelf)
		}
		return set{e.substituteWithin(v, env)}
	})
}

// asSelf returns the receiver in the place of v, a method's view of it, unless v
// says more.
func (e *evaluator) asSelf(v, self *value) set {
	if self.sym == v.sym && self.kind == class && len(self.args) == 0 && !self.is(isSelf) {
		return nil
	}
	receiver := set{self.with(0, isSuper)}
	if self.kind == class || self.kind == external || self.is(asClass) {
		receiver = e.instances(receiver)
	}
	if v.isOurs() && !v.isContract() && !receiver.any(func(r *value) bool {
		return r.kind != instance || e.ancestry(r.sym).any(func(a *value) bool { return a.sym == v.sym })
	}) {
		return set{v} // it is the Self of some other method, which came here as a type argument
	}
	if v.kind == class {
		receiver = classesOf(receiver)
	}
	return receiver.like(v)
}

// substituteEach substitutes within each value, and keeps their number and order.
func (e *evaluator) substituteEach(s set, env environment) set {
	if len(env.bindings) == 0 || !s.any((*value).isOpen) {
		return s
	}
	out := make(set, len(s))
	for i, v := range s {
		if out[i] = v; v.open {
			out[i] = e.substituteWithin(v, env)
		}
	}
	return out
}

func (e *evaluator) substituteWithin(v *value, env environment) *value {
	out, changed := *v, false
	same := func(a, b set) bool { return slices.EqualFunc(a, b, func(x, y *value) bool { return x.hash == y.hash }) }
	for i, arg := range v.args {
		if to := e.substitute(arg, env); !same(to, arg) {
			if !changed {
				out.args, changed = slices.Clone(v.args), true
			}
			out.args[i] = to
		}
	}
	out.env = slices.Clip(v.env)
	for i, b := range v.env {
		if to := e.substitute(b.to, env); !same(to, b.to) {
			if &out.env[0] == &v.env[0] {
				out.env = slices.Clone(v.env)
			}
			out.env[i].to, changed = to, true
		}
	}
	if v.recv != nil && v.recv.open {
		if recv := e.substitute(set{v.recv}, env); len(recv) == 1 {
			out.recv = recv[0]
		}
	}
	if v.captures() {
		if v.recv == nil && v.isSignature() {
			out.recv = env.self
		}
		for _, b := range env.bindings {
			if b.position == typeBinding && v.canMention(b.sym) && !slices.ContainsFunc(out.env, func(known binding) bool { return known.sym == b.sym }) {
				out.env, changed = append(out.env, b), true
			}
		}
	}
	if !changed && out.recv == v.recv {
		return v
	}
	return seal(out)
}

// canMention reports whether a type parameter that is not its own is in scope where s is declared.
func (s sym) canMention(param sym) bool {
	if param.file.rules.ImplicitTypeParams && param.parent().id == 0 {
		return true
	}
	return param.file == s.file && s.file.encloses(param.decl().Scope, s.decl().Scope)
}

// unify infers the type parameters in a pattern from the values that are given for it.
func (e *evaluator) unify(env *environment, pattern, actual set, depth int) {
	if depth > maxDepth || len(actual) == 0 {
		return
	}
	unmatched := actual
	for _, p := range pattern {
		if p.kind == typeParam {
			continue
		}
		if !p.open {
			unmatched = e.exclude(unmatched, set{p})
			continue
		}
		for _, v := range e.concrete(actual) {
			if e.unifyOne(env, p, v, depth) {
				unmatched = unmatched.filter(func(other *value) bool { return other != v })
			}
		}
	}
	for _, p := range pattern {
		if p.recv != nil {
			continue
		} else if p.kind == typeParam && p.is(asClass) {
			env.infer(p.sym, e.instances(e.concrete(unmatched)))
		} else if p.kind == typeParam {
			env.infer(p.sym, unmatched)
			if bounds := e.bounds(p).filter((*value).isOpen); len(bounds) > 0 && depth < 2 { // as in `F: Fn() -> T`
				e.unify(env, bounds, unmatched, depth+2)
			}
		}
	}
}

func (e *evaluator) unifyOne(env *environment, p, v *value, depth int) bool {
	if want := e.signature(p); want != nil && !e.isA(v, p) {
		have := e.callables(v)
		for _, fn := range have {
			e.unify(env, e.substitute(e.returns(want.sym), e.environmentOf(want, nil)), e.resultOf(fn, call{}), depth+1)
			if fn.kind == function {
				e.unifyParameters(env, want, fn, depth+1)
			}
		}
		return len(have) > 0
	}
	var seen *value
	switch {
	case p.kind == tuple && v.kind == tuple:
		seen = v
	case p.kind == class && v.kind == class:
		if made := e.instances(set{v, p}); len(made) == 2 {
			seen = e.viewAs(made[0], made[1])
		}
	default:
		if seen = e.viewAs(v, p); seen == nil {
			return e.unifyByShape(env, p, v, depth)
		}
	}
	if seen == nil {
		return false
	}
	args := e.typeArgumentsOf(seen)
	for i := range min(len(p.args), len(args)) {
		e.unify(env, p.args[i], args[i].like(v), depth+1)
	}
	return true
}

// unifyParameters infers from the declared parameters of a function that is passed.
func (e *evaluator) unifyParameters(env *environment, want, have *value, depth int) {
	wanted, had := want.passedParameters(), have.passedParameters()
	for i := range min(len(wanted), len(had)) {
		pattern := e.substitute(e.typeOf(want.file, wanted[i].Type), e.environmentOf(want, nil))
		if pattern.any(func(p *value) bool { return p.open && (p.kind != typeParam || env.find(p.sym, typeBinding) == nil) }) {
			e.unify(env, pattern, e.typeOf(have.file, had[i].Type), depth)
		}
	}
}

// unifyByShape matches a value that is not declared to be of the pattern's type:
// by what it holds if the pattern is a container, else member by member.
func (e *evaluator) unifyByShape(env *environment, p, v *value, depth int) bool {
	if under := e.underlying(v); len(under) > 0 {
		e.unify(env, set{p}, under, depth+1)
		return true
	}
	if p.kind != instance || v.kind != instance && v.kind != tuple {
		return false
	}
	if p.file.prelude {
		want, have := e.elements(set{p}), e.elements(set{v})
		e.unify(env, want, have, depth+1)
		return len(want) > 0 && len(have) > 0
	}
	if !p.decl().Is(ir.Structural) || v.kind != instance || depth > 2 {
		return false
	}
	for _, en := range inScope(p.file.members, p.decl().Body) {
		name := p.file.Str(p.file.binds[en.bind].Name)
		if want := e.declaredMember(p, p, name, valueSpace); want.any((*value).isOpen) {
			e.unify(env, want, e.readGetters(e.declaredMember(v, v, name, valueSpace)), depth+1)
		}
	}
	return false
}

func hasUnknownArguments(v *value) bool {
	return slices.ContainsFunc(v.args, func(arg set) bool { return len(arg) == 0 })
}

// completeArguments fills the type arguments that a declaration leaves to inference.
func (e *evaluator) completeArguments(declared, actual set) set {
	if len(declared) != 1 || len(actual) != 1 {
		return declared
	}
	seen := e.viewAs(actual[0], declared[0])
	if seen == nil {
		return declared
	}
	v, args := *declared[0], e.typeArgumentsOf(seen)
	v.args = slices.Clone(v.args)
	for i := range min(len(v.args), len(args)) {
		if len(v.args[i]) == 0 {
			v.args[i] = args[i]
		}
	}
	return one(v)
}
