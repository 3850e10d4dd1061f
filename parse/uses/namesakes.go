package uses

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// isSettled is isBound, unless what the resolver takes for a library's may yet be a target.
func (s *search) isSettled(o *occurrence) bool {
	if !isBound(o) || len(o.Items) > 0 || !o.isType && !o.isDotted {
		return isBound(o)
	}
	for symbol, n := range s.targets {
		switch {
		case o.isType && n.Kind == graph.Namespace && symbol.Def.ReopensNamespace(): // no one part stands for it
			return false
		case o.isDotted && symbol.Def.File.Rules.AliasedOwners && symbol.Def.File.Rules.Subclassing && symbol.Owner().Decl().Kind == ir.Extension: // of a base that only the library knows
			return false
		}
	}
	return true
}

// isRuledOut reports whether the form of an occurrence shows that it is none of the targets,
// whatever it is bound to.
func (s *search) isRuledOut(f *index.File, o *occurrence) bool {
	callsMethod := f.Rules.SeparateMethodNames && o.role == graph.CallRole && o.isDotted
	if o.beside == "" && !callsMethod && !callsNoMember(f, o) {
		return false
	}
	for symbol, n := range s.targets {
		if s.mayBe(f, o, symbol, n) {
			return false
		}
	}
	return true
}

// callsNoMember reports whether an occurrence calls a bare name, where that never means a member: `close(fd)`.
func callsNoMember(f *index.File, o *occurrence) bool {
	return o.role == graph.CallRole && !o.isMember && f.Rules.FixedMembers && !f.Rules.ImplicitSelf
}

func (s *search) mayBe(f *index.File, o *occurrence, target index.Symbol, n *graph.Node) bool {
	owner, name := target.Owner(), f.Str(o.name)
	switch {
	case callsNoMember(f, o):
		return n.Kind != graph.Field
	case o.isKey: // sorted(by: f) sets no field
		return o.beside == owner.Name() || setsFields(owner, o.beside)
	case s.libraries[o.beside] && owner.Decl().Kind != ir.Extension && !target.Def.IsAttached() && !target.Def.IsExtension(): // UIFont.system
		return false
	case !f.Rules.SeparateMethodNames || o.role != graph.CallRole || !o.isDotted:
		return true
	}
	// Where methods have names of their own, `x.size()` reads no field, unless a field can be called.
	return n.Kind != graph.Field || s.spellings.has(f, name) || name == target.Name() && f.Rules.CallMember != "" && !f.Rules.UncallableVariables
}

// setsFields reports whether a type has a function of some name whose parameters are its fields.
func setsFields(owner index.Def, name string) bool {
	f := owner.File
	return slices.ContainsFunc(f.Params, func(p ir.Param) bool {
		return p.Flags&ir.Property != 0 && f.Decls[p.Decl].Scope == owner.Decl().Body && f.Str(f.Decls[p.Decl].Name) == name
	})
}

// beside returns the name of the callee that a Pair is an argument of, or of the one type
// outside the repository that a member is taken from.
func (r *reader) beside(id ir.ExprID) string {
	switch x := r.Exprs[id]; x.Kind {
	case ir.Pair:
		if call := r.Exprs[r.RoleOf(id).Call]; call.Kind == ir.Call {
			return r.LastName(call.X())
		}
	case ir.Member, ir.Path:
		receivers := r.resolver.TypeOf(index.Expr{File: r.File, ID: x.X()})
		if len(receivers.Items) != 1 || receivers.Cut != 0 || receivers.Confidence != graph.Certain || r.Rules.DerefMember != "" {
			break
		}
		// A wrapper may show the members of what it holds, as `Binding<Order>` does.
		if t := receivers.Items[0]; t.Kind == resolve.OutsideType && !t.HoldsOurs && isPlainType(t.Name) {
			return t.Name
		}
	}
	return ""
}

func isPlainType(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && !strings.ContainsAny(name, ".:(")
}

// findLibraries lists the receivers that are surely a library's, since no file binds their names.
func (s *search) findLibraries() {
	s.libraries = map[string]bool{}
	for _, w := range s.files {
		for _, o := range w.occurrences {
			if o.beside != "" && !o.isKey {
				s.libraries[o.beside] = true
			}
		}
	}
	for _, f := range s.state.Files() {
		for name := range s.libraries {
			if f.Declares(name) {
				delete(s.libraries, name)
			}
		}
	}
}
