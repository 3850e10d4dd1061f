package python

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// layout takes sys.path from the manifests and the shape of a repository.
// A unit is one file, keyed
// by its path, or a namespace package, keyed by namespaceKey.
type layout struct {
	manifest.Report
	modules  map[string]string   // the file behind each path without extension; a package's is its folder
	packages map[string]bool     // folders with an __init__ file
	folders  map[string]bool     // folders with source anywhere below
	roots    []string            // folders whose modules other files may import, sorted
	strays   map[string][]string // by name, the folders that hold an outermost package of it

	projects      map[string]*project // by folder; the root is always one
	owners        map[string]*project // by root
	declared      map[string]bool     // the roots that a manifest names
	mounts        map[string][]mount  // by the first part of their names
	mountAt       map[string]mount    // by folder
	distributions map[string]bool     // the names that the projects are published under

	added addedFolders

	rootName      string // the name of the package that the root is, if that shows
	rootIsPackage bool   // the root is not on sys.path

	templates *manifest.Templates

	publications func() map[string]string // see published
}

func newLayout(repository ir.Project) ir.Layout {
	l := &layout{
		modules: map[string]string{}, packages: map[string]bool{}, folders: map[string]bool{".": true},
		strays: map[string][]string{}, added: newAddedFolders(repository.Sources), templates: manifest.NewTemplates(repository.Sources, manifest.TemplateNames),
	}
	for _, source := range repository.Sources {
		l.add(source.Path)
	}
	for folder := range l.packages {
		if parent := path.Dir(folder); folder != "." && !l.packages[parent] {
			l.strays[path.Base(folder)] = append(l.strays[path.Base(folder)], parent)
		}
	}
	l.projects = readProjects(repository.Manifests, &l.Report)
	l.install()
	l.publications = sync.OnceValue(l.published)
	if l.packages["."] {
		l.nameRoot(repository.Sources)
	}
	return l
}

func isPackageFile(file string) bool {
	name := path.Base(file)
	return name == "__init__.py" || name == "__init__.pyi"
}

func (l *layout) add(file string) {
	if !slices.Contains([]string{".py", ".pyi"}, strings.ToLower(path.Ext(file))) {
		return // a script, which no import finds
	}
	module := strings.TrimSuffix(file, path.Ext(file))
	if isPackageFile(file) {
		module = path.Dir(file)
		l.packages[module] = true
	}
	if old, ok := l.modules[module]; !ok || precedence(file) > precedence(old) {
		l.modules[module] = file
	}
	for folder := path.Dir(file); !l.folders[folder]; folder = path.Dir(folder) {
		l.folders[folder] = true
	}
}

// precedence ranks the files that claim one module: source before stub, then package before file.
func precedence(file string) int {
	rank := 0
	if !strings.HasSuffix(file, ".pyi") {
		rank += 2
	}
	if isPackageFile(file) {
		rank++
	}
	return rank
}

// nameRoot finds the name by which a root that is a package imports its own modules.
func (l *layout) nameRoot(sources []ir.Source) {
	hits := map[string]map[string]bool{}
	for _, source := range sources {
		for _, hint := range source.Hints {
			l.rootIsPackage = l.rootIsPackage || hint.Kind == ir.ImportsRelatively
			name, child, _ := strings.Cut(hint.Name, ".")
			if name == "" || child == "" || !l.has(child) || l.projects["."].installs(name) || l.has(name) && child != name {
				continue
			}
			if hits[name] == nil {
				hits[name] = map[string]bool{}
			}
			hits[name][child] = true
		}
	}
	// One match may be chance where the package is known to use relative imports.
	most := 0
	if l.rootIsPackage {
		most = 1
	}
	for name, children := range hits {
		if len(children) > most {
			l.rootName, most = name, len(children)
		} else if len(children) == most {
			l.rootName = ""
		}
	}
	l.rootIsPackage = l.rootIsPackage || l.rootName != ""
}

func (l *layout) has(module string) bool { return l.modules[module] != "" || l.folders[module] }

// Unit implements ir.Layout.
func (l *layout) Unit(file ir.Source) string { return file.Path }

// Root implements ir.Layout: every name needs an import, but what a template is given.
func (l *layout) Root(file ir.Source, name string) ir.Target {
	return l.templates.Given(file.Path, name, l.Unit)
}

// namespaceKey is the unit of a folder without an __init__ file. The name that it was
// imported by, if absolute, finds its other portions.
func namespaceKey(folder, dotted string) string { return folder + "/\x00" + dotted }

// find returns the module or namespace package at a path without extension.
func (l *layout) find(module, dotted string) ir.Target {
	if file := l.modules[module]; file != "" {
		return ir.Target{Unit: file}
	}
	if l.folders[module] {
		return ir.Target{Unit: namespaceKey(module, dotted)}
	}
	return ir.Target{}
}

// Child implements ir.Layout.
func (l *layout) Child(unit, name string) ir.Target {
	folder, dotted, isNamespace := strings.Cut(unit, "/\x00")
	if !isNamespace && !isPackageFile(unit) {
		return ir.Target{}
	} else if !isNamespace {
		folder = path.Dir(unit)
	}
	if parent := cmp.Or(dotted, l.nameOf(folder)); parent != "" {
		if target := l.mounted(l.seeker(folder+"/_", ""), parent+"."+name, own); target.Unit != "" {
			return target
		}
	}
	if dotted == "" {
		return l.find(path.Join(folder, name), "")
	}
	dotted += "." + name
	if target := l.find(path.Join(folder, name), dotted); target.Unit != "" {
		return target
	}
	for _, root := range l.roots {
		if target := l.find(path.Join(root, slashed(dotted)), dotted); target.Unit != "" {
			return target
		}
	}
	return cmp.Or(l.mounted(l.seeker(folder+"/_", ""), dotted, possible), ir.Target{External: dotted})
}

