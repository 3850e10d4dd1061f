package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// commonplace are the names that any project may give a package of its own.
const commonplace = `api app apps backend base benchmarks bin build client common conf config core data db doc docs example examples
 helpers lib libs main migrations models pkg plugins scripts server service services settings shared src tasks test testing
 tests tools util utilities utils web`

// published returns the folder from which other projects import each package or module,
// by its dotted name. That is whatever has the name of a distribution, and else the one
// package of a source folder whose name is not commonplace.
func (l *layout) published() map[string]string {
	roots := slices.DeleteFunc(append([]string{"."}, l.roots...), func(root string) bool {
		return root == "." && l.rootIsPackage || isTest(root+"/x.py") || manifest.IsFixture(root, "")
	})
	found := map[string]string{}
	for _, root := range slices.Backward(roots) {
		var packages []string
		for module := range l.modules {
			below, within := strings.CutPrefix(module, strings.TrimPrefix(root+"/", "./"))
			if !within || module == "." || l.withinPackage(module) && path.Dir(module) != root {
				continue
			}
			if l.distributions[plainName(below)] {
				found[strings.ReplaceAll(below, "/", ".")] = root
			}
			if l.packages[module] && path.Dir(module) == root && !slices.Contains(strings.Fields(commonplace), below) {
				packages = append(packages, below)
			}
		}
		if len(packages) == 1 {
			found[packages[0]] = root
		}
	}
	if l.rootName != "" && !slices.Contains(strings.Fields(commonplace), l.rootName) {
		found[l.rootName] = ""
	}
	return found
}

// Publishes gives another repository a published package, a module in one, or a namespace above one.
func (l *layout) Publishes(dotted string) ir.Target {
	first, _, _ := strings.Cut(dotted, ".")
	if first == "" || standardLibrary[first] {
		return ir.Target{}
	}
	if l.distributions[plainName(first)] || !slices.Contains(strings.Fields(commonplace), first) {
		if target := l.mounted(seeker{}, dotted, possible); target.Unit != "" {
			return target
		}
	}
	var namespace ir.Target
	for name, root := range l.publications() {
		rest, within := strings.CutPrefix(dotted+".", name+".")
		switch {
		case within && root == "":
			return l.find(path.Join(".", slashed(rest)), "")
		case within:
			return l.find(path.Join(root, slashed(dotted)), dotted)
		case strings.HasPrefix(name, dotted+"."):
			if t := l.find(path.Join(root, slashed(dotted)), dotted); namespace.Unit == "" || t.Unit < namespace.Unit {
				namespace = t
			}
		}
	}
	return namespace
}

// Offers lists each published or mounted package, all within it, and the namespaces above it.
func (l *layout) Offers() (names []string) {
	packages := slices.Collect(maps.Keys(l.publications()))
	for _, mounts := range l.mounts {
		for _, m := range mounts {
			packages = append(packages, m.dotted)
		}
	}
	for _, name := range packages {
		names = append(names, name, name+".")
		for i := range len(name) {
			if name[i] == '.' {
				names = append(names, name[:i])
			}
		}
	}
	return names
}

// Spellings lists the dotted name of each module in a published or a mounted package.
func (l *layout) Spellings() (names []string) {
	packages := map[string][]string{} // by folder
	for name, root := range l.publications() {
		folder := path.Join(root, slashed(name))
		if root == "" {
			folder = "."
		}
		packages[folder] = append(packages[folder], name)
	}
	for folder, m := range l.mountAt {
		packages[folder] = append(packages[folder], m.dotted)
	}
	for module := range l.modules {
		for folder := range manifest.Upward(module) {
			below, _ := manifest.Below(folder, module)
			for _, name := range packages[folder] {
				names = append(names, strings.TrimSuffix(name+"."+dotted(below), "."))
			}
		}
	}
	return names
}

// Registry implements ir.Publisher.
func (*layout) Registry() string { return "pypi" }
