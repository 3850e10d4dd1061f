package swift

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// loose is the unit of the files that lie in no target.
const loose = "/"

type layout struct {
	folders   map[string][]*target // by folder
	modules   map[string][]*target // by the name of their module
	named     map[string]bool      // the names of the folders that hold loose files
	libraries []string
}

// swiftPackage is what the manifests of a folder depend on.
type swiftPackage struct {
	dir      string
	local    []string        // the folders of the packages that it names by path
	fetches  bool            // it names some package by address
	products map[string]bool // the names that it takes from other packages
}

// target is a module. Its unit is its folder, and its name too if it shares that.
type target struct {
	unit             string
	pkg              *swiftPackage
	sources, exclude []string // paths from the root; no sources means all
}

func newLayout(project ir.Project) ir.Layout {
	l := layout{map[string][]*target{}, map[string][]*target{}, map[string]bool{}, project.Qualifiers}
	used := map[string]bool{}
	for _, source := range project.Sources {
		for dir := path.Dir(source.Path); !used[dir]; dir = path.Dir(dir) {
			used[dir] = true
		}
	}
	packages := map[string]*swiftPackage{}
	for _, file := range slices.Sorted(maps.Keys(project.Manifests)) {
		dir := path.Dir(file)
		p := cmp.Or(packages[dir], &swiftPackage{dir: dir, products: map[string]bool{}})
		packages[dir] = p
		for _, c := range calls(string(project.Manifests[file])) {
			switch {
			case c.isTarget() && c.text("name") != "":
				l.add(p, c, used)
			case c.function == "package" && c.labelled["path"] != nil:
				p.local = append(p.local, manifest.Join(dir, c.text("path")))
			case c.function == "package":
				p.fetches = true
			case c.function == "product":
				p.products[moduleName(c.text("name"))] = true
			}
		}
	}
	for _, source := range project.Sources {
		if l.Unit(source) == loose {
			for folder := range strings.SplitSeq(path.Dir(source.Path), "/") {
				l.named[folder] = true
			}
		}
	}
	return l
}

// add records a target in the first of its folders that is used.
func (l layout) add(p *swiftPackage, c *call, used map[string]bool) {
	module := moduleName(c.text("name"))
	if slices.ContainsFunc(l.modules[module], func(t *target) bool { return t.pkg == p }) {
		return // another version of the manifest has it
	}
	for _, written := range c.folders() {
		folder := manifest.Join(p.dir, written)
		if !used[folder] {
			continue
		}
		t := &target{unit: folder, pkg: p}
		if l.folders[folder] != nil {
			t.unit += ":" + module
		}
		for _, name := range c.labelled["sources"] {
			t.sources = append(t.sources, manifest.Join(folder, name))
		}
		for _, name := range c.labelled["exclude"] {
			t.exclude = append(t.exclude, manifest.Join(folder, name))
		}
		l.folders[folder], l.modules[module] = append(l.folders[folder], t), append(l.modules[module], t)
		return
	}
}

// targetOf returns the innermost target that builds a file, or nil.
func (l layout) targetOf(file string) *target {
	holds := func(name string) bool { return manifest.Holds(name, file) }
	for dir := range manifest.Upward(path.Dir(file)) {
		for _, t := range l.folders[dir] {
			if (t.sources == nil || slices.ContainsFunc(t.sources, holds)) && !slices.ContainsFunc(t.exclude, holds) {
				return t
			}
		}
	}
	return nil
}

// Unit is the file's target. A manifest stands alone.
func (l layout) Unit(file ir.Source) string {
	if isManifest(file.Path) {
		return file.Path
	} else if t := l.targetOf(file.Path); t != nil {
		return t.unit
	}
	return loose
}

// Resolve takes the name of a module.
func (l layout) Resolve(file ir.Source, module string) ir.Target {
	var from *swiftPackage
	if t := l.targetOf(file.Path); t != nil {
		from = t.pkg
	}
	var best *target
	rank := func(t *target) int { return from.tieTo(t.pkg, file.Path)<<16 + manifest.Shared(t.pkg.dir, file.Path) }
	for _, t := range l.modules[module] {
		if from.tieTo(t.pkg, file.Path) > 0 && (best == nil || rank(t) > rank(best)) {
			best = t
		}
	}
	if best != nil {
		return ir.Target{Unit: best.unit}
	}
	library := from != nil && from.products[module] || slices.Contains(l.libraries, module)
	if l.named[module] && !library {
		return ir.Target{Unit: loose}
	}
	return ir.Target{External: module}
}

// tieTo says how surely a file of p, which is nil for an Xcode project, can import the
// modules of another package. Zero means that a namesake from elsewhere is meant.
func (p *swiftPackage) tieTo(other *swiftPackage, file string) int {
	switch {
	case p == other:
		return 3
	case p != nil && slices.Contains(p.local, other.dir):
		return 2
	case manifest.IsFixture(other.dir, file), p != nil && p.fetches && !manifest.Holds(other.dir, file):
		return 0
	}
	return 1
}

// Child is nothing: modules do not nest.
func (layout) Child(string, string) ir.Target { return ir.Target{} }

// Root is a module, as the qualifier of a name.
func (l layout) Root(file ir.Source, name string) ir.Target {
	if l.modules[name] != nil {
		if module := l.Resolve(file, name); module.Unit != "" {
			return module
		}
	}
	return ir.Target{}
}
