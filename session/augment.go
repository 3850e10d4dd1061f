package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
	"github.com/trailmark-mcp/trailmark/snapshot/imports"
)

const maxImportSize = 256 << 20

// Imports names files that other tools wrote. A relative path starts at the repository, if it exists there.
type Imports struct {
	SARIF, WeAudit, Binaries []string
	Keep                     bool // keep the earlier findings of the same tools and authors
}

// Imported holds a result for each file of Imports.
type Imported struct {
	SARIF    []*FindingsResult `json:"sarif,omitempty"`
	WeAudit  []*FindingsResult `json:"weaudit,omitempty"`
	Binaries []*BinaryResult   `json:"binary,omitempty"`
}

// FindingsResult says what became of a file of findings.
type FindingsResult struct {
	imports.Result
	Path    string   `json:"path"`
	Sources []string `json:"sources"`
	notes   []notes.Note
	runs    map[imports.Run]bool // of a SARIF file
	file    string               // of a weAudit file, as its notes name it
}

// BinaryResult says what a binary graph added.
type BinaryResult struct {
	Artifact struct {
		Key          string `json:"key"`
		Architecture string `json:"architecture,omitempty"`
		Hash         string `json:"hash,omitempty"`
		Path         string `json:"path,omitempty"`
	} `json:"artifact"`
	graph.ArtifactCounts
	Subgraphs []string `json:"subgraphs_created"`
	Path      string   `json:"path"`
	artifact  *graph.Artifact
}

// Augment imports files into the notes, all of them or none.
func (s *Session) Augment(ctx context.Context, in Imports) (Imported, error) {
	state, err := s.State(ctx)
	if err != nil {
		return Imported{}, err
	}
	g := state.codeGraph()
	target := imports.Target{Graph: g, Root: state.Root, LineCount: state.lineCounter(), Content: state.stored}
	findings := func(read func([]byte, imports.Target) (*imports.Findings, error)) func(string, []byte) (*FindingsResult, error) {
		return func(path string, content []byte) (*FindingsResult, error) {
			f, err := read(content, target)
			if err != nil {
				return nil, err
			}
			return &FindingsResult{f.Result, path, append([]string{}, f.Sources...), f.Notes, f.Runs, ""}, nil
		}
	}
	var out Imported
	if out.SARIF, err = readEach(s, in.SARIF, findings(imports.SARIF)); err != nil {
		return Imported{}, err
	}
	if out.WeAudit, err = readEach(s, in.WeAudit, findings(imports.WeAudit)); err != nil {
		return Imported{}, err
	}
	for _, r := range out.WeAudit {
		r.file = r.Path
		if rel, err := filepath.Rel(s.Root(), r.Path); err == nil && filepath.IsLocal(rel) {
			r.file = filepath.ToSlash(rel)
		}
		for i := range r.notes {
			r.notes[i].ImportedFrom = r.file
		}
	}
	out.Binaries, err = readEach(s, in.Binaries, func(path string, content []byte) (*BinaryResult, error) {
		a, err := imports.Binary(content, path, target)
		if err != nil {
			return nil, err
		}
		r := &BinaryResult{ArtifactCounts: g.Extend().AddArtifact(a), Subgraphs: []string{notes.BinaryPrefix + a.Key}, Path: path, artifact: a}
		r.Artifact.Key, r.Artifact.Architecture, r.Artifact.Hash, r.Artifact.Path = a.Key, a.Architecture, a.Hash, a.Path
		return r, nil
	})
	if err == nil {
		err = s.updateNotes(func(all *snapshot.Notes) error { return out.store(all, in.Keep) })
	}
	return out, err
}

// lineCounter returns a function that counts a file's lines, and reads each file once.
func (s *State) lineCounter() func(path string) int {
	counts := map[string]int{}
	return func(path string) int {
		if _, known := counts[path]; !known {
			lines, _ := s.Lines(path) // one that has changed has none
			counts[path] = len(lines)
		}
		return counts[path]
	}
}

// stored returns the bytes of a source file, or nil if they are not those of the graph.
func (s *State) stored(path string) []byte {
	files, release, err := s.files()
	if err != nil {
		return nil
	}
	defer release()
	content, err := walk.Read(files, path, maxImportSize, nil)
	if _, changed := s.result.Source(files, path); err != nil || changed != nil {
		return nil
	}
	return content
}

func readEach[T any](s *Session, paths []string, read func(path string, content []byte) (T, error)) ([]T, error) {
	var results []T
	for _, path := range paths {
		path, content, err := s.readImport(path)
		if err != nil {
			return nil, fmt.Errorf("nothing was imported: %w", err)
		}
		result, err := read(path, content)
		if err != nil {
			return nil, fmt.Errorf("nothing was imported: %s: %w", path, err)
		}
		results = append(results, result)
	}
	return results, nil
}

