package golang

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// layout maps import paths to folders through the module line of each go.mod.
type layout struct {
	packages map[string]string   // folder → the package that importing it gives
	folders  map[string][]string // import path → folders, when a go.mod covers them
	loose    map[string]bool     // folders under no go.mod
	modules  map[string]string   // folder → the module line of its go.mod
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{packages: map[string]string{}, folders: map[string][]string{}, loose: map[string]bool{}}
	for _, source := range project.Sources {
		dir := path.Dir(source.Path)
		if known, ok := l.packages[dir]; !ok || importRank(source.Package, dir) < importRank(known, dir) {
			l.packages[dir] = source.Package
		}
	}
	l.modules = map[string]string{}
	for file, content := range project.Manifests {
		if path.Base(file) == "go.mod" {
			l.modules[path.Dir(file)] = modfile.ModulePath(content)
		}
	}
	roots := moduleRoots(project.Manifests)
	for _, dir := range slices.Sorted(maps.Keys(l.packages)) {
		root := dir
		for roots[root] == nil && root != "." {
			root = path.Dir(root)
		}
		l.loose[dir] = roots[root] == nil
		below := dir
		if root != "." {
			below = strings.TrimPrefix(dir, root)
		}
		for _, name := range roots[root] {
			imported := strings.TrimPrefix(path.Join(name, below), "/")
			l.folders[imported] = append(l.folders[imported], dir)
		}
	}
	return l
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

// moduleRoots returns the module paths that each folder answers to: its own, and
// those that a replace directive points at it.
func moduleRoots(manifests map[string][]byte) map[string][]string {
	roots := map[string][]string{}
	add := func(dir, name string) {
		if !slices.Contains(roots[dir], name) {
			roots[dir] = append(roots[dir], name)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		dir := path.Dir(file)
		switch name := modfile.ModulePath(manifests[file]); name {
		case "":
		case "std": // the standard library's packages have no prefix
			add(dir, "")
		default:
			add(dir, name)
		}
		if parsed, err := modfile.Parse(file, manifests[file], nil); err == nil {
			for _, r := range parsed.Replace {
				if modfile.IsDirectoryPath(r.New.Path) {
					add(path.Join(dir, r.New.Path), r.Old.Path)
				}
			}
		}
	}
	return roots
}

func (l *layout) Unit(file ir.Source) string { return path.Dir(file.Path) + ":" + file.Package }

func (l *layout) Resolve(file ir.Source, imported string) ir.Target {
	from := path.Dir(file.Path)
	folders := l.folders[imported]
	if strings.HasPrefix(imported, ".") {
		folders = []string{path.Join(from, imported)}
	} else if len(folders) == 0 && l.loose[from] {
		folders = l.byTail(imported)
	}
	if len(folders) > 0 {
		dir := slices.MaxFunc(folders, func(a, b string) int { return cmp.Compare(shared(a, from), shared(b, from)) })
		if pkg, ok := l.packages[dir]; ok {
			return ir.Target{Unit: dir + ":" + pkg, Name: pkg}
		}
	}
	return ir.Target{External: imported, Name: usualName(imported)}
}

// byTail finds a package with no go.mod in sight, as when a part of a module is
// scanned: the longest folder that the import path ends in, if the package there
// has the expected name. A path with no host is the standard library's.
func (l *layout) byTail(imported string) []string {
	host, tail, _ := strings.Cut(imported, "/")
	if !strings.Contains(host, ".") {
		return nil
	}
	if host == "github.com" || host == "golang.org" { // these end in a repository's name, not in a folder
		_, tail, _ = strings.Cut(tail, "/")
		_, tail, _ = strings.Cut(tail, "/")
	}
	for ; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		if l.loose[tail] && l.packages[tail] == usualName(imported) {
			return []string{tail}
		}
	}
	return nil
}

func shared(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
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

func (l *layout) Root(ir.Source, string) ir.Target { return ir.Target{} }
