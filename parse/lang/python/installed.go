package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// mount is a package whose folder need not have its name, as with `package_dir={"shop": "lib"}`.
type mount struct {
	dotted, folder string
	project        *project
}

// sourceFolders are the usual names of folders that are put on sys.path.
var sourceFolders = []string{"src", "lib", "Lib", "python"}

// install notes the roots and the mounts that the projects bring.
func (l *layout) install() {
	l.owners, l.declared, l.mounts, l.mountAt = map[string]*project{}, map[string]bool{}, map[string][]mount{}, map[string]mount{}
	l.distributions = map[string]bool{}
	guess := func(root string, p *project) {
		if l.folders[root] && !l.packages[root] && l.owners[root] == nil {
			l.owners[root] = p
		}
	}
	projects := slices.Sorted(maps.Keys(l.projects))
	for _, dir := range projects {
		p := l.projects[dir]
		l.distributions[p.name] = l.distributions[p.name] || !manifest.IsFixture(dir, "")
		if p.packaged {
			guess(dir, p)
			guess(path.Join(dir, "src"), p)
		}
		for _, name := range slices.Sorted(maps.Keys(p.mounts)) {
			first, _, _ := strings.Cut(name, ".")
			m := mount{name, p.mounts[name], p}
			l.mounts[first], l.mountAt[m.folder] = append(l.mounts[first], m), m
		}
	}
	for _, dir := range projects {
		for _, root := range l.projects[dir].roots {
			if l.folders[root] && l.owners[root] == nil {
				l.owners[root] = l.projects[dir]
			}
			l.declared[root] = true
		}
	}
	for _, root := range sourceFolders {
		if _, mounted := l.mountAt[root]; !mounted {
			guess(root, l.projects["."])
		}
	}
	l.roots = slices.Sorted(maps.Keys(l.owners))
}

// around returns the projects whose folders hold a file, the nearest first.
func (l *layout) around(file string) (found []*project) {
	for dir := range manifest.Upward(path.Dir(file)) {
		if p := l.projects[dir]; p != nil {
			found = append(found, p)
		}
	}
	return found
}

// seeker is a file that looks for a top-level name.
type seeker struct {
	path      string
	projects  []*project // around it, the nearest first
	installed bool       // one of them requires a distribution of that name
}

func (l *layout) seeker(file, name string) seeker {
	s := seeker{path: file, projects: l.around(file)}
	s.installed = slices.ContainsFunc(s.projects, func(p *project) bool { return p.installs(name) })
	return s
}

// tie is how surely the packages of a project are installed for a file.
type tie uint8

const (
	unrelated tie = iota
	possible
	linked // by its path, or through a workspace
	own
)

// borrowedFolders hold copies and samples, which nobody installs for a plain requirement.
var borrowedFolders = strings.Fields("example examples sample samples template templates vendor vendored _vendor third_party third-party")

func (s seeker) tieTo(other *project) tie {
	if slices.Contains(s.projects, other) {
		return own
	}
	named := other.name == ""
	for _, p := range s.projects {
		if slices.Contains(p.linked, other.dir) || slices.Contains(p.members, other.name) {
			return linked
		}
		named = named || p.requires[other.name]
	}
	fixture := manifest.IsFixture(other.dir, s.path)
	if s.installed { // from an index, unless this is the project that is published there
		borrowed := slices.ContainsFunc(strings.Split(other.dir, "/")[manifest.Shared(other.dir, s.path):], func(folder string) bool {
			return slices.Contains(borrowedFolders, folder)
		})
		if !named || borrowed || manifest.IsFixture(other.dir, "") {
			return unrelated
		}
	} else if fixture && !manifest.MayBeTest(s.path) {
		return unrelated
	}
	return possible
}

// mounted finds a module through the mounts of the projects that are tied to a file at
// least so surely. The surest tie wins, then the nearest project, then the longest name.
func (l *layout) mounted(s seeker, dotted string, least tie) ir.Target {
	first, _, _ := strings.Cut(dotted, ".")
	var found ir.Target
	var best []int
	for _, m := range l.mounts[first] {
		rest, within := strings.CutPrefix(dotted+".", m.dotted+".")
		target := l.find(path.Join(m.folder, slashed(rest)), dotted)
		if !within && strings.HasPrefix(m.dotted, dotted+".") && least == possible { // a namespace that only mounts make
			target, m.dotted = ir.Target{Unit: namespaceKey(path.Join(m.project.dir, slashed(dotted)), dotted)}, ""
		} else if !within || target.Unit == "" {
			continue
		}
		t := s.tieTo(m.project)
		if rank := []int{int(t), manifest.Shared(m.project.dir, s.path), len(m.dotted)}; t >= least && slices.Compare(rank, best) > 0 {
			found, best = target, rank
		}
	}
	return found
}

// nameOf returns the dotted name of a folder where mounts may take part in it, or "".
func (l *layout) nameOf(folder string) string {
	if len(l.mounts) == 0 {
		return ""
	}
	for above := range manifest.Upward(folder) {
		below, _ := manifest.Below(above, folder)
		if m, ok := l.mountAt[above]; ok {
			return strings.TrimSuffix(m.dotted+"."+dotted(below), ".")
		}
		if first, _, _ := strings.Cut(below, "/"); l.owners[above] != nil && l.mounts[first] != nil {
			return dotted(below)
		}
	}
	return ""
}
