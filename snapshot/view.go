package snapshot

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// view is how one root sees its repository's notes. They are stored with paths from the top
// of the work tree, and a root sees those within it, with paths from itself.
type view struct{ tree, prefix string }

// swap turns the name under which an anchor's Tree is stored into the one that the view
// sees, and back. The top of the main work tree is stored without a name, and each view
// sees itself without one.
func (v view) swap(tree string) string {
	own := v.tree
	if v.prefix != "" {
		own += "/" + v.prefix
	}
	switch tree {
	case own:
		return ""
	case "":
		return own
	}
	return tree
}

// inward turns a stored path into one from the root, which may climb. Either is empty for the folder itself.
func (v view) inward(name string) string {
	rel, err := filepath.Rel(filepath.FromSlash(v.prefix), filepath.FromSlash(cmp.Or(name, ".")))
	if err != nil {
		return ".."
	}
	return undotted(filepath.ToSlash(rel))
}

func (v view) outward(name string) string { return undotted(path.Join(v.prefix, name)) }

func undotted(name string) string {
	if name == "." {
		return ""
	}
	return name
}

// translate returns a note with each path and tree as the other side of the view has it.
func (v view) translate(note notes.Note, rebase func(string) string) notes.Note {
	anchors := note.Anchors()
	for i := range anchors {
		a := &anchors[i]
		if a.Tree = v.swap(a.Tree); v.prefix == "" {
			continue
		}
		if a.Within = rebase(a.Within); a.File != "" {
			a.File = rebase(a.File)
		}
		a.Twins = slices.Clone(a.Twins)
		for j, twin := range a.Twins {
			a.Twins[j] = rebase(twin)
		}
	}
	note.Anchor, note.Others = anchors[0], anchors[1:]
	if from := note.ImportedFrom; v.prefix != "" && from != "" && !filepath.IsAbs(from) {
		note.ImportedFrom = rebase(from)
	}
	return note
}

// see returns a stored note with the view's own anchor first, and reports whether it is within the root.
func (v view) see(stored notes.Note) (_ notes.Note, visible bool) {
	note := v.translate(stored, v.inward)
	anchors := note.Anchors()
	if i := slices.IndexFunc(anchors, func(a notes.Anchor) bool { return a.Tree == "" }); i > 0 {
		note.Anchor = anchors[i]
		note.Others = slices.Delete(anchors, i, i+1)
	}
	return note, v.prefix == "" || !strings.HasPrefix(cmp.Or(note.Anchor.File, note.Anchor.Within)+"/", "../")
}

// split returns the notes that the view shows, and as they are stored the others.
func (v view) split(all *Notes) (shown, hidden Notes) {
	shown = Notes{SchemaVersion: all.SchemaVersion, Revision: all.Revision, RepoPath: all.RepoPath, ArtifactRevision: all.ArtifactRevision}
	inside, beyond := map[string]bool{}, map[string]bool{}
	for _, stored := range all.Notes {
		if note, visible := v.see(stored); visible {
			shown.Notes, inside[note.Source] = append(shown.Notes, note), true
		} else {
			hidden.Notes, beyond[note.Source] = append(hidden.Notes, stored), true
		}
	}
	// A binary names its source by ids, which depend on the root.
	for _, a := range all.Artifacts {
		if a.Root == v.prefix {
			shown.Artifacts, inside[notes.BinaryPrefix+a.Key] = append(shown.Artifacts, a), true
		} else {
			hidden.Artifacts, beyond[notes.BinaryPrefix+a.Key] = append(hidden.Artifacts, a), true
		}
	}
	for _, name := range all.Augmentations {
		if beyond[name] {
			hidden.Augmentations = append(hidden.Augmentations, name)
		}
		if inside[name] || !beyond[name] {
			shown.Augmentations = append(shown.Augmentations, name)
		}
	}
	return shown, hidden
}

func (v view) show(all *Notes) *Notes {
	if all.Revision == "" {
		return all
	}
	shown, _ := v.split(all)
	return &shown
}

// edit changes the part of all that the view shows.
func (v view) edit(all *Notes, change func(*Notes) error) error {
	shown, rest := v.split(all)
	if err := change(&shown); err != nil {
		return err
	}
	for _, note := range shown.Notes {
		rest.Notes = append(rest.Notes, v.translate(note, v.outward))
	}
	for _, a := range shown.Artifacts {
		rest.Artifacts = append(rest.Artifacts, rooted(a, v.prefix))
	}
	all.Notes, all.Artifacts = rest.Notes, rest.Artifacts
	all.Augmentations = slices.Compact(slices.Sorted(slices.Values(append(rest.Augmentations, shown.Augmentations...))))
	return nil
}

func rooted(a *graph.Artifact, prefix string) *graph.Artifact {
	if a.Root == prefix {
		return a
	}
	moved := *a
	moved.Root = prefix
	return &moved
}

// renameTo records that the view's folder is now that of another. The former anchors stay,
// for the work trees in which it has not been renamed.
func (v view) renameTo(to view, all *Notes) {
	for i, stored := range all.Notes {
		if note, visible := v.see(stored); visible {
			note.Anchor.Tree = ""
			moved := to.translate(note, to.outward)
			all.Notes[i].MoveTo(moved.Anchor)
			all.Notes[i].ImportedFrom = moved.ImportedFrom
		}
	}
	for i, a := range all.Artifacts {
		if a.Root == v.prefix {
			all.Artifacts[i] = rooted(a, to.prefix)
		}
	}
}
