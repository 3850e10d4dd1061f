package ruby

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// program is the one unit.
const program = "ruby"

type layout struct {
	shelf
	byName   map[string][]string        // the paths of the files, by their base names
	loadPath map[string]bool            // the folders that gemspecs put on it
	fetched  map[string]map[string]bool // see fetchedGems; by the folder of the Gemfile
	programs map[string]bool            // see separatePrograms
}

func newLayout(project ir.Project) ir.Layout {
	l := layout{byName: map[string][]string{}, loadPath: map[string]bool{}, fetched: map[string]map[string]bool{}, programs: separatePrograms(project.Manifests)}
	l.shelf = newShelf(project.Sources, l.Program)
	for _, source := range project.Sources {
		name := path.Base(source.Path)
		l.byName[name] = append(l.byName[name], source.Path)
	}
	for _, file := range slices.Sorted(maps.Keys(project.Manifests)) {
		if path.Ext(file) != ".gemspec" {
			l.fetched[path.Dir(file)] = fetchedGems(project.Manifests[file])
		}
		for _, folder := range loadPath(file, project.Manifests[file]) {
			l.loadPath[folder] = true
		}
	}
	return l
}

// Unit is the same for every file.
func (layout) Unit(ir.Source) string { return program }

// Program implements ir.Partition.
func (l layout) Program(file ir.Source) string {
	for dir := range manifest.Upward(path.Dir(file.Path)) {
		if l.programs[dir] {
			return dir
		}
	}
	return ""
}

// Resolve takes a path that is relative to the file if it starts with a dot, and else
// to the nearest folder that is on the load path.
func (l layout) Resolve(file ir.Source, required string) ir.Target {
	if required == sharedImport {
		return ir.Target{Unit: sharedImport + file.Path}
	}
	name := strings.TrimSuffix(required, ".rb") + ".rb"
	candidates := l.byName[path.Base(name)]
	if beside := path.Join(path.Dir(file.Path), name); strings.HasPrefix(name, ".") {
		if slices.Contains(candidates, beside) {
			return ir.Target{Unit: program, File: beside}
		}
		return ir.Target{}
	}
	best := ""
	for _, candidate := range candidates {
		folder, ends := strings.CutSuffix("./"+candidate, "/"+name)
		if ends && candidate != file.Path && l.loads(file.Path, path.Clean(folder), required) &&
			(best == "" || manifest.Shared(candidate, file.Path) > manifest.Shared(best, file.Path)) {
			best = candidate
		}
	}
	if best == "" {
		return ir.Target{External: required}
	}
	return ir.Target{Unit: program, File: best}
}

// loads reports whether a file may find what it requires in a folder.
func (l layout) loads(file, folder, required string) bool {
	if !l.loadPath[folder] && !isUsuallyLoaded(folder) || manifest.IsFixture(folder, file) && !manifest.MayBeTest(file) {
		return false
	}
	if manifest.Holds(path.Dir(folder), file) {
		return true
	}
	gem, _, _ := strings.Cut(required, "/")
	for dir := range manifest.Upward(path.Dir(file)) {
		if gems := l.fetched[dir]; gems != nil {
			return !gems[gem] && !gems[strings.ReplaceAll(required, "/", "-")]
		}
	}
	return true
}

func isUsuallyLoaded(folder string) bool {
	switch path.Base(folder) {
	case ".", "lib", "test", "spec", "src":
		return true
	}
	return path.Base(path.Dir(folder)) == "app"
}

// Child is a method that is shared with templates. The program has no parts.
func (l layout) Child(unit, name string) ir.Target {
	if file, ok := strings.CutPrefix(unit, sharedImport); ok {
		return cmp.Or(l.shared(file, name), ir.Target{External: name})
	}
	return ir.Target{}
}

// Root takes a constant that no file defines for a library's. Other names are those that templates see.
func (l layout) Root(file ir.Source, name string) ir.Target {
	if isConstant(name) {
		return ir.Target{External: name}
	}
	return l.seen(file.Path, name)
}

func isConstant(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
