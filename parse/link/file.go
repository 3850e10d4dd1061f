package link

import (
	"cmp"
	"iter"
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
	first     []int32           // where each Str's entries start
	members   []entry           // those whose home is a member scope, sorted by home and position
	names     map[string]ir.Str // of entries that other files can ask for
	selfNamed map[string]int32  // imports, by the name that they bind
	outward   []int32           // binds that assign to a variable of another file, or to an inherited one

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

func (f *file) indexBinds() {
	f.binds = slices.Clip(f.Binds)
	for _, store := range f.Stores {
		if owner := f.selfField(store.Target); owner != 0 {
			f.binds = append(f.binds, ir.Bind{
				Kind: ir.Declare, Name: ir.Str(f.Exprs[store.Target].B), Scope: f.Decls[owner].Body,
				Type: store.Type, Value: store.Value, At: store.Target,
			})
		}
	}
	f.first = make([]int32, len(f.Offsets)+1)
	for _, b := range f.binds {
		f.first[b.Name+2]++
	}
	for i := 2; i < len(f.first); i++ {
		f.first[i] += f.first[i-1]
	}
	f.entries = make([]entry, len(f.binds))
	for i := range f.binds {
		b := &f.binds[i]
		f.entries[f.first[b.Name+1]] = entry{f.home(b), int32(i)}
		f.first[b.Name+1]++
	}
	f.names = map[string]ir.Str{}
	for name := range ir.Str(len(f.Offsets) - 1) {
		group := f.entries[f.first[name]:f.first[name+1]]
		f.settle(group)
		for _, en := range group {
			if en.home < 0 {
				continue
			}
			switch f.Scopes[en.home].Kind {
			case ir.MemberScope:
				f.members = append(f.members, en)
				fallthrough
			case ir.TopScope, ir.NamespaceScope, ir.ExportScope:
				f.names[f.Str(name)] = name
			}
		}
	}
	slices.SortFunc(f.members, compareEntries)
	slices.Sort(f.outward)
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.home, b.home), cmp.Compare(a.bind, b.bind))
}

// homeless is the home of an assignment whose variable has not been found.
const homeless ir.ScopeID = -1

func (f *file) home(b *ir.Bind) ir.ScopeID {
	home := b.Scope
	if b.Kind == ir.Assign {
		return homeless
	}
	if b.Kind == ir.Hoist || b.Kind == ir.Link || b.Flags&ir.Hoisted != 0 {
		for f.Scopes[home].Kind == ir.BlockScope || f.Scopes[home].Kind == ir.LoopScope {
			home = f.Scopes[home].Parent
		}
	}
	return home
}

// settle sorts the entries of one name, and finds the variable of each assignment.
func (f *file) settle(group []entry) {
	if len(group) > 1 {
		slices.SortFunc(group, compareEntries)
	}
	assigns := inScope(group, homeless)
	if len(assigns) == 0 {
		return
	}
	declarations := group[len(assigns):]
	for i := range assigns {
		b := &f.binds[assigns[i].bind]
		for scope := b.Scope; assigns[i].home == homeless; scope = f.Scopes[scope].Parent {
			found := inScope(declarations, scope)
			visible := f.Scopes[scope].Kind != ir.MemberScope || f.rules.ImplicitSelf
			if len(found) > 0 && visible && (!f.ordered(scope) || found[0].bind < assigns[i].bind) {
				assigns[i].home = scope
			} else if scope == 0 && f.rules.StaticTypes {
				f.outward = append(f.outward, assigns[i].bind)
				break
			} else if scope == 0 {
				assigns[i].home = 0
			}
		}
	}
	slices.SortFunc(group, compareEntries)
}

// isLocal reports whether a scope lies within a function.
func (f *file) isLocal(scope ir.ScopeID) bool {
	kind := f.Scopes[scope].Kind
	return kind == ir.FunctionScope || kind == ir.BlockScope || kind == ir.LoopScope
}

// ordered reports whether the variables of a scope are unseen before their declaration.
func (f *file) ordered(scope ir.ScopeID) bool { return f.rules.DeclareBeforeUse && f.isLocal(scope) }

