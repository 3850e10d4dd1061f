package join

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// qualify puts a path or a unit's key under a repository's name, which has no slash.
func qualify(repository, key string) string { return repository + "/" + key }

func unqualify(qualified string) (repository, key string) {
	repository, key, _ = strings.Cut(qualified, "/")
	return repository, key
}

// part is the files of one repository in one family. It is immutable.
type part struct {
	*plan
	program *Program
	files   []link.Input // sorted by path, which is not qualified
	paths   []string     // the same, qualified
}

// plan is the layout of a part. It outlasts any edit that a layout cannot see.
type plan struct {
	ir.Publisher
	name    string // of the repository
	project ir.Project
	filled  map[string]bool // the qualified units that have files
	offers  []string
}

// newPart returns the part of a repository in a family: old, which may be nil, if that is the same.
func newPart(family *ir.Family, r Repository, old *part) *part {
	if old != nil && old.program == r.Program {
		return old
	}
	p, manifests := &part{program: r.Program}, map[string][]byte{}
	for _, in := range r.Program.Files {
		if in.Language.Family == family {
			p.files = append(p.files, in)
		}
	}
	slices.SortFunc(p.files, func(a, b link.Input) int { return strings.Compare(a.Path, b.Path) })
	for path, content := range r.Program.Manifests {
		if family.Takes(path) {
			manifests[path] = content
		}
	}
	if old != nil && slices.EqualFunc(p.files, old.files, lookAlike) && maps.EqualFunc(manifests, old.project.Manifests, bytes.Equal) {
		if p.plan, p.paths = old.plan, old.paths; slices.Equal(p.files, old.files) {
			p.files = old.files
		}
		return p
	}
	p.plan = &plan{name: r.Name, project: ir.Project{Manifests: manifests}, filled: map[string]bool{}}
	for _, in := range p.files {
		p.project.Sources, p.paths = append(p.project.Sources, in.Facts.Source(in.Path)), append(p.paths, qualify(r.Name, in.Path))
	}
	p.Publisher = family.Layout(p.project).(ir.Publisher)
	for _, source := range p.project.Sources {
		p.filled[qualify(r.Name, p.Unit(source))] = true
	}
	p.offers = slices.Compact(slices.Sorted(slices.Values(p.Offers())))
	return p
}

// lookAlike reports whether a layout cannot tell two files apart.
func lookAlike(a, b link.Input) bool {
	return a.Path == b.Path && (a.Facts == b.Facts || a.Facts.Source(a.Path).Equal(b.Facts.Source(b.Path)))
}

// sameCode reports whether two parts, of which one followed from the other, have the same files and layout.
func (p *part) sameCode(other *part) bool {
	return p.plan == other.plan && &p.files[0] == &other.files[0]
}

// within qualifies a target that the plan gave.
func (p *plan) within(t ir.Target) ir.Target {
	if t.Unit != "" {
		t.Unit = qualify(p.name, t.Unit)
	}
	if t.File != "" {
		t.File = qualify(p.name, t.File)
	}
	return t
}

// question is what a repository makes of a name alone, and the name that it would offer to the others.
type question struct {
	asker string
	own   ir.Target // qualified
	name  string    // empty if own settles it
}

func (p *plan) askImport(file ir.Source, path string, kind ir.ImportKind) question {
	t := p.within(ir.ResolveImport(p.Publisher, file, path, kind))
	if t.Unit != "" && !p.filled[t.Unit] {
		return question{p.name, t, path}
	}
	return question{p.name, t, t.External}
}

func (p *plan) askChild(key, member string) question {
	own := p.Child(key, member)
	t := p.within(own)
	if t.Unit != "" && !p.filled[t.Unit] { // where packages nest, the key is the name
		return question{p.name, t, own.Unit}
	}
	return question{p.name, t, t.External}
}

func (p *plan) askRoot(file ir.Source, first string) question {
	t := p.within(p.Root(file, first))
	return question{p.name, t, t.External}
}
