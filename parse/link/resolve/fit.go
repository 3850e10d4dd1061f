package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Fit is how the arguments of a call go to one callee of the repository.
type Fit struct {
	// Def is a function, or a class that has no constructor.
	Def index.Def
	// Signature has the parameters that Arguments counts. It is Def, or a prototype of that.
	Signature index.Def
	Arguments []Argument
	Suits     []Suitability // of each of Arguments
}

// Suitability says whether an argument has the type of its parameter.
type Suitability uint8

// The degrees of suitability.
const (
	MaySuit Suitability = iota // a type is not known
	Suits
	DoesNotSuit
)

func (r resolver) Fits(at index.Expr) (a Answer[Fit]) {
	r.ask(at)
	c := call(at)
	found := r.calls.callees(c)
	a.Confidence, a.Cut = leastSure(found), r.tasks.cutOf(found)
	for _, v := range found {
		t, ok := r.describe(v)
		if !ok || v.IsOutside() || v.Is(value.Wrapped) || v.Kind != value.Function && v.Kind != value.Class {
			continue
		}
		fit := Fit{Def: t.Def, Signature: v.Def, Arguments: r.calleeOf(v, t, c).Arguments}
		for _, arg := range fit.Arguments {
			fit.Suits = append(fit.Suits, r.suitability(v, c, arg))
		}
		a.Items = append(a.Items, fit)
	}
	return a
}

func (e *Evaluator) suitability(fn *value.Value, c call, arg Argument) Suitability {
	if arg.Parameter < 0 {
		return MaySuit
	}
	want := e.types.substitute(e.types.typeOf(fn.File, fn.File.ParamsOf(fn.ID)[arg.Parameter].Type), e.types.environmentOf(fn, nil))
	have := e.types.concrete(e.eval(c.File, c.File.Unnamed(arg.Expr)))
	if len(want) == 0 || len(have) == 0 || have.Any(func(v *value.Value) bool { return v.Kind == value.External || v.Is(value.Loose) }) {
		return MaySuit
	}
	switch cost := e.overloads.cost(want, have); {
	case cost >= costMisfit:
		return DoesNotSuit
	case cost == costUnsure || cost == costUnsure/4:
		return MaySuit
	}
	return Suits
}
