package link

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// undeclaredMember returns a member that a library, or every type, may have.
func (e *evaluator) undeclaredMember(v, self *value, name string, sp space) set {
	rules := v.file.rules
	if rules.Top != "" {
		for _, top := range e.builtinInstance(rules.Top) {
			if top.kind == instance && top.sym != v.sym {
				if found := e.declaredMember(top, self, name, sp); found != nil {
					return found
				}
			}
		}
	}
	if sp != typeSpace && v.kind == instance {
		if item := e.declaredMember(v, v, ir.ItemField, valueSpace); item != nil && rules.IndexedMembers &&
			len(inScope(v.file.members, v.decl().Body)) <= 2 { // a record, whose members are its items
			return item
		}
	}
	ancestry := e.ancestry(v.sym)
	libraries := ancestry.filter(func(a *value) bool { return a.isOutside() && (a != ancestry[0] || !v.is(isSuper)) })
	if len(libraries) == 0 {
		return nil
	}
	// A marker type or an added contract is unlikely to be the one that has it.
	likely := libraries.filter(func(a *value) bool {
		return !a.is(extended) && (a.kind != instance || a == ancestry[0] || len(inScope(a.file.members, a.decl().Body)) > 0)
	})
	if len(likely) == 0 && !v.is(isSuper) && !libraries.any(func(a *value) bool { return a.is(extended) }) {
		return nil
	}
	owner := *e.likeliestOwner(preferring(libraries, likely.has), name)
	owner.identity, owner.flags = v.identity, owner.flags|v.flags&inferred
	if len(likely) == 0 || owner.isBuiltin(rules.Top) || !rules.StaticTypes && owner.kind == instance && owner.sym != v.sym && v.identity == 0 {
		owner.flags |= loose
	}
	return e.externalMember(seal(owner), name)
}

// likeliestOwner picks, among a type's ancestors in libraries, the one to name a member
// for: one whose member the watcher knows, else the base class, which mixins come before.
func (e *evaluator) likeliestOwner(libraries set, name string) *value {
	if len(libraries) == 1 {
		return libraries[0]
	}
	rules := e.pass.file.rules
	libraries = preferring(libraries, func(a *value) bool {
		return e.interest(&value{kind: external, name: e.nameOf(a) + rules.Separator + name}) != 0
	})
	if rules.MemberOrder == ir.Linearized && libraries[0].kind == foreign {
		libraries = preferring(libraries, func(a *value) bool {
			return a.kind == foreign && !strings.HasSuffix(a.name, "Interface") && !strings.HasSuffix(a.name, "able")
		})
		return libraries[len(libraries)-1]
	}
	return libraries[0]
}

const maxExternalName = 100

// externalMember names a member of something outside.
func (e *evaluator) externalMember(v *value, name string) set {
	rules := e.pass.file.rules
	owner := e.nameOf(v)
	if len(owner) > maxExternalName {
		owner, _, _ = strings.Cut(owner, "(")
		owner = strings.ToValidUTF8(owner[:min(len(owner), maxExternalName)], "") + "()…"
	}
	m := value{kind: external, name: owner + rules.Separator + name, identity: v.identity, flags: v.flags & (loose | inferred)}
	if v.kind == foreign || v.kind == instance {
		m.recv = v
	} else if v.recv != nil {
		m.recv = v
		m.flags |= looseUnless(v.identity != 0 || rules.StaticTypes && !v.recv.holdsOurs()) // a field of a library's value may hold anything
	}
	return one(m)
}

// holdsOurs reports whether a type argument of v is of the repository.
func (v *value) holdsOurs() bool {
	return slices.ContainsFunc(v.args, func(arg set) bool {
		return arg.any(func(a *value) bool { return a.isOurs() || a.holdsOurs() })
	})
}

func (v *value) isOurs() bool {
	return (v.kind == instance || v.kind == class) && !v.file.prelude && v.decl().Kind != ir.Object
}

// externalResult returns what a library's function or class gives. A capitalised
// name is taken for a class, where calling one constructs it.
func (e *evaluator) externalResult(v *value, c call) set {
	rules := e.pass.file.rules
	if v.recv != nil && v.identity == 0 {
		for _, usual := range e.instances(e.global(ir.ConventionsType, typeSpace)) {
			if found := e.method(usual, lastSegment(v.name), nil); found != nil {
				return found.like(v)
			}
		}
	}
	made := value{kind: foreign, name: v.name, args: v.args, flags: v.flags & (inferred | loose)}
	first, _ := utf8.DecodeRuneInString(lastSegment(v.name))
	constructed := c.file != nil && c.expr().Kind == ir.New || unicode.IsUpper(first) && !rules.CallConverts && !rules.CapitalisedMembers && !v.is(indirect)
	if !constructed {
		if !strings.HasSuffix(v.name, "()()") {
			made.name += "()"
		}
		given := func(arg ir.ExprID) bool {
			return e.eval(c.file, arg).any(func(a *value) bool {
				return a.isOurs() || a.holdsOurs() || a.kind == function && !rules.StaticTypes || a.kind == flowing
			})
		}
		if v.holdsOurs() || v.recv != nil && v.recv.holdsOurs() ||
			!rules.ClosedLibraries && (v.recv != nil && !rules.StaticTypes || slices.ContainsFunc(c.arguments(), given)) {
			made.flags |= loose
		}
	}
	return one(made)
}
