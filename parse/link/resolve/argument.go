package resolve

import (
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// matched yields each argument of a call with the position of its parameter, or -1.
func matched(fn *value.Value, c call) iter.Seq2[ir.ExprID, int] {
	return func(yield func(ir.ExprID, int) bool) {
		params := fn.File.ParamsOf(fn.ID)
		next := fn.SkippedParameters()
		for i, arg := range c.arguments() {
			position := -1
			if x := c.File.Exprs[arg]; c.File.Rules.Labels && fn.File.Rules.Labels && !fn.Is(value.Indirect) {
				position, next = labelled(fn, c.File, x, next, i == len(c.arguments())-1)
			} else if x.Kind == ir.Declared && c.File.Rules.TrailingFunction && i == len(c.arguments())-1 && next < len(params) {
				position = len(params) - 1
			} else if x.Kind == ir.Pair {
				name := c.File.KeyText(x.X())
				position = slices.IndexFunc(params, func(p ir.Param) bool {
					return p.Flags&ir.KeywordRest != 0 || p.Flags&ir.Variadic == 0 && fn.File.Str(p.Name) == name
				})
			} else if next < len(params) && params[next].Flags&(ir.KeywordOnly|ir.KeywordRest) == 0 {
				if position = next; params[next].Flags&ir.Variadic == 0 {
					next++
					if x.Kind == ir.Spread { // it fills this one and an unknown number more
						position, next = -1, len(params)
					}
				}
			}
			if !yield(arg, position) {
				return
			}
		}
	}
}

// bindCall returns what a call binds the placeholders of fn to. Function literals
// from the argument `before` on are left out, as their parameters may be waiting for
// this very answer; -1 leaves none out.
//
//	fold(0, { sum, x -> sum + x })  // the 0 types sum before the literal is read
func (e *calls) bindCall(fn *value.Value, c call, before ir.ExprID) value.Environment {
	env := e.types.environmentOf(fn, fn.Recv)
	if fn.Is(value.Constructs) {
		env = e.types.environmentOf(fn.Recv, nil)
	} else if fn.Is(value.Extending) {
		env.Self = nil
	}
	// A parameter that the receiver leaves open, as `Box.of(x)` does, can still be inferred.
	env.Bindings = slices.DeleteFunc(slices.Clone(env.Bindings), func(b value.Binding) bool {
		return len(b.To) == 0 || fn.Recv != nil && fn.Recv.Kind == value.Class && len(b.To) == 1 && b.To[0].Kind == value.TypeParam && !fn.Recv.Is(value.Self) &&
			b.To[0].Parent() == fn.Recv.Def
	})
	env.Fixed = len(env.Bindings)
	params := fn.File.ParamsOf(fn.ID)
	for _, literals := range [...]bool{false, true} {
		for arg, i := range matched(fn, c) {
			if _, isLiteral := c.File.Places[arg]; i < 0 || literals != (isLiteral && c.File.HoldsFunction(arg)) || literals && before >= 0 && arg >= before {
				continue
			}
			pattern := e.types.typeOf(fn.File, params[i].Type)
			switch given := e.eval(c.File, arg); {
			case params[i].Flags&ir.Receiver != 0 && !fn.IsExtension() && len(given) == 1 && given[0].Kind != value.Flowing:
				env.Self = given[0]
			case params[i].Flags&(ir.Receiver|ir.Variadic|ir.KeywordRest) != 0 || fn.File.Prelude:
			case e.types.saysNothing(pattern):
				env.Bindings = append(env.Bindings, value.Binding{Def: fn.Def, Position: int32(i), To: given})
			case e.flows.carries(pattern):
				env.Bindings = append(env.Bindings, value.Binding{Def: fn.Def, Position: int32(i), To: e.flows.carried(given)})
			}
			if pattern.Any((*value.Value).IsOpen) {
				if fn.Is(value.Constructs) {
					pattern = e.types.substitute(pattern, value.Environment{Bindings: fn.Env})
				}
				actual := e.eval(c.File, arg)
				if c.File.Rules.CallConverts { // a type is an argument only to say what to make
					actual = actual.FlatMap(e.instancesOrSelf)
				}
				e.types.unify(&env, pattern, actual)
			}
		}
	}
	if c.File != nil && before < 0 && !fn.File.Prelude && !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return c.File.Exprs[arg].Kind == ir.Spread }) {
		for i, p := range params { // what other calls pass for an omitted argument is not this call's
			if p.Flags&ir.Omittable != 0 && env.Find(fn.Def, int32(i)) == nil {
				env.Bindings = append(env.Bindings, value.Binding{Def: fn.Def, Position: int32(i), To: nil})
			}
		}
	}
	return env
}

func (e *calls) instancesOrSelf(v *value.Value) value.Set {
	if v.Kind == value.Class || v.Kind == value.External {
		return e.types.instances(v.Alone())
	}
	return v.Alone()
}
