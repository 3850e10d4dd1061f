package golang

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// layout maps import paths to folders as the go command does, through go.mod and go.work.
type layout struct {
	manifest.Report
	packages  map[string]string    // folder → the package that importing it gives
	modules   map[string]*goModule // by folder
	folders   map[string][]string  // import path → the folders that their own module line puts there
	templates *manifest.Templates
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{packages: map[string]string{}, folders: map[string][]string{}}
	l.templates = manifest.NewTemplates(project.Sources, manifest.PathEnds)
	for _, source := range project.Sources {
		if strings.HasPrefix(source.Package, ir.TemplateImport) {
			continue
		}
		dir := path.Dir(source.Path)
		if known, ok := l.packages[dir]; !ok || importRank(packageOf(source), dir) < importRank(known, dir) {
			l.packages[dir] = packageOf(source)
		}
	}
	l.modules = readModules(project.Manifests, &l.Report)
	for _, dir := range slices.Sorted(maps.Keys(l.packages)) {
		if m := l.moduleOf(dir); m != nil {
			imported := m.importPath(dir)
			l.folders[imported] = append(l.folders[imported], dir)
		}
	}
	return l
}

// moduleOf returns the module that a folder belongs to, or nil.
func (l *layout) moduleOf(dir string) *goModule {
	for above := range manifest.Upward(dir) {
		if m := l.modules[above]; m != nil {
			return m
		}
	}
	return nil
}

// ignoredSuffix sets a file that no build includes apart from the package beside it.
const ignoredSuffix = " (ignored)"

// packageOf tells apart the packages of one folder.
func packageOf(file ir.Source) string {
	if slices.Contains(file.Hints, ir.Hint{Kind: ir.RunsAsScript}) {
		return file.Package + ignoredSuffix
	}
	return file.Package
}

// importRank orders the packages of one folder by how likely an import means them.
func importRank(pkg, dir string) int {
	switch {
	case pkg == "" || strings.HasSuffix(pkg, ignoredSuffix) || strings.HasSuffix(pkg, "_test"):
		return 3
	case pkg == "main":
		return 2
	case pkg != path.Base(dir):
		return 1
	}
	return 0
}

func (l *layout) Unit(file ir.Source) string { return path.Dir(file.Path) + ":" + packageOf(file) }

func (l *layout) Resolve(file ir.Source, imported string) ir.Target {
	dir := l.folder(path.Dir(file.Path), imported)
	if pkg, ok := l.packages[dir]; ok {
		return ir.Target{Unit: dir + ":" + pkg, Name: pkg}
	}
	return ir.Target{External: imported, Name: usualName(imported)}
}

// folder returns where code in from finds a package, or "".
func (l *layout) folder(from, imported string) string {
	if strings.HasPrefix(imported, ".") {
		return path.Join(from, imported)
	}
	m := l.moduleOf(from)
	if m == nil {
		return cmp.Or(l.namesake(nil, from, imported), l.byTail(imported))
	}
	// The longest module path that has the package wins.
	for prefix := range manifest.Upward(imported) {
		root, source := m.provider(prefix)
		dir := path.Join(root, strings.TrimPrefix(imported, prefix))
		switch _, exists := l.packages[dir]; {
		case source == fromFolder && exists && l.moduleOf(dir) == l.moduleOf(root):
			return dir
		case source == fromElsewhere:
			return ""
		case source == fromProxy:
			return l.namesake(m, from, imported)
		}
	}
	return l.namesake(nil, from, imported)
}

// namesake finds a package by its module line alone. If a module downloads it, that
// line must show it to be the source of what is downloaded.
func (l *layout) namesake(downloader *goModule, from, imported string) (best string) {
	for _, dir := range l.folders[imported] {
		m := l.moduleOf(dir)
		fits := !manifest.IsFixture(m.dir, from) && (!isStandard(imported) || m.path == "std" || m.path == "cmd" || m == l.moduleOf(from))
		if downloader != nil {
			fits = fits && (manifest.Holds(m.dir, from) || m.isBeside(downloader) || m.isBeside(l.modules["."]))
		}
		if fits && (best == "" || manifest.Shared(dir, from) > manifest.Shared(best, from)) {
			best = dir
		}
	}
	return best
}

// byTail finds a package with no go.mod in sight, as when a part of a module is
// scanned: the longest folder that the import path ends in, if the package there
// has the expected name. A path with no host is the standard library's.
func (l *layout) byTail(imported string) string {
	host, tail, _ := strings.Cut(imported, "/")
	if !strings.Contains(host, ".") {
		return ""
	}
	if host == "github.com" || host == "golang.org" { // these end in a repository's name, not in a folder
		_, tail, _ = strings.Cut(tail, "/")
		_, tail, _ = strings.Cut(tail, "/")
	}
	for ; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		if l.packages[tail] == usualName(imported) && l.moduleOf(tail) == nil {
			return tail
		}
	}
	return ""
}

// usualName is the name that a package at this path has by convention.
func usualName(imported string) string {
	prefix, _, _ := module.SplitPathVersion(imported)
	name := strings.TrimPrefix(strings.TrimPrefix(path.Base(prefix), "go-"), "go.")
	if end := strings.IndexAny(name, "-."); end > 0 {
		return name[:end]
	}
	return name
}

func (l *layout) Child(string, string) ir.Target { return ir.Target{} }

func (l *layout) Root(file ir.Source, name string) ir.Target {
	return l.templates.Given(file.Path, name, l.Unit)
}