func slashed(dotted string) string { return strings.ReplaceAll(dotted, ".", "/") }

// Resolve implements ir.Layout.
func (l *layout) Resolve(file ir.Source, dotted string) ir.Target {
	if name, ok := strings.CutPrefix(dotted, ir.TemplateImport); ok {
		found, _ := l.templates.Find(file.Path, name)
		return ir.Target{Unit: found.Path}
	}
	if rest := strings.TrimLeft(dotted, "."); rest != dotted {
		return l.relative(file, len(dotted)-len(rest)-1, rest)
	}
	first, rest, _ := strings.Cut(dotted, ".")
	s := l.seeker(file.Path, first)
	if target := l.mounted(s, dotted, linked); target.Unit != "" && !standardLibrary[first] {
		return target
	}
	if first == l.rootName && first != "" {
		return l.find(path.Join(".", slashed(rest)), "")
	}
	// A module or a regular package anywhere on the path beats a namespace package, and so does a library's.
	var namespace ir.Target
	library := standardLibrary[first] || s.installed && !l.distributions[plainName(first)]
	for _, root := range l.searchPath(file, s, first, rest != "") {
		top := l.modules[path.Join(root, first)]
		target := l.find(path.Join(root, slashed(dotted)), dotted)
		switch {
		case target.Unit == "" || top == file.Path && !isPackageFile(top):
		case top != "":
			return target
		case namespace.Unit == "" && (!library || l.declared[root] && !standardLibrary[first]):
			namespace = target
		}
	}
	if namespace.Unit == "" && !standardLibrary[first] {
		namespace = l.mounted(s, dotted, possible)
	}
	if namespace.Unit != "" {
		return namespace
	}
	if alias, ok := moduleAliases[dotted]; ok {
		dotted = alias
	}
	return ir.Target{External: dotted}
}

// relative resolves an import that starts some packages above the file's. Under a mount,
// those are the packages of its name, wherever they lie.
func (l *layout) relative(file ir.Source, up int, rest string) ir.Target {
	dir := path.Dir(file.Path)
	if parts := strings.Split(l.nameOf(dir), "."); parts[0] != "" && up < len(parts) {
		name := strings.TrimSuffix(strings.Join(parts[:len(parts)-up], ".")+"."+rest, ".")
		if target := l.Resolve(file, name); target.Unit != "" {
			return target
		}
	}
	return l.find(path.Join(dir, strings.Repeat("../", up), slashed(rest)), "")
}

// searchPath returns the folders in which file may find the top-level name, best first.
// The less sure it is that a folder is on sys.path, the more it takes to match there.
func (l *layout) searchPath(file ir.Source, s seeker, name string, hasSubmodule bool) []string {
	var found []string
	try := func(root string) {
		if l.has(path.Join(root, name)) {
			found = append(found, root)
		}
	}
	if standardLibrary[name] {
		if !l.packages["."] {
			try(".")
		}
		return found
	}
	for _, folder := range l.added.surely(file) {
		try(folder)
	}
	home, isScript := path.Dir(file.Path), slices.Contains(file.Hints, ir.Hint{Kind: ir.RunsAsScript})
	for folder := range manifest.Upward(home) {
		onPath := !l.packages[folder] && (!s.installed || l.owners[folder] != nil)
		near := onPath && (!l.withinPackage(folder) || l.packages[path.Join(folder, name)] || folder == home && (isScript || isTest(file.Path)))
		if folder == "." {
			near = !l.rootIsPackage
		}
		if near && folder == home { // a script's own folder comes first
			try(folder)
		}
		if p := l.projects[folder]; p != nil {
			for _, root := range p.roots {
				try(root)
			}
		}
		if near {
			try(folder)
		}
		if src := path.Join(folder, "src"); onPath && folder != "." && !l.packages[src] {
			try(src)
		}
	}
	shared := len(found)
	for _, root := range l.roots {
		// Other projects lend their packages, and only a source folder its loose modules.
		if module := path.Join(root, name); l.has(module) && l.owners[root].mounts[name] == "" {
			t := s.tieTo(l.owners[root])
			if t == linked || t != unrelated && (l.folders[module] || l.declared[root] && root != l.owners[root].dir || slices.Contains(sourceFolders, path.Base(root))) {
				try(root)
			}
		}
	}
	slices.SortStableFunc(found[shared:], func(a, b string) int {
		return cmp.Or(cmp.Compare(s.tieTo(l.owners[b]), s.tieTo(l.owners[a])), cmp.Compare(manifest.Shared(b, home), manifest.Shared(a, home)))
	})
	if s.installed {
		return found
	}
	if isScript {
		try(home)
	}
	for _, folder := range l.added.beside[home] { // a neighbour that file imports, or is imported by, adds it
		try(folder)
	}
	// Something unseen may put the folder of a lone package on the path.
	if roots := l.strays[name]; len(roots) == 1 && l.mounts[name] == nil {
		nearby := home != "." && strings.HasPrefix(roots[0], home+"/") && isTest(file.Path)
		hidden := manifest.IsFixture(roots[0], file.Path) && !manifest.MayBeTest(file.Path)
		if nearby || hasSubmodule && !l.withinPackage(roots[0]) && !hidden {
			try(roots[0])
		}
	}
	return found
}

// withinPackage reports whether a folder lies below a package.
func (l *layout) withinPackage(folder string) bool {
	for folder = path.Dir(folder); folder != "."; folder = path.Dir(folder) {
		if l.packages[folder] {
			return true
		}
	}
	return l.rootIsPackage
}
