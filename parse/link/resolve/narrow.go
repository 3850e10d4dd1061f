package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// typed returns a declared type, with what is known of the value where the type
// alone cannot say which function or which router it is. With no type, it is the value.
func (e *types) typed(declared value.Set, actual func() value.Set) value.Set {
	if e.saysNothing(declared) {
		if len(declared) > 0 && e.view.File.Rules.FixedTypes {
			return declared
		}
		return actual()
	}
	if e.flows.carries(declared) {
		return slices.Clip(declared).Union(e.flows.carried(actual()))
	}
	return declared
}

// saysNothing reports whether a declared type leaves the value open.
func (e *types) saysNothing(declared value.Set) bool {
	rules := e.view.File.Rules
	return !declared.Any(func(v *value.Value) bool { return !v.IsBuiltin(rules.Null) && !v.IsBuiltin(rules.Top) })
}

// narrow keeps the values that are of a type; if none is, the type is all that is known.
//
//	if isinstance(x, Circle): x.radius()
func (e *types) narrow(values, to value.Set) value.Set {
	if len(to) == 0 {
		return values
	}
	declared := values.Filter(func(v *value.Value) bool { return v.Kind != value.Flowing })
	return to.FlatMap(func(t *value.Value) value.Set {
		kept := declared.Filter(func(v *value.Value) bool { return e.isA(v, t) })
		if len(kept) == 0 {
			return t.Alone()
		}
		return kept
	})
}

func (e *types) exclude(values, types value.Set) value.Set {
	return values.Filter(func(v *value.Value) bool { return !types.Any(func(t *value.Value) bool { return e.isA(v, t) }) })
}

func (e *types) isA(v, t *value.Value) bool { return e.viewAs(v, t) != nil }

// guardedType returns the type that a call asserts of its argument: `function isCat(x): x is Cat`.
func (e *types) guardedType(c call) value.Set {
	if c.expr().Kind != ir.Call {
		return nil
	}
	return e.calls.callees(c).FlatMap(func(fn *value.Value) value.Set {
		if fn.Kind != value.Function || !fn.Decl().Is(ir.Guard) {
			return nil
		}
		return e.substitute(e.typeOf(fn.File, fn.Decl().Type), e.calls.bindCall(fn, c, -1))
	})
}
