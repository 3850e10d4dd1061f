package snapshot

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

const (
	notesName    = "notes.json"
	maxNotesSize = 512 << 20
)

// Notes is the user's data on one repository: what no scan can rebuild. Once stored it never changes.
type Notes struct {
	SchemaVersion int    `json:"schema_version"`
	Revision      string `json:"revision"` // new with each write; empty if there has been none
	RepoPath      string `json:"repo_path"`
	// Augmentations names the imports, as sarif:<tool>, weaudit:<author> or binary:<key>.
	Augmentations    []string          `json:"augmentations"`
	Notes            []notes.Note      `json:"notes"`
	ArtifactRevision string            `json:"artifact_revision,omitempty"` // new when Artifacts change
	Artifacts        []*graph.Artifact `json:"artifacts,omitempty"`
}

// Edited returns a new revision of the notes, as change leaves a copy of them.
func (n *Notes) Edited(change func(*Notes) error) (*Notes, error) {
	next := *n
	next.Notes, next.Artifacts, next.Augmentations = slices.Clone(n.Notes), slices.Clone(n.Artifacts), slices.Clone(n.Augmentations)
	if err := change(&next); err != nil {
		return nil, err
	}
	next.SchemaVersion, next.Revision = graphjson.SchemaVersion, rand.Text()
	if !slices.Equal(n.Artifacts, next.Artifacts) {
		next.ArtifactRevision = next.Revision
	}
	return &next, nil
}

func (n *Notes) write(out io.Writer) error { return json.NewEncoder(out).Encode(n) }

// readNotes reads notes that need not be trusted.
func readNotes(in io.Reader) (*Notes, error) {
	var n Notes
	err := json.NewDecoder(io.LimitReader(in, maxNotesSize)).Decode(&n)
	switch {
	case n.SchemaVersion > graphjson.SchemaVersion:
		return nil, fmt.Errorf("their schema_version is %d, and this build reads %d; upgrade trailmark", n.SchemaVersion, graphjson.SchemaVersion)
	case err == nil && (n.SchemaVersion < 1 || n.Revision == "" || slices.Contains(n.Artifacts, nil)):
		err = errors.New("it is not a notes file")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; repair the file, or move it away to take the notes of the newest snapshot", err)
	}
	return &n, nil
}

// noNotes is what a repository has until its first write.
var noNotes Notes

// merge adds what other has and n lacks.
func (n *Notes) merge(other *Notes) {
	type identity struct {
		notes.Annotation
		file, member, category string
		position               int
		line                   uint32
		symbol                 bool
	}
	identify := func(note notes.Note) identity {
		return identity{note.Annotation, note.Anchor.File, note.Anchor.Member(), note.Category, note.Anchor.Position, note.Line, note.Anchor.Symbol}
	}
	had := map[identity]bool{}
	for _, note := range n.Notes {
		had[identify(note)] = true
	}
	for _, note := range other.Notes {
		if !had[identify(note)] {
			n.Notes = append(n.Notes, note)
		}
	}
	for _, a := range other.Artifacts {
		n.Artifacts = append(slices.DeleteFunc(n.Artifacts, func(old *graph.Artifact) bool { return old.Key == a.Key }), a)
	}
	n.Augmentations = append(n.Augmentations, other.Augmentations...)
}
