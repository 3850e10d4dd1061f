package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// This file finds the plain functions that a scope lets be called as members: see ir.Builder.Attach.

// attachedFunctions returns those of a name that a scope has for some receivers. Those that a type
// only inherits come last. Of a library that is not in the repository, any name may be one.
func (e *members) attachedFunctions(f *index.File, name string, scope ir.ScopeID, receivers value.Set) (found value.Set) {
	if !f.Stateful {
		return nil
	}
	receivers = e.types.concrete(receivers)
	if receivers.Any(func(r *value.Value) bool {
		return r.Kind == value.Class || r.Kind == value.Module || r.Is(value.Super) || r.Kind == value.External && isTypeName(r.Name)
	}) {
		return nil
	}
	var exact value.Set
	add := func(holder *index.File, entries []index.Entry) {
		for _, en := range upTo(&e.cells, entries, maxOverloads, value.TooManyDeclarations) {
			b := &holder.AllBinds[en.Bind]
			wanted := e.types.typeOf(holder, b.Type)
			isWanted := len(wanted) == 0 || receivers.Any(func(r *value.Value) bool { return value.SameType(r, wanted[0]) })
			if !isWanted && receivers.Any(hasFirmType) {
				continue
			}
			functions := e.functionsIn(e.eval(holder, b.Value), name)
			if found = found.Union(functions); isWanted {
				exact = exact.Union(functions)
			}
		}
	}
	for _, r := range receivers.Filter((*value.Value).IsOurs) {
		add(r.File, e.view.Bound(r.File, 0, ir.AttachedEverywhere))
	}
	add(f, e.view.Bound(f, 0, ir.Attached))
	if _, owner := f.Enclosing(scope); owner != 0 {
		for _, a := range e.types.ancestry(index.Def{File: f, ID: owner}).Filter((*value.Value).IsOurs) {
			if add(a.File, e.view.Member(a.Def, ir.Attached)); exact.Any(value.IsDirectFunction) {
				break
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return found
}

// hasFirmType reports whether the type of a value is surely known. That of a number is not: arithmetic widens it.
func hasFirmType(v *value.Value) bool {
	return v.IsOurs() || v.Kind == value.Foreign && isTypeName(v.Name) || v.Kind == value.Instance && len(v.Args) > 0
}

// functionsIn returns those of a name among some functions, and among the members of some types.
func (e *members) functionsIn(sources value.Set, name string) value.Set {
	return sources.FlatMap(func(source *value.Value) value.Set {
		switch {
		case source.Kind == value.Class:
			return e.own(source.Def, name, callSpace).Filter(value.IsDirectFunction)
		case source.Kind == value.Function && source.Def.Name() == name:
			return e.declared(source.Def)
		case source.Kind == value.External && isTypeName(source.Name), isLibraryType(e.view.File, source):
			return e.externalMember(source, name)
		case source.Kind == value.External && index.LastSegment(source.Name) == name:
			return source.Alone()
		}
		return nil
	})
}

// attachedAnyway returns the attached functions that a member must mean, since its receiver has
// no such member, though they are not known to fit. Usual is what was found without them.
func (e *members) attachedAnyway(f *index.File, member ir.Expr, u use, usual value.Set) value.Set {
	if !f.Stateful {
		return nil
	}
	receivers := e.eval(f, member.X())
	if usual.Any(func(v *value.Value) bool {
		return v.Kind == value.Function || v.Recv != nil && v.Recv.Kind == value.Foreign
	}) {
		return nil
	}
	if ours := e.extensions(f, ir.Str(member.B), u, receivers).Filter(isInside); len(ours) > 0 {
		return ours
	}
	outside := e.attachedFunctions(f, f.Str(ir.Str(member.B)), u.scope, receivers).Filter(func(v *value.Value) bool { return v.Kind == value.External })
	if len(outside) == 0 || len(receivers) == 0 {
		return nil
	}
	return outside[:1]
}
