package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// publishedPrefix starts the key under which a layout also holds a package's library. No path starts so.
const publishedPrefix = "/"

// childPath is what a `mod` item imports: its #[path], or else its name, below the inline modules around it.
func childPath(item ir.Hint) string {
	inline, name := path.Split(item.Name)
	return inline + cmp.Or(item.Value, name)
}

type layout struct {
	tree
	manifest.Report
}

// tree is the module tree of each crate. A unit's key is its file's path.
type tree map[string]*sourceFile

// sourceFile is a place in the module tree. A file that several crates declare
// belongs to the first.
type sourceFile struct {
	path     string
	declared []ir.Hint // its `mod` items
	dir      string    // where the files of its child modules lie
	pkg      *cargoPackage
	root     *sourceFile // nil until it is placed
	parent   *sourceFile // nil for a root, and when the parent is an inline module
	children map[string]*sourceFile
	loaded   map[string]*sourceFile // by the childPath of each `mod` item; nil if the file is missing
}

func newLayout(project ir.Project) ir.Layout {
	files := make(tree, len(project.Sources))
	for _, source := range project.Sources {
		files[source.Path] = &sourceFile{path: source.Path, declared: source.Hints}
	}
	l := &layout{tree: files}
	w := readManifests(project.Manifests, &l.Report)
	files.assignPackages(w)
	for _, m := range w.packages() {
		for _, root := range m.roots() {
			files.placeRoot(files[root])
		}
	}
	// Of the rest, files nearer the top and files that declare modules may claim the others.
	rest := slices.Clone(project.Sources)
	slices.SortStableFunc(rest, func(a, b ir.Source) int { return claimOrder(a) - claimOrder(b) })
	for _, source := range rest {
		files.placeUndeclared(files[source.Path])
	}
	for _, m := range w.packages() {
		if key := publishedPrefix + crateName(m.Package.Name); files[key] == nil && files[m.library()] != nil && !manifest.IsFixture(m.dir, "") {
			files[key] = files[m.library()]
		}
	}
	return l
}

func claimOrder(source ir.Source) int {
	order := 3 * strings.Count(source.Path, "/")
	switch name := path.Base(source.Path); {
	case name == "lib.rs" || name == "main.rs":
		return order
	case len(source.Hints) > 0 || name == "mod.rs":
		return order + 1
	}
	return order + 2
}

func (files tree) assignPackages(w workspace) {
	packages := map[string]*cargoPackage{}
	for _, m := range w.packages() {
		packages[m.dir] = w.describe(m, files)
	}
	for _, f := range files {
		for dir := range manifest.Upward(path.Dir(f.path)) {
			if f.pkg = packages[dir]; f.pkg != nil {
				break
			}
		}
	}
}

func (files tree) placeRoot(f *sourceFile) {
	if f != nil && f.root == nil {
		files.place(f, f, nil, true)
	}
}

// place puts f in the tree, with the modules that it declares.
func (files tree) place(f, root, parent *sourceFile, ownsDir bool) {
	f.root, f.parent, f.dir = root, parent, strings.TrimSuffix(f.path, ".rs")
	if ownsDir || path.Base(f.path) == "mod.rs" {
		f.dir = path.Dir(f.path)
	}
	f.children, f.loaded = map[string]*sourceFile{}, map[string]*sourceFile{}
	for _, item := range f.declared {
		child := files.declaredBy(f, item.Name, item.Value)
		if f.loaded[childPath(item)] = child; child == nil {
			continue
		}
		var parent *sourceFile
		if !strings.Contains(item.Name, "/") {
			parent, f.children[item.Name] = f, child
		}
		if child.root == nil {
			files.place(child, root, parent, item.Value != "")
		}
	}
}

// declaredBy returns the file that a `mod` item of f loads.
func (files tree) declaredBy(f *sourceFile, name, file string) *sourceFile {
	switch {
	case file != "" && strings.Contains(name, "/"):
		return files[path.Join(f.dir, path.Dir(name), file)]
	case file != "":
		return files[path.Join(path.Dir(f.path), file)]
	}
	if child := files[path.Join(f.dir, name+".rs")]; child != nil {
		return child
	}
	return files[path.Join(f.dir, name, "mod.rs")]
}

