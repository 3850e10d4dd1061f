// Package join makes one graph of several repositories.
//
// Repositories that import each other's packages are linked again, as one program. Each
// keeps its own graph all the same, and takes from that link only what it could not know
// alone. An edge crosses only between a repository and one that it imports, directly or
// through others, so a shared name never joins anything. Versions are not compared: the
// open state of a library stands for whichever one its users ask for.
//
// HTTP requests are matched to the routes of all the repositories.
package join

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// Program is the facts of one repository.
type Program = link.Program

// Linked is what repositories give each other through imports. It is immutable.
type Linked struct {
	families []*family
	// Notices tell of the packages that were not joined, since several repositories publish them.
	Notices []string
}

// family is the joint link of the repositories that import each other in one family of languages.
type family struct {
	original *ir.Family
	joint    *ir.Family
	// languages are copies that belong to joint. The linker tells changes by pointers, so they are kept.
	languages map[*ir.Language]*ir.Language
	preludes  []link.Input

	imports  map[[2]string]bool  // from a repository to each that it depends on, however indirectly
	provided map[string][]string // by repository, the external names that another provides
	data     graph.Data
	state    *link.State
}

// Link links the programs of some repositories, given by names without slashes. Given an
// earlier result, it repeats only the work that depends on what changed.
func Link(ctx context.Context, programs map[string]Program, previous *Linked) (*Linked, error) {
	linked := &Linked{}
	whole := map[*ir.Family]*link.Program{}
	var order []*ir.Family
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		seen := map[*ir.Family]bool{}
		for _, in := range programs[name].Files {
			original := in.Language.Family
			if whole[original] == nil {
				preludes := slices.DeleteFunc(slices.Clone(programs[name].Preludes), func(p link.Input) bool { return p.Language.Family != original })
				whole[original], order = &link.Program{Preludes: preludes, Manifests: map[string][]byte{}}, append(order, original)
			}
			p := whole[original]
			in.Path = qualify(name, in.Path)
			if p.Files = append(p.Files, in); !seen[original] {
				seen[original] = true
				for path, content := range programs[name].Manifests {
					p.Manifests[qualify(name, path)] = content
				}
			}
		}
	}
	for _, original := range order {
		f := previous.continued(original, whole[original].Preludes)
		program, notices := f.survey(*whole[original])
		if linked.Notices = append(linked.Notices, notices...); len(f.imports) == 0 {
			continue
		}
		if err := f.link(ctx, program); err != nil {
			return nil, err
		}
		linked.families = append(linked.families, f)
	}
	return linked, nil
}

// continued returns a family that has what an earlier link can lend.
func (l *Linked) continued(original *ir.Family, preludes []link.Input) *family {
	for _, f := range cmp.Or(l, &Linked{}).families {
		if f.original == original {
			return &family{original: original, joint: f.joint, languages: maps.Clone(f.languages), preludes: f.preludes, state: f.state}
		}
	}
	joint := *original
	joint.IsManifest = func(qualified string) bool {
		_, path := unqualify(qualified)
		return original.Takes(path)
	}
	joint.MayBeIncluded, joint.Includes = nil, nil
	joint.Layout = func(project ir.Project) ir.Layout { return newLayout(original, project) }
	return &family{original: original, joint: &joint, languages: map[*ir.Language]*ir.Language{}, preludes: preludes}
}

// survey finds which repository imports which, and returns the program without those that take no part.
func (f *family) survey(program link.Program) (_ link.Program, notices []string) {
	repositoryOf := func(in link.Input) string {
		name, _ := unqualify(in.Path)
		return name
	}
	if repositoryOf(program.Files[0]) == repositoryOf(program.Files[len(program.Files)-1]) {
		return program, nil
	}
	project := ir.Project{Manifests: program.Manifests}
	for _, in := range program.Files {
		project.Sources = append(project.Sources, in.Facts.Source(in.Path))
	}
	l := newLayout(f.original, project)
	if l == nil {
		return program, nil
	}

	f.imports, f.provided = map[[2]string]bool{}, map[string][]string{}
	involved, contested := map[string]bool{}, map[string][]string{}
	for _, in := range program.Files {
		from := repositoryOf(in)
		l.lookups(in, func(found lookup) {
			if found.rivals != nil {
				contested[found.external] = found.rivals
			}
			for _, rival := range found.rivals {
				involved[rival] = true // so that the joint layout finds it contested too
			}
			if to, _ := unqualify(found.Unit); l.files[found.Unit] && to != from {
				f.imports[[2]string{from, to}], involved[from], involved[to] = true, true, true
				if found.external != "" && !slices.Contains(f.provided[from], found.external) {
					f.provided[from] = append(f.provided[from], found.external)
				}
			}
		})
	}
	for _, through := range l.names {
		for _, from := range l.names {
			for _, to := range l.names {
				if f.imports[[2]string{from, through}] && f.imports[[2]string{through, to}] {
					f.imports[[2]string{from, to}] = true
				}
			}
		}
	}
	if names := slices.Sorted(maps.Keys(contested)); names != nil {
		notices = []string{fmt.Sprintf("Imports of %s are not followed, since %s publish it; close all but one of them.",
			names[0], strings.Join(contested[names[0]], " and "))}
	}
	program.Files = slices.DeleteFunc(program.Files, func(in link.Input) bool { return !involved[repositoryOf(in)] })
	return program, notices
}

func (f *family) link(ctx context.Context, program link.Program) (err error) {
	program.Preludes = slices.Clone(f.preludes)
	for _, inputs := range [][]link.Input{program.Files, program.Preludes} {
		for i, in := range inputs {
			if f.languages[in.Language] == nil {
				language := *in.Language
				language.Family, f.languages[in.Language] = f.joint, &language
			}
			inputs[i].Language = f.languages[in.Language]
		}
	}
	f.data, f.state, err = link.Link(ctx, program, f.state)
	return err
}

// allows reports whether an edge may lead from one repository to another. A library reaches
// its users only through what they give it: their values, and their overrides of its methods.
func (f *family) allows(from, to string, e *graph.Edge) bool {
	return from == to || f.imports[[2]string{from, to}] || f.imports[[2]string{to, from}] &&
		(e.Kind == graph.Dispatches || e.Kind == graph.Implements || e.Confidence == graph.Inferred)
}

// provides reports whether a proxy of a repository stands for something of another.
func (f *family) provides(repository string, proxy *graph.Node) bool {
	name, external := strings.CutPrefix(proxy.ID, graph.ExternalPrefix)
	return external && slices.ContainsFunc(f.provided[repository], func(imported string) bool {
		rest, ok := strings.CutPrefix(name, imported)
		return ok && (rest == "" || strings.ContainsAny(rest[:1], ".:("))
	})
}
