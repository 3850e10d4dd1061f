package resolve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// undeclaredMember returns a member that a library, or every type, may have.
func (e *Evaluator) undeclaredMember(v, self *value.Value, name string, sp space) value.Set {
	rules := v.File.Rules
	if rules.Top != "" {
		for _, top := range e.builtinInstance(rules.Top) {
			if top.Kind == value.Instance && top.Def != v.Def {
				if found := e.declaredMember(top, self, name, sp); found != nil {
					return found
				}
			}
		}
	}
	if sp != typeSpace && v.Kind == value.Instance {
		if item := e.declaredMember(v, v, ir.ItemField, valueSpace); item != nil && rules.IndexedMembers &&
			len(index.InScope(v.File.Members, v.Decl().Body)) <= 2 { // a record, whose members are its items
			return item
		}
	}
	ancestry := e.ancestry(v.Def)
	libraries := ancestry.Filter(func(a *value.Value) bool { return a.IsOutside() && (a != ancestry[0] || !v.Is(value.Super)) })
	if len(libraries) == 0 {
		return nil
	}
	// A marker type or an added contract is unlikely to be the one that has it.
	likely := libraries.Filter(func(a *value.Value) bool {
		return !a.Is(value.Extended) && (a.Kind != value.Instance || a == ancestry[0] || len(index.InScope(a.File.Members, a.Decl().Body)) > 0)
	})
	if len(likely) == 0 && !v.Is(value.Super) && !libraries.Any(func(a *value.Value) bool { return a.Is(value.Extended) }) {
		return nil
	}
	owner := *e.likeliestOwner(value.Preferring(libraries, likely.Has), name)
	owner.Identity, owner.Flags = v.Identity, owner.Flags|v.Flags&value.Inferred
	if len(likely) == 0 || owner.IsBuiltin(rules.Top) || !rules.StaticTypes && owner.Kind == value.Instance && owner.Def != v.Def && v.Identity == 0 {
		owner.Flags |= value.Loose
	}
	return e.externalMember(value.Seal(owner), name)
}

// likeliestOwner picks, among a type's ancestors in libraries, the one to name a member
// for: one whose member the watcher knows, else the base class, which mixins come before.
func (e *Evaluator) likeliestOwner(libraries value.Set, name string) *value.Value {
	if len(libraries) == 1 {
		return libraries[0]
	}
	rules := e.view.File.Rules
	libraries = value.Preferring(libraries, func(a *value.Value) bool {
		return e.traits(&value.Value{Kind: value.External, Name: e.nameOf(a) + rules.Separator + name}) != 0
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
func (e *Evaluator) externalMember(v *value.Value, name string) value.Set {
	rules := e.view.File.Rules
	owner := e.nameOf(v)
	if len(owner) > maxExternalName {
		owner, _, _ = strings.Cut(owner, "(")
		owner = strings.ToValidUTF8(owner[:min(len(owner), maxExternalName)], "") + "()…"
	}
	m := value.Value{Kind: value.External, Name: owner + rules.Separator + name, Identity: v.Identity, Flags: v.Flags & (value.Loose | value.Inferred)}
	if v.Kind == value.Foreign || v.Kind == value.Instance {
		m.Recv = v
	} else if v.Recv != nil {
		m.Recv = v
		m.Flags |= looseUnless(v.Identity != 0 || rules.StaticTypes && !v.Recv.HoldsOurs()) // a field of a library's value may hold anything
	}
	return value.One(m)
}

// externalResult returns what a library's function or class gives. A capitalised
// name is taken for a class, where calling one constructs it.
func (e *Evaluator) externalResult(v *value.Value, c call) value.Set {
	rules := e.view.File.Rules
	if v.Recv != nil && v.Identity == 0 {
		for _, usual := range e.instances(e.global(ir.ConventionsType, typeSpace)) {
			if found := e.method(usual, index.LastSegment(v.Name), nil); found != nil {
				return found.Like(v)
			}
		}
	}
	made := value.Value{Kind: value.Foreign, Name: v.Name, Args: v.Args, Flags: v.Flags & (value.Inferred | value.Loose)}
	first, _ := utf8.DecodeRuneInString(index.LastSegment(v.Name))
	constructed := c.File != nil && c.expr().Kind == ir.New || unicode.IsUpper(first) && !rules.CallConverts && !rules.CapitalisedMembers && !v.Is(value.Indirect)
	if !constructed {
		if !strings.HasSuffix(v.Name, "()()") {
			made.Name += "()"
		}
		given := func(arg ir.ExprID) bool {
			return e.eval(c.File, arg).Any(func(a *value.Value) bool {
				return a.IsOurs() || a.HoldsOurs() || a.Kind == value.Function && !rules.StaticTypes || a.Kind == value.Flowing
			})
		}
		if v.HoldsOurs() || v.Recv != nil && v.Recv.HoldsOurs() ||
			!rules.ClosedLibraries && (v.Recv != nil && !rules.StaticTypes || slices.ContainsFunc(c.arguments(), given)) {
			made.Flags |= value.Loose
		}
	}
	return value.One(made)
}
