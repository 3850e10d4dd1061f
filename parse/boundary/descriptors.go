package boundary

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// A descriptor in a class's field gives another value when that is read, and only its library knows which types are
// descriptors. So a need says whether its receiver comes from such a field, and a descriptor's members refuse those that do.
//
//	class Manager: names = traitlets.Dict()
//	manager.names.get(1) # not Dict.get

// isDescriptor reports whether a holder, or a base of it, has the member that makes one.
func (c *catalog) isDescriptor(holder index.Def) bool {
	name := holder.File.Rules.DescriptorMember
	return name != "" && holder.ID != 0 && slices.ContainsFunc(append([]index.Def{holder}, c.entries[holder].bases...), func(d index.Def) bool {
		return c.entries[d] != nil && slices.ContainsFunc(c.entries[d].members, func(m member) bool { return m.Name == name })
	})
}

// isOnClassField reports whether a site takes a member of what it reads from a field that the body of a class gives its value.
func isOnClassField(r resolve.Resolver, at index.Expr) bool {
	const mostVariables = 3
	f := at.File
	e := f.Exprs[f.Plain(at.ID)]
	if e.Kind == ir.Call {
		e = f.Exprs[f.Plain(e.X())]
	}
	return f.Rules.DescriptorMember != "" && e.Kind == ir.Member && readsClassField(r, f, e.X(), mostVariables)
}

// readsClassField looks through some variables.
func readsClassField(r resolve.Resolver, f *index.File, id ir.ExprID, variables int) bool {
	switch e := f.Exprs[f.Plain(id)]; {
	case e.Kind == ir.Name && variables > 0:
		return slices.ContainsFunc(f.EntriesOf(e), func(en index.Entry) bool { return readsClassField(r, f, f.AllBinds[en.Bind].Value, variables-1) })
	case e.Kind == ir.Member:
		return slices.ContainsFunc(r.Denotes(index.Expr{File: f, ID: id}).Items, func(s index.Symbol) bool {
			owner := s.Def
			return owner.File != nil && owner.ID != 0 && s.Kind() != index.ModuleSymbol && s.Kind() != index.TypeSymbol &&
				slices.ContainsFunc(owner.File.Bound(owner.Decl().Body, f.LastName(id)), func(en index.Entry) bool {
					return int(en.Bind) < len(owner.File.Binds) && owner.File.Binds[en.Bind].Value != 0
				})
		})
	}
	return false
}
