package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// visibleMember is declaredMember, with properties and accessor methods standing
// for each other between the languages that spell them differently.
func (e *evaluator) visibleMember(v, self *value, name string, sp space) set {
	found := e.declaredMember(v, self, name, sp)
	switch reads := e.pass.file.rules.AccessorNames; {
	case name == "":
	case reads && sp == valueSpace:
		if accessors := e.accessorsOf(v, self, name); accessors != nil {
			return accessors
		}
	case !reads && sp == callSpace && found == nil:
		return e.propertyOf(v, self, name)
	}
	return found
}

// accessorsOf returns the methods that get and set a property, as getters.
func (e *evaluator) accessorsOf(v, self *value, property string) set {
	capitalised := strings.ToUpper(property[:1]) + property[1:]
	getter, setter := "get"+capitalised, "set"+capitalised
	if rest, ok := strings.CutPrefix(property, "is"); ok && isTypeName(rest) {
		getter, setter = property, "set"+rest
	}
	taking := func(name string, arguments int) set {
		return e.declaredMember(v, self, name, callSpace).filter(func(m *value) bool {
			return isMethod(m) && !m.file.rules.AccessorNames && len(m.passedParameters()) == arguments
		}).with(viaGetter, overloaded)
	}
	if found := taking(getter, 0); len(found) > 0 {
		return found.union(taking(setter, 1))
	}
	return nil
}

// propertyOf returns the property that a call of an accessor method means.
func (e *evaluator) propertyOf(v, self *value, accessor string) set {
	property, sets := accessor, strings.HasPrefix(accessor, "set")
	if len(accessor) > 3 && (sets || strings.HasPrefix(accessor, "get")) {
		property = strings.ToLower(accessor[3:4]) + accessor[4:]
	} else if !strings.HasPrefix(accessor, "is") {
		return nil
	}
	if !e.ancestry(v.sym).any(func(a *value) bool { return a.kind == instance && a.file.rules.AccessorNames }) {
		return nil
	}
	found := e.declaredMember(v, self, property, valueSpace)
	if written := found.filter(func(m *value) bool { return m.is(viaGetter) && m.isSetter() == sets }); len(written) > 0 {
		return written.with(0, viaGetter)
	}
	if found == nil {
		return nil
	}
	return one(value{kind: tuple, flags: accessed, args: []set{e.readGetters(found)}})
}

// isSetter reports whether an accessor is the one that assigning its member runs.
func (v *value) isSetter() bool {
	return v.decl().Is(ir.Setter) || !v.decl().Is(ir.Getter) && len(v.passedParameters()) == 1
}

// accessorsRun keeps, of a member's accessors, those that one use of it runs.
func (f *file) accessorsRun(members set, id ir.ExprID) set {
	isSetter := func(v *value) bool { return v.is(viaGetter) && v.isSetter() }
	if !members.any(isSetter) {
		return members
	}
	i := slices.IndexFunc(f.Stores, func(s ir.Store) bool { return s.Target == id })
	assigned := i >= 0 || f.Exprs[id].Kind == ir.Name && slices.ContainsFunc(f.group(ir.Str(f.Exprs[id].A)), func(en entry) bool {
		return f.binds[en.bind].Kind == ir.Assign && f.binds[en.bind].Scope == ir.ScopeID(f.Exprs[id].B)
	})
	switch {
	case !assigned:
		return members.filter(func(v *value) bool { return !isSetter(v) })
	case i < 0 || f.Stores[i].Value == 0 || f.Stores[i].Op != ir.NoOp || f.Exprs[f.Stores[i].Value].Kind == ir.Binary: // it may be read too, as by `+=`
		return members
	}
	return members.filter(isSetter)
}
