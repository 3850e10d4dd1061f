package walk

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Files returns the wanted files, sorted by path, and what was left out.
func (t *Tree) Files() (files []*File, skipped []graph.Omission) {
	var escaped bool
	var collect func(*Tree)
	collect = func(t *Tree) {
		skipped = append(skipped, t.skipped...)
		children := t.children
		if !slices.IsSortedFunc(children, byPaths) {
			children = slices.SortedFunc(slices.Values(children), byPaths)
		}
		for i := range t.files {
			f := &t.files[i]
			for ; len(children) > 0 && children[0].precedes(f.Name); children = children[1:] {
				collect(children[0])
			}
			files, escaped = append(files, f), escaped || f.Path != f.Name
		}
		for _, child := range children {
			collect(child)
		}
	}
	if collect(t); !escaped {
		return files, skipped
	}
	// A name that had to be escaped sorts elsewhere, and may spell the same as another.
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	distinct := files[:0]
	for _, f := range files {
		if n := len(distinct); n > 0 && distinct[n-1].Path == f.Path {
			skipped = append(skipped, graph.Omission{Path: f.Path, Reason: Unreadable, Detail: "two files have this name once it is made UTF-8"})
		} else {
			distinct = append(distinct, f)
		}
	}
	return distinct, skipped
}

// precedes reports whether the paths within t sort before the name of a neighbour: a/b comes after a.go.
func (t *Tree) precedes(name string) bool {
	if rest, ok := strings.CutPrefix(name, t.name); ok && rest != "" {
		return '/' < rest[0]
	}
	return t.name < name
}

// byPaths orders neighbouring folders as the paths within them sort.
func byPaths(a, b *Tree) int {
	if len(a.name) <= len(b.name) && a.precedes(b.name) || len(a.name) > len(b.name) && !b.precedes(a.name) {
		return -1
	}
	return 1
}
