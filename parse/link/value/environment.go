package value

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Binding says what a placeholder stands for: a type parameter, or with a position,
// the argument of an untyped parameter. The second makes `def same(x): return x`
// as precise as a generic function.
type Binding struct {
	index.Def
	Position int32
	To       Set
}

// TypeBinding is the Position of a Binding of a type parameter.
const TypeBinding = -1

// Environment is the bindings in force for a receiver or a call.
type Environment struct {
	Bindings []Binding
	Self     *Value
	Fixed    int // how many of the bindings inference must leave alone
}

// Find returns what a placeholder is bound to, or nil if it is not.
func (env *Environment) Find(s index.Def, position int32) Set {
	for _, b := range env.Bindings {
		if b.Def == s && b.Position == position {
			return Present(b.To)
		}
	}
	return nil
}

// Infer adds to what a type parameter is known to be, in its binding with a position.
func (env *Environment) Infer(param index.Def, position int32, to Set) {
	to = to.With(0, Exact)
	for i, b := range env.Bindings {
		if b.Def == param && b.Position == position {
			if i >= env.Fixed {
				env.Bindings[i].To = slices.Clip(b.To).Union(to)
			}
			return
		}
	}
	if len(to) > 0 {
		env.Bindings = append(slices.Clip(env.Bindings), Binding{param, position, to})
	}
}
