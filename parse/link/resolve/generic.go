package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// environmentOf returns what the type parameters of v's declaration, and those
// around it, are bound to.
func (e *Evaluator) environmentOf(v, self *value.Value) value.Environment {
	env := value.Environment{Bindings: slices.Clip(v.Env), Self: self}
	if v.File == nil || v.Kind == value.Module {
		return env
	}
	if v.Is(value.Deferred) && v.Recv != nil {
		env.Bindings = slices.Clip(e.substituteWithin(v, e.environmentOf(v.Recv, nil)).Env)
	}
	args := e.typeArgumentsOf(v)
	for i, p := range e.typeParameters(v.Def) {
		if i < len(args) && (len(args[i]) > 0 || v.Kind == value.Instance) {
			env.Bindings = append(env.Bindings, value.Binding{Def: p.Def, Position: value.TypeBinding, To: args[i]})
		} else if p.Decl().Type != 0 && v.Kind != value.Function && (v.Kind == value.Instance || v.Decl().Kind == ir.Alias) {
			env.Bindings = append(env.Bindings, value.Binding{Def: p.Def, Position: value.TypeBinding, To: e.substitute(e.typeOf(p.File, p.Decl().Type), env)})
		}
	}
	env.Fixed = len(env.Bindings)
	return env
}

// substitute replaces the placeholders that env binds.
func (e *Evaluator) substitute(s value.Set, env value.Environment) value.Set {
	if len(env.Bindings) == 0 && env.Self == nil || !s.Any((*value.Value).IsOpen) {
		return s
	}
	return s.FlatMap(func(v *value.Value) value.Set {
		switch {
		case !v.Open:
			return value.Set{v}
		case v.Kind == value.TypeParam:
			to := env.Find(v.Def, value.TypeBinding)
			if to == nil && v.Recv != nil {
				if owners := e.substitute(value.Set{v.Recv}, env); !owners.Has(v.Recv) && len(owners) > 0 {
					to = e.instances(e.members(owners, v.Def.Name(), typeSpace))
				}
			}
			if to == nil || len(to) == 0 && v.Decl().Bases != 0 {
				return value.Set{v}
			} else if v.Is(value.AsClass) {
				to = value.ClassesOf(to)
			}
			return to.Like(v)
		case v.Kind == value.Flowing:
			if to := env.Find(v.Def, v.Position); to != nil {
				return to.With(value.Inferred|value.Indirect, 0)
			}
			return value.Set{v}
		case v.Is(value.Self) && env.Self != nil:
			if self := e.asSelf(v, env.Self); self != nil {
				return self
			}
			v = v.With(0, value.Self)
		}
		return value.Set{e.substituteWithin(v, env)}
	})
}

// asSelf returns the receiver in the place of v, a method's view of it, unless v
// says more.
func (e *Evaluator) asSelf(v, self *value.Value) value.Set {
	if self.Def == v.Def && self.Kind == value.Class && len(self.Args) == 0 && !self.Is(value.Self) {
		return nil
	}
	receiver := value.Set{self.With(0, value.Super)}
	if self.Kind == value.Class || self.Kind == value.External || self.Is(value.AsClass) {
		receiver = e.instances(receiver)
	}
	if v.IsOurs() && !v.IsContract() && !receiver.Any(func(r *value.Value) bool {
		return r.Kind != value.Instance || e.ancestry(r.Def).Any(func(a *value.Value) bool { return a.Def == v.Def })
	}) {
		return value.Set{v} // it is the Self of some other method, which came here as a type argument
	}
	if v.Kind == value.Class {
		receiver = value.ClassesOf(receiver)
	}
	return receiver.Like(v)
}

// substituteEach substitutes within each value, and keeps their number and order.
func (e *Evaluator) substituteEach(s value.Set, env value.Environment) value.Set {
	if len(env.Bindings) == 0 || !s.Any((*value.Value).IsOpen) {
		return s
	}
	out := make(value.Set, len(s))
	for i, v := range s {
		if out[i] = v; v.Open {
			out[i] = e.substituteWithin(v, env)
		}
	}
	return out
}

func (e *Evaluator) substituteWithin(v *value.Value, env value.Environment) *value.Value {
	out, changed := *v, false
	same := func(a, b value.Set) bool {
		return slices.EqualFunc(a, b, func(x, y *value.Value) bool { return x.Hash == y.Hash })
	}
	for i, arg := range v.Args {
		if to := e.substitute(arg, env); !same(to, arg) {
			if !changed {
				out.Args, changed = slices.Clone(v.Args), true
			}
			out.Args[i] = to
		}
	}
	out.Env = slices.Clip(v.Env)
	for i, b := range v.Env {
		if to := e.substitute(b.To, env); !same(to, b.To) {
			if &out.Env[0] == &v.Env[0] {
				out.Env = slices.Clone(v.Env)
			}
			out.Env[i].To, changed = to, true
		}
	}
	if v.Recv != nil && v.Recv.Open {
		if recv := e.substitute(value.Set{v.Recv}, env); len(recv) == 1 {
			out.Recv = recv[0]
		}
	}
	if v.Captures() {
		if v.Recv == nil && v.IsSignature() {
			out.Recv = env.Self
		}
		for _, b := range env.Bindings {
			if b.Position == value.TypeBinding && v.CanMention(b.Def) && !slices.ContainsFunc(out.Env, func(known value.Binding) bool { return known.Def == b.Def }) {
				out.Env, changed = append(out.Env, b), true
			}
		}
	}
	if !changed && out.Recv == v.Recv {
		return v
	}
	return value.Seal(out)
}

