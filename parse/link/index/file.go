package index

import (
	"cmp"
	"math/bits"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// File is a file's facts with the tables that look-up needs. It is immutable.
type File struct {
	*ir.File
	placement
	Path      string
	Module    string // its node id; for a prelude, its external name
	Language  *ir.Language
	Rules     *ir.Rules
	Prelude   bool
	publishes bool   // some function is Published
	script    bool   // it is read for its #! line, and so nothing imports it by its unit
	Hash      uint64 // of the path
	UnitHash  uint64
	keys      *keys // nil unless it follows another version

	AllBinds  []ir.Bind        // Binds, then the fields that stores to Self declare
	Entries   []Entry          // sorted by name, home and position
	alike     []ir.Str         // with Rules.FoldCase, the first Str that each one equals
	first     []int32          // where each Str's entries start
	Members   []Entry          // those whose home is a member scope, sorted by home and position
	names     nameSet          // of entries that other files can ask for
	SelfNamed map[string]int32 // imports, by the name that they bind
	Outward   []int32          // binds that assign to a variable of another file, or to an inherited one

	held []Entry // likewise, with those of namespaces; set only if the file has parts

	TypeParams   []ir.DeclID // sorted by scope
	Constructors []ir.DeclID // likewise
	parts        []ir.DeclID
	listed       []filed
	words        [wordKinds][]string // its part of the vocabulary
	wildcards    map[ir.ScopeID][]int32
	owners       map[string]bool // the names under which it lists members
	offers       map[string]bool
	Places       map[ir.ExprID]Place
	Literals     map[ir.DeclID]ir.ExprID // the expression through which a literal has a place

	// These are built on demand.
	roles        func() []Role
	orderedSites func() []ir.Site
	pointed      func() map[ir.Str][]ir.Expr
	stores       func() map[ir.ExprID]int32
}

// Entry is a bind, filed under the scope that its variable lives in.
type Entry struct {
	Home ir.ScopeID
	Bind int32
	// SinceDeclared is how many entries back the last declaration in its scope is, or else past the first.
	SinceDeclared int32
}

func newPrelude(in Input, name string) *File {
	placed := placement{Unit: preludeMark + name}
	for _, imported := range in.Facts.Imports {
		path := in.Facts.Str(imported.Path)
		placed.Targets = append(placed.Targets, ir.Target{External: path, Name: LastSegment(path)})
	}
	in.Path = placed.Unit
	return newFile(in, name, placed)
}

func newFile(in Input, module string, placed placement) *File {
	f := &File{
		File: in.Facts, placement: placed, Path: in.Path, Module: module, Language: in.Language,
		Rules: in.Language.Rules, Hash: pathHash(in.Path), UnitHash: unitHash(placed.Unit), Prelude: IsPreludeUnit(placed.Unit),
	}
	f.script = !f.Prelude && in.Language.Interpreters != nil && !slices.Contains(in.Language.Extensions, strings.ToLower(path.Ext(in.Path)))
	f.roles, f.stores, f.orderedSites = sync.OnceValue(f.indexRoles), sync.OnceValue(f.indexStores), sync.OnceValue(f.orderSites)
	f.pointed = sync.OnceValue(f.indexPointed)
	f.indexBinds()
	f.indexWildcards()
	f.indexDecls()
	f.indexPlaces()
	f.indexWords()
	for i, imported := range f.Imports {
		if imported.SelfNamed {
			put(&f.SelfNamed, f.Targets[i].Name, int32(i))
		}
	}
	return f
}

func pathHash(path string) uint64 { return Mix(0, HashOf(path)) }

// put sets a key of a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// selfField returns the type whose field a store to target declares, or zero.
func (f *File) selfField(target ir.ExprID) ir.DeclID {
	x := f.Exprs[target]
	if f.Rules.FixedMembers || x.Kind != ir.Member || f.Exprs[f.Plain(x.X())].Kind != ir.Self {
		return 0
	}
	method, owner := f.Enclosing(ir.ScopeID(f.Exprs[f.Plain(x.X())].A))
	if f.Decls[method].Owner != 0 {
		return 0
	}
	return owner
}

// Enclosing returns the function that gives a scope its Self, and the type that it
// is written in. Either may be zero.
func (f *File) Enclosing(scope ir.ScopeID) (method, owner ir.DeclID) {
	for s := (Def{f, f.Scopes[scope].Decl}); s.ID != 0; s = s.Parent() {
		switch d := s.Decl(); {
		case f.Scopes[d.Body].Kind == ir.MemberScope && (d.Kind != ir.Object || method != 0):
			return method, s.ID
		case d.Kind != ir.Function:
		case s.IsMember() && d.Owner == 0 && (d.Is(ir.OwnSelf) || s.Parent().Decl().Kind != ir.Object):
			method = s.ID
		case d.Is(ir.OwnSelf) || s.IsAttached():
			return s.ID, 0
		}
	}
	return 0, 0
}

func (f *File) indexDecls() {
	reopens := false
	for i := range f.Decls {
		s := Def{f, ir.DeclID(i)}
		switch d := s.Decl(); {
		case d.Kind == ir.TypeParam:
			f.TypeParams = append(f.TypeParams, s.ID)
		case d.Is(ir.Constructor) && d.Owner == 0:
			f.Constructors = append(f.Constructors, s.ID)
		default:
			f.listDecl(s)
		}
		f.publishes = f.publishes || s.Decl().Is(ir.Published)
		if reopens = reopens || s.ReopensNamespace(); s.IsPart() {
			f.parts = append(f.parts, s.ID)
		}
	}
	if f.listSuppliers(); reopens || f.parts != nil {
		f.listNames()
	}
	if f.parts != nil {
		f.held = slices.DeleteFunc(slices.Clone(f.Entries), func(en Entry) bool { return en.Home <= 0 || f.IsLocal(en.Home) })
		slices.SortFunc(f.held, compareEntries)
	}
	byScope := func(a, b ir.DeclID) int { return cmp.Compare(f.Decls[a].Scope, f.Decls[b].Scope) }
	slices.SortStableFunc(f.TypeParams, byScope)
	slices.SortStableFunc(f.Constructors, byScope)
}

// Sees reports whether some build holds both files.
func (f *File) Sees(other *File) bool {
	return f.Excluded[0]|other.Excluded[0] != ^uint64(0) && f.Excluded[1]|other.Excluded[1] != ^uint64(0)
}

// RunsWith reports whether some program may load both files.
func (f *File) RunsWith(other *File) bool {
	return f.Program == "" || other.Program == "" || f.Program == other.Program
}

// IsForSomeBuilds reports whether some configuration leaves f out.
func (f *File) IsForSomeBuilds() bool { return f.Excluded != [2]uint64{} }

// Rarity ranks a file by the commonest configuration that builds it.
func (f *File) Rarity() int {
	return bits.TrailingZeros64(^f.Excluded[0]) + bits.TrailingZeros64(^f.Excluded[1])
}

// SharedFolders returns how many leading folders two paths have in common, and one
// more if they are in the same folder.
func SharedFolders(a, b string) int {
	n, end := 0, 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n, end = n+1, i+1
		}
	}
	if !strings.Contains(a[end:], "/") && !strings.Contains(b[end:], "/") {
		n++
	}
	return n
}

// InOneFolder reports whether two paths have the same folder.
func InOneFolder(a, b string) bool { return InOrBelowFolder(a, b) && InOrBelowFolder(b, a) }

// InOrBelowFolder reports whether a path lies within the folder of another.
func InOrBelowFolder(name, other string) bool {
	return strings.HasPrefix(name, other[:strings.LastIndexByte(other, '/')+1])
}

// EntriesOf returns the binds of the variable that a Name means, if its file has them.
func (f *File) EntriesOf(name ir.Expr) []Entry {
	for scope := ir.ScopeID(name.B); ; scope = f.Scopes[scope].Parent {
		if entries := InScope(f.Named(ir.Str(name.A)), scope); len(entries) > 0 || scope == 0 {
			return entries
		}
	}
}

// Encloses reports whether one scope is another, or lies around it.
func (f *File) Encloses(outer, inner ir.ScopeID) bool {
	for inner > outer {
		inner = f.Scopes[inner].Parent
	}
	return inner == outer
}
