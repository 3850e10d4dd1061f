package c

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// unit holds every file, as any may be linked with any other.
const unit = "c"

// layout finds included files without knowing the include path.
type layout struct {
	byName map[string][]string // paths by their last segment, sorted
}

func newLayout(project ir.Project) ir.Layout {
	l := layout{byName: map[string][]string{}}
	for _, source := range project.Sources {
		name := path.Base(source.Path)
		l.byName[name] = append(l.byName[name], source.Path)
	}
	return l
}

// Unit implements ir.Layout.
func (layout) Unit(ir.Source) string { return unit }

// Child implements ir.Layout.
func (layout) Child(string, string) ir.Target { return ir.Target{} }

// Root implements ir.Layout. The namespaces of well-known C++ libraries are surely external.
func (layout) Root(_ ir.Source, name string) ir.Target {
	switch name {
	case "std", "absl", "asio", "boost", "Eigen", "fmt", "folly", "google", "grpc", "llvm", "nlohmann", "pybind11", "testing":
		return ir.Target{External: name}
	}
	return ir.Target{}
}

// Resolve implements ir.Layout. A quoted path is sought beside the file; then either
// kind is sought among the ends of all paths, and the nearest wins.
func (l layout) Resolve(file ir.Source, included string) ir.Target {
	included, angled := strings.CutPrefix(strings.ReplaceAll(included, `\`, "/"), "<")
	beside, tail := path.Join(path.Dir(file.Path), included), path.Clean("/"+included)
	best, bestScore := "", 0
	for _, candidate := range l.byName[path.Base(included)] {
		if candidate == beside && !angled {
			return ir.Target{Unit: unit, File: candidate}
		}
		root, ok := strings.CutSuffix("/"+candidate, tail)
		if !ok || candidate == file.Path || angled && isSystemHeader(included) && !isIncludeFolder(root) {
			continue
		}
		// Nearest first, then an include folder, then the shallowest.
		score := sharedFolders(candidate, file.Path)<<16 + 1<<8 - strings.Count(root, "/")
		if path.Base(root) == "include" {
			score += 1 << 10
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	if best == "" {
		return ir.Target{External: included}
	}
	return ir.Target{Unit: unit, File: best}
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

// sharedFolders counts the leading folders that two paths share.
func sharedFolders(a, b string) int {
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}
