package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// sparseTree returns the skipped entries of a sorted index, as folders and files.
func sparseTree(entries []indexEntry, s *store) *entry {
	folder := func(name string) *entry { return &entry{store: s, name: name, mode: filemode.Dir, listed: []*entry{}} }
	top := folder(".")
	folders := []*entry{top}
	for _, e := range entries {
		name := strings.TrimSuffix(e.path, "/")
		if !e.skipped || !validName(name) || name == "." {
			continue
		}
		parent, parts := top, strings.Split(name, "/")
		for _, part := range parts[:len(parts)-1] {
			// The paths within a folder are neighbours, so it is the last one made.
			if n := len(parent.listed); n == 0 || parent.listed[n-1].name != part || parent.listed[n-1].listed == nil {
				folders = append(folders, folder(part))
				parent.listed = append(parent.listed, folders[len(folders)-1])
			}
			parent = parent.listed[len(parent.listed)-1]
		}
		leaf := &entry{store: s, name: parts[len(parts)-1], mode: e.mode}
		copy(leaf.hash[:], e.id)
		parent.listed = append(parent.listed, leaf)
	}
	for _, f := range folders {
		slices.SortStableFunc(f.listed, byName)
	}
	return top
}

// skipped returns the entry at a path that is skipped or, if it is a folder, holds one that is.
func (t *tracked) skipped(path string) *entry {
	if t.sparse == nil {
		return nil
	}
	defer t.sparse.store.close() // a sparse index leaves the content of a folder to its tree
	e, _ := t.sparse.lookup(path)
	return e
}

func (t *tracked) sparseEntries(path string) (entries []fs.DirEntry) {
	if folder := t.skipped(path); folder != nil {
		defer folder.store.close()
		children, _ := folder.children()
		for _, child := range children {
			entries = append(entries, child)
		}
	}
	return entries
}

func (t *tracked) sparseSubmodule(path string) string {
	if e := t.skipped(path); e != nil {
		return e.submodule(".")
	}
	return ""
}

// Whole is a sparse checkout as it would be if it were full: the files on disk, and from
// git's objects those that the index says are left out.
type Whole struct {
	path   string
	git    *gitFiles
	absent *entry
	bomb   func() error

	mu   sync.Mutex
	disk *Files // nil while closed
}

// Unsparse returns the whole of the files that a Folder gave to a scan. It returns nil if no
// sparse checkout leaves any out, or if they are not a Folder's.
func Unsparse(files walk.GitFS) *Whole {
	s, ok := files.(*scanned)
	if !ok {
		return nil
	}
	r, err := s.folder.git.find(s.folder.path)
	if err != nil {
		return nil
	}
	absent := s.folder.git.index(r).skipped(r.folder())
	if absent == nil {
		return nil
	}
	return &Whole{path: s.folder.path, git: s.folder.git, absent: absent, bomb: sync.OnceValue(absent.refuseBomb)}
}

// Close releases open files. They are opened again if w is used later.
func (w *Whole) Close() {
	w.absent.store.close()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.disk != nil {
		w.disk.Close()
		w.disk = nil
	}
}

// Checkout implements walk.GitFS.
func (w *Whole) Checkout(dir string) *walk.Checkout {
	c := w.git.checkout(filepath.Join(w.path, filepath.FromSlash(dir)))
	if c != nil && dir == "." {
		c.Sparse = nil
	}
	return c
}

func (w *Whole) openOnDisk(name string) (_ fs.File, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.disk == nil {
		if w.disk, err = Open(w.path); err != nil {
			return nil, err
		}
	}
	return w.disk.Open(name)
}

// Open implements fs.FS. To list a folder in full, use ReadDir.
func (w *Whole) Open(name string) (fs.File, error) {
	file, err := w.openOnDisk(name)
	if errors.Is(err, fs.ErrNotExist) {
		return w.absent.open(name)
	}
	return file, err
}

// ReadDir implements fs.ReadDirFS.
func (w *Whole) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := w.bomb(); err != nil {
		return nil, err
	}
	entries, diskErr := listOpened(w.openOnDisk(name))
	if diskErr != nil && !errors.Is(diskErr, fs.ErrNotExist) {
		return nil, diskErr
	}
	absent, err := listOpened(w.absent.open(name))
	if err != nil && (diskErr != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	// Of two with one name, the one on disk comes first, and stays.
	entries = append(entries, absent...)
	slices.SortStableFunc(entries, byName)
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

func listOpened(file fs.File, err error) ([]fs.DirEntry, error) {
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	dir, ok := file.(fs.ReadDirFile)
	if !ok {
		return nil, fs.ErrInvalid
	}
	return dir.ReadDir(-1)
}
