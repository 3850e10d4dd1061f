package ecmascript

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// layout resolves imports as Node and TypeScript would, were the repository
// installed and built. Most files are a unit each, keyed by the path.
type layout struct {
	manifest.Report
	sources     map[string]bool
	stems       map[string]bool     // their paths without an ending
	globals     map[string][]string // the files that declare each
	packages    *packages
	projects    *projects
	views       func() map[string][]string
	apps        map[string]*app     // by folder
	scripts     map[string]bool     // the files that are no modules
	scriptNames map[string][]string // those of them that declare each
	units       map[string]string   // of the files that are for one platform
	portable    map[string]string   // the same, by their paths without platform and ending
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{sources: make(map[string]bool, len(project.Sources)), stems: make(map[string]bool, len(project.Sources)), globals: map[string][]string{},
		apps: map[string]*app{}, scripts: map[string]bool{}, scriptNames: map[string][]string{}, units: map[string]string{}, portable: map[string]string{}}
	for _, source := range project.Sources {
		stem := strings.TrimSuffix(source.Path, path.Ext(source.Path))
		l.sources[source.Path], l.stems[stem], l.stems[strings.TrimSuffix(stem, ".d")] = true, true, true
		for _, hint := range source.Hints {
			switch hint.Kind {
			case ir.SharesName:
				l.globals[hint.Name] = append(l.globals[hint.Name], source.Path)
			case ir.SharesWithScripts:
				l.scriptNames[hint.Name] = append(l.scriptNames[hint.Name], source.Path)
			case ir.RunsAsScript:
				l.scripts[source.Path] = true
			}
		}
	}
	l.packages = readPackages(project.Manifests, &l.Report)
	l.projects = newProjects(readConfigs(project.Manifests, &l.Report, func() *packages { return l.packages }))
	l.views = sync.OnceValue(func() map[string][]string { return viewsAmong(project.Sources) })
	l.readApps(project.Sources)
	l.readJSONAliases(project.Manifests)
	l.groupPlatforms(project.Sources)
	return l
}

func (l *layout) Unit(file ir.Source) string { return cmp.Or(l.units[file.Path], file.Path) }
func (*layout) Child(_, _ string) ir.Target  { return ir.Target{} }

// maxGlobalFiles is how many files may declare one global. Of more, none is taken to be meant.
const maxGlobalFiles = 64

// global finds a global that a file of the same package declares.
func (l *layout) global(file ir.Source, name string) ir.Target {
	if files := l.globals[name]; len(files) <= maxGlobalFiles {
		for _, other := range files {
			if (other != file.Path || strings.HasPrefix(name, "<")) && l.packages.around(path.Dir(other)) == l.packages.around(path.Dir(file.Path)) {
				return ir.Target{Unit: l.Unit(ir.Source{Path: other}), Member: name}
			}
		}
	}
	return ir.Target{}
}

