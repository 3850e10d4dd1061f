package index

import (
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// HasWildcards reports whether a scope imports anything wholesale.
func (f *File) HasWildcards(scope ir.ScopeID) bool { return len(f.wildcards[scope]) > 0 }

// passesOn reports whether importers of f see names that f takes from elsewhere.
func (f *File) passesOn() bool { return f.Rules.Reexports && f.HasWildcards(f.Exports) }

// OffersWholesale reports whether a wildcard import of f brings in a name that f has.
//
//	__all__ = ["save"]  # `from store import *` brings in save alone
func (f *File) OffersWholesale(name string) bool {
	if f.Offered == 0 {
		return f.Rules.HiddenPrefix == "" || len(name) < len(f.Rules.HiddenPrefix) || name[:len(f.Rules.HiddenPrefix)] != f.Rules.HiddenPrefix
	}
	return f.offers[name]
}

func (f *File) indexWildcards() {
	for i, w := range slices.Backward(f.Wildcards) {
		put(&f.wildcards, w.Scope, append(f.wildcards[w.Scope], int32(i)))
	}
	for _, id := range f.List(f.Offered) {
		put(&f.offers, f.KeyText(id), true)
	}
}

// fewWildcards is how many wildcards of one scope are tried in turn. More get a closure.
const fewWildcards = 16

// closure is the files whose names the wildcards of one scope bring in, directly or not.
// With it a name is sought only where it is, however many `export * from "./m"` a file has.
type closure struct {
	last map[*File]int32 // the last wildcard that leads to each file, which wins
	// nearest is the one on the shortest way to it. The last may lead there only through a cycle
	// of imports, and so give nothing to a search that is already within that cycle.
	nearest map[*File]int32
	opaque  []int32 // those that lead to something which only values can tell
}

type scopeKey struct {
	file  *File
	scope ir.ScopeID
}

// Wildcards returns the rows of f.Wildcards that may bring a name into a scope, the last first.
func (v *View) Wildcards(f *File, scope ir.ScopeID, name string) []int32 {
	all := f.wildcards[scope]
	if len(all) <= fewWildcards {
		return all
	}
	name = f.Folded(name)
	v.depend(importsDependency)
	v.depend(nameDependency(anyUnitSeed, name))
	binders := v.family.binders()[name]
	if len(binders) > len(all) {
		return all
	}
	c := cached(v, &v.closures, &v.family.closures, scopeKey{f, scope}, f, func() *closure { return v.family.closureOf(f, all) })
	rows := slices.Clone(c.opaque)
	for _, binder := range binders {
		if row, ok := c.last[binder]; ok {
			rows = append(rows, row, c.nearest[binder])
		}
	}
	slices.SortFunc(rows, func(a, b int32) int { return int(b - a) })
	return slices.Compact(rows)
}

// cached returns what was worked out of a file. That of the view's own lasts for one pass,
// since few files are read by others; that of another file lasts as long as the index.
func cached[K comparable, V any](v *View, own *map[K]V, shared *sync.Map, key K, f *File, compute func() V) V {
	if f == v.File {
		if _, ok := (*own)[key]; !ok {
			put(own, key, compute())
		}
		return (*own)[key]
	}
	once, ok := shared.Load(key)
	if !ok {
		once, _ = shared.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}

func (fam *Family) closureOf(f *File, rows []int32) *closure {
	c := &closure{last: map[*File]int32{}, nearest: map[*File]int32{}}
	for i := range rows {
		fam.spread(f, rows[i:i+1], c.last, &c.opaque)
	}
	fam.spread(f, rows, c.nearest, &c.opaque)
	return c
}

// spread searches breadth first from some wildcards of f. It notes by which of them it comes to
// each file that is not yet in through, and which lead to something opaque.
func (fam *Family) spread(f *File, rows []int32, through map[*File]int32, opaque *[]int32) {
	var queue, sources []*File
	follow := func(from *File, wildcard, row int32) {
		var plain bool
		sources, plain = fam.sourcesOf(sources[:0], from, wildcard)
		for _, next := range sources {
			if _, seen := through[next]; !seen && next != f {
				through[next], queue = row, append(queue, next)
				plain = plain && len(next.Bound(next.Exports, ir.WholeModule)) == 0
			}
		}
		if !plain && (len(*opaque) == 0 || (*opaque)[len(*opaque)-1] != row) {
			*opaque = append(*opaque, row)
		}
	}
	for _, row := range rows {
		follow(f, row, row)
	}
	for i := 0; i < len(queue); i++ {
		for _, inner := range queue[i].wildcards[queue[i].Exports] {
			follow(queue[i], inner, through[queue[i]])
		}
	}
}

// sourcesOf appends the files that a wildcard imports, and reports whether that is all it does.
func (fam *Family) sourcesOf(files []*File, f *File, row int32) (_ []*File, plain bool) {
	x := f.Exprs[f.Wildcards[row].From]
	if x.Kind != ir.Imported {
		return files, false
	}
	switch t := f.Targets[x.A]; {
	case t.File != "":
		if included := fam.file(t); included != nil {
			files = append(files, included)
		}
	case t.Member != "" || t.Unit != "" && !f.Rules.Reexports:
		return files, false
	case t.Unit != "" && fam.units[t.Unit] != nil:
		files = append(files, fam.units[t.Unit].files...)
	case fam.preludes[t.External] != nil:
		files = append(files, fam.preludes[t.External])
	}
	return files, true
}

// indexBinders lists the files that offer each name to those who import them.
func (fam *Family) indexBinders() map[string][]*File {
	binders := map[string][]*File{}
	for _, f := range fam.all {
		for name := range f.exported(true) {
			binders[name] = append(binders[name], f)
		}
	}
	return binders
}
