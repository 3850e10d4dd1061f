package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// chooseOverloads keeps, of each group of overloads, the one that fits a call best.
// Those that it cannot tell apart are marked ambiguous.
func (e *overloads) chooseOverloads(callees value.Set, c call) value.Set {
	if !callees.Any(func(v *value.Value) bool { return v.Is(value.Overloaded) }) {
		return callees
	}
	var chosen value.Set
	rest := slices.Clone(callees)
	for len(rest) > 0 {
		first := rest[0]
		var group value.Set
		rest = slices.DeleteFunc(rest, func(v *value.Value) bool {
			together := v == first || v.Is(value.Overloaded) && first.Is(value.Overloaded) && sameName(v, first) &&
				(v.Recv == nil) == (first.Recv == nil) && (v.Recv == nil || v.Recv.Hash == first.Recv.Hash)
			if together {
				group = append(group, v)
			}
			return together
		})
		if group, known := e.byOwnership(group, c); known {
			chosen = chosen.Union(e.choose(group, c))
		} else {
			chosen = chosen.Union(group.With(value.Ambiguous|value.Inferred, 0))
		}
	}
	return chosen
}

func (e *overloads) choose(group value.Set, c call) value.Set {
	taking := value.Preferring(group, func(fn *value.Value) bool {
		return fn.Kind != value.Function || takes(fn, c) || len(group) > 1 && e.takesByPrototype(fn, c)
	})
	// A definition may have defaults that only a prototype shows which is not found.
	if len(taking) == len(group) || !group[0].File.Rules.Overloading || group[0].IsMember() ||
		taking.Any(func(fn *value.Value) bool { return e.callCost(fn, c) < costUnsure }) {
		group = taking
	} else {
		group = value.Preferring(group, func(fn *value.Value) bool { return len(fn.PassedParameters()) >= len(c.arguments()) || takes(fn, c) })
	}
	if c.File != nil && c.File.Rules.AsyncOverloads {
		awaited := c.File.IsAwaited(c.ID)
		group = value.Preferring(group, func(fn *value.Value) bool { return fn.Kind != value.Function || fn.Decl().Is(ir.Async) == awaited })
	}
	if len(group) == 1 {
		return group
	}
	var best value.Set
	lowest := math.MaxInt
	distinct := group[0].File.Rules.SimultaneousDeclarations // otherwise they are signatures of one function, tried in order
	for _, fn := range group {
		cost := e.callCost(fn, c)
		if !distinct && cost < costMisfit {
			return fn.Alone()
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
	if best[0].File.Prelude {
		return best
	}
	known := !slices.ContainsFunc(c.arguments(), func(arg ir.ExprID) bool { return e.isOpaque(e.eval(c.File, arg)) }) &&
		(!best[0].Is(value.Extending) || !e.isOpaque(best[0].Recv.Alone()))
	isRival := func(fn *value.Value) bool { return !known && !e.narrower(fn, best[0]) && !e.narrower(best[0], fn) }
	if !best.Any(func(fn *value.Value) bool { return fn.HasVariadic() || isRival(fn) }) { // the fewest defaults win
		fewest := len(slices.MinFunc(best, func(a, b *value.Value) int { return len(a.PassedParameters()) - len(b.PassedParameters()) }).PassedParameters())
		best = best.Filter(func(fn *value.Value) bool { return len(fn.PassedParameters()) == fewest })
	}
	specific := best.Filter(func(fn *value.Value) bool {
		return !best.Any(func(other *value.Value) bool { return other != fn && !e.narrower(fn, other) })
	})
	specific = value.Preferring(specific, func(fn *value.Value) bool { // its type arguments are narrower too
		return len(specific) > 1 && !specific.Any(func(other *value.Value) bool { return other != fn && e.costOfStandingFor(fn, other) >= costUnsure/4 })
	})
	variants := !best.Any(func(fn *value.Value) bool { return !e.overrides(fn, best[0]) })
	if variants && best[0].File.Rules.Overloading && (len(specific) != 1 || !known) { // one function, written for several builds or qualifiers
		return best
	}
	if best[0].File.Rules.Ownership && len(specific) != 1 {
		return e.amongExtensions(best, c)
	}
	if len(specific) > 0 && known {
		return specific[:1]
	}
	return best.With(value.Ambiguous, 0)
}

// isOpaque reports whether some values say nothing of their type.
func (e *overloads) isOpaque(values value.Set) bool {
	return !values.Any(func(v *value.Value) bool {
		return !e.mayBeOfAnyType(v) && (v.Kind != value.TypeParam || !v.File.Prelude)
	})
}

// orInherited returns, for some methods none of which takes the arguments of a call, the namesake that
// their class has from a library or that every type has.
//
//	override bool Equals(object other) => Equals(value, other)  // Object.Equals
func (e *overloads) orInherited(chosen value.Set, c call) value.Set {
	isOurMethod := func(fn *value.Value) bool {
		return value.IsMethod(fn) && !fn.File.Prelude && fn.IsMember() && !fn.Is(value.Extending|value.Constructs) && !fn.Decl().Is(ir.Stub) && fn.File.Rules.TypedSignatures
	}
	if len(chosen) == 0 || chosen.Any(func(fn *value.Value) bool { return !isOurMethod(fn) || takes(fn, c) }) {
		return chosen
	}
	self := e.types.ownInstance(chosen[0].Parent())
	if found := e.members.undeclaredMember(self, self, chosen[0].Def.Name(), callSpace); len(found) > 0 {
		return found.With(0, value.Loose)
	}
	return chosen
}

// takes reports whether a call has a fitting number of arguments for fn.
func takes(fn *value.Value, c call) bool {
	params := fn.File.ParamsOf(fn.ID)
	var given uint64
	for arg, i := range matched(fn, c) {
		if c.File.Exprs[arg].Kind == ir.Spread {
			return true
		} else if i < 0 {
			return false
		}
		given |= 1 << min(i, 63)
	}
	for i := fn.SkippedParameters(); i < min(len(params), 63); i++ {
		if given&(1<<i) == 0 && params[i].Flags&(ir.Omittable|ir.Variadic|ir.KeywordRest) == 0 {
			return false
		}
	}
	return true
}

func (e *overloads) callCost(fn *value.Value, c call) int {
	params := fn.File.ParamsOf(fn.ID)
	total, spread := 0, fn.HasVariadic()
	for arg, i := range matched(fn, c) {
		isSpread := c.File.Exprs[arg].Kind == ir.Spread
		if i < 0 {
			total += costMisfit * index.OneIf(isSpread && c.File.Rules.MarkedSpreads)
			continue
		}
		if fn.File.Rules.MarkedReferences {
			total += costOfPassing(params[i].Flags, c.File.Exprs[c.File.Unnamed(arg)])
		}
		want := e.types.typeOf(fn.File, params[i].Type)
		if fn.File.Rules.CheckedArguments || want.Any(func(t *value.Value) bool { return t.Kind == value.TypeParam }) { // otherwise only its outer form counts
			want = e.types.substitute(want, e.types.environmentOf(fn, nil))
		}
		if name := impliedMember(c.File, arg); name != "" {
			total += e.costOfImplied(want, name)
			continue
		}
		have := e.eval(c.File, arg)
		cost := e.cost(want, have)
		if fn.File.Rules.MarkedNullables && c.File.Exprs[c.File.Unnamed(arg)].Kind == ir.Scalar && refusesNull(fn.File, &params[i], want, have) {
			cost = costMisfit
		}
		mayBeWhole := len(c.arguments()) == len(params)-fn.SkippedParameters()
		if c.File.Rules.MarkedSpreads {
			mayBeWhole = c.File.Exprs[arg].Kind == ir.Pair
		}
		if params[i].Flags&ir.Variadic != 0 && len(have) > 0 && mayBeWhole {
			if whole := e.cost(e.calls.gathered(fn.File, &params[i], want), have); whole < costMisfit {
				cost, spread = whole, false
			}
		}
		total += cost
	}
	if spread && c.File != nil && c.File.Rules.MarkedSpreads && !fn.File.Prelude {
		total++
	} else if spread && params[len(params)-1].Type != 0 {
		total += costVariadic
	} else if spread { // it takes anything, which is likelier than a library's type that may not fit
		total += costUnsure - 1
	}
	if fn.Is(value.Extending) {
		total += e.cost(e.types.typeOf(fn.File, params[0].Type), fn.Recv.Alone())
	}
	return total + e.costOfTypeArguments(fn)
}

const passing = ir.ByReference | ir.MayBeByReference

// costOfPassing returns how well an argument fits a parameter by its mark. One that declares its variable has none.
func costOfPassing(p ir.ParamFlags, arg ir.Expr) int {
	switch isMarked := arg.Kind == ir.Unary && arg.Op == ir.AddressOf; {
	case (arg.Kind == ir.New || arg.Kind == ir.Cast) && arg.A == 0:
		return index.OneIf(p&ir.ByReference == 0)
	case isMarked && p&passing == 0, !isMarked && p&ir.ByReference != 0:
		return costMisfit
	}
	return index.OneIf(p&ir.MayBeByReference != 0)
}

func refusesNull(f *index.File, p *ir.Param, want, have value.Set) bool {
	return !f.Prelude && p.TypeText != 0 && len(have) == 1 && have[0].IsBuiltin(f.Rules.Null) && !strings.HasSuffix(f.Str(p.TypeText), "?") &&
		!want.Any(func(t *value.Value) bool { return t.Kind == value.TypeParam }) && f.Exprs[p.Type].Kind != ir.Declared
}

// costOfTypeArguments returns how well those that a call gives, or leaves out, fit a function.
//
//	Nodes(this Node n); Nodes<T>(this Block b);  // block.Nodes() is the first
func (e *overloads) costOfTypeArguments(fn *value.Value) int {
	rules, params := fn.File.Rules, e.types.typeParameters(fn.Def)
	isLeftOpen := func(t *value.Value) bool {
		return !slices.ContainsFunc(fn.File.ParamsOf(fn.ID), func(p ir.Param) bool { return mayMention(fn.File, p.Type, t.Decl().Name) })
	}
	switch {
	case len(fn.Args) == len(params):
	case rules.GenericArity && (len(fn.Args) > 0 || rules.TypeArgumentsFromArguments && !fn.File.Prelude && params.Any(isLeftOpen)):
		return 1 + costMisfit
	case rules.GenericArity:
		return 1
	case len(params) == 0 && rules.OpenOverloads && !fn.Is(value.Constructs) && !fn.File.Prelude:
		return costMisfit
	}
	return 0
}

// mayMention reports whether a type may have a name in it.
func mayMention(f *index.File, typ ir.ExprID, name ir.Str) bool {
	isIn := func(part ir.ExprID) bool { return mayMention(f, part, name) }
	switch x := f.Exprs[typ]; x.Kind {
	case ir.Name:
		return ir.Str(x.A) == name
	case ir.Builtin:
		return false
	case ir.Path:
		return isIn(x.X())
	case ir.Apply:
		return isIn(x.X()) || slices.ContainsFunc(f.List(x.Items()), isIn)
	}
	return true
}

// narrower reports whether every call that fits a also fits b.
func (e *overloads) narrower(a, b *value.Value) bool {
	return e.costOfStandingFor(a, b) < costBoxing
}

// costOfStandingFor returns the worst cost of passing a parameter of a, or its receiver, on to b.
func (e *overloads) costOfStandingFor(a, b *value.Value) (worst int) {
	as, bs := a.PassedParameters(), b.PassedParameters()
	if a.Is(value.Extending) && b.Is(value.Extending) {
		as, bs = a.File.ParamsOf(a.ID), b.File.ParamsOf(b.ID)
	}
	for i := range min(len(as), len(bs)) {
		worst = max(worst, e.cost(e.types.typeOf(b.File, bs[i].Type), e.types.typeOf(a.File, as[i].Type)))
	}
	return worst
}

// overrides reports whether one method takes the place of another of the same name.
func (e *overloads) overrides(a, b *value.Value) bool {
	if a.Kind != value.Function || b.Kind != value.Function {
		return false
	}
	as, bs := a.File.ParamsOf(a.ID), b.File.ParamsOf(b.ID)
	if !a.File.Rules.Overloading {
		return true
	} else if len(as) != len(bs) {
		return false
	}
	for i := range as {
		if a.File.Label(as[i]) != b.File.Label(bs[i]) || (as[i].Flags^bs[i].Flags)&(ir.Variadic|passing) != 0 {
			return false
		}
		x := e.types.substitute(e.types.typeOf(a.File, as[i].Type), value.Environment{Bindings: a.Env})
		y := e.types.substitute(e.types.typeOf(b.File, bs[i].Type), value.Environment{Bindings: b.Env})
		if len(x) == 0 || len(y) == 0 {
			continue
		}
		erased := func(v, other *value.Value) bool {
			return v.Kind == value.TypeParam && (other.Kind == value.TypeParam || other.IsBuiltin(a.File.Rules.Top) || e.types.bounds(v).Any(func(bound *value.Value) bool { return value.SameType(bound, other) }))
		}
		if e.differ(x[0], y[0], 0) && !erased(x[0], y[0]) && !erased(y[0], x[0]) {
			return false
		}
	}
	return true
}

// differ reports whether two types are known not to be one.
func (e *overloads) differ(a, b *value.Value, depth int) bool {
	if depth > 0 && (a.Kind == value.TypeParam || b.Kind == value.TypeParam) || depth > value.MaxDepth {
		return false
	}
	as, bs := a.Args, b.Args
	if a.Kind == value.Function && b.Kind == value.Function {
		if as, bs = e.signatureTypes(a), e.signatureTypes(b); len(as) != len(bs) {
			return true
		}
	} else if !value.SameType(a, b) && (a.Kind != value.Tuple || b.Kind != value.Tuple) {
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
func (e *overloads) signatureTypes(fn *value.Value) []value.Set {
	params := fn.PassedParameters()
	holder := e.cells.Get(typesOfSignature, fn.Hash, func() value.Set {
		env, types := e.types.environmentOf(fn, nil), make([]value.Set, 0, len(params)+1)
		for _, p := range params {
			types = append(types, e.types.substitute(e.types.typeOf(fn.File, p.Type), env))
		}
		return value.Set{{Args: append(types, e.types.substitute(e.types.typeOf(fn.File, fn.Decl().Type), env))}}
	})
	if holder == nil { // in a cycle, or past a bound
		return make([]value.Set, len(params)+1)
	}
	return holder[0].Args
}

// sameName reports whether two functions are called by one name, as all constructors are.
func sameName(a, b *value.Value) bool {
	if constructs := a.Decl().Is(ir.Constructor); constructs || b.Decl().Is(ir.Constructor) {
		return constructs == b.Decl().Is(ir.Constructor)
	}
	return a.Def.Name() == b.Def.Name()
}

// MayTake reports whether a declaration, were it the callee, could take the arguments of a call.
func MayTake(s index.Def, at index.Expr) bool {
	fn := value.Value{Kind: value.Function, Def: s, Recv: &value.Value{Kind: value.Instance}}
	return s.Decl().Kind != ir.Function || takes(&fn, call(at))
}
