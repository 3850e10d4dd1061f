package link

import (
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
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
		taking.any(func(fn *value) bool { return e.callCost(fn, c) < costUnsure }) {
		group = taking
	} else {
		group = preferring(group, func(fn *value) bool { return len(fn.passedParameters()) >= len(c.arguments()) || fn.takes(c) })
	}
	if c.file != nil && c.file.rules.Labels { // a function may have an Async twin
		awaited := int(c.id)+1 < len(c.file.Exprs) && c.file.Exprs[c.id+1] == ir.Expr{Kind: ir.Await, A: int32(c.id)}
		group = preferring(group, func(fn *value) bool { return fn.kind != function || fn.decl().Is(ir.Async) == awaited })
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
	if !best.any(func(fn *value) bool { return fn.hasVariadic() }) { // the fewest defaults win
		fewest := len(slices.MinFunc(best, func(a, b *value) int { return len(a.passedParameters()) - len(b.passedParameters()) }).passedParameters())
		best = best.filter(func(fn *value) bool { return len(fn.passedParameters()) == fewest })
	}
	specific := best.filter(func(fn *value) bool {
		return !best.any(func(other *value) bool { return other != fn && !e.narrower(fn, other) })
	})
	known := !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return len(e.eval(c.file, arg)) == 0 })
	variants := !best.any(func(fn *value) bool { return !e.overrides(fn, best[0]) })
	if variants && best[0].file.rules.Overloading { // one function, written for several builds or qualifiers
		return best
	}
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
	total, spread := 0, fn.hasVariadic()
	for arg, i := range fn.matched(c) {
		if i < 0 {
			continue
		}
		want := e.typeOf(fn.file, params[i].Type)
		if fn.file.rules.StaticTypes || want.any(func(t *value) bool { return t.kind == typeParam }) { // otherwise only its outer form counts
			want = e.substitute(want, e.environmentOf(fn, nil))
		}
		if name := c.file.impliedMember(arg); name != "" {
			total += e.costOfImplied(want, name)
			continue
		}
		have := e.eval(c.file, arg)
		cost := e.cost(want, have)
		if params[i].Flags&ir.Variadic != 0 && len(have) > 0 && len(c.arguments()) == len(params) {
			if whole := e.cost(e.gathered(fn.file, &params[i], want), have); whole < costMisfit {
				cost, spread = whole, false
			}
		}
		total += cost
	}
	if spread && params[len(params)-1].Type != 0 {
		total += costVariadic
	} else if spread { // it takes anything, which is likelier than a library's type that may not fit
		total += costUnsure - 1
	}
	if fn.is(extending) {
		total += e.cost(e.typeOf(fn.file, params[0].Type), set{fn.recv})
	}
	if fn.file.rules.GenericArity && len(fn.args) != len(e.typeParameters(fn.sym)) {
		total += 1 + costMisfit*isOne(len(fn.args) > 0)
	}
	return total
}

func (fn *value) hasVariadic() bool {
	params := fn.file.ParamsOf(fn.id)
	return len(params) > 0 && params[len(params)-1].Flags&ir.Variadic != 0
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
		if a.file.label(as[i]) != b.file.label(bs[i]) || (as[i].Flags^bs[i].Flags)&ir.Variadic != 0 && !a.file.rules.FunctionalInterfaces {
			return false
		}
		x := e.substitute(e.typeOf(a.file, as[i].Type), environment{bindings: a.env})
		y := e.substitute(e.typeOf(b.file, bs[i].Type), environment{bindings: b.env})
		if len(x) == 0 || len(y) == 0 {
			continue
		}
		erased := func(v, other *value) bool {
			return v.kind == typeParam && (other.kind == typeParam || other.isBuiltin(a.file.rules.Top) || e.bounds(v).any(func(bound *value) bool { return sameType(bound, other) }))
		}
		if e.differ(x[0], y[0], 0) && !erased(x[0], y[0]) && !erased(y[0], x[0]) {
			return false
		}
	}
	return true
}

// differ reports whether two types are known not to be one.
func (e *evaluator) differ(a, b *value, depth int) bool {
	if depth > 0 && (a.kind == typeParam || b.kind == typeParam) || depth > maxDepth {
		return false
	}
	as, bs := a.args, b.args
	if a.kind == function && b.kind == function {
		if as, bs = e.signatureTypes(a), e.signatureTypes(b); len(as) != len(bs) {
			return true
		}
	} else if !sameType(a, b) && (a.kind != tuple || b.kind != tuple) {
		return true
	}
	for i := range min(len(as), len(bs)) {
		if len(as[i]) == 1 && len(bs[i]) == 1 && e.differ(as[i][0], bs[i][0], depth+1) {
			return true
		}
	}
	return false
}

// signatureTypes returns the declared types of a function's parameters, then of its result.
func (e *evaluator) signatureTypes(fn *value) []set {
	env := e.environmentOf(fn, nil)
	var types []set
	for _, p := range fn.passedParameters() {
		types = append(types, e.substitute(e.typeOf(fn.file, p.Type), env))
	}
	return append(types, e.substitute(e.typeOf(fn.file, fn.decl().Type), env))
}
