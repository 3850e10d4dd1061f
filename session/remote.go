package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// Downloading is the phase before those of a scan, in which a repository comes from GitHub.
const Downloading parse.Phase = "downloading"

// remote is a commit on GitHub. Its session is a live one of a folder in the cache, which
// nothing edits; so it has snapshots like any other, and the notes of its repository.
type remote struct {
	github *source.GitHub
	commit source.GitHubCommit
	url    string
}

var errNotFolder = errors.New("this takes a folder, not an address; clone the repository, or use open_repository, scan or call")

// isRemote reports whether a repository's path is meant as an address.
func isRemote(path string) bool {
	path = strings.TrimSpace(path)
	return strings.Contains(path, "://") || strings.HasPrefix(path, "git@")
}

// locate finds the commit that options name on GitHub, and turns them into those of its folder.
func (r *Registry) locate(ctx context.Context, o *Options) (workspaceKey, error) {
	selection, err := parse.Select(o.Language)
	switch {
	case err != nil:
		return workspaceKey{}, err
	case o.GitHub == nil:
		return workspaceKey{}, errNotFolder
	case o.Snapshot != "":
		return workspaceKey{}, fmt.Errorf("snapshot %q cannot be used with a GitHub URL; pass the commit as ref", o.Snapshot)
	}
	github, err := o.GitHub()
	if err != nil {
		return workspaceKey{}, err
	}
	repo, err := github.Parse(o.Path)
	if err != nil { // the address is not echoed, since it may hold a credential
		return workspaceKey{}, fmt.Errorf("%w; pass https://github.com/OWNER/REPO with any branch as ref, or the path of a clone", err)
	}
	downloads, err := r.downloads()
	if err != nil {
		return workspaceKey{}, fmt.Errorf("there is no cache folder to keep %s in: %w; set XDG_CACHE_HOME, or open a clone", repo, err)
	}
	folder := filepath.Join(downloads, strings.ToLower(filepath.Join(strings.ReplaceAll(github.Host(), ":", "_"), repo.Owner, repo.Name)))
	commit := source.GitHubCommit{Repository: repo, Ref: o.Ref, SHA: o.Ref}
	if !isCommitHash(o.Ref) || !exists(filepath.Join(folder, o.Ref)) {
		if commit, err = github.Resolve(ctx, repo, o.Ref); err != nil {
			return workspaceKey{}, err
		}
	}
	if !isCommitHash(commit.SHA) {
		return workspaceKey{}, fmt.Errorf("%s gave %.80q as the commit of %s; check GITHUB_API_URL", github.Host(), commit.SHA, commit.Ref)
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(o.Path), "https://"), "/")
	o.remote, o.Ref = &remote{github, commit, "https://" + strings.TrimPrefix(strings.ToLower(host), "www.") + "/" + repo.String()}, ""
	return workspaceKey{root: filepath.Join(folder, commit.SHA), language: selection.String()}, nil
}

func isCommitHash(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// downloads returns the folder in which commits are kept, as HOST/OWNER/REPO/HASH.
func (c Config) downloads() (string, error) {
	if c.CacheDir != "" {
		return filepath.Join(c.CacheDir, "github"), nil
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "trailmark", "github"), err
}

// downloads makes that folder, and returns its canonical path.
func (r *Registry) downloads() (string, error) {
	folder, err := r.config.downloads()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	return canonical(folder)
}

// addressOf returns HOST/OWNER/REPO if a root is a download, whether it was asked for by URL or by path.
func (c Config) addressOf(root string) string {
	if !isCommitHash(filepath.Base(root)) {
		return ""
	}
	folder, err := c.downloads()
	if err == nil {
		folder, err = canonical(folder)
	}
	if err != nil || folder != filepath.Join(root, "../../../..") {
		return ""
	}
	return filepath.ToSlash(filepath.Dir(root)[len(folder)+1:])
}

// fetch fills the folder of a download, unless an earlier session has, and learns what it lacks.
func (w *workspace) fetch(ctx context.Context, from *remote) (err error) {
	if from == nil {
		return nil
	}
	var unpacked source.Unpacked
	if os.Chtimes(w.root, time.Now(), time.Now()) != nil {
		w.set(Progress{Phase: Downloading})
		pruneDownloads(filepath.Join(w.root, "../../../.."), time.Now())
		if err := os.MkdirAll(filepath.Dir(w.root), 0o700); err != nil {
			return err
		}
		if unpacked, err = from.github.Download(ctx, from.commit, w.root); err != nil {
			return err
		}
	}
	w.lacking = newLacking(from.github.Survey(ctx, from.commit, w.root, unpacked), w.language)
	return nil
}

// pruneDownloads keeps the commits opened in the last day, the newest few of the last month,
// and those with a saved snapshot. What a killed process left half unpacked ages in the same way.
func pruneDownloads(downloads string, now time.Time) {
	const newest, day = 20, 24 * time.Hour
	root, err := os.OpenRoot(downloads)
	if err != nil {
		return
	}
	defer root.Close()
	names, _ := fs.Glob(root.FS(), "*/*/*/*") // the pattern is sound
	ages := map[string]time.Duration{}
	for _, name := range names {
		if info, err := root.Lstat(name); err == nil {
			ages[name] = now.Sub(info.ModTime())
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(ages[a], ages[b]) })
	for i, name := range names {
		if old := ages[name] > 30*day || i >= newest && ages[name] > day; old && !snapshot.HoldsSaved(filepath.Join(downloads, name)) {
			// It goes aside first, so that a part of it is never taken for the whole.
			if aside := name + ".old"; root.Rename(name, aside) == nil {
				_ = root.RemoveAll(aside) // the next download tries again
			}
		}
	}
}
