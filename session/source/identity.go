package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// onDisk returns the folder that holds the files of a work tree, and its git data.
func onDisk(files walk.GitFS) (string, *gitFiles) {
	switch f := files.(type) {
	case *scanned:
		return f.folder.path, f.folder.git
	case *Whole:
		return f.path, f.git
	}
	return "", nil
}

// stored returns git's entry for a name, or nil if it is to be sought on disk.
func stored(files walk.GitFS, name string) (*entry, error) {
	switch f := files.(type) {
	case *Revision:
		return f.top.lookup(name)
	case *Whole:
		if !look(filepath.Join(f.path, filepath.FromSlash(name))).exists {
			return f.absent.lookup(name)
		}
	}
	return nil, nil
}

// LinkTarget returns what a symbolic link says, without following it.
func LinkTarget(files walk.GitFS, name string) (string, error) {
	e, err := stored(files, name)
	if err != nil {
		return "", err
	}
	if e != nil {
		if e.Type() != fs.ModeSymlink {
			return "", fs.ErrInvalid
		}
		target, err := e.content()
		return string(target), err
	}
	dir, _ := onDisk(files)
	folder, err := Open(dir)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	target, err := folder.root.Readlink(filepath.FromSlash(name))
	return filepath.ToSlash(target), err
}

// ObjectID returns the id that git has, or would have, for a file or a symbolic link. A revision
// gives it without reading the object, which it need not even hold, and also for a folder.
func ObjectID(files walk.GitFS, name string) (string, error) {
	e, err := stored(files, name)
	if err != nil {
		return "", err
	} else if e != nil {
		return e.hash.String(), nil
	}
	if dir, _ := onDisk(files); isLink(filepath.Join(dir, filepath.FromSlash(name))) {
		target, err := LinkTarget(files, name)
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(target)).String(), err
	}
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, fs.ErrInvalid)
	}
	hasher := plumbing.NewHasher(plumbing.BlobObject, info.Size())
	_, err = io.Copy(hasher, file)
	return hasher.Sum().String(), err
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// OpenSubmodule returns a submodule that is checked out in a work tree, as its HEAD has it.
func OpenSubmodule(files walk.GitFS, dir string) (*Revision, error) {
	root, git := onDisk(files)
	if git == nil {
		return nil, fs.ErrNotExist
	}
	return OpenRevision(filepath.Join(root, filepath.FromSlash(dir)), "HEAD", git.allowed)
}
