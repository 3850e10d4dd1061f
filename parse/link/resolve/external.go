package resolve

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// undeclaredMember returns a member that a library, or every type, may have.
//
//	class Api(requests.Session): …
//	Api().get(url)  # requests.Session.get
func (e *members) undeclaredMember(v, self *value.Value, name string, sp space) value.Set {
	rules := v.File.Rules
	if sp == symbolSpace && v.File.Prelude {
		if found := e.mirrored(v, name); found != nil {
			return found
		}
	}
	// What every object has is no constant of a module: `Minitest::Test`.
	isConstant := sp == typeSpace || sp.isValue() && rules.ReopenedTypes && v.Kind == value.Class && isTypeName(name)
	if rules.Top != "" && !isConstant {
		for _, top := range e.names.builtinInstance(rules.Top) {
			if top.Kind == value.Instance && top.Def != v.Def {
				if found := e.declaredMember(top, self, name, sp); found != nil && !e.isLibraryConstructor(v, found) {
					return found
				}
			}
		}
	}
	if sp != typeSpace && v.Kind == value.Instance {
		if item := e.declaredMember(v, v, ir.ItemField, valueSpace); item != nil && rules.IndexedMembers &&
			e.view.MemberCount(v.Def)-len(v.DeclaredIn(v.File.TypeParams)) <= 2 { // a record, whose members are its items
			if sp == symbolSpace {
				return value.Present(nil)
			}
			return item
		}
	}
	ancestry := e.types.ancestry(v.Def)
	libraries := ancestry.Filter(func(a *value.Value) bool { return a.IsOutside() && (a != ancestry[0] || !v.Is(value.Super)) })
	if len(libraries) == 0 {
		return nil
	}
	// A marker type or an added contract is unlikely to be the one that has it.
	likely := libraries.Filter(func(a *value.Value) bool {
		return !a.Is(value.Extended) && (a.Kind != value.Instance || a == ancestry[0] || e.view.MemberCount(a.Def) > 0)
	})
	if len(likely) == 0 && !v.Is(value.Super) && !libraries.Any(func(a *value.Value) bool { return a.Is(value.Extended) }) {
		return nil
	}
	owner := *e.likeliestOwner(value.Preferring(libraries, likely.Has), name)
	owner.Identity, owner.Flags = v.Identity, owner.Flags|v.Flags&value.Inferred
	if len(likely) == 0 || owner.IsBuiltin(rules.Top) || !rules.FixedMembers && owner.Kind == value.Instance && owner.Def != v.Def && v.Identity == 0 {
		owner.Flags |= value.Loose
	}
	return e.externalMember(value.Seal(owner), name)
}

// isLibraryConstructor reports whether what every type has is a constructor, which v takes from a library's class instead.
//
//	class Api(requests.Session):
//	    def __init__(self): super().__init__()  # requests.Session.__init__
func (e *members) isLibraryConstructor(v *value.Value, common value.Set) bool {
	return common.Any(func(m *value.Value) bool { return m.Kind == value.Function && m.Decl().Is(ir.Constructor) }) &&
		e.types.ancestry(v.Def).Any(func(a *value.Value) bool { return a.Kind == value.Foreign })
}

// mirrored returns the variables that a library's class shows as a member. See ir.MirrorField.
//
//	settings.SITE_ROOT  # of site/settings.py, or of site/settings/base.py
func (e *members) mirrored(v *value.Value, name string) (found value.Set) {
	for _, module := range e.declaredMember(v, v, ir.MirrorField, valueSpace) {
		if module.Kind == value.Constant {
			for _, m := range e.view.Listed(index.Listing{Kind: index.ModulesNamed, Name: module.Name}, nil) {
				found = found.Union(e.names.variable(m.File, e.view.Bound(m.File, 0, name), use{}, symbolSpace))
			}
		}
	}
	return found.Filter(func(m *value.Value) bool { return m.Kind == value.Variable }).With(value.Inferred, 0)
}

// likeliestOwner picks, among a type's ancestors in libraries, the one to name a member
// for: one whose member Libraries knows, else the base class, which mixins come before.
func (e *members) likeliestOwner(libraries value.Set, name string) *value.Value {
	if len(libraries) == 1 {
		return libraries[0]
	}
	rules := e.view.File.Rules
	libraries = value.Preferring(libraries, func(a *value.Value) bool {
		return e.libraries.traits(&value.Value{Kind: value.External, Name: e.libraries.nameOf(a) + rules.Separator + name}) != 0
	})
	if rules.MemberOrder == ir.Linearized && libraries[0].Kind == value.Foreign {
		libraries = value.Preferring(libraries, func(a *value.Value) bool {
			return a.Kind == value.Foreign && !strings.HasSuffix(a.Name, "Interface") && !strings.HasSuffix(a.Name, "able")
		})
		return libraries[len(libraries)-1]
	}
	return libraries[0]
}

const maxExternalName = 100

// externalMember names a member of something outside.
func (e *members) externalMember(v *value.Value, name string) value.Set {
	rules := e.view.File.Rules
	owner := e.libraries.nameOf(v)
	if len(owner) > maxExternalName {
		owner, _, _ = strings.Cut(owner, "(")
		owner = strings.ToValidUTF8(owner[:min(len(owner), maxExternalName)], "") + "()…"
	}
	m := value.Value{Kind: value.External, Name: owner + rules.Separator + name, Identity: v.Identity, Flags: v.Flags & (value.Loose | value.Inferred)}
	if (v.Kind == value.Foreign || v.Is(value.Holding)) && len(v.Args) == 1 && unwraps(name) && v.Args[0].Any((*value.Value).IsOurs) {
		m.Args, m.Flags = v.Args, m.Flags|value.Holding|v.Flags&value.Asked
	}
	if v.Kind == value.Foreign || v.Kind == value.Instance {
		m.Recv = v
	} else if v.Recv != nil {
		m.Recv = v
		m.Flags |= looseUnless(v.Identity != 0 || rules.FixedMembers && !v.Recv.HoldsOurs()) // a field of a library's value may hold anything
	}
	return value.One(m)
}
