package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Options steer the making of an index. They are the same for each one of a repository.
type Options struct {
	Root         string // its absolute path, by which too a file may be secret
	AllowSecrets bool
}

// Update returns the index of fsys. Given an earlier one, it reads only the files within changes
// whose stamps differ. Whatever it is given, it lists the same files with the same words.
func Update(ctx context.Context, fsys walk.GitFS, options Options, previous *Index, changes *walk.Changes) (*Index, error) {
	if previous == nil {
		previous = new(Index)
	} else if changes.None() {
		return previous, nil
	}
	tree, err := walk.Walk(ctx, walk.ForSearch(fsys), options.filter, previous.tree, changes)
	if err != nil {
		return nil, err
	}
	found, left := tree.Files()
	x := &Index{tree: tree, found: make([]*file, len(found))}
	var doubtful []*file
	earlier := previous.found
	for i, w := range found {
		for len(earlier) > 0 && earlier[0].File != w && earlier[0].Path < w.Path {
			earlier = earlier[1:]
		}
		if len(earlier) > 0 && earlier[0].holdsFor(w) {
			x.found[i], earlier = earlier[0], earlier[1:]
		} else {
			x.found[i] = &file{File: w}
			doubtful = append(doubtful, x.found[i])
		}
	}
	err = each(ctx, len(doubtful), func(i int, room *scratch) error {
		doubtful[i].read(fsys, options, room)
		return nil
	})
	if err != nil {
		return nil, err
	}
	x.list(left, options.inGitStore(fsys, found))
	return x, nil
}

func (o Options) filter(path string) (wanted bool, reason string) {
	if !o.AllowSecrets && secret.IsFile(o.Root+"/"+path) {
		return false, Secret
	}
	return true, ""
}

// inGitStore returns a test of whether a name lies in a bare repository among some files.
func (o Options) inGitStore(fsys fs.FS, files []*walk.File) func(name string) bool {
	stores := map[string]bool{}
	for _, f := range files {
		if !o.AllowSecrets && strings.HasSuffix(f.Name, "HEAD") && secret.IsGitStore(fsys, path.Dir(f.Name)) {
			stores[path.Dir(f.Name)] = true
		}
	}
	return func(name string) bool {
		for len(stores) > 0 && name != "." && !stores[name] {
			name = path.Dir(name)
		}
		return stores[name]
	}
}

// holdsFor reports whether f is known, without reading, to be the file that a later walk found.
func (f *file) holdsFor(w *walk.File) bool {
	return f.reason != walk.Unreadable && (f.File == w || w.Stamp != ir.Stamp{} && *f.File == *w)
}

func (f *file) read(fsys fs.FS, options Options, room *scratch) {
	content, err := readText(fsys, f.File, room.buf)
	switch {
	case errors.Is(err, errBinary):
		f.reason = parse.Binary
		return
	case errors.Is(err, walk.ErrTooLarge):
		f.reason, f.detail = parse.TooLarge, fmt.Sprintf("over %d MiB", parse.SizeLimit(f.File)>>20)
		return
	case err != nil:
		f.reason, f.detail = walk.Unreadable, walk.Cause(err)
		return
	}
	room.buf, f.digest = content, xxh3.Hash(content)
	text, _ := walk.Text(content)
	if !options.AllowSecrets && secret.IsText(f.Path, text) {
		f.reason = Secret
		return
	}
	if f.words = room.tally.Set(text); parse.IsMinified(f.File, text) {
		f.reason = parse.Minified
	}
}

var errBinary = errors.New("binary")

// readText is walk.Read for a file that may be binary, of which it then reads only the start.
func readText(fsys fs.FS, w *walk.File, buf []byte) ([]byte, error) {
	f, err := fsys.Open(w.Name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	limit := parse.SizeLimit(w)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New(walk.Irregular)
	case info.Size() > limit && info.ModTime().IsZero(): // git gives the start of a file only by unpacking it all
		return nil, walk.ErrTooLarge
	}
	content := bytes.NewBuffer(buf[:0])
	n, err := content.ReadFrom(io.LimitReader(f, parse.HeadSize))
	switch {
	case err != nil:
		return nil, err
	case parse.IsBinary(w.Path, content.Bytes()):
		return nil, errBinary
	case info.Size() > limit:
		return nil, walk.ErrTooLarge
	case n == parse.HeadSize:
		content.Grow(int(info.Size()))
		if _, err = content.ReadFrom(io.LimitReader(f, limit+1-n)); int64(content.Len()) > limit {
			return nil, walk.ErrTooLarge
		}
	}
	return content.Bytes(), err
}
