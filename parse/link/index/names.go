package index

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (f *File) indexBinds() {
	f.AllBinds = slices.Clip(f.Binds)
	for _, store := range f.Stores {
		if owner := f.selfField(store.Target); owner != 0 && !store.Op.IsArithmetic() {
			f.AllBinds = append(f.AllBinds, ir.Bind{
				Kind: ir.Declare, Name: ir.Str(f.Exprs[store.Target].B), Scope: f.Decls[owner].Body,
				Type: store.Type, Value: store.Value, At: store.Target, Pos: f.Positions[store.Target], Extent: store.Extent,
			})
		}
	}
	f.foldNames()
	f.first = make([]int32, len(f.Offsets)+1)
	for _, b := range f.AllBinds {
		f.first[f.canonical(b.Name)+2]++
	}
	for i := 2; i < len(f.first); i++ {
		f.first[i] += f.first[i-1]
	}
	f.Entries = make([]Entry, len(f.AllBinds))
	for i := range f.AllBinds {
		b := &f.AllBinds[i]
		next := &f.first[f.canonical(b.Name)+1]
		f.Entries[*next] = Entry{Home: f.home(b), Bind: int32(i)}
		*next++
	}
	var outer []ir.Str
	for name := range ir.Str(len(f.Offsets) - 1) {
		group := f.Entries[f.first[name]:f.first[name+1]]
		f.settle(group)
		for i, en := range group {
			if kind := f.AllBinds[en.Bind].Kind; kind != ir.Declare && kind != ir.Parameter {
				if group[i].SinceDeclared = 1; i > 0 && group[i-1].Home == en.Home {
					group[i].SinceDeclared += group[i-1].SinceDeclared
				}
			}
			if en.Home < 0 {
				continue
			}
			switch f.Scopes[en.Home].Kind {
			case ir.MemberScope:
				f.Members = append(f.Members, en)
				fallthrough
			case ir.TopScope, ir.NamespaceScope, ir.ExportScope:
				if len(outer) == 0 || outer[len(outer)-1] != name {
					outer = append(outer, name)
				}
			}
		}
	}
	f.indexNames(outer)
	slices.SortFunc(f.Members, compareEntries)
	slices.Sort(f.Outward)
}

// nameSet is a hash table of some strings of a file. It takes a fifth of the room of a map,
// and holds nothing for the collector to follow.
type nameSet struct {
	slots []ir.Str // each one more than its string; zero is a free slot
	count int
}

func (f *File) indexNames(names []ir.Str) {
	f.names = nameSet{make([]ir.Str, 2*len(names)+1), len(names)}
	for _, name := range names {
		*f.slotOf(f.Folded(f.Str(name))) = name + 1
	}
}

// slotOf returns the slot that has a folded name, or else the free one where it would be.
func (f *File) slotOf(name string) *ir.Str {
	slots := f.names.slots
	for i, _ := bits.Mul64(maphash.String(nameSeed, name), uint64(len(slots))); ; i++ {
		if i == uint64(len(slots)) {
			i = 0
		}
		if slots[i] == 0 {
			return &slots[i]
		}
		if held := f.Str(slots[i] - 1); held == name || f.alike != nil && strings.EqualFold(held, name) && f.Folded(held) == name {
			return &slots[i]
		}
	}
}

// nameSeed differs in each process, so that no source can be written to fill one run of slots.
var nameSeed = maphash.MakeSeed()

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Home, b.Home), cmp.Compare(a.Bind, b.Bind))
}

// homeless is the home of an assignment whose variable has not been found.
const homeless ir.ScopeID = -1

func (f *File) home(b *ir.Bind) ir.ScopeID {
	home := b.Scope
	if b.Kind == ir.Assign {
		return homeless
	}
	if b.Kind == ir.Hoist || b.Kind == ir.Link || b.Flags&ir.Hoisted != 0 {
		for f.Scopes[home].Kind == ir.BlockScope {
			home = f.Scopes[home].Parent
		}
	}
	return home
}

// settle sorts the entries of one name, and finds the variable of each assignment.
func (f *File) settle(group []Entry) {
	if len(group) > 1 {
		slices.SortFunc(group, compareEntries)
	}
	assigns := InScope(group, homeless)
	if len(assigns) == 0 {
		return
	}
	declarations := group[len(assigns):]
	for i := range assigns {
		b := &f.AllBinds[assigns[i].Bind]
		for scope := b.Scope; assigns[i].Home == homeless; scope = f.Scopes[scope].Parent {
			found := InScope(declarations, scope)
			visible := f.Scopes[scope].Kind != ir.MemberScope || f.Rules.ImplicitSelf
			if len(found) > 0 && visible && (!f.Ordered(scope) || found[0].Bind < assigns[i].Bind) {
				assigns[i].Home = scope
			} else if scope == 0 && f.Rules.DeclaredVariables {
				f.Outward = append(f.Outward, assigns[i].Bind)
				break
			} else if scope == 0 {
				assigns[i].Home = 0
			}
		}
	}
	slices.SortFunc(group, compareEntries)
}

