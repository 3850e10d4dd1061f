package parse

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// maxIncludeDepth bounds a chain of manifests that include each other, since each link costs a round.
const maxIncludeDepth = 32

// onlyIfNamed reports whether a file matters only where a manifest includes it.
func (r *roles) onlyIfNamed(name string) bool {
	byName := func(f *ir.Family) bool { return f.IsManifest != nil && f.IsManifest(name) }
	return r.language(name) == nil && r.isManifest(name) && !r.listsEntry(name) && !slices.ContainsFunc(r.families, byName)
}

// withoutUnnamed drops from a walk the files that a manifest could include, but none does.
func (s *scan) withoutUnnamed(found []*walk.File, skipped []graph.Omission) ([]*walk.File, []graph.Omission) {
	candidates, named := map[string]*walk.File{}, map[string]bool{}
	for _, w := range found {
		if s.roles.onlyIfNamed(w.Path) {
			candidates[w.Path] = w
		}
	}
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
				if w := candidates[name]; w != nil && !named[name] {
					manifests[name] = s.manifestText(w)
				}
				named[name] = true
			}
		}
	}
	return slices.DeleteFunc(found, func(w *walk.File) bool { return candidates[w.Path] != nil && !named[w.Path] }),
		slices.DeleteFunc(skipped, func(o graph.Omission) bool { return s.roles.onlyIfNamed(o.Path) && !named[o.Path] })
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
