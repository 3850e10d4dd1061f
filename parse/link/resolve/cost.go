package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// The cost of passing a value for a parameter. A subtype costs its distance.
const (
	costUnsure   = 70  // a library's type, whose ancestors are not known
	costAnything = 100 // a parameter that takes every value
	costBoxing   = 300
	costVariadic = 1000
	costMisfit   = 1 << 20
)

// cost returns how well some values fit a type: all of them where types are static,
// else the best. Not knowing costs nothing.
func (e *overloads) cost(want, have value.Set) int {
	if len(want) == 0 || len(have) == 0 {
		return 0
	}
	best, worst := costMisfit, 0
	for _, v := range have {
		given := e.types.concrete(v.Alone())
		if len(given) == 0 && v.Kind == value.TypeParam && !v.File.Prelude {
			given = e.names.builtinInstance(v.File.Rules.Top)
		}
		lowest := costMisfit
		for _, t := range want {
			if len(given) == 0 || t.Kind == value.TypeParam && t.Def == v.Def {
				lowest = 0
			}
			for _, g := range given {
				lowest = min(lowest, e.costOfOne(t, g)+index.OneIf(v.Kind == value.TypeParam))
			}
		}
		best, worst = min(best, lowest), max(worst, lowest)
	}
	if e.view.File.Rules.CheckedArguments {
		return worst
	}
	return best
}

func (e *overloads) costOfOne(t, v *value.Value) int {
	rules := e.view.File.Rules
	primitive := func(v *value.Value) bool { // cannot be null
		name := v.TypeName()
		return v.IsOutside() && rules.Primitives[name] != nil && name[0] >= 'a'
	}
	if t.Kind == value.Constant && v.Kind == value.Constant {
		if t.Name != v.Name {
			return costMisfit
		}
		return 0
	}
	if wide := e.widen(v); len(wide) > 0 {
		v = wide[0]
	}
	anything := costAnything
	if primitive(v) {
		anything += costBoxing
	}
	switch {
	case t.Kind == value.TypeParam:
		if bounds := e.types.bounds(t); len(bounds) > 0 {
			return min(costMisfit, 1+e.cost(bounds, v.Alone()))
		}
		return anything
	case t.IsBuiltin(rules.Top):
		if v.Kind == value.Function && rules.FunctionalInterfaces {
			return costMisfit
		} else if v.IsBuiltin(rules.Top) {
			return 0
		}
		return anything
	case t.Kind == value.Flowing || t.Kind == value.Constant:
		return costMisfit
	case v.IsBuiltin(rules.Null):
		if t.IsOurs() && t.Decl().Kind == ir.Struct {
			return 1
		}
		if primitive(t) || !rules.CheckedArguments && !t.IsBuiltin(rules.Null) {
			return costMisfit
		}
		return 0
	case v.Kind == value.Function:
		return e.costOfFunction(t, v)
	case e.mayBeOfAnyType(v):
		if t.IsOutside() || v.Is(value.Loose) && v.Kind == value.Foreign {
			return 0 // the result of a library's function may be of any type
		}
		return costAnything + 1
	}
	return e.costOfType(t, v, primitive)
}

// mayBeOfAnyType reports whether v is a member or a result of a library's, whose type no prelude gives.
func (e *overloads) mayBeOfAnyType(v *value.Value) bool {
	return v.Kind == value.External && (!isTypeName(v.Name) || e.view.File.Rules.CapitalisedMembers) ||
		v.Kind == value.Foreign && (strings.HasSuffix(v.Name, ")") || strings.HasSuffix(v.Name, "]"))
}

func isTypeName(name string) bool {
	last := index.LastSegment(name)
	return last != "" && last[0] >= 'A' && last[0] <= 'Z' && last[len(last)-1] != ')' &&
		(len(last) < 3 || slices.ContainsFunc([]byte(last), func(c byte) bool { return c >= 'a' && c <= 'z' }))
}

func (e *overloads) costOfFunction(t, fn *value.Value) int {
	want := e.calls.signature(t)
	switch {
	case want == nil && t.Kind == value.Foreign:
		return costUnsure
	case want == nil:
		return costMisfit
	case fn.Decl().Is(ir.Anonymous) && !fn.File.Rules.LooseArity && fn.File.Rules.CheckedArguments && !fn.Accepts(len(want.PassedParameters())) &&
		(!fn.IsSignature() || len(fn.File.ParamsOf(fn.ID)) != len(want.File.ParamsOf(want.ID))): // a receiver may be passed as a parameter
		return costMisfit
	case !fn.File.Rules.CheckedArguments:
		return 0
	}
	wanted, had := e.signatureTypes(want), e.signatureTypes(fn)
	cost := 0
	for i := range min(len(wanted), len(had)) - 1 {
		if len(wanted[i]) == 1 && len(had[i]) == 1 && e.differ(wanted[i][0], had[i][0], 1) {
			cost = costUnsure
		}
	}
	if promise := fn.File.Rules.Promise; promise != "" && !fn.IsSignature() &&
		fn.Decl().Is(ir.Async) != wanted[len(wanted)-1].Any(func(t *value.Value) bool { return t.IsBuiltin(promise) }) {
		cost++
	}
	return cost
}

