package index

import (
	"slices"
	"strings"
	"sync"
)

// includeGraph is which files of a family include which. It numbers those that some file includes,
// the headers, so that what lies behind one is a few runs of numbers. No answer depends on the
// numbers. It outlives edits, so its files may be older versions: see View.Current.
type includeGraph struct {
	headers   []*File
	numbers   map[uint64]int32 // by File.Hash
	behind    []*inclusion     // for each header: itself, and all that it includes
	includers [][]*File        // for each header, the files that include it themselves, by path
	// variants are the files whose paths differ in one folder alone, for the targets that vary.
	variants map[variantKey][]*File
	// importers are the headers that have a wildcard which is no inclusion: `using namespace std;`.
	importers []int32
	binders   func() *nameTable
	edited    []int32 // the headers that may bind other names than binders says
}

// includesDependency is on all that a file includes, directly or not.
func includesDependency(f *File) dependency { return dependOn(Mix(includesSeed, f.Hash)) }

// headersDependency is on what the headers behind a file include.
func headersDependency(f *File) dependency { return dependOn(Mix(includesSeed+1, f.Hash)) }

// soughtDependency is on whether a file's own includes lead to something: the hash of a name,
// that of a header, or one of the constants below.
func soughtDependency(f *File, sought uint64) dependency {
	return dependOn(Mix(Mix(includesSeed+2, f.Hash), sought))
}

const (
	importersSought = iota
	librarySought
)

func includersDependency(f *File) dependency { return dependOn(Mix(includersSeed, f.Hash)) }

