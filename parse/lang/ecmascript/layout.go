package ecmascript

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// layout resolves imports as Node and TypeScript would, were the repository
// installed and built. Each file is a unit, keyed by its path.
type layout struct {
	manifests  map[string][]byte
	sources    map[string]bool
	packages   map[string]*pkg      // by folder
	named      map[string][]*pkg    // by name, in order of folder
	workspaces []string             // patterns for the folders of linked packages
	configs    map[string][]*config // by folder: its own, then those that it refers to within it
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{
		manifests: project.Manifests, sources: make(map[string]bool, len(project.Sources)),
		packages: map[string]*pkg{}, named: map[string][]*pkg{}, configs: map[string][]*config{},
	}
	for _, source := range project.Sources {
		l.sources[source.Path] = true
	}
	files := slices.Sorted(maps.Keys(project.Manifests))
	for _, file := range files {
		l.readPackage(file)
	}
	for _, file := range files {
		if name := path.Base(file); name == "tsconfig.json" || name == "jsconfig.json" {
			l.addConfig(file)
		}
	}
	return l
}

func (l *layout) readPackage(file string) {
	dir := path.Dir(file)
	var patterns []string
	switch path.Base(file) {
	case workspaceFile:
		patterns = workspacePatterns(l.manifests[file])
	case packageFile:
		p := &pkg{dir: dir}
		if !decode(l.manifests[file], p) {
			return
		}
		l.packages[dir], l.named[p.Name] = p, append(l.named[p.Name], p)
		patterns = leaves(p.Workspaces)
	}
	for _, pattern := range patterns {
		l.workspaces = append(l.workspaces, path.Join(dir, pattern))
	}
}

func (l *layout) addConfig(file string) {
	dir, own := path.Dir(file), &config{}
	l.readConfig(own, file, nil)
	l.configs[dir] = append(l.configs[dir], own)
	for _, reference := range own.references {
		if reference != "" && path.Dir(reference) == dir {
			referred := &config{}
			l.readConfig(referred, reference, nil)
			l.configs[dir] = append(l.configs[dir], referred)
		}
	}
}

func (*layout) Unit(file ir.Source) string       { return file.Path }
func (*layout) Child(_, _ string) ir.Target      { return ir.Target{} }
func (*layout) Root(ir.Source, string) ir.Target { return ir.Target{} }

// nodeModules are built into Node, and so come before any package of their name.
var nodeModules = set(`assert async_hooks buffer child_process cluster console constants crypto dgram dns domain
	events fs http http2 https inspector module net os path perf_hooks process querystring readline repl stream
	string_decoder timers tls tty url util v8 vm worker_threads zlib`)

func (l *layout) Resolve(file ir.Source, specifier string) ir.Target {
	if builtin, ok := strings.CutPrefix(specifier, "node:"); ok {
		return ir.Target{External: builtin}
	}
	specifier, _, _ = strings.Cut(specifier, "?")
	dir, typed := path.Dir(file.Path), isTypeScript(file.Path)
	if isRelative(specifier) {
		return ir.Target{Unit: l.relative(dir, specifier, typed)}
	}
	if unit := l.configured(dir, specifier, typed); unit != "" {
		return ir.Target{Unit: unit}
	}
	if strings.HasPrefix(specifier, "#") {
		return ir.Target{Unit: l.privateImport(dir, specifier)}
	}
	if rest, aliased := cutSourceAlias(specifier); aliased {
		return ir.Target{Unit: l.inSourceFolder(dir, rest, typed)}
	}
	name, subpath := splitPackage(specifier)
	if p := l.findPackage(dir, name); p != nil && !nodeModules[name] {
		if unit := l.inPackage(p, subpath); unit != "" && unit != file.Path {
			return ir.Target{Unit: unit}
		}
	}
	return ir.Target{External: specifier}
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// splitPackage cuts "@scope/name/x" into "@scope/name" and "./x".
func splitPackage(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		name, rest = name+"/"+second, after
	}
	if rest == "" {
		return name, "."
	}
	return name, "./" + rest
}

// upward yields dir and each folder above it.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != "." && dir != "/" {
			dir = path.Dir(dir)
		}
	}
}

