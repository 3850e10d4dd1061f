package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// notesOf reads a snapshot's copy of the notes. Unless they are known to be ours, each is labelled with it.
func (l located) notesOf(ours bool) (*Notes, error) {
	path := filepath.Join(l.name, notesName)
	if _, err := l.snapshots.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return &noNotes, nil
	}
	f, _, err := openRegular(l.snapshots, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	stored, err := readNotes(f)
	if err != nil {
		return nil, errors.New(notesName + " is damaged, or of a newer format")
	}
	for i := 0; i < len(stored.Notes) && !ours; i++ {
		note := &stored.Notes[i]
		note.Origin, note.Others, note.Anchor.Tree, note.Anchor.Within = "snapshot "+l.name, nil, "", ""
	}
	if !ours { // it speaks for this root alone
		stored.Notes = slices.DeleteFunc(stored.Notes, func(note notes.Note) bool { return note.Anchor.File != "" && !filepath.IsLocal(note.Anchor.File) })
	}
	return stored, nil
}

// hashes returns those of the files that a snapshot was made of, or none if they cannot be read.
func (l located) hashes() (all []graph.Digest) {
	file, _ := readMetadata(l.snapshots, l.name)
	for _, hash := range file.Inputs {
		all = append(all, shortHash(hash))
	}
	return all
}

// InheritNotes gives a repository that has never had notes those of its newest snapshot that has
// any, whoever wrote it. The notices say what was taken, or why it could not be.
func (s *Store) InheritNotes(code Code) (notices []string) {
	if own, err := s.Notes(); err != nil || own.Revision != "" {
		return nil
	}
	all, release := s.list()
	defer release()
	for _, l := range all {
		metadata, recorded := s.receipt(l.name)
		if !recorded {
			file, err := readMetadata(l.snapshots, l.name)
			if metadata.Metadata = file.Metadata; err != nil {
				continue
			}
		}
		if metadata.Metadata.Frozen {
			continue
		}
		theirs, err := l.notesOf(false)
		// Only one that came along with the code needs no proof. One that we wrote at this path,
		// or that is kept outside the root, may be an earlier project's.
		cameAlong := !recorded && strings.HasPrefix(l.dir, filepath.Join(s.root, stateName)+string(filepath.Separator))
		if err == nil && len(theirs.Notes)+len(theirs.Artifacts) > 0 && !cameAlong && code.fit(theirs).unchanged == 0 && !code.hasMostOf(l.hashes()) {
			continue
		}
		// A note says where it came from, but the nodes and edges of a binary would pass for our own.
		if err == nil && len(theirs.Artifacts) > 0 && (!recorded || metadata.verify(l.snapshots, l.name, true) != nil) {
			theirs.Artifacts, theirs.ArtifactRevision = nil, ""
			theirs.Augmentations = slices.DeleteFunc(theirs.Augmentations, func(name string) bool { return strings.HasPrefix(name, notes.BinaryPrefix) })
			notices = []string{fmt.Sprintf("the binary graphs of snapshot %s were not taken, as it may be someone else's; import them again", l.name)}
		}
		if err == nil && len(theirs.Notes)+len(theirs.Artifacts) == 0 {
			continue
		}
		if err == nil {
			err = s.UpdateNotes(func(own *Notes) error {
				if own.Revision == "" { // another process may have come first
					own.merge(theirs)
				}
				return nil
			})
		}
		if err != nil {
			return []string{fmt.Sprintf("the notes of snapshot %s were not taken: %v", l.name, err)}
		}
		return append(notices, fmt.Sprintf("this folder had no notes, so it took those of snapshot %s (%d), which may be someone else's", l.name, len(theirs.Notes)))
	}
	return notices
}