// unify infers the type parameters in a pattern from the values that are given for it.
func (e *Evaluator) unify(env *value.Environment, pattern, actual value.Set, depth int) {
	if len(actual) == 0 || e.cells.Stopped.Load() {
		return
	} else if depth > value.MaxDepth {
		e.cells.Cut(value.TooDeep)
		return
	}
	unmatched := actual
	for _, p := range pattern {
		if p.Kind == value.TypeParam {
			continue
		}
		if !p.Open {
			unmatched = e.exclude(unmatched, value.Set{p})
			continue
		}
		for _, v := range e.concrete(actual) {
			if e.unifyOne(env, p, v, depth) {
				unmatched = unmatched.Filter(func(other *value.Value) bool { return other != v })
			}
		}
	}
	for _, p := range pattern {
		if p.Recv != nil {
			continue
		} else if p.Kind == value.TypeParam && p.Is(value.AsClass) {
			env.Infer(p.Def, e.instances(e.concrete(unmatched)))
		} else if p.Kind == value.TypeParam {
			env.Infer(p.Def, unmatched)
			if bounds := e.bounds(p).Filter((*value.Value).IsOpen); len(bounds) > 0 && depth < 2 { // as in `F: Fn() -> T`
				e.unify(env, bounds, unmatched, depth+2)
			}
		}
	}
}

func (e *Evaluator) unifyOne(env *value.Environment, p, v *value.Value, depth int) bool {
	if want := e.signature(p); want != nil && !e.isA(v, p) {
		have := e.callables(v)
		for _, fn := range have {
			e.unify(env, e.substitute(e.returns(want.Def), e.environmentOf(want, nil)), e.resultOf(fn, call{}), depth+1)
			if fn.Kind == value.Function {
				e.unifyParameters(env, want, fn, depth+1)
			}
		}
		return len(have) > 0
	}
	var seen *value.Value
	switch {
	case p.Kind == value.Tuple && v.Kind == value.Tuple:
		seen = v
	case p.Kind == value.Class && v.Kind == value.Class:
		if made := e.instances(value.Set{v, p}); len(made) == 2 {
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
	for i := range min(len(p.Args), len(args)) {
		e.unify(env, p.Args[i], args[i].Like(v), depth+1)
	}
	return true
}

// unifyParameters infers from the declared parameters of a function that is passed.
func (e *Evaluator) unifyParameters(env *value.Environment, want, have *value.Value, depth int) {
	wanted, had := want.PassedParameters(), have.PassedParameters()
	for i := range min(len(wanted), len(had)) {
		pattern := e.substitute(e.typeOf(want.File, wanted[i].Type), e.environmentOf(want, nil))
		if pattern.Any(func(p *value.Value) bool {
			return p.Open && (p.Kind != value.TypeParam || env.Find(p.Def, value.TypeBinding) == nil)
		}) {
			e.unify(env, pattern, e.typeOf(have.File, had[i].Type), depth)
		}
	}
}

// unifyByShape matches a value that is not declared to be of the pattern's type:
// by what it holds if the pattern is a container, else member by member.
func (e *Evaluator) unifyByShape(env *value.Environment, p, v *value.Value, depth int) bool {
	if under := e.underlying(v); len(under) > 0 {
		e.unify(env, value.Set{p}, under, depth+1)
		return true
	}
	if p.Kind != value.Instance || v.Kind != value.Instance && v.Kind != value.Tuple {
		return false
	}
	if p.File.Prelude {
		want, have := e.elements(value.Set{p}), e.elements(value.Set{v})
		e.unify(env, want, have, depth+1)
		return len(want) > 0 && len(have) > 0
	}
	if !p.Decl().Is(ir.Structural) || v.Kind != value.Instance || depth > 2 {
		return false
	}
	for _, en := range index.InScope(p.File.Members, p.Decl().Body) {
		name := p.File.Str(p.File.AllBinds[en.Bind].Name)
		if want := e.declaredMember(p, p, name, valueSpace); want.Any((*value.Value).IsOpen) {
			e.unify(env, want, e.readGetters(e.declaredMember(v, v, name, valueSpace)), depth+1)
		}
	}
	return false
}

func hasUnknownArguments(v *value.Value) bool {
	return slices.ContainsFunc(v.Args, func(arg value.Set) bool { return len(arg) == 0 })
}

// completeArguments fills the type arguments that a declaration leaves to inference.
func (e *Evaluator) completeArguments(declared, actual value.Set) value.Set {
	if len(declared) != 1 || len(actual) != 1 {
		return declared
	}
	seen := e.viewAs(actual[0], declared[0])
	if seen == nil {
		return declared
	}
	v, args := *declared[0], e.typeArgumentsOf(seen)
	v.Args = slices.Clone(v.Args)
	for i := range min(len(v.Args), len(args)) {
		if len(v.Args[i]) == 0 {
			v.Args[i] = args[i]
		}
	}
	return value.One(v)
}
