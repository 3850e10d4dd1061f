package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// labelled returns the parameter, from next on, that takes an argument by its label,
// and where the search for the following argument starts.
func (fn *value) labelled(f *file, arg ir.Expr, next int, last bool) (position, following int) {
	params := fn.file.ParamsOf(fn.id)
	label, trailing := "", arg.Kind == ir.Pair && arg.A == 0
	if arg.Kind == ir.Pair {
		label = f.keyText(arg.X())
	} else if next > fn.skippedParameters() && params[next-1].Flags&ir.Variadic != 0 {
		return next - 1, next
	}
	isRequired := func(p ir.Param) bool { return p.Flags&(ir.Omittable|ir.Variadic) == 0 }
	if i := slices.IndexFunc(params[min(next, len(params)):], isRequired); trailing && last && i >= 0 {
		return next + i, next + i + 1
	}
	for i := next; i < len(params); i++ {
		required := isRequired(params[i])
		switch {
		case trailing && (required || i == len(params)-1 || fn.file.Exprs[params[i].Type].Kind == ir.Declared),
			!trailing && fn.file.label(params[i]) == label:
			return i, i + 1
		case required && !fn.file.prelude:
			return -1, next
		}
	}
	return -1, next
}

func (f *file) label(p ir.Param) string {
	if !f.rules.Labels || p.Flags&ir.KeywordOnly == 0 {
		return ""
	}
	return f.Str(p.Name)
}

// rightlyLabelled replaces the callees that cannot take the labels of a call by what
// it must then mean: a library's member, or the constructor that a type has unwritten.
func (e *evaluator) rightlyLabelled(callees set, c call) set {
	takes := func(fn *value) bool {
		return fn.kind != function || fn.file.prelude || fn.is(indirect) || fn.isSignature() || fn.takes(c)
	}
	if callees.any(takes) {
		return callees.filter(takes)
	}
	return callees.flatMap(func(fn *value) set {
		switch {
		case fn.is(constructs):
			return set{fn.recv}
		case fn.recv == nil:
			return one(value{kind: external, name: fn.sym.name(), flags: loose})
		case fn.recv.kind == instance || fn.recv.kind == class:
			return e.undeclaredMember(fn.recv, fn.recv, fn.sym.name(), callSpace)
		}
		return e.externalMember(fn.recv, fn.sym.name())
	})
}

// addedConstructors returns those that Extensions give a library's type and that take
// a call, or else the callee as it is.
func (e *evaluator) addedConstructors(callee *value, c call) set {
	var found set
	if callee.kind == external && callee.recv == nil {
		for _, a := range e.attached(callee, "") {
			for _, id := range a.declaredIn(a.file.constructors) {
				found = append(found, seal(value{kind: function, sym: sym{a.file, id}, recv: callee, flags: constructs | overloaded}))
			}
		}
	}
	if found = found.filter(func(fn *value) bool { return fn.takes(c) }); len(found) == 0 {
		return set{callee}
	}
	return found
}
