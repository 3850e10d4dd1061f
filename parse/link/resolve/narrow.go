package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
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

// tested returns what is left of a value after a test of its type, or of a tag.
func (e *types) tested(f *index.File, x ir.Expr) value.Set {
	values, holds := e.eval(f, x.X()), x.Kind == ir.Narrowed
	if found, ok := e.testedByTag(f, values, x.Y(), holds); ok {
		return found
	} else if holds {
		return e.narrow(values, e.typeOf(f, x.Y()))
	}
	return e.exclude(values, e.typeOf(f, x.Y()))
}

// testedByTag reports false unless the test is of a tag, or is one of several such: see ir.Finding.
func (e *types) testedByTag(f *index.File, values value.Set, test ir.ExprID, holds bool) (found value.Set, ok bool) {
	switch x := f.Exprs[test]; {
	case x.Kind == ir.Pair && hasVariants(values):
		return e.tagged(values, f.KeyText(x.X()), e.eval(f, x.Y()), holds), true
	case x.Kind == ir.Pair:
		return values, true
	case x.Kind == ir.Union:
		for _, either := range f.List(x.Items()) {
			left, isTag := e.testedByTag(f, values, either, holds)
			if !isTag {
				left = values
			}
			found, ok = found.Union(left), ok || isTag
		}
	}
	return found, ok
}

func hasVariants(values value.Set) bool {
	return len(values) > 1 && len(values.Filter((*value.Value).IsContract)) > 1
}

// tagged keeps the variants whose member may be a constant, or else those in which it may be something else.
//
//	type Action = { type: "add"; item: Item } | { type: "undo"; item: number }
//	if (action.type === "add") action.item.save()
func (e *types) tagged(variants value.Set, member string, tag value.Set, holds bool) value.Set {
	if tag = tag.Filter(func(t *value.Value) bool { return !t.IsField() }); len(tag) != 1 || tag[0].Kind != value.Constant {
		return variants
	}
	return value.Preferring(variants, func(v *value.Value) bool {
		if v.Kind != value.Instance || !v.IsContract() {
			return true
		}
		tags := e.members.declaredMember(v, v, member, valueSpace).Filter(func(t *value.Value) bool { return !t.IsField() })
		return len(tags) == 0 || tags.Any(func(t *value.Value) bool { return t.Kind != value.Constant || (t.Name == tag[0].Name) == holds })
	})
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
