package golang

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

func isManifest(file string) bool { return path.Base(file) == "go.mod" || path.Base(file) == "go.work" }

// goModule is a go.mod.
type goModule struct {
	dir, path string
	requires  map[string]string // versions, by module path
	replaces  replacements
	work      *workspace // the one that uses it, if any
	// builder is a module that replaces something by this one, and so builds it with its own replacements.
	builder *goModule
}

// workspace is a go.work.
type workspace struct {
	dir       string
	used      map[string]string // folders, by module path
	replaces  replacements
	inherited replacements // those of the modules that it uses
}

// replacements give the folder that stands for a module, or "" if another module does.
// A key without a version holds for all.
type replacements map[module.Version]string

func newReplacements(dir string, directives []*modfile.Replace) replacements {
	r := replacements{}
	for _, d := range directives {
		if r[d.Old] = ""; modfile.IsDirectoryPath(d.New.Path) {
			r[d.Old] = manifest.Join(dir, d.New.Path)
		}
	}
	return r
}

func (r replacements) find(modulePath, version string) (dir string, ok bool) {
	if dir, ok = r[module.Version{Path: modulePath, Version: version}]; !ok {
		dir, ok = r[module.Version{Path: modulePath}]
	}
	return dir, ok
}

// readModules returns the modules by folder.
func readModules(manifests map[string][]byte, report *manifest.Report) map[string]*goModule {
	modules, files := map[string]*goModule{}, slices.Sorted(maps.Keys(manifests))
	for _, file := range files {
		if path.Base(file) != "go.mod" {
			continue
		}
		m := &goModule{dir: path.Dir(file), path: modfile.ModulePath(manifests[file]), requires: map[string]string{}}
		parsed, err := modfile.Parse(file, slashed(manifests[file]), anyVersion)
		if report.Accept(file, placed(err)) {
			m.replaces = newReplacements(m.dir, parsed.Replace)
			for _, r := range parsed.Require {
				m.requires[r.Mod.Path] = r.Mod.Version
			}
		}
		if m.path != "" {
			modules[m.dir] = m
		}
	}
	for _, file := range files {
		if path.Base(file) != "go.work" {
			continue
		}
		if parsed, err := modfile.ParseWork(file, slashed(manifests[file]), anyVersion); report.Accept(file, placed(err)) {
			joinWorkspace(path.Dir(file), parsed, modules)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(modules)) {
		modules[dir].build(modules[dir].replaces, modules)
	}
	return modules
}

// joinWorkspace gives the go.work in dir to the modules that it uses, unless they have a nearer one above them.
func joinWorkspace(dir string, parsed *modfile.WorkFile, modules map[string]*goModule) {
	w := &workspace{dir: dir, used: map[string]string{}, replaces: newReplacements(dir, parsed.Replace), inherited: replacements{}}
	for _, use := range parsed.Use {
		m := modules[manifest.Join(dir, use.Path)]
		if m == nil {
			continue
		}
		if len(w.used) == 0 {
			m.build(w.replaces, modules)
		}
		w.used[m.path] = m.dir
		maps.Copy(w.inherited, m.replaces)
		if m.work == nil || manifest.Holds(dir, m.dir) && (manifest.Holds(m.work.dir, dir) || !manifest.Holds(m.work.dir, m.dir)) {
			m.work = w
		}
	}
}

// build makes m the builder of the modules that some replacements lead to. An example that
// points at the library around it does not decide what that library imports.
func (m *goModule) build(r replacements, modules map[string]*goModule) {
	for _, dir := range r {
		if built := modules[dir]; built != nil && built.builder == nil && !manifest.Holds(dir, m.dir) {
			built.builder = m
		}
	}
}

// slashed lets a file from Windows be read on any system.
func slashed(content []byte) []byte { return bytes.ReplaceAll(content, []byte(`\`), []byte("/")) }

// anyVersion admits a branch or a commit as a version, as the go command does.
func anyVersion(modulePath, version string) (string, error) {
	_, major, _ := module.SplitPathVersion(modulePath)
	return cmp.Or(module.CanonicalVersion(version), cmp.Or(module.PathMajorPrefix(major), "v0")+".0.0"), nil
}

func placed(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		return &manifest.Error{Line: list[0].Pos.Line, Cause: list[0].Err.Error()}
	}
	return err
}

// source is where the build of a module gets another.
type source uint8

const (
	fromNowhere   source = iota // it is not mentioned
	fromFolder                  // it is the module itself, used by its workspace or replaced by a folder
	fromProxy                   // it is only required
	fromElsewhere               // it is replaced by another module, or left out of the workspace
)

// provider says where m gets the module of a path.
func (m *goModule) provider(modulePath string) (dir string, _ source) {
	version, required := m.requires[modulePath]
	if m.path == modulePath {
		return m.dir, fromFolder
	}
	if dir, from := m.redirect(modulePath, version); from != fromNowhere {
		return dir, from
	}
	if m.builder != nil && m.work == nil {
		if dir, from := m.builder.redirect(modulePath, cmp.Or(m.builder.requires[modulePath], version)); from != fromNowhere {
			return dir, from
		}
	}
	switch {
	case required && m.work != nil:
		return "", fromElsewhere
	case required:
		return "", fromProxy
	}
	return "", fromNowhere
}

// redirect applies `use` and `replace`. In a workspace, go.work overrides the modules,
// and the replacements of each hold for all.
func (m *goModule) redirect(modulePath, version string) (dir string, _ source) {
	var replaced bool
	if m.work == nil {
		dir, replaced = m.replaces.find(modulePath, version)
	} else if dir = m.work.used[modulePath]; dir == "" {
		if dir, replaced = m.work.replaces.find(modulePath, version); !replaced {
			dir, replaced = m.work.inherited.find(modulePath, version)
		}
	}
	switch {
	case dir != "":
		return dir, fromFolder
	case replaced:
		return "", fromElsewhere
	}
	return "", fromNowhere
}

// importPath returns the path of the package in a folder of m.
func (m *goModule) importPath(dir string) string {
	below, _ := manifest.Below(m.dir, dir)
	if m.path == "std" { // the standard library's packages have no prefix
		return below
	}
	return path.Join(m.path, below)
}

// isBeside reports whether the paths of two modules show that they are published from
// one repository: example.com/shop/api in api, and example.com/shop/db/v2 in db.
func (m *goModule) isBeside(other *goModule) bool {
	return other != nil && m.repository() == other.repository()
}

func (m *goModule) repository() string {
	if repository, ok := strings.CutSuffix(m.path, "/"+m.dir); ok {
		return repository
	}
	unversioned, _, _ := module.SplitPathVersion(m.path)
	return strings.TrimSuffix(unversioned, "/"+m.dir)
}
