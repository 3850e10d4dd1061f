package csharp

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// sharedUsing is the hint for a using that holds for a whole project.
func sharedUsing(alias, target string, static bool) ir.Hint {
	switch {
	case alias != "":
		return ir.Hint{Kind: ir.SharesAlias, Name: alias, Value: target}
	case static:
		return ir.Hint{Kind: ir.SharesMembers, Name: target}
	}
	return ir.Hint{Kind: ir.SharesNamespace, Name: target}
}

// globalUnit is the key of the namespace that has no name.
const globalUnit = "global::"

type layout struct {
	manifest.Report
	modules *ir.Modules
	spaces  map[string]bool      // every namespace: true if it holds types, false if only namespaces
	shared  map[string][]ir.Hint // the global usings of each folder that holds a project file, and of the root

	templates map[string]ir.Source // by path
	imported  map[string][]ir.Hint // the usings of each file of imports
}

func newLayout(project ir.Project) ir.Layout {
	l := &layout{spaces: map[string]bool{}, shared: map[string][]ir.Hint{}}
	projects := map[string][]string{".": nil}
	for _, file := range sortedKeys(project.Manifests) {
		if strings.EqualFold(path.Ext(file), ".csproj") {
			projects[path.Dir(file)] = append(projects[path.Dir(file)], file)
		}
	}
	b := newBuild(project.Manifests, &l.Report)
	needs := map[string][]string{}
	for dir, files := range projects {
		var references []string
		if l.shared[dir], references = b.evaluate(dir, files); files != nil {
			needs[dir] = references
		}
	}
	l.modules = ir.NewModules(needs)
	for _, file := range l.placeTemplates(project, projects) {
		for _, hint := range file.Hints {
			if hint.Kind != ir.DeclaresNamespace {
				dir := l.projectOf(file.Path)
				l.shared[dir] = append(l.shared[dir], hint)
				continue
			}
			l.spaces[hint.Name] = true
			for outer, _ := split(hint.Name); outer != ""; outer, _ = split(outer) {
				if !l.spaces[outer] {
					l.spaces[outer] = false
				}
			}
		}
	}
	return l
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// projectOf returns the folder of the nearest project file above a file, or the root.
func (l *layout) projectOf(file string) string {
	for dir := range manifest.Upward(path.Dir(file)) {
		if _, ok := l.shared[dir]; ok {
			return dir
		}
	}
	return "."
}

// usingsOf returns the global usings that hold for a file.
func (l *layout) usingsOf(file ir.Source) []ir.Hint {
	if imported := l.importedUsings(file.Path); imported != nil {
		return append(imported, l.shared[l.projectOf(file.Path)]...)
	}
	return l.shared[l.projectOf(file.Path)]
}

// Modules implements ir.Modular.
func (l *layout) Modules() *ir.Modules { return l.modules }

// Unit is the file's namespace, if it has just one.
func (l *layout) Unit(file ir.Source) string { return cmp.Or(l.placed(file).Package, globalUnit) }

// Resolve takes the name of a namespace, in full or from one around the file's, or
// that of a type.
func (l *layout) Resolve(file ir.Source, name string) ir.Target {
	if _, ok := l.spaces[name]; ok {
		return ir.Target{Unit: name}
	} else if nested := l.nested(file, name); nested.Unit != "" {
		return nested
	} else if name == globalUnit {
		return ir.Target{Unit: globalUnit}
	}
	return ir.Target{External: name}
}

// nested seeks a namespace in those around the file's, from the inside out.
func (l *layout) nested(file ir.Source, name string) ir.Target {
	for _, hint := range l.placed(file).Hints {
		for within := hint.Name; hint.Kind == ir.DeclaresNamespace && within != ""; within, _ = split(within) {
			if _, ok := l.spaces[join(within, name)]; ok {
				return ir.Target{Unit: join(within, name)}
			}
		}
	}
	return ir.Target{}
}

// Child is a namespace within another, or else something that a library adds to it.
func (l *layout) Child(unit, name string) ir.Target {
	if unit != globalUnit {
		name = join(unit, name)
	}
	return l.Resolve(ir.Source{}, name)
}

// Root is a global alias, or a namespace that the file sees.
func (l *layout) Root(file ir.Source, name string) ir.Target {
	for _, using := range l.usingsOf(file) {
		if using.Kind == ir.SharesAlias && using.Name == name {
			return l.member(using.Value)
		}
	}
	if nested := l.nested(file, name); nested.Unit != "" {
		return nested
	}
	if _, ok := l.spaces[name]; ok || name == "System" || name == "Microsoft" {
		return l.Resolve(file, name)
	}
	return ir.Target{}
}

// member returns a type or a namespace by its full name.
func (l *layout) member(qualified string) ir.Target {
	qualifier, name := split(qualified)
	if _, isSpace := l.spaces[qualified]; !isSpace && l.spaces[qualifier] {
		return ir.Target{Unit: qualifier, Member: name}
	}
	return l.Resolve(ir.Source{}, qualified)
}

// Ambient is the namespaces around the file's, from the inside out, then its global usings.
func (l *layout) Ambient(file ir.Source) []ir.Target {
	var targets []ir.Target
	add := func(t ir.Target) {
		if !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	for _, hint := range l.placed(file).Hints {
		for outer, _ := split(hint.Name); hint.Kind == ir.DeclaresNamespace && outer != ""; outer, _ = split(outer) {
			if l.spaces[outer] {
				add(ir.Target{Unit: outer, Near: true})
			}
		}
	}
	for _, using := range l.usingsOf(file) {
		switch using.Kind {
		case ir.SharesNamespace:
			add(l.Resolve(ir.Source{}, using.Name))
		case ir.SharesMembers:
			add(l.member(using.Name))
		}
	}
	if l.Unit(file) != globalUnit {
		add(ir.Target{Unit: globalUnit})
	}
	// The SDK may add these and more, so a name is not known to come from a file's only using.
	return append(targets, ir.Target{External: "System"}, ir.Target{External: "System.Collections.Generic"})
}

// Aliases are those of global usings.
func (l *layout) Aliases(name string) (aliases []string) {
	for _, usings := range l.shared {
		for _, using := range usings {
			if _, last := split(using.Value); using.Kind == ir.SharesAlias && last == name {
				aliases = append(aliases, using.Name)
			}
		}
	}
	return aliases
}
