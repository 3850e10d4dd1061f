package source

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// repository is where a work tree keeps its git data.
type repository struct {
	top    string   // of the work tree
	prefix []string // from there to the folder that was asked about
	own    string   // the git folder of this work tree
	common string   // the one that it shares with the repository's other work trees
}

// folder returns the path, from the top, of the folder that was asked about.
func (r repository) folder() string { return path.Join(".", strings.Join(r.prefix, "/")) }

// ErrNotInGit says that a folder has no git data, or none that may be read.
var ErrNotInGit = errors.New("it is not in a git repository")

var (
	errOutOfBounds = fmt.Errorf("%w whose data lies within the allowed roots", ErrNotInGit)
	errForeignGit  = errors.New("its .git leads to a repository that is gone, or that belongs to another folder (git worktree repair mends one that was moved)")
)

// locate returns the bare repository at dir, or else the one whose work tree holds it.
func (g *gitFiles) locate(dir string) (repository, error) {
	if !look(filepath.Join(dir, ".git")).exists && g.isGitFolder(dir) {
		return repository{top: dir, own: dir, common: dir}, nil
	}
	return g.find(dir)
}

func (g *gitFiles) isGitFolder(dir string) bool {
	return g.read(dir, "HEAD") != nil && g.probe(filepath.Join(dir, "objects")).exists && g.probe(filepath.Join(dir, "refs")).exists
}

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
			return r, ErrNotInGit
		}
		r.prefix = slices.Insert(r.prefix, 0, filepath.Base(r.top))
	}
}

// follow reads a .git that is a file or a symbolic link. Anyone can ship one that names some
// other repository on this machine, so the folder that it names must belong to this work tree.
func (g *gitFiles) follow(r repository) (repository, error) {
	link, isFile := strings.CutPrefix(string(g.read(r.top, ".git")), "gitdir:")
	if !isFile {
		link = ".git"
	}
	if r.own = resolve(r.top, link); r.own == "" {
		return r, errForeignGit
	}
	if !g.allowed(r.own) {
		return r, errOutOfBounds
	}
	if back := strings.TrimSpace(string(g.read(r.own, "gitdir"))); back != "" && resolve(r.own, back) == filepath.Join(r.top, ".git") {
		r.common = resolve(r.own, string(g.read(r.own, "commondir")))
		if r.common == "" || filepath.Join(r.common, "worktrees") != filepath.Dir(r.own) {
			return r, errForeignGit
		}
		if !g.allowed(r.common) {
			return r, errOutOfBounds
		}
		return r, nil
	}
	if r.common = r.own; !g.isGitFolder(r.own) || !g.belongs(r) {
		return r, errForeignGit
	}
	return r, nil
}

// belongs reports whether a git folder, which is not that of a linked worktree, is the work tree's.
func (g *gitFiles) belongs(r repository) bool {
	switch format := g.format(r); {
	case strings.HasPrefix(r.own, r.top+string(filepath.Separator)):
		return true
	case format.workTree != "": // as a submodule's has
		return resolve(r.own, format.workTree) == r.top
	case format.bare || filepath.Base(r.own) == ".git":
		return false
	}
	// One made by --separate-git-dir records no way back, so it must track something that is here.
	return slices.ContainsFunc(g.index(r).entries, func(e indexEntry) bool {
		return validName(e.path) && look(filepath.Join(r.top, filepath.FromSlash(e.path))).exists
	})
}

// format is how a repository is stored, as its own config says.
type format struct {
	hashSize                int
	bare, reftable, partial bool
	perWorktree             bool   // it has a config.worktree
	workTree                string // if it names one
	fault                   error  // why none of its objects can be read
}

func (g *gitFiles) format(r repository) format {
	f := format{hashSize: 20}
	settings := parseConfig(g.read(r.common, "config"))
	if r.own == r.common { // a sparse checkout moves core.worktree there
		settings = append(settings, parseConfig(g.read(r.own, "config.worktree"))...)
	}
	for _, s := range settings {
		switch {
		case s.key == "core.bare":
			f.bare = isTrue(s.value)
		case s.key == "core.worktree":
			f.workTree = s.value
		case s.key == "core.repositoryformatversion" && s.value != "0" && s.value != "1":
			f.fault = fmt.Errorf("its format is version %.8q, and only 0 and 1 can be read", s.value)
		case s.key == "extensions.objectformat" && !strings.EqualFold(s.value, "sha1"):
			f.hashSize, f.fault = 32, errSHA256
		case s.key == "extensions.refstorage":
			f.reftable = strings.HasPrefix(s.value, "reftable")
		case s.key == "extensions.worktreeconfig":
			f.perWorktree = isTrue(s.value)
		case s.key == "extensions.partialclone", s.is("remote", "promisor") && isTrue(s.value):
			f.partial = true
		}
	}
	return f
}
