package snapshot

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
)

const notesPatience = 30 * time.Second

// notebook is a root's access to the data folder, where each repository that has had notes
// has a folder with them and a record of whose they are.
type notebook struct {
	dir      string // holds those folders; empty if the user has no data folder
	root     string
	identify func() Identity
	mayMark  bool

	mu sync.Mutex
	// What Recognise found.
	identity Identity
	sample   []graph.Digest
	seen     string
	own      *record // nil until the first note
	view     view
	fault    error

	file notesFile
	// shown is what shownBy shows of shownOf.
	shown, shownOf *Notes
	shownBy        view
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

// Notes returns the root's notes as they are on disk now: the same pointer as before, if they have
// not changed. With an error it returns none. It locks out no other process, as the file is replaced whole.
func (s *Store) Notes() (*Notes, error) {
	b := &s.notes
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.fault != nil || b.own == nil {
		return &noNotes, b.fault
	}
	all, err := b.file.read(b.own.dir)
	if all != b.shownOf || b.view != b.shownBy {
		b.shown, b.shownOf, b.shownBy = b.view.show(all), all, b.view
	}
	return b.shown, err
}

// UpdateNotes changes the root's notes under a lock that holds across processes. They are on the
// disk when it returns. If change fails, or the file cannot be read or written, it stays as it was.
func (s *Store) UpdateNotes(change func(*Notes) error) error {
	b := &s.notes
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dir == "" {
		return errors.New("notes cannot be kept, since the user has no data folder; set HOME or XDG_DATA_HOME")
	}
	if b.fault != nil {
		return b.fault
	}
	unlock, err := b.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if b.own == nil || readRecord(b.own.dir) == nil { // another process may have come first
		b.identity = b.identify()
		if err := b.carryOut(s.survey(Code{})); err != nil {
			return err
		}
	}
	if err := b.change(func(all *Notes) error { return b.view.edit(all, change) }); err != nil {
		return err
	}
	b.describe()
	return nil
}

// lock takes the one lock over all notes, since they can pass from one folder to another.
func (b *notebook) lock() (unlock func(), err error) {
	if err = os.MkdirAll(b.dir, 0o700); err == nil {
		unlock, err = lock(filepath.Join(filepath.Dir(b.dir), "notes.lock"), notesPatience)
	}
	if err != nil {
		return nil, b.unsaved(err)
	}
	return unlock, nil
}

func (b *notebook) unsaved(err error) error {
	return fmt.Errorf("the notes were not changed, since %s cannot be written: %w; free some space, or set XDG_DATA_HOME", b.dir, err)
}

// change edits all the repository's notes. The caller has the lock.
func (b *notebook) change(change func(*Notes) error) (err error) {
	notes := &noNotes
	if b.own != nil {
		notes, err = b.file.read(b.own.dir)
	}
	if err == nil {
		notes, err = notes.Edited(change)
	}
	if err != nil {
		return err
	}
	if notes.RepoPath = b.top(); b.own == nil {
		err = b.create(notes)
	} else {
		err = b.file.replace(b.own.dir, notes)
	}
	if err != nil {
		return b.unsaved(err)
	}
	return nil
}

// create makes the repository's folder, which appears with both its files or not at all.
func (b *notebook) create(notes *Notes) error {
	r := b.described(record{Created: time.Now().UTC(), Token: rand.Text(), dir: filepath.Join(b.dir, asidePrefix+"new")})
	aside, dir := r.dir, filepath.Join(b.dir, rand.Text())
	defer func() { _ = os.RemoveAll(aside) }()
	err := os.MkdirAll(aside, 0o700)
	if err == nil {
		err = cmp.Or(b.file.replace(aside, notes), r.save())
	}
	if err == nil {
		err = os.Rename(aside, dir)
	}
	if err != nil {
		return err
	}
	syncFolders(b.dir, filepath.Dir(b.dir))
	r.dir, b.own = dir, &r
	return nil
}

// notesFile remembers what a file of notes last held.
type notesFile struct {
	notes *Notes
	info  fs.FileInfo
}

// read returns the notes in a folder. With an error it returns none.
func (file *notesFile) read(dir string) (*Notes, error) {
	path := filepath.Join(dir, notesName)
	if err := file.load(path); errors.Is(err, fs.ErrNotExist) {
		return &noNotes, nil
	} else if err != nil {
		return &noNotes, fmt.Errorf("the notes in %s cannot be read: %w", path, err)
	}
	return file.notes, nil
}

func (file *notesFile) load(path string) error {
	var f *os.File
	err := whenFree(func() (err error) {
		f, err = os.Open(path)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// Two writes can have the same size and time, but not the same revision. An editor changes the time.
	if file.notes != nil && info.Size() == file.info.Size() && info.ModTime().Equal(file.info.ModTime()) {
		head := make([]byte, 128)
		if n, _ := f.ReadAt(head, 0); bytes.Contains(head[:n], []byte(file.notes.Revision)) {
			return nil
		}
	}
	file.info = info
	file.notes, err = readNotes(f)
	return err
}

func (file *notesFile) replace(dir string, notes *Notes) error {
	info, err := replaceFile(dir, notesName, notes.write)
	if err == nil {
		file.notes, file.info = notes, info
	}
	return err
}

// replaceFile writes aside, syncs and renames. The caller has the lock, so one name will do.
func replaceFile(dir, name string, write func(io.Writer) error) (fs.FileInfo, error) {
	aside := filepath.Join(dir, asidePrefix+name)
	f, err := os.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	err = cmp.Or(write(f), f.Sync())
	info, statErr := f.Stat()
	if err = cmp.Or(err, statErr, f.Close()); err == nil && info.Size() > maxNotesSize {
		err = fmt.Errorf("they would take over %d MiB", maxNotesSize>>20)
	}
	if err == nil {
		err = whenFree(func() error { return os.Rename(aside, filepath.Join(dir, name)) })
	}
	if err != nil {
		_ = os.Remove(aside)
		return nil, err
	}
	syncFolders(dir)
	return info, nil
}

func syncFolders(names ...string) {
	for _, name := range names {
		if dir, err := os.Open(name); err == nil {
			_ = dir.Sync() // not every system can
			_ = dir.Close()
		}
	}
}
