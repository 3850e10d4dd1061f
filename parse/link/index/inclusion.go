package index

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// run is the numbers from start up to end.
type run struct{ start, end int32 }

// inclusion is a set of headers.
type inclusion struct {
	runs   []run        // sorted and apart
	shared []*inclusion // more of them; each has only its own runs here
}

// manyRuns is how many runs an inclusion copies from another. One that has more is shared.
const manyRuns = 512

func (r *inclusion) add(other *inclusion) {
	if len(other.runs) > manyRuns {
		r.share(other)
	} else {
		r.runs = append(r.runs, other.runs...)
	}
	for _, part := range other.shared {
		r.share(part)
	}
}

func (r *inclusion) share(other *inclusion) {
	if !slices.Contains(r.shared, other) {
		r.shared = append(r.shared, other)
	}
}

// merged returns a copy of r whose runs are in order.
func (r *inclusion) merged() *inclusion {
	slices.SortFunc(r.runs, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	runs := r.runs[:0]
	for _, next := range r.runs {
		if last := len(runs) - 1; last >= 0 && next.start <= runs[last].end {
			runs[last].end = max(runs[last].end, next.end)
		} else {
			runs = append(runs, next)
		}
	}
	return &inclusion{slices.Clone(runs), slices.Clone(r.shared)}
}

func (r *inclusion) has(n int32) bool {
	inRuns := func(r *inclusion) bool {
		i := sort.Search(len(r.runs), func(i int) bool { return r.runs[i].end > n })
		return i < len(r.runs) && r.runs[i].start <= n
	}
	return inRuns(r) || slices.ContainsFunc(r.shared, inRuns)
}

// among appends the numbers of a sorted list that r holds. It skips ahead in both, so that a name
// which many headers bind costs no more than a file's own includes.
func (r *inclusion) among(found, numbers []int32) []int32 {
	if r.shared == nil {
		return intersect(found, numbers, r.runs)
	}
	found = intersect(found, numbers, r.runs)
	for _, part := range r.shared {
		found = intersect(found, numbers, part.runs)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func intersect(found, numbers []int32, runs []run) []int32 {
	for len(numbers) > 0 {
		n := numbers[0]
		if runs = runs[sort.Search(len(runs), func(i int) bool { return runs[i].end > n }):]; len(runs) == 0 {
			break
		}
		skip := 1
		if runs[0].start <= n {
			found = append(found, n)
		} else {
			skip, _ = slices.BinarySearch(numbers, runs[0].start)
		}
		numbers = numbers[skip:]
	}
	return found
}

// IsInclusion reports whether a row of f.Wildcards is an import, and so names a file or nothing of ours.
func (f *File) IsInclusion(row int32) bool { return f.Exprs[f.Wildcards[row].From].Kind == ir.Imported }

// IncludesLibrary reports whether a wildcard of f names something outside the repository.
func (v *View) IncludesLibrary(f *File) bool {
	v.depend(soughtDependency(f, librarySought))
	return f.includesLibrary()
}

func (f *File) includesLibrary() bool {
	return slices.ContainsFunc(f.wildcards[0], func(row int32) bool {
		return f.IsInclusion(row) && f.Targets[f.Exprs[f.Wildcards[row].From].A].External != ""
	})
}

// inclusionOf returns the headers that a file includes, directly or not. The caller depends on them.
func (v *View) inclusionOf(from *File) *inclusion {
	g := v.family.inclusions
	if n, ok := g.numbers[from.Hash]; ok {
		return g.behind[n]
	}
	if r := v.inclusions[from]; r != nil {
		return r
	}
	r := new(inclusion)
	if from == v.File {
		r = g.inclusionOf(r, run{}, from)
	} else { // it is asked too little to be worth merging
		for _, n := range g.numbersIncludedBy(from) {
			r.shared = append(append(r.shared, g.behind[n]), g.behind[n].shared...)
		}
	}
	put(&v.inclusions, from, r)
	return r
}

// readIncluded notes that something is sought in what a file includes. If no other includes that file,
// a change to its own includes matters only where it brings in or takes away what was sought.
func (v *View) readIncluded(from *File, sought uint64) {
	if _, isHeader := v.family.inclusions.numbers[from.Hash]; isHeader {
		v.depend(includesDependency(from))
	} else if v.depend(headersDependency(from)); v.records(from) {
		v.depend(soughtDependency(from, sought))
	}
}

// Includes reports whether a file includes another, directly or not, or is that other.
func (v *View) Includes(from, other *File) bool {
	v.readIncluded(from, other.Hash)
	n, ok := v.family.inclusions.numbers[other.Hash]
	return from.Hash == other.Hash || ok && v.inclusionOf(from).has(n)
}

// IncludesAny reports whether a file includes any other.
func (v *View) IncludesAny(from *File) bool {
	v.Touch(from)
	return from.includesAny()
}

func (f *File) includesAny() bool {
	return slices.ContainsFunc(f.Targets, func(t ir.Target) bool { return t.File != "" })
}

// FewIncluders is how many of the files that include one a View tells of.
const FewIncluders = 8

// Includers returns the first few files, by path, that include f themselves, and whether there are more.
func (v *View) Includers(f *File) (files []*File, more bool) {
	v.depend(includersDependency(f))
	all := v.family.inclusions.includersOf(f)
	for _, includer := range all[:min(len(all), FewIncluders)] {
		v.Touch(includer)
		files = append(files, v.Current(includer))
	}
	return files, len(all) > FewIncluders
}

// IncludedBinders returns the files that bind a name in their top scope, among those that a file
// includes, directly or not. They are sorted by path.
func (v *View) IncludedBinders(from *File, name string) []*File {
	v.depend(nameDependency(anyUnitSeed, name))
	v.readIncluded(from, HashOf(name))
	g, binds := v.family.inclusions, func(f *File) bool { return f.exports(name, true) }
	numbers := g.binders().of(name)
	for _, n := range g.edited {
		if at, listed := slices.BinarySearch(numbers, n); !listed && binds(v.Current(g.headers[n])) {
			numbers = slices.Insert(slices.Clip(numbers), at, n)
		}
	}
	return v.included(from, numbers, binds)
}

// IncludedImporters is IncludedBinders for the files whose top scope has a wildcard that is no inclusion.
func (v *View) IncludedImporters(from *File) []*File {
	v.readIncluded(from, importersSought)
	return v.included(from, v.family.inclusions.importers, func(*File) bool { return true })
}

func (v *View) included(from *File, numbers []int32, wanted func(*File) bool) (files []*File) {
	if len(numbers) == 0 {
		return nil
	}
	var buffer [32]int32
	for _, n := range slices.Compact(v.inclusionOf(from).among(buffer[:0], numbers)) {
		if f := v.Current(v.family.inclusions.headers[n]); f.Hash != from.Hash && f.Sees(from) && f.Sees(v.File) && wanted(f) {
			v.Touch(f)
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return files
}