// placeUndeclared places a file that no visible `mod` item loads. Where its directory
// belongs to a module, a macro presumably declares it there. Otherwise it is a crate.
func (files tree) placeUndeclared(f *sourceFile) {
	if f.root != nil {
		return
	}
	dir, name := path.Dir(f.path), strings.TrimSuffix(path.Base(f.path), ".rs")
	if name == "mod" {
		dir, name = path.Dir(dir), path.Base(dir)
	}
	if name != "lib" && name != "main" && path.Ext(f.path) == ".rs" { // a script is no module
		for _, owner := range []string{dir + ".rs", dir + "/mod.rs", dir + "/lib.rs", dir + "/main.rs"} {
			if parent := files[path.Clean(owner)]; parent != nil && parent.root != nil && parent.dir == dir {
				if parent.children[name] == nil {
					parent.children[name] = f
				}
				files.place(f, parent.root, parent, false)
				return
			}
		}
	}
	files.placeRoot(f)
}

func (f *sourceFile) target() ir.Target {
	if f == nil {
		return ir.Target{}
	}
	return ir.Target{Unit: f.path}
}

// Unit is the file itself.
func (tree) Unit(file ir.Source) string { return file.Path }

// Resolve takes the childPath of a `mod` item, or a path. Of a path it gives the last module that has
// a file, or else the external crate.
func (files tree) Resolve(file ir.Source, name string) ir.Target {
	f := files[file.Path]
	if f == nil {
		return ir.Target{}
	}
	if child, declared := f.loaded[name]; declared {
		return child.target()
	}
	head, rest, _ := strings.Cut(name, "::")
	found := f.children[head].target()
	if head == "self" {
		found = f.target()
	} else if found.Unit == "" {
		found = files.Root(file, head)
	}
	at := files[found.Unit]
	if at == nil {
		return found
	}
	for segment := range strings.SplitSeq(rest, "::") {
		next := at.children[segment]
		if segment == "super" {
			next = at.parent
		}
		if next == nil {
			break
		}
		at = next
	}
	return at.target()
}

// Child is a module whose `mod` item a macro hides.
func (files tree) Child(unit, name string) ir.Target {
	if f := files[unit]; f != nil {
		return f.children[name].target()
	}
	return ir.Target{}
}

// Root takes `crate`, a run of `super` joined by `::`, or the name of a crate.
func (files tree) Root(file ir.Source, name string) ir.Target {
	f := files[file.Path]
	switch {
	case name == "std" || name == "core" || name == "alloc":
		return ir.Target{External: "std"}
	case name == "proc_macro":
		return ir.Target{External: name}
	case f == nil:
		return ir.Target{}
	case name == "crate":
		return f.root.target()
	case name == "super" || strings.HasPrefix(name, "super::"):
		for up := strings.Count(name, "super"); up > 0 && f != nil; up-- {
			f = f.parent
		}
		return f.target()
	case f.pkg == nil:
		return ir.Target{}
	}
	crate, ok := f.pkg.crates[name]
	if !ok && f.pkg.rootedPaths {
		return f.root.children[name].target()
	}
	return crate
}

// Publishes gives another repository the library of a package that it depends on.
func (files tree) Publishes(crate string) ir.Target {
	if crate == "std" {
		return ir.Target{}
	}
	return files[publishedPrefix+crate].target()
}

// Offers lists the names of the libraries.
func (files tree) Offers() (crates []string) {
	for key := range files {
		if crate, published := strings.CutPrefix(key, publishedPrefix); published {
			crates = append(crates, crate)
		}
	}
	return crates
}

// Spellings has nothing to add to the Offers.
func (tree) Spellings() []string { return nil }

// Registry implements ir.Publisher.
func (tree) Registry() string { return "cargo" }
