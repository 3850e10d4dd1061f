// Package source gives a folder, or a git revision of one, as an fs.FS.
//
// No path or symbolic link leads a read out of the folder, and no special file makes
// one wait. Outside the folder, only git's own data is read, where the folder is part
// of a work tree and the caller allows it, and the user's own git configuration. Nothing
// is written and no command is run.
//
// Unlike fs.ValidPath, these file systems accept names that are not UTF-8.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Folder is a directory that may be scanned many times. It tells each scan what has
// changed since the last one that succeeded.
type Folder struct {
	path     string
	git      *gitFiles
	activity activity

	mu        sync.Mutex
	watcher   *watcher      // nil if every scan must check every file
	identity  fs.FileInfo   // of the directory last scanned
	pending   *walk.Changes // known already, and not yet scanned
	unsettled string
}

// NewFolder returns the folder at path, which must be absolute and free of symbolic
// links. Git data outside it is read only from folders that allowed accepts. With
// watch, file events are used where they are reliable.
func NewFolder(path string, allowed func(path string) bool, watch bool) *Folder {
	f := &Folder{path: path, git: newGitFiles(allowed), pending: new(walk.Changes)}
	f.activity = activity{git: f.git, path: path}
	if watch {
		f.watcher = newWatcher()
	}
	return f
}

// Close releases the watcher. Later scans check every file.
func (f *Folder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher != nil {
		f.watcher.close()
		f.watcher = nil
	}
}

// Scan calls scan with the folder's files, and with where they may differ from what the
// last successful call read. With everything, that is anywhere. Calls must not overlap.
//
// It first waits a little for git, if that is changing the files. If git changes them during
// the scan, it calls scan once more. Unsettled then tells whether that was enough.
func (f *Folder) Scan(everything bool, scan func(walk.GitFS, *walk.Changes) error) error {
	var notice string
	patience := gitPatience
	settle := func() {
		start := time.Now()
		notice = f.activity.settle(start.Add(patience))
		patience -= time.Since(start)
	}
	settle()
	for first := true; ; first = false {
		indexWritten := f.activity.mark()
		err := f.scanOnce(everything || !first, scan)
		if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		settle()
		if indexWritten() && f.mayHaveChanged() {
			if first {
				continue
			}
			notice = cmp.Or(notice, overlapNotice)
		}
		f.mu.Lock()
		f.unsettled = notice
		f.mu.Unlock()
		if err != nil && notice != "" {
			return fmt.Errorf("%w. %s", err, notice)
		}
		return err
	}
}

// Unsettled returns, as sentences for the user, why the files of the last scan may not be
// what git will leave. It is empty if git was at rest.
func (f *Folder) Unsettled() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.unsettled
}

// mayHaveChanged reports whether any file may have changed since the last scan began.
func (f *Folder) mayHaveChanged() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher == nil || f.identity == nil || !f.watcher.drain(f.pending) {
		f.identity = nil
		return true
	}
	return !f.pending.None()
}

func (f *Folder) scanOnce(everything bool, scan func(walk.GitFS, *walk.Changes) error) error {
	files, err := Open(f.path)
	if err != nil {
		return err
	}
	defer files.Close()
	top, err := files.top()
	if err != nil {
		return err
	}
	identity, err := top.Stat()
	if err != nil {
		return err
	}

	f.mu.Lock()
	changes := f.pending
	f.pending = new(walk.Changes)
	if f.watcher == nil || everything || f.identity == nil || !os.SameFile(identity, f.identity) ||
		f.git.changed() || !f.watcher.drain(changes) {
		changes = nil
		f.git.forget()
		if f.watcher != nil {
			f.watcher.restart()
		}
	}
	f.identity = nil // until the scan succeeds, since the events are spent
	f.mu.Unlock()

	if err := scan(&scanned{files, f}, changes); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.identity = identity; f.watcher != nil && changes == nil {
		f.watcher.sweep()
	}
	return nil
}

// recheck makes the next scan read a folder again, whatever the events say.
func (f *Folder) recheck(dir string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending.Folder(dir)
}

// watch makes sure that the next scan learns of every later change to an open folder: by
// events, or else by walking it again, with all below it since those may be replaced unseen.
func (f *Folder) watch(name string, dir *os.File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher != nil && !f.watcher.add(name, dir) {
		f.pending.Tree(name)
	}
}

// scanned is a Folder during one scan. Whatever the scan reads is watched from then on.
type scanned struct {
	files  *Files
	folder *Folder
}

func (s *scanned) Open(name string) (fs.File, error) {
	file, err := s.files.Open(name)
	if err != nil {
		s.folder.recheck(path.Dir(name)) // the fault may pass
	}
	return file, err
}

// ReadDir starts to watch before it lists, so that no change falls between the two.
func (s *scanned) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := s.files.open(name)
	if err != nil {
		s.folder.recheck(name)
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	s.folder.watch(name, dir)
	entries, err := dir.ReadDir(-1)
	if err != nil || slices.ContainsFunc(entries, isHardLink) {
		s.folder.recheck(name)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// isHardLink reports whether a file can be written through another name, which gives
// no event in this folder.
func isHardLink(entry fs.DirEntry) bool {
	if !entry.Type().IsRegular() {
		return false
	}
	info, err := entry.Info()
	return err == nil && hasOtherNames(info)
}

func (s *scanned) Checkout(dir string) *walk.Checkout {
	return s.folder.git.checkout(filepath.Join(s.folder.path, filepath.FromSlash(dir)))
}

// Files is an open folder.
type Files struct {
	root *os.Root

	opening sync.Once
	itself  *os.File // nil until top is called
	fault   error
}

// Open opens the folder at path, which must be absolute and free of symbolic links.
func Open(path string) (*Files, error) {
	if real, err := filepath.EvalSymlinks(path); err == nil && real != path {
		return nil, fmt.Errorf("%s now leads to another folder; open the repository again", path)
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%s); if it has moved, open the repository again", path, walk.Cause(err))
	}
	return &Files{root: root}, nil
}

// Close releases the folder.
func (f *Files) Close() {
	_ = f.root.Close()
	if top, err := f.top(); err == nil { // it opens nothing any more
		_ = top.Close()
	}
}

// top returns the folder itself, which stays open until Close.
func (f *Files) top() (*os.File, error) {
	f.opening.Do(func() { f.itself, f.fault = f.open(".") })
	return f.itself, f.fault
}

// Open implements fs.FS.
func (f *Files) Open(name string) (fs.File, error) {
	if top, err := f.top(); err == nil && validName(name) {
		if file := openDirect(top, name); file != nil {
			return file, nil
		}
	}
	file, err := f.open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f *Files) open(name string) (*os.File, error) {
	if !validName(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	// Without O_NONBLOCK, opening a FIFO would wait for a writer.
	return f.root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func validName(name string) bool { return fs.ValidPath(strings.ToValidUTF8(name, "?")) }
