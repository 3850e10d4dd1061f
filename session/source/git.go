package source

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const (
	maxGitFileSize = 4 << 20
	maxIndexSize   = 1 << 30
)

// gitFiles reads git's own files, which no watch covers, and can tell whether any that
// it read, or looked for, has changed.
type gitFiles struct {
	allowed func(path string) bool

	mu      sync.Mutex
	probes  map[string]probe
	indexes map[string]*tracked // by git folder
}

// probe is what was seen at a path.
type probe struct {
	exists, isDir bool
	stamp         ir.Stamp // of a file
}

func look(path string) probe {
	now := time.Now()
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return probe{}
	case info.IsDir():
		return probe{exists: true, isDir: true}
	}
	return probe{exists: true, stamp: walk.StampOf(info, now)}
}

func (p probe) stillHolds(path string) bool {
	return (!p.exists || p.isDir || p.stamp != ir.Stamp{}) && look(path) == p
}

func newGitFiles(allowed func(string) bool) *gitFiles {
	return &gitFiles{allowed: allowed, probes: map[string]probe{}, indexes: map[string]*tracked{}}
}

func (g *gitFiles) changed() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for path, p := range g.probes {
		if !p.stillHolds(path) {
			return true
		}
	}
	return false
}

func (g *gitFiles) forget() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.probes)
}

func (g *gitFiles) probe(path string) probe {
	p := look(path)
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, seen := g.probes[path]; !seen {
		g.probes[path] = p
	}
	return p
}

// read returns a small file within dir, or nil.
func (g *gitFiles) read(dir, name string) []byte {
	if p := g.probe(filepath.Join(dir, name)); !p.exists || p.isDir {
		return nil
	}
	content, _ := readWithin(dir, name, maxGitFileSize)
	return content
}

func readWithin(dir, name string, limit int64) ([]byte, error) {
	files, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return walk.Read(files, name, limit, nil)
}

// repository is where a work tree keeps its git data.
type repository struct {
	top    string   // of the work tree
	prefix []string // from there to the folder that was asked about
	own    string   // the git folder of this work tree
	common string   // the one that it shares with the repository's other work trees
}

var (
	errNoRepository = errors.New("it is not in a git repository")
	errOutOfBounds  = errors.New("its git data, if it has any, lies outside the allowed roots")
	errForeignGit   = errors.New("its .git leads to a repository that does not know it as a worktree or a submodule")
)

// find returns the repository whose work tree holds dir.
func (g *gitFiles) find(dir string) (repository, error) {
	for r := (repository{top: dir}); ; r.top = filepath.Dir(r.top) {
		if !g.allowed(r.top) {
			return r, errOutOfBounds
		}
		r.own = filepath.Join(r.top, ".git")
		if p := g.probe(r.own); p.isDir {
			r.common = r.own
			return r, nil
		} else if p.exists {
			return g.follow(r)
		}
		if filepath.Dir(r.top) == r.top {
			return r, errNoRepository
		}
		r.prefix = slices.Insert(r.prefix, 0, filepath.Base(r.top))
	}
}

// follow reads a .git that is a file. Anyone can ship one that names some other
// repository on this machine, so the folder that it names must point back.
func (g *gitFiles) follow(r repository) (repository, error) {
	link, ok := bytes.CutPrefix(g.read(r.top, ".git"), []byte("gitdir:"))
	if r.own = resolve(r.top, link); !ok || r.own == "" {
		return r, errForeignGit
	}
	if !g.allowed(r.own) {
		return r, errOutOfBounds
	}
	if resolve(r.own, g.read(r.own, "gitdir")) == filepath.Join(r.top, ".git") {
		r.common = resolve(r.own, g.read(r.own, "commondir"))
		if r.common == "" || filepath.Join(r.common, "worktrees") != filepath.Dir(r.own) {
			return r, errForeignGit
		}
		if !g.allowed(r.common) {
			return r, errOutOfBounds
		}
		return r, nil
	}
	var settings config.Config
	err := config.NewDecoder(bytes.NewReader(g.read(r.own, "config"))).Decode(&settings)
	if err != nil || resolve(r.own, []byte(settings.Section("core").Option("worktree"))) != r.top {
		return r, errForeignGit
	}
	r.common = r.own
	return r, nil
}

// resolve returns the real path that a git file in dir names, or nothing.
func resolve(dir string, content []byte) string {
	path := filepath.FromSlash(strings.TrimSpace(string(content)))
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	real, _ := filepath.EvalSymlinks(path)
	return real
}

func (g *gitFiles) checkout(dir string) *walk.Checkout {
	r, err := g.find(dir)
	if err != nil {
		return nil
	}
	c := &walk.Checkout{Prefix: r.prefix, Exclude: g.read(r.common, "info/exclude")}
	for depth := range r.prefix {
		c.Ignores = append(c.Ignores, g.read(filepath.Join(r.top, filepath.Join(r.prefix[:depth]...)), ".gitignore"))
	}
	load := sync.OnceValue(func() *tracked { return g.index(r.own) })
	c.Tracked = func(path string) (bool, error) { return load().holds(path) }
	return c
}

// tracked is the paths in an index.
type tracked struct {
	probe probe
	paths []string // sorted
	err   error
}

func (t *tracked) holds(path string) (bool, error) {
	if _, isFile := slices.BinarySearch(t.paths, path); isFile {
		return true, nil
	}
	i, _ := slices.BinarySearch(t.paths, path+"/")
	return i < len(t.paths) && strings.HasPrefix(t.paths[i], path+"/"), t.err
}

func (g *gitFiles) index(gitDir string) *tracked {
	t := &tracked{probe: g.probe(filepath.Join(gitDir, "index"))}
	g.mu.Lock()
	old := g.indexes[gitDir]
	g.mu.Unlock()
	if old != nil && old.err == nil && old.probe.stillHolds(filepath.Join(gitDir, "index")) {
		return old
	}
	if t.probe.exists && t.add(gitDir, "index") {
		shared, _ := fs.Glob(os.DirFS(gitDir), "sharedindex.*")
		for _, name := range shared {
			t.add(gitDir, name)
		}
	}
	slices.Sort(t.paths)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.indexes[gitDir] = t
	return t
}

// add reads one index file, and reports whether it is split.
func (t *tracked) add(gitDir, name string) (split bool) {
	var paths []string
	content, err := readWithin(gitDir, name, maxIndexSize)
	if err == nil {
		paths, split, err = indexPaths(content)
	}
	t.paths, t.err = append(t.paths, paths...), errors.Join(t.err, err)
	return split
}
