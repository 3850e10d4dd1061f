package index

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// Listing says which defs are wanted. Owners go by their simple names, so a listing may hold
// defs of a namesake too.
type Listing struct {
	Kind        ListingKind
	Owner, Name string
}

// ListingKind is how the defs of a Listing relate to its Owner and its Name.
type ListingKind uint8

// The kinds of listing.
const (
	// MembersNamed have the Name, and are declared apart from the type Owner. For a member
	// of an Extension, the def is that Extension.
	//
	//	func (s *Store) Save() {}
	//	impl Store { fn save(&self) {} }
	MembersNamed ListingKind = iota
	// MembersOf are the same, of any name.
	MembersOf
	// ConstructorsOf are declared apart from the type Owner: `Store::Store() {}`.
	ConstructorsOf
	// ExtensionsOf are the Extensions of the type Owner.
	ExtensionsOf
	// BlanketExtensions are those of every type that meets a bound: `impl<T: Display> Show for T`.
	BlanketExtensions
	// ExtensionFunctions have the Name, and are called as members of their first parameter.
	ExtensionFunctions
	// SubtypesOf name Owner among their bases, where Self may have a subtype's members.
	SubtypesOf
	// AliasesOf are other names for the type Owner, where those can be extended.
	AliasesOf
	// NamespacesBinding reopen the unit Owner, and bind the Name.
	NamespacesBinding
	// NamespacesImporting reopen the unit Owner, and have wildcards.
	NamespacesImporting
	// ModulesNamed have the Name, or one that ends in it after an underscore, or lie in a package of that name.
	ModulesNamed
	// SuppliersIn supply the Name, in the file whose path is Owner. With no Owner, they are the top-level ones outside the tests.
	SuppliersIn
	// RenamedSuppliers supply the Name, and have another.
	RenamedSuppliers
	// StandingSuppliers run unasked, for the tests that see the file Owner. With no Owner, they are those that
	// a file may import. Their Member is the name that they supply.
	StandingSuppliers
	// SharingWith are the modules whose suppliers serve the folder Owner.
	SharingWith
	// MadeOf are what a macro may declare under the Name, or under one that it builds of that: the
	// functions whose Wrapper is passed it, and the lists that hold it.
	MadeOf
	// partsBinding are parts of the whole Owner that bind the Name. They are found through
	// the whole, and listed only so that a change to them is noticed.
	partsBinding
)

// key returns the hash of a listing, among the types of a unit if members stay in their unit.
func (l Listing) key(within *File) uint64 {
	key := Mix(Mix(listingSeed+uint64(l.Kind), HashOf(l.Owner)), HashOf(l.Name))
	if within != nil && within.Rules.UnitMembers {
		return Mix(key, within.UnitHash)
	}
	return key
}

// Listed is a def in a listing.
type Listed struct {
	Def
	Member string // its name; for an Extension, that of the member that it is listed for
}

// filed is a row that a file adds to a listing.
type filed struct {
	key uint64
	Listed
	kind ListingKind
	// repeats says that it binds a namespace, which is the same whoever declares it.
	repeats bool
}

func (f *File) list(l Listing, d Def, member string) {
	f.listed = append(f.listed, filed{key: l.key(f), Listed: Listed{d, member}, kind: l.Kind})
}

func (f *File) listMember(owner, name string, d Def) {
	put(&f.owners, owner, true)
	f.list(Listing{MembersNamed, owner, name}, d, name)
	f.list(Listing{Kind: MembersOf, Owner: owner}, d, name)
}

// listDecl files a declaration under what it adds to.
func (f *File) listDecl(s Def) {
	switch d := s.Decl(); {
	case s.ID == 0 && f.Rules.ModuleFile != "" && !f.Rules.FixedMembers && !f.Prelude:
		f.listModule()
	case f.Rules.TextualInclusion && (d.Wrapper != 0 || d.Kind == ir.Enum && d.Is(ir.Macro)):
		f.listMade(s)
	case d.Kind == ir.Extension:
		f.listExtension(s)
	case s.IsAttached() && d.Is(ir.Constructor):
		f.list(Listing{Kind: ConstructorsOf, Owner: f.OwnerName(s)}, s, s.Name())
	case s.IsAttached():
		f.listMember(f.OwnerName(s), s.Name(), s)
	case d.Name != 0 && s.IsExtension():
		f.list(Listing{Kind: ExtensionFunctions, Name: s.Name()}, s, s.Name())
	case d.Kind == ir.Alias && f.Rules.AliasedOwners && !d.Is(ir.Fulfils) && !f.Prelude && f.LastName(d.Type) != s.Name():
		f.list(Listing{Kind: AliasesOf, Owner: f.LastName(d.Type)}, s, s.Name())
	case s.ReopensNamespace() && d.Type == 0 && f.HasWildcards(d.Body):
		f.list(Listing{Kind: NamespacesImporting, Owner: f.UnitAround(d.Body)}, s, "")
	}
	if d := s.Decl(); !f.Rules.FixedMembers && d.Kind >= ir.Class && d.Kind <= ir.Enum {
		for _, base := range f.List(d.Bases) {
			if x := f.Exprs[base]; x.Kind == ir.Meta {
				base = x.X()
			}
			f.list(Listing{Kind: SubtypesOf, Owner: f.Folded(LastSegment(f.LastName(base)))}, s, s.Name())
		}
	}
}