func (l *layout) packageAround(dir string) *pkg {
	for above := range upward(dir) {
		if p := l.packages[above]; p != nil {
			return p
		}
	}
	return nil
}

func (l *layout) relative(dir, specifier string, typed bool) string {
	target := path.Join(dir, specifier)
	if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; last != "" && last != "." && last != ".." {
		if unit := l.file(target, typed); unit != "" {
			return unit
		}
	}
	if unit := l.folder(target, typed); unit != "" {
		return unit
	}
	if p := l.packageAround(target); p != nil {
		return l.sourceOf(p, target)
	}
	return ""
}

// configured applies the `paths` and `baseUrl` of the nearest configuration.
func (l *layout) configured(dir, specifier string, typed bool) string {
	var configs []*config
	for above := range upward(dir) {
		if configs = l.configs[above]; configs != nil {
			break
		}
	}
	for _, c := range configs {
		base := c.baseURL
		if base == "" {
			base = c.pathsDir
		}
		for _, target := range substitute(c.paths, specifier) {
			if unit := l.relative(base, target, typed); unit != "" {
				return unit
			}
		}
		if c.baseURL != "" {
			target := path.Join(c.baseURL, specifier)
			if unit := l.module(target, typed); unit != "" {
				return unit
			}
		}
	}
	return ""
}

func (l *layout) privateImport(dir, specifier string) string {
	p := l.packageAround(dir)
	if p == nil {
		return ""
	}
	table, _ := p.Imports.(map[string]any)
	return l.firstBuilt(p, substitute(table, specifier))
}

// cutSourceAlias removes a prefix by which frameworks name the source folder.
func cutSourceAlias(specifier string) (rest string, ok bool) {
	if strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/") {
		return specifier[2:], true
	}
	return strings.TrimPrefix(specifier, "$"), specifier == "$lib" || strings.HasPrefix(specifier, "$lib/")
}

func (l *layout) inSourceFolder(dir, rest string, typed bool) string {
	root := "."
	if p := l.packageAround(dir); p != nil {
		root = p.dir
	}
	if unit := l.module(path.Join(root, "src", rest), typed); unit != "" {
		return unit
	}
	return l.module(path.Join(root, rest), typed)
}

// findPackage returns the package of the repository that code in dir gets by name.
// One that merely shares its name with a dependency, as a fixture may, is passed over.
func (l *layout) findPackage(dir, name string) *pkg {
	for above := range upward(dir) {
		p := l.packages[above]
		if p == nil {
			continue
		}
		if protocol, place, _ := strings.Cut(p.dependency(name), ":"); protocol == "file" || protocol == "link" {
			return l.packages[path.Join(above, place)]
		}
		if p.Name == name && p.dependency(name) == "" {
			return p
		}
	}
	var best *pkg
	for _, p := range l.named[name] {
		linked := slices.ContainsFunc(l.workspaces, func(pattern string) bool { return matchesGlob(pattern, p.dir) })
		if !linked && (len(l.workspaces) > 0 || !strings.HasPrefix(name, "@") || isTest(p.dir+"/")) {
			continue
		}
		if best == nil || sharedPrefix(p.dir, dir) > sharedPrefix(best.dir, dir) {
			best = p
		}
	}
	return best
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func (l *layout) inPackage(p *pkg, subpath string) string {
	if unit := l.firstBuilt(p, p.exported(subpath)); unit != "" {
		return unit
	}
	if subpath == "." {
		return l.firstBuilt(p, p.entries())
	}
	return l.firstBuilt(p, []string{subpath})
}

// Publishes gives another repository a package by its name. A private one within a
// repository needs a scope, since plain names such as "utils" are anybody's.
func (l *layout) Publishes(specifier string) ir.Target {
	name, subpath := splitPackage(specifier)
	for _, p := range l.named[name] {
		hidden := p.Private == true && p.dir != "." && !strings.HasPrefix(name, "@")
		if name == "" || nodeModules[name] || hidden || isTest(p.dir+"/") {
			continue
		}
		if unit := l.inPackage(p, subpath); unit != "" {
			return ir.Target{Unit: unit}
		}
	}
	return ir.Target{}
}
