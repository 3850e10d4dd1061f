package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Project is the folder within which the file tools read, and pictures are saved.
type Project struct {
	Root string // absolute, and free of symbolic links

	allowSecrets bool
}

// Use is what a Project is wanted for.
type Use int

// The uses.
const (
	ToRead Use = iota
	ToSave
)

// ProjectOptions are the places that a Project may come from.
type ProjectOptions struct {
	SessionID string // comes first; by default the client's newest, which comes after Root
	Root      string // the user's own choice
	Fallback  string // the last resort; by default the working directory
	Use       Use
}

// Project returns the repository of the session that is named, else the folder that the user
// chose, else the newest session's repository, else the first allowed root, else the fallback
// unless that is the home folder or above it.
func (r *Registry) Project(client Client, o ProjectOptions) (Project, error) {
	root, err := r.projectRoot(client, o)
	return Project{root, r.config.AllowSecretFiles}, err
}

func (r *Registry) projectRoot(client Client, o ProjectOptions) (string, error) {
	var open string
	var downloaded bool // from GitHub into the cache, which no root bounds
	if s, err := r.Get(client, o.SessionID); err == nil {
		open, downloaded = s.Info().Root, s.Info().URL != ""
	} else if o.SessionID != "" {
		return "", err
	}
	if downloaded && o.Use == ToSave {
		open = ""
	}
	switch {
	case o.Root != "":
		root, err := filepath.Abs(o.Root)
		if err == nil {
			root, err = r.Resolve(root)
		}
		switch {
		case err != nil:
			return "", fmt.Errorf("PROJECT_ROOT cannot be used: %w", err)
		case o.SessionID == "" || open == "":
			return root, nil
		case !holds(root, open) && !downloaded:
			return "", source.ErrOutside
		}
		return open, nil
	case open != "":
		return open, nil
	case len(r.bounds) > 0:
		return r.bounds[0], nil
	}
	root, err := r.Resolve(cmp.Or(o.Fallback, "."))
	if err == nil && tooBroad(root) {
		err = fmt.Errorf("there is no project root, since %q is the home folder or lies above it; call open_repository, or set PROJECT_ROOT", root)
	}
	return root, err
}

// File returns the name under Root, with slashes and free of symbolic links, of a file that
// need not exist. One that leads out of the project gives source.ErrOutside, and a credential
// file secret.ErrRefused.
func (p Project) File(path string) (string, error) { return p.name(path, secret.IsFile) }

// Folder is File for a folder.
func (p Project) Folder(path string) (string, error) { return p.name(path, secret.IsFolder) }

func (p Project) name(path string, byName func(path string) bool) (string, error) {
	asked := filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(asked) {
		asked = filepath.Join(p.Root, asked)
	}
	const mostLinks = 40
	asked = filepath.Clean(asked)
	full := destination(asked, mostLinks)
	if !holds(p.Root, full) {
		return "", source.ErrOutside
	}
	if !p.allowSecrets && isSecret(byName, asked, full) {
		return "", secret.Refuse(asked)
	}
	name, err := filepath.Rel(p.Root, full)
	return filepath.ToSlash(name), err
}

// destination follows the symbolic links of a path, even to where nothing is.
func destination(path string, links int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if filepath.Dir(path) == path {
		return path
	}
	parent := destination(filepath.Dir(path), links)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return destination(target, links/2) // halved, since each part of the target may be a link too
}

// Write replaces a file whole, making its folders, and returns its absolute path. It holds
// to Root even if a link appears after File has looked.
func (p Project) Write(path string, content []byte) (string, error) {
	name, err := p.File(path)
	if err != nil {
		return "", err
	}
	name = filepath.FromSlash(name)
	if err := writeUnder(p.Root, name, content); err != nil {
		return "", fmt.Errorf("%s cannot be saved: %s", filepath.Join(p.Root, name), walk.Cause(err))
	}
	return filepath.Join(p.Root, name), nil
}

func writeUnder(folder, name string, content []byte) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	aside := filepath.Join(filepath.Dir(name), "."+uuid.NewString())
	if err = root.WriteFile(aside, content, 0o644); err == nil {
		err = root.Rename(aside, name)
	}
	if err != nil {
		_ = root.Remove(aside)
	}
	return err
}
