package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// environmentOf returns what the type parameters of v's declaration, and those
// around it, are bound to.
func (e *types) environmentOf(v, self *value.Value) value.Environment {
	env := value.Environment{Bindings: slices.Clip(v.Env), Self: self}
	if v.File == nil || v.Kind == value.Module {
		return env
	}
	if v.Is(value.Deferred) && v.Recv != nil {
		env.Bindings = slices.Clip(e.substituteWithin(v, e.environmentOf(v.Recv, nil)).Env)
	}
	args := e.containers.typeArgumentsOf(v)
	params := e.typeParameters(v.Def)
	if len(params) > 1 && (len(args) > 0 || v.Kind == value.Instance) {
		env.Bindings = append(make([]value.Binding, 0, len(env.Bindings)+len(params)), env.Bindings...)
	}
	for i, p := range params {
		if i < len(args) && (len(args[i]) > 0 || v.Kind == value.Instance) {
			env.Bindings = append(env.Bindings, value.Binding{Def: p.Def, Position: value.TypeBinding, To: args[i]})
		} else if p.Decl().Type != 0 && v.Kind != value.Function && (v.Kind == value.Instance || v.Decl().Kind == ir.Alias) {
			env.Bindings = append(env.Bindings, value.Binding{Def: p.Def, Position: value.TypeBinding, To: e.substitute(e.typeOf(p.File, p.Decl().Type), env)})
		}
	}
	env.Bindings, env.Fixed = slices.Clip(env.Bindings), len(env.Bindings)
	return env
}

// substitute replaces the placeholders that env binds.
func (e *types) substitute(s value.Set, env value.Environment) value.Set {
	if len(env.Bindings) == 0 && env.Self == nil || !s.Any((*value.Value).IsOpen) {
		return s
	}
	return s.FlatMap(func(v *value.Value) value.Set {
		switch {
		case !v.Open:
			return v.Alone()
		case v.Kind == value.TypeParam:
			to := env.Find(v.Def, value.TypeBinding)
			if to == nil && v.Recv != nil {
				if owners := e.substitute(v.Recv.Alone(), env); !owners.Has(v.Recv) && len(owners) > 0 {
					to = e.instances(e.members.of(owners, v.Def.Name(), typeSpace))
				}
			}
			if to == nil || len(to) == 0 && v.Decl().Bases != 0 {
				return v.Alone()
			} else if v.Is(value.AsClass) {
				to = value.ClassesOf(to)
			}
			return to.Like(v)
		case v.Kind == value.Flowing:
			if to := env.Find(v.Def, v.Position); to != nil {
				return to.With(value.Inferred|value.Indirect, 0)
			}
			return v.Alone()
		case v.Is(value.Self) && env.Self != nil:
			if self := e.asSelf(v, env.Self); self != nil {
				return self
			}
			v = v.With(0, value.Self)
		}
		return e.substituteWithin(v, env).Alone()
	})
}

// asSelf returns the receiver in the place of v, a method's view of it, unless v
// says more.
//
//	def copy(self) -> Self: …  # in Shape
//	circle.copy()              # a Circle
func (e *types) asSelf(v, self *value.Value) value.Set {
	if self.Def == v.Def && self.Kind == value.Class && len(self.Args) == 0 && !self.Is(value.Self) {
		return nil
	}
	receiver := self.With(0, value.Super).Alone()
	if self.Kind == value.Class || self.Kind == value.External || self.Is(value.AsClass) {
		receiver = e.instances(receiver)
	}
	if v.IsOurs() && !v.IsContract() && !receiver.Any(func(r *value.Value) bool {
		return r.Kind != value.Instance || e.ancestry(r.Def).Any(func(a *value.Value) bool { return a.Def == v.Def })
	}) {
		return v.Alone() // it is the Self of some other method, which came here as a type argument
	}
	if v.Kind == value.Class {
		receiver = value.ClassesOf(receiver)
	}
	return receiver.Like(v)
}

// substituteEach substitutes within each value, and keeps their number and order.
func (e *types) substituteEach(s value.Set, env value.Environment) value.Set {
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

func (e *types) substituteWithin(v *value.Value, env value.Environment) *value.Value {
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
		if recv := e.substitute(v.Recv.Alone(), env); len(recv) == 1 {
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
