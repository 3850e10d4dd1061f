package index

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// IsExtension reports whether s is a function that is called as a member of its first parameter.
func (s Def) IsExtension() bool {
	if !s.File.Rules.ExtensionFunctions || s.Decl().Kind != ir.Function {
		return false
	}
	params := s.File.ParamsOf(s.ID)
	return len(params) > 0 && params[0].Flags&ir.Receiver != 0 && params[0].Type != 0
}

// IsVisibleEverywhere reports whether seeing the unit of an extension function is enough to call it.
func (s Def) IsVisibleEverywhere() bool {
	d := s.Decl()
	return !s.File.IsLocal(d.Scope) && (!s.IsMember() || d.Is(ir.Static)) && !d.Is(ir.Internal)
}

// Def is a declaration.
type Def struct {
	File *File
	ID   ir.DeclID
}

// Decl returns the row of s.
func (s Def) Decl() *ir.Decl { return &s.File.Decls[s.ID] }

// Name returns the name of s, or "".
func (s Def) Name() string { return s.File.Str(s.Decl().Name) }

// Parent returns the declaration that s is written in.
func (s Def) Parent() Def { return Def{s.File, s.File.Scopes[s.Decl().Scope].Decl} }

// IsMember reports whether s is declared as part of a type or an object.
func (s Def) IsMember() bool {
	d := s.Decl()
	return d.Owner != 0 || s.File.Scopes[d.Scope].Kind == ir.MemberScope && (d.Name != 0 || d.Is(ir.Constructor))
}

// IsAttached reports whether s is a member of the type that is its Owner. Where fields
// are open, a Static one is instead stored in whatever value the Owner has.
func (s Def) IsAttached() bool {
	d := s.Decl()
	return d.Owner != 0 && (!d.Is(ir.Static) || s.File.Rules.FixedMembers)
}

// DeclaredIn returns the part of a list sorted by scope that is declared in the body of s.
func (s Def) DeclaredIn(list []ir.DeclID) []ir.DeclID {
	if len(list) == 0 {
		return nil
	}
	body := s.Decl().Body
	start, _ := slices.BinarySearchFunc(list, body, func(d ir.DeclID, scope ir.ScopeID) int {
		return cmp.Compare(s.File.Decls[d].Scope, scope)
	})
	end := start
	for end < len(list) && s.File.Decls[list[end]].Scope == body {
		end++
	}
	return list[start:end]
}

// CanMention reports whether a type parameter that is not its own is in scope where s is declared.
func (s Def) CanMention(param Def) bool {
	if param.File.Rules.ImplicitTypeParams && param.Parent().ID == 0 {
		return true
	}
	return param.File == s.File && s.File.Encloses(param.Decl().Scope, s.Decl().Scope)
}

// IsPrivate reports whether every member of a name in the body of s is Internal.
func (s Def) IsPrivate(name string) bool {
	return !slices.ContainsFunc(s.File.Bound(s.Decl().Body, name), func(en Entry) bool { return s.File.AllBinds[en.Bind].Flags&ir.Internal == 0 })
}

// Wrapper returns the call whose value the name of a function has: its Wrapper, or
// the application of its outermost decorator.
func (s Def) Wrapper() ir.ExprID {
	f, d := s.File, s.Decl()
	applied := d.Wrapper
	for at, n := f.Literals[s.ID], len(f.List(d.Decorators)); n > 0 && f.Places[at].Kind == InExpr; n-- {
		at = ir.ExprID(f.Places[at].Row)
		applied = at
	}
	return applied
}

// PathBelow returns the dotted path of s within its module, given its parent's.
func (s Def) PathBelow(parent string) string {
	d := s.Decl()
	for _, part := range [...]string{s.File.LastName(d.Owner), s.Name()} {
		switch {
		case part == "" || d.Is(ir.Anonymous) && d.Kind == ir.Function && !s.File.Prelude:
		case parent == "":
			parent = part
		default:
			parent += s.File.pathSeparator() + part
		}
	}
	return parent
}

func (f *File) pathSeparator() string {
	if f.Prelude {
		return f.Rules.Separator
	}
	return "."
}

// ExternalName returns the qualified name of a declaration that has no node.
func (s Def) ExternalName() string {
	if s.ID == 0 {
		if s.File.Prelude && s.File.Module != ir.GlobalModule {
			return s.File.Module
		}
		return ""
	}
	return s.PathBelow(s.Parent().ExternalName())
}

// RecordFields returns the names of the fields that a type declares with a type, in order.
func (s Def) RecordFields() []string {
	var names []string
	for _, en := range InScope(s.File.Members, s.Decl().Body) {
		if b := &s.File.AllBinds[en.Bind]; b.Kind != ir.Define && b.Type != 0 && int(en.Bind) < len(s.File.Binds) {
			names = append(names, s.File.Str(b.Name))
		}
	}
	return names
}

// Implementation returns the function that a Stub stands for in its own scope, or s.
func (s Def) Implementation() Def {
	d := s.Decl()
	overloads := s.File.Rules.TextualInclusion && s.File.Rules.Overloading && d.Kind == ir.Function
	if !d.Is(ir.Stub) || overloads && s.IsMember() { // a namesake in its class is another overload
		return s
	}
	takesAsMany := func(other ir.DeclID) bool {
		return !overloads || len(s.File.ParamsOf(other)) == len(s.File.ParamsOf(s.ID))
	}
	hidden := ir.Stub | ir.Macro
	if s.File.Rules.TextualInclusion && !d.Is(ir.Internal) && !s.IsMember() {
		hidden |= ir.Internal // a private namesake is for another build
	}
	for id := s.ID + 1; int(id) < len(s.File.Decls); id++ {
		if other := &s.File.Decls[id]; other.Scope == d.Scope && other.Name == d.Name && other.Kind == d.Kind && !other.Is(hidden) && takesAsMany(id) {
			return Def{s.File, id}
		} else if other.Scope == d.Scope && other.Name != d.Name && (other.Kind == d.Kind || other.Kind == ir.Function) && !other.Is(ir.Anonymous) {
			break
		}
	}
	for _, en := range slices.Backward(s.File.Named(d.Name)) {
		if b := &s.File.AllBinds[en.Bind]; b.Kind == ir.Define && b.Flags&hidden == 0 {
			other := Def{s.File, ir.DeclID(s.File.Exprs[b.Value].A)}
			if other.Decl().Kind == d.Kind && other.Parent() == s.Parent() && takesAsMany(other.ID) {
				return other
			}
		}
	}
	return s
}

// IsTest reports whether s is test code, or lies within some.
func (s Def) IsTest() bool {
	for ; !s.Decl().Is(ir.Test); s = s.Parent() {
		if s.ID == 0 {
			return s.File.Test
		}
	}
	return true
}

// HasAttached reports whether the file of s declares members for it apart from it, as is
// done for a function that serves as a class: `Store.prototype.save = function () {}`.
func (s Def) HasAttached() bool { return s.File.owners[s.Name()] }
