package source

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// checkout returns what git knows of a folder, or nil outside git.
func (g *gitFiles) checkout(dir string) *walk.Checkout {
	r, err := g.find(dir)
	if err != nil {
		return nil
	}
	index := sync.OnceValue(func() *tracked { return g.index(r) })
	c := &walk.Checkout{
		Prefix: r.prefix, GlobalExclude: g.globalExcludes(r), Exclude: g.read(r.common, "info/exclude"),
		Tracked:   func(path string) (bool, error) { return index().holds(path) },
		Sparse:    func(path string) []fs.DirEntry { return index().sparseEntries(path) },
		Submodule: func(path string) string { return g.submodule(r, index(), path) },
	}
	for depth := range r.prefix {
		c.Ignores = append(c.Ignores, g.read(filepath.Join(r.top, filepath.Join(r.prefix[:depth]...)), ".gitignore"))
	}
	return c
}

// SubmoduleCommit returns the commit at which the submodule in a folder stands: its HEAD if it is
// checked out, and else the one that the index or the revision records. It is empty if there is none.
func SubmoduleCommit(files walk.GitFS, dir string) string {
	c := files.Checkout(".")
	if c == nil || c.Submodule == nil {
		return ""
	}
	return c.Submodule(path.Join(strings.Join(c.Prefix, "/"), dir))
}

func (g *gitFiles) submodule(r repository, index *tracked, name string) string {
	i, found := index.search(name)
	if !found {
		return index.sparseSubmodule(name)
	} else if index.entries[i].mode != filemode.Submodule || !validName(name) {
		return ""
	}
	if dir := filepath.Join(r.top, filepath.FromSlash(name)); look(filepath.Join(dir, ".git")).exists {
		inner, err := g.find(dir)
		if err != nil {
			return ""
		}
		if head, _ := g.refs(inner).resolve("HEAD"); !head.IsZero() {
			return head.String()
		}
		return ""
	}
	return hex.EncodeToString([]byte(index.entries[i].id))
}

// tracked is what an index holds.
type tracked struct {
	probe   probe
	entries []indexEntry // sorted by path
	sparse  *entry       // the tree of those that are skipped; nil if none is
	err     error
}

func (t *tracked) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, indexEntry{path: path}, byPath)
}

// holds reports whether a path is a tracked file, or a folder that holds one.
func (t *tracked) holds(path string) (bool, error) {
	if _, isFile := t.search(path); isFile || t.skipped(path) != nil {
		return true, nil
	}
	i, _ := t.search(path + "/")
	return i < len(t.entries) && strings.HasPrefix(t.entries[i].path, path+"/"), t.err
}

func (g *gitFiles) index(r repository) *tracked {
	at := probed{path: filepath.Join(r.own, "index")}
	t := &tracked{probe: g.record(at)}
	g.mu.Lock()
	old := g.indexes[r.own]
	g.mu.Unlock()
	if old != nil && old.err == nil && old.probe.stillHolds(at) {
		return old
	}
	if t.probe.exists {
		t.entries, t.err = readIndex(r.own, g.format(r).hashSize)
		slices.SortStableFunc(t.entries, byPath)
	}
	if slices.ContainsFunc(t.entries, func(e indexEntry) bool { return e.skipped }) {
		t.sparse = sparseTree(t.entries, newStore(g.objects(r)))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.indexes[r.own] = t
	return t
}

func readIndex(gitDir string, hashSize int) ([]indexEntry, error) {
	read := func(name string) ([]indexEntry, []byte, error) {
		content, err := readWithin(gitDir, name, maxIndexSize)
		if err != nil {
			return nil, nil, err
		}
		return decodeIndex(content, hashSize)
	}
	own, link, err := read("index")
	if link == nil || !slices.ContainsFunc(link[:hashSize], func(b byte) bool { return b != 0 }) {
		return own, err
	}
	shared, _, err := read("sharedindex." + hex.EncodeToString(link[:hashSize]))
	entries, joinErr := joinSplit(shared, own, link[hashSize:])
	return entries, errors.Join(err, joinErr)
}
