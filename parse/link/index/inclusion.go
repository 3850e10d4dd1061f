package index

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// includeGraph is which files of a family include which. It holds only those that some file
// includes, the headers, and numbers them so that what lies behind one is a few runs of numbers.
type includeGraph struct {
	headers []*File
	numbers map[uint64]int32 // by File.Hash
	behind  []*inclusion     // for each header: itself, and all that it includes
	// variants are the files whose paths differ in one folder alone, for the targets that vary.
	variants map[variantKey][]*File
	// importers are the headers that have a wildcard which is no inclusion: `using namespace std;`.
	importers []int32
	binders   func() *nameTable
}

// variantKey is a path, around the folder that varies.
type variantKey struct{ before, after string }

func variantOf(path string, folder int) (key variantKey, ok bool) {
	rest := path
	for range folder - 1 {
		_, rest, _ = strings.Cut(rest, "/")
	}
	key.before = path[:len(path)-len(rest)]
	_, key.after, ok = strings.Cut(rest, "/")
	return key, ok
}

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

func newIncludeGraph(files []*File) *includeGraph {
	in := &includeGraph{numbers: map[uint64]int32{}, variants: variantsAmong(files)}
	s := numbering{includeGraph: in, files: make(map[uint64]*File, len(files)), depths: map[uint64]int{}}
	for _, f := range files {
		s.files[f.Hash] = f
	}
	for _, f := range files {
		for _, hash := range in.includedBy(f) {
			s.visit(hash)
		}
	}
	for n, f := range in.headers {
		if f.Rules.TextualInclusion && slices.ContainsFunc(f.wildcards[0], func(row int32) bool { return !f.IsInclusion(row) }) {
			in.importers = append(in.importers, int32(n))
		}
	}
	in.binders = sync.OnceValue(func() *nameTable { return newNameTable(in.headers) })
	return in
}

// variantsAmong lists the variants of each target that varies.
func variantsAmong(files []*File) map[variantKey][]*File {
	variants := map[variantKey][]*File{}
	var folders []int
	for _, f := range files {
		for _, t := range f.Targets {
			if t.Varying > 0 {
				key, _ := variantOf(t.File, t.Varying)
				if variants[key] = nil; !slices.Contains(folders, t.Varying) {
					folders = append(folders, t.Varying)
				}
			}
		}
	}
	for _, folder := range folders {
		for _, f := range files {
			if key, ok := variantOf(f.Path, folder); ok {
				if known, wanted := variants[key]; wanted {
					variants[key] = append(known, f)
				}
			}
		}
	}
	return variants
}

// includedBy returns the Hash of each file that f itself includes.
func (in *includeGraph) includedBy(f *File) []uint64 {
	hashes := make([]uint64, 0, len(f.Targets))
	for _, t := range f.Targets {
		if t.Varying > 0 {
			key, _ := variantOf(t.File, t.Varying)
			for _, variant := range in.variants[key] {
				hashes = append(hashes, variant.Hash)
			}
		} else if t.File != "" {
			hashes = append(hashes, pathHash(t.File))
		}
	}
	return hashes
}

// numbering is Tarjan's search. Headers that include each other get their numbers together, after
// those of all that they include, and have one inclusion.
type numbering struct {
	*includeGraph
	files   map[uint64]*File
	stack   []*File
	depths  map[uint64]int // of the headers on the stack
	scratch inclusion
}

// visit returns the least depth on the stack that a header leads back to.
func (s *numbering) visit(hash uint64) int {
	depth, f := len(s.stack), s.files[hash]
	if _, done := s.numbers[hash]; done || f == nil {
		return depth
	} else if at, open := s.depths[hash]; open {
		return at
	}
	s.stack, s.depths[hash] = append(s.stack, f), depth
	least := depth
	for _, next := range s.includedBy(f) {
		least = min(least, s.visit(next))
	}
	if least < depth {
		return least
	}
	cycle, first := s.stack[depth:], int32(len(s.headers))
	all := s.inclusionOf(&s.scratch, run{first, first + int32(len(cycle))}, cycle...)
	for _, member := range cycle {
		delete(s.depths, member.Hash)
		s.numbers[member.Hash] = int32(len(s.headers))
		s.headers, s.behind = append(s.headers, member), append(s.behind, all)
	}
	s.stack = s.stack[:depth]
	return depth
}

