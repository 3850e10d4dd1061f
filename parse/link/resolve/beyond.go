package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// outside is what a name denotes that is surely no declaration of the repository.
func outside(name string) value.Set { return value.One(value.Value{Kind: value.External, Name: name}) }

func isInside(v *value.Value) bool { return !v.IsOutside() }

// beyondOurs settles a Member that was found in nothing of ours, where types are fixed. It is a
// library's, unless the library may have handed back a value that it was given.
//
//	request.Method         // of a struct that embeds a library's: outside
//	lo.First(orders).Note  // unknown
//	guard.save()           // of a library's guard of one of ours: unknown
func (e *Evaluator) beyondOurs(f *index.File, id ir.ExprID, found value.Set) value.Set {
	x, name := f.Exprs[id], f.LastName(id)
	receivers := e.types.concrete(e.eval(f, x.X()))
	isInstance := func(v *value.Value) bool { return v.Kind == value.Instance }
	switch {
	case len(receivers) == 0:
	case f.Rules.DerefMember != "" && receivers.Any(func(v *value.Value) bool { return v.Kind == value.Foreign && v.HoldsOurs() }):
		return nil
	case !f.Rules.ClosedLibraries:
	case len(receivers.Filter(isInstance)) == len(receivers):
		if receivers.Any(func(v *value.Value) bool { return e.types.ancestry(v.Def).Any((*value.Value).IsOutside) }) {
			return outside(name)
		}
	case e.mayBeHandedBack(f, x.X(), maxSteps):
		return nil
	default:
		return found.With(0, value.Inferred)
	}
	return found
}

// maxSteps bounds how far back mayBeHandedBack follows a value. Past it, the value may be.
const maxSteps = 32

// mayBeHandedBack reports whether a library's value comes of a function that was given a type, a
// value or a function of ours. That function may be generic, though a method cannot be.
func (e *Evaluator) mayBeHandedBack(f *index.File, id ir.ExprID, steps int) bool {
	isOurs := func(arg ir.ExprID) bool {
		return e.types.concrete(e.eval(f, arg)).Any(func(v *value.Value) bool { return v.IsOurs() || v.HoldsOurs() || v.Kind == value.Function })
	}
	if steps == 0 {
		return true
	} else if !e.eval(f, id).Any(func(v *value.Value) bool { return v.Kind == value.External || v.Kind == value.Foreign }) {
		return false
	}
	switch x := f.Exprs[f.Plain(id)]; x.Kind {
	case ir.Name:
		for _, v := range e.resolve(f, f.Plain(id), symbolSpace) {
			if v.Kind == value.Variable && v.File.AllBinds[v.Position].Type == 0 {
				return e.mayBeHandedBack(v.File, v.File.AllBinds[v.Position].Value, steps-1)
			}
		}
	case ir.Call:
		isFunction := e.eval(f, x.X()).Any(func(v *value.Value) bool { return v.Kind == value.External && v.Recv == nil })
		return isFunction && slices.ContainsFunc(f.List(x.Items()), isOurs) || e.mayBeHandedBack(f, x.X(), steps-1)
	case ir.Index:
		return e.eval(f, x.Y()).Any(func(v *value.Value) bool { return v.Kind == value.Class && v.IsOurs() }) || e.mayBeHandedBack(f, x.X(), steps-1)
	case ir.Member, ir.Part, ir.Elem, ir.Key, ir.Unary, ir.Spread, ir.Apply:
		return e.mayBeHandedBack(f, x.X(), steps-1)
	}
	return false
}
