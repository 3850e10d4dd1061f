package parse

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// candidates has the files that each import may mean, by the importing file and the path as it is written.
type candidates map[[2]string][]string

// withInstalled adds to the files of a walk those that they import, directly or not, from a folder that
// was left out as a dependency or is ignored by git. See ir.Installing.
func (s *scan) withInstalled(r *Result, found []*walk.File, skipped []graph.Omission) []*walk.File {
	in := &installer{scan: s, found: found, hidden: map[string]bool{}, added: map[string]*walk.File{}, started: time.Now()}
	for _, o := range skipped {
		if o.Reason == walk.Dependency || o.Reason == walk.GitIgnored {
			in.hidden[strings.TrimSuffix(o.Path, "/")] = true
		}
	}
	for _, family := range s.roles.families {
		if family.Imports != nil && len(in.hidden) > 0 {
			in.follow(family)
		}
	}
	r.candidates, found = in.now, slices.Clip(found)
	for _, w := range in.added {
		if w != nil {
			found = append(found, w)
		}
	}
	if len(found) > len(in.found) {
		slices.SortFunc(found, func(a, b *walk.File) int { return strings.Compare(a.Path, b.Path) })
	}
	return found
}

// installer is one call of withInstalled.
type installer struct {
	*scan
	found   []*walk.File
	hidden  map[string]bool       // the folders and files that were left out
	added   map[string]*walk.File // nil for a path that was tried in vain
	now     candidates
	started time.Time
}

func (in *installer) follow(family *ir.Family) {
	var queue, manifests []*walk.File
	for _, w := range in.found {
		if in.isOf(family, w.Path) {
			queue = append(queue, w)
		} else if family.IsManifest(w.Path) {
			manifests = append(manifests, w)
		}
	}
	if queue == nil {
		return
	}
	project := ir.Project{Manifests: map[string][]byte{}}
	for _, w := range manifests {
		project.Manifests[w.Path] = in.manifestText(w)
	}
	layout, ok := family.Layout(project).(ir.Installing)
	var before candidates
	if in.now = (candidates{}); in.previous != nil && in.sameManifests(in.found) {
		before = in.previous.candidates
	}
	for ; ok && len(queue) > 0 && in.ctx.Err() == nil; queue = queue[1:] {
		for _, written := range in.importsOf(family, queue[0]) {
			key := [2]string{queue[0].Path, written}
			if in.now[key] = before[key]; in.now[key] == nil {
				in.now[key] = layout.Candidates(key[0], written)
			}
			for _, name := range in.now[key] {
				w, isNew := in.seek(family, name)
				if isNew {
					queue = append(queue, w)
				}
				if w != nil {
					break
				}
			}
		}
	}
}

func (in *installer) isOf(family *ir.Family, name string) bool {
	l := in.roles.byExtension[path.Ext(name)]
	return l != nil && l.Family == family
}

func (in *installer) importsOf(family *ir.Family, w *walk.File) (paths []string) {
	if old := in.previous.find(w.Path); in.knows(old, w) && old.facts != nil {
		for _, imported := range old.facts.Imports {
			paths = append(paths, old.facts.Str(imported.Path))
		}
		return paths
	}
	content, err := walk.Read(in.fsys, w.Name, maxSize, nil)
	if err != nil {
		return nil // which the scan reports when it reads the file
	}
	return family.Imports(walk.Decode(content))
}

// seek returns the file at a path, if there is one that may be read, and reports whether it has just been added.
func (in *installer) seek(family *ir.Family, name string) (_ *walk.File, isNew bool) {
	if i, ok := slices.BinarySearchFunc(in.found, name, func(w *walk.File, name string) int { return strings.Compare(w.Path, name) }); ok {
		return in.found[i], false
	} else if w, tried := in.added[name]; tried || !fs.ValidPath(name) || !in.isOf(family, name) || !in.isHidden(name) {
		return w, false
	}
	in.added[name] = nil
	if real, info := in.resolve(name); info != nil && info.Mode().IsRegular() && in.isOf(family, real) {
		in.added[name] = &walk.File{Name: real, Path: name, Stamp: walk.StampOf(info, in.started)}
	}
	return in.added[name], in.added[name] != nil
}

func (in *installer) isHidden(name string) bool {
	for name != "." && !in.hidden[name] {
		name = path.Dir(name)
	}
	return name != "."
}

// maxLinks bounds the symbolic links on the way to one file.
const maxLinks = 8

// resolve returns where a path leads, and what is there. It follows the links that a package manager
// makes, which stay within the repository. It returns nil for any other, and if there is nothing.
func (in *installer) resolve(name string) (real string, info fs.FileInfo) {
	rest := strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(real, rest[0])
		var err error
		if info, err = fs.Lstat(in.fsys, next); err != nil {
			return "", nil
		} else if rest = rest[1:]; info.Mode()&fs.ModeSymlink == 0 {
			real = next
			continue
		}
		target, err := fs.ReadLink(in.fsys, next)
		if links++; err != nil || links > maxLinks || path.IsAbs(target) || !fs.ValidPath(path.Join(real, target)) {
			return "", nil
		}
		real, rest = "", append(strings.Split(path.Join(real, target), "/"), rest...)
	}
	return real, info
}
