package ecmascript

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// packages says which package of the repository a package manager would install under a name.
type packages struct {
	at         map[string]*pkg   // by folder
	named      map[string][]*pkg // by name, in order of folder
	workspaces map[string]*workspace
}

// workspace is a folder whose packages are linked to each other. Its fields are those of pnpm's file.
type workspace struct {
	dir     string
	members map[string][]*pkg // by name
	pnpm    bool

	Packages  []string // patterns; one that starts with ! leaves folders out
	Overrides map[string]string
	Catalog   map[string]string
	Catalogs  map[string]map[string]string
	Link      string `yaml:"linkWorkspacePackages"` // if "false", a plain range means the registry
}

func readPackages(manifests map[string][]byte, report *manifest.Report) *packages {
	ps := &packages{at: map[string]*pkg{}, named: map[string][]*pkg{}, workspaces: map[string]*workspace{}}
	var all []*pkg
	listedIn := map[string]string{}
	// Of the files in one folder, pnpm's has the last word and Lerna's the first, as they sort.
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		w := &workspace{dir: path.Dir(file)}
		switch path.Base(file) {
		case lernaFile:
			w.Packages = []string{"packages/*"}
			report.Accept(file, manifest.JSON(manifests[file], w))
		case packageFile:
			p := &pkg{dir: w.dir}
			report.Accept(file, manifest.JSON(manifests[file], p))
			ps.at[p.dir], ps.named[p.Name], all = p, append(ps.named[p.Name], p), append(all, p)
			if w = p.workspace(); len(w.Packages) == 0 {
				continue
			}
		case pnpmFile:
			if w.pnpm = true; !report.Accept(file, manifest.YAML(manifests[file], w)) {
				continue
			}
			if p := ps.at[w.dir]; p != nil && w.Packages == nil {
				w.Packages = p.workspace().Packages
			}
		default:
			continue
		}
		ps.workspaces[w.dir], listedIn[w.dir] = w, file
	}
	for dir, w := range ps.workspaces {
		if w.members = map[string][]*pkg{}; !report.Accept(listedIn[dir], checkPatterns(w.Packages)) {
			w.Packages = nil
		}
	}
	for _, p := range all {
		for dir := range manifest.Upward(p.dir) {
			if w := ps.workspaces[dir]; w != nil && w.lists(p.dir) {
				w.members[p.Name] = append(w.members[p.Name], p)
			}
		}
	}
	return ps
}

// workspace reads `workspaces`: a list of patterns, or an object that also has Bun's catalogs.
func (p *pkg) workspace() *workspace {
	w := &workspace{dir: p.dir, Packages: p.Workspaces.leaves(), Catalogs: map[string]map[string]string{}}
	if p.Workspaces.exact == nil {
		return w
	}
	table := func(v value) map[string]string {
		entries := map[string]string{}
		for _, item := range v.items {
			entries[item.key] = item.text
		}
		return entries
	}
	w.Packages, w.Catalog = p.Workspaces.field("packages").leaves(), table(p.Workspaces.field("catalog"))
	for _, catalog := range p.Workspaces.field("catalogs").items {
		w.Catalogs[catalog.key] = table(catalog)
	}
	return w
}

// maxAlternatives bounds what the braces of a pattern multiply out to, since each is tried.
const maxAlternatives = 1024

func checkPatterns(patterns []string) error {
	for _, pattern := range patterns {
		alternatives := 1
		for _, group := range strings.Split(pattern, "{")[1:] {
			if alternatives *= 1 + strings.Count(group, ","); alternatives > maxAlternatives {
				return fmt.Errorf("a workspace pattern has over %d alternatives: %s", maxAlternatives, pattern)
			}
		}
	}
	return nil
}

// lists reports whether a folder at or below the workspace's is one of its packages.
func (w *workspace) lists(dir string) bool {
	below, _ := manifest.Below(w.dir, dir)
	listed := false
	for _, pattern := range w.Packages {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(manifest.Join(".", pattern)+"/"+packageFile, below+"/"+packageFile) {
			if negated {
				listed = false
				break
			}
			listed = true
		}
	}
	return listed || below == ""
}

// around returns the package whose folder holds dir, or nil.
func (ps *packages) around(dir string) *pkg {
	for above := range manifest.Upward(dir) {
		if p := ps.at[above]; p != nil {
			return p
		}
	}
	return nil
}

// find returns the package of the repository that code in dir gets by name. If there is
// none, it returns what the library is called.
func (ps *packages) find(dir, name string) (_ *pkg, library string) {
	for above := range manifest.Upward(dir) {
		if committed := ps.at[path.Join(above, "node_modules", name)]; committed != nil {
			return committed, ""
		}
	}
	for above := range manifest.Upward(dir) {
		p := ps.at[above]
		if p == nil {
			continue
		}
		if wanted, declared := p.dependency(name); declared {
			return ps.install(p.dir, name, wanted)
		} else if p.Name == name {
			return p, ""
		}
	}
	return ps.install(dir, name, "*") // members are linked at the top, where any code finds them
}

