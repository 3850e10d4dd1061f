package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/trailmark-mcp/trailmark/snapshot"
)

// Identify says which git repository a folder is part of, if any. A folder of which the
// repository tracks nothing is no part of it, as with a project below a home folder in git.
//
// It looks beyond the allowed roots, lest a server and a shell disagree on whose notes a
// folder has. Nothing that it reads there is shown, and nothing there is written.
func Identify(root string, allowed func(path string) bool) snapshot.Identity {
	g := newGitFiles(func(string) bool { return true })
	r, err := g.find(root)
	if err != nil || !g.isSurelyOf(r) {
		return snapshot.Identity{}
	}
	prefix := path.Join(r.prefix...)
	if prefix != "" {
		if tracked, err := g.index(r).holds(prefix); !tracked && err == nil {
			return snapshot.Identity{}
		}
	}
	id := snapshot.Identity{
		GitDir: r.common, Origin: originIn(g.read(r.common, "config")), Prefix: prefix, Tree: r.worktreeName(),
		Worktrees: map[string]string{r.top: r.worktreeName()}, Confined: !allowed(r.common),
	}
	tops := []string{filepath.Dir(r.common)}
	for _, name := range listWithin(r.common, "worktrees") {
		own := filepath.Join(r.common, "worktrees", name)
		if link := resolve(own, string(g.read(own, "gitdir"))); link != "" {
			tops = append(tops, filepath.Dir(link))
		}
	}
	for _, top := range tops {
		// A repository can name any folder as its work tree, so the folder must agree.
		if other, err := g.find(top); err == nil && other.top == top && other.common == r.common {
			id.Worktrees[top] = other.worktreeName()
		}
	}
	return id
}

// isSurelyOf reports whether a git folder lies in its work tree or names it. One made by
// --separate-git-dir does neither, so any folder could lay claim to it.
func (g *gitFiles) isSurelyOf(r repository) bool {
	return r.own != r.common || strings.HasPrefix(r.own, r.top+string(filepath.Separator)) || g.format(r).workTree != ""
}

// worktreeName returns git's name for a linked work tree, and nothing for the main one.
func (r repository) worktreeName() string {
	if r.own == r.common {
		return ""
	}
	return filepath.Base(r.own)
}

// originIn returns the host and path of the remote called origin, whatever its protocol.
func originIn(settings []byte) string {
	all := parseConfig(settings)
	i := slices.IndexFunc(all, func(s setting) bool { return s.key == "remote.origin.url" && s.value != "" })
	if i < 0 {
		return ""
	}
	at, err := transport.NewEndpoint(all[i].value)
	if err != nil {
		return ""
	}
	name, _, _ := strings.Cut(at.Path, "?")
	return path.Join(strings.ToLower(at.Host), strings.TrimSuffix(path.Clean("/"+name), ".git"))
}
