package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const manifestName = "Cargo.toml"

func isManifest(file string) bool { return path.Base(file) == manifestName || isConfig(file) }

func isConfig(file string) bool {
	return strings.HasSuffix("/"+file, "/.cargo/config.toml") || strings.HasSuffix("/"+file, "/.cargo/config")
}

// cargoFile is what matters of a Cargo.toml.
type cargoFile struct {
	dependencyTables
	patches
	Package struct {
		Name, Workspace  string
		Edition, Version any // a string, or a table that defers to the workspace
	}
	Workspace *struct {
		Dependencies map[string]any
		Package      struct{ Edition, Version string }
		Exclude      []string
		Members      []string
	}
	Replace                   map[string]any // by "name:version"
	Target                    map[string]dependencyTables
	Lib                       target
	Bin, Test, Example, Bench []target

	dir string
}

type target struct{ Name, Path string }

// dependencyTables map a name to a version string or to a table.
type dependencyTables struct {
	Normal   map[string]any `toml:"dependencies"`
	Dev      map[string]any `toml:"dev-dependencies"`
	Build    map[string]any `toml:"build-dependencies"`
	OldDev   map[string]any `toml:"dev_dependencies"`
	OldBuild map[string]any `toml:"build_dependencies"`
}

// patches hold dependencies by the registry or the git address whose packages they replace.
type patches struct{ Patch map[string]map[string]any }

// dependency is an entry of one of those tables.
type dependency struct {
	name    string // of the package
	renamed bool
	version string
	dir     string // where its `path` leads, if it has one
	source  string // otherwise, as a key of patches
}

func newDependency(dir, key string, entry any) dependency {
	details, _ := entry.(map[string]any)
	text := func(field string) string {
		s, _ := details[field].(string)
		return s
	}
	version, _ := entry.(string)
	d := dependency{
		name: cmp.Or(text("package"), key), renamed: text("package") != "", version: cmp.Or(version, text("version")),
		source: plainSource(cmp.Or(text("git"), text("registry"), "crates-io")),
	}
	if written, ok := details["path"].(string); ok {
		d.dir = manifest.Join(dir, written)
	}
	return d
}

// plainSource drops the differences that Cargo ignores between the spellings of a source.
func plainSource(source string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(source), "/"), ".git")
}

// allows reports whether a version meets the requirement, in which "1.2" means "^1.2".
func (d dependency) allows(version string) bool {
	bounds := strings.Split(d.version, ",")
	for i, bound := range bounds {
		if bounds[i] = strings.TrimSpace(bound); strings.IndexAny(bounds[i], "0123456789") == 0 && !strings.Contains(bound, "*") {
			bounds[i] = "^" + bounds[i]
		}
	}
	return version == "" || manifest.Satisfies(version, strings.Join(bounds, ","))
}

// cargoPackage is a package, as its files see it.
type cargoPackage struct {
	crates map[string]ir.Target // by the name that source uses
	// rootedPaths is set in the 2015 edition, where a `use` starts at the crate's root.
	rootedPaths bool
}

// workspace holds the readable manifests of a repository, by the folder that they govern.
type workspace struct {
	manifests map[string]*cargoFile
	configs   map[string]patches
}

func readManifests(files map[string][]byte, report *manifest.Report) workspace {
	w := workspace{map[string]*cargoFile{}, map[string]patches{}}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		m := &cargoFile{dir: path.Dir(file)}
		switch {
		case isConfig(file):
			if report.Accept(file, manifest.TOML(files[file], &m.patches)) {
				w.configs[path.Dir(m.dir)] = m.patches
			}
		case report.Accept(file, manifest.TOML(files[file], m)):
			w.manifests[m.dir] = m
		}
	}
	return w
}

// packages returns the manifests that declare a package, sorted by directory.
func (w workspace) packages() []*cargoFile {
	var packages []*cargoFile
	for _, dir := range slices.Sorted(maps.Keys(w.manifests)) {
		if m := w.manifests[dir]; m.Package.Name != "" {
			packages = append(packages, m)
		}
	}
	return packages
}

func (m *cargoFile) library() string { return manifest.Join(m.dir, cmp.Or(m.Lib.Path, "src/lib.rs")) }

func (m *cargoFile) libraryName() string { return crateName(cmp.Or(m.Lib.Name, m.Package.Name)) }

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// roots returns the crate roots that the manifest names or that Cargo always builds.
func (m *cargoFile) roots() []string {
	roots := []string{m.library(), path.Join(m.dir, "src/main.rs")}
	for _, t := range slices.Concat(m.Bin, m.Test, m.Example, m.Bench) {
		if t.Path != "" {
			roots = append(roots, manifest.Join(m.dir, t.Path))
		}
	}
	return append(roots, path.Join(m.dir, "build.rs"))
}

