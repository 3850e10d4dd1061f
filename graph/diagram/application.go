package diagram

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// applicationFiles returns those that hold an entrypoint or send one a request, and all that these use, import or derive
// from, or that import or derive from them. It goes by files, since one unresolved call would hide a function.
func (s *scene) applicationFiles() map[string]bool {
	files := map[string]bool{"": true}
	var queue []string
	add := func(n graph.NodeID) {
		if file := s.Node(n).File; !files[file] && s.shows(n) {
			files[file], queue = true, append(queue, file)
		}
	}
	for _, n := range s.EntryNodes() {
		add(n)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, n := range s.InFile(queue[0]) {
			for e := range s.Out(n) {
				if e.Via != graph.ViaTemplate && (e.Confidence == graph.Certain || e.Confidence == graph.Inferred && e.Via != graph.Written) {
					add(e.To)
				}
			}
			for e := range s.In(n) {
				if e.Via == graph.ViaHTTP && e.Confidence < graph.Uncertain ||
					e.Confidence == graph.Certain && (e.Kind == graph.Imports || e.Kind == graph.Inherits || e.Kind == graph.Implements) {
					add(e.From)
				}
			}
		}
	}
	return files
}

// preferApplication narrows a selection that does not fit, and that nothing else has narrowed, to the files
// of an application. Copied libraries, templates and generated code, which are often the largest, then give way.
func (s *scene) preferApplication(sel *selection, room int) {
	if s.Focus != nil || s.subgraph != nil || s.Folder != nil || s.MaxNodes > usualNodes || len(sel.nodes) <= room ||
		!slices.ContainsFunc(s.Entrypoints(), func(e graph.Entrypoint) bool { return e.Method != "" }) {
		return
	}
	files := s.applicationFiles()
	isApart := func(n graph.NodeID) bool { return !files[s.Node(n).File] || s.Node(n).Is(graph.Generated) }
	if kept := slices.DeleteFunc(slices.Clone(sel.nodes), isApart); len(kept) >= room/2 && len(kept) < len(sel.nodes) {
		sel.note("Left out: %s in files that are generated, or not tied to an entrypoint.", count(len(sel.nodes)-len(kept), sel.noun))
		sel.nodes = kept
		sel.links = slices.DeleteFunc(sel.links, func(l link) bool { return isApart(l.from) || isApart(l.to) })
	}
}