// install follows a dependency that the package in dir declares.
func (ps *packages) install(dir, name, wanted string) (_ *pkg, library string) {
	w := ps.workspaceOf(dir)
	base := dir
	if override, root := ps.override(dir, w, name); override != "" {
		wanted, base = override, root
	}
	if catalog, ok := strings.CutPrefix(wanted, "catalog:"); ok && w != nil {
		if wanted, base = w.Catalogs[cmp.Or(catalog, "default")][name], w.dir; wanted == "" {
			wanted = w.Catalog[name]
		}
	}
	switch protocol, rest, _ := strings.Cut(wanted, ":"); {
	case isRelative(wanted):
		return ps.inFolder(base, wanted), name
	case protocol == "file" || protocol == "link" || protocol == "portal", protocol == "workspace" && isRelative(rest):
		return ps.inFolder(base, rest), name
	case protocol == "workspace":
		if w != nil && rest != "" && ps.at[path.Join(w.dir, rest)] != nil { // Yarn's paths start at the top
			return ps.at[path.Join(w.dir, rest)], ""
		}
		// `workspace:real@*` is an alias, and `workspace:^1.0` is not.
		actual, version := cutVersion(rest)
		if version == "" && ps.named[actual] == nil || actual == "" {
			actual = name
		}
		member := nearest(ps.members(dir, actual), dir, func(*pkg) bool { return true })
		// A tool that we do not read, such as Rush, may list the members.
		return cmp.Or(member, nearest(ps.named[actual], dir, func(p *pkg) bool { return !manifest.IsFixture(p.dir, dir) })), actual
	case protocol == "npm" && strings.IndexAny(rest, "^~<>=*0123456789") == 0: // Yarn's way to write a range
		wanted = rest
	case protocol == "npm":
		return ps.aliased(dir, w, name, rest)
	}
	return ps.inRange(dir, w, name, wanted), name
}

// aliased follows `"name": "npm:other@^1"`. Only pnpm links a member for that.
func (ps *packages) aliased(dir string, w *workspace, name, alias string) (p *pkg, library string) {
	library, wanted := cutVersion(alias)
	if w != nil && w.pnpm && w.Link != "false" && library != "" {
		p = nearest(ps.members(dir, library), dir, func(p *pkg) bool { return manifest.Satisfies(p.Version, wanted) })
	}
	// A fork, as in `"express": "npm:ultimate-express"`, keeps the name that we know it by.
	if library == "" || strings.Contains(library, name) {
		library = name
	}
	return p, library
}

// inRange returns the package that is linked for a range of versions, as it is instead of the
// registry's if it has such a version. Where no workspace shows, a scope must vouch for the name.
func (ps *packages) inRange(dir string, w *workspace, name, wanted string) *pkg {
	scoped := strings.HasPrefix(name, "@")
	fits := func(p *pkg) bool {
		return manifest.Satisfies(p.Version, wanted) || scoped && p.Version == "" && !strings.Contains(wanted, ":")
	}
	switch {
	case w != nil && w.Link != "false":
		return nearest(ps.members(dir, name), dir, fits)
	case w == nil && scoped:
		return nearest(ps.named[name], dir, func(p *pkg) bool { return fits(p) && !manifest.IsFixture(p.dir, dir) })
	}
	return nil
}

// workspaceOf returns the workspace that installs the package in dir: the nearest, unless
// pnpm's lists it, since pnpm ignores the `workspaces` of a member.
func (ps *packages) workspaceOf(dir string) (closest *workspace) {
	for above := range manifest.Upward(dir) {
		w := ps.workspaces[above]
		if w != nil && w.pnpm && (closest == nil || w.lists(dir)) {
			return w
		}
		closest = cmp.Or(closest, w)
	}
	return closest
}

// members returns the packages of a name in the nearest workspace around dir that has one.
func (ps *packages) members(dir, name string) []*pkg {
	for above := range manifest.Upward(dir) {
		if w := ps.workspaces[above]; w != nil && w.members[name] != nil {
			return w.members[name]
		}
	}
	return nil
}

// override returns what the top of a project puts in place of every dependency of a name.
func (ps *packages) override(dir string, w *workspace, name string) (wanted, root string) {
	if root = dir; w != nil {
		root, wanted = w.dir, w.Overrides[name]
	}
	if p := ps.at[root]; p != nil {
		wanted = cmp.Or(wanted, p.Pnpm.Overrides[name], p.Overrides[name], p.Resolutions[name], p.Resolutions["**/"+name])
		if other, ok := strings.CutPrefix(wanted, "$"); ok {
			wanted, _ = p.dependency(other)
		}
	}
	return wanted, root
}

// inFolder returns the package at a path. A linked folder needs no package.json.
func (ps *packages) inFolder(dir, written string) *pkg {
	dir = manifest.Join(dir, written)
	return cmp.Or(ps.at[dir], &pkg{dir: dir})
}

// cutVersion cuts "@scope/name@^1" into "@scope/name" and "^1".
func cutVersion(text string) (name, version string) {
	if i := strings.LastIndexByte(text, '@'); i > 0 {
		return text[:i], text[i+1:]
	}
	return text, ""
}

func nearest(candidates []*pkg, dir string, fits func(*pkg) bool) (best *pkg) {
	for _, p := range candidates {
		if fits(p) && (best == nil || manifest.Shared(p.dir, dir) > manifest.Shared(best.dir, dir)) {
			best = p
		}
	}
	return best
}

// splitPackage cuts "@scope/name/x" into "@scope/name" and "./x".
func splitPackage(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		name, rest = strings.TrimSuffix(name+"/"+second, "/"), after
	}
	if rest == "" {
		return name, "."
	}
	return name, "./" + rest
}
