package c

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// unit holds every file, as any may be linked with any other.
const unit = "c"

// layout finds included files without knowing the include path.
type layout struct {
	byName    map[string][]string // paths by their last segment in lower case, sorted
	libraries []string
}

func newLayout(project ir.Project) ir.Layout {
	l := layout{byName: map[string][]string{}, libraries: project.Qualifiers}
	for _, source := range project.Sources {
		name := strings.ToLower(path.Base(source.Path))
		l.byName[name] = append(l.byName[name], source.Path)
	}
	return l
}

// Unit implements ir.Layout.
func (layout) Unit(ir.Source) string { return unit }

// Child implements ir.Layout.
func (layout) Child(string, string) ir.Target { return ir.Target{} }

// Root implements ir.Layout. The namespaces of well-known C++ libraries are surely external.
func (l layout) Root(_ ir.Source, name string) ir.Target {
	if name == "std" || slices.Contains(l.libraries, name) {
		return ir.Target{External: name}
	}
	return ir.Target{}
}

// Resolve implements ir.Layout. A path whose letter case fits no file is taken as Windows and macOS take it.
func (l layout) Resolve(file ir.Source, included string) ir.Target {
	included, angled := strings.CutPrefix(strings.ReplaceAll(included, `\`, "/"), "<")
	found := l.search(file.Path, included, angled, func(name string) string { return name })
	if found == nil && !angled {
		found = l.search(file.Path, included, angled, strings.ToLower)
	}
	if found == nil {
		return ir.Target{External: included}
	}
	// Those that fit equally well, and lie in folders side by side, are for different builds.
	best := slices.MinFunc(found, func(a, b string) int { return cmp.Compare(rarity(a), rarity(b)) })
	for _, other := range found {
		if folder := varyingFolder(best, other); folder > 0 {
			return ir.Target{Unit: unit, File: best, Varying: folder}
		}
	}
	return ir.Target{Unit: unit, File: best}
}

// rarity ranks a file by the processor that it is for.
func rarity(file string) int {
	bit, _ := lex.Processor(file)
	return bit
}

// varyingFolder returns the place, from 1, of the only folder in which two paths differ, or zero.
func varyingFolder(a, b string) int {
	for place := 1; ; place++ {
		var x, y string
		var moreA, moreB bool
		x, a, moreA = strings.Cut(a, "/")
		y, b, moreB = strings.Cut(b, "/")
		switch {
		case !moreA || !moreB || x != y && a != b:
			return 0
		case x != y:
			return place
		}
	}
}

// search seeks a quoted path beside the file; then either kind among the ends of all paths, where
// the nearest win. Only tests have the folders of tests and mocks on their include path.
func (l layout) search(file, included string, angled bool, spell func(string) string) (best []string) {
	namesakes := l.byName[strings.ToLower(path.Base(included))]
	if len(namesakes) == 0 {
		return nil
	}
	beside, tail := path.Join(path.Dir(file), included), spell(path.Clean("/"+included))
	if _, ok := slices.BinarySearch(namesakes, beside); ok && !angled && beside != file {
		return []string{beside}
	}
	beside, isSystem, bestScore := spell(beside), angled && isSystemHeader(included), 0
	for ring := range ir.Outward(namesakes, func(name string) string { return name }, file) {
		for _, candidate := range ring {
			spelled := spell(candidate)
			if spelled == beside && !angled && candidate != file {
				return []string{candidate}
			}
			root, ok := strings.CutSuffix(spelled, tail)
			if !ok && spelled == tail[1:] {
				root, ok = "", true
			}
			if !ok || candidate == file || isSystem && !isIncludeFolder(root) ||
				manifest.IsFixture(root, spell(file)) && !manifest.MayBeTest(file) {
				continue
			}
			if score := likelihood(root); score > bestScore {
				best, bestScore = append(best[:0], candidate), score
			} else if score == bestScore {
				best = append(best, candidate)
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

// likelihood ranks a folder by how likely it is to be on the include path: one that is or lies in
// an include folder first, and then the shallowest. The folders of a processor count for no depth.
func likelihood(root string) int {
	depth := func(folder string) int { return min(strings.Count(folder, "/"), 250) }
	score, above, below := 1<<16, "/"+root, ""
	if root == "" {
		above = ""
	}
	if at := strings.LastIndex(above+"/", "/include/"); at >= 0 {
		score, above, below = 2<<16, above[:at], above[at:]
	}
	if _, ok := lex.Processor(above); ok {
		score += 2 << 8
	}
	return score - depth(above)<<8 - depth(below)
}

// isIncludeFolder reports whether a folder is where a freestanding project keeps its own system headers.
func isIncludeFolder(folder string) bool { return folder == "include" }

var systemHeaders = strings.Fields(`assert complex ctype dirent dlfcn endian err errno error fcntl fenv float fnmatch getopt glob grp
 inttypes io limits link locale malloc math memory netdb poll process pthread pwd regex sched search semaphore setjmp
 signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads time unistd
 utime wchar wctype windows`)

func isSystemHeader(included string) bool {
	folder, _, nested := strings.Cut(included, "/")
	if nested {
		return folder == "sys" || folder == "arpa" || folder == "netinet"
	}
	return slices.Contains(systemHeaders, strings.TrimSuffix(included, ".h"))
}