// inclusionOf returns a run, with what lies behind the numbered headers that some files include.
func (in *includeGraph) inclusionOf(scratch *inclusion, own run, files ...*File) *inclusion {
	scratch.runs, scratch.shared = append(scratch.runs[:0], own), nil
	var numbers []int32
	for _, f := range files {
		for _, hash := range in.includedBy(f) {
			if n, ok := in.numbers[hash]; ok {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	var widest *inclusion
	for _, n := range slices.Backward(numbers) {
		if widest == nil {
			widest = in.behind[n]
		} else if widest.has(n) {
			continue
		}
		scratch.add(in.behind[n])
	}
	return scratch.merged()
}

// nameTable gives the headers that may bind a name. Generated headers bind millions, so it
// keeps no names: a bucket holds the headers of all that hash to it, each with more bits of the hash.
type nameTable struct {
	starts  []int32
	checks  []uint16 // sorted within a bucket
	numbers []int32  // sorted among equal checks
}

func (t *nameTable) place(name string) (bucket uint64, check uint16) {
	hash := HashOf(name)
	bucket, _ = bits.Mul64(hash, uint64(len(t.starts)-2))
	return bucket, uint16(hash)
}

func newNameTable(headers []*File) *nameTable {
	count := 0
	for _, f := range headers {
		count += f.names.count
	}
	t := &nameTable{starts: make([]int32, count/4+3)}
	each := func(do func(n int32, bucket uint64, check uint16)) {
		for n, f := range headers {
			for name := range f.exported(true) {
				bucket, check := t.place(name)
				do(int32(n), bucket, check)
			}
		}
	}
	each(func(_ int32, bucket uint64, _ uint16) { t.starts[bucket+2]++ })
	for i := 2; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	rows := make([]uint64, t.starts[len(t.starts)-1])
	each(func(n int32, bucket uint64, check uint16) {
		rows[t.starts[bucket+1]] = uint64(check)<<32 | uint64(n)
		t.starts[bucket+1]++
	})
	for bucket := range len(t.starts) - 2 {
		slices.Sort(rows[t.starts[bucket]:t.starts[bucket+1]])
	}
	t.checks, t.numbers = make([]uint16, len(rows)), make([]int32, len(rows))
	for i, row := range rows {
		t.checks[i], t.numbers[i] = uint16(row>>32), int32(row)
	}
	return t
}

// of returns sorted numbers.
func (t *nameTable) of(name string) []int32 {
	bucket, check := t.place(name)
	start := t.starts[bucket]
	checks := t.checks[start:t.starts[bucket+1]]
	first, _ := slices.BinarySearch(checks, check)
	return t.numbers[start:][first:sort.Search(len(checks), func(i int) bool { return checks[i] > check })]
}

// IsInclusion reports whether a row of f.Wildcards is an import, and so names a file or nothing of ours.
func (f *File) IsInclusion(row int32) bool { return f.Exprs[f.Wildcards[row].From].Kind == ir.Imported }

// inclusionOf returns the headers that a file includes, directly or not.
func (v *View) inclusionOf(from *File) (*includeGraph, *inclusion) {
	v.depend(importsDependency)
	in := v.family.inclusions()
	if n, ok := in.numbers[from.Hash]; ok {
		return in, in.behind[n]
	}
	if v.inclusions[from] == nil {
		put(&v.inclusions, from, in.inclusionOf(new(inclusion), run{}, from))
	}
	return in, v.inclusions[from]
}

// Includes reports whether a file includes another, directly or not, or is that other.
func (v *View) Includes(from, other *File) bool {
	in, r := v.inclusionOf(from)
	n, ok := in.numbers[other.Hash]
	return from == other || ok && r.has(n)
}

// IncludesAny reports whether a file includes any other.
func (v *View) IncludesAny(from *File) bool {
	v.depend(importsDependency)
	return slices.ContainsFunc(from.Targets, func(t ir.Target) bool { return t.File != "" })
}

// IncludedBinders returns the files that bind a name in their top scope, among those that a file
// includes, directly or not. They are sorted by path.
func (v *View) IncludedBinders(from *File, name string) []*File {
	in, r := v.inclusionOf(from)
	v.depend(nameDependency(anyUnitSeed, name))
	return v.included(in, r, from, in.binders().of(name), func(f *File) bool { return f.exports(name, true) })
}

// IncludedImporters is IncludedBinders for the files whose top scope has a wildcard that is no inclusion.
func (v *View) IncludedImporters(from *File) []*File {
	in, r := v.inclusionOf(from)
	return v.included(in, r, from, in.importers, func(*File) bool { return true })
}

func (v *View) included(in *includeGraph, r *inclusion, from *File, numbers []int32, wanted func(*File) bool) (files []*File) {
	var buffer [32]int32
	for _, n := range slices.Compact(r.among(buffer[:0], numbers)) {
		if f := in.headers[n]; f != from && f.Sees(from) && f.Sees(v.File) && wanted(f) {
			v.Touch(f)
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return files
}
