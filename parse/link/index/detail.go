package index

import (
	"math/bits"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The details of a file. Each has a hash in its outline, and a method of View that reads it.

func nameDetail(f *File, name string) uint64 { return Mix(f.Hash+boundSeed, HashOf(f.Folded(name))) }

func localDetail(function Def, name string) uint64 {
	return Mix(function.Key()+localSeed, HashOf(function.File.Folded(name)))
}

func membersDetail(s Def) uint64      { return Mix(s.Key(), membersSeed) }
func rosterDetail(s Def) uint64       { return Mix(s.Key(), rosterSeed) }
func countDetail(s Def) uint64        { return Mix(s.Key(), countSeed) }
func constructorsDetail(s Def) uint64 { return Mix(s.Key(), constructorsSeed) }
func declDetail(s Def) uint64         { return Mix(s.Key(), declSeed) }
func returnsDetail(s Def) uint64      { return Mix(s.Key(), returnsSeed) }
func exprDetail(x Expr) uint64        { return Mix(ExprKey(x.File, x.ID), exprSeed) }

// records reports whether the details of a file are to be noted. A prelude never changes. Any change
// to the pass's own file ends the pass, so those matter only to work that another pass may adopt.
func (v *View) records(f *File) bool { return !f.Prelude && (f != v.File || !*v.Personal) }

func (v *View) detail(hash uint64) { v.depend(dependOn(hash) | isDetail) }

func (v *View) readName(f *File, name string) {
	if v.records(f) {
		v.detail(nameDetail(f, name))
	}
}

// Named is File.Named. To take the entries of one scope from it, call Enter.
func (v *View) Named(f *File, name ir.Str) []Entry {
	v.readName(f, f.Str(name))
	return f.Named(name)
}

// Enter notes that the entries of one variable are read.
func (v *View) Enter(f *File, entries []Entry) {
	if !v.records(f) {
		return
	}
	if function := f.outermostAround(f.Scopes[entries[0].Home].Decl); function != 0 {
		v.detail(localDetail(Def{f, function}, f.Str(f.AllBinds[entries[0].Bind].Name)))
	}
}

// Bound is File.Bound.
func (v *View) Bound(f *File, scope ir.ScopeID, name string) []Entry {
	if f.Rules.FoldCase { // one name is sought in one ancestor after another
		if name != v.spelled {
			v.spelled, v.folded = name, f.Folded(name)
		}
		name = v.folded
	}
	v.readName(f, name)
	return f.Bound(scope, name)
}

// Member returns the entries of a name in the body of s.
func (v *View) Member(s Def, name string) []Entry { return v.Bound(s.File, s.Decl().Body, name) }

// IsPrivate is Def.IsPrivate.
func (v *View) IsPrivate(s Def, name string) bool {
	v.readName(s.File, name)
	return s.IsPrivate(name)
}

// Shares is File.Shares.
func (v *View) Shares(f *File, name string) bool {
	v.readName(f, name)
	return f.Shares(name)
}

// SelfNamed returns the import of f that binds a name by itself.
func (v *View) SelfNamed(f *File, name string) (row int32, ok bool) {
	v.readName(f, name)
	row, ok = f.SelfNamed[name]
	return row, ok
}

// Members returns the entries in the body of a type, by position.
func (v *View) Members(s Def) []Entry {
	if v.records(s.File) {
		v.detail(membersDetail(s))
	}
	return InScope(s.File.Members, s.Decl().Body)
}

// Roster is Members, for a reader of no more than their names, kinds and flags, and whether each has a type.
func (v *View) Roster(s Def) []Entry {
	if v.records(s.File) {
		v.detail(rosterDetail(s))
	}
	return InScope(s.File.Members, s.Decl().Body)
}

// MemberCount returns how many Members a type has. Past a few it is rounded down, so that a new one seldom changes it.
func (v *View) MemberCount(s Def) int {
	if v.records(s.File) {
		v.detail(countDetail(s))
	}
	return s.memberCount()
}

func (s Def) memberCount() int {
	count := len(InScope(s.File.Members, s.Decl().Body))
	if count < 4 {
		return count
	}
	return 1 << (bits.Len(uint(count)) - 1)
}

// Constructors returns those in the body of a type.
func (v *View) Constructors(s Def) []ir.DeclID {
	if v.records(s.File) {
		v.detail(constructorsDetail(s))
	}
	return s.DeclaredIn(s.File.Constructors)
}

// RecordFields is Def.RecordFields.
func (v *View) RecordFields(s Def) []string {
	v.Roster(s)
	return s.RecordFields()
}

// Returns is File.ReturnsOf.
func (v *View) Returns(fn Def) []ir.Return {
	if v.records(fn.File) {
		v.detail(returnsDetail(fn))
	}
	return fn.File.ReturnsOf(fn.ID)
}

// Effects returns those of a function.
func (v *View) Effects(fn Def) []ir.ExprID {
	v.Returns(fn)
	return fn.File.List(fn.Decl().Effects)
}

// Wrapper is Def.Wrapper.
func (v *View) Wrapper(fn Def) ir.ExprID {
	wrapper := fn.Wrapper()
	if wrapper != 0 {
		v.Take(fn)
	}
	return wrapper
}

// NamingCall returns the Wrapper of a function's own row: the call through which it got its name.
func (v *View) NamingCall(fn Def) ir.ExprID {
	if fn.Decl().Wrapper != 0 {
		v.Take(fn)
	}
	return fn.Decl().Wrapper
}

// Place returns where a literal stands, or an expression that holds one.
func (v *View) Place(x Expr) (Place, bool) {
	p, ok := x.File.Places[x.ID]
	if ok {
		v.TakeExpr(x)
	}
	return p, ok
}

// Take notes that a declaration, which may be none, is come by in some other way than by its name, as from a slot.
func (v *View) Take(s Def) {
	if v.Touch(s.File); s.File != nil && v.records(s.File) {
		v.detail(declDetail(s))
	}
}

// TakeExpr is Take for the origin of a value.
func (v *View) TakeExpr(x Expr) {
	if v.Touch(x.File); x.File != nil && v.records(x.File) {
		v.detail(exprDetail(x))
	}
}
