package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// inScope leaves out, of the methods that a call finds in a type, those of a contract that is not in scope there.
// An exported one may have been imported under another name, so it gives way only to a rival. It is nil if none is left.
//
//	use crate::int::Widen;  n.as_u64()  // not the as_u64 of another crate's Widen
func (e *members) inScope(methods value.Set, f *index.File, scope ir.ScopeID) value.Set {
	isDoubtful := func(m *value.Value) bool {
		contract := e.contractOf(m)
		return contract != nil && (len(methods) > 1 || !contract.Decl().Is(ir.Exported)) && !e.seesContract(f, scope, contract.Def)
	}
	if !methods.Any(isDoubtful) {
		return methods
	}
	if seen := methods.Filter(func(m *value.Value) bool { return !isDoubtful(m) }); len(seen) > 0 {
		return seen
	}
	if exported := methods.Filter(func(m *value.Value) bool { return e.contractOf(m).Decl().Is(ir.Exported) }); len(exported) > 0 {
		return exported
	}
	return nil
}

// contractOf returns the contract of ours by which a type has a method, or nil. A bound needs no import, and has none.
func (e *members) contractOf(m *value.Value) *value.Value {
	if !value.IsMethod(m) || m.File.Prelude || m.Recv == nil || m.Recv.Kind == value.TypeParam || m.Recv.IsContract() {
		return nil
	}
	switch holder := m.Parent(); holder.Decl().Kind {
	case ir.Trait:
		return e.plain.Of(value.Instance, holder, 0)
	case ir.Extension:
		if bases := e.types.directBases(holder); len(bases) == 1 && bases[0].IsOurs() {
			return bases[0]
		}
	}
	return nil
}

func (e *members) seesContract(f *index.File, scope ir.ScopeID, contract index.Def) bool {
	has := func(found value.Set) bool {
		return found.Any(func(v *value.Value) bool { return v.Def == contract })
	}
	if _, around := f.Enclosing(scope); f == contract.File || around != 0 && has(e.types.directBases(index.Def{File: f, ID: around})) {
		return true
	}
	for ; ; scope = f.Scopes[scope].Parent {
		for _, name := range []string{contract.Name(), ir.Nameless + contract.Name()} {
			if has(e.names.variable(f, e.view.Bound(f, scope, name), use{}, typeSpace)) || f.HasWildcards(scope) && has(e.names.fromWildcards(f, scope, name, typeSpace, nil)) {
				return true
			}
		}
		if scope == 0 {
			return false
		}
	}
}
