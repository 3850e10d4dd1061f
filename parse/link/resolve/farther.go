package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fits reports whether a call can be a call of v.
func (e *overloads) fits(v *value.Value, c call) bool {
	return e.calls.callables(v).Any(func(fn *value.Value) bool {
		if fn.Kind == value.External {
			return v.Kind != value.Instance
		}
		return fn.Kind != value.Function || takes(fn, c) && e.callCost(fn, c) < costMisfit
	})
}

// fitting returns a filter for the meanings of a name that a call can be a call of.
func (e *overloads) fitting(c call, typeArguments func(value.Set) value.Set) filter {
	return func(level value.Set) value.Set {
		found := typeArguments(e.types.concrete(e.readGetters(level))).Filter(func(v *value.Value) bool {
			lacksReceiver := v.Kind == value.Function && c.File.Rules.ImplicitReceivers && v.IsExtension() && !v.Is(value.Extending)
			return !lacksReceiver && e.fits(v, c)
		})
		if len(found) == 0 {
			return nil
		}
		return markOverloads(found)
	}
}

// openCallee returns what the callee of a call means where a name or a member that
// does not fit gives way to one farther off, or to an extension function.
//
//	class Log { fun write(n: Int) { write("n") } }  // means the function below
//	fun write(text: String) {}
func (e *overloads) openCallee(c call, usual value.Set) value.Set {
	f, id := c.File, c.File.Plain(c.expr().X())
	typeArguments := func(s value.Set) value.Set { return s }
	if x := f.Exprs[id]; x.Kind == ir.Apply {
		id, typeArguments = f.Plain(x.X()), func(s value.Set) value.Set { return e.types.apply(f, s, f.List(x.Items())) }
	}
	accept := e.fitting(c, typeArguments)
	var found value.Set
	switch x := f.Exprs[id]; {
	case x.Kind == ir.Name && f.Rules.OpenOverloads:
		found = e.names.search(f, ir.Str(x.A), use{scope: ir.ScopeID(x.B), at: id}, callSpace, accept)
	case x.Kind == ir.Member && f.Rules.ExtensionFunctions && !usual.Any(func(v *value.Value) bool { return v.Kind != value.External && e.fits(v, c) }):
		found = accept.apply(usableAs(e.members.extensions(f, ir.Str(x.B), useOf(f, c.ID), e.eval(f, x.X())), callSpace))
		if len(found) == 0 && !usual.Any(isInside) {
			found = e.members.attachedAnyway(f, x, useOf(f, c.ID), usual)
		}
	}
	if x := f.Exprs[id]; len(found) == 0 && x.Kind == ir.Name && f.Rules.ArgumentNamespaces && !usual.Any(isDefinition) {
		found = e.byArguments(c, f.Str(ir.Str(x.A)))
	}
	if len(found) == 0 {
		return usual
	}
	return found
}

// byArguments seeks a function in the namespaces of the types of a call's arguments.
//
//	namespace geo { struct Point {}; void draw(Point); }
//	draw(point);  // geo::draw
func (e *overloads) byArguments(c call, name string) value.Set {
	var found value.Set
	for _, v := range e.unionOf(c.File, c.expr().Items(), e.eval).Filter((*value.Value).IsOurs) {
		found = found.Union(e.names.inUnit(v.File.UnitAround(v.Decl().Scope), nil, name, callSpace))
	}
	return found
}