func (g *includeGraph) includersOf(f *File) []*File {
	if n, ok := g.numbers[f.Hash]; ok {
		return g.includers[n]
	}
	return nil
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

func newIncludeGraph(files []*File) *includeGraph {
	g := &includeGraph{numbers: map[uint64]int32{}, variants: variantsAmong(files)}
	s := numbering{includeGraph: g, depths: map[uint64]int{}}
	for _, f := range files {
		for _, hash := range g.includedBy(f) {
			if s.files == nil {
				s.files = make(map[uint64]*File, len(files))
				for _, f := range files {
					s.files[f.Hash] = f
				}
			}
			s.visit(hash)
		}
	}
	g.includers = make([][]*File, len(g.headers))
	for i := 0; i < len(files) && len(g.headers) > 0; i++ {
		for _, n := range g.numbersIncludedBy(files[i]) {
			g.includers[n] = append(g.includers[n], files[i])
		}
	}
	for n, f := range g.headers {
		if f.Rules.TextualInclusion && slices.ContainsFunc(f.wildcards[0], func(row int32) bool { return !f.IsInclusion(row) }) {
			g.importers = append(g.importers, int32(n))
		}
	}
	g.binders = sync.OnceValue(func() *nameTable { return newNameTable(g.headers) })
	return g
}

// revised returns the graph of some files, which differ from those of g by the revisions, and
// notes the dependencies that differ. If g is nil there was none before.
func (g *includeGraph) revised(files []*File, revisions []revision, c *Changes) *includeGraph {
	if g == nil {
		return newIncludeGraph(files)
	}
	var moved []*File    // those that include other files than they did, or stand beside another variant
	var steps []revision // the revisions that bring a file, take one away, or change what one includes
	for _, r := range revisions {
		if r.before == nil {
			moved, steps = append(moved, g.variantsBeside(r.after)...), append(steps, r)
		} else if r.after == nil || r.before.Language != r.after.Language || !sameImports(r.before, r.after) {
			moved, steps = append(moved, r.before), append(steps, r)
		}
	}
	next := g.patched(revisions, steps, moved)
	if next == nil {
		next = newIncludeGraph(files)
	}
	if len(steps) == 0 {
		return next
	}
	for _, r := range steps {
		if r.before != nil && (r.after == nil || r.before.includesLibrary() != r.after.includesLibrary()) {
			c.dirty.Add(soughtDependency(r.before, librarySought))
		}
		if r.before != nil && r.after != nil && len(steps) <= manyEdited {
			g.noteGains(r.before, next, r.after, files, c)
			next.noteGains(r.after, g, r.before, files, c)
		} else if r.before != nil {
			c.dirty.Add(headersDependency(r.before))
		}
	}
	for seen := map[uint64]bool{}; len(moved) > 0; moved = moved[1:] {
		if f := moved[0]; !seen[f.Hash] {
			seen[f.Hash], moved = true, append(moved, g.includersOf(f)...)
			c.dirty.Add(includesDependency(f))
			for _, includer := range g.includersOf(f) {
				c.dirty.Add(headersDependency(includer))
			}
		}
	}
	g.compareIncluders(next, c)
	next.compareIncluders(g, c)
	return next
}

// noteGains notes all that may be sought in the headers that f includes in g, and that another
// version of it does not include in another graph. The present files are among some, which are sorted.
func (g *includeGraph) noteGains(f *File, other *includeGraph, version *File, files []*File, c *Changes) {
	had := other.inclusionOf(new(inclusion), run{}, version)
	own := g.inclusionOf(new(inclusion), run{}, f)
	for n, header := range g.headers {
		if !own.has(int32(n)) {
			continue
		} else if was, ok := other.numbers[header.Hash]; ok && had.has(was) {
			continue
		}
		c.dirty.Add(soughtDependency(f, header.Hash))
		if _, isImporter := slices.BinarySearch(g.importers, int32(n)); isImporter {
			c.dirty.Add(soughtDependency(f, importersSought))
		}
		if at, ok := positionIn(files, header.Path); ok && f.Rules.TextualInclusion {
			for name := range files[at].exported(true) {
				c.dirty.Add(soughtDependency(f, HashOf(name)))
			}
		}
	}
}

// manyEdited is how many headers are edited before the names of all are listed again.
const manyEdited = 32

// patched returns g after some revisions, or nil unless those leave what each header includes as it is.
func (g *includeGraph) patched(revisions, steps []revision, moved []*File) *includeGraph {
	isNumbered := func(hash uint64) bool {
		_, ok := g.numbers[hash]
		return ok
	}
	if len(revisions) > manyEdited || slices.ContainsFunc(moved, func(f *File) bool { return isNumbered(f.Hash) }) {
		return nil
	}
	next := *g
	for _, r := range revisions {
		if r.before != nil && isNumbered(r.before.Hash) && !slices.Contains(next.edited, g.numbers[r.before.Hash]) {
			next.edited = append(slices.Clip(next.edited), g.numbers[r.before.Hash])
		}
	}
	for _, r := range steps {
		next.includers = slices.Clone(next.includers)
		if r.before != nil {
			for _, n := range g.numbersIncludedBy(r.before) {
				next.includers[n] = slices.DeleteFunc(slices.Clone(next.includers[n]), func(f *File) bool { return f.Hash == r.before.Hash })
			}
		}
		if r.after == nil {
			continue
		}
		if r.before != nil && r.before.Language.Family != r.after.Language.Family || !g.knowsVariantsOf(r.after) ||
			slices.ContainsFunc(g.includedBy(r.after), func(hash uint64) bool { return !isNumbered(hash) }) {
			return nil
		}
		for _, n := range g.numbersIncludedBy(r.after) {
			at, _ := positionIn(next.includers[n], r.after.Path)
			next.includers[n] = slices.Insert(slices.Clip(next.includers[n]), at, r.after)
		}
	}
	if len(next.edited) > manyEdited {
		return nil
	}
	return &next
}

// compareIncluders notes the headers of g for which View.Includers says something else in another graph.
func (g *includeGraph) compareIncluders(other *includeGraph, c *Changes) {
	first := func(files []*File) []*File { return files[:min(len(files), FewIncluders+1)] }
	for n, f := range g.headers {
		if !slices.EqualFunc(first(g.includers[n]), first(other.includersOf(f)), func(a, b *File) bool { return a == b || a.Hash == b.Hash }) {
			c.dirty.Add(includersDependency(f))
		}
	}
}

// variantsBeside returns the variants that a new file would be one more of.
func (g *includeGraph) variantsBeside(f *File) (files []*File) {
	for folder := 1; ; folder++ {
		key, ok := variantOf(f.Path, folder)
		if !ok {
			return files
		}
		files = append(files, g.variants[key]...)
	}
}

func (g *includeGraph) knowsVariantsOf(f *File) bool {
	for _, t := range f.Targets {
		if key, _ := variantOf(t.File, t.Varying); t.Varying > 0 && g.variants[key] == nil {
			return false
		}
	}
	return true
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
func (g *includeGraph) includedBy(f *File) []uint64 {
	var hashes []uint64
	for _, t := range f.Targets {
		if t.Varying > 0 {
			key, _ := variantOf(t.File, t.Varying)
			for _, variant := range g.variants[key] {
				hashes = append(hashes, variant.Hash)
			}
		} else if t.File != "" {
			hashes = append(hashes, pathHash(t.File))
		}
	}
	return hashes
}

// numbersIncludedBy returns the headers that some files themselves include, in order, as far as they have numbers.
func (g *includeGraph) numbersIncludedBy(files ...*File) (numbers []int32) {
	for _, f := range files {
		for _, hash := range g.includedBy(f) {
			if n, ok := g.numbers[hash]; ok {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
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
func (g *includeGraph) inclusionOf(scratch *inclusion, own run, files ...*File) *inclusion {
	scratch.runs, scratch.shared = append(scratch.runs[:0], own), nil
	var widest *inclusion
	for _, n := range slices.Backward(g.numbersIncludedBy(files...)) {
		if widest == nil {
			widest = g.behind[n]
		} else if widest.has(n) {
			continue
		}
		scratch.add(g.behind[n])
	}
	return scratch.merged()
}
