package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// self returns the receiver in a scope.
func (e *types) self(f *index.File, scope ir.ScopeID) value.Set {
	if f.Rules.ImplicitReceivers {
		if found := e.implicitReceiver(f, scope); found != nil {
			return found
		}
	}
	method, _ := f.Enclosing(scope)
	d := &f.Decls[method]
	if d.Is(ir.Static) && d.Owner != 0 && !f.Rules.FixedMembers {
		return e.eval(f, d.Owner)
	}
	if d.Is(ir.Static) || method == 0 && f.Rules.SeparateStatics {
		return value.ClassesOf(e.selfType(f, scope))
	}
	return e.selfType(f, scope)
}

func (e *types) selfType(f *index.File, scope ir.ScopeID) value.Set {
	method, owner := f.Enclosing(scope)
	s := index.Def{File: f, ID: owner}
	if owner == 0 {
		s.ID = method
	}
	switch d := s.Decl(); {
	case d.Kind == ir.Function && d.Owner == 0 && s.ID != 0 && e.receiverOf(s) != nil:
		return e.receiverOf(s)
	case d.Owner != 0 && !d.Is(ir.Partial):
		return e.typeOf(f, d.Owner).With(value.Self, 0)
	case s.ID == 0 || d.Kind == ir.Function && d.Is(ir.Anonymous):
		return nil
	}
	return e.plain.With(e.ownInstance(e.view.Main(s)), value.Self, 0).Alone()
}

// receiverOf returns the receiver that a function declares, or that its place expects it to have.
func (e *types) receiverOf(fn index.Def) value.Set {
	if fn.IsExtension() {
		return value.Present(e.calls.argument(fn, 0))
	}
	if !fn.Decl().Is(ir.Anonymous | ir.Unbound) {
		return nil
	}
	var found value.Set
	for _, want := range e.expectedSignatures(fn) {
		if params := want.File.ParamsOf(want.ID); want.IsSignature() && len(params) > 0 && params[0].Flags&ir.Receiver != 0 {
			found = value.Present(found.Union(e.substitute(e.typeOf(want.File, params[0].Type), e.environmentOf(want, want.Recv))))
		}
	}
	if e.flows.carries(found) {
		found = found.Add(value.Seal(value.Value{Kind: value.Flowing, Def: fn, Position: value.ReceiverSlot}))
	}
	return found
}

// implicitReceiver returns the receiver of the nearest function around a scope that
// has one, short of the method that gives the scope its Self.
//
//	fun render() { buildString { append("x") } }  // a StringBuilder
func (e *types) implicitReceiver(f *index.File, scope ir.ScopeID) value.Set {
	for s := (index.Def{File: f, ID: f.Scopes[scope].Decl}); s.Decl().Kind == ir.Function; s = s.Parent() {
		if found := e.receiverOf(s); found != nil || s.IsMember() {
			return found
		}
	}
	return nil
}