// IsLocal reports whether a scope lies within a function.
func (f *File) IsLocal(scope ir.ScopeID) bool {
	kind := f.Scopes[scope].Kind
	return kind == ir.FunctionScope || kind == ir.BlockScope
}

// Ordered reports whether the variables of a scope are unseen before their declaration.
func (f *File) Ordered(scope ir.ScopeID) bool { return f.Rules.DeclaredVariables && f.IsLocal(scope) }

// InScope returns the entries of a sorted group that live in a scope.
func InScope(group []Entry, scope ir.ScopeID) []Entry {
	start, end := 0, len(group)
	for start < end {
		if middle := int(uint(start+end) >> 1); group[middle].Home < scope {
			start = middle + 1
		} else {
			end = middle
		}
	}
	if group = group[start:]; len(group) == 0 || group[len(group)-1].Home == scope {
		return group
	}
	return group[:sort.Search(len(group), func(i int) bool { return group[i].Home > scope })]
}

// Named returns the entries of a name in every scope, sorted by home and position.
func (f *File) Named(name ir.Str) []Entry {
	name = f.canonical(name)
	return f.Entries[f.first[name]:f.first[name+1]]
}

// Folded returns the spelling under which a name is filed.
func (f *File) Folded(name string) string {
	if !f.Rules.FoldCase || strings.HasPrefix(name, "$") {
		return name
	}
	return strings.ToLower(name)
}

func (f *File) canonical(name ir.Str) ir.Str {
	if f.alike == nil {
		return name
	}
	return f.alike[name]
}

func (f *File) foldNames() {
	if !f.Rules.FoldCase {
		return
	}
	f.alike = make([]ir.Str, len(f.Offsets)-1)
	first := make(map[string]ir.Str, len(f.alike))
	for s := range ir.Str(len(f.alike)) {
		key := f.Folded(f.Str(s))
		if _, ok := first[key]; !ok {
			first[key] = s
		}
		f.alike[s] = first[key]
	}
}

// Bound returns the entries of a name in a scope that is not local.
func (f *File) Bound(scope ir.ScopeID, name string) []Entry {
	if s := *f.slotOf(f.Folded(name)); s != 0 {
		return InScope(f.Named(s-1), scope)
	}
	return nil
}

// Declares reports whether f binds a name in any scope that is not local.
func (f *File) Declares(name string) bool { return *f.slotOf(f.Folded(name)) != 0 }

// exports reports whether f binds a name for its importers. Unless hidden is set, a name that
// the other files of its unit cannot see does not count.
func (f *File) exports(name string, hidden bool) bool {
	return f.offersAny(f.Bound(f.Exports, name), hidden)
}

func (f *File) offersAny(entries []Entry, hidden bool) bool {
	return slices.ContainsFunc(entries, func(en Entry) bool {
		return hidden || f.AllBinds[en.Bind].Flags&ir.Internal == 0 && !f.script
	})
}

// Shares reports whether f binds a name in a way that the other files of its unit can see.
func (f *File) Shares(name string) bool { return f.exports(name, false) }

// Publishes reports whether f has a Published function of a name. Whoever has asked a View for the
// Binders of that name depends on this too.
func (f *File) Publishes(name string) bool {
	return f.publishes && slices.ContainsFunc(f.Bound(f.Exports, name), func(en Entry) bool { return f.AllBinds[en.Bind].Flags&ir.Published != 0 })
}

// exported yields the names that f exports.
func (f *File) exported(hidden bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range ir.Str(len(f.Offsets) - 1) {
			if f.offersAny(InScope(f.Entries[f.first[name]:f.first[name+1]], f.Exports), hidden) && !yield(f.Folded(f.Str(name))) {
				return
			}
		}
	}
}

// EntriesAround returns the entries of the name of a bind, in the scope that is that bind's home.
func (f *File) EntriesAround(bind int32) []Entry {
	b := &f.AllBinds[bind]
	named := f.Named(b.Name)
	for scope := b.Scope; ; scope = f.Scopes[scope].Parent {
		entries := InScope(named, scope)
		if _, found := slices.BinarySearchFunc(entries, bind, func(en Entry, bind int32) int { return cmp.Compare(en.Bind, bind) }); found {
			return entries
		} else if scope == 0 {
			return nil
		}
	}
}
