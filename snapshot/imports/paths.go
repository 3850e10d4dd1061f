package imports

import (
	"path"
	"path/filepath"
	"strings"
)

// fileIndex finds the file of the graph that another tool's path means.
type fileIndex struct {
	root    string
	files   map[string]bool
	byTail  map[string][]string // by each shorter tail of two names or more
	skipped map[string]string   // the reason, by path; that of a folder ends in a slash
}

func newFileIndex(t Target) *fileIndex {
	x := &fileIndex{filepath.ToSlash(t.Root), map[string]bool{}, map[string][]string{}, map[string]string{}}
	for _, f := range t.Graph.Files {
		x.files[f.Path] = true
		for tail := shorter(f.Path); strings.Contains(tail, "/"); tail = shorter(tail) {
			x.byTail[tail] = append(x.byTail[tail], f.Path)
		}
	}
	for _, o := range t.Graph.Skipped {
		x.skipped[o.Path] = o.Reason
	}
	return x
}

// shorter drops the first name of a path.
func shorter(name string) string {
	_, rest, _ := strings.Cut(name, "/")
	return rest
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func hasDrive(name string) bool { return len(name) > 2 && name[1] == ':' && name[2] == '/' }

func isAbsolute(name string) bool { return strings.HasPrefix(name, "/") || hasDrive(name) }

func climbs(name string) bool { return strings.HasPrefix(path.Clean(name)+"/", "../") }

const notInGraph = "no such source file is in the graph"

// match returns the file that a path means, or else why there is none.
func (x *fileIndex) match(name string) (file, reason string) {
	name = path.Clean(slashed(name))
	if hasDrive(name[1:]) && name[0] == '/' {
		name = name[1:]
	}
	if n := len(x.root); len(name) > n && name[n] == '/' && (name[:n] == x.root || hasDrive(name) && strings.EqualFold(name[:n], x.root)) {
		name = name[n+1:]
	}
	if climbs(name) {
		return "", "the path leads out of the repository"
	}
	// A path from another checkout goes by its longest tail; a relative one must match whole.
	for tail := name; tail != ""; tail = shorter(tail) {
		if x.files[tail] {
			return tail, ""
		}
		if why := x.whySkipped(tail); why != "" {
			return "", "the scan skipped the file: " + why
		}
		switch files := x.byTail[tail]; {
		case !isAbsolute(name) && len(files) > 0:
			return "", "the path does not start at the root, though " + files[0] + " ends like it; run the tool on the root folder"
		case !isAbsolute(name):
			return "", notInGraph
		case len(files) == 1:
			return files[0], ""
		case len(files) > 1:
			return "", "several files end like the path, such as " + files[0] + " and " + files[1]
		}
	}
	return "", notInGraph
}

func (x *fileIndex) whySkipped(name string) string {
	why := x.skipped[name]
	for dir := path.Dir(name); why == "" && dir != "." && dir != "/"; dir = path.Dir(dir) {
		why = x.skipped[dir+"/"]
	}
	return why
}