func (f *File) listMade(s Def) {
	for _, arg := range f.List(f.Exprs[s.Decl().Wrapper].Items()) {
		if word := f.KeyText(arg); word != "" {
			f.list(Listing{Kind: MadeOf, Name: word}, s, word)
		}
	}
	if s.Decl().Kind == ir.Enum {
		for _, en := range InScope(f.Members, s.Decl().Body) {
			name := f.Str(f.AllBinds[en.Bind].Name)
			f.list(Listing{Kind: MadeOf, Name: name}, s, name)
		}
	}
}

// listModule files a module under its names, where folders are packages.
func (f *File) listModule() {
	dir, base := path.Split(strings.TrimSuffix(f.Path, path.Ext(f.Path)))
	for _, name := range slices.Compact([]string{base[strings.LastIndexByte(base, '_')+1:], path.Base(dir)}) {
		f.list(Listing{Kind: ModulesNamed, Name: name}, Def{File: f}, name)
	}
}

// listNames files each name that a namespace or a part binds.
func (f *File) listNames() {
	units := map[ir.DeclID]string{}
	for i, en := range f.Entries {
		name := f.canonical(f.AllBinds[en.Bind].Name)
		if en.Home <= 0 || f.IsLocal(en.Home) || i > 0 && f.Entries[i-1].Home == en.Home && f.canonical(f.AllBinds[f.Entries[i-1].Bind].Name) == name {
			continue
		}
		switch s := (Def{f, f.Scopes[en.Home].Decl}); {
		case s.ReopensNamespace():
			if _, ok := units[s.ID]; !ok {
				units[s.ID] = f.UnitAround(en.Home)
			}
			f.list(Listing{NamespacesBinding, units[s.ID], f.Folded(f.Str(name))}, s, "")
			if b := &f.AllBinds[en.Bind]; b.Kind == ir.Define && b.Flags&ir.Internal == 0 {
				f.listed[len(f.listed)-1].repeats = Def{f, ir.DeclID(f.Exprs[b.Value].A)}.ReopensNamespace()
			}
		case s.IsPart():
			f.list(Listing{partsBinding, s.Name(), f.Folded(f.Str(name))}, s, "")
		}
	}
}

func (f *File) listExtension(s Def) {
	owner, isBlanket := f.ownerName(s)
	if s.Decl().Is(ir.Weak) {
		return
	} else if isBlanket {
		f.list(Listing{Kind: BlanketExtensions}, s, "")
		return
	}
	f.list(Listing{Kind: ExtensionsOf, Owner: owner}, s, "")
	for _, en := range InScope(f.Members, s.Decl().Body) {
		if b := &f.AllBinds[en.Bind]; b.Kind != ir.Define || f.Decls[f.Exprs[b.Value].A].Kind != ir.TypeParam {
			f.listMember(owner, f.Str(b.Name), s)
		}
	}
}

// OwnerName returns the name that the Owner of s was declared under, seeing through the
// aliases and imports of this file:
//
//	use db::Store as Db;
//	impl Db { … }        // Store
func (f *File) OwnerName(s Def) string {
	name, _ := f.ownerName(s)
	return name
}

func (f *File) ownerName(s Def) (name string, isTypeParam bool) {
	name, scope := f.LastName(s.Decl().Owner), s.Decl().Body
	for seen := []string{}; !slices.Contains(seen, name); {
		seen = append(seen, name)
		var found []Entry
		for ; len(found) == 0 && scope != 0; scope = f.Scopes[scope].Parent {
			found = f.Bound(scope, name)
		}
		if len(found) == 0 {
			found = f.Bound(0, name)
		}
		if len(found) != 1 {
			break
		}
		b := &f.AllBinds[found[0].Bind]
		meant := b.Value
		if b.Kind == ir.Define {
			d := &f.Decls[f.Exprs[b.Value].A]
			if d.Kind != ir.Alias {
				return name, d.Kind == ir.TypeParam
			}
			meant = d.Type
		} else if b.Kind != ir.Link || f.LastName(meant) == f.Rules.DefaultExport {
			break
		}
		name = cmp.Or(f.LastName(meant), name)
	}
	return name, false
}

// listings holds the rows of many files, by key.
type listings = layered.Map[uint64, []Listed]

// fileRows adds the rows of f to a table. Of the parts of a whole, the main one stands for all as a
// member. Of the rows that repeat each other only the first is filed, unless one that stays has been.
func fileRows(to map[uint64][]Listed, f *File, wholes map[Def]*Whole, stays func(key uint64) bool) {
	for _, row := range f.listed {
		if row.kind == partsBinding || row.kind != SubtypesOf && row.IsPart() && wholes[row.Def].Main() != row.Def {
			continue
		}
		if row.repeats {
			if len(to[^row.key]) > 0 || stays != nil && stays(^row.key) {
				continue
			}
			to[^row.key] = []Listed{row.Listed}
		}
		to[row.key] = append(to[row.key], row.Listed)
	}
}
