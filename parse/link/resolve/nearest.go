package resolve

import (
	"cmp"
	"iter"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fewBinders is how many files that bind a name are all read, however far off they are.
const fewBinders = 3

// inOrder yields the files that bind a name, for inUnit to add what each offers to found.
func (e *names) inOrder(binders []*index.File, asker *index.File, name string, found *value.Set) iter.Seq[*index.File] {
	return func(yield func(*index.File) bool) {
		spans := cmp.Or(asker, e.view.File).Rules.UnitsSpanPrograms
		if len(binders) > 1 && !spans {
			binders = slices.Clone(binders)
			slices.SortStableFunc(binders, func(a, b *index.File) int { return cmp.Compare(a.Rarity(), b.Rarity()) })
		}
		if len(binders) <= fewBinders || !spans || e.isPartial(binders[0], name) {
			slices.Values(binders)(yield)
		} else {
			nearestFirst(e, binders, func(f *index.File) *index.File { return f }, e.orAsker(asker), name, found, yield)
		}
	}
}

// nearestFirst yields binders, which are sorted by path, where only the nearest definitions count.
// Once found has one, it leaves out those that cannot beat it.
func nearestFirst[T any](e *names, binders []T, fileOf func(T) *index.File, from *index.File, name string, found *value.Set, yield func(T) bool) {
	settled, mayBeIncluded, modules := false, false, e.view.Modules()
	distance := func(f *index.File) int { return modules.Distance(from.Path, f.Path) }
	isOwn := func(v *value.Value) bool { return v.File != nil && distance(v.File) == 0 }
	mayBeNeeded := false // a module that from depends on may have it, however far off that lies
	for ring := range ir.Outward(binders, func(b T) string { return fileOf(b).Path }, from.Path) {
		for _, b := range ring {
			if f := fileOf(b); (!settled || f.Publishes(name) || mayBeIncluded && e.view.Includes(from, f) || mayBeNeeded && distance(f) < ir.Unrelated) && !yield(b) {
				return
			}
		}
		if !settled && found.Any(func(v *value.Value) bool {
			return (v.Kind == value.Class || value.IsNamedFunction(v)) && isDefinition(v) && !isWeak(v)
		}) {
			settled = true
			mayBeIncluded = (from.Rules.Overloading || found.Any(func(v *value.Value) bool { return v.Kind == value.Class })) && e.view.IncludesAny(from)
		}
		mayBeNeeded = settled && modules.Of(from.Path) != "" && !found.Any(isOwn)
		if settled && !mayBeIncluded && !mayBeNeeded && !from.Rules.TextualInclusion {
			return
		}
	}
}

// reopenings is inOrder for the namespaces that reopen a unit.
func (e *names) reopenings(key string, asker *index.File, name string, found *value.Set) iter.Seq[index.Listed] {
	return func(yield func(index.Listed) bool) {
		rows := e.view.Listed(index.Listing{Kind: index.NamespacesBinding, Owner: key, Name: e.view.File.Folded(name)}, nil)
		if len(rows) <= fewBinders || !cmp.Or(asker, e.view.File).Rules.UnitsSpanPrograms || rows[len(rows)-1].File.Prelude {
			slices.Values(rows)(yield)
		} else {
			nearestFirst(e, rows, func(row index.Listed) *index.File { return row.File }, e.orAsker(asker), name, found, yield)
		}
	}
}

// isPartial reports whether a file binds a name to a part of something, which is the same from anywhere.
func (e *names) isPartial(f *index.File, name string) bool {
	e.view.Touch(f)
	entries := e.view.Bound(f, f.Exports, name)
	return len(entries) > 0 && f.AllBinds[entries[0].Bind].Flags&ir.Partial != 0 && f.Program == "" && e.view.Modules() == nil
}

// orAsker returns f, or if that is nil, the file of the pass.
func (e *names) orAsker(f *index.File) *index.File {
	if f == nil {
		return e.asker()
	}
	return f
}

// nearest keeps the definitions that a file, which if nil is that of the pass, most plausibly means.
//
//	int init(void) { … }  // server/init.c: the one that server/main.c calls
//	int init(void) { … }  // client/init.c
func (e *names) nearest(found value.Set, from *index.File) value.Set {
	found = preferDefinitions(found)
	if !cmp.Or(from, e.view.File).Rules.UnitsSpanPrograms {
		return found
	}
	from = e.orAsker(from)
	if !found.Any(func(v *value.Value) bool { return v.Kind != value.Class }) {
		found = value.Preferring(found, func(v *value.Value) bool { return e.view.IncludesAny(from) && e.view.Includes(from, v.File) })
	}
	if found.Any(isWeak) { // one that is nearer does not hide its replacements
		return slices.Clip(e.closest(found, from)).Union(e.closest(found.Filter(func(v *value.Value) bool { return !isWeak(v) }), from))
	}
	return e.closest(found, from)
}

func (e *names) closest(found value.Set, from *index.File) value.Set {
	if from.Rules.TextualInclusion {
		found = e.preferPublished(found, from)
	}
	if modules := e.view.Modules(); modules != nil {
		found = inNearestModules(found, from, modules)
	}
	best := 0
	closeness := func(v *value.Value) int {
		if v.Kind != value.Function && v.Kind != value.Class {
			return best
		}
		n := 2 * index.SharedFolders(v.File.Path, from.Path)
		if from.Test || !v.File.Test {
			n++
		}
		return n
	}
	for _, v := range found {
		best = max(best, closeness(v))
	}
	return found.Filter(func(v *value.Value) bool { return closeness(v) == best })
}

// inNearestModules keeps the functions and types of a file's own module, or else of its nearest dependencies.
func inNearestModules(found value.Set, from *index.File, modules *ir.Modules) value.Set {
	isRanked := func(v *value.Value) bool {
		return (v.Kind == value.Function || v.Kind == value.Class) && !v.File.Prelude
	}
	distance := func(v *value.Value) int {
		if v.File.Test && !from.Test {
			return ir.Unrelated
		}
		return modules.Distance(from.Path, v.File.Path)
	}
	least := ir.Unrelated
	for _, v := range found.Filter(isRanked) {
		least = min(least, distance(v))
	}
	return found.Filter(func(v *value.Value) bool { return !isRanked(v) || distance(v) == least })
}
