package value

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// SkippedParameters returns how many leading parameters a call of fn gives no argument for.
func (fn *Value) SkippedParameters() int {
	params := fn.File.ParamsOf(fn.ID)
	switch {
	case len(params) > 0 && fn.Is(Extending):
		return 1
	case len(params) == 0 || params[0].Flags&ir.Receiver == 0:
		return 0
	case fn.IsSignature() && params[0].Name == 0: // it only types the Self of a literal
		return 1
	case fn.IsExtension():
		return index.OneIf(fn.File.Rules.ImplicitReceivers)
	case fn.Recv == nil:
		return 0
	}
	throughType := fn.Recv.Kind == Class || fn.Recv.Kind == External || fn.Recv.Is(AsClass)
	if throughType && !fn.Is(Constructs) && !fn.Decl().Is(ir.Static) {
		return 0
	}
	return 1
}

// PassedParameters returns the parameters that a call of fn gives arguments for.
func (fn *Value) PassedParameters() []ir.Param {
	return fn.File.ParamsOf(fn.ID)[fn.SkippedParameters():]
}

// Accepts reports whether a function literal can be given that many arguments.
func (fn *Value) Accepts(arguments int) bool {
	params := fn.PassedParameters()
	return arguments <= len(params) && !slices.ContainsFunc(params[arguments:], func(p ir.Param) bool { return p.Flags&ir.Omittable == 0 })
}

// HasVariadic reports whether the last parameter of fn gathers arguments.
func (fn *Value) HasVariadic() bool {
	params := fn.File.ParamsOf(fn.ID)
	return len(params) > 0 && params[len(params)-1].Flags&ir.Variadic != 0
}
