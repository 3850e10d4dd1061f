package java

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

type layout struct {
	*manifest.Report
	modules  *ir.Modules
	packages map[string]bool // every declared one, and every prefix of one
	outside  []string        // the first segments of libraries' packages
}

func newLayout(project ir.Project) ir.Layout {
	packages := map[string]bool{}
	for _, source := range project.Sources {
		for name := source.Package; name != "" && !packages[name]; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
			packages[name] = true
		}
	}
	report := &manifest.Report{}
	return layout{report, readModules(project.Manifests, report), packages, append([]string{"java", "javax", "kotlin", "kotlinx", "com", "org", "net", "io"}, project.Qualifiers...)}
}

// Modules implements ir.Modular.
func (l layout) Modules() *ir.Modules { return l.modules }

// Unit is the file's package. Files that declare none share their directory, under
// a key that no package can have.
func (layout) Unit(file ir.Source) string {
	if file.Package == "" {
		return "/" + path.Dir(file.Path)
	}
	return file.Package
}

// Resolve takes the name of a package.
func (l layout) Resolve(_ ir.Source, name string) ir.Target {
	if l.packages[name] {
		return ir.Target{Unit: name}
	}
	return ir.Target{External: name}
}

// Child is a subpackage, or else something that a library adds to the package.
func (l layout) Child(unit, name string) ir.Target {
	if strings.HasPrefix(unit, "/") {
		return ir.Target{}
	}
	return l.Resolve(ir.Source{}, unit+"."+name)
}

// Root is a top-level package.
func (l layout) Root(_ ir.Source, name string) ir.Target {
	if l.packages[name] {
		return ir.Target{Unit: name}
	}
	if slices.Contains(l.outside, name) {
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
func (l layout) Publishes(name string) ir.Target {
	if first, _, _ := strings.Cut(name, "."); !l.packages[name] || first == "java" || first == "kotlin" {
		return ir.Target{}
	}
	return ir.Target{Unit: name}
}

// Offers lists the packages, and those above them.
func (l layout) Offers() []string { return slices.Collect(maps.Keys(l.packages)) }

// Spellings has nothing to add to the Offers.
func (layout) Spellings() []string { return nil }

// Registry implements ir.Publisher.
func (layout) Registry() string { return "maven" }
