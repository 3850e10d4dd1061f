package snapshot

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
)

const (
	notesName     = "notes.json"
	maxNotesSize  = 512 << 20
	notesPatience = 30 * time.Second
)

// Notes is the user's data on one repository: what no scan can rebuild. Once stored it never changes.
type Notes struct {
	SchemaVersion int    `json:"schema_version"`
	Revision      string `json:"revision"` // new with each write; empty if there has been none
	RepoPath      string `json:"repo_path"`
	// Augmentations names the imports, as sarif:<tool>, weaudit:<author> or binary:<key>.
	Augmentations    []string          `json:"augmentations"`
	Notes            []graph.Note      `json:"notes"`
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
	next.SchemaVersion, next.Revision = graph.SchemaVersion, rand.Text()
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
	case n.SchemaVersion > graph.SchemaVersion:
		return nil, fmt.Errorf("their schema_version is %d, and this build reads %d; upgrade trailmark", n.SchemaVersion, graph.SchemaVersion)
	case err == nil && (n.SchemaVersion < 1 || n.Revision == "" || slices.Contains(n.Artifacts, nil)):
		err = errors.New("it is not a notes file")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; repair the file, or move it away to take the notes of the newest snapshot", err)
	}
	return &n, nil
}

// notesFile is where a repository's notes are kept, and what it last held.
type notesFile struct {
	dir string // empty if the user has no data folder

	mu    sync.Mutex
	notes *Notes
	info  fs.FileInfo
}

// userDataDir returns the folder for data that must last, or nothing if there is none.
func userDataDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "trailmark")
	}
	base, err := os.UserConfigDir() // on macOS and Windows, that of applications' data
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "share")
	}
	if err != nil {
		return ""
	}
	return filepath.Join(base, "trailmark")
}

// noNotes is what a repository has until its first write.
var noNotes Notes

// Notes returns the notes as they are on disk now: the same pointer as before, if they have
// not changed. With an error it returns none. It takes no lock, as the file is replaced whole.
func (s *Store) Notes() (*Notes, error) {
	file := &s.notes
	if file.dir == "" {
		return &noNotes, nil
	}
	path := filepath.Join(file.dir, notesName)
	notes, err := file.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &noNotes, nil
	} else if err != nil {
		return &noNotes, fmt.Errorf("the notes in %s cannot be read: %w", path, err)
	}
	return notes, nil
}

func (file *notesFile) read(path string) (*Notes, error) {
	file.mu.Lock()
	defer file.mu.Unlock()
	var f *os.File
	err := whenFree(func() (err error) {
		f, err = os.Open(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	// Two writes can have the same size and time, but not the same revision. An editor changes the time.
	if file.notes != nil && info.Size() == file.info.Size() && info.ModTime().Equal(file.info.ModTime()) {
		head := make([]byte, 128)
		if n, _ := f.ReadAt(head, 0); bytes.Contains(head[:n], []byte(file.notes.Revision)) {
			return file.notes, nil
		}
	}
	file.info = info
	file.notes, err = readNotes(f)
	return file.notes, err
}

// UpdateNotes changes the notes under a lock that holds across processes. They are on the disk
// when it returns. If change fails, or the file cannot be read or written, it stays as it was.
func (s *Store) UpdateNotes(change func(*Notes) error) error {
	dir := s.notes.dir
	if dir == "" {
		return errors.New("notes cannot be kept, since the user has no data folder; set HOME or XDG_DATA_HOME")
	}
	unsaved := func(err error) error {
		return fmt.Errorf("the notes were not changed, since %s cannot be written: %w; free some space, or set XDG_DATA_HOME", dir, err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return unsaved(err)
	}
	unlock, err := lock(filepath.Join(dir, "lock"), notesPatience)
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	notes, err := s.Notes()
	if err == nil {
		notes, err = notes.Edited(change)
	}
	if err != nil {
		return err
	}
	notes.RepoPath = s.root
	if err := s.notes.replace(notes); err != nil {
		return unsaved(err)
	}
	return nil
}

// replace writes aside, syncs and renames. The caller has the lock, so one name will do.
func (file *notesFile) replace(notes *Notes) error {
	aside := filepath.Join(file.dir, asidePrefix+notesName)
	f, err := os.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = cmp.Or(notes.write(f), f.Sync())
	info, statErr := f.Stat()
	if err = cmp.Or(err, statErr, f.Close()); err == nil && info.Size() > maxNotesSize {
		err = fmt.Errorf("they would take over %d MiB", maxNotesSize>>20)
	}
	if err == nil {
		err = whenFree(func() error { return os.Rename(aside, filepath.Join(file.dir, notesName)) })
	}
	if err != nil {
		_ = os.Remove(aside)
		return err
	}
	for _, name := range []string{file.dir, filepath.Dir(file.dir)} {
		if dir, err := os.Open(name); err == nil {
			_ = dir.Sync() // not every system can
			_ = dir.Close()
		}
	}
	file.mu.Lock()
	defer file.mu.Unlock()
	file.notes, file.info = notes, info
	return nil
}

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
	notes, err := readNotes(f)
	if err != nil {
		return nil, errors.New(notesName + " is damaged, or of a newer format")
	}
	for i := 0; i < len(notes.Notes) && !ours; i++ {
		notes.Notes[i].Origin = "snapshot " + l.name
	}
	return notes, nil
}

// InheritNotes gives a repository that has never had notes those of its newest snapshot,
// whoever wrote it. The notices say what was taken, or why it could not be.
func (s *Store) InheritNotes() (notices []string) {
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
		// A note says where it came from, but the nodes and edges of a binary would pass for our own.
		if err == nil && len(theirs.Artifacts) > 0 && (!recorded || metadata.verify(l.snapshots, l.name, true) != nil) {
			theirs.Artifacts, theirs.ArtifactRevision = nil, ""
			theirs.Augmentations = slices.DeleteFunc(theirs.Augmentations, func(name string) bool { return strings.HasPrefix(name, graph.BinaryPrefix) })
			notices = []string{fmt.Sprintf("the binary graphs of snapshot %s were not taken, as it may be someone else's; import them again", l.name)}
		}
		if err == nil && len(theirs.Notes)+len(theirs.Artifacts) == 0 {
			return notices
		}
		if err == nil {
			err = s.UpdateNotes(func(own *Notes) error {
				if own.Revision == "" { // another process may have come first
					*own = *theirs
				}
				return nil
			})
		}
		if err != nil {
			return []string{fmt.Sprintf("the notes of snapshot %s were not taken: %v", l.name, err)}
		}
		return append(notices, fmt.Sprintf("this folder had no notes, so it took those of snapshot %s (%d), which may be someone else's", l.name, len(theirs.Notes)))
	}
	return nil
}
