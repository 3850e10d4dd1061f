package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// unify infers the type parameters in a pattern from the values that are given for it.
//
//	function first<T>(items: T[]): T
//	first(users)  // T is User
func (e *types) unify(env *value.Environment, pattern, actual value.Set, depth int) {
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
				unmatched = unmatched.Filter(func(other *value.Value) bool { return other.Hash != v.Hash })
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

func (e *types) unifyOne(env *value.Environment, p, v *value.Value, depth int) bool {
	if want := e.calls.signature(p); want != nil && !e.isA(v, p) {
		have := e.calls.callables(v)
		for _, fn := range have {
			e.unify(env, e.substitute(e.calls.returns(want.Def), e.environmentOf(want, nil)), e.calls.resultOf(fn, call{}), depth+1)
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
	args := e.containers.typeArgumentsOf(seen)
	for i := range min(len(p.Args), len(args)) {
		e.unify(env, p.Args[i], args[i].Like(v), depth+1)
	}
	return true
}

// unifyParameters infers from the declared parameters of a function that is passed.
func (e *types) unifyParameters(env *value.Environment, want, have *value.Value, depth int) {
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
func (e *types) unifyByShape(env *value.Environment, p, v *value.Value, depth int) bool {
	if under := e.underlying(v); len(under) > 0 {
		e.unify(env, value.Set{p}, under, depth+1)
		return true
	}
	if p.Kind != value.Instance || v.Kind != value.Instance && v.Kind != value.Tuple {
		return false
	}
	if p.File.Prelude {
		want, have := e.containers.elements(value.Set{p}), e.containers.elements(value.Set{v})
		e.unify(env, want, have, depth+1)
		return len(want) > 0 && len(have) > 0
	}
	if !p.Decl().Is(ir.Structural) || v.Kind != value.Instance || depth > 2 {
		return false
	}
	for _, en := range e.view.Members(p.Def) {
		name := p.File.Str(p.File.AllBinds[en.Bind].Name)
		if want := e.members.declaredMember(p, p, name, valueSpace); want.Any((*value.Value).IsOpen) {
			e.unify(env, want, e.readGetters(e.members.declaredMember(v, v, name, valueSpace)), depth+1)
		}
	}
	return false
}

func hasUnknownArguments(v *value.Value) bool {
	return slices.ContainsFunc(v.Args, func(arg value.Set) bool { return len(arg) == 0 })
}

// completeArguments fills the type arguments that a declaration leaves to inference.
//
//	let users: Vec<_> = load_users();
func (e *types) completeArguments(declared, actual value.Set) value.Set {
	if len(declared) != 1 || len(actual) != 1 {
		return declared
	}
	seen := e.viewAs(actual[0], declared[0])
	if seen == nil {
		return declared
	}
	v, args := *declared[0], e.containers.typeArgumentsOf(seen)
	v.Args = slices.Clone(v.Args)
	for i := range min(len(v.Args), len(args)) {
		if len(v.Args[i]) == 0 {
			v.Args[i] = args[i]
		}
	}
	return value.One(v)
}
