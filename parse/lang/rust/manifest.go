package rust

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const manifestName = "Cargo.toml"

// manifest is what matters of a Cargo.toml.
type manifest struct {
	dependencyTables
	Package struct {
		Name    string
		Edition any // a year, or a table that defers to the workspace
	}
	Workspace                 dependencyTables
	Target                    map[string]dependencyTables
	Lib                       target
	Bin, Test, Example, Bench []target

	dir string
}

type target struct{ Name, Path string }

// dependencyTables map a name to a version string or to a table.
type dependencyTables struct {
	Normal map[string]any `toml:"dependencies"`
	Dev    map[string]any `toml:"dev-dependencies"`
	Build  map[string]any `toml:"build-dependencies"`
}

// cargoPackage is a package, as its files see it.
type cargoPackage struct {
	crates map[string]ir.Target // by the name that source uses
	// rootedPaths is set in the 2015 edition, where a `use` starts at the crate's root.
	rootedPaths bool
}

// workspace holds the readable manifests of a repository, by directory.
type workspace map[string]*manifest

func readManifests(files map[string][]byte) workspace {
	w := workspace{}
	for file, content := range files {
		m := &manifest{dir: path.Dir(file)}
		if path.Base(file) == manifestName && toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), m) == nil {
			w[m.dir] = m
		}
	}
	return w
}

// packages returns the manifests that declare a package, sorted by directory.
func (w workspace) packages() []*manifest {
	var packages []*manifest
	for _, dir := range slices.Sorted(maps.Keys(w)) {
		if w[dir].Package.Name != "" {
			packages = append(packages, w[dir])
		}
	}
	return packages
}

func (m *manifest) library() string { return path.Join(m.dir, cmp.Or(m.Lib.Path, "src/lib.rs")) }

func (m *manifest) libraryName() string { return crateName(cmp.Or(m.Lib.Name, m.Package.Name)) }

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// roots returns the crate roots that the manifest names or that Cargo always builds.
func (m *manifest) roots() []string {
	roots := []string{m.library(), path.Join(m.dir, "src/main.rs")}
	for _, t := range slices.Concat(m.Bin, m.Test, m.Example, m.Bench) {
		if t.Path != "" {
			roots = append(roots, path.Join(m.dir, t.Path))
		}
	}
	return append(roots, path.Join(m.dir, "build.rs"))
}

// describe works out the crates that m can name. The libraries of the repository are
// given by package name.
func (w workspace) describe(m *manifest, libraries map[string][]*manifest) *cargoPackage {
	p := &cargoPackage{crates: map[string]ir.Target{}}
	edition, _ := m.Package.Edition.(string)
	p.rootedPaths = m.Package.Edition == nil || edition == "2015"
	tables := []dependencyTables{m.dependencyTables}
	for _, platform := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[platform])
	}
	for _, t := range tables {
		for _, table := range []map[string]any{t.Build, t.Dev, t.Normal} {
			for _, key := range slices.Sorted(maps.Keys(table)) {
				name, crate := w.dependency(m.dir, key, table[key], libraries)
				p.crates[name] = crate
			}
		}
	}
	if slices.Contains(libraries[m.Package.Name], m) {
		p.crates[m.libraryName()] = ir.Target{Unit: m.library()}
	}
	return p
}

// dependency returns the name under which source sees a dependency, and what it is.
// One without a path is still ours if exactly one library here has its name, as it
// is when patched.
func (w workspace) dependency(dir, key string, entry any, libraries map[string][]*manifest) (string, ir.Target) {
	details, _ := entry.(map[string]any)
	if details["workspace"] == true {
		for up := range ancestors(dir) {
			if root := w[up]; root != nil && root.Workspace.Normal[key] != nil {
				dir = up
				details, _ = root.Workspace.Normal[key].(map[string]any)
				break
			}
		}
	}
	renamed, _ := details["package"].(string)
	name := cmp.Or(renamed, key)
	found := libraries[name]
	if relative, ok := details["path"].(string); ok {
		found = slices.DeleteFunc(slices.Clone(found), func(m *manifest) bool { return m.dir != path.Join(dir, relative) })
	} else if renamed != "" {
		found = nil // a published version of one of our own packages
	}
	switch {
	case len(found) != 1:
		return crateName(key), ir.Target{External: crateName(name)}
	case renamed != "":
		return crateName(key), ir.Target{Unit: found[0].library()}
	}
	return found[0].libraryName(), ir.Target{Unit: found[0].library()}
}

// ancestors yields dir and the directories above it, up to the root.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