// top returns the manifest of the workspace that m belongs to, or nil.
func (w workspace) top(m *cargoFile) *cargoFile {
	start := m.dir
	if m.Package.Workspace != "" {
		start = manifest.Join(m.dir, m.Package.Workspace)
	}
	for dir := range manifest.Upward(start) {
		top := w.manifests[dir]
		holds := func(written string) bool { return manifest.Holds(manifest.Join(dir, written), m.dir) }
		if top != nil && top.Workspace != nil && (!slices.ContainsFunc(top.Workspace.Exclude, holds) || slices.ContainsFunc(top.Workspace.Members, holds)) {
			return top
		}
	}
	return nil
}

// about returns the edition and the version of a package, which it may inherit.
func (w workspace) about(m *cargoFile) (edition, version string) {
	var inherited struct{ Edition, Version string }
	if top := w.top(m); top != nil {
		inherited = top.Workspace.Package
	}
	choose := func(written any, inherited string) string {
		if text, ok := written.(string); ok || written == nil {
			return text
		}
		return inherited
	}
	return choose(m.Package.Edition, inherited.Edition), choose(m.Package.Version, inherited.Version)
}

// describe works out the crates that m can name.
func (w workspace) describe(m *cargoFile, files tree) *cargoPackage {
	edition, _ := w.about(m)
	p := &cargoPackage{crates: map[string]ir.Target{}, rootedPaths: m.Package.Edition == nil || edition == "2015"}
	tables := []dependencyTables{m.dependencyTables}
	for _, platform := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[platform])
	}
	for _, t := range tables {
		for _, table := range []map[string]any{t.OldBuild, t.Build, t.OldDev, t.Dev, t.Normal} {
			for _, key := range slices.Sorted(maps.Keys(table)) {
				d := w.inherited(m, key, table[key])
				switch found := w.provider(m, d); {
				case found == nil || files[found.library()] == nil:
					p.crates[crateName(key)] = ir.Target{External: crateName(d.name)}
				case d.renamed:
					p.crates[crateName(key)] = ir.Target{Unit: found.library()}
				default:
					p.crates[found.libraryName()] = ir.Target{Unit: found.library()}
				}
			}
		}
	}
	if files[m.library()] != nil {
		p.crates[m.libraryName()] = ir.Target{Unit: m.library()}
	}
	return p
}

// inherited reads an entry, or the workspace's that it defers to.
func (w workspace) inherited(m *cargoFile, key string, entry any) dependency {
	if details, _ := entry.(map[string]any); details["workspace"] == true {
		if top := w.top(m); top != nil {
			return newDependency(top.dir, key, top.Workspace.Dependencies[key])
		}
	}
	return newDependency(m.dir, key, entry)
}

// provider returns the package of the repository that a dependency of m is, or nil. One
// from a registry or from git is ours only where it is patched, whatever its name.
func (w workspace) provider(m *cargoFile, d dependency) *cargoFile {
	if d.dir != "" {
		return w.manifests[d.dir]
	}
	var candidates []dependency
	offer := func(dir string, p patches) {
		for _, source := range slices.Sorted(maps.Keys(p.Patch)) {
			for _, key := range slices.Sorted(maps.Keys(p.Patch[source])) {
				if plainSource(source) == d.source {
					candidates = append(candidates, newDependency(dir, key, p.Patch[source][key]))
				}
			}
		}
	}
	for dir := range manifest.Upward(m.dir) {
		offer(dir, w.configs[dir])
	}
	for _, builder := range w.builders(m) {
		offer(builder.dir, builder.patches)
		for _, id := range slices.Sorted(maps.Keys(builder.Replace)) {
			name := id[strings.LastIndexByte(id, '#')+1:]
			candidates = append(candidates, newDependency(builder.dir, name[:strings.IndexAny(name+":", ":@")], builder.Replace[id]))
		}
	}
	for _, patch := range candidates {
		if found := w.manifests[patch.dir]; found != nil && patch.name == d.name {
			if _, version := w.about(found); d.allows(version) {
				return found
			}
		}
	}
	return nil
}

// builders returns the manifests whose patches hold for m: its workspace's alone, or else
// its own and those of the packages above, which may depend on it.
func (w workspace) builders(m *cargoFile) (found []*cargoFile) {
	if top := w.top(m); top != nil {
		return []*cargoFile{top}
	}
	for dir := range manifest.Upward(m.dir) {
		if above := w.manifests[dir]; above != nil && above.Workspace == nil {
			found = append(found, above)
		}
	}
	return found
}
