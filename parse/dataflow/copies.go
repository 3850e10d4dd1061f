package dataflow

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// copiedBy returns the mapping whose items a store in a loop copies, each under its own key, or else zero.
//
//	foreach ($values as $key => $value) $_SESSION[$key] = $value;
//	for key, value in values.items(): session[key] = value
func copiedBy(f *index.File, s ir.Store) ir.ExprID {
	target := f.Exprs[s.Target]
	if target.Kind != ir.Index || s.Op != ir.NoOp {
		return 0
	}
	switch key, item := onlyValueOf(f, target.Y()), onlyValueOf(f, s.Value); {
	case key.Kind == ir.Key && item.Kind == ir.Elem && key.X() == item.X():
		return key.X()
	case key.Kind == ir.Part && item.Kind == ir.Part && key.X() == item.X() && key.B == 0 && item.B == 1 && f.Exprs[key.X()].Kind == ir.Elem:
		pairs := f.Exprs[key.X()].X()
		if call := f.Exprs[pairs]; call.Kind == ir.Call && len(f.List(call.Items())) == 1 {
			return f.List(call.Items())[0]
		} else if call.Kind == ir.Call {
			return receiverOf(f, pairs)
		}
	}
	return 0
}

// onlyValueOf returns what a name is given, if that happens in one place.
func onlyValueOf(f *index.File, id ir.ExprID) ir.Expr {
	if x := f.Exprs[f.Plain(id)]; x.Kind == ir.Name {
		if entries := f.EntriesOf(x); len(entries) == 1 {
			return f.Exprs[f.AllBinds[entries[0].Bind].Value]
		}
	}
	return ir.Expr{}
}
