package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// unify infers the type parameters in a pattern from the values that are given for it.
//
//	function first<T>(items: T[]): T
//	first(users)  // T is User
func (e *types) unify(env *value.Environment, pattern, actual value.Set) {
	e.infer(inference{env: env}, pattern, actual, 0)
}

// inference is where a unification puts what it finds.
type inference struct {
	env *value.Environment
	// apart says that env is of one match alone, which is remembered for any call to take.
	apart bool
	// tentative says that what is found counts only for a type parameter that nothing else has bound.
	tentative bool
}

// tentativeBinding is the Position of such a finding, in an environment that is apart.
const tentativeBinding = value.TypeBinding - 1

func (in inference) add(param index.Def, to value.Set) {
	in.env.Infer(param, value.TypeBinding-int32(index.OneIf(in.apart && in.tentative)), to)
}

func (in inference) knows(param index.Def) bool {
	return in.env.Find(param, value.TypeBinding) != nil || in.apart && in.env.Find(param, tentativeBinding) != nil
}

func (in inference) tentatively() inference { return inference{in.env, in.apart, true} }

func (e *types) infer(in inference, pattern, actual value.Set, depth int) {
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
			unmatched = e.exclude(unmatched, p.Alone())
			continue
		}
		for _, v := range e.concrete(actual) {
			if e.unifyOne(in, p, v, depth) {
				unmatched = unmatched.Filter(func(other *value.Value) bool { return other.Hash != v.Hash })
			}
		}
	}
	for _, p := range pattern {
		if p.Recv != nil {
			continue
		} else if p.Kind == value.TypeParam && p.Is(value.AsClass) {
			in.add(p.Def, e.instances(e.concrete(unmatched)))
		} else if p.Kind == value.TypeParam {
			in.add(p.Def, unmatched)
			if bounds := e.bounds(p).Filter((*value.Value).IsOpen); len(bounds) > 0 && depth < 2 { // as in `F: Fn() -> T`
				e.infer(in, bounds, unmatched, depth+2)
			}
		}
	}
}

func (e *types) unifyOne(in inference, p, v *value.Value, depth int) bool {
	var want *value.Value
	if p.Kind != value.Instance || v.Kind != value.Instance || p.Def != v.Def { // else the ancestry of p may be waiting for this
		want = e.calls.signature(p)
	}
	if want != nil && !e.isA(v, p) {
		have := e.calls.callables(v)
		for _, fn := range have {
			e.infer(in, e.substitute(e.calls.returns(want.Def), e.environmentOf(want, nil)), e.calls.resultOf(fn, call{}), depth+1)
			if fn.Kind == value.Function {
				e.unifyParameters(in, want, fn, depth+1)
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
			return e.unifyByShape(in, p, v, depth)
		}
	}
	if seen == nil {
		return false
	}
	args := e.containers.typeArgumentsOf(seen)
	for i := range min(len(p.Args), len(args)) {
		e.infer(in, p.Args[i], args[i].Like(v), depth+1)
	}
	return true
}

// unifyParameters infers from the declared parameters of a function that is passed.
func (e *types) unifyParameters(in inference, want, have *value.Value, depth int) {
	wanted, had := want.PassedParameters(), have.PassedParameters()
	for i := range min(len(wanted), len(had)) {
		pattern := e.substitute(e.typeOf(want.File, wanted[i].Type), e.environmentOf(want, nil))
		if pattern.Any(func(p *value.Value) bool {
			return p.Open && (p.Kind != value.TypeParam || !in.knows(p.Def))
		}) {
			e.infer(in.tentatively(), pattern, e.typeOf(have.File, had[i].Type), depth)
		}
	}
}

// unifyByShape matches a value that is not declared to be of the pattern's type:
// by what it holds if the pattern is a container, else member by member.
func (e *types) unifyByShape(in inference, p, v *value.Value, depth int) bool {
	if (v.Kind != value.Instance || v.Decl().Type == 0) && (p.Kind != value.Instance || !p.File.Prelude && !p.Decl().Is(ir.Structural)) {
		return false
	}
	// The cell has a mere holder of the bindings, and then v if that is used up.
	found := e.cells.Get(matchOfShapes, index.Mix(index.Mix(p.Hash, v.Hash), uint64(depth)), func() value.Set {
		var env value.Environment
		switch matched := e.matchShapes(inference{env: &env, apart: true}, p, v, depth); {
		case matched:
			return value.Set{{Env: env.Bindings}, v}
		case len(env.Bindings) > 0:
			return value.Set{{Env: env.Bindings}}
		}
		return nil
	})
	if len(found) == 0 {
		return false
	}
	for _, b := range found[0].Env {
		if b.Position == value.TypeBinding {
			in.add(b.Def, b.To)
		} else if !in.knows(b.Def) {
			in.tentatively().add(b.Def, b.To)
		}
	}
	return len(found) > 1
}

func (e *types) matchShapes(in inference, p, v *value.Value, depth int) bool {
	if under := e.underlying(v); len(under) > 0 {
		e.infer(in, p.Alone(), under, depth+1)
		return true
	}
	if p.Kind != value.Instance || v.Kind != value.Instance && v.Kind != value.Tuple {
		return false
	}
	if p.File.Prelude && (p.Decl().Name != 0 || !p.Decl().Is(ir.Structural)) {
		want, have := e.containers.elements(p.Alone()), e.containers.elements(v.Alone())
		e.infer(in, want, have, depth+1)
		return len(want) > 0 && len(have) > 0
	}
	if !p.Decl().Is(ir.Structural) || v.Kind != value.Instance || depth > 2 {
		return false
	}
	for _, en := range e.view.Members(p.Def) {
		name := p.File.Str(p.File.AllBinds[en.Bind].Name)
		if want := e.members.declaredMember(p, p, name, valueSpace); want.Any((*value.Value).IsOpen) {
			e.infer(in, want, e.readGetters(e.members.declaredMember(v, v, name, valueSpace)), depth+1)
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
