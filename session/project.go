package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Project is the folder within which the file tools read, and pictures are saved.
type Project struct {
	Root string // absolute, and free of symbolic links
}

// ProjectOptions are the places that a Project may come from.
type ProjectOptions struct {
	Root      string // the user's own choice, which comes first
	SessionID string // by default the client's newest, if it has one
	Fallback  string // the last resort; by default the working directory
}

// Project returns the folder that the user chose, else the first allowed root, else the
// session's repository, else the fallback unless that is the home folder or above it.
func (r *Registry) Project(client Client, o ProjectOptions) (Project, error) {
	s, err := r.Get(client, o.SessionID)
	if err != nil && o.SessionID != "" {
		return Project{}, err
	}
	switch {
	case o.Root != "":
		root, err := filepath.Abs(o.Root)
		if err == nil {
			root, err = r.Resolve(root)
		}
		if err != nil {
			return Project{}, fmt.Errorf("PROJECT_ROOT cannot be used: %w", err)
		}
		return Project{root}, nil
	case len(r.bounds) > 0:
		return Project{r.bounds[0]}, nil
	case s != nil:
		return Project{s.Info().Root}, nil
	}
	root, err := r.Resolve(cmp.Or(o.Fallback, "."))
	if err == nil && tooBroad(root) {
		err = fmt.Errorf("there is no project root, since %q is the home folder or lies above it; call open_repository, or set PROJECT_ROOT", root)
	}
	return Project{root}, err
}

// Name returns the name under Root, with slashes and free of symbolic links, of a path that
// need not exist. One that leads out of the project gives source.ErrOutside.
func (p Project) Name(path string) (string, error) {
	full := filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if !filepath.IsAbs(full) {
		full = filepath.Join(p.Root, full)
	}
	const mostLinks = 40
	if full = destination(filepath.Clean(full), mostLinks); !holds(p.Root, full) {
		return "", source.ErrOutside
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
// to Root even if a link appears after Name has looked.
func (p Project) Write(path string, content []byte) (string, error) {
	name, err := p.Name(path)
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
