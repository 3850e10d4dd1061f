package source

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Revision is a folder as one commit has it. Submodules are empty folders.
type Revision struct {
	Commit string // its full hash

	top  *entry
	bomb func() error
}

// OpenRevision returns the folder at root, as of ref. The folder may be any in a work tree, or
// a bare repository. Git data outside it is read only from folders that allowed accepts.
//
// A ref is a branch, a tag or a hash, then any of ~n and ^n. A...B is the merge base of two
// such, where an empty side is HEAD. The error may wrap ErrNotInGit or ErrNoRevision.
func OpenRevision(root, ref string, allowed func(path string) bool) (*Revision, error) {
	g := newGitFiles(allowed)
	place, err := g.locate(root)
	if err == nil {
		err = g.format(place).fault
	}
	if err != nil {
		return nil, fmt.Errorf("ref %q cannot be read in %s: %w; leave out ref to scan the files as they are", ref, root, err)
	}
	h := g.history(place)
	defer h.objects.close()
	commit, err := h.resolve(ref)
	if err != nil {
		return nil, fmt.Errorf("ref %q names no single commit in %s: %w", ref, root, err)
	}
	top, err := (&entry{store: newStore(h.objects), name: ".", mode: filemode.Dir, hash: commit.tree}).lookup(place.folder())
	if errors.Is(err, fs.ErrNotExist) || err == nil && !top.IsDir() {
		return nil, fmt.Errorf("ref %q has no folder %s; pass a revision that has it, or open %s", ref, place.folder(), place.top)
	} else if err == nil {
		_, err = top.children()
	}
	if err != nil {
		return nil, fmt.Errorf("ref %q cannot be read in %s: %w", ref, root, err)
	}
	return &Revision{Commit: commit.id.String(), top: top, bomb: sync.OnceValue(top.refuseBomb)}, nil
}

// Close releases open pack files. The revision opens them again if it is used later.
func (r *Revision) Close() { r.top.store.close() }

// Checkout implements walk.GitFS: everything in a revision is tracked.
func (r *Revision) Checkout(string) *walk.Checkout {
	return &walk.Checkout{Tracked: func(string) (bool, error) { return true, nil }, Submodule: r.top.submodule}
}

// Open implements fs.FS. The root cannot be opened if no walk from it would end within bounds.
func (r *Revision) Open(name string) (fs.File, error) {
	if name == "." && r.bomb() != nil {
		return nil, fmt.Errorf("commit %.12s cannot be scanned: %w", r.Commit, r.bomb())
	}
	return r.top.open(name)
}
