package c

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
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
	if found == "" && !angled {
		found = l.search(file.Path, included, angled, strings.ToLower)
	}
	if found == "" {
		return ir.Target{External: included}
	}
	return ir.Target{Unit: unit, File: found}
}

// search seeks a quoted path beside the file; then either kind among the ends of all paths,
// where the nearest wins. Only tests have the folders of tests and mocks on their include path.
func (l layout) search(file, included string, angled bool, spell func(string) string) string {
	beside, tail := spell(path.Join(path.Dir(file), included)), spell(path.Clean("/"+included))
	best, bestScore := "", 0
	for _, candidate := range l.byName[strings.ToLower(path.Base(included))] {
		if spell(candidate) == beside && !angled && candidate != file {
			return candidate
		}
		root, ok := strings.CutSuffix("/"+spell(candidate), tail)
		if !ok || candidate == file || angled && isSystemHeader(included) && !isIncludeFolder(root) {
			continue
		}
		if manifest.IsFixture(strings.TrimPrefix(root, "/"), spell(file)) && !manifest.MayBeTest(file) {
			continue
		}
		// Nearest first, then an include folder, then the shallowest.
		score := manifest.Shared(candidate, file)<<16 + 1<<8 - strings.Count(root, "/")
		if path.Base(root) == "include" {
			score += 1 << 10
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// isIncludeFolder reports whether a folder is where a freestanding project keeps its own system headers.
func isIncludeFolder(folder string) bool { return folder == "/include" }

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
