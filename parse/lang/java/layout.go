package java

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// layout holds every declared package, and every prefix of one.
type layout map[string]bool

func newLayout(project ir.Project) ir.Layout {
	packages := layout{}
	for _, source := range project.Sources {
		for name := source.Package; name != "" && !packages[name]; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
			packages[name] = true
		}
	}
	return packages
}

// Unit is the file's package. Files that declare none share their directory, under
// a key that no package can have.
func (layout) Unit(file ir.Source) string {
	if file.Package == "" {
		return "/" + path.Dir(file.Path)
	}
	return file.Package
}

// Resolve takes the name of a package.
func (packages layout) Resolve(_ ir.Source, name string) ir.Target {
	if packages[name] {
		return ir.Target{Unit: name}
	}
	return ir.Target{External: name}
}

// Child is a subpackage, or else something that a library adds to the package.
func (packages layout) Child(unit, name string) ir.Target {
	if strings.HasPrefix(unit, "/") {
		return ir.Target{}
	}
	return packages.Resolve(ir.Source{}, unit+"."+name)
}

// Root is a top-level package.
func (packages layout) Root(_ ir.Source, name string) ir.Target {
	if packages[name] {
		return ir.Target{Unit: name}
	}
	switch name {
	case "java", "javax", "jakarta", "com", "org", "net", "io", "kotlin", "kotlinx", "android", "androidx":
		return ir.Target{External: name}
	}
	return ir.Target{}
}

// Ambient is what Kotlin imports by default.
func (layout) Ambient(file ir.Source) []ir.Target {
	if strings.EqualFold(path.Ext(file.Path), ".java") {
		return nil
	}
	return []ir.Target{
		{External: "kotlin"}, {External: "kotlin.collections"}, {External: "kotlin.sequences"}, {External: "kotlin.text"}, {External: "kotlin.io"},
	}
}

// Publishes gives another repository any named package but the platform's.
func (packages layout) Publishes(name string) ir.Target {
	if first, _, _ := strings.Cut(name, "."); !packages[name] || first == "java" || first == "kotlin" {
		return ir.Target{}
	}
	return ir.Target{Unit: name}
}