func (e *overloads) costOfType(t, v *value.Value, primitive func(*value.Value) bool) int {
	rules := e.view.File.Rules
	if t.Kind == value.Class || v.Kind == value.Class || t.Kind == value.Tuple && v.Kind == value.Tuple {
		if t.Kind == v.Kind || t.Kind == value.Function || v.Kind == value.External {
			return 0
		}
		return costMisfit
	}
	if v.Kind == value.Tuple {
		return min(costMisfit, e.cost(t.Alone(), e.containers.asInstances(v)))
	}
	if value.SameType(t, v) {
		if t.IsBuiltin(rules.Sequence) && len(t.Args) == 1 && len(v.Args) == 1 {
			return e.cost(t.Args[0], v.Args[0])
		}
		return e.costOfArguments(t, v)
	}
	openEnded := v.Kind == value.Foreign
	if v.Kind == value.Instance {
		for distance, a := range e.types.ancestry(v.Def) {
			if value.SameType(a, t) && !primitive(v) {
				return distance + e.costOfArguments(t, e.types.viewAs(v, t))
			}
			openEnded = openEnded || a.Kind == value.Foreign
		}
	}
	if v.IsOutside() {
		for i, name := range rules.Primitives[v.TypeName()] {
			for _, converted := range e.names.builtinInstance(name) {
				if primitive(converted) == primitive(v) && value.SameType(converted, t) {
					return i + 1
				} else if primitive(converted) != primitive(v) && (value.SameType(converted, t) || !primitive(converted) && e.types.isA(converted, t)) {
					return costBoxing + i + 1
				}
			}
		}
	}
	if rules.ConvertingConstructors && t.IsOurs() && e.converts(t, v) {
		return costBoxing + 50
	}
	switch {
	case primitive(t) || primitive(v) || t.IsBuiltin(rules.String) || t.IsBuiltin(rules.Sequence) && rules.CheckedArguments:
		return costMisfit
	case t.Kind == value.Instance && t.Decl().Is(ir.Structural) && v.Kind == value.Instance && !v.IsBuiltin(rules.String) && !v.IsBuiltin(rules.Integer):
		return costUnsure
	case t.IsOutside() && (openEnded || t.Kind == value.Foreign && v.IsOutside() && !v.IsBuiltin(rules.String)):
		return costUnsure
	case t.IsOutside() && v.Kind == value.Instance && v.Decl().Kind == ir.Object:
		return costUnsure
	}
	return costMisfit
}

// costOfArguments tells apart two values of one generic type. Variance is not known,
// so type arguments that do not fit only count against it.
//
//	void add(List<User> users); void add(List<Order> orders);
func (e *overloads) costOfArguments(t, v *value.Value) int {
	for i := range min(len(t.Args), len(v.Args)) {
		if len(t.Args[i]) == 1 && len(v.Args[i]) == 1 && (e.differ(t.Args[i][0], v.Args[i][0], 1) && !e.types.isA(v.Args[i][0], t.Args[i][0]) || e.breaksBounds(t.Args[i][0], v.Args[i][0])) {
			return costUnsure / 4
		}
	}
	return 0
}

// breaksBounds reports whether a type argument is known not to be what is wanted, where either is a type parameter.
//
//	fun <E : Id> find(key: Column<E>)  // takes no Column<Int>, nor any Column<T>
func (e *overloads) breaksBounds(want, have *value.Value) bool {
	if want.Kind != value.TypeParam && have.Kind != value.TypeParam || want.Def == have.Def || !e.view.File.Rules.CheckedArguments ||
		have.Kind == value.TypeParam && (have.File.Prelude || have.File.Rules.TextualInclusion) || e.mayBeOfAnyType(have) {
		return false
	}
	given := e.types.concrete(have.Alone())
	return e.types.concrete(want.Alone()).Any(func(bound *value.Value) bool {
		return bound.IsOurs() && !given.Any(func(g *value.Value) bool { return e.types.isA(g, bound) })
	})
}

// converts reports whether a constructor of t takes v alone, without a further conversion.
func (e *overloads) converts(t, v *value.Value) bool {
	return len(e.cells.Get(callableOfDecl, index.Mix(t.Key(), v.Hash), func() value.Set {
		return e.calls.constructors(value.ClassesOf(t.Alone())[0]).Filter(func(fn *value.Value) bool {
			if fn.Kind != value.Function || len(fn.PassedParameters()) == 0 || !fn.Accepts(1) {
				return false
			}
			want := e.types.typeOf(fn.File, fn.PassedParameters()[0].Type)
			return len(want) > 0 && !want.Any((*value.Value).IsOurs) && e.cost(want, v.Alone()) < costMisfit || want.Any(func(w *value.Value) bool { return e.types.isA(v, w) })
		})
	})) > 0
}

// impliedMember returns the name in an argument such as `.name(…)`, which is a member
// of whatever type is expected of it.
func impliedMember(f *index.File, arg ir.ExprID) string {
	x := f.Exprs[f.Unnamed(arg)]
	if x.Kind != ir.Union || f.Exprs[f.List(x.Items())[0]] != (ir.Expr{Kind: ir.New}) {
		return ""
	}
	name := ""
	for x = f.Exprs[f.List(x.Items())[len(f.List(x.Items()))-1]]; x.Kind == ir.Call || x.Kind == ir.Member; x = f.Exprs[x.X()] {
		if x.Kind == ir.Member {
			name = f.Str(ir.Str(x.B))
		}
	}
	return name
}

func (e *overloads) costOfImplied(want value.Set, name string) int {
	switch found := e.members.of(value.ClassesOf(want), name, valueSpace); {
	case found.Any(func(m *value.Value) bool { return m.Kind != value.External }):
		return 0
	case len(want) == 0 || found != nil:
		return costUnsure
	}
	return costMisfit
}
