package php

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The first byte of an import's path says what the rest is.
const (
	namespaceImport = `\` // a namespace, which may lead outside
	libraryImport   = "@" // a namespace, to be recorded only if it is a library's
	fileImport      = "." // a file, from the folder of the one that includes it
	rootedImport    = "*" // the end of a file's path
)

type layout struct {
	namespaces map[string]string // the units that have files, by their lower-case keys
	byName     map[string][]ir.Source
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{namespaces: map[string]string{}, byName: map[string][]ir.Source{}}
	for _, source := range project.Sources {
		if key := strings.ToLower(namespaceImport + source.Package); l.namespaces[key] == "" {
			l.namespaces[key] = namespaceImport + source.Package
		}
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

// Resolve takes one of the four kinds of import.
func (l *layout) Resolve(file ir.Source, imported string) ir.Target {
	if imported == "" {
		return ir.Target{}
	}
	switch kind, rest := imported[:1], imported[1:]; kind {
	case namespaceImport:
		return ir.Target{Unit: l.unit(rest)}
	case libraryImport:
		if l.namespaces[strings.ToLower(namespaceImport+rest)] == "" {
			return ir.Target{External: rest}
		}
		return ir.Target{}
	default:
		return l.included(file, rest, kind == fileImport)
	}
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
	return ir.Target{External: strings.TrimLeft(unit+`\`+name, `\`)}
}

// Root is nothing: the front end spells out every qualified name.
func (*layout) Root(ir.Source, string) ir.Target { return ir.Target{} }
