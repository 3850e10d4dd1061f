package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// takesByPrototype reports whether a function takes a call by the defaults that only its prototype shows.
//
//	string show(double value, int digits = 17);  // show.h
//	string show(double value, int digits) { … }  // show.cc: show(0.5) runs it
func (e *overloads) takesByPrototype(fn *value.Value, c call) bool {
	params := fn.File.ParamsOf(fn.ID)
	if !fn.File.Rules.TextualInclusion || fn.File.Prelude || fn.IsMember() || len(params) <= len(c.arguments()) {
		return false
	}
	name, unit := fn.Def.Name(), fn.File.UnitAround(fn.Decl().Scope)
	var holders []index.Def
	for _, row := range e.view.Listed(index.Listing{Kind: index.NamespacesBinding, Owner: unit, Name: name}, nil) {
		holders = append(holders, row.Def)
	}
	_, binders := e.view.Binders(unit, name)
	for _, f := range binders {
		e.view.Touch(f)
		holders = append(holders, index.Def{File: f})
	}
	return slices.ContainsFunc(upTo(&e.cells, holders, maxOverloads, value.TooManyDeclarations), func(holder index.Def) bool {
		return slices.ContainsFunc(e.view.Member(holder, name), func(en index.Entry) bool {
			b := &holder.File.AllBinds[en.Bind]
			if b.Kind != ir.Define || b.Flags&ir.Stub == 0 {
				return false
			}
			stub := e.eval(holder.File, b.Value)[0]
			return stub.Kind == value.Function && takes(stub, c) && e.overrides(stub, fn)
		})
	})
}
