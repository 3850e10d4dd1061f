package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const maxSymbolicRefs = 5 // in a row, as in git

var errReftable = errors.New("the repository keeps its branches and tags in the reftable format, which cannot be read; " +
	"pass a commit hash, or run git refs migrate --ref-format=files")

// refs reads the branches, tags and other references of a work tree.
type refs struct {
	repository
	reftable bool
	packed   func() ([]byte, error)
}

func (g *gitFiles) refs(r repository) refs {
	return refs{r, g.format(r).reftable, sync.OnceValues(func() ([]byte, error) { return readWithin(r.common, "packed-refs", maxIndexSize) })}
}

// search tries the full names that a short one may stand for, in git's order. It returns
// the zero hash if there is no such reference.
func (r refs) search(name string) (plumbing.Hash, error) {
	for _, rule := range plumbing.RefRevParseRules {
		if id, err := r.resolve(fmt.Sprintf(rule, name)); err != nil || !id.IsZero() {
			return id, err
		}
	}
	return plumbing.ZeroHash, nil
}

// resolve returns what a full name points at, or the zero hash.
func (r refs) resolve(name string) (plumbing.Hash, error) {
	if r.reftable {
		return plumbing.ZeroHash, errReftable
	}
	for range maxSymbolicRefs {
		value, err := r.value(name)
		target, symbolic := strings.CutPrefix(value, "ref:")
		if !symbolic {
			// FETCH_HEAD says more after its first hash.
			if words := strings.Fields(value); len(words) > 0 && plumbing.IsHash(words[0]) {
				return plumbing.NewHash(words[0]), nil
			}
			return plumbing.ZeroHash, err
		}
		name = strings.TrimSpace(target)
	}
	return plumbing.ZeroHash, nil
}

// value returns the text of a reference, or nothing.
func (r refs) value(name string) (string, error) {
	dir, rest := r.common, strings.TrimPrefix(name, "refs/")
	switch group, _, _ := strings.Cut(rest, "/"); {
	case !validName(name):
		return "", nil
	case rest == name && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "":
		return "", nil // a branch may be called config or shallow
	case rest == name, group == "bisect", group == "worktree", group == "rewritten":
		dir = r.own
	}
	content, err := readWithin(dir, name, maxGitFileSize)
	if err == nil {
		return string(content), nil
	}
	if !errors.Is(err, fs.ErrPermission) { // else it is absent, or a folder of other references
		if content, err = r.packed(); err == nil || errors.Is(err, fs.ErrNotExist) {
			for line := range strings.Lines(string(content)) {
				if id, packed, _ := strings.Cut(strings.TrimSpace(line), " "); packed == name {
					return id, nil
				}
			}
			return "", nil
		}
	}
	return "", fmt.Errorf("the reference %s cannot be read: %s", name, walk.Cause(err))
}
