package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fromWildcards seeks a name in what a scope imports wholesale. Later imports win, but for one
// of which nothing is known: it may only have imported the name back from here.
//
//	from a import *; from b import *; f()  # b.f, if b has one
func (e *names) fromWildcards(f *index.File, scope ir.ScopeID, name string, sp space, accept filter) value.Set {
	if name == f.Rules.DefaultExport || name == ir.WholeModule {
		return nil
	}
	if scope == 0 && f.Rules.TextualInclusion && !f.Prelude {
		return e.fromIncluded(f, name, sp, accept)
	}
	var weak value.Set
	for _, row := range e.view.Wildcards(f, scope, name) {
		for _, from := range e.wildcardSources(f, f.Wildcards[row]) {
			if found := accept.apply(e.offered(from, name, sp)); found != nil && !onlyPrototypes(found) && (len(found) > 0 || !f.Rules.Reexports) {
				return found
			} else if found != nil {
				weak = weak.Union(found)
			}
		}
	}
	return weak
}

func (e *names) wildcardSources(f *index.File, w ir.Wildcard) value.Set {
	return e.cells.Get(typeOfExpr, ^index.ExprKey(f, w.From), func() value.Set { return e.resolve(f, w.From, typeSpace) })
}

func (e *names) offered(from *value.Value, name string, sp space) value.Set {
	return e.cells.Get(exportedByName+memo.Topic(sp), index.Mix(from.Hash, index.HashOf(name)), func() value.Set { return e.offeredBy(from, name, sp) })
}

// offeredBy returns what a wildcard import of from brings in under a name.
func (e *names) offeredBy(from *value.Value, name string, sp space) value.Set {
	switch {
	case from.Kind == value.External:
		if f := e.view.Prelude(from.Name); f != nil && !f.Rules.Reexports && !f.Rules.TextualInclusion { // its imports are its own
			return e.variable(f, e.view.Bound(f, f.Exports, name), use{}, sp)
		} else if f != nil {
			return e.inFile(f, name, sp)
		}
	case from.Kind == value.Module && from.File != nil:
		return e.inFile(from.File, name, sp)
	case from.Kind == value.Module:
		found := e.inUnit(from.Name, nil, name, sp)
		if only := e.view.Unit(from.Name).Only(); found != nil && only != nil && !only.OffersWholesale(name) {
			return nil
		}
		return found
	case from.Kind == value.Class || from.Kind == value.Instance:
		return e.members.declaredMember(from, from, name, sp)
	}
	return nil
}
