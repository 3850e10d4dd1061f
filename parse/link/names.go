package link

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (f *file) indexBinds() {
	f.binds = slices.Clip(f.Binds)
	for _, store := range f.Stores {
		if owner := f.selfField(store.Target); owner != 0 && !store.Op.IsArithmetic() {
			f.binds = append(f.binds, ir.Bind{
				Kind: ir.Declare, Name: ir.Str(f.Exprs[store.Target].B), Scope: f.Decls[owner].Body,
				Type: store.Type, Value: store.Value, At: store.Target, Pos: f.Positions[store.Target], Extent: store.Extent,
			})
		}
	}
	f.foldNames()
	f.first = make([]int32, len(f.Offsets)+1)
	for _, b := range f.binds {
		f.first[f.canonical(b.Name)+2]++
	}
	for i := 2; i < len(f.first); i++ {
		f.first[i] += f.first[i-1]
	}
	f.entries = make([]entry, len(f.binds))
	for i := range f.binds {
		b := &f.binds[i]
		next := &f.first[f.canonical(b.Name)+1]
		f.entries[*next] = entry{home: f.home(b), bind: int32(i)}
		*next++
	}
	f.names = map[string]ir.Str{}
	for name := range ir.Str(len(f.Offsets) - 1) {
		group := f.entries[f.first[name]:f.first[name+1]]
		f.settle(group)
		for i, en := range group {
			if kind := f.binds[en.bind].Kind; kind != ir.Declare && kind != ir.Parameter {
				if group[i].sinceDeclared = 1; i > 0 && group[i-1].home == en.home {
					group[i].sinceDeclared += group[i-1].sinceDeclared
				}
			}
			if en.home < 0 {
				continue
			}
			switch f.Scopes[en.home].Kind {
			case ir.MemberScope:
				f.members = append(f.members, en)
				fallthrough
			case ir.TopScope, ir.NamespaceScope, ir.ExportScope:
				f.names[f.folded(f.Str(name))] = name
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
	if group = group[start:]; len(group) == 0 || group[len(group)-1].home == scope {
		return group
	}
	return group[:sort.Search(len(group), func(i int) bool { return group[i].home > scope })]
}

func (f *file) group(name ir.Str) []entry {
	name = f.canonical(name)
	return f.entries[f.first[name]:f.first[name+1]]
}

// folded returns the spelling under which a name is filed.
func (f *file) folded(name string) string {
	if !f.rules.FoldCase || strings.HasPrefix(name, "$") {
		return name
	}
	return strings.ToLower(name)
}

func (f *file) canonical(name ir.Str) ir.Str {
	if f.alike == nil {
		return name
	}
	return f.alike[name]
}

func (f *file) foldNames() {
	if !f.rules.FoldCase {
		return
	}
	f.alike = make([]ir.Str, len(f.Offsets)-1)
	first := make(map[string]ir.Str, len(f.alike))
	for s := range ir.Str(len(f.alike)) {
		key := f.folded(f.Str(s))
		if _, ok := first[key]; !ok {
			first[key] = s
		}
		f.alike[s] = first[key]
	}
}

// bound returns the entries of a name in a scope that is not local.
func (f *file) bound(scope ir.ScopeID, name string) []entry {
	if s, ok := f.names[f.folded(name)]; ok {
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
	return f.rules.Reexports &&
		slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool { return w.Scope == f.Exports })
}
