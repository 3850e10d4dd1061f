package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// bounds holds the canonical allowed roots. With none, every path is allowed.
type bounds []string

func newBounds(roots []string) (bounds, error) {
	var b bounds
	for _, root := range roots {
		path, err := canonical(root)
		if err != nil {
			return nil, fmt.Errorf("allowed root %q cannot be used: %w; pass an existing folder to --root", root, err)
		}
		b = append(b, path)
	}
	return b, nil
}

func (b bounds) allows(path string) bool {
	return len(b) == 0 || slices.ContainsFunc(b, func(root string) bool { return holds(root, path) })
}

// holds reports whether path is folder, or lies within it.
func holds(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// canonical gives one spelling to each existing path.
func canonical(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if path, err = filepath.EvalSymlinks(path); err == nil && runtime.GOOS == "darwin" {
		path = asListed(path)
	}
	return path, err
}

// Resolve returns the absolute form, free of symbolic links, of an existing path
// within the allowed roots. A leading ~ is the home folder. A relative path starts
// at the allowed root if there is just one, and otherwise at the working directory.
// A credential file gives secret.ErrRefused.
func (r *Registry) Resolve(path string) (string, error) {
	full := filepath.FromSlash(path)
	if rest, ok := strings.CutPrefix(full, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			full = home + rest
		}
	}
	if !filepath.IsAbs(full) && len(r.bounds) == 1 {
		full = filepath.Join(r.bounds[0], full)
	}
	full, err := filepath.Abs(full)
	if err != nil {
		return "", fmt.Errorf("%q cannot be resolved: %w; pass an absolute path", path, err)
	}
	resolved, err := canonical(full)
	if err != nil {
		resolved = full // so that a refusal does not tell what exists outside the roots
	}
	switch {
	case !r.bounds.allows(resolved):
		return "", fmt.Errorf("%q is %w; pass a path within %s", path, ErrOutsideRoots, strings.Join(r.bounds, " or "))
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%q: %w; pass the absolute path of an existing one", full, fs.ErrNotExist)
	case err != nil:
		return "", fmt.Errorf("%q cannot be read: %w", path, err)
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() && !r.config.AllowSecretFiles && isSecret(secret.IsFile, full, resolved) {
		return "", secret.Refuse(path)
	}
	return resolved, nil
}

// isSecret judges a path both as it was asked for and as its links resolve.
func isSecret(byName func(path string) bool, asked, resolved string) bool {
	return byName(asked) || byName(resolved) || secret.InGitStore(resolved)
}

// AllowsSecretFiles returns Config.AllowSecretFiles.
func (r *Registry) AllowsSecretFiles() bool { return r != nil && r.config.AllowSecretFiles }

// AllowsSecretFiles returns Config.AllowSecretFiles of the session's registry.
func (s *Session) AllowsSecretFiles() bool { return s.registry.AllowsSecretFiles() }

func (o Options) frozen() bool { return o.Ref != "" || o.Snapshot != "" }

// check finds the faults in options that need no scan to be seen.
func (r *Registry) check(o Options) (workspaceKey, error) {
	switch {
	case o.Path == "":
		return workspaceKey{}, errors.New("the repository path is empty; pass the absolute path of its root folder")
	case isRemote(o.Path):
		return workspaceKey{}, errNotFolder
	case o.Ref != "" && o.Snapshot != "":
		return workspaceKey{}, fmt.Errorf("ref %q and snapshot %q name two states; pass one of them", o.Ref, o.Snapshot)
	case o.Rescan && o.Snapshot != "":
		return workspaceKey{}, fmt.Errorf("snapshot %q cannot be scanned again; leave out rescan or snapshot", o.Snapshot)
	}
	selection, err := parse.Select(o.Language)
	if err != nil {
		return workspaceKey{}, err
	}
	root, err := r.Resolve(o.Path)
	if err != nil {
		return workspaceKey{}, err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return workspaceKey{}, fmt.Errorf("%q is not a folder; pass the repository's root folder", root)
	}
	if !o.Force && tooBroad(root) {
		return workspaceKey{}, fmt.Errorf("%q is %w: it is the home folder, or lies above it; pass a project's folder, or set force", root, ErrTooBroad)
	}
	return workspaceKey{root: root, language: selection.String()}, nil
}

// TooBroad reports whether a folder is the home folder, or lies above it.
func TooBroad(folder string) bool {
	root, err := canonical(folder)
	return err == nil && tooBroad(root)
}

func tooBroad(root string) bool {
	if filepath.Dir(root) == root {
		return true
	}
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = canonical(home)
	}
	return err == nil && holds(root, home)
}
