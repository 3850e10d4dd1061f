package solidity

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const (
	remappingsFile = "remappings.txt"
	projectFile    = "foundry.toml"
	packagesFolder = "node_modules"
)

func isManifest(file string) bool {
	return path.Base(file) == remappingsFile || path.Base(file) == projectFile
}

// remapping says that, in the files under context, imports that start with prefix mean target.
//
//	lib/old/:@tokens/=lib/tokens-3/contracts/
type remapping struct{ context, prefix, target string }

// project is a folder that has a manifest.
type project struct {
	remappings []remapping // the one that wins first
	libraries  []string    // the folders that hold its dependencies
}

// layout makes a unit of each file.
type layout struct {
	manifest.Report
	files    map[string]bool
	projects map[string]*project
	folders  []string // the keys of projects, sorted
}

func newLayout(p ir.Project) ir.Layout {
	l := &layout{files: make(map[string]bool, len(p.Sources)), projects: map[string]*project{}}
	for _, s := range p.Sources {
		l.files[s.Path] = true
	}
	for _, file := range slices.Sorted(maps.Keys(p.Manifests)) { // so a list of remappings comes last, and wins
		if isManifest(file) {
			l.read(file, p.Manifests[file])
		}
	}
	for _, own := range l.projects {
		slices.Reverse(own.remappings)
		slices.SortStableFunc(own.remappings, func(a, b remapping) int {
			return cmp.Or(len(b.context)-len(a.context), len(b.prefix)-len(a.prefix))
		})
	}
	l.folders = slices.Sorted(maps.Keys(l.projects))
	return l
}

func (l *layout) read(file string, content []byte) {
	own := cmp.Or(l.projects[path.Dir(file)], &project{})
	l.projects[path.Dir(file)] = own
	lines := strings.Split(string(content), "\n")
	if path.Base(file) == projectFile {
		type profile struct{ Remappings, Libs []string }
		var settings struct {
			Profile map[string]profile
			Default profile // before profiles had a table of their own
		}
		l.Accept(file, manifest.TOML(content, &settings))
		lines = nil
		for _, name := range slices.Sorted(maps.Keys(settings.Profile)) {
			lines, own.libraries = append(lines, settings.Profile[name].Remappings...), append(own.libraries, settings.Profile[name].Libs...)
		}
		lines = slices.Concat(lines, settings.Default.Remappings, settings.Profile["default"].Remappings)
		own.libraries = append(own.libraries, settings.Default.Libs...)
	}
	for _, line := range lines {
		from, target, ok := strings.Cut(strings.TrimSpace(line), "=")
		context, prefix, hasContext := strings.Cut(from, ":")
		if !hasContext {
			context, prefix = "", from
		}
		if ok && prefix != "" && !strings.HasPrefix(from, "#") {
			if strings.HasSuffix(prefix, "/") && !strings.HasSuffix(target, "/") {
				target += "/"
			}
			own.remappings = append(own.remappings, remapping{strings.TrimPrefix(context, "./"), prefix, cmp.Or(target, "./")})
		}
	}
}

// remapped returns the path that the project in a folder makes of an import in a file, if it makes any.
func (l *layout) remapped(folder, file, written string) []string {
	if own := l.projects[folder]; own != nil {
		within, _ := manifest.Below(folder, file)
		for _, r := range own.remappings {
			if rest, ok := strings.CutPrefix(written, r.prefix); ok && strings.HasPrefix(within, r.context) {
				return []string{manifest.Join(folder, strings.TrimPrefix(r.target, "npm/")+rest), manifest.Join(folder, packagesFolder+"/"+r.target+rest)}
			}
		}
	}
	return nil
}

// maxNested bounds the dependencies whose own remappings serve the project that holds them.
const maxNested = 64

// Candidates implements ir.Installing. The outermost project that remaps a path wins, as it is the one
// that is built. Then come the roots of projects, installed packages, and what dependencies remap.
func (l *layout) Candidates(file, written string) (paths []string) {
	if strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../") {
		return []string{manifest.Join(path.Dir(file), written)}
	}
	around := slices.Collect(manifest.Upward(path.Dir(file)))
	nearest := slices.IndexFunc(around, func(folder string) bool { return l.projects[folder] != nil })
	for i, folder := range around {
		if own := l.remapped(folder, file, written); i == nearest || !l.isDependency(folder, file) {
			paths = append(paths, own...)
		} else {
			paths = append(own, paths...)
		}
	}
	name, rest, _ := strings.Cut(written, "/")
	for _, folder := range around {
		paths = append(paths, manifest.Join(folder, written), manifest.Join(folder, packagesFolder+"/"+written))
		if l.projects[folder] != nil || folder == "." {
			for _, libraries := range l.librariesOf(folder) {
				for _, sources := range [...]string{"src", "contracts", ""} {
					paths = append(paths, path.Join(folder, libraries, name, sources, rest))
				}
			}
		}
	}
	for _, folder := range around {
		if l.projects[folder] != nil || folder == "." {
			paths = append(paths, l.remappedByDependencies(folder, written)...)
		}
	}
	return paths
}

func (l *layout) librariesOf(folder string) []string {
	if own := l.projects[folder]; own != nil && own.libraries != nil {
		return own.libraries[:min(len(own.libraries), maxNested)]
	}
	return []string{"lib"}
}

// isDependency reports whether the project in a folder has a file among its libraries.
func (l *layout) isDependency(folder, file string) bool {
	return slices.ContainsFunc(l.librariesOf(folder), func(libraries string) bool { return manifest.Holds(path.Join(folder, libraries), file) })
}

func (l *layout) remappedByDependencies(folder, written string) (paths []string) {
	for _, libraries := range l.librariesOf(folder) {
		prefix := path.Join(folder, libraries) + "/"
		first, _ := slices.BinarySearch(l.folders, prefix)
		for _, nested := range l.folders[first:min(first+maxNested, len(l.folders))] {
			if strings.HasPrefix(nested, prefix) {
				paths = append(paths, l.remapped(nested, nested, written)...)
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return paths
}

func (*layout) Unit(file ir.Source) string { return file.Path }

func (l *layout) Resolve(file ir.Source, written string) ir.Target {
	for _, candidate := range l.Candidates(file.Path, written) {
		if l.files[candidate] {
			return ir.Target{Unit: candidate}
		}
	}
	return ir.Target{External: packageOf(written)}
}

// packageOf names what is not there: `@tokens/contracts` for "@tokens/contracts/access/Owned.sol".
func packageOf(written string) string {
	segments := strings.Split(strings.TrimSuffix(path.Clean(written), ".sol"), "/")
	segments = slices.DeleteFunc(segments, func(s string) bool { return s == ".." || s == "" })
	if len(segments) > 1 && (segments[0] == "lib" || segments[0] == packagesFolder) {
		segments = segments[1:]
	}
	if len(segments) > 2 && strings.HasPrefix(segments[0], "@") {
		return segments[0] + "/" + segments[1]
	}
	return append(segments, written)[0]
}

func (*layout) Child(string, string) ir.Target   { return ir.Target{} }
func (*layout) Root(ir.Source, string) ir.Target { return ir.Target{} }
