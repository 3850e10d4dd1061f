package parse

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// maxIncludeDepth bounds a chain of manifests that include each other, since each link costs a round.
const maxIncludeDepth = 32

// list walks the file system from tree, the previous result's if that can be used. A manifest
// may include a file of any name, so the folders of those that it names are then listed again.
func (s *scan) list(r *Result, tree *walk.Tree) (found []*walk.File, skipped []graph.Omission, err error) {
	filter, known := s.roles.filter, tree != nil
	if known {
		s.roles.included = s.previous.included
	} else if s.previous == nil && !s.onlyReads && (s.Cache == nil || s.Cache.Empty()) {
		filter = s.startingWorkers(filter)
	}
	for round, changes := 0, s.Changes; ; round++ {
		if tree, err = walk.Walk(s.ctx, s.fsys, filter, tree, changes); err != nil {
			return nil, nil, err
		}
		found, skipped = tree.Files()
		before, now := s.roles.included, s.roles.included
		if round > 0 || !known || !s.sameManifests(found) {
			now = s.includedBy(found)
		}
		if maps.Equal(before, now) || round > maxIncludeDepth {
			r.tree, r.included = tree, before
			return found, skipped, nil
		}
		s.roles.included, changes = now, &walk.Changes{}
		for _, names := range []map[string]bool{before, now} {
			for name := range names {
				if before[name] != now[name] {
					changes.Folder(path.Dir(name))
				}
			}
		}
	}
}

// sameManifests reports whether the manifests among some files are known to be those of the previous result.
func (s *scan) sameManifests(found []*walk.File) bool {
	counts := func(f *file) bool { return f.isManifest || s.roles.included[f.Path] }
	earlier := s.previous.cursor()
	for _, w := range found {
		old, gone := earlier.seek(w)
		if slices.ContainsFunc(gone, counts) || !s.knows(old, w) && s.roles.isManifest(w.Path) {
			return false
		}
	}
	return !slices.ContainsFunc(earlier, counts)
}

// includedBy returns the paths that the manifests among some files include, and that their
// names do not mark as manifests or as code. Not all need exist.
func (s *scan) includedBy(found []*walk.File) map[string]bool {
	included := map[string]bool{}
	for _, family := range s.roles.families {
		if family.Includes == nil {
			continue
		}
		manifests := map[string][]byte{}
		for _, w := range found {
			if family.IsManifest(w.Path) {
				manifests[w.Path] = s.manifestText(w)
			}
		}
		for round, known := 0, 0; round < maxIncludeDepth && known < len(manifests); round++ {
			known = len(manifests)
			for _, name := range family.Includes(manifests) {
				if _, read := manifests[name]; read || !family.MayBeIncluded(name) || s.roles.unread[extension(name)] != "" {
					continue
				}
				if !s.roles.namesManifest(name) {
					included[name] = true
				}
				if i, ok := slices.BinarySearchFunc(found, name, func(w *walk.File, name string) int { return strings.Compare(w.Path, name) }); ok {
					manifests[name] = s.manifestText(found[i])
				}
			}
		}
	}
	return included
}

// manifestText returns the text of a manifest, or nil if it is left out.
func (s *scan) manifestText(w *walk.File) []byte {
	if old := s.previous.find(w.Path); old != nil && old.found == w && old.ready() {
		return old.text
	}
	f := &file{found: w, isManifest: true}
	f.Path = w.Path
	s.read(f, new([]byte))
	return f.text
}
