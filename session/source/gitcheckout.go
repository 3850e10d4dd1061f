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
	probe    probe
	hashSize int
	entries  []indexEntry // sorted by path
	sparse   *entry       // the tree of those that are skipped; nil if none is
	err      error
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
	g.mu.Lock()
	old := g.indexes[r.own]
	_, oldIsUsed := g.probes[at]
	g.mu.Unlock()
	t := &tracked{probe: g.record(at)}
	if old != nil && old.err == nil && old.probe.stillHolds(at) {
		return old
	}
	if t.probe.exists {
		t.read(r.own, g.format(r).hashSize)
	}
	if slices.ContainsFunc(t.entries, func(e indexEntry) bool { return e.skipped }) {
		t.sparse = sparseTree(t.entries, newStore(g.objects(r)))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.indexes[r.own], g.mixed = t, g.mixed || oldIsUsed && old != nil && !t.tracksAs(old)
	return t
}

func (t *tracked) read(gitDir string, hashSize int) {
	t.hashSize = hashSize
	t.entries, t.err = readIndex(gitDir, hashSize)
	slices.SortStableFunc(t.entries, byPath)
}

// tracksAs reports whether t surely tells a walk the same as other. The content of files does not count.
func (t *tracked) tracksAs(other *tracked) bool {
	return t.err == nil && other.err == nil && slices.EqualFunc(t.entries, other.entries, func(a, b indexEntry) bool {
		return a.path == b.path && a.mode == b.mode && !a.skipped && !b.skipped && (a.mode != filemode.Submodule || a.id == b.id)
	})
}

// renewIndex reports whether a probe is of an index that tracks what it did, as after git status
// or a commit of edits, and if so takes it anew. The caller holds the lock.
func (g *gitFiles) renewIndex(at probed) bool {
	gitDir := filepath.Dir(at.path)
	old := g.indexes[gitDir]
	if old == nil || !old.probe.exists || at != (probed{path: filepath.Join(gitDir, "index")}) {
		return false
	}
	t := &tracked{probe: at.look()}
	if t.read(gitDir, old.hashSize); !t.tracksAs(old) {
		return false
	}
	t.entries = old.entries // which earlier walks hold too
	g.indexes[gitDir], g.probes[at] = t, t.probe
	return true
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
