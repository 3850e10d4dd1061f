package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// visibleMember is declaredMember, with properties and accessor methods standing
// for each other between the languages that spell them differently.
func (e *members) visibleMember(v, self *value.Value, name string, sp space) value.Set {
	found := e.declaredMember(v, self, name, sp)
	switch reads := e.view.File.Rules.AccessorNames; {
	case name == "":
	case reads && sp.isValue():
		if accessors := e.accessorsOf(v, self, name); accessors != nil {
			return accessors
		}
	case !reads && (sp == callSpace || sp == symbolSpace) && found == nil:
		return e.propertyOf(v, self, name, sp)
	}
	return found
}

// accessorsOf returns the methods that get and set a property, as getters.
//
//	String getName() { … }  // User.java
//	user.name               // Main.kt: runs getName
func (e *members) accessorsOf(v, self *value.Value, property string) value.Set {
	getter, setter := index.AccessorNames(property)
	taking := func(name string, arguments int) value.Set {
		return e.declaredMember(v, self, name, callSpace).Filter(func(m *value.Value) bool {
			return value.IsMethod(m) && !m.File.Rules.AccessorNames && len(m.PassedParameters()) == arguments
		}).With(value.ViaGetter, value.Overloaded)
	}
	if found := taking(getter, 0); len(found) > 0 {
		return found.Union(taking(setter, 1))
	}
	return nil
}

// propertyOf returns the property that a call of an accessor method means.
//
//	class User(val name: String)  // User.kt
//	user.getName();               // Main.java: reads name
func (e *members) propertyOf(v, self *value.Value, accessor string, sp space) value.Set {
	properties, sets := index.PropertyNames(accessor), strings.HasPrefix(accessor, "set")
	if properties == nil || !e.types.ancestry(v.Def).Any(func(a *value.Value) bool { return a.Kind == value.Instance && a.File.Rules.AccessorNames }) {
		return nil
	}
	if sp == callSpace {
		sp = valueSpace
	}
	var found value.Set
	for i := 0; i < len(properties) && found == nil; i++ {
		found = e.declaredMember(v, self, properties[i], sp)
	}
	if sp == symbolSpace {
		return found
	}
	if written := found.Filter(func(m *value.Value) bool { return m.Is(value.ViaGetter) && m.IsSetter() == sets }); len(written) > 0 {
		return written.With(0, value.ViaGetter)
	}
	if found == nil {
		return nil
	}
	return value.One(value.Value{Kind: value.Tuple, Flags: value.Accessed, Args: []value.Set{e.readGetters(found)}})
}

// accessorsRun keeps, of a member's accessors, those that one use of it runs: the getter for
// `x.p`, the setter for `x.p = 1`, and both for `x.p += 1`.
func accessorsRun(f *index.File, members value.Set, id ir.ExprID) value.Set {
	isSetter := func(v *value.Value) bool { return v.Is(value.ViaGetter) && v.IsSetter() }
	if !members.Any(isSetter) {
		return members
	}
	store := f.StoreTo(id)
	assigned := store != nil || f.Exprs[id].Kind == ir.Name && slices.ContainsFunc(f.Named(ir.Str(f.Exprs[id].A)), func(en index.Entry) bool {
		return f.AllBinds[en.Bind].Kind == ir.Assign && f.AllBinds[en.Bind].Scope == ir.ScopeID(f.Exprs[id].B)
	})
	switch {
	case !assigned:
		return members.Filter(func(v *value.Value) bool { return !isSetter(v) })
	case store == nil || store.Value == 0 || store.Op != ir.NoOp: // it may be read too, as by `+=`
		return members
	}
	return members.Filter(isSetter)
}