// nodeModules are built into Node, and so come before any package of their name.
var nodeModules = set(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
	dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline
	repl stream string_decoder timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

// request is what, besides its specifier, decides the meaning of an import.
type request struct {
	typed    bool    // the importer is TypeScript
	required bool    // it runs as require, not as import
	config   *config // never nil
}

// unconfigured stands in for the configuration of a file that has none.
var unconfigured = &config{}

// holds reports whether a condition of `exports` or `imports` holds.
func (r request) holds(condition string) bool {
	switch condition {
	case "default", "node", "node-addons", "module-sync":
		return true
	case "import", "require":
		return r.required == (condition == "require")
	}
	return slices.Contains(r.config.conditions, condition)
}

func (l *layout) Resolve(file ir.Source, specifier string) ir.Target {
	return l.ResolveAs(file, specifier, ir.StaticImport)
}

// ResolveAs implements ir.Conditional.
func (l *layout) ResolveAs(file ir.Source, specifier string, kind ir.ImportKind) ir.Target {
	if kind == ir.IncludedImport {
		return ir.Target{Unit: l.included(file.Path, specifier)}
	}
	specifier, _, _ = strings.Cut(specifier, "?")
	dir, configs := path.Dir(file.Path), l.projects.of(file.Path)
	r := request{typed: isTypeScript(file.Path), required: kind == ir.RequiredImport, config: unconfigured}
	if len(configs) > 0 {
		r.config = configs[0]
	}
	if ending := strings.ToLower(path.Ext(file.Path)); kind == ir.StaticImport && ending != ".mts" {
		r.required = ending == ".cts" || r.typed && r.config.compilesToRequire(l.packages.around(dir))
	}
	return l.onPlatforms(l.find(file, specifier, configs, r), specifier, r)
}

// find returns the file or the library that a specifier names.
func (l *layout) find(file ir.Source, specifier string, configs []*config, r request) ir.Target {
	dir := path.Dir(file.Path)
	if isRelative(specifier) {
		return ir.Target{Unit: l.relative(dir, specifier, r)}
	}
	mapped := false
	for i := 0; i < len(configs) && !mapped && !strings.HasPrefix(specifier, "node:"); i++ {
		var unit string
		if unit, mapped = l.configured(configs[i], specifier, r); unit != "" {
			return ir.Target{Unit: unit}
		}
	}
	if unit := l.aliased(file.Path, specifier, r); unit != "" {
		return ir.Target{Unit: unit}
	}
	if strings.HasPrefix(specifier, "#") {
		return l.privateImport(file.Path, specifier, r)
	}
	if rest, aliased := cutSourceAlias(specifier); aliased && mapped {
		return ir.Target{}
	} else if aliased {
		return ir.Target{Unit: l.inSourceFolder(dir, rest, r)}
	}
	return l.installed(file.Path, specifier, r)
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// installed resolves a specifier that starts with the name of a package.
func (l *layout) installed(importer, specifier string, r request) ir.Target {
	if builtin, ok := strings.CutPrefix(specifier, "node:"); ok {
		return ir.Target{External: builtin}
	}
	name, subpath := splitPackage(specifier)
	if nodeModules[name] || name == "" {
		return ir.Target{External: specifier}
	}
	p, library := l.packages.find(path.Dir(importer), name)
	if p == nil {
		return ir.Target{External: library + specifier[len(name):]}
	}
	if unit := l.inPackage(p, subpath, r); unit != "" && unit != importer {
		return ir.Target{Unit: unit}
	}
	return ir.Target{External: specifier}
}

// relative resolves a path from dir. The `rootDirs` of a project are as one folder.
func (l *layout) relative(dir, specifier string, r request) string {
	target := path.Join(dir, specifier)
	last := specifier[strings.LastIndexByte(specifier, '/')+1:]
	onlyFolder := last == "" || last == "." || last == ".."
	if unit := l.at(target, onlyFolder, r); unit != "" {
		return unit
	}
	within, rest := "", ""
	for _, root := range r.config.rootDirs {
		if below, ok := manifest.Below(root, target); ok && (within == "" || len(below) < len(rest)) {
			within, rest = root, below
		}
	}
	for _, root := range r.config.rootDirs {
		if within == "" {
			break
		}
		if unit := l.at(path.Join(root, rest), onlyFolder, r); unit != "" {
			return unit
		}
	}
	return l.unbuilt(target)
}

// configured applies the `paths` of a project, or if none fits its `baseUrl`. It also
// reports whether a key other than "*" fits.
func (l *layout) configured(c *config, specifier string, r request) (unit string, mapped bool) {
	entry := c.paths.lookup(specifier)
	if entry.key == "" && c.baseURL != "" {
		return l.at(path.Join(c.baseURL, specifier), false, r), false
	}
	for _, written := range entry.all() {
		target := c.place(c.pathsBase, written)
		if unit = l.at(target, strings.HasSuffix(written, "/"), r); unit == "" {
			unit = l.unbuilt(target)
		}
		if unit != "" {
			break
		}
	}
	return unit, entry.key != "" && entry.key != "*"
}

// privateImport follows the `imports` of the package around a file, to a file or to another package.
func (l *layout) privateImport(importer, specifier string, r request) ir.Target {
	p := l.packages.around(path.Dir(importer))
	if p == nil {
		return ir.Target{}
	}
	entry := p.Imports.lookup(specifier)
	if chosen, _ := entry.targets(r.holds); len(chosen) > 0 && !isRelative(chosen[0]) {
		return l.installed(importer, chosen[0], r)
	}
	files, _ := l.offered(p, entry, r)
	return ir.Target{Unit: l.firstBuilt(p, slices.DeleteFunc(files, func(file string) bool { return !isRelative(file) }))}
}

// offered lists the files of an entry of `exports` or `imports`, best first. Those that the
// request's conditions choose come first, unless they are built and others name their source.
func (l *layout) offered(p *pkg, entry match, r request) (files []string, blocked bool) {
	chosen, blocked := entry.targets(r.holds)
	if blocked {
		return nil, true
	}
	if len(chosen) == 0 || isBuilt(chosen[0]) || l.fileOrIndex(path.Join(p.dir, chosen[0])) == "" {
		for _, names := range [...]func(string) bool{isSourceCondition, func(c string) bool { return c == "development" }} {
			sources, _ := entry.targets(func(condition string) bool { return r.holds(condition) || names(condition) })
			files = append(files, slices.DeleteFunc(sources, func(file string) bool { return slices.Contains(chosen, file) })...)
		}
	}
	return slices.Concat(files, chosen, entry.all()), false
}

// isSourceCondition reports whether a condition is like "source" or "@shop/source".
func isSourceCondition(condition string) bool { return strings.HasSuffix(condition, "source") }

// cutSourceAlias removes a prefix by which frameworks name the source folder.
func cutSourceAlias(specifier string) (rest string, ok bool) {
	if strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/") {
		return specifier[2:], true
	}
	return strings.TrimPrefix(specifier, "$"), specifier == "$lib" || strings.HasPrefix(specifier, "$lib/")
}

func (l *layout) inSourceFolder(dir, rest string, r request) string {
	root := "."
	if p := l.packages.around(dir); p != nil {
		root = p.dir
	}
	if unit := l.at(path.Join(root, "src", rest), false, r); unit != "" {
		return unit
	}
	return l.at(path.Join(root, rest), false, r)
}

func (l *layout) inPackage(p *pkg, subpath string, r request) string {
	files, blocked := l.offered(p, p.exported(subpath), r)
	if unit := l.firstBuilt(p, files); unit != "" || blocked {
		return unit
	}
	if subpath == "." {
		return l.firstBuilt(p, p.entries(r.required))
	}
	if inner := l.packages.at[path.Join(p.dir, subpath)]; inner != nil && l.file(inner.dir, true) == "" {
		return l.firstBuilt(inner, inner.entries(r.required))
	}
	return l.firstBuilt(p, []string{subpath})
}
