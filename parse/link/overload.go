package link

import (
	"math"
	"slices"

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

// chooseOverloads keeps, of each group of overloads, the one that fits a call best.
// Those that it cannot tell apart are marked ambiguous.
func (e *evaluator) chooseOverloads(callees set, c call) set {
	if !callees.any(func(v *value) bool { return v.is(overloaded) }) {
		return callees
	}
	var chosen set
	rest := slices.Clone(callees)
	for len(rest) > 0 {
		first := rest[0]
		var group set
		rest = slices.DeleteFunc(rest, func(v *value) bool {
			together := v == first || v.is(overloaded) && first.is(overloaded) && v.memberName() == first.memberName() &&
				(v.recv == nil) == (first.recv == nil) && (v.recv == nil || v.recv.hash == first.recv.hash)
			if together {
				group = append(group, v)
			}
			return together
		})
		chosen = chosen.union(e.choose(group, c))
	}
	return chosen
}

func (e *evaluator) choose(group set, c call) set {
	taking := preferring(group, func(fn *value) bool { return fn.kind != function || fn.takes(c) })
	// A definition may have defaults that only its prototype shows.
	if len(taking) == len(group) || !group[0].file.rules.Overloading || group[0].isMember() ||
		taking.any(func(fn *value) bool { return e.callCost(fn, c) < costMisfit }) {
		group = taking
	}
	if len(group) == 1 {
		return group
	}
	var best set
	lowest := math.MaxInt
	distinct := group[0].file.rules.StaticTypes // otherwise they are signatures of one function, tried in order
	for _, fn := range group {
		cost := e.callCost(fn, c)
		if !distinct && cost < costMisfit {
			return set{fn}
		}
		if cost < lowest {
			best, lowest = nil, cost
		}
		if cost == lowest {
			best = append(best, fn)
		}
	}
	if !distinct || len(best) == 1 {
		return best[:1]
	}
	if best[0].file.prelude {
		return best
	}
	specific := best.filter(func(fn *value) bool {
		return !best.any(func(other *value) bool { return other != fn && !e.narrower(fn, other) })
	})
	known := !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return len(e.eval(c.file, arg)) == 0 })
	if len(specific) > 0 && known {
		return specific[:1]
	}
	return best.with(ambiguous, 0)
}

// takes reports whether a call has a fitting number of arguments for fn.
func (fn *value) takes(c call) bool {
	params := fn.file.ParamsOf(fn.id)
	var given uint64
	for arg, i := range fn.matched(c) {
		if c.file.Exprs[arg].Kind == ir.Spread {
			return true
		} else if i < 0 {
			return false
		}
		given |= 1 << min(i, 63)
	}
	for i := fn.skippedParameters(); i < min(len(params), 63); i++ {
		if given&(1<<i) == 0 && params[i].Flags&(ir.Omittable|ir.Variadic|ir.KeywordRest) == 0 {
			return false
		}
	}
	return true
}

func (e *evaluator) callCost(fn *value, c call) int {
	params := fn.file.ParamsOf(fn.id)
	env := e.environmentOf(fn, nil)
	total, spread := 0, len(params) > 0 && params[len(params)-1].Flags&ir.Variadic != 0
	for arg, i := range fn.matched(c) {
		if i < 0 {
			continue
		}
		want, have := e.substitute(e.typeOf(fn.file, params[i].Type), env), e.eval(c.file, arg)
		cost := e.cost(want, have)
		if params[i].Flags&ir.Variadic != 0 && len(have) > 0 && len(c.arguments()) == len(params) {
			if whole := e.cost(e.gathered(fn.file, &params[i], want), have); whole < costMisfit {
				cost, spread = whole, false
			}
		}
		total += cost
	}
	if spread {
		total += costVariadic
	}
	if fn.is(extending) {
		total += e.cost(e.typeOf(fn.file, params[0].Type), set{fn.recv})
	}
	if fn.file.rules.GenericArity && len(fn.args) != len(e.typeParameters(fn.sym)) {
		total += 1 + costMisfit*isOne(len(fn.args) > 0)
	}
	return total
}

// narrower reports whether every call that fits a also fits b.
func (e *evaluator) narrower(a, b *value) bool {
	as, bs := a.passedParameters(), b.passedParameters()
	for i := range min(len(as), len(bs)) {
		if e.cost(e.typeOf(b.file, bs[i].Type), e.typeOf(a.file, as[i].Type)) >= costBoxing {
			return false
		}
	}
	return true
}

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
		if primitive(t) || !rules.StaticTypes && !t.isBuiltin(rules.Null) {
			return costMisfit
		}
		return 0
	case v.kind == function:
		return e.costOfFunction(t, v)
	case v.kind == external && (!isTypeName(v.name) || rules.CapitalisedMembers), v.kind == foreign && !isTypeName(v.name):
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
	}
	return 0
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
		return 0
	}
	openEnded := v.kind == foreign
	if v.kind == instance {
		for distance, a := range e.ancestry(v.sym) {
			if sameType(a, t) && !primitive(v) {
				return distance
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

// overrides reports whether one method takes the place of another of the same name.
func (e *evaluator) overrides(a, b *value) bool {
	if a.kind != function || b.kind != function {
		return false
	}
	as, bs := a.file.ParamsOf(a.id), b.file.ParamsOf(b.id)
	if !a.file.rules.Overloading {
		return true
	} else if len(as) != len(bs) {
		return false
	}
	for i := range as {
		x := e.substitute(e.typeOf(a.file, as[i].Type), environment{bindings: a.env})
		y := e.substitute(e.typeOf(b.file, bs[i].Type), environment{bindings: b.env})
		if len(x) == 0 || len(y) == 0 {
			continue
		}
		erased := func(v, other *value) bool {
			return v.kind == typeParam && (other.kind == typeParam || other.isBuiltin(a.file.rules.Top) || e.bounds(v).any(func(bound *value) bool { return sameType(bound, other) }))
		}
		if !sameType(x[0], y[0]) && !erased(x[0], y[0]) && !erased(y[0], x[0]) {
			return false
		}
	}
	return true
}
