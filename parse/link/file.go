package link

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// file is a file's facts with the tables that look-up needs. It is immutable.
type file struct {
	*ir.File
	placement
	path     string
	module   string // its node id; for a prelude, its external name
	language *ir.Language
	rules    *ir.Rules
	prelude  bool
	hash     uint64 // of the path
	unitHash uint64

	binds     []ir.Bind         // Binds, then the fields that stores to Self declare
	entries   []entry           // sorted by name, home and position
	alike     []ir.Str          // with Rules.FoldCase, the first Str that each one equals
	first     []int32           // where each Str's entries start
	members   []entry           // those whose home is a member scope, sorted by home and position
	names     map[string]ir.Str // of entries that other files can ask for
	selfNamed map[string]int32  // imports, by the name that they bind
	outward   []int32           // binds that assign to a variable of another file, or to an inherited one

	words        [2][]string // its part of the vocabulary
	typeParams   []ir.DeclID // sorted by scope
	constructors []ir.DeclID // likewise
	attachments  map[string][]attachment
	places       map[ir.ExprID]place
	declared     map[ir.DeclID]ir.ExprID // the expression through which a literal has a place

	nodes  []*graph.Node
	nodeOf []int32 // by decl: its own node, or the one around it
}

// entry is a bind, filed under the scope that its variable lives in.
type entry struct {
	home ir.ScopeID
	bind int32
	// sinceDeclared is how many entries back the last declaration in its scope is, or else past the first.
	sinceDeclared int32
}

// sym is a declaration.
type sym struct {
	file *file
	id   ir.DeclID
}

func (s sym) decl() *ir.Decl { return &s.file.Decls[s.id] }
func (s sym) name() string   { return s.file.Str(s.decl().Name) }
func (s sym) key() uint64    { return mix(s.file.hash, uint64(s.id)) }

// parent returns the declaration that s is written in.
func (s sym) parent() sym { return sym{s.file, s.file.Scopes[s.decl().Scope].Decl} }

// isMember reports whether s is declared as part of a type or an object.
func (s sym) isMember() bool {
	d := s.decl()
	return d.Owner != 0 || s.file.Scopes[d.Scope].Kind == ir.MemberScope && (d.Name != 0 || d.Is(ir.Constructor))
}

// isAttached reports whether s is a member of the type that is its Owner. Where fields
// are open, a Static one is instead stored in whatever value the Owner has.
func (s sym) isAttached() bool {
	d := s.decl()
	return d.Owner != 0 && (!d.Is(ir.Static) || !s.file.rules.OpenFields)
}

func newFile(in Input, module string, placed placement) *file {
	f := indexFile(in, module, placed)
	f.makeNodes()
	return f
}

func newPrelude(in Input, name string) *file {
	placed := placement{unit: "\x00" + name}
	for _, imported := range in.Facts.Imports {
		path := in.Facts.Str(imported.Path)
		placed.targets = append(placed.targets, ir.Target{External: path, Name: lastSegment(path)})
	}
	in.Path = placed.unit
	f := indexFile(in, name, placed)
	f.prelude = true
	return f
}

func indexFile(in Input, module string, placed placement) *file {
	f := &file{
		File: in.Facts, placement: placed, path: in.Path, module: module, language: in.Language,
		rules: in.Language.Rules, hash: mix(0, hashOf(in.Path)), unitHash: unitHash(placed.unit),
	}
	f.indexBinds()
	f.indexDecls()
	f.indexPlaces()
	f.indexWords()
	for i, imported := range f.Imports {
		if imported.SelfNamed {
			put(&f.selfNamed, f.targets[i].Name, int32(i))
		}
	}
	return f
}

func unitHash(key string) uint64 { return mix(unitSeed, hashOf(key)) }

// put sets a key of a map that is made on first use.
func put[K comparable, V int32 | ir.ExprID | place | []attachment | []graph.Type](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// selfField returns the type whose field a store to target declares, or zero.
func (f *file) selfField(target ir.ExprID) ir.DeclID {
	x := f.Exprs[target]
	if !f.rules.OpenFields || x.Kind != ir.Member || f.Exprs[f.Plain(x.X())].Kind != ir.Self {
		return 0
	}
	method, owner := f.enclosing(ir.ScopeID(f.Exprs[f.Plain(x.X())].A))
	if f.Decls[method].Owner != 0 {
		return 0
	}
	return owner
}

// enclosing returns the function that gives a scope its Self, and the type that it
// is written in. Either may be zero.
func (f *file) enclosing(scope ir.ScopeID) (method, owner ir.DeclID) {
	for s := (sym{f, f.Scopes[scope].Decl}); s.id != 0; s = s.parent() {
		switch d := s.decl(); {
		case f.Scopes[d.Body].Kind == ir.MemberScope && (d.Kind != ir.Object || method != 0):
			return method, s.id
		case d.Kind != ir.Function:
		case s.isMember() && d.Owner == 0 && (d.Is(ir.OwnSelf) || s.parent().decl().Kind != ir.Object):
			method = s.id
		case d.Is(ir.OwnSelf) || s.isAttached():
			return s.id, 0
		}
	}
	return 0, 0
}

func (f *file) indexDecls() {
	list := func(owner string, a attachment) { put(&f.attachments, owner, append(f.attachments[owner], a)) }
	for i := range f.Decls {
		s := sym{f, ir.DeclID(i)}
		d := s.decl()
		switch {
		case d.Kind == ir.TypeParam:
			f.typeParams = append(f.typeParams, s.id)
		case d.Is(ir.Constructor) && d.Owner == 0:
			f.constructors = append(f.constructors, s.id)
		case d.Kind == ir.Extension:
			f.indexExtension(s)
		case s.isAttached():
			list(f.ownerName(s), attachment{s.memberName(), s})
		case d.Name != 0 && s.isExtension():
			list(extensionsOf+s.name(), attachment{sym: s})
		case d.Kind == ir.Alias && f.rules.AliasedOwners && f.LastName(d.Type) != s.name():
			list(aliasesOf+f.LastName(d.Type), attachment{sym: s})
		case s.isGuest():
			f.indexGuest(s, list)
		}
		if f.rules.OpenSelf && d.Kind >= ir.Class && d.Kind <= ir.Enum {
			for _, base := range f.List(d.Bases) {
				if x := f.Exprs[base]; x.Kind == ir.Meta {
					base = x.X()
				}
				list(subtypesOf+f.folded(lastSegment(f.LastName(base))), attachment{sym: s})
			}
		}
	}
	byScope := func(a, b ir.DeclID) int { return cmp.Compare(f.Decls[a].Scope, f.Decls[b].Scope) }
	slices.SortStableFunc(f.typeParams, byScope)
	slices.SortStableFunc(f.constructors, byScope)
}

// declaredIn returns the part of a list sorted by scope that is declared in the body of s.
func (s sym) declaredIn(list []ir.DeclID) []ir.DeclID {
	if len(list) == 0 {
		return nil
	}
	body := s.decl().Body
	start, _ := slices.BinarySearchFunc(list, body, func(d ir.DeclID, scope ir.ScopeID) int {
		return cmp.Compare(s.file.Decls[d].Scope, scope)
	})
	end := start
	for end < len(list) && s.file.Decls[list[end]].Scope == body {
		end++
	}
	return list[start:end]
}

// sees reports whether some build holds both files.
func (f *file) sees(other *file) bool {
	return f.Excluded[0]|other.Excluded[0] != ^uint64(0) && f.Excluded[1]|other.Excluded[1] != ^uint64(0)
}
