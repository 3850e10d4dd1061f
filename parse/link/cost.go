package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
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
func (e *evaluator) cost(want, have set) int {
	if len(want) == 0 || len(have) == 0 {
		return 0
	}
	best, worst := costMisfit, 0
	for _, v := range have {
		given := e.concrete(set{v})
		if len(given) == 0 && v.kind == typeParam {
			given = e.builtinInstance(v.file.rules.Top)
		}
		lowest := costMisfit
		for _, t := range want {
			if len(given) == 0 || t.kind == typeParam && t.sym == v.sym {
				lowest = 0
			}
			for _, g := range given {
				lowest = min(lowest, e.costOfOne(t, g))
			}
		}
		best, worst = min(best, lowest), max(worst, lowest)
	}
	if e.pass.file.rules.StaticTypes {
		return worst
	}
	return best
}

func (e *evaluator) costOfOne(t, v *value) int {
	rules := e.pass.file.rules
	primitive := func(v *value) bool { // cannot be null
		name := v.typeName()
		return v.isOutside() && rules.Primitives[name] != nil && name[0] >= 'a'
	}
	if t.kind == constant && v.kind == constant {
		if t.name != v.name {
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
	case t.kind == typeParam:
		if bounds := e.bounds(t); len(bounds) > 0 {
			return min(costMisfit, 1+e.cost(bounds, set{v}))
		}
		return anything
	case t.isBuiltin(rules.Top):
		if v.kind == function && rules.FunctionalInterfaces {
			return costMisfit
		} else if v.isBuiltin(rules.Top) {
			return 0
		}
		return anything
	case t.kind == flowing || t.kind == constant:
		return costMisfit
	case v.isBuiltin(rules.Null):
		if t.isOurs() && t.decl().Kind == ir.Struct {
			return 1
		}
		if primitive(t) || !rules.StaticTypes && !t.isBuiltin(rules.Null) {
			return costMisfit
		}
		return 0
	case v.kind == function:
		return e.costOfFunction(t, v)
	case v.kind == external && (!isTypeName(v.name) || rules.CapitalisedMembers), v.kind == foreign && (strings.HasSuffix(v.name, ")") || strings.HasSuffix(v.name, "]")):
		if t.isOutside() || v.is(loose) && v.kind == foreign {
			return 0 // the result of a library's function may be of any type
		}
		return costAnything + 1
	}
	return e.costOfType(t, v, primitive)
}

func isTypeName(name string) bool {
	last := lastSegment(name)
	return last != "" && last[0] >= 'A' && last[0] <= 'Z' && last[len(last)-1] != ')' &&
		(len(last) < 3 || slices.ContainsFunc([]byte(last), func(c byte) bool { return c >= 'a' && c <= 'z' }))
}

func (e *evaluator) costOfFunction(t, fn *value) int {
	want := e.signature(t)
	switch {
	case want == nil && t.kind == foreign:
		return costUnsure
	case want == nil:
		return costMisfit
	case fn.decl().Is(ir.Anonymous) && !fn.file.rules.LooseArity && fn.file.rules.StaticTypes && !fn.accepts(len(want.passedParameters())):
		return costMisfit
	case !fn.file.rules.StaticTypes:
		return 0
	}
	wanted, had := e.signatureTypes(want), e.signatureTypes(fn)
	cost := 0
	for i := range min(len(wanted), len(had)) - 1 {
		if len(wanted[i]) == 1 && len(had[i]) == 1 && e.differ(wanted[i][0], had[i][0], 1) {
			cost = costUnsure
		}
	}
	if promise := fn.file.rules.Promise; promise != "" && !fn.isSignature() &&
		fn.decl().Is(ir.Async) != wanted[len(wanted)-1].any(func(t *value) bool { return t.isBuiltin(promise) }) {
		cost++
	}
	return cost
}

// accepts reports whether a function literal can be given that many arguments.
func (fn *value) accepts(arguments int) bool {
	params := fn.passedParameters()
	return arguments <= len(params) && !slices.ContainsFunc(params[arguments:], func(p ir.Param) bool { return p.Flags&ir.Omittable == 0 })
}

func (e *evaluator) costOfType(t, v *value, primitive func(*value) bool) int {
	rules := e.pass.file.rules
	if t.kind == class || v.kind == class || t.kind == tuple && v.kind == tuple {
		if t.kind == v.kind || t.kind == function || v.kind == external {
			return 0
		}
		return costMisfit
	}
	if v.kind == tuple {
		return min(costMisfit, e.cost(set{t}, e.asInstances(v)))
	}
	if sameType(t, v) {
		if t.isBuiltin(rules.Sequence) && len(t.args) == 1 && len(v.args) == 1 {
			return e.cost(t.args[0], v.args[0])
		}
		return e.costOfArguments(t, v)
	}
	openEnded := v.kind == foreign
	if v.kind == instance {
		for distance, a := range e.ancestry(v.sym) {
			if sameType(a, t) && !primitive(v) {
				return distance + e.costOfArguments(t, e.viewAs(v, t))
			}
			openEnded = openEnded || a.kind == foreign
		}
	}
	if v.isOutside() {
		for i, name := range rules.Primitives[v.typeName()] {
			for _, converted := range e.builtinInstance(name) {
				if primitive(converted) == primitive(v) && sameType(converted, t) {
					return i + 1
				} else if primitive(converted) != primitive(v) && (sameType(converted, t) || !primitive(converted) && e.isA(converted, t)) {
					return costBoxing + i + 1
				}
			}
		}
	}
	if rules.ConvertingConstructors && t.isOurs() && e.converts(t, v) {
		return costBoxing + 50
	}
	switch {
	case primitive(t) || primitive(v) || t.isBuiltin(rules.String) || t.isBuiltin(rules.Sequence) && rules.StaticTypes:
		return costMisfit
	case t.kind == instance && t.decl().Is(ir.Structural) && v.kind == instance && !v.isBuiltin(rules.String) && !v.isBuiltin(rules.Integer):
		return costUnsure
	case t.isOutside() && (openEnded || t.kind == foreign && v.isOutside() && !v.isBuiltin(rules.String)):
		return costUnsure
	case t.isOutside() && v.kind == instance && v.decl().Kind == ir.Object:
		return costUnsure
	}
	return costMisfit
}

// costOfArguments tells apart two values of one generic type. Variance is not known,
// so type arguments that do not fit only count against it.
func (e *evaluator) costOfArguments(t, v *value) int {
	for i := range min(len(t.args), len(v.args)) {
		if len(t.args[i]) == 1 && len(v.args[i]) == 1 && e.differ(t.args[i][0], v.args[i][0], 1) && !e.isA(v.args[i][0], t.args[i][0]) {
			return costUnsure / 4
		}
	}
	return 0
}

// converts reports whether a constructor of t takes v alone, without a further conversion.
func (e *evaluator) converts(t, v *value) bool {
	return len(e.memo(callableOfDecl, mix(t.key(), v.hash), func() set {
		return e.constructors(classesOf(set{t})[0]).filter(func(fn *value) bool {
			if fn.kind != function || len(fn.passedParameters()) == 0 || !fn.accepts(1) {
				return false
			}
			want := e.typeOf(fn.file, fn.passedParameters()[0].Type)
			return len(want) > 0 && !want.any((*value).isOurs) && e.cost(want, set{v}) < costMisfit || want.any(func(w *value) bool { return e.isA(v, w) })
		})
	})) > 0
}

// impliedMember returns the name in an argument such as `.name(…)`, which is a member
// of whatever type is expected of it.
func (f *file) impliedMember(arg ir.ExprID) string {
	x := f.Exprs[f.unnamed(arg)]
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

func (e *evaluator) costOfImplied(want set, name string) int {
	switch found := e.members(classesOf(want), name, valueSpace); {
	case found.any(func(m *value) bool { return m.kind != external }):
		return 0
	case len(want) == 0 || found != nil:
		return costUnsure
	}
	return costMisfit
}
