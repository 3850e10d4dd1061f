package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// spellsBase reports whether a name is written in a base of s. It cannot be sought in the
// ancestry of s, which waits for it.
func spellsBase(s index.Def, name ir.ExprID) bool { return spellsAny(s.File, s.Decl().Bases, name) }

func spellsAny(f *index.File, types ir.List, name ir.ExprID) bool {
	for _, id := range f.List(types) {
		for id > name {
			switch x := f.Exprs[id]; {
			case x.Kind == ir.Apply && spellsAny(f, x.Items(), name):
				return true
			case x.Kind == ir.Apply || x.Kind == ir.Meta || x.Kind == ir.Path || x.Kind == ir.Member:
				id = x.X()
			default:
				id = 0
			}
		}
		if id == name && id != 0 {
			return true
		}
	}
	return false
}

// nested returns the members of a name that some types declare themselves, or nil.
func (e *members) nested(types value.Set, name string, sp space) (found value.Set) {
	for _, t := range types {
		if t.Kind != value.Instance && t.Kind != value.Class {
			continue
		}
		if own := e.nestedIn(t, name, sp); own != nil {
			found = value.Present(found.Union(e.bindTo(own, t, t)))
		}
	}
	return found
}

func (e *members) nestedIn(t *value.Value, name string, sp space) value.Set {
	return e.cells.Get(nestedByName+memo.Topic(sp), index.Mix(index.Mix(t.Key(), index.HashOf(name)), uint64(t.Kind)), func() value.Set {
		return e.inherited(e.types.ownInstance(t.Def).Alone(), 0, name, sp, t.Kind == value.Class)
	})
}

// inEarlierBases seeks a name that is written in a base of s in the bases that s already has.
//
//	class Disk < Store
//	  include Cache  # Store::Cache, unless the code around declares a Cache
//	end
func (e *members) inEarlierBases(s index.Def, at ir.ExprID, name string, sp space) value.Set {
	for _, part := range slices.Compact([]index.Def{s, e.view.Main(s)}) {
		for _, base := range part.File.List(part.Decl().Bases) {
			if part == s && base >= at || part.File.Exprs[base].Kind == ir.Meta {
				continue
			}
			for _, t := range e.types.typeOf(part.File, base) {
				if t.Kind != value.Instance {
					continue
				}
				if found := e.declaredMember(t, t, name, sp); found != nil {
					return found
				}
			}
		}
	}
	return nil
}
