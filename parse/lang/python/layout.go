package python

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// layout guesses sys.path from the shape of a repository. A unit is one file, keyed
// by its path, or a namespace package, keyed by namespaceKey.
type layout struct {
	modules      map[string]string   // the file behind each path without extension; a package's is its folder
	packages     map[string]bool     // folders with an __init__ file
	folders      map[string]bool     // folders with source anywhere below
	roots        []string            // folders whose modules any file may import, sorted
	strays       map[string][]string // by name, the folders that hold an outermost package of it
	dependencies map[string]bool     // names that the manifests say are installed

	rootName      string // the name of the package that the root is, if that shows
	rootIsPackage bool   // the root is not on sys.path

	publications func() map[string]string // see published
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{
		modules: map[string]string{}, packages: map[string]bool{}, folders: map[string]bool{".": true},
		strays: map[string][]string{}, dependencies: map[string]bool{},
	}
	for _, source := range project.Sources {
		l.add(source.Path)
	}
	for folder := range l.packages {
		if parent := path.Dir(folder); folder != "." && !l.packages[parent] {
			l.strays[path.Base(folder)] = append(l.strays[path.Base(folder)], parent)
		}
	}
	l.findRoots(project.Manifests)
	l.publications = sync.OnceValue(func() map[string]string { return l.published(project.Manifests) })
	if l.packages["."] {
		l.nameRoot(project.Sources)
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

// sourceFolders are the usual names of folders that are put on sys.path.
var sourceFolders = []string{"src", "lib", "Lib", "python"}

func (l *layout) findRoots(manifests map[string][]byte) {
	roots := slices.Clone(sourceFolders)
	for file, content := range manifests {
		if !isManifest(file) {
			continue
		}
		m := readManifest(path.Base(file), string(content))
		for _, root := range m.roots {
			roots = append(roots, path.Join(path.Dir(file), root))
		}
		for _, name := range m.dependencies {
			l.dependencies[name] = true
		}
	}
	roots = slices.DeleteFunc(roots, func(root string) bool { return !l.folders[root] || l.packages[root] })
	slices.Sort(roots)
	l.roots = slices.Compact(roots)
}

// nameRoot finds the name by which a root that is a package imports its own modules.
func (l *layout) nameRoot(sources []ir.Source) {
	hits := map[string]map[string]bool{}
	for _, source := range sources {
		for hint := range strings.FieldsSeq(source.Package) {
			l.rootIsPackage = l.rootIsPackage || hint == relativeHint
			name, child, _ := strings.Cut(hint, ".")
			if name == "" || child == "" || !l.has(child) || l.dependencies[name] || l.has(name) && child != name {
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

// Root implements ir.Layout: every name needs an import.
func (l *layout) Root(ir.Source, string) ir.Target { return ir.Target{} }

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
	switch {
	case !isNamespace && isPackageFile(unit):
		return l.find(path.Join(path.Dir(unit), name), "")
	case !isNamespace:
		return ir.Target{}
	case dotted == "":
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
	return ir.Target{External: dotted}
}

func slashed(dotted string) string { return strings.ReplaceAll(dotted, ".", "/") }

// Resolve implements ir.Layout.
func (l *layout) Resolve(file ir.Source, dotted string) ir.Target {
	if rest := strings.TrimLeft(dotted, "."); rest != dotted {
		up := strings.Repeat("../", len(dotted)-len(rest)-1)
		return l.find(path.Join(path.Dir(file.Path), up, slashed(rest)), "")
	}
	first, rest, _ := strings.Cut(dotted, ".")
	if first == l.rootName && first != "" {
		return l.find(path.Join(".", slashed(rest)), "")
	}
	// A module or a regular package anywhere on the path beats a namespace package.
	var namespace ir.Target
	for _, root := range l.searchPath(file, first, rest != "") {
		top := l.modules[path.Join(root, first)]
		target := l.find(path.Join(root, slashed(dotted)), dotted)
		switch {
		case target.Unit == "" || top == file.Path && !isPackageFile(top):
		case top != "":
			return target
		case namespace.Unit == "" && !standardLibrary[first]:
			namespace = target
		}
	}
	if namespace.Unit != "" {
		return namespace
	}
	if alias, ok := moduleAliases[dotted]; ok {
		dotted = alias
	}
	return ir.Target{External: dotted}
}

// searchPath returns the folders in which file may find the top-level name, best first.
// The less sure it is that a folder is on sys.path, the more it takes to match there.
func (l *layout) searchPath(file ir.Source, name string, hasSubmodule bool) []string {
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
	own, installed := path.Dir(file.Path), l.dependencies[strings.ToLower(name)]
	isScript := strings.HasSuffix(file.Package, scriptHint)
	for folder := own; folder != "."; folder = path.Dir(folder) {
		if l.packages[folder] || installed && !slices.Contains(l.roots, folder) {
			continue
		}
		if !l.withinPackage(folder) || l.packages[path.Join(folder, name)] || folder == own && (isScript || isTest(file.Path)) {
			try(folder)
		}
		if src := path.Join(folder, "src"); !l.packages[src] {
			try(src)
		}
	}
	if !l.rootIsPackage {
		try(".")
	}
	shared := len(found)
	for _, root := range l.roots {
		// Other projects lend their packages, and only a source folder its loose modules.
		if module := path.Join(root, name); l.folders[module] || slices.Contains(sourceFolders, path.Base(root)) {
			try(root)
		}
	}
	slices.SortStableFunc(found[shared:], func(a, b string) int { return cmp.Compare(closeness(b, own), closeness(a, own)) })
	if installed {
		return found
	}
	if isScript {
		try(own)
	}
	// Something unseen may put the folder of a lone package on the path.
	if roots := l.strays[name]; len(roots) == 1 {
		nearby := own != "." && strings.HasPrefix(roots[0], own+"/") && isTest(file.Path)
		if nearby || hasSubmodule && !l.withinPackage(roots[0]) {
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

// closeness counts the leading folders that two paths share.
func closeness(a, b string) int {
	a, b = a+"/", b+"/"
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}
