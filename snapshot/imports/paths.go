package imports

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// fileIndex finds the file of the graph that another tool's path means.
type fileIndex struct {
	root    string
	files   map[string]bool
	byTail  map[string][]string // by each shorter tail of two names or more
	skipped map[string]string   // the reason, by path; that of a folder ends in a slash
	// checkouts holds the folders, each with its last slash, at which a report has the root.
	checkouts map[string]bool
}

func newFileIndex(t Target) *fileIndex {
	x := &fileIndex{filepath.ToSlash(t.Root), map[string]bool{}, map[string][]string{}, map[string]string{}, nil}
	for _, f := range t.Graph.Files() {
		x.files[f.Path] = true
		for tail := shorter(f.Path); strings.Contains(tail, "/"); tail = shorter(tail) {
			x.byTail[tail] = append(x.byTail[tail], f.Path)
		}
	}
	for _, o := range t.Graph.Skipped() {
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

// libraryFolder matches where package managers and toolchains keep other people's code.
var libraryFolder = regexp.MustCompile(`(?i)/(` + strings.Join([]string{
	`node_modules|bower_components|jspm_packages|\.yarn|\.pnpm|\.pnpm-store|\.npm|\.nvm|\.deno|\.bun`,
	`site-packages|dist-packages|__pypackages__|\.?venv|\.eggs|\.tox|\.nox|\.pyenv|lib(64)?/python\d[\d.]*|python\d+/lib|typeshed`,
	`vendor|third[_-]?party|_deps|vcpkg_installed|\.conan2?|pods|carthage|\.build/checkouts`,
	`pkg/mod|usr/(local|lib)/go(lang|-[\d.]+)?|hostedtoolcache|\.?cargo/(registry|git)|\.?rustup|rustc/[0-9a-f]{40}`,
	`gems|lib/ruby|\.m2|\.gradle|\.ivy2|\.nuget|[^/]+\.(jar|zip|whl)!|nix/store|usr/(local/)?include|usr/lib/(gcc|jvm|llvm[^/]*)|homebrew`,
}, "|") + `)/`)

// local returns a clean path with slashes, from the root if it lies there.
func (x *fileIndex) local(name string) string {
	name = path.Clean(slashed(name))
	if hasDrive(name[1:]) && name[0] == '/' {
		name = name[1:]
	}
	if n := len(x.root); len(name) > n && name[n] == '/' && (name[:n] == x.root || hasDrive(name) && strings.EqualFold(name[:n], x.root)) {
		name = name[n+1:]
	}
	return name
}

// learnCheckouts notes where one run has the root, going by the files whose whole path matches.
func (x *fileIndex) learnCheckouts(run []finding) {
	x.checkouts = nil
	found := map[string]bool{}
	for _, f := range run {
		for _, at := range f.locations {
			if file, _ := x.matchBased(at.path, at.based); at.fault == "" && file != "" {
				if head, whole := strings.CutSuffix(x.local(at.path), "/"+file); whole && head != "" {
					found[head+"/"] = true
				}
			}
		}
	}
	x.checkouts = found
}

// match returns the file that a path means, or else why there is none.
func (x *fileIndex) match(name string) (file, reason string) { return x.matchBased(name, "") }

// matchBased is match for a path whose end a report gave relative to its checkout.
func (x *fileIndex) matchBased(name, based string) (file, reason string) {
	if name = x.local(name); climbs(name) {
		return "", "the path leads out of the repository"
	}
	// A path from another checkout goes by its longest tail; a relative one must match whole.
	for tail := name; tail != ""; tail = shorter(tail) {
		if x.files[tail] {
			return x.unlessForeign(tail, name, tail, based)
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
			return x.unlessForeign(files[0], name, tail, based)
		case len(files) > 1:
			return "", "several files end like the path, such as " + files[0] + " and " + files[1]
		}
	}
	return "", notInGraph
}

// unlessForeign returns the file that has a path's tail, unless what comes before the tail cannot be a checkout.
func (x *fileIndex) unlessForeign(file, name, tail, based string) (_, reason string) {
	head := strings.TrimSuffix(name, tail)
	if libraryFolder.MatchString(head) {
		return "", "it is a library's file, though " + file + " ends like it"
	}
	nested := false
	if folder := path.Dir(based); tail == path.Base(based) && folder != "." {
		nested = !strings.HasSuffix(x.root, "/"+folder) // else the root is that part of the checkout
	}
	for i := 0; i < len(head)-1 && file == tail && !nested; i++ {
		nested = head[i] == '/' && x.checkouts[head[:i+1]]
	}
	if nested {
		return "", "it lies in another folder of its checkout than " + file + ", which ends like it"
	}
	return file, ""
}

func (x *fileIndex) whySkipped(name string) string {
	why := x.skipped[name]
	for dir := path.Dir(name); why == "" && dir != "." && dir != "/"; dir = path.Dir(dir) {
		why = x.skipped[dir+"/"]
	}
	return why
}
