package source

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Revision is a folder as one commit has it. Submodules are empty folders.
type Revision struct {
	Commit string // its full hash

	mu      sync.Mutex // the library is not safe for concurrent use
	storage *filesystem.Storage
	top     *entry
}

// OpenRevision returns the folder at root, as of ref. The folder may be any in a work
// tree. Git data outside it is read only from folders that allowed accepts.
func OpenRevision(root, ref string, allowed func(path string) bool) (*Revision, error) {
	place, err := newGitFiles(allowed).find(root)
	if err != nil {
		return nil, fmt.Errorf("ref %q cannot be read in %s: %w; leave out ref to scan the files as they are", ref, root, err)
	}
	repo, storage, err := place.open()
	if err != nil {
		return nil, fmt.Errorf("the git repository of %s cannot be read: %w; leave out ref to scan the files as they are", root, err)
	}
	r := &Revision{storage: storage}
	defer r.Close()
	commit, err := resolveCommit(repo, storage, ref)
	if err != nil {
		return nil, fmt.Errorf("ref %q names no single commit in %s (%w); pass a branch, a tag, a commit hash, or a form such as HEAD~2", ref, root, err)
	}
	r.Commit, r.top = commit.Hash.String(), &entry{revision: r, name: ".", mode: fs.ModeDir, hash: commit.TreeHash}
	folder := path.Join(append([]string{"."}, place.prefix...)...)
	top, err := r.lookup(folder)
	if err != nil || !top.IsDir() {
		return nil, fmt.Errorf("ref %q has no folder %s; pass a revision that has it, or open %s", ref, folder, place.top)
	}
	r.top = top
	return r, nil
}

// Close releases open pack files. The revision opens them again if it is used later.
func (r *Revision) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.storage.Close()
}

// Checkout implements walk.GitFS: everything in a revision is tracked.
func (r *Revision) Checkout(string) *walk.Checkout {
	return &walk.Checkout{Tracked: func(string) (bool, error) { return true, nil }}
}

// Open implements fs.FS.
func (r *Revision) Open(name string) (fs.File, error) {
	e, err := r.lookup(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	f := &file{entry: e}
	if f.info, err = e.Info(); err == nil && e.IsDir() {
		f.unlisted, err = e.children()
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return f, nil
}

func (r *Revision) lookup(name string) (*entry, error) {
	if !validName(name) {
		return nil, fs.ErrInvalid
	}
	e := r.top
	if name == "." {
		return e, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		children, err := e.children()
		i, ok := slices.BinarySearchFunc(children, part, func(c *entry, name string) int { return strings.Compare(c.name, name) })
		if !ok {
			return nil, cmp.Or(err, fs.ErrNotExist)
		}
		e = children[i]
	}
	return e, nil
}

// entry is a name in a git tree.
type entry struct {
	revision *Revision
	name     string
	mode     fs.FileMode
	hash     plumbing.Hash
	listed   []*entry // sorted by name; nil until read
}

func (e *entry) Name() string      { return e.name }
func (e *entry) IsDir() bool       { return e.mode.IsDir() }
func (e *entry) Type() fs.FileMode { return e.mode }

func (e *entry) Info() (fs.FileInfo, error) {
	if e.IsDir() {
		return info{entry: e}, nil
	}
	e.revision.mu.Lock()
	defer e.revision.mu.Unlock()
	size, err := e.revision.storage.EncodedObjectSize(e.hash)
	return info{e, size}, err
}

func (e *entry) children() ([]*entry, error) {
	e.revision.mu.Lock()
	defer e.revision.mu.Unlock()
	if e.listed != nil || !e.IsDir() {
		return e.listed, nil
	}
	tree, err := object.GetTree(e.revision.storage, e.hash)
	if err != nil {
		return nil, err
	}
	e.listed = []*entry{}
	for _, item := range tree.Entries {
		child := &entry{revision: e.revision, name: item.Name, hash: item.Hash}
		switch item.Mode {
		case filemode.Dir:
			child.mode = fs.ModeDir
		case filemode.Submodule:
			child.mode, child.listed = fs.ModeDir, []*entry{}
		case filemode.Symlink:
			child.mode = fs.ModeSymlink
		}
		// Git would refuse to check out any other name.
		if validName(item.Name) && item.Name != "." && !strings.Contains(item.Name, "/") {
			e.listed = append(e.listed, child)
		}
	}
	slices.SortStableFunc(e.listed, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	return e.listed, nil
}

func (e *entry) content() (string, error) {
	e.revision.mu.Lock()
	defer e.revision.mu.Unlock()
	blob, err := object.GetBlob(e.revision.storage, e.hash)
	if err != nil {
		return "", err
	}
	return object.NewFile(e.name, filemode.Regular, blob).Contents()
}

// info has no time, so that a scan goes by content.
type info struct {
	*entry
	size int64
}

func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.mode | 0o444 }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }

// file is an open entry. Its content is fetched on the first Read, after the caller has
// had the chance to refuse its size.
type file struct {
	entry    *entry
	info     fs.FileInfo
	unread   *strings.Reader
	unlisted []*entry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(buf []byte) (int, error) {
	if f.unread == nil {
		content, err := f.entry.content()
		if err != nil {
			return 0, err
		}
		f.unread = strings.NewReader(content)
	}
	return f.unread.Read(buf)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.unlisted) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unlisted) {
		n = len(f.unlisted)
	}
	entries := make([]fs.DirEntry, n)
	for i := range entries {
		entries[i] = f.unlisted[i]
	}
	f.unlisted = f.unlisted[n:]
	return entries, nil
}
