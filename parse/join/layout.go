package join

import (
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// publisher is a Layout whose repository can be another's dependency.
type publisher interface {
	ir.Layout
	// Publishes returns what another repository gets by a name that is external to it, or
	// nothing. It answers only to names that the repository offers as a package.
	Publishes(name string) ir.Target
}

// qualify puts a path or a unit's key under a repository's name, which has no slash.
func qualify(repository, key string) string { return repository + "/" + key }

func unqualify(qualified string) (repository, key string) {
	repository, key, _ = strings.Cut(qualified, "/")
	return repository, key
}

// layout lays out each repository as it is alone, so that none sees another's files. Only
// a name that one takes for external is offered to the others.
type layout struct {
	parts map[string]publisher
	names []string        // sorted
	files map[string]bool // the qualified units that have some
}

// newLayout takes a project with qualified paths. It returns nil if the family has no packages.
func newLayout(family *ir.Family, whole ir.Project) *layout {
	projects := map[string]*ir.Project{}
	for _, source := range whole.Sources {
		var name string
		if name, source.Path = unqualify(source.Path); projects[name] == nil {
			projects[name] = &ir.Project{Manifests: map[string][]byte{}, Qualifiers: whole.Qualifiers}
		}
		projects[name].Sources = append(projects[name].Sources, source)
	}
	for qualified, content := range whole.Manifests {
		if name, path := unqualify(qualified); projects[name] != nil && family.Takes(path) {
			projects[name].Manifests[path] = content
		}
	}
	l := &layout{parts: map[string]publisher{}, names: slices.Sorted(maps.Keys(projects)), files: map[string]bool{}}
	for name, project := range projects {
		part, publishes := family.Layout(*project).(publisher)
		if !publishes {
			return nil
		}
		l.parts[name] = part
		for _, source := range project.Sources {
			l.files[qualify(name, part.Unit(source))] = true
		}
	}
	return l
}

func within(repository string, t ir.Target) ir.Target {
	if t.Unit != "" {
		t.Unit = qualify(repository, t.Unit)
	}
	if t.File != "" {
		t.File = qualify(repository, t.File)
	}
	return t
}

// lookup is an answer of the layout, and how it came about.
type lookup struct {
	ir.Target
	external string   // what the asking repository alone takes it for, if another provides it
	rivals   []string // the repositories that publish it, if more than one does; it stays external
}

// lookOutside offers a name to the other repositories. A unit with no files, which only
// leads to others, gives way to one that has some.
func (l *layout) lookOutside(asker string, own ir.Target, name string) lookup {
	found := lookup{Target: own}
	var publishers []string
	for _, other := range l.names {
		if other == asker || name == "" {
			continue
		}
		t := within(other, l.parts[other].Publishes(name))
		if l.files[t.Unit] {
			publishers = append(publishers, other)
		}
		if l.files[t.Unit] || t.Unit != "" && found.Unit == "" {
			found = lookup{Target: t, external: name}
		}
	}
	if len(publishers) > 1 {
		return lookup{Target: own, external: name, rivals: publishers}
	}
	return found
}

func (l *layout) split(file ir.Source) (name string, _ publisher, _ ir.Source) {
	name, file.Path = unqualify(file.Path)
	return name, l.parts[name], file
}

func (l *layout) resolve(file ir.Source, path string, kind ir.ImportKind) lookup {
	name, part, file := l.split(file)
	t := within(name, ir.ResolveImport(part, file, path, kind))
	if t.Unit != "" && !l.files[t.Unit] {
		return l.lookOutside(name, t, path)
	}
	return l.lookOutside(name, t, t.External)
}

func (l *layout) child(unit, member string) lookup {
	name, key := unqualify(unit)
	part := l.parts[name]
	if part == nil { // a prelude's
		return lookup{}
	}
	own := part.Child(key, member)
	t := within(name, own)
	if t.Unit != "" && !l.files[t.Unit] { // where packages nest, the key is the name
		return l.lookOutside(name, t, own.Unit)
	}
	return l.lookOutside(name, t, t.External)
}

func (l *layout) root(file ir.Source, first string) lookup {
	name, part, file := l.split(file)
	if part == nil { // a prelude asks, and is answered as any repository would be
		if t := l.parts[l.names[0]].Root(ir.Source{}, first); t.Unit == "" {
			return lookup{Target: t}
		}
		return lookup{Target: ir.Target{External: first}}
	}
	t := within(name, part.Root(file, first))
	return l.lookOutside(name, t, t.External)
}

// Unit implements ir.Layout.
func (l *layout) Unit(file ir.Source) string {
	name, part, file := l.split(file)
	return qualify(name, part.Unit(file))
}

// Resolve implements ir.Layout.
func (l *layout) Resolve(file ir.Source, path string) ir.Target {
	return l.ResolveAs(file, path, ir.StaticImport)
}

// ResolveAs implements ir.Conditional.
func (l *layout) ResolveAs(file ir.Source, path string, kind ir.ImportKind) ir.Target {
	return l.resolve(file, path, kind).Target
}

// Child implements ir.Layout.
func (l *layout) Child(unit, name string) ir.Target { return l.child(unit, name).Target }

// Root implements ir.Layout.
func (l *layout) Root(file ir.Source, name string) ir.Target { return l.root(file, name).Target }

// Ambient implements ir.Ambience.
func (l *layout) Ambient(file ir.Source) []ir.Target {
	name, part, file := l.split(file)
	ambience, ok := part.(ir.Ambience)
	if !ok {
		return nil
	}
	targets := slices.Clone(ambience.Ambient(file))
	for i, t := range targets {
		targets[i] = within(name, t)
	}
	return targets
}

// lookups visits what each import and each qualified name of a file leads to.
func (l *layout) lookups(in link.Input, visit func(lookup)) {
	source, f := in.Facts.Source(in.Path), in.Facts
	imports := make([]ir.Target, len(f.Imports))
	for i, imported := range f.Imports {
		found := l.resolve(source, f.Str(imported.Path), imported.Kind)
		imports[i] = found.Target
		visit(found)
	}
	units, roots := map[ir.ExprID]string{}, map[int32]string{}
	for id, x := range f.Exprs { // an expression comes after its parts
		var unit string
		var known bool
		switch x.Kind {
		case ir.Imported:
			unit = imports[x.A].Unit
		case ir.Name:
			if unit, known = roots[x.A]; !known {
				found := l.root(source, f.Str(ir.Str(x.A)))
				unit, roots[x.A] = found.Unit, found.Unit
				visit(found)
			}
		case ir.Member:
			if parent := units[x.X()]; parent != "" {
				found := l.child(parent, f.Str(ir.Str(x.B)))
				unit = found.Unit
				visit(found)
			}
		}
		if unit != "" {
			units[ir.ExprID(id)] = unit
		}
	}
}