// inScope returns the entries of a sorted group that live in a scope.
func inScope(group []entry, scope ir.ScopeID) []entry {
	start, end := 0, len(group)
	for start < end {
		if middle := int(uint(start+end) >> 1); group[middle].home < scope {
			start = middle + 1
		} else {
			end = middle
		}
	}
	for end < len(group) && group[end].home == scope {
		end++
	}
	return group[start:end]
}

func (f *file) group(name ir.Str) []entry { return f.entries[f.first[name]:f.first[name+1]] }

// bound returns the entries of a name in a scope that is not local.
func (f *file) bound(scope ir.ScopeID, name string) []entry {
	if s, ok := f.names[name]; ok {
		return inScope(f.group(s), scope)
	}
	return nil
}

// offered yields the names that f adds to its unit.
func (f *file) offered() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, s := range f.names {
			visible := slices.ContainsFunc(inScope(f.group(s), f.Exports), func(en entry) bool {
				return f.binds[en.bind].Flags&ir.Internal == 0
			})
			if visible && !yield(name) {
				return
			}
		}
	}
}

// passesOn reports whether importers of f see names that f takes from elsewhere.
func (f *file) passesOn() bool {
	return !f.rules.UnitMembers && !f.rules.NearestDefinition &&
		slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool { return w.Scope == f.Exports })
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
		case d.Is(ir.OwnSelf) || d.Owner != 0 && !(d.Is(ir.Static) && f.rules.OpenFields):
			return s.id, 0
		}
	}
	return 0, 0
}

func (f *file) indexDecls() {
	for i := range f.Decls {
		s := sym{f, ir.DeclID(i)}
		switch d := s.decl(); {
		case d.Kind == ir.TypeParam:
			f.typeParams = append(f.typeParams, s.id)
		case d.Is(ir.Constructor):
			f.constructors = append(f.constructors, s.id)
		case d.Kind == ir.Extension:
			f.indexExtension(s)
		case d.Owner != 0 && !f.rules.OpenFields || d.Owner != 0 && !d.Is(ir.Static):
			owner := f.ownerName(s)
			put(&f.attachments, owner, append(f.attachments[owner], attachment{s.name(), s}))
		}
	}
	byScope := func(a, b ir.DeclID) int { return cmp.Compare(f.Decls[a].Scope, f.Decls[b].Scope) }
	slices.SortStableFunc(f.typeParams, byScope)
	slices.SortStableFunc(f.constructors, byScope)
}

func (f *file) indexExtension(s sym) {
	owner := f.ownerName(s)
	list := append(f.attachments[owner], attachment{sym: s})
	for _, en := range inScope(f.members, s.decl().Body) {
		if b := &f.binds[en.bind]; b.Kind != ir.Define || f.Decls[f.Exprs[b.Value].A].Kind != ir.TypeParam {
			list = append(list, attachment{f.Str(b.Name), s})
		}
	}
	put(&f.attachments, owner, list)
}

// anyOwner is the owner's name of an Extension of every type that meets a bound.
const anyOwner = "*"

// ownerName returns the name that the Owner of s was declared under, seeing through
// the aliases of this file.
func (f *file) ownerName(s sym) string {
	name, scope := f.LastName(s.decl().Owner), s.decl().Body
	for range 3 {
		var found []entry
		for ; len(found) == 0 && scope != 0; scope = f.Scopes[scope].Parent {
			found = f.bound(scope, name)
		}
		if len(found) == 0 {
			found = f.bound(0, name)
		}
		if len(found) != 1 {
			break
		}
		b := &f.binds[found[0].bind]
		meant := b.Value
		if b.Kind == ir.Define {
			d := &f.Decls[f.Exprs[b.Value].A]
			if d.Kind == ir.TypeParam {
				return anyOwner
			} else if d.Kind != ir.Alias {
				break
			}
			meant = d.Type
		} else if b.Kind != ir.Link || f.LastName(meant) == f.rules.DefaultExport {
			break
		}
		name = cmp.Or(f.LastName(meant), name)
	}
	return name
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
