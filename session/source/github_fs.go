package source

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Files returns the tree of a commit. It asks GitHub for what is opened, within ctx.
// Submodules are empty folders. Contents are read by ref, so those of a branch that moves
// may be newer than the listing.
func (g *GitHub) Files(ctx context.Context, commit GitHubCommit) fs.FS {
	top := &remoteEntry{path: ".", mode: fs.ModeDir, sha: commit.tree}
	return &remoteFS{github: g, ctx: ctx, commit: commit, entries: map[string]*remoteEntry{".": top}}
}

type remoteFS struct {
	github *GitHub
	ctx    context.Context // fs.FS has no other way to be given one
	commit GitHubCommit

	mu      sync.Mutex
	entries map[string]*remoteEntry
}

// remoteEntry is its own fs.FileInfo.
type remoteEntry struct {
	path, sha string
	mode      fs.FileMode
	size      int64
	listed    bool
	children  []fs.DirEntry
}

func (e *remoteEntry) Name() string       { return path.Base(e.path) }
func (e *remoteEntry) Size() int64        { return e.size }
func (e *remoteEntry) Mode() fs.FileMode  { return e.mode | 0o444 }
func (e *remoteEntry) IsDir() bool        { return e.mode.IsDir() }
func (e *remoteEntry) ModTime() time.Time { return time.Time{} }
func (e *remoteEntry) Sys() any           { return nil }

func (r *remoteFS) Open(name string) (fs.File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e, err := r.lookup(name)
	if err == nil {
		err = r.list(e)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	unlisted := slices.SortedFunc(slices.Values(e.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return &remoteFile{fsys: r, entry: e, unlisted: unlisted}, nil
}

// Lstat implements fs.ReadLinkFS. Open follows no link either.
func (r *remoteFS) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(r, name) }

// ReadLink implements fs.ReadLinkFS. It asks for the blob, since contents would give the target's text.
func (r *remoteFS) ReadLink(name string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e, err := r.lookup(name)
	if err == nil && e.mode != fs.ModeSymlink {
		err = fs.ErrInvalid
	}
	var target []byte
	if err == nil {
		target, err = r.github.get(r.ctx, r.commit.Repository.target()+"/git/blobs/"+url.PathEscape(e.sha), acceptRaw)
	}
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return string(target), nil
}

func (r *remoteFS) lookup(name string) (*remoteEntry, error) {
	if !validName(name) {
		return nil, fs.ErrInvalid
	}
	if r.entries[name] == nil {
		parent, err := r.lookup(path.Dir(name))
		if err == nil {
			err = r.list(parent)
		}
		if err != nil {
			return nil, err
		}
	}
	if e := r.entries[name]; e != nil {
		return e, nil
	}
	return nil, fs.ErrNotExist
}

type treeReply struct {
	Truncated bool
	Tree      []struct {
		Path, Mode, Type, SHA string
		Size                  int64
	}
}

// list reads all below a folder at once or, if GitHub cuts that short, just the folder itself.
func (r *remoteFS) list(dir *remoteEntry) error {
	if dir.listed || !dir.IsDir() {
		return nil
	}
	target := r.commit.Repository.target() + "/git/trees/" + url.PathEscape(dir.sha)
	reply, err := getJSON[treeReply](r.ctx, r.github, target+"?recursive=1")
	whole := !reply.Truncated
	if err == nil && !whole {
		if reply, err = getJSON[treeReply](r.ctx, r.github, target); reply.Truncated {
			err = fmt.Errorf("%s has more entries than GitHub will list; clone the repository", dir.path)
		}
	}
	if err != nil {
		return err
	}
	dir.listed = true
	for _, item := range reply.Tree {
		if !validName(item.Path) || item.Path == "." {
			continue
		}
		switch e := r.enter(path.Join(dir.path, item.Path)); {
		case item.Type != "blob":
			e.sha, e.listed = item.SHA, whole || item.Type != "tree"
		case item.Mode == "120000":
			e.mode, e.size, e.sha = fs.ModeSymlink, item.Size, item.SHA
		default:
			e.mode, e.size = 0, item.Size
		}
	}
	return nil
}

// enter returns the entry at name. It and the folders above it are added, as folders, if they are new.
func (r *remoteFS) enter(name string) *remoteEntry {
	e := r.entries[name]
	if e == nil {
		e = &remoteEntry{path: name, mode: fs.ModeDir, listed: true}
		parent := r.enter(path.Dir(name))
		r.entries[name], parent.children = e, append(parent.children, fs.FileInfoToDirEntry(e))
	}
	return e
}

// remoteFile fetches its content on the first Read.
type remoteFile struct {
	fsys     *remoteFS
	entry    *remoteEntry
	unread   *bytes.Reader
	unlisted []fs.DirEntry
}

func (f *remoteFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *remoteFile) Close() error               { return nil }

func (f *remoteFile) Read(buf []byte) (int, error) {
	if f.unread == nil {
		content, err := f.fsys.content(f.entry)
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: f.entry.path, Err: err}
		}
		f.unread = bytes.NewReader(content)
	}
	return f.unread.Read(buf)
}

func (r *remoteFS) content(e *remoteEntry) ([]byte, error) {
	switch {
	case e.IsDir():
		return nil, fs.ErrInvalid
	case e.size > largestReply:
		return nil, fmt.Errorf("GitHub serves no file over %d MB; clone the repository", largestReply>>20)
	}
	target := r.commit.Repository.target() + "/contents/" + escapePath(e.path) + "?ref=" + url.QueryEscape(r.commit.Ref)
	content, err := r.github.get(r.ctx, target, acceptRaw)
	if statusOf(err) == http.StatusNotFound {
		err = fs.ErrNotExist
	}
	return content, err
}

func (f *remoteFile) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.entry.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.entry.path, Err: fs.ErrInvalid}
	case n > 0 && len(f.unlisted) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unlisted):
		n = len(f.unlisted)
	}
	entries := f.unlisted[:n:n]
	f.unlisted = f.unlisted[n:]
	return entries, nil
}
