package php

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// The first byte of an import's path says what the rest is.
const (
	namespaceImport = `\` // a namespace, which may lead outside
	libraryImport   = "@" // a namespace, to be recorded only if it is a library's
	ownImport       = "#" // a namespace, if it is the repository's
	fileImport      = "." // a file, from the folder of the one that includes it
	rootedImport    = "*" // the end of a file's path
)

type layout struct {
	manifest.Report
	namespaces map[string]string // the units that have files, by their lower-case keys
	loaded     map[string]bool   // the keys of those that have more than stand-ins for tests
	byName     map[string][]ir.Source
	templates  *manifest.Templates
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{namespaces: map[string]string{}, loaded: map[string]bool{}, byName: map[string][]ir.Source{}}
	l.templates = manifest.NewTemplates(project.Sources, manifest.TemplateNames)
	autoloaded := readManifests(project.Manifests, &l.Report)
	for _, source := range project.Sources {
		key := strings.ToLower(namespaceImport + source.Package)
		if l.namespaces[key] == "" {
			l.namespaces[key] = namespaceImport + source.Package
		}
		l.loaded[key] = l.loaded[key] || source.Package == "" || !isStandIn(source.Path, autoloaded)
		name := path.Base(source.Path)
		l.byName[name] = append(l.byName[name], source)
	}
	return l
}

// Unit is the file's namespace, with a leading backslash, as its first file spells it.
func (l *layout) Unit(file ir.Source) string { return l.unit(file.Package) }

func (l *layout) unit(namespace string) string {
	if unit, ok := l.namespaces[strings.ToLower(namespaceImport+namespace)]; ok {
		return unit
	}
	return namespaceImport + namespace
}

// sees reports whether a file can use the repository's files of a namespace. Where these
// are all stand-ins for a library, only tests can.
func (l *layout) sees(file ir.Source, namespace string) bool {
	loaded, exists := l.loaded[strings.ToLower(namespaceImport+namespace)]
	return loaded || exists && manifest.MayBeTest(file.Path)
}

// Resolve takes any of the kinds of import.
func (l *layout) Resolve(file ir.Source, imported string) ir.Target {
	if imported == "" {
		return ir.Target{}
	}
	kind, rest := imported[:1], imported[1:]
	switch ours := l.sees(file, rest); {
	case kind == namespaceImport && !ours && l.namespaces[strings.ToLower(imported)] != "":
		return ir.Target{Unit: namespaceImport + imported} // a key with no files, whose Child is the same
	case kind == namespaceImport, kind == ownImport && ours:
		return ir.Target{Unit: l.unit(rest)}
	case kind == libraryImport && !ours:
		return ir.Target{External: rest}
	case kind == ir.TemplateImport:
		if found, ok := l.templates.Find(file.Path, rest); ok {
			return ir.Target{Unit: l.Unit(found)}
		}
	case kind == fileImport, kind == rootedImport:
		return l.included(file, rest, kind == fileImport)
	}
	return ir.Target{}
}

// included finds a file beside the one that includes it, or else the only one whose
// path ends so.
func (l *layout) included(from ir.Source, name string, relative bool) ir.Target {
	beside, ending := path.Join(path.Dir(from.Path), name), path.Clean("/"+name)
	var found ir.Target
	matches := 0
	for _, source := range l.byName[path.Base(name)] {
		target := ir.Target{Unit: l.Unit(source), File: source.Path}
		if source.Path == beside {
			return target
		}
		if !relative && strings.HasSuffix("/"+source.Path, ending) {
			found, matches = target, matches+1
		}
	}
	if matches != 1 {
		return ir.Target{}
	}
	return found
}

// Child is what a library declares in the namespace.
func (*layout) Child(unit, name string) ir.Target {
	if strings.Contains(name, `\`) { // only the prelude has such names
		return ir.Target{}
	}
	return ir.Target{External: strings.TrimLeft(unit+`\`+strings.TrimPrefix(name, classMark), `\`)}
}

// preludeRoot, before a namespace, names the prelude, unless the namespace is the repository's.
const preludeRoot = "?"

// Root knows only such names, and what a template is given: the front end spells out all others.
func (l *layout) Root(file ir.Source, name string) ir.Target {
	namespace, ok := strings.CutPrefix(name, preludeRoot)
	if variable, isVariable := strings.CutPrefix(name, "$"); isVariable {
		name = ir.GivenName("", variable)
	}
	if !ok {
		return l.templates.Given(file.Path, name, l.Unit)
	}
	if l.sees(file, namespace) {
		return ir.Target{Unit: l.unit(namespace)}
	}
	return ir.Target{External: ir.GlobalModule}
}
