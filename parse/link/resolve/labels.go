package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// labelled returns the parameter, from next on, that takes an argument by its label,
// and where the search for the following argument starts.
func labelled(fn *value.Value, f *index.File, arg ir.Expr, next int, last bool) (position, following int) {
	params := fn.File.ParamsOf(fn.ID)
	label, trailing := "", arg.Kind == ir.Pair && arg.A == 0
	if arg.Kind == ir.Pair {
		label = f.KeyText(arg.X())
	} else if next > fn.SkippedParameters() && params[next-1].Flags&ir.Variadic != 0 {
		return next - 1, next
	}
	isRequired := func(p ir.Param) bool { return p.Flags&(ir.Omittable|ir.Variadic) == 0 }
	if i := slices.IndexFunc(params[min(next, len(params)):], isRequired); trailing && last && i >= 0 {
		return next + i, next + i + 1
	}
	for i := next; i < len(params); i++ {
		required := isRequired(params[i])
		switch {
		case trailing && (required || i == len(params)-1 || fn.File.Exprs[params[i].Type].Kind == ir.Declared),
			!trailing && fn.File.Label(params[i]) == label:
			return i, i + 1
		case required && !fn.File.Prelude:
			return -1, next
		}
	}
	return -1, next
}

// rightlyLabelled replaces the callees that cannot take the labels of a call by what
// it must then mean: a library's member, or the constructor that a type has unwritten.
//
//	extension Array { func sorted(by key: KeyPath<…>) }
//	names.sorted()  // the library's
func (e *overloads) rightlyLabelled(callees value.Set, c call) value.Set {
	takes := func(fn *value.Value) bool {
		return fn.Kind != value.Function || fn.File.Prelude || fn.Is(value.Indirect) || fn.IsSignature() || takes(fn, c)
	}
	if callees.Any(takes) {
		return callees.Filter(takes)
	}
	return callees.FlatMap(func(fn *value.Value) value.Set {
		switch {
		case fn.Is(value.Constructs):
			return fn.Recv.Alone()
		case fn.Recv == nil:
			return value.One(value.Value{Kind: value.External, Name: fn.Def.Name(), Flags: value.Loose})
		case fn.Recv.Kind == value.Instance || fn.Recv.Kind == value.Class:
			return e.members.undeclaredMember(fn.Recv, fn.Recv, fn.Def.Name(), callSpace)
		}
		return e.members.externalMember(fn.Recv, fn.Def.Name())
	})
}

// addedConstructors returns those that Extensions give a library's type and that take
// a call, or else the callee as it is.
func (e *overloads) addedConstructors(callee *value.Value, c call) value.Set {
	var found value.Set
	if callee.Kind == value.External && callee.Recv == nil {
		for _, a := range e.members.attached(callee, index.ExtensionsOf, "") {
			for _, id := range e.view.Constructors(a.Def) {
				found = append(found, value.Seal(value.Value{Kind: value.Function, Def: index.Def{File: a.File, ID: id}, Recv: callee, Flags: value.Constructs | value.Overloaded}))
			}
		}
	}
	if found = found.Filter(func(fn *value.Value) bool { return takes(fn, c) }); len(found) == 0 {
		return callee.Alone()
	}
	return found
}
