package source

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// store gives git's trees as folders. A tree is read once, however many paths lead to it.
type store struct {
	mu      sync.Mutex
	objects *objects
	trees   map[plumbing.Hash][]*entry
	sizes   map[plumbing.Hash]int64
}

func newStore(o *objects) *store {
	return &store{objects: o, trees: map[plumbing.Hash][]*entry{}, sizes: map[plumbing.Hash]int64{}}
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects.close()
}

// entry is a name in a git tree. That of a submodule is an empty folder.
type entry struct {
	store  *store
	name   string
	mode   filemode.FileMode
	hash   plumbing.Hash
	listed []*entry // sorted by name; set only for a folder that is no tree of git's
}

func (e *entry) Name() string { return e.name }
func (e *entry) IsDir() bool  { return e.Type().IsDir() }

func (e *entry) Type() fs.FileMode {
	switch e.mode {
	case filemode.Dir, filemode.Submodule:
		return fs.ModeDir
	case filemode.Symlink:
		return fs.ModeSymlink
	}
	return 0
}

func (e *entry) Info() (fs.FileInfo, error) {
	if e.IsDir() {
		return info{entry: e}, nil
	}
	e.store.mu.Lock()
	defer e.store.mu.Unlock()
	size, known := e.store.sizes[e.hash]
	if !known {
		var err error
		if size, err = e.store.objects.size(e.hash); err != nil {
			return nil, err
		}
		e.store.sizes[e.hash] = size
	}
	return info{e, size}, nil
}

func (e *entry) children() ([]*entry, error) {
	if e.listed != nil || e.mode != filemode.Dir {
		return e.listed, nil
	}
	e.store.mu.Lock()
	defer e.store.mu.Unlock()
	children, known := e.store.trees[e.hash]
	if known {
		return children, nil
	}
	data, err := e.store.objects.readAs(plumbing.TreeObject, e.hash)
	if err != nil {
		return nil, err
	}
	var encoded plumbing.MemoryObject
	encoded.SetType(plumbing.TreeObject)
	_, _ = encoded.Write(data)
	var tree object.Tree
	if err := tree.Decode(&encoded); err != nil {
		return nil, fmt.Errorf("git object %s cannot be read: %w; check the repository with git fsck", e.hash, err)
	}
	for _, item := range tree.Entries {
		// Git would refuse to check out any other name.
		if validName(item.Name) && item.Name != "." && !strings.Contains(item.Name, "/") {
			children = append(children, &entry{store: e.store, name: item.Name, mode: item.Mode, hash: item.Hash})
		}
	}
	slices.SortStableFunc(children, byName)
	e.store.trees[e.hash] = children
	return children, nil
}

func byName[E fs.DirEntry](a, b E) int { return strings.Compare(a.Name(), b.Name()) }

func (e *entry) content() ([]byte, error) {
	e.store.mu.Lock()
	defer e.store.mu.Unlock()
	return e.store.objects.readAs(plumbing.BlobObject, e.hash)
}

// lookup returns the entry at a path below e.
func (e *entry) lookup(name string) (*entry, error) {
	if !validName(name) {
		return nil, fs.ErrInvalid
	}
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

// open opens a path below e.
func (e *entry) open(name string) (fs.File, error) {
	e, err := e.lookup(name)
	f := &file{entry: e}
	if err == nil {
		f.info, err = e.Info()
	}
	if err == nil {
		f.unlisted, err = e.children()
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return f, nil
}

// submodule returns the commit of the submodule at a path below e, if there is one.
func (e *entry) submodule(name string) string {
	if e, err := e.lookup(name); err == nil && e.mode == filemode.Submodule {
		return e.hash.String()
	}
	return ""
}

// info has no time, so that a scan goes by content.
type info struct {
	*entry
	size int64
}

func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.Type() | 0o444 }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }

// file is an open entry. Its content is fetched on the first Read, after the caller has
// had the chance to refuse its size.
type file struct {
	entry    *entry
	info     fs.FileInfo
	unread   *bytes.Reader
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
		f.unread = bytes.NewReader(content)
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

// refuseBomb fails if e names more paths than a walk takes, by holding the same few trees many
// times over. It counts each tree once. Trees that are merely large are left to the walk, whose
// ignore rules may cut them down.
func (e *entry) refuseBomb() error {
	const (
		plausibleRepeats = 16
		maxNesting       = 1024
		plenty           = 1 << 32 // where counts stop growing
	)
	type count struct{ folders, entries int64 }
	counts, stored := map[plumbing.Hash]count{}, int64(0)
	var measure func(e *entry, depth int) count
	measure = func(e *entry, depth int) count {
		total, known := counts[e.hash]
		if known && e.listed == nil || depth > maxNesting || stored > walk.MaxEntries {
			return total
		}
		children, _ := e.children() // the walk reports it
		total, stored = count{1, int64(len(children))}, stored+int64(len(children))
		for _, child := range children {
			if child.mode == filemode.Dir {
				c := measure(child, depth+1)
				total = count{min(total.folders+c.folders, plenty), min(total.entries+c.entries, plenty)}
			}
		}
		counts[e.hash] = total
		return total
	}
	total := measure(e, 0)
	if (total.folders > walk.MaxFolders || total.entries > walk.MaxEntries) && total.entries > plausibleRepeats*stored {
		return fmt.Errorf("its git tree repeats %d entries until it has over %d folders or %d files; open another revision, or a folder within it",
			stored, walk.MaxFolders, walk.MaxEntries)
	}
	return nil
}
