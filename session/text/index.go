// Package text lists the text files of a repository, and knows which may spell a name.
//
// They are what git grep would search: files of any type, hidden or not, that git does not ignore
// and that are neither binary nor symbolic links. Those that are left out all the same are reported.
//
// An index keeps no text. It has the digest of each file and the set of its words, so a reader
// opens only the files that matter, and learns if one has changed since.
package text

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// Secret is the reason for which a credential file is left out. Other reasons are those of a scan.
const Secret = "may hold secrets"

// Index is the text files of a repository at one moment. It never changes, and what its methods return is shared.
type Index struct {
	tree  *walk.Tree
	found []*file // all that the walk gave, sorted by path

	// Of the text files:
	files []*file
	paths []string
	sets  []words.Set

	skipped []omission // sorted by path
}

// file is what was made of one that a walk found.
type file struct {
	*walk.File
	digest         uint64
	words          words.Set // nil unless it is text, and no secret
	reason, detail string    // why it is left out, if it is
}

type omission struct {
	graph.Omission
	words words.Set // nil if they are not known
}

// Paths returns those of the text files, sorted.
func (x *Index) Paths() []string { return x.paths }

// Has reports whether a path is among them.
func (x *Index) Has(path string) bool {
	_, found := slices.BinarySearch(x.paths, path)
	return found
}

// Digest returns a hash of the content of a text file, or zero if there is none at that path.
func (x *Index) Digest(path string) uint64 {
	if i, found := slices.BinarySearch(x.paths, path); found {
		return x.files[i].digest
	}
	return 0
}

// Spelling returns the sorted paths of the files that spell a name, and of a few that do not.
func (x *Index) Spelling(name words.Key) (paths []string) {
	for i, set := range x.sets {
		if set.MaySpell(name) {
			paths = append(paths, x.paths[i])
		}
	}
	return paths
}

// Skipped returns what git grep would search, and the index lacks, but for files that are known
// not to spell a name. The zero key keeps them all. The path of a folder ends in a slash.
func (x *Index) Skipped(name words.Key) (skipped []graph.Omission) {
	for _, o := range x.skipped {
		if o.words == nil || o.words.MaySpell(name) {
			skipped = append(skipped, o.Omission)
		}
	}
	return skipped
}

// ErrUnlisted is why a file is not read that the index lacks.
var ErrUnlisted = errors.New("is not among the text files that may be searched")

// Read returns the bytes of a text file, in buf if they fit. If they are not those that were
// indexed, it fails with parse.ErrChanged.
func (x *Index) Read(fsys fs.FS, path string, buf []byte) ([]byte, error) {
	i, found := slices.BinarySearch(x.paths, path)
	if !found {
		return nil, fmt.Errorf("%q %w", path, ErrUnlisted)
	}
	f := x.files[i]
	content, err := walk.Read(fsys, f.Name, parse.SizeLimit(f.File), buf)
	if err != nil || xxh3.Hash(content) != f.digest {
		return nil, errors.Join(fmt.Errorf("%s has %w", path, parse.ErrChanged), err)
	}
	return content, nil
}

// ReadEach calls use, on all cores, with what Read gives for each path. The content is valid until
// use returns. It stops at the first error that use returns.
func (x *Index) ReadEach(ctx context.Context, fsys fs.FS, paths []string, use func(i int, content []byte, err error) error) error {
	return each(ctx, len(paths), func(i int, room *scratch) error {
		content, err := x.Read(fsys, paths[i], room.buf)
		if err == nil {
			room.buf = content
		}
		return use(i, content, err)
	})
}

// list fills in the index from the files that were found, and what the walk left out.
func (x *Index) list(left []graph.Omission, isWithheld func(path string) bool) {
	unseenByGit := []string{walk.GitIgnored, walk.Symlink, walk.Irregular, walk.NestedWorktree}
	for _, o := range left {
		if !slices.Contains(unseenByGit, o.Reason) {
			x.skipped = append(x.skipped, omission{Omission: o})
		}
	}
	n := len(x.found)
	x.files, x.paths, x.sets = make([]*file, 0, n), make([]string, 0, n), make([]words.Set, 0, n)
	for _, f := range x.found {
		switch {
		case f.reason == parse.Binary:
		case isWithheld(f.Name):
			x.skipped = append(x.skipped, omission{Omission: graph.Omission{Path: f.Path, Reason: Secret}})
		case f.reason != "":
			x.skipped = append(x.skipped, omission{graph.Omission{Path: f.Path, Reason: f.reason, Detail: f.detail}, f.words})
		default:
			x.files, x.paths, x.sets = append(x.files, f), append(x.paths, f.Path), append(x.sets, f.words)
		}
	}
	slices.SortStableFunc(x.skipped, func(a, b omission) int { return strings.Compare(a.Path, b.Path) })
}