func (s *Session) readImport(path string) (resolved string, content []byte, err error) {
	if within := filepath.Join(s.Root(), path); filepath.IsLocal(path) {
		if _, err := os.Lstat(within); err == nil {
			path = within
		}
	}
	if resolved, err = s.registry.Resolve(path); err != nil {
		return "", nil, err
	}
	folder, err := source.Open(filepath.Dir(resolved))
	if err != nil {
		return "", nil, err
	}
	defer folder.Close()
	if content, err = walk.Read(folder, filepath.Base(resolved), maxImportSize, nil); err != nil {
		return "", nil, fmt.Errorf("%s cannot be read (%s); pass a file of up to %d MiB", resolved, walk.Cause(err), maxImportSize>>20)
	}
	return resolved, walk.Decode(content), nil
}

// replaces reports whether a file takes the place of an earlier note. Incomplete holds
// the runs that some file of the import does not have whole, and their tools with no category.
func (r *FindingsResult) replaces(note *notes.Note, incomplete map[imports.Run]bool) bool {
	if r.file == "" {
		own := imports.Run{Source: note.Source, Category: note.Category}
		for run := range r.runs {
			// A note that does not name its category may be of any.
			if run == own || own == (imports.Run{Source: run.Source}) {
				return !incomplete[own]
			}
		}
		return false
	}
	// A note that does not name its file came from the one that weAudit names for its author.
	author := strings.TrimSuffix(filepath.Base(r.Path), ".weaudit")
	return note.ImportedFrom == r.file || slices.Contains(r.Sources, note.Source) || note.ImportedFrom == "" && note.Source == imports.WeAuditPrefix+author
}

// dropReplaced removes the notes that the files replace, and the names of the imports that are then gone.
func (out Imported) dropReplaced(all *snapshot.Notes) {
	incomplete, emptied := map[imports.Run]bool{}, map[string]bool{}
	for _, r := range out.SARIF {
		for run, complete := range r.runs {
			if !complete {
				incomplete[run], incomplete[imports.Run{Source: run.Source}] = true, true
			}
		}
	}
	for _, r := range slices.Concat(out.SARIF, out.WeAudit) {
		r.Replaced = remove(all, func(note *notes.Note) bool {
			goes := r.replaces(note, incomplete)
			emptied[note.Source] = emptied[note.Source] || goes
			return goes
		})
	}
	for _, note := range all.Notes {
		delete(emptied, note.Source)
	}
	all.Augmentations = slices.DeleteFunc(all.Augmentations, func(name string) bool { return emptied[name] })
}

// addFindings adds a file's notes. One that is there already is brought up to date.
func addFindings(all *snapshot.Notes, stored []notes.Note) {
	type identity struct {
		notes.Annotation
		id, category string
		line         uint32
	}
	had := map[identity]int{}
	for i, note := range all.Notes {
		had[identity{note.Annotation, note.Anchor.ID, note.Category, note.Line}] = i
	}
	for _, note := range stored {
		i, found := had[identity{note.Annotation, note.Anchor.ID, note.Category, note.Line}]
		if !found { // it may be from before categories were kept
			i, found = had[identity{note.Annotation, note.Anchor.ID, "", note.Line}]
			delete(had, identity{note.Annotation, note.Anchor.ID, "", note.Line})
		}
		if found {
			all.Notes[i] = note
		} else {
			all.Notes = append(all.Notes, note)
		}
	}
}

// store puts the imports into the notes. All earlier findings go before any is added, so
// that two files of one tool do not replace each other.
func (out Imported) store(all *snapshot.Notes, keep bool) error {
	if !keep {
		out.dropReplaced(all)
	}
	for _, r := range slices.Concat(out.SARIF, out.WeAudit) {
		all.Augmentations = append(all.Augmentations, r.Sources...)
		addFindings(all, r.notes)
	}
	for _, r := range out.Binaries {
		if err := putArtifact(all, r.artifact); err != nil {
			return fmt.Errorf("nothing was imported: %s: %w", r.Path, err)
		}
	}
	slices.Sort(all.Augmentations)
	all.Augmentations = slices.Compact(all.Augmentations)
	return nil
}

func putArtifact(all *snapshot.Notes, a *graph.Artifact) error {
	name := notes.BinaryPrefix + a.Key
	i := slices.IndexFunc(all.Artifacts, func(other *graph.Artifact) bool { return other.Key == a.Key })
	if i < 0 {
		all.Artifacts, all.Augmentations = append(all.Artifacts, a), append(all.Augmentations, name)
		return nil
	}
	if old := all.Artifacts[i]; !strings.EqualFold(old.Hash, a.Hash) || !strings.EqualFold(old.Architecture, a.Architecture) {
		return fmt.Errorf("the artifact %q was imported with another hash or architecture (%q, %q); give this one another key, or call clear_annotations with name=%s",
			a.Key, old.Hash, old.Architecture, name)
	}
	all.Artifacts[i] = a
	return nil
}
